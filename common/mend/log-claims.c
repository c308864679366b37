/* The claims that a walk makes about windows, and the choice between those that overlap. */
#include "log-walk.h"

void claim(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause)
{
    if (start >= end)
        return;
    struct run run = {
        .start = start,
        .end = end,
        .interval = walk->interval,
        .fate = fate,
        .reason = cause.reason,
        .cause = index_intern(&walk->log->causes, cause.detail),
        .is_old = walk->time < walk->from,
    };
    runs_add(&walk->claims[fate], run);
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
    for (enum fate fate = 0; fate < FATE_COUNT; fate++) {
        struct runs *claims = &walk->claims[fate];
        for (size_t i = 0; fate != FATE_DONE && i < claims->count; i++)
            claims->items[i].end = smaller(claims->items[i].end, time);
    }
}

struct runs strongest_claims(struct walk *walk)
{
    struct runs *claims = walk->claims;
    struct runs chosen = {0};
    size_t next[FATE_COUNT] = {0};
    for (enum fate fate = 0; fate < FATE_COUNT; fate++)
        runs_sort(&claims[fate]);
    /* Each turn finds the strongest claim on `time`, and how far it stays the strongest. */
    for (int64_t time = NO_TIME, until = 0; time != INT64_MAX; time = until) {
        until = INT64_MAX;
        for (enum fate fate = 0; fate < FATE_COUNT; fate++) {
            while (next[fate] < claims[fate].count && claims[fate].items[next[fate]].end <= time)
                next[fate]++;
            if (next[fate] == claims[fate].count)
                continue;
            struct run run = claims[fate].items[next[fate]];
            if (run.start > time) {
                until = smaller(until, run.start);
                continue;
            }
            until = smaller(until, run.end);
            run.start = time;
            run.end = until;
            runs_add(&chosen, run);
            break;
        }
    }
    for (enum fate fate = 0; fate < FATE_COUNT; fate++)
        free(claims[fate].items);
    return chosen;
}
