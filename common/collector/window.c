/* The rule by which a cycle picks its window, and what follows from it for the next cycles. */
#include "collector.h"

int64_t window_start(int64_t time, int64_t interval)
{
    return time > 0 ? time - time % interval : time;
}

int64_t window_boundary_from(int64_t time, int64_t interval)
{
    return window_start(add_clamped(time, interval - 1), interval);
}

int64_t windows_between(int64_t from, int64_t to, int64_t interval)
{
    return to > from ? clamped(((uint64_t)to - (uint64_t)from) / (uint64_t)interval) : 0;
}

int64_t windows_touched(int64_t from, int64_t to, int64_t interval)
{
    return to > from ? add_clamped(windows_between(from, to - 1, interval), 1) : 0;
}

static struct cycle cycle_from(enum verdict verdict, int64_t start, int64_t interval)
{
    int64_t end = (int64_t)((uint64_t)start + (uint64_t)interval);
    return (struct cycle){
        .verdict = verdict, .has_window = true, .start = start, .end = end, .next = end};
}

struct cycle cycle_at(int64_t now, int64_t checkpoint, struct schedule schedule)
{
    int64_t interval = schedule.interval;
    int64_t boundary = now - now % interval;
    int64_t rounded = window_start(checkpoint, interval);
    if (checkpoint == NO_CHECKPOINT)
        return (struct cycle){.verdict = VERDICT_FIRST_RUN, .next = boundary};
    /* The collector's sums are Java's, which wrap: a checkpoint of -2^63 is not too old to it. */
    int64_t lag = (int64_t)((uint64_t)now - (uint64_t)checkpoint);
    if (lag > (int64_t)((uint64_t)schedule.cutoff * (uint64_t)interval)) {
        struct cycle cycle =
            cycle_from(VERDICT_TOO_OLD, subtract_clamped(boundary, interval), interval);
        cycle.skipped = windows_between(rounded, cycle.start, interval);
        return cycle;
    }
    if (rounded >= boundary)
        return (struct cycle){.verdict = VERDICT_TOO_YOUNG, .next = checkpoint};
    return cycle_from(VERDICT_NORMAL, rounded, interval);
}

struct cycle playback_step(struct playback *playback)
{
    struct cycle cycle = cycle_at(playback->due, playback->checkpoint, playback->schedule);
    playback->checkpoint = cycle.next;
    playback->due = add_clamped(playback->due, playback->schedule.interval);
    return cycle;
}

/*
 * The first cycle rounds the checkpoint down, so the second can still find it too old. From then
 * on the lag is the same at each cycle, and nothing is dropped.
 */
int64_t playback_drops(struct playback playback)
{
    int64_t first = playback_step(&playback).skipped;
    return add_clamped(first, playback_step(&playback).skipped);
}

/* The windows that get done: the first cycle's, where it has one, and all from `rest` on. */
struct work {
    struct cycle first;
    int64_t rest;
};

static struct work work_of(struct playback playback)
{
    struct cycle first = playback_step(&playback);
    struct cycle second = playback_step(&playback);
    return (struct work){first, second.has_window
                                    ? second.start
                                    : window_start(second.next, playback.schedule.interval)};
}

int64_t windows_lost(struct playback present, int64_t proposed)
{
    struct work before = work_of(present);
    struct work after = work_of((struct playback){
        .due = present.due, .checkpoint = proposed, .schedule = present.schedule});
    int64_t lost = windows_touched(before.rest, after.rest, present.schedule.interval);
    if (after.first.has_window && after.first.start >= before.rest && lost > 0)
        lost--;
    bool keeps_first = before.first.start >= after.rest ||
                       (after.first.has_window && after.first.start == before.first.start);
    return add_clamped(lost, before.first.has_window && !keeps_first);
}

int64_t cutoff_to_replay(struct playback playback)
{
    int64_t interval = playback.schedule.interval;
    return windows_touched(window_start(playback.checkpoint, interval),
                           add_clamped(playback.due, HOUR), interval);
}
