/* ckpt-set gathers all of its changes, checks them all, and only then writes. */
#include "plan.h"

enum { CHANGES_MAX = 8192 };

static struct plan plan;
static struct notes notes;

void plan_start(void)
{
    if (option_given(OPTION_SHIFT) != NULL && option_given(OPTION_DELETE) != NULL)
        die_of_misuse("--shift and --delete exclude each other");
    option_duration(OPTION_SHIFT, 0);
    option_time(OPTION_EXPECT, 0);
    site_get(); /* a bad config has to stop us before the write, not after it */
}

void plan_note(const struct record *record, const char *sentence)
{
    if (notes.count < CHANGES_MAX)
        notes_add(&notes, record, sentence);
}

static bool is_target(const struct target *target, const char *hosts, const char *path)
{
    return text_same(target->hosts, hosts) &&
           (hosts != NULL ? strcmp(target->path, path) == 0 : directory_same(target->path, path));
}

static struct target *target_of(const struct record *record)
{
    const char *zk =
        record_is(record, FIELD_STORE, STORE_FILE) ? NULL : record_text(record, FIELD_ZK);
    const char *hosts = zk != NULL ? ensemble_hosts(zk) : NULL;
    const char *path = zk != NULL
                           ? scratch_format("%s/%s", ensemble_chroot(zk), record_cluster(record))
                           : record_directory(record);
    for (size_t i = plan.target_count; i-- > 0;)
        if (is_target(plan.targets[i], hosts, path))
            return plan.targets[i];
    struct target *target = allocate(1, sizeof *target);
    *target = (struct target){.store = zk != NULL ? STORE_ZK : STORE_FILE,
                              .hosts = hosts != NULL ? text_keep(hosts) : NULL,
                              .path = text_keep(path)};
    plan.targets = array_grow(plan.targets, plan.target_count, sizeof(struct target *));
    plan.targets[plan.target_count++] = target;
    return target;
}

static bool ask_the_same(const struct record *one, const struct record *other)
{
    static const enum field deciding[] = {FIELD_CHECKPOINT, FIELD_EXPECT};
    for (size_t i = 0; i < COUNT(deciding); i++)
        if (record_has(one, deciding[i]) != record_has(other, deciding[i]) ||
            record_number(one, deciding[i], 0) != record_number(other, deciding[i], 0))
            return false;
    return true;
}

void plan_add(const struct record *record)
{
    struct record located = *record;
    struct fault unused;
    if (record_is(record, FIELD_STORE, STORE_FILE))
        settings_complete(&located, NEEDS_DIRECTORY, &unused);
    if (!record_may_be_written(&located))
        return;
    struct target *target = target_of(&located);
    struct change **slot = &target->changes[aggregator_index(record->aggregator)];
    if (*slot != NULL && !ask_the_same((*slot)->record, record))
        report(STATUS_USAGE, "%s: given twice for %s, with different values; keep one",
               record->aggregator->short_name, record_place(record));
    if (*slot != NULL)
        return;
    if (plan.change_count == CHANGES_MAX)
        die(STATUS_USAGE, "over the limit of %d records; write fewer at once", CHANGES_MAX);
    *slot = allocate(1, sizeof **slot);
    **slot = (struct change){.record = record_copy(&located), .target = target};
    plan.changes = array_grow(plan.changes, plan.change_count, sizeof(struct change *));
    plan.changes[plan.change_count++] = *slot;
}

static bool may_go_on(void)
{
    return status_worst() == STATUS_OK && !signals_pending();
}

void plan_carry_out(void)
{
    int64_t deadline = zk_clock() + option_timeout();
    if (!may_go_on())
        return;
    signals_defer();
    znodes_inspect(&plan, deadline);
    files_inspect(&plan);
    clock_tick();
    for (size_t i = 0; i < plan.change_count; i++)
        change_judge(plan.changes[i]);
    if (may_go_on())
        znodes_prepare(&plan);
    if (!may_go_on())
        return;
    /* The likeliest failure, a full disk, comes while nothing has changed. */
    files_prepare(&plan);
    if (may_go_on()) {
        znodes_commit(&plan, deadline);
        files_commit(&plan);
    }
    files_discard(&plan);
}

static void describe(const struct change *change, struct record *record)
{
    *record = *change->record;
    record_drop(record, BIT(FIELD_OWNER) | BIT(FIELD_EXPECT));
    record_set_reading(record, change->target->store, reading_of(change->checkpoint));
    record_set(record, FIELD_STORE, change->target->store);
    record_set(record, FIELD_PREVIOUS, change->present.checkpoint);
    add_window(record);
}

static void advise(const struct record *record)
{
    const char *sentence = output_is_on_screen() ? NULL : replay_advice(record);
    if (sentence != NULL)
        plan_note(record, scratch_format("the value is too old to replay: %s", sentence));
    /* A backup from before a migration names the store that the collector has left. */
    const struct site *site = site_get();
    if (option_given(OPTION_STORE) != NULL)
        return;
    if (record_is(record, FIELD_STORE, STORE_FILE) && option_given(OPTION_ZK) != NULL &&
        option_given(OPTION_CREATE) != NULL)
        plan_note(record, "the record's store is file, so --zk and --create had no part in this; "
                          "to move it to ZooKeeper, add --store zk");
    else if (site->has_config && !record_is(record, FIELD_STORE, site->store))
        plan_note(record,
                  scratch_format("the record's store is %s, which this config's collector does not "
                                 "read; to write to its store, add --store %s",
                                 record_text(record, FIELD_STORE), store_words[site->store]));
}

bool plan_next_written(struct record *record)
{
    static size_t next;
    while (next < plan.change_count && !plan.changes[next]->written)
        next++;
    scratch_clear();
    if (next == plan.change_count)
        return false;
    if (option_given(OPTION_DRY_RUN) == NULL)
        output_failure_advice = "the write itself was made, so check it with ckpt-status";
    describe(plan.changes[next++], record);
    advise(record);
    return true;
}

int plan_finish(void)
{
    output_flush();
    for (size_t i = 0; i < notes.count; i++)
        report(STATUS_OK, "%s: %s", note_subject(&notes.items[i], plan.target_count > 1),
               notes.items[i].sentence);
    return output_finish();
}
