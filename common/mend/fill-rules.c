/* Which windows have to be done again, besides those that were lost, for the tables to be whole. */
#include "fill.h"

struct fill_plan *plan_for(struct fill *fill, const struct aggregator *aggregator)
{
    struct fill_plan *plan = &fill->plans[aggregator_index(aggregator)];
    if (plan->rule.problem != NULL)
        die(STATUS_USAGE, "%s", plan->rule.problem);
    return plan;
}

/* A row is stamped at the end of its window, so the window that holds that end reads it. */
static struct run windows_fed(struct run input, int64_t interval)
{
    return (struct run){window_start(input.start + input.interval - 1, interval),
                        window_boundary_from(input.end, interval), interval};
}

/* Of the input windows that `fed` reads, those that the collector may not have done yet. */
static struct run recent_inputs(struct run fed, const struct fill_rule *input, int64_t now)
{
    int64_t interval = input->interval;
    int64_t recent = subtract_clamped(now, multiply_clamped(input->cutoff + 1, interval));
    return (struct run){window_start(larger(fed.start, recent), interval),
                        window_start(smaller(fed.end, now), interval), interval};
}

/* Leaves out the windows before this time, for this reason, and gives the rest of the run. */
static struct run rest_from(struct fill_plan *plan, struct run run, int64_t time, enum fillable why)
{
    runs_add(&plan->of[why], (struct run){run.start, smaller(run.end, time), run.interval});
    return (struct run){larger(run.start, time), run.end, run.interval};
}

/* The rows of an earlier interval are whole, and a window of today's would overlap them. */
static void add_wanted(struct fill_plan *plan, struct run run)
{
    runs_add(&plan->wanted, rest_from(plan, run, plan->changed, FILLABLE_OTHER_INTERVAL));
}

static void sort_by_fillable(struct fill_plan *plan, int64_t now)
{
    runs_sort(&plan->wanted);
    for (size_t i = 0; i < plan->wanted.count; i++) {
        struct run run = plan->wanted.items[i];
        int64_t start = larger(run.start, plan->oldest);
        enum fillable why =
            window_fillable(&plan->rule, start, add_clamped(start, run.interval), now);
        runs_add(&plan->of[why],
                 rest_from(plan, run, start, why == FILLABLE_YES ? FILLABLE_EXPIRED : why));
    }
}

void plans_complete(struct fill *fill, int64_t now)
{
    /* Each aggregator comes after the one that feeds it, so one pass each way is enough. */
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        const struct runs *wanted = &fill->plans[i].wanted;
        const struct aggregator *fed = aggregator_fed_by(&aggregators[i]);
        struct fill_plan *plan = fed != NULL && wanted->count > 0 ? plan_for(fill, fed) : NULL;
        for (size_t j = 0; plan != NULL && plan->rule.is_enabled && j < wanted->count; j++)
            add_wanted(plan, windows_fed(wanted->items[j], plan->rule.interval));
    }
    for (size_t i = AGGREGATOR_COUNT; i-- > 0;) {
        const struct aggregator *fed = aggregator_fed_by(&aggregators[i]);
        const struct runs *filled =
            fed != NULL ? &fill->plans[aggregator_index(fed)].of[FILLABLE_YES] : NULL;
        for (size_t j = 0; filled != NULL && fill->plans[i].rule.is_enabled && j < filled->count;
             j++)
            add_wanted(&fill->plans[i], recent_inputs(filled->items[j],
                                                      &plan_for(fill, &aggregators[i])->rule, now));
        sort_by_fillable(&fill->plans[i], now);
    }
}
