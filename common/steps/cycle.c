/* The window step: the collector's rule, applied to a record. */
#include "steps.h"

enum { EACH_MAX = 1000000 };

static void set_cycle(struct record *record, int64_t checkpoint)
{
    struct cycle cycle = cycle_at(clock_now(), checkpoint, record_schedule(record));
    record_set(record, FIELD_VERDICT, cycle.verdict);
    if (cycle.has_window) {
        record_set(record, FIELD_START, cycle.start);
        record_set(record, FIELD_END, cycle.end);
    }
    record_set(record, FIELD_NEXT, cycle.next);
    record_set(record, FIELD_SKIPPED, cycle.skipped);
}

void add_window(struct record *record)
{
    int64_t checkpoint = record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
    int64_t state = record_number(record, FIELD_STATE, STATE_OK);
    bool has_answer = record_has(record, FIELD_CHECKPOINT);
    record_drop(record, WINDOW_FIELDS);
    if (checkpoint != NO_CHECKPOINT)
        record_set(record, FIELD_LAG, subtract_clamped(clock_now(), checkpoint));

    if (record_is(record, FIELD_ENABLED, false))
        record_set(record, FIELD_VERDICT, VERDICT_DISABLED);
    else if (state == STATE_MALFORMED)
        record_set(record, FIELD_VERDICT, VERDICT_UNREADABLE);
    else if (state == STATE_ABSENT || state == STATE_LEFTOVER)
        set_cycle(record, NO_CHECKPOINT);
    else if (has_answer && (state == STATE_OK || state == STATE_UNVERIFIED))
        set_cycle(record, checkpoint);
    else
        record_set(record, FIELD_VERDICT, VERDICT_UNKNOWN);

    if (!has_answer && !record_has(record, FIELD_STATE))
        report(STATUS_USAGE, "a record has no checkpoint; give NAME TIME, or put ckpt-get first");
}

void output_each_window(const struct record *record)
{
    /* The table sums the windows up by itself. */
    if (output_is_view()) {
        output_record(record);
        return;
    }
    status_raise(record_status(record, option_given(OPTION_REQUIRE) != NULL));
    struct backlog backlog = record_backlog(record);
    if (backlog.count > EACH_MAX) {
        report(STATUS_USAGE,
               "%s: %" PRId64 " windows are over the limit of %d for --each; use --format table",
               record->aggregator->short_name, backlog.count, EACH_MAX);
        return;
    }
    struct record window = *record;
    int64_t start = backlog.first;
    for (int64_t i = 0; i < backlog.count; i++) {
        record_set(&window, FIELD_START, start);
        start = add_clamped(start, record_schedule(record).interval);
        record_set(&window, FIELD_END, start);
        record_set(&window, FIELD_FATE, i < backlog.dropped ? FATE_DROPPED : FATE_PENDING);
        record_set(&window, FIELD_INPUT, i < backlog.expired ? INPUT_EXPIRED : INPUT_KEPT);
        output_record(&window);
    }
}
