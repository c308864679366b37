/*
 * The windows that no cycle has come to by the end of the log. One is dropped as soon as no cycle
 * can take it any more, and not only once a later cycle has said so.
 */
#include "log-walk.h"

/* The start of the window that a cycle at this time would take. It drops those before it. */
static int64_t resume_at(const struct walk *walk, int64_t time)
{
    const struct log_cycle *last = walk->previous;
    struct schedule schedule = {walk->interval, walk->cutoff};
    /* A running collector keeps the cutoff that it started with, which may not be the config's. */
    if (last != NULL && walk->restarts == 0 && cycle_has(last, LOG_WINDOW) &&
        !cycle_has(last, LOG_TOO_OLD))
        schedule.cutoff =
            larger(schedule.cutoff, windows_touched(larger(last->start, last->read),
                                                    last->began + SECOND - 1, walk->interval));
    struct cycle cycle = cycle_at(time, walk->checkpoint, schedule);
    return cycle.has_window ? cycle.start : walk->checkpoint;
}

/* Why a cycle that we do not see may yet have done the windows that the next one would drop. */
static struct cause doubt_of(const struct walk *walk, bool is_stuck)
{
    const struct log_cycle *last = walk->previous;
    if (moments_between(&walk->log->gaps, last_seen(walk), walk->log->last))
        return (struct cause){REASON_NOT_LOGGED};
    if (!is_stuck && walk->restarts > 0 && walk->log->last_partner > walk->last_start_up)
        return (struct cause){REASON_HANDOVER};
    if (!is_stuck && last != NULL && cycle_has(last, LOG_ENDED) && !has_failed(last) &&
        walk->checkpoint != last->end)
        return (struct cause){REASON_NOT_LOGGED, "the log shows no result of its cycle"};
    return (struct cause){REASON_NONE};
}

/* `next` is when the next cycle comes, at the earliest. */
static void claim_beyond_reach(struct walk *walk, int64_t first, int64_t next, bool is_stuck)
{
    struct cause doubt = doubt_of(walk, is_stuck);
    struct cause cause = why_too_late(walk, next);
    if (doubt.reason != REASON_NONE) {
        /* When all the frequent cycles hang, the log falls silent, which looks like a gap. */
        walk->warnings |= cause.reason == REASON_STUCK && is_stuck ? BIT(REASON_SLOW) : 0;
        claim(walk, first, resume_at(walk, next), FATE_UNKNOWN, doubt);
        return;
    }
    if (is_stuck && cause.reason != REASON_STUCK)
        cause = (struct cause){REASON_STUCK, "its cycles have stopped"};
    claim_lost(walk, first, resume_at(walk, next), FATE_DROPPED, cause);
    walk->warnings |= is_stuck ? BIT(REASON_STUCK) : walk->restarts > 1 ? BIT(REASON_RESTARTS) : 0;
}

static void claim_at_work(struct walk *walk, int64_t now)
{
    int64_t taken = now - walk->previous->began;
    struct cause cause = {REASON_AT_WORK};
    if (taken > USUAL_ALLOWANCE) {
        cause = (struct cause){
            REASON_SLOW, scratch_format("its cycle has run for %s", readable_duration(taken))};
        walk->warnings |= BIT(REASON_SLOW);
    }
    claim(walk, walk->checkpoint, walk->previous->end, FATE_PENDING, cause);
}

/* For an aggregator that is this collector's. Its next cycle is due at `due`. */
static void claim_own_turn(struct walk *walk, int64_t first, int64_t due, int64_t now)
{
    const struct log *log = walk->log;
    const struct log_cycle *last = walk->previous;
    int64_t latest = window_start(now, walk->interval);
    bool is_unfinished = last != NULL && !cycle_is_over(last) && walk->restarts == 0;
    /* A checkpoint that was moved back will take its windows again, so they are no longer lost. */
    for (struct runs *claims = &walk->claims[FATE_DROPPED]; claims < walk->claims + FATE_COUNT;
         claims++)
        for (size_t i = 0; i < claims->count; i++)
            claims->items[i].end = smaller(claims->items[i].end, walk->checkpoint);
    if (is_unfinished && now < due) {
        claim_at_work(walk, now);
        return;
    }
    claim_beyond_reach(walk, first, larger(due, is_unfinished ? now : log->last),
                       is_unfinished || log->last > due + CLOCK_SLACK);
    if (last != NULL && last->read > now + CLOCK_SLACK)
        claim(walk, first, latest, FATE_DROPPED, (struct cause){REASON_MOVED});
    /* The window before the logs may have been waiting for a cycle that the restart cancelled. */
    if (last == NULL && walk->last_start_up > log->first + START_UP_LASTS)
        claim(walk, first - walk->interval, walk->checkpoint, FATE_UNKNOWN,
              (struct cause){REASON_NOT_LOGGED});
    if (now > due + CLOCK_SLACK)
        claim(walk, first, resume_at(walk, now), FATE_UNKNOWN,
              (struct cause){REASON_NOT_LOGGED, "the log has ended; is the collector up?"});
    claim_lost(walk, first, larger(latest - walk->interval, last != NULL ? last->end : 0),
               FATE_PENDING, (struct cause){REASON_BEHIND, "no cycle has taken it yet"});
}

void claim_the_rest(struct walk *walk, int64_t now)
{
    int64_t interval = walk->interval;
    int64_t step = larger(last_seen(walk), larger(walk->last_start_up, walk->last_unseen));
    /* The log cuts its dates to whole seconds, and the cycle comes later within that second. */
    int64_t due =
        larger(step + interval, walk->previous != NULL ? walk->previous->ended : 0) + SECOND - 1;
    /* A window that was past the cutoff by `from` was settled by then. */
    int64_t unsettled = subtract_clamped(walk->from, multiply_clamped(walk->cutoff + 1, interval));
    int64_t first = larger(walk->checkpoint, window_start(unsettled, interval));
    bool is_others = walk->was_others_turn && now < due + CLOCK_SLACK;
    if (walk->last_unseen != NO_TIME)
        claim(walk, larger(walk->reached, first),
              window_start(larger(due, now), interval) - interval, FATE_UNKNOWN,
              (struct cause){is_others ? REASON_OTHER_COLLECTOR : REASON_HANDOVER});
    else if (walk->previous == NULL && walk->restarts == 0)
        claim(walk, first, window_start(now, interval) - interval, FATE_UNKNOWN,
              (struct cause){REASON_NO_CYCLE, "the logs have no cycle of it"});
    else
        claim_own_turn(walk, first, due, now);
}
