/* Lists of windows, kept as runs of those that adjoin. */
#include "record.h"

static bool are_alike(const struct run *one, const struct run *other)
{
    return one->interval == other->interval && one->fate == other->fate &&
           one->fillable == other->fillable && one->reason == other->reason &&
           one->cause == other->cause && one->since == other->since && one->is_old == other->is_old;
}

void runs_add(struct runs *runs, struct run run)
{
    struct run *last = runs->count > 0 ? &runs->items[runs->count - 1] : NULL;
    if (run.start >= run.end)
        return;
    if (last != NULL && run.start >= last->start && run.start <= last->end &&
        are_alike(last, &run)) {
        last->end = larger(last->end, run.end);
        return;
    }
    array_add(runs->items, runs->count, run);
}

void runs_sort(struct runs *runs)
{
    struct runs unsorted = *runs;
    *runs = (struct runs){0};
    sort_by_time(unsorted.items, unsorted.count, sizeof *unsorted.items);
    for (size_t i = 0; i < unsorted.count; i++)
        runs_add(runs, unsorted.items[i]);
    free(unsorted.items);
}

int64_t runs_count_windows(const struct runs *runs)
{
    int64_t count = 0;
    for (size_t i = 0; i < runs->count; i++)
        count += windows_touched(runs->items[i].start, runs->items[i].end, runs->items[i].interval);
    return count;
}

const struct run *runs_at(const struct runs *runs, int64_t time)
{
    size_t begun = count_before(runs->items, runs->count, sizeof *runs->items, time + 1);
    return begun > 0 && runs->items[begun - 1].end > time ? &runs->items[begun - 1] : NULL;
}

struct runs runs_overlay(struct runs *layers, size_t count)
{
    struct runs chosen = {0};
    size_t *next = allocate(count, sizeof *next);
    for (size_t i = 0; i < count; i++)
        runs_sort(&layers[i]);
    /* Each turn finds the uppermost run at `time`, and how far it stays the uppermost. */
    for (int64_t time = NO_TIME, until = 0; time != INT64_MAX; time = until) {
        until = INT64_MAX;
        for (size_t i = 0; i < count; i++) {
            while (next[i] < layers[i].count && layers[i].items[next[i]].end <= time)
                next[i]++;
            if (next[i] >= layers[i].count)
                continue;
            struct run run = layers[i].items[next[i]];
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
    for (size_t i = 0; i < count; i++)
        free(layers[i].items);
    free(next);
    return chosen;
}
