/* Which writes ckpt-set refuses, whatever their store. */
#include "plan.h"

static bool is_same_place(enum option_id id, const char *ours, const char *place)
{
    if (id == OPTION_ZK)
        return ensemble_covers(ours, place) &&
               text_same(ensemble_chroot(ours), ensemble_chroot(place));
    if (id == OPTION_DIR)
        return text_same(file_identity(ours), file_identity(place));
    return text_same(ours, place);
}

/* Refuses a record that leads elsewhere than this host is set up for, unless an option says so. */
static bool may_follow(struct plan *plan, const struct record *record, enum option_id id,
                       const char *place)
{
    const char *ours = site_names(settings_site_of(plan->settings, record), id);
    if (ours == NULL || option_is_on(plan->settings->options, id))
        return true;
    return is_same_place(id, ours, place) ||
           refuse(plan, record,
                  "the record is for %.256s, but %s names %.256s; say which with --%s", place,
                  option_ambient(id) != NULL ? option_specs[id].variable : "the config", ours,
                  option_specs[id].name);
}

static bool place_may_be_written(struct plan *plan, const struct record *record)
{
    bool on_files = record_is(record, FIELD_STORE, STORE_FILE);
    const char *kind = on_files ? "file" : "znode";
    const char *path = record_text(record, on_files ? FIELD_FILE : FIELD_ZNODE);
    if (on_files ? !text_same(text_after_slash(path), record->aggregator->file_name)
                 : aggregator_root_length(record->aggregator, path) == 0)
        return refuse(plan, record,
                      "%.256s is not its %s, and may belong to something else; drop the %s field",
                      path, kind, kind);
    if (*path != '/')
        return refuse(plan, record,
                      "the record was saved with the relative path %.256s, which does not say "
                      "where it belongs; give --dir",
                      record_directory(record));
    if (on_files)
        return may_follow(plan, record, OPTION_DIR, record_directory(record));
    return may_follow(plan, record, OPTION_ZK, record_text(record, FIELD_ZK)) &&
           may_follow(plan, record, OPTION_CLUSTER, record_cluster(record));
}

bool record_may_be_written(struct plan *plan, const struct record *record)
{
    /*
     * -1 asks for removal only if it was typed, or if a lookup saw that there is no checkpoint.
     * After a lookup that failed, it would remove a value that nobody has seen.
     */
    int64_t state = record_number(record, FIELD_STATE, STATE_OK);
    bool has_value =
        record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT) != NO_CHECKPOINT ||
        (record_has(record, FIELD_CHECKPOINT) && (state == STATE_OK || state == STATE_ABSENT));
    if (plan->request.action == ACTION_SET && !has_value)
        return refuse(plan, record, "the record has no value%s%s; give NAME TIME, or leave it out",
                      record_has(record, FIELD_STATE) ? ", as it is " : "",
                      record_has(record, FIELD_STATE) ? record_text(record, FIELD_STATE) : "");
    return place_may_be_written(plan, record);
}

static const char *value_text(int64_t checkpoint)
{
    if (checkpoint == NO_CHECKPOINT)
        return "none";
    return scratch_format("%" PRId64 " (%s)", checkpoint, readable_time(checkpoint));
}

static bool is_as_expected(struct plan *plan, const struct change *change)
{
    struct reading present = slot_of(change)->present;
    int64_t expected = plan->request.expect != NO_TIME
                           ? plan->request.expect
                           : record_number(change->record, FIELD_EXPECT, NO_TIME);
    /*
     * A store that holds unreadable bytes is not empty, so it does not meet an expectation of -1.
     */
    bool holds_junk = present.state == STATE_MALFORMED && present.checkpoint == NO_CHECKPOINT;
    if (expected == NO_TIME || (expected == present.checkpoint && !holds_junk))
        return true;
    return refuse(
        plan, change->record, "expected %s, but the store has %s; look again with ckpt-status",
        value_text(expected), holds_junk ? "a malformed value" : value_text(present.checkpoint));
}

static bool find_value(struct plan *plan, struct change *change)
{
    int64_t present = slot_of(change)->present.checkpoint;
    if (plan->request.action != ACTION_SHIFT)
        return true;
    if (present == NO_CHECKPOINT)
        return refuse(plan, change->record, "there is no value to shift; give NAME TIME");
    if (__builtin_add_overflow(present, plan->request.shift, &change->checkpoint) ||
        change->checkpoint < 0)
        return refuse(plan, change->record,
                      "the result would be before 1970, or too large; give NAME TIME");
    return true;
}

static struct proposal proposal_for(struct plan *plan, const struct change *change)
{
    const struct record *record = change->record;
    const struct target *target = change->target;
    return (struct proposal){
        .now = clock_now(),
        .due = add_clamped(clock_now(), record_start_wait(record)),
        .schedule = record_schedule(record),
        .present = slot_of(change)->present,
        .checkpoint = change->checkpoint,
        .deleting = plan->request.action == ACTION_DELETE,
        .is_copy = change->is_copy,
        .is_move =
            record_has(record, FIELD_SOURCE) && !record_is(record, FIELD_SOURCE, target->store),
        .input_state = (enum state)record_number(record, FIELD_STATE, STATE_OK),
        .collector =
            target->collector != NULL ? target->collector : collector_at_origin(plan, change),
    };
}

void change_judge(struct plan *plan, struct change *change)
{
    if (reading_is_unanswered(slot_of(change)->present) || !is_as_expected(plan, change) ||
        !find_value(plan, change))
        return;
    struct proposal proposal = proposal_for(plan, change);
    change->is_left = plan->request.update && proposal_goes_back(&proposal);
    for (size_t i = 0; i < GUARD_COUNT && !change->is_left && !plan->request.force; i++) {
        const char *objection = guards[i](&proposal);
        if (objection != NULL)
            refuse(plan, change->record, "%s", objection);
    }
}
