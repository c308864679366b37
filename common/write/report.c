/* What ckpt-set says once it has ended. */
#include "plan.h"

static struct record written_record(const struct change *change)
{
    const struct target *target = change->target;
    struct record record = *change->record;
    record_drop(&record, OWNER_FIELDS | BIT(FIELD_EXPECT));
    record_set_reading(&record, target->store, reading_of(change->checkpoint));
    record_set(&record, FIELD_STORE, target->store);
    record_set(&record, FIELD_PREVIOUS, slot_of(change)->present.checkpoint);
    if (target->collector == NULL && target->newcomer == NULL)
        record_set_text(&record, FIELD_OWNER, NO_OWNER);
    judge(&record,
          &(struct judging){.moment = AT_NEXT_CYCLE, .time = NO_TIME, .grace = DEFAULT_GRACE});
    return record;
}

/* A backup from before a move names the store that the collector has left. */
static const char *wrong_store_advice(const struct plan *plan, const struct record *record)
{
    const struct options *options = plan->settings->options;
    const struct site *site = settings_site_of(plan->settings, record);
    if (option_is_on(options, OPTION_STORE))
        return NULL;
    if (record_is(record, FIELD_STORE, STORE_FILE) && option_is_on(options, OPTION_ZK) &&
        plan->request.create)
        return "the record's store is file, so --zk and --create were not used; to move it "
               "to ZooKeeper, add --store zk";
    if (site->path == NULL || site->store.problem != NULL ||
        record_is(record, FIELD_STORE, site->store.number))
        return NULL;
    return scratch_format("the record's store is %s, which this config's collector does not read; "
                          "to write to its store, add --store %s",
                          record_text(record, FIELD_STORE), store_words[site->store.number]);
}

static void report_change(struct plan *plan, struct output *output, const struct change *change)
{
    struct record record = written_record(change);
    const char *newcomer = change->target->newcomer;
    /*
     * Someone who restores or moves checkpoints is told to fill the holes afterwards. The cutoffs
     * for a replay are a last resort, so for a copy they are given only by a dry run that does not
     * restore.
     */
    struct notes *notes = output_is_view(output) ? &output->notes : &plan->notes;
    if (!change->is_copy || (plan->request.dry_run && !plan->request.create))
        notes_add(notes, &record, replay_advice(plan->settings, &record));
    else
        plan->drops_windows = plan->drops_windows || record_number(&record, FIELD_SKIPPED, 0) > 0;
    notes_add(&plan->notes, &record, (struct advice){wrong_store_advice(plan, &record)});
    if (newcomer != NULL)
        notes_add(&plan->notes, &record,
                  (struct advice){scratch_format(
                      "a collector (%s) started during the write, and its first cycle may have "
                      "used the old value or overwrite the new; look with ckpt-status",
                      newcomer)});
    if (!plan->request.dry_run)
        writer_set_failure_advice("the write itself was made, so check it with ckpt-status");
    output_record(output, &record);
    if (plan->request.dry_run && output_is_view(output))
        output_remark(output, "This was a dry run: nothing was written");
}

static bool is_left_with_none(const struct plan *plan, const struct target *target, size_t index)
{
    const struct slot *slot = &target->slots[index];
    const struct setting *enabled = site_timing(settings_site_of(plan->settings, target->record),
                                                &aggregators[index], FIELD_ENABLED);
    if (slot->change != NULL ? record_is(slot->change->record, FIELD_ENABLED, false)
                             : enabled->problem == NULL && enabled->number == 0)
        return false;
    if (is_to_be_written(slot->change))
        return slot->change->checkpoint == NO_CHECKPOINT;
    return slot->present.state == STATE_ABSENT;
}

/*
 * A backup that was cut short between two lines looks whole. The only sign is that some aggregators
 * got no write, so those are named.
 */
static void report_missing(const struct plan *plan, const struct target *target)
{
    uint64_t missing = 0;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        missing |= is_left_with_none(plan, target, i) ? BIT(i) : 0;
    if (missing != 0)
        report(STATUS_OK,
               "%s%s%s: left with no checkpoint, as the input has none, so the collector starts "
               "afresh there; if you did not mean that, restore a more complete backup",
               aggregators_listed(missing), plan->target_count > 1 ? " at " : "",
               plan->target_count > 1 ? record_place(target->record) : "");
}

void plan_report(struct plan *plan, struct output *output)
{
    size_t mark = scratch_mark();
    for (size_t i = 0; i < plan->change_count; i++, scratch_release(mark)) {
        const struct change *change = plan->changes[i];
        if (change->written)
            report_change(plan, output, change);
        else if (change->is_left && change->target->is_settled)
            notes_add(&plan->notes, change->record,
                      (struct advice){"left as it is, since the store's value is newer"});
    }
    if (plan->drops_windows)
        output_advise(
            output,
            (struct advice){
                "The collector will drop some windows; once it is up, fill them on its host",
                "ckpt-log | ckpt-mend"});
    output_flush(output);
    notes_report(&plan->notes, plan->target_count > 1);
    for (size_t i = 0; i < plan->target_count; i++, scratch_release(mark))
        if (plan->targets[i]->is_restored && plan->targets[i]->is_settled)
            report_missing(plan, plan->targets[i]);
}
