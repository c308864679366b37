/*
 * Where the logs may not tell the whole story: a file is missing, or a collector ran whose log we
 * lack. A cycle that we do not see proves a loss only where there is no such doubt.
 */
#include "log.h"

enum {
    STEP_JITTER = SECOND,         /* the log's dates are cut to whole seconds */
    UNSEEN_LINGERS = 10 * MINUTE, /* a collector that ran this recently may be running still */
};

size_t moments_between(const struct moments *moments, int64_t from, int64_t to)
{
    size_t first = count_before(moments->items, moments->count, sizeof(int64_t), from);
    size_t end = count_before(moments->items, moments->count, sizeof(int64_t), to + 1);
    return end > first ? end - first : 0;
}

/* All the aggregators start a cycle as their collector starts, and seldom otherwise. */
static bool has_most_aggregators(const struct log *log, unsigned set)
{
    return 2 * __builtin_popcount(set) >= __builtin_popcount(log->aggregators_seen);
}

/*
 * A silence in a stream that ends in a start-up is just an outage, and no gap. Every hour all but
 * the daily aggregators start together anyway, so one of those has to be among them.
 */
static bool follows_outage(const struct log *log, size_t span)
{
    if (span == 0 || span == log->span_count)
        return false;
    const struct span *after = &log->spans[span];
    bool has_daily = false;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        has_daily = has_daily || ((after->first_starters & BIT(i)) != 0 &&
                                  aggregators[i].interval_seconds == DAY / SECOND);
    return !after[-1].is_void && !after->is_void && after[-1].stream == after->stream &&
           after[-1].last <= after->first && has_daily &&
           has_most_aggregators(log, after->first_starters);
}

static void find_reach(struct log *log)
{
    log->first = INT64_MAX;
    for (size_t i = 0; i < log->span_count; i++) {
        if (log->spans[i].is_void)
            continue;
        log->first = smaller(log->first, log->spans[i].first);
        log->last = larger(log->last, log->spans[i].last);
        log->has_dates = true;
    }
    /* With no date to go by, we ask about the day for which raw metrics are usually kept. */
    if (!log->has_dates)
        log->first = log->last = larger(subtract_clamped(clock_now(), DAY), 0);
}

/* A part that cannot be judged may also lie before the first span, or after the last. */
static void reach_into_doubts(struct log *log)
{
    int64_t first = log->first;
    for (size_t i = 0; i < log->doubt_count; i++) {
        const struct doubt *doubt = &log->doubts[i];
        if (doubt->is_stray || doubt->from <= larger(first - HORIZON, 0))
            continue;
        if (doubt->from < first) {
            log->first = smaller(log->first, doubt->from);
            array_add(log->gaps.items, log->gaps.count, doubt->from);
        }
        if (doubt->to == NO_TIME && doubt->from >= log->last - CLOCK_SLACK)
            log->ends_in_doubt = true;
    }
}

void find_gaps(struct log *log)
{
    find_reach(log);
    reach_into_doubts(log);
    struct moments firsts = {0};
    struct moments lasts = {0};
    for (size_t i = 0; i < log->span_count; i++) {
        if (log->spans[i].is_void)
            continue;
        array_add(firsts.items, firsts.count, log->spans[i].first);
        array_add(lasts.items, lasts.count, log->spans[i].last);
    }
    sort_by_time(firsts.items, firsts.count, sizeof(int64_t));
    sort_by_time(lasts.items, lasts.count, sizeof(int64_t));
    /* One span continues another if it begins within two cycles of the other's end. */
    int64_t reach = 2 * log->shortest_interval;
    for (size_t i = 0; i < log->span_count; i++) {
        const struct span *span = &log->spans[i];
        if (span->is_void)
            continue;
        size_t itself = span->first == span->last;
        if (moments_between(&lasts, span->first - reach, span->first) <= itself &&
            !follows_outage(log, i) && span->first > log->first)
            array_add(log->gaps.items, log->gaps.count, span->first);
        if (moments_between(&firsts, span->last, span->last + reach) <= itself &&
            !follows_outage(log, i + 1) && span->last < log->last - reach)
            array_add(log->gaps.items, log->gaps.count, span->last);
    }
    sort_by_time(log->gaps.items, log->gaps.count, sizeof(int64_t));
    free(firsts.items);
    free(lasts.items);
}

int64_t first_interval(const struct log *log, const struct fill_rule *rule)
{
    const struct cycles *cycles = &log->cycles[aggregator_index(rule->aggregator)];
    for (size_t i = 0; i < cycles->count; i++)
        if (cycle_has(&cycles->items[i], LOG_WINDOW))
            return cycles->items[i].end - cycles->items[i].start;
    return rule->interval;
}

/* Whether a cycle within `reach` of the time has one of these messages, or is a start-up. */
static bool has_cycle_near(const struct cycles *cycles, int64_t time, int64_t reach,
                           uint64_t messages)
{
    for (size_t i = first_cycle_from(cycles, time - reach);
         i < cycles->count && cycles->items[i].began <= time + reach; i++)
        if ((cycles->items[i].messages & messages) != 0 || cycles->items[i].is_start_up)
            return true;
    return false;
}

/*
 * A skipped cycle is a start-up if most aggregators skip one at that time, and this one had no
 * cycle an interval earlier, as it would have in a collector that was already running.
 */
static bool is_start_up(const struct log *log, const struct cycles *cycles, int64_t time,
                        int64_t interval)
{
    if (has_cycle_near(cycles, time - interval, STEP_JITTER, BIT(LOG_STARTED)))
        return false;
    unsigned skipping = 0;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (has_cycle_near(&log->cycles[i], time, START_UP_LASTS, BIT(LOG_SKIPPED)))
            skipping |= (unsigned)BIT(i);
    return has_most_aggregators(log, skipping);
}

static void mark_start_ups(const struct log *log, struct cycles *cycles, int64_t interval)
{
    for (size_t i = 0; i < cycles->count; i++) {
        struct log_cycle *cycle = &cycles->items[i];
        if (cycle_has(cycle, LOG_WINDOW))
            interval = cycle->end - cycle->start;
        cycle->is_start_up =
            cycle_has(cycle, LOG_SKIPPED) && is_start_up(log, cycles, cycle->began, interval);
    }
}

static bool is_at_work(const struct log_cycle *cycle, int64_t time)
{
    return cycle != NULL && (!cycle_is_over(cycle) || cycle->ended >= time);
}

/* The cycle is in another collector's log, which runs on past this start-up. */
static bool outlives(const struct log *log, const struct log_cycle *cycle,
                     const struct log_cycle *start_up)
{
    return cycle != NULL && cycle->span != start_up->span &&
           log->spans[cycle->span].last > start_up->began;
}

/*
 * A cycle is skipped because another collector owns the aggregator. If we have that collector's
 * log, it shows a cycle at work or one nearby. Otherwise that collector is unseen.
 */
static void mark_unseen_turns(struct log *log, struct cycles *cycles, struct turns *turns,
                              int64_t interval)
{
    const struct log_cycle *owners = NULL; /* the last cycle of a collector that may own it */
    for (size_t i = 0; i < cycles->count; i++) {
        struct log_cycle *cycle = &cycles->items[i];
        if (cycle_has(cycle, LOG_WINDOW))
            interval = cycle->end - cycle->start;
        if (cycle_is_real(cycle))
            turns->last_own = larger(turns->last_own, cycle->began);
        if (cycle_is_real(cycle) || (cycle->is_start_up && !outlives(log, owners, cycle)))
            owners = cycle;
        if (!cycle_has(cycle, LOG_SKIPPED) || cycle->is_start_up)
            continue;
        log->last_partner = larger(log->last_partner, cycle->began + UNSEEN_LINGERS);
        cycle->shows_unseen =
            !is_at_work(owners, cycle->began) &&
            !has_cycle_near(cycles, cycle->began, interval - 2 * (int64_t)STEP_JITTER,
                            BIT_RANGE(LOG_NO_CHECKPOINT, LOG_WINDOW));
        if (cycle->shows_unseen) {
            array_add(turns->skipped.items, turns->skipped.count, cycle->began);
            array_add(log->unseen.items, log->unseen.count, cycle->began);
            array_add(log->unseen.items, log->unseen.count,
                      cycle->began + smaller(UNSEEN_LINGERS, 2 * interval));
        }
    }
}

void find_unseen_turns(struct log *log, const struct fill_rule rules[AGGREGATOR_COUNT])
{
    log->last_partner = NO_TIME;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        int64_t interval = first_interval(log, &rules[i]);
        mark_start_ups(log, &log->cycles[i], interval);
        mark_unseen_turns(log, &log->cycles[i], &log->turns[aggregator_partition(&aggregators[i])],
                          interval);
    }
    for (struct turns *turns = log->turns; turns < log->turns + PARTITION_COUNT; turns++)
        sort_by_time(turns->skipped.items, turns->skipped.count, sizeof(int64_t));
    sort_by_time(log->unseen.items, log->unseen.count, sizeof(int64_t));
}
