/*
 * The fate of the windows that no cycle has come to by the end of the log. One is dropped as soon
 * as no cycle can take it any more, and not only once a later cycle has said so.
 *
 *   Its last cycle was skipped for another collector:
 *     the turn is still that collector's                  unknown, other-collector
 *     otherwise, with the last two hours of that turn     unknown, handover
 *   The logs have no cycle of it, and no start-up         unknown, no-cycle
 *   Its last cycle is at work, and the next is not due    pending
 *   The windows that the next cycle will pass by:
 *     the log has a gap, or lacks a cycle or a result     unknown, not-logged
 *     a partner may have taken over                       unknown, handover
 *     otherwise                                           dropped
 *   Those before a checkpoint in the future               dropped, moved
 *   A restart in a gap would have lost them               unknown, not-logged
 *   The log has ended, and a cycle was due since          unknown, not-logged
 *   All the others:
 *     the config does not give the cutoff                 unknown, bad-config
 *     otherwise                                           pending
 */
#include "log-walk.h"

/* A running collector keeps the cutoff that it started with, which may not be the config's. */
static int64_t cutoff_in_force(const struct walk *walk)
{
    const struct log_cycle *last = walk->previous;
    if (last == NULL || walk->restarts > 0 || !cycle_has(last, LOG_WINDOW) ||
        cycle_has(last, LOG_TOO_OLD))
        return walk->rule->cutoff;
    int64_t lag_allowed =
        windows_touched(larger(last->start, last->read), last->began + SECOND - 1, walk->interval);
    return larger(walk->rule->cutoff, lag_allowed);
}

/* The start of the window that a cycle at this time would take. It drops those before it. */
static int64_t resume_at(const struct walk *walk, int64_t time)
{
    struct schedule schedule = {walk->interval, cutoff_in_force(walk)};
    struct cycle cycle = cycle_at(time, walk->checkpoint, schedule);
    return cycle.has_window ? cycle.start : walk->checkpoint;
}

/* Why a cycle that we do not see may yet have done the windows that the next one would drop. */
static struct cause doubt_of(const struct walk *walk, int64_t due, bool is_stuck)
{
    if (log_has_gap_at_end(walk))
        return (struct cause){REASON_NOT_LOGGED};
    if (is_stuck || last_cycle_is_unfinished(walk))
        return (struct cause){REASON_NONE};
    if (partner_may_have_taken_over(walk))
        return (struct cause){REASON_HANDOVER};
    if (walk->log->last > due + CLOCK_SLACK)
        return (struct cause){REASON_NOT_LOGGED, "the log lacks a cycle that was due"};
    if (last_result_is_missing(walk))
        return (struct cause){REASON_NOT_LOGGED, "the log shows no result of its cycle"};
    return (struct cause){REASON_NONE};
}

static struct cause still_at_work(const struct walk *walk, int64_t now)
{
    int64_t taken = now - walk->previous->began;
    return (struct cause){REASON_SLOW,
                          scratch_format("its cycle has run for %s", readable_duration(taken))};
}

/* The next cycle comes when it is due, or at once if that time has passed. */
static void claim_beyond_reach(struct walk *walk, int64_t first, int64_t due, int64_t now)
{
    bool is_unfinished = last_cycle_is_unfinished(walk);
    bool is_stuck = thread_is_stuck(walk, due);
    int64_t next = is_unfinished ? now : larger(due, walk->log->last);
    struct cause doubt = doubt_of(walk, due, is_stuck);
    struct cause cause = why_too_late(walk, next);
    if (is_stuck && !is_unfinished)
        cause = (struct cause){REASON_STUCK, "its cycles have stopped"};
    else if (!is_stuck && is_unfinished)
        cause = still_at_work(walk, now);

    if (doubt.reason != REASON_NONE)
        claim(walk, first, resume_at(walk, next), FATE_UNKNOWN, doubt);
    else
        claim_lost(walk, first, resume_at(walk, next), FATE_DROPPED, cause);

    if (is_stuck)
        walk->history.warnings |= BIT(REASON_STUCK);
    else if (is_unfinished)
        walk->history.warnings |= BIT(REASON_SLOW);
    else if (walk->restarts > 1 && doubt.reason == REASON_NONE)
        walk->history.warnings |= BIT(REASON_RESTARTS);
}

static void claim_at_work(struct walk *walk, int64_t now)
{
    struct cause cause = {REASON_AT_WORK};
    if (now - walk->previous->began > USUAL_ALLOWANCE) {
        cause = still_at_work(walk, now);
        walk->history.warnings |= BIT(REASON_SLOW);
    }
    claim(walk, walk->checkpoint, walk->previous->end, FATE_PENDING, cause);
}

/* A healthy collector is a window behind, so the latest is named only if a cycle has tried it. */
static void claim_waiting(struct walk *walk, int64_t first, int64_t now)
{
    int64_t end = window_start(now, walk->interval) - walk->interval;
    if (walk->previous != NULL)
        end = larger(end, walk->previous->end);
    if (walk->rule->problem != NULL)
        claim(walk, first, end, FATE_UNKNOWN, (struct cause){REASON_BAD_CONFIG});
    claim_lost(walk, first, end, FATE_PENDING,
               (struct cause){REASON_BEHIND, "no cycle has taken it yet"});
}

/* For an aggregator that is this collector's. Its next cycle is due at `due`. */
static void claim_own_turn(struct walk *walk, int64_t first, int64_t due, int64_t now)
{
    walk->history.due = due;
    /* A checkpoint that was moved back will take its windows again, so they are no longer lost. */
    take_back_losses(walk, walk->checkpoint);
    if (last_cycle_is_unfinished(walk) && now < due) {
        claim_at_work(walk, now);
        return;
    }
    claim_beyond_reach(walk, first, due, now);
    if (checkpoint_is_ahead(walk))
        claim(walk, first, window_start(smaller(walk->previous->read, now), walk->interval),
              FATE_DROPPED, (struct cause){REASON_MOVED});
    /* The window before the logs may have been waiting for a cycle that the restart cancelled. */
    if (restarted_before_any_cycle(walk))
        claim(walk, first - walk->interval, walk->checkpoint, FATE_UNKNOWN,
              (struct cause){REASON_NOT_LOGGED});
    /* A restart puts the next cycle off, by up to a whole interval. */
    if (possible_restart(walk) != NO_TIME)
        claim(walk, first, resume_at(walk, possible_restart(walk) + walk->interval), FATE_UNKNOWN,
              (struct cause){REASON_NOT_LOGGED});
    if (now > due + CLOCK_SLACK)
        claim(walk, first, resume_at(walk, now), FATE_UNKNOWN,
              (struct cause){REASON_NOT_LOGGED,
                             "the log has ended; is the collector up, and at INFO?"});
    claim_waiting(walk, first, now);
}

static void claim_others_turn(struct walk *walk, int64_t first, int64_t due, int64_t now)
{
    bool is_still_others = turn_is_still_others(walk) && now < due + CLOCK_SLACK;
    int64_t end = window_start(larger(due, now), walk->interval) - walk->interval;
    claim(walk, larger(walk->reached, first), end, FATE_UNKNOWN,
          (struct cause){is_still_others ? REASON_OTHER_COLLECTOR : REASON_HANDOVER});
    if (turn_has_come_over(walk))
        claim_end_of_turn(walk, walk->turns->last_own, end);
}

/* One interval after the last step that we saw, or at once after a cycle that took longer. */
static int64_t next_cycle_due(const struct walk *walk)
{
    int64_t step = larger(last_seen(walk), larger(walk->last_start_up, walk->last_unseen));
    int64_t due = step + walk->interval;
    if (walk->previous != NULL)
        due = larger(due, walk->previous->ended);
    /* The log cuts its dates to whole seconds, and the cycle comes later within that second. */
    return due + SECOND - 1;
}

void claim_the_rest(struct walk *walk, int64_t now)
{
    int64_t interval = walk->interval;
    int64_t due = next_cycle_due(walk);
    /* A window that was past the cutoff by `from` was settled by then. */
    int64_t unsettled =
        subtract_clamped(walk->from, multiply_clamped(walk->rule->cutoff + 1, interval));
    int64_t first = larger(walk->checkpoint, window_start(unsettled, interval));
    if (walk->last_unseen != NO_TIME)
        claim_others_turn(walk, first, due, now);
    else if (walk->previous == NULL && walk->restarts == 0)
        claim(walk, first, window_start(now, interval) - interval, FATE_UNKNOWN,
              (struct cause){REASON_NO_CYCLE, "the logs have no cycle of it"});
    else
        claim_own_turn(walk, first, due, now);
}
