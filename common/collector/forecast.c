/*
 * When the next cycle runs. A collector's cycles start at "steps", one interval apart, that count
 * from its own start. Its checkpoint shows where those steps lie, and whether they succeed.
 */
#include "collector.h"

/* The most time from a collector's write of the ideal state to its live node. */
enum { JOINING_TAKES = 30 * SECOND };

static int64_t grace_for(int64_t interval, int64_t grace)
{
    return grace == DEFAULT_GRACE ? smaller(interval, USUAL_ALLOWANCE) : grace;
}

/* A healthy lag reaches two intervals, and more while a cycle is at work. */
int64_t late_after(int64_t interval, int64_t grace)
{
    return add_clamped(multiply_clamped(interval, 2), grace_for(interval, grace));
}

/* An expired session makes the live node anew, but only a start also rewrites the ideal state. */
int64_t owner_start(int64_t live_since, int64_t ideal_mtime, bool is_only_collector)
{
    if (ideal_mtime == NO_TIME || subtract_clamped(live_since, ideal_mtime) <= JOINING_TAKES)
        return live_since;
    return is_only_collector ? ideal_mtime : NO_TIME;
}

bool forecast_needs_since(int64_t checkpoint, int64_t mtime, int64_t view_mtime, int64_t interval)
{
    /* Helix rewrites the view after every start. */
    return mtime == NO_TIME || view_mtime > mtime ||
           subtract_clamped(mtime, checkpoint) >= interval;
}

/* The last step that is not later than the time, or the origin where the time is before that. */
static int64_t step_before(int64_t time, int64_t origin, int64_t interval)
{
    return add_clamped(origin, multiply_clamped(windows_between(origin, time, interval), interval));
}

/*
 * The time of one step, from which the others can be counted. Where the collector's start is known,
 * it is the step that comes one interval before its first real cycle.
 */
static int64_t origin_of(const struct sighting *seen, int64_t allowance)
{
    if (seen->since != NO_TIME)
        return add_clamped(seen->since,
                           subtract_clamped(seen->start_wait, seen->schedule.interval));
    /*
     * A healthy cycle that stores C starts in the interval after C, and may end a little after
     * that. The write's own time is the best guess at its start, within those bounds.
     */
    int64_t latest_start = add_clamped(seen->checkpoint, seen->schedule.interval - 1);
    if (seen->checkpoint > seen->now || seen->mtime > add_clamped(latest_start, allowance))
        return seen->mtime;
    return larger(seen->checkpoint, smaller(seen->mtime, latest_start));
}

static bool drops_at(const struct sighting *seen, int64_t time)
{
    return playback_drops((struct playback){
               .due = time, .checkpoint = seen->checkpoint, .schedule = seen->schedule}) > 0;
}

/* A step that is due may lie in the past. Its cycle is then still at work, or has failed. */
static int64_t due_step(const struct sighting *seen, int64_t origin)
{
    int64_t interval = seen->schedule.interval;
    int64_t after = seen->mtime == NO_TIME
                        ? seen->now
                        : larger(seen->mtime, subtract_clamped(seen->now, interval));
    int64_t due = add_clamped(step_before(after, origin, interval), interval);
    bool did_nothing = due <= seen->now &&
                       cycle_at(due, seen->checkpoint, seen->schedule).verdict == VERDICT_TOO_YOUNG;
    return did_nothing ? add_clamped(due, interval) : due;
}

static struct forecast forecast_by_steps(const struct sighting *seen, int64_t grace)
{
    int64_t interval = seen->schedule.interval;
    /* How long a healthy cycle may be at work. A longer grace says that cycles are slower here. */
    int64_t allowance = smaller(interval / 2, larger(USUAL_ALLOWANCE, grace));
    int64_t origin = origin_of(seen, allowance);
    int64_t due = due_step(seen, origin);

    /* A too-old cycle stores the start of its window before its work, and the end only after it. */
    int64_t storing_step = step_before(seen->mtime, origin, interval);
    bool is_owners_write = seen->mtime != NO_TIME && seen->mtime >= seen->since;
    bool stored_late =
        is_owners_write && subtract_clamped(storing_step, seen->checkpoint) >= interval;

    /* A healthy cycle is too-old at cutoff 1, and often after a start. It may just be at work. */
    int64_t first_step = add_clamped(origin, interval);
    bool may_be_too_old =
        seen->schedule.cutoff <= 1 || (seen->since != NO_TIME && storing_step == first_step);
    if (stored_late && may_be_too_old && !drops_at(seen, storing_step) &&
        subtract_clamped(seen->now, seen->mtime) <= allowance)
        return (struct forecast){storing_step, REASON_NONE};
    bool has_failed = subtract_clamped(seen->now, due) > grace_for(interval, grace);
    if (has_failed)
        due = add_clamped(due, interval);
    if (!drops_at(seen, due))
        return (struct forecast){due, stored_late || has_failed ? REASON_BEHIND : REASON_NONE};
    bool awaits_first_cycle =
        seen->since > seen->mtime &&
        subtract_clamped(seen->now, first_step) <= larger(USUAL_ALLOWANCE, grace);
    return (struct forecast){due, awaits_first_cycle ? REASON_RESTART : REASON_FAILING};
}

struct forecast forecast_of(const struct sighting *seen, int64_t grace)
{
    int64_t interval = seen->schedule.interval;
    bool is_behind = seen->checkpoint != NO_CHECKPOINT &&
                     subtract_clamped(seen->now, seen->checkpoint) > late_after(interval, grace);
    /* Such a time was taken from another clock, so it tells nothing about our present. */
    bool clocks_differ = larger(seen->mtime, seen->since) >
                         add_clamped(seen->now, grace_for(interval, DEFAULT_GRACE));
    struct forecast forecast = {seen->now, REASON_NONE};

    if (!clocks_differ && seen->collector == COLLECTOR_STOPPED) {
        forecast.due = add_clamped(seen->now, seen->start_wait);
    } else if (!clocks_differ && (seen->mtime != NO_TIME || seen->since != NO_TIME)) {
        forecast = forecast_by_steps(seen, grace);
    } else if (drops_at(seen, seen->now) && (is_behind || seen->collector != COLLECTOR_LIVE)) {
        /* With a live owner and a lag that is not yet late, a cycle may just be at work. */
        forecast.reason = REASON_FAILING;
    }
    if (is_behind && forecast.reason == REASON_NONE)
        forecast.reason = REASON_BEHIND;
    return forecast;
}

/* The last time at which a collector can start and drop nothing, while this checkpoint stands. */
static int64_t last_safe_start(const struct sighting *seen, int64_t checkpoint)
{
    /* Below a lag of two intervals, even a too-old cycle takes the checkpoint's own window. */
    int64_t interval = seen->schedule.interval;
    int64_t longest_lag = larger(multiply_clamped(interval, seen->schedule.cutoff),
                                 multiply_clamped(interval, 2) - 1);
    return subtract_clamped(add_clamped(window_start(checkpoint, interval), longest_lag),
                            seen->start_wait);
}

struct safe_span safe_span_of(const struct sighting *seen, int64_t time, int64_t length)
{
    struct safe_span span = {time, last_safe_start(seen, seen->checkpoint)};
    if (subtract_clamped(span.until, span.from) >= length)
        return span;
    /*
     * It is too late for a restart until a cycle has moved the checkpoint on. Each cycle opens a
     * safe span of the same length, so we take the first that reaches far enough.
     */
    struct forecast next = forecast_of(seen, DEFAULT_GRACE);
    int64_t interval = seen->schedule.interval;
    int64_t until =
        last_safe_start(seen, cycle_at(next.due, seen->checkpoint, seen->schedule).next);
    int64_t wait =
        multiply_clamped(windows_touched(until, add_clamped(time, length), interval), interval);
    /* A cycle that is at work has not stored its checkpoint yet, so the span is never open now. */
    span = (struct safe_span){
        larger(larger(add_clamped(next.due, wait), time), add_clamped(seen->now, SECOND)),
        add_clamped(until, wait)};
    bool has_cycles = seen->collector != COLLECTOR_STOPPED && next.reason != REASON_FAILING;
    return has_cycles && subtract_clamped(span.until, span.from) >= length
               ? span
               : (struct safe_span){NO_TIME, NO_TIME};
}

static bool is_keeping_pace(const struct sighting *seen, struct forecast next)
{
    return next.reason == REASON_NONE && seen->collector != COLLECTOR_STOPPED &&
           seen->mtime != NO_TIME && seen->checkpoint != NO_CHECKPOINT &&
           seen->checkpoint <= seen->now;
}

struct safe_span unsafe_span_of(const struct sighting *seen)
{
    struct forecast next = forecast_of(seen, DEFAULT_GRACE);
    int64_t stored = cycle_at(next.due, seen->checkpoint, seen->schedule).next;
    struct safe_span span = {add_clamped(last_safe_start(seen, stored), 1),
                             add_clamped(next.due, seen->schedule.interval)};
    if (!is_keeping_pace(seen, next) || span.from > span.until || span.from <= next.due)
        span.until = NO_TIME;
    return span;
}

struct sighting sighting_later(struct sighting seen, int64_t time)
{
    struct forecast next = forecast_of(&seen, DEFAULT_GRACE);
    if (is_keeping_pace(&seen, next) && next.due <= time) {
        int64_t stored = cycle_at(next.due, seen.checkpoint, seen.schedule).next;
        seen.mtime = step_before(time, next.due, seen.schedule.interval);
        seen.checkpoint = add_clamped(stored, subtract_clamped(seen.mtime, next.due));
    }
    seen.now = time;
    return seen;
}
