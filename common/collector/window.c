/* The rule by which the collector picks a window, and what follows from it. */
#include "collector.h"

/* The collector's sums are Java's, which wrap: a checkpoint of -2^63 is not too old to it. */
static int64_t java_add(int64_t one, int64_t other)
{
    return (int64_t)((uint64_t)one + (uint64_t)other);
}

static int64_t java_subtract(int64_t one, int64_t other)
{
    return (int64_t)((uint64_t)one - (uint64_t)other);
}

static int64_t java_multiply(int64_t one, int64_t other)
{
    return (int64_t)((uint64_t)one * (uint64_t)other);
}

static int64_t round_down(int64_t time, int64_t interval)
{
    return time > 0 ? time - time % interval : time;
}

/* How many whole intervals fit between two times, however far apart they are. */
static int64_t windows_between(int64_t from, int64_t to, int64_t interval)
{
    uint64_t count = to > from ? ((uint64_t)to - (uint64_t)from) / (uint64_t)interval : 0;
    return count > INT64_MAX ? INT64_MAX : (int64_t)count;
}

/* The same, with a part of an interval counted as one. */
static int64_t windows_touched(int64_t from, int64_t to, int64_t interval)
{
    return to > from ? add_clamped(windows_between(from, to - 1, interval), 1) : 0;
}

static struct cycle cycle_from(enum verdict verdict, int64_t start, int64_t interval)
{
    int64_t end = java_add(start, interval);
    return (struct cycle){
        .verdict = verdict, .has_window = true, .start = start, .end = end, .next = end};
}

struct cycle cycle_at(int64_t now, int64_t checkpoint, struct schedule schedule)
{
    int64_t interval = schedule.interval;
    int64_t boundary = now - now % interval;
    int64_t rounded = round_down(checkpoint, interval);
    if (checkpoint == NO_CHECKPOINT)
        return (struct cycle){.verdict = VERDICT_FIRST_RUN, .next = boundary};
    if (java_subtract(now, checkpoint) > java_multiply(schedule.cutoff, interval)) {
        struct cycle cycle =
            cycle_from(VERDICT_TOO_OLD, java_subtract(boundary, interval), interval);
        cycle.skipped = windows_between(rounded, cycle.start, interval);
        return cycle;
    }
    if (rounded >= boundary)
        return (struct cycle){.verdict = VERDICT_TOO_YOUNG, .next = checkpoint};
    return cycle_from(VERDICT_NORMAL, rounded, interval);
}

static int64_t resumes_at(int64_t now, int64_t checkpoint, struct schedule schedule)
{
    struct cycle cycle = cycle_at(now, checkpoint, schedule);
    return cycle.has_window ? cycle.start : round_down(cycle.next, schedule.interval);
}

int64_t windows_lost(int64_t now, int64_t present, int64_t proposed, struct schedule schedule)
{
    return windows_touched(resumes_at(now, present, schedule), resumes_at(now, proposed, schedule),
                           schedule.interval);
}

/* From the rounded checkpoint, since that is what the second cycle of the replay finds. */
int64_t cutoff_to_replay(int64_t now, int64_t checkpoint, int64_t interval)
{
    return windows_touched(round_down(checkpoint, interval), now, interval);
}

struct backlog backlog_at(int64_t now, int64_t checkpoint, struct schedule schedule, int64_t ttl)
{
    if (checkpoint == NO_CHECKPOINT)
        return (struct backlog){0};
    int64_t first = round_down(checkpoint, schedule.interval);
    int64_t count = windows_between(first, now - now % schedule.interval, schedule.interval);
    int64_t expired = windows_touched(first, subtract_clamped(now, ttl), schedule.interval);
    return (struct backlog){
        .first = first,
        .count = count,
        .dropped = cycle_at(now, checkpoint, schedule).skipped,
        .expired = smaller(expired, count),
    };
}
