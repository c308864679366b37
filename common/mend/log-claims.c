/* The claims that a walk makes about windows. */
#include "log-walk.h"

/* The other host may be gone. Its cron has filled what it lost before these last hours. */
enum { END_OF_TURN = 2 * HOUR };

static enum claim kind_of(enum fate fate, enum reason reason)
{
    static const enum claim kinds[FATE_COUNT] = {[FATE_DONE] = CLAIM_DONE,
                                                 [FATE_DROPPED] = CLAIM_DROPPED,
                                                 [FATE_UNKNOWN] = CLAIM_UNKNOWN,
                                                 [FATE_PENDING] = CLAIM_PENDING};
    return reason == REASON_OTHER_COLLECTOR ? CLAIM_OTHERS : kinds[fate];
}

/* When the log first showed a loss: by the failure, by the restart, or by the cycle after it. */
static int64_t loss_showed_at(const struct walk *walk, enum reason reason)
{
    if (reason == REASON_FAILED && walk->previous != NULL)
        return larger(walk->previous->began, walk->previous->ended);
    return walk->last_start_up != NO_TIME ? walk->last_start_up : walk->time;
}

void claim(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause)
{
    if (start >= end)
        return;
    enum claim kind = kind_of(fate, cause.reason);
    struct run run = {
        .start = start,
        .end = end,
        .interval = walk->interval,
        .fate = fate,
        .reason = cause.reason,
        .cause = index_intern(&walk->log->texts, cause.detail),
        .is_old = walk->time < walk->from,
    };
    if (kind == CLAIM_DROPPED || kind == CLAIM_UNKNOWN)
        run.since = loss_showed_at(walk, cause.reason);
    runs_add(&walk->claims[kind], run);
    walk->reached = larger(walk->reached, end);
}

void claim_lost(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause)
{
    const struct log_cycle *previous = walk->previous;
    if (previous != NULL && has_failed(previous) && previous->start == start &&
        previous->end > start) {
        start = smaller(previous->end, end);
        claim(walk, previous->start, start, fate, (struct cause){REASON_FAILED, previous->cause});
    }
    claim(walk, start, end, fate, cause);
}

void take_back_losses(struct walk *walk, int64_t time)
{
    for (enum claim kind = 0; kind < CLAIM_COUNT; kind++) {
        struct runs *claims = &walk->claims[kind];
        for (size_t i = 0; kind != CLAIM_DONE && i < claims->count; i++)
            claims->items[i].end = smaller(claims->items[i].end, time);
    }
}

void claim_end_of_turn(struct walk *walk, int64_t time, int64_t end)
{
    const struct moments *skipped = &walk->turns->skipped;
    size_t before = count_before(skipped->items, skipped->count, sizeof(int64_t), time);
    if (before == 0)
        return;
    /* The cycles of those hours did the windows that had just ended. */
    int64_t start = skipped->items[before - 1] - END_OF_TURN - walk->interval;
    claim(walk, window_start(larger(start, walk->log->first), walk->interval), end, FATE_UNKNOWN,
          (struct cause){REASON_HANDOVER});
}
