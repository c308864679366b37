/* The windows that an aggregator is behind by, and how to save them. */
#include "record.h"

/* The time at which the record's window was worked out. */
static int64_t judged_at(const struct record *record)
{
    int64_t lag = record_number(record, FIELD_LAG, INT64_MAX);
    if (lag == INT64_MAX || lag == INT64_MIN)
        return clock_now();
    return add_clamped(record_number(record, FIELD_CHECKPOINT, 0), lag);
}

struct backlog record_backlog(const struct record *record)
{
    if (!record_has(record, FIELD_START))
        return (struct backlog){0};
    return backlog_at(judged_at(record), record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT),
                      record_schedule(record), record_number(record, FIELD_TTL, INT64_MAX));
}

static const char *cutoff_advice(const struct record *record, int64_t from)
{
    int64_t interval = record_schedule(record).interval;
    int64_t cutoff = cutoff_to_replay(judged_at(record), from, interval);
    return scratch_format("set %s to %" PRId64
                          " if the collector starts by %s, and 1 higher for each %s after that",
                          aggregator_cutoff_key(record->aggregator), cutoff,
                          readable_time(add_clamped(from, multiply_clamped(cutoff, interval))),
                          readable_duration(interval));
}

const char *replay_advice(const struct record *record)
{
    struct backlog backlog = record_backlog(record);
    if (backlog.dropped == 0)
        return NULL;
    const char *loss = scratch_format("the next cycle drops %" PRId64 " window%s", backlog.dropped,
                                      plural(backlog.dropped));
    const char *whole = cutoff_advice(record, backlog.first);
    if (backlog.expired == 0)
        return scratch_format("%s; for a replay, %s", loss, whole);
    /*
     * A replay stays as far behind as it starts. Started past the TTL, it would find every
     * window's input gone, so start it among the kept ones, with an hour for the restart.
     */
    int64_t interval = record_schedule(record).interval;
    int64_t given_up = add_clamped(backlog.expired, HOUR / interval);
    if (given_up >= backlog.dropped)
        return scratch_format(
            "%s, and no cutoff is worth raising, as their input has expired or is about to", loss);
    int64_t from = add_clamped(backlog.first, multiply_clamped(given_up, interval));
    return scratch_format("%s, and the input of the first %" PRId64
                          " has expired or is about to; to replay the other %" PRId64
                          ", run ckpt-set %s %" PRId64 " and %s",
                          loss, given_up, backlog.dropped - given_up,
                          record->aggregator->short_name, from, cutoff_advice(record, from));
}
