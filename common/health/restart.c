/* When a collector can be restarted without losing an hour or a day of graphs. */
#include "health.h"

enum {
    RESTART_TAKES = 5 * MINUTE, /* since HBase starts first */
    SEARCH_REACHES = 3 * DAY,
};

/* The first span that is safe for all of them, and long enough for a restart. */
static struct safe_span common_span(const struct restart *restart)
{
    for (int64_t time = clock_now(); time < add_clamped(clock_now(), SEARCH_REACHES);) {
        struct safe_span common = {time, INT64_MAX};
        for (size_t i = 0; i < restart->count; i++) {
            struct safe_span span = safe_span_of(&restart->seen[i], time, RESTART_TAKES);
            common = (struct safe_span){larger(common.from, span.from),
                                        smaller(common.until, span.until)};
        }
        if (common.from == time || common.until == NO_TIME)
            return common;
        time = common.from;
    }
    return (struct safe_span){NO_TIME, NO_TIME};
}

static const char *answer_for(struct safe_span span)
{
    if (span.until == NO_TIME)
        return "No time is safe for the hourly and daily windows. After a restart, fill the holes "
               "with ckpt-log and ckpt-mend";
    const char *until = readable_time_as(add_clamped(span.until, 1), "%b %d %H:%M %Z");
    if (span.from == clock_now())
        return scratch_format("A restart now keeps the hourly and daily windows, if the collector "
                              "is up again by %s, which is in %s",
                              until, readable_duration(subtract_clamped(span.until, span.from)));
    return scratch_format("To keep the hourly and daily windows, wait for the cycles at %s to end. "
                          "Then restart, and be up again by %s",
                          readable_time_as(span.from, "%b %d %H:%M"), until);
}

/* For planning a restart on another day. It holds until some restart moves the cycles. */
static const char *when_not_to_be_down(const struct sighting *seen)
{
    struct safe_span span = unsafe_span_of(seen);
    int64_t interval = seen->schedule.interval;
    if (span.until == NO_TIME || (interval != HOUR && interval != DAY))
        return NULL;
    const char *pattern = interval == DAY ? "%H:%M %Z" : ":%M";
    return scratch_format("each %s, do not be down from %s until the cycle of %s has ended",
                          interval == DAY ? "day" : "hour", readable_time_as(span.from, pattern),
                          readable_time_as(span.until, pattern));
}

void restart_finish(struct restart *restart, struct output *output)
{
    if (restart->count > 0 && !restart->lacks_some)
        output_remark(output, "%s%s%s%s", restart->is_fleet ? restart->place : "",
                      restart->is_fleet ? ": " : "", answer_for(common_span(restart)),
                      restart->has_two_owners ? ". That is for restarting both collectors at "
                                                "once; one at a time, the other takes over"
                                              : "");
    free(restart->place);
    free(restart->owner);
    *restart = (struct restart){.is_fleet = restart->is_fleet};
}

void restart_add(struct restart *restart, const struct record *record, struct output *output)
{
    if (restart->place != NULL &&
        (!text_same(restart->place, record_place(record)) || restart->count == AGGREGATOR_COUNT)) {
        restart->is_fleet = true;
        restart_finish(restart, output);
    }
    text_replace(&restart->place, record_place(record));
    const char *owner = record_is_unowned(record) ? NULL : record_text(record, FIELD_OWNER);
    restart->has_two_owners |=
        owner != NULL && restart->owner != NULL && !text_same(owner, restart->owner);
    text_replace(&restart->owner, owner != NULL ? owner : restart->owner);
    if (record->aggregator->interval_seconds < HOUR / SECOND ||
        record_is(record, FIELD_HEALTH, HEALTH_DISABLED) ||
        record_is(record, FIELD_HEALTH, STATE_ABSENT))
        return;
    /* No time is safe with an unknown checkpoint, or with a root that a start would delete. */
    if (record_number(record, FIELD_STATE, STATE_OK) != STATE_OK ||
        !record_has(record, FIELD_DUE) || record_is(record, FIELD_HEALTH, HEALTH_PARTIAL)) {
        restart->lacks_some = true;
        return;
    }
    struct sighting seen = sighting_for_restart(record);
    restart->seen[restart->count++] = seen;
    notes_add(&output->notes, record, (struct advice){when_not_to_be_down(&seen)});
}
