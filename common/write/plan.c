/* The order of a write: gather, inspect, judge, prepare and commit. */
#include "plan.h"

enum { CHANGES_MAX = 8192 };

bool refuse_with(struct plan *plan, const struct record *record, const char *why)
{
    status_raise(STATUS_ATTENTION);
    plan->is_refused = true;
    if (plan->notes.count < CHANGES_MAX)
        notes_add(&plan->notes, record, (struct advice){scratch_format("refused: %s", why)});
    return false;
}

bool plan_fail_with(struct plan *plan, enum status status, const char *message)
{
    plan->is_refused = true;
    report_text(status, message);
    return false;
}

struct request request_from(const struct options *options)
{
    bool shifts = option_is_on(options, OPTION_SHIFT);
    bool deletes = option_is_on(options, OPTION_DELETE);
    bool updates = option_is_on(options, OPTION_UPDATE);
    if (shifts + deletes + updates > 1)
        die_of_misuse("--shift, --delete and --update exclude each other");
    enum action action = ACTION_SET;
    if (shifts)
        action = ACTION_SHIFT;
    else if (deletes)
        action = ACTION_DELETE;
    return (struct request){
        .action = action,
        .shift = option_duration(options, OPTION_SHIFT, 0),
        .expect = option_time(options, OPTION_EXPECT, NO_TIME),
        .create = option_is_on(options, OPTION_CREATE),
        .update = updates,
        .dry_run = option_is_on(options, OPTION_DRY_RUN),
        .force = option_is_on(options, OPTION_FORCE),
    };
}

struct plan *plan_open(struct request request, struct settings *settings)
{
    /* A bad config has to stop us before the write, not after it. */
    for (struct site *site = settings->sites; site < settings->sites + settings->site_count;
         site++) {
        site_load(site);
        if (site->problem != NULL)
            die(STATUS_USAGE, "%s", site->problem);
    }
    return allocated(struct plan, .request = request, .settings = settings,
                     .zk = zk_open(settings_for_zk(settings)));
}

void plan_add(struct plan *plan, const struct record *given)
{
    struct record record = *given;
    struct fault fault;
    const struct site *site = settings_site_of(plan->settings, given);
    bool is_copy = plan->request.action == ACTION_SET && record_has(given, FIELD_STATE);
    /* A backup's settings may be old. The collector that starts next has the config's. */
    if (record_has(given, FIELD_STATE) && site != NULL && site->path != NULL)
        record_drop(&record, BIT_RANGE(FIELD_INTERVAL, FIELD_ASSUMED));
    if (!settings_complete(plan->settings, &record, STORE_NEEDS | CYCLE_NEEDS, &fault)) {
        plan_fail(plan, STATUS_USAGE, "%s", fault.text);
        return;
    }
    if (record_is(&record, FIELD_STATE, STATE_BAD_CONFIG))
        die(STATUS_USAGE, "%s: %s", record_place(&record),
            advice_for(plan->settings, &record).sentence);
    if (!record_may_be_written(plan, &record))
        return;
    if (plan->change_count == CHANGES_MAX)
        die(STATUS_USAGE, "over the limit of %d records; write fewer at once", CHANGES_MAX);
    struct change *change =
        allocated(struct change, .record = record_copy(&record), .is_copy = is_copy,
                  .origin = is_copy ? origin_of(plan, given, &record) : NULL);
    /* A shift's value is worked out later, from the present one. */
    if (plan->request.action != ACTION_SHIFT)
        change->checkpoint = plan->request.action == ACTION_SET
                                 ? record_number(&record, FIELD_CHECKPOINT, 0)
                                 : NO_CHECKPOINT;
    array_add(plan->changes, plan->change_count, change);
    if (!record_is(&record, FIELD_STORE, STORE_FILE))
        note_ensemble(plan, record_text(&record, FIELD_ZK));
}

static bool may_go_on(const struct plan *plan)
{
    return !plan->is_refused && !signals_pending();
}

static void inspect_and_judge(struct plan *plan)
{
    size_t mark = scratch_mark();
    plan->deadline = zk_clock(plan->zk) + plan->settings->timeout;
    znodes_inspect(plan);
    origins_inspect(plan);
    /* The deadline is for ZooKeeper's work, and slow disks must not use it up. */
    zk_pause(plan->zk);
    in_each_directory(plan, inspecting);
    clock_tick();
    for (size_t i = 0; i < plan->change_count; i++) {
        change_judge(plan, plan->changes[i]);
        scratch_release(mark);
    }
}

void plan_carry_out(struct plan *plan, const struct input *input)
{
    plan->is_refused = plan->is_refused || input->had_fault;
    find_targets(plan);
    if (input->may_be_cut && plan->target_count > 0)
        plan->targets[0]->is_restored = true;
    if (may_go_on(plan))
        inspect_and_judge(plan);
    if (may_go_on(plan))
        transactions_prepare(plan);
    if (!may_go_on(plan))
        return;
    /* The likeliest failure, a full disk, comes here, while nothing has changed. */
    if (!plan->request.dry_run)
        in_each_directory(plan, preparing);
    if (may_go_on(plan)) {
        transactions_commit(plan);
        in_each_directory(plan, committing);
    }
    in_each_directory(plan, discarding);
}
