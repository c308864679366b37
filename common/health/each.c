/* The windows between a checkpoint and now, each with its fate. */
#include "health.h"

enum {
    EACH_MAX = 1000000,
    /* An alarm that nobody can clear would hide the next one, so it ends by itself. */
    LOSS_WARNS_FOR = HOUR,
};

/* Each window's record describes the cycle that takes that window, or drops it. */
bool each_window(const struct record *record, struct output *output)
{
    struct playback playback = record_playback(record);
    struct fill_rule rule = record_fill_rule(record);
    int64_t start = window_start(playback.checkpoint, rule.interval);
    int64_t count =
        playback.checkpoint != NO_CHECKPOINT
            ? windows_between(start, window_start(clock_now(), rule.interval), rule.interval)
            : 0;
    if (count > EACH_MAX) {
        report(STATUS_USAGE,
               "%s: %" PRId64 " windows are over the limit of %d for --each; check the checkpoint",
               record->aggregator->short_name, count, EACH_MAX);
        return false;
    }
    struct record window = *record;
    size_t mark = scratch_mark();
    for (int64_t i = 0, to_drop = -1; i < count && !signals_pending();
         i++, to_drop--, scratch_release(mark)) {
        if (to_drop < 0) {
            int64_t due = playback.due;
            record_set_cycle(&window, due, playback_step(&playback));
            to_drop = record_number(&window, FIELD_SKIPPED, 0);
        }
        record_set_window(&window, &rule, start, start + rule.interval);
        record_set(&window, FIELD_FATE, to_drop > 0 ? FATE_DROPPED : FATE_PENDING);
        output_record(output, &window);
        start += rule.interval;
    }
    return count > 0;
}

void print_open_window(const struct record *record, struct output *output)
{
    struct fill_rule rule = record_fill_rule(record);
    struct record window = *record;
    int64_t start = window_start(clock_now(), rule.interval);
    record_set_window(&window, &rule, start, add_clamped(start, rule.interval));
    record_set(&window, FIELD_FATE, FATE_PENDING);
    output_record(output, &window);
}

void record_set_window(struct record *record, const struct fill_rule *rule, int64_t start,
                       int64_t end)
{
    record_set(record, FIELD_START, start);
    record_set(record, FIELD_END, end);
    int64_t oldest_kept = subtract_clamped(clock_now(), record_number(record, FIELD_TTL, 0));
    record_set(record, FIELD_INPUT, start < oldest_kept ? INPUT_EXPIRED : INPUT_KEPT);
    record_set(record, FIELD_FILLABLE, window_fillable(rule, start, end, clock_now()));
}

void judge_window(struct record *window, int64_t lost_at)
{
    bool is_past = record_number(window, FIELD_FILLABLE, FILLABLE_YES) != FILLABLE_YES &&
                   subtract_clamped(clock_now(), lost_at) > LOSS_WARNS_FOR;
    record_set(window, FIELD_SEVERITY, SEVERITY_OK);
    if (is_past || record_reason(window) == REASON_OTHER_COLLECTOR)
        return;
    if (record_is(window, FIELD_FATE, FATE_DROPPED))
        record_set(window, FIELD_SEVERITY, SEVERITY_WARNING);
    else if (record_is(window, FIELD_FATE, FATE_UNKNOWN))
        record_set(window, FIELD_SEVERITY, SEVERITY_UNKNOWN);
}
