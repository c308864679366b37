/* The cause of a loss. Where several apply, the first one that is tested is given. */
#include "log-walk.h"

struct cause why_too_late(const struct walk *walk, int64_t time)
{
    static const struct cause past_cutoff = {REASON_PAST_CUTOFF,
                                             "the checkpoint was past the cutoff"};
    const struct log_cycle *previous = walk->previous;
    const char *pause = readable_duration(time - last_seen(walk));
    if (previous != NULL && cycle_has(previous, LOG_NOT_SAVED))
        return (struct cause){REASON_REFUSED};
    if (walk->restarts > 1)
        return (struct cause){
            REASON_RESTARTS,
            scratch_format("%" PRId64 " restarts kept it from running", walk->restarts)};
    if (previous == NULL || walk->last_unseen != NO_TIME)
        return past_cutoff;
    if (!cycle_is_over(previous))
        return (struct cause){REASON_STUCK,
                              scratch_format("a cycle never ended; none for %s", pause)};
    if (walk->restarts > 0)
        return (struct cause){REASON_RESTART, scratch_format("restart: no cycle for %s", pause)};
    int64_t took = previous->ended - previous->began;
    if (!has_failed(previous) && took > walk->interval)
        return (struct cause){REASON_SLOW,
                              scratch_format("a cycle took %s", readable_duration(took))};
    if (time - larger(previous->began, previous->ended) >= 2 * walk->interval)
        return (struct cause){REASON_NO_CYCLE, scratch_format("no cycle for %s", pause)};
    if (walk->checkpoint < previous->end)
        return (struct cause){REASON_FAILED, previous->cause};
    return past_cutoff;
}

struct cause why_moved(const struct walk *walk, const struct log_cycle *cycle)
{
    if (store_refused_writes(walk, cycle))
        return (struct cause){REASON_REFUSED};
    if (cycle_has(cycle, LOG_NO_CHECKPOINT))
        return (struct cause){REASON_AFRESH};
    return (struct cause){REASON_MOVED};
}
