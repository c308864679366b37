/* What the logs show. Each function names one piece of evidence, and none gives a fate. */
#include "log-walk.h"

enum {
    /* Starts are one restart if they are within this share of an interval, and within this time. */
    RESTART_SHARE = 20,
    RESTART_LASTS = 15 * MINUTE,
};

/* An exception that comes after the count of rows is not about the window's statement. */
bool has_failed(const struct log_cycle *cycle)
{
    return cycle_has(cycle, LOG_FAILED) && !cycle_has(cycle, LOG_ROWS);
}

static bool has_result(const struct log_cycle *cycle)
{
    return (cycle->messages & RESULT_MESSAGES) != 0;
}

/* We see the cycle from its first line, and it did not discard the checkpoint. */
static bool kept_its_checkpoint(const struct log_cycle *cycle)
{
    return cycle_has(cycle, LOG_STARTED) && !cycle_has(cycle, LOG_TOO_OLD) &&
           !cycle_has(cycle, LOG_SAVING);
}

int64_t checkpoint_found(const struct log_cycle *cycle)
{
    if (cycle->read > larger(cycle->began - HORIZON, 0))
        return cycle->read;
    if (cycle_has(cycle, LOG_WINDOW) && kept_its_checkpoint(cycle))
        return cycle->start;
    return NO_TIME;
}

/*
 * Where lines were lost, the start of one cycle and the end of a later one look like one long
 * cycle. That can be so only if it seems to last a whole interval.
 */
static bool may_be_two_cycles(const struct log_cycle *cycle, const struct log_cycle *next)
{
    return checkpoint_found(next) <= next->began &&
           cycle->ended - cycle->began >= cycle->end - cycle->start;
}

/* The next cycle began one interval later, so no restart came between the two. */
static bool thread_kept_its_step(const struct log_cycle *cycle, const struct log_cycle *next)
{
    return llabs(next->began - cycle->began - (cycle->end - cycle->start)) <= SECOND;
}

/*
 * The next cycle found the end of this one's window. An operator may have set that very value, so
 * it takes one more sign that this cycle stored it.
 */
static bool stored_its_end(const struct log_cycle *cycle, const struct log_cycle *next)
{
    if (has_result(cycle) || thread_kept_its_step(cycle, next))
        return true;
    return cycle_has(cycle, LOG_ENDED) && !may_be_two_cycles(cycle, next);
}

/* A failed cycle prints its End line too, so that line alone proves nothing. */
static bool reports_success(const struct log *log, const struct log_cycle *cycle)
{
    return has_result(cycle) && cycle_has(cycle, LOG_ENDED) &&
           !moments_between(&log->gaps, cycle->began + 1, cycle->ended);
}

/* The checkpoint that the next cycle found is not what a success of this one would have left. */
static bool next_casts_doubt(const struct log_cycle *cycle, const struct log_cycle *next)
{
    int64_t found = checkpoint_found(next);
    /* Another collector's cycle, which began while this one was at work, knows nothing of it. */
    if (next->began < cycle->ended)
        return false;
    if (found > cycle->end)
        return may_be_two_cycles(cycle, next);
    return found >= cycle->start && !cycle_has(cycle, LOG_NOT_SAVED);
}

bool did_its_window(const struct log *log, const struct log_cycle *cycle,
                    const struct log_cycle *next)
{
    if (has_failed(cycle))
        return false;
    if (next == NULL)
        return reports_success(log, cycle);
    if (checkpoint_found(next) == cycle->end)
        return stored_its_end(cycle, next);
    return reports_success(log, cycle) && !next_casts_doubt(cycle, next);
}

int64_t last_seen(const struct walk *walk)
{
    return walk->previous != NULL ? walk->previous->began : walk->log->first;
}

bool store_refused_writes(const struct walk *walk, const struct log_cycle *cycle)
{
    return cycle_has(cycle, LOG_NOT_SAVED) ||
           (walk->previous != NULL && cycle_has(walk->previous, LOG_NOT_SAVED));
}

/* The cycle went to work, but the line that names its window is missing. */
static bool has_lost_its_window(const struct log_cycle *cycle)
{
    return cycle->end == 0 && (cycle->messages & BIT_RANGE(LOG_WINDOW_START, LOG_ENDED)) != 0;
}

/* The last cycle shows no end, yet its thread ran again, and the checkpoint had moved past it. */
static bool has_lost_its_end(const struct walk *walk, const struct log_cycle *cycle)
{
    return last_cycle_is_unfinished(walk) && walk->checkpoint < walk->previous->end &&
           checkpoint_found(cycle) >= walk->previous->end;
}

bool log_may_lack_cycles(const struct walk *walk, const struct log_cycle *cycle)
{
    if (moments_between(&walk->log->gaps, last_seen(walk), cycle->began))
        return true;
    /* The logs begin at some time after the last cycle that ran before them. */
    if (walk->previous == NULL)
        return walk->last_unseen == NO_TIME;
    return has_lost_its_window(walk->previous) || has_lost_its_end(walk, cycle);
}

bool partner_may_have_run(const struct walk *walk, const struct log_cycle *cycle)
{
    return moments_between(&walk->log->unseen, last_seen(walk), cycle->began) > 0;
}

static bool both_have_windows(const struct log_cycle *previous, const struct log_cycle *cycle)
{
    return previous != NULL && cycle_has(previous, LOG_WINDOW) && cycle_has(cycle, LOG_WINDOW);
}

/* The last cycle has just done this same window, and stored its end. */
bool repeats_a_done_window(const struct walk *walk, const struct log_cycle *cycle)
{
    const struct log_cycle *previous = walk->previous;
    return both_have_windows(previous, cycle) && cycle->start == previous->start &&
           cycle->began - previous->began < walk->interval - SECOND && has_result(previous) &&
           !cycle_has(previous, LOG_NOT_SAVED);
}

bool moves_on_at_its_step(const struct walk *walk, const struct log_cycle *cycle)
{
    const struct log_cycle *previous = walk->previous;
    return both_have_windows(previous, cycle) && cycle->start != previous->start &&
           cycle->began - previous->began >= walk->interval - START_UP_LASTS;
}

bool is_another_restart(const struct walk *walk, const struct log_cycle *start_up)
{
    return subtract_clamped(start_up->began, walk->last_start_up) >
           smaller(walk->interval / RESTART_SHARE, RESTART_LASTS);
}

bool log_has_gap_at_end(const struct walk *walk)
{
    return moments_between(&walk->log->gaps, last_seen(walk), walk->log->last) > 0;
}

/* The last time at which a restart that the log does not show may have come, or NO_TIME. */
int64_t possible_restart(const struct walk *walk)
{
    const struct moments *gaps = &walk->log->gaps;
    int64_t seen = larger(last_seen(walk), walk->last_start_up);
    return gaps->count > 0 && gaps->items[gaps->count - 1] > seen ? gaps->items[gaps->count - 1]
                                                                  : NO_TIME;
}

/* A second collector has shown itself since this one restarted. */
bool partner_may_have_taken_over(const struct walk *walk)
{
    return walk->restarts > 0 && walk->log->last_partner > walk->last_start_up;
}

static int64_t last_skipped(const struct turns *turns)
{
    return turns->skipped.count > 0 ? turns->skipped.items[turns->skipped.count - 1] : NO_TIME;
}

/* The last that any aggregator of the partition did was to leave a cycle to another collector. */
bool turn_is_still_others(const struct walk *walk)
{
    return last_skipped(walk->turns) > larger(walk->turns->last_own, walk->last_start_up);
}

bool turn_has_come_over(const struct walk *walk)
{
    return walk->turns->last_own > last_skipped(walk->turns);
}

/* Another aggregator began a cycle at about this time and did its work, so HBase was answering. */
static bool others_ran_at(const struct log *log, int64_t time)
{
    for (const struct cycles *own = log->cycles; own < log->cycles + AGGREGATOR_COUNT; own++)
        for (size_t i = first_cycle_from(own, time - CLOCK_SLACK);
             i < own->count && own->items[i].began <= time + CLOCK_SLACK; i++)
            if (has_result(&own->items[i]) && !has_failed(&own->items[i]))
                return true;
    return false;
}

/*
 * A restart costs windows, so this asks for two signs, which one burst of lost lines cannot both
 * explain. Each step that it missed while the others ran is one. For a long interval, so is a
 * cycle that never ended.
 */
bool thread_is_stuck(const struct walk *walk, int64_t due)
{
    int signs = last_cycle_is_unfinished(walk) && walk->interval > USUAL_ALLOWANCE ? 1 : 0;
    for (int64_t step = due; signs < 2 && step + CLOCK_SLACK < walk->log->last;
         step += larger(walk->interval, 2 * CLOCK_SLACK))
        if (others_ran_at(walk->log, step))
            signs++;
    return signs >= 2;
}

/* It has printed no end, and no restart has ended it. */
bool last_cycle_is_unfinished(const struct walk *walk)
{
    return walk->previous != NULL && !cycle_is_over(walk->previous) && walk->restarts == 0;
}

/* It came to its end, and the log shows neither a failure nor a success. */
bool last_result_is_missing(const struct walk *walk)
{
    const struct log_cycle *last = walk->previous;
    return last != NULL && cycle_has(last, LOG_ENDED) && !has_failed(last) &&
           walk->checkpoint != last->end;
}

/* The last cycle found a checkpoint that lay in its future. */
bool checkpoint_is_ahead(const struct walk *walk)
{
    return walk->previous != NULL && walk->previous->read > walk->previous->began + CLOCK_SLACK;
}

/* The logs begin with a collector that was running, and it restarted before this one's step. */
bool restarted_before_any_cycle(const struct walk *walk)
{
    return walk->previous == NULL && walk->last_start_up > walk->log->first + START_UP_LASTS;
}
