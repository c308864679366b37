/* The times for which an aggregator's input was never made, and never can be. */
#include "log.h"

void voids_from_outages(struct runs *voids, const struct runs *second)
{
    for (size_t i = 0; i < second->count; i++) {
        const struct run *run = &second->items[i];
        /* The collector was still up during the two windows that were waiting for their cycles. */
        if (run->fate == FATE_DROPPED && run->reason == REASON_RESTART)
            runs_add(voids, run_between(run->start + 2 * run->interval, run->end, 0));
    }
}

/*
 * The end of the part of the run that has no rows, and can get none. It starts where the run does.
 */
static int64_t lost_until(const struct fill_rule *rule, const struct run *run)
{
    if (run->fillable == FILLABLE_NO_INPUT)
        return run->end;
    bool is_blank = run->reason == REASON_INPUT_LOST ||
                    (run->fate == FATE_DROPPED && run->reason != REASON_BEFORE_INPUT);
    if (!is_blank)
        return run->start;
    int64_t oldest = oldest_fillable(rule, clock_now());
    bool has_statement =
        window_fillable(rule, oldest, oldest + rule->interval, clock_now()) == FILLABLE_YES;
    return has_statement ? smaller(run->end, oldest) : run->end;
}

void voids_from_input(struct runs *voids, const struct history *input, int64_t shift)
{
    for (size_t i = 0; i < input->runs.count; i++) {
        const struct run *run = &input->runs.items[i];
        runs_add(voids, run_between(run->start - shift, lost_until(&input->rule, run) - shift, 0));
    }
    /* A window that has no input of its own stays blank too, whatever its fate. */
    for (size_t i = 0; i < input->voids.count; i++) {
        const struct run *run = &input->voids.items[i];
        runs_add(voids, run_between(window_boundary_from(run->start, input->rule.interval) - shift,
                                    window_start(run->end, input->rule.interval) - shift, 0));
    }
    runs_sort(voids);
}
