/* The log's time zones. Its dates have only an abbreviation, whose offset the cycles show. */
#include "log.h"

enum {
    ZONE_STEP = 15 * MINUTE, /* every zone's offset is a multiple of this */
    OFFSET_MOST = 18 * HOUR,
    SUMMER_STEP = 30 * MINUTE, /* summer time moves a clock by one or two of these */
};

int64_t local_time(struct log *log, struct log_date date)
{
    /* No real log has so many zones. Any more share the last place, whose offset is never set. */
    size_t zone = date.zone != 0;
    while (zone > 0 && zone < ZONES_MAX - 1 && log->zones[zone].name != 0 &&
           log->zones[zone].name != date.zone)
        zone++;
    if (zone > 0 && log->zones[zone].name == 0)
        log->zones[zone] = (struct zone){zone < ZONES_MAX - 1 ? date.zone : 0, NO_TIME};
    return date.wall * ZONES_MAX + (int64_t)zone;
}

static struct zone *zone_of(struct log *log, int64_t local)
{
    return &log->zones[local & (ZONES_MAX - 1)];
}

static int64_t wall_of(int64_t local)
{
    return (local - (local & (ZONES_MAX - 1))) / ZONES_MAX;
}

void learn_zone(struct log *log, struct log_date date, int64_t epoch)
{
    struct zone *zone = zone_of(log, local_time(log, date));
    int64_t offset = subtract_clamped(date.wall, epoch);
    if (zone->name == 0 || offset % ZONE_STEP != 0 || offset > OFFSET_MOST || offset < -OFFSET_MOST)
        return;
    if (zone->offset != NO_TIME && zone->offset != offset)
        log->mixes_clusters = true;
    zone->offset = offset;
}

/* NO_TIME where no cycle has shown the zone's offset. */
static int64_t absolute_time(struct log *log, int64_t local)
{
    if (local == NO_TIME || zone_of(log, local)->offset == NO_TIME)
        return NO_TIME;
    return wall_of(local) - zone_of(log, local)->offset;
}

/*
 * Summer time has begun or ended, and no cycle has had a window since. The new offset is within an
 * hour of the old one. We take the one that puts the new lines as early as they can be, so that
 * whatever is then found to be dropped is certain to be.
 */
static void bound_newest_zone(struct log *log)
{
    int64_t last = NO_TIME;
    int64_t known = 0;
    for (size_t i = 0; i < log->span_count; i++) {
        const struct span *span = &log->spans[i];
        if (!span->is_void && absolute_time(log, span->last) > last) {
            last = absolute_time(log, span->last);
            known = zone_of(log, span->last)->offset;
        }
    }
    for (size_t i = 0; last != NO_TIME && i < log->span_count; i++) {
        struct zone *zone = zone_of(log, log->spans[i].first);
        for (int64_t offset = known + HOUR; offset >= known - HOUR; offset -= SUMMER_STEP)
            if (zone->offset == NO_TIME && zone->name != 0 &&
                wall_of(log->spans[i].first) - offset >= last - CLOCK_SLACK)
                zone->offset = offset;
    }
}

/* A cycle is still of use without its checkpoint or its end, but not without the other times. */
static bool convert_cycle(struct log *log, struct log_cycle *cycle)
{
    cycle->read = larger(absolute_time(log, cycle->read), 0);
    cycle->ended = larger(absolute_time(log, cycle->ended), 0);
    cycle->began = absolute_time(log, cycle->began);
    cycle->start = absolute_time(log, cycle->start);
    cycle->end = absolute_time(log, cycle->end);
    if (cycle->began <= 0 || cycle->start < 0 || cycle->end < 0)
        return false;
    bool is_near = cycle->start > cycle->began - HORIZON &&
                   larger(cycle->start, cycle->end) < cycle->began + HORIZON;
    if (cycle_has(cycle, LOG_WINDOW))
        return is_near && cycle->end > cycle->start;
    return is_near || cycle->start == 0;
}

void convert_times(struct log *log)
{
    bound_newest_zone(log);
    for (size_t i = 0; i < log->span_count; i++) {
        struct span *span = &log->spans[i];
        span->first = absolute_time(log, span->first);
        span->last = absolute_time(log, span->last);
        span->is_void = span->is_void || span->first <= 0;
    }
    for (size_t i = 0; i < log->doubt_count; i++) {
        struct doubt *doubt = &log->doubts[i];
        doubt->from = absolute_time(log, doubt->from);
        doubt->to = absolute_time(log, doubt->to);
    }
    for (struct cycles *cycles = log->cycles; cycles < log->cycles + AGGREGATOR_COUNT; cycles++) {
        size_t kept = 0;
        for (size_t i = 0; i < cycles->count; i++)
            if (convert_cycle(log, &cycles->items[i]))
                cycles->items[kept++] = cycles->items[i];
        cycles->count = kept;
    }
}
