/* Which windows have to be done again, besides those that were lost, for the tables to be whole. */
#include "fill.h"

enum { STATEMENTS_MAX = 1000000 };

struct fill_plan *plan_for(struct fill *fill, const struct aggregator *aggregator)
{
    struct fill_plan *plan = &fill->plans[aggregator_index(aggregator)];
    if (plan->rule.problem != NULL)
        die(STATUS_USAGE, "%s", plan->rule.problem);
    return plan;
}

bool policy_takes(enum fill_policy policy, const struct record *window, int64_t now)
{
    if (record_is(window, FIELD_FATE, FATE_DROPPED))
        return true;
    if (policy != FILL_NOW)
        return policy == FILL_UNKNOWN_TOO && record_is(window, FIELD_FATE, FATE_UNKNOWN);
    if (record_is(window, FIELD_FATE, FATE_UNKNOWN))
        return record_reason(window) != REASON_OTHER_COLLECTOR;
    /* The collector will try it again, but a day is long to wait for that. */
    return record_is(window, FIELD_FATE, FATE_PENDING) && record_reason(window) == REASON_FAILED &&
           record_number(window, FIELD_DUE, INT64_MAX) > add_clamped(now, USUAL_ALLOWANCE);
}

/* A row is stamped at the end of its window, so the window that holds that end reads it. */
static struct run windows_fed(struct run input, int64_t interval)
{
    return run_between(window_start(input.start + input.interval - 1, interval),
                       window_boundary_from(input.end, interval), interval);
}

/* Of the input windows that `fed` reads, those that the collector may not have done yet. */
static struct run recent_inputs(struct run fed, const struct fill_rule *input, int64_t now)
{
    int64_t interval = input->interval;
    int64_t recent = subtract_clamped(now, multiply_clamped(input->cutoff + 1, interval));
    return run_between(window_start(larger(fed.start, recent), interval),
                       window_start(smaller(fed.end, now), interval), interval);
}

/* Leaves out the windows before this time, for this reason, and gives the rest of the run. */
static struct run rest_from(struct fill_plan *plan, struct run run, int64_t time, enum fillable why)
{
    runs_add(&plan->of[why], run_between(run.start, smaller(run.end, time), run.interval));
    return run_between(larger(run.start, time), run.end, run.interval);
}

/* The rows of an earlier interval are whole, and a window of today's would overlap them. */
static void add_wanted(struct fill_plan *plan, struct run run)
{
    runs_add(&plan->wanted, rest_from(plan, run, plan->changed, FILLABLE_OTHER_INTERVAL));
}

/* Gives the part of the run that gets statements, and files the rest under its reason. */
static struct run fillable_part(struct fill_plan *plan, struct run run, int64_t now)
{
    int64_t start = larger(run.start, larger(plan->oldest, oldest_fillable(&plan->rule, now)));
    enum fillable why = window_fillable(&plan->rule, start, add_clamped(start, run.interval), now);
    if (why != FILLABLE_YES)
        return rest_from(plan, run, run.end, why);
    return rest_from(plan, run, start, FILLABLE_EXPIRED);
}

/*
 * A file may be run later, or after another that was cut short, so it redoes whatever its windows
 * feed. ckpt-mend leaves a window that has not ended to the collector, and knows from its record
 * that an expired one has changed nothing.
 */
static void keep_what_can_be_filled_now(struct fill_plan *plan, int64_t now)
{
    struct runs wanted = plan->wanted;
    plan->wanted = (struct runs){0};
    for (size_t i = 0; i < wanted.count; i++) {
        struct run run = wanted.items[i];
        run.end = smaller(run.end, window_start(now, run.interval));
        runs_add(&plan->wanted, fillable_part(plan, run, now));
    }
    free(wanted.items);
}

static void add_fed_windows(struct fill *fill, const struct fill_plan *input)
{
    const struct aggregator *fed = aggregator_fed_by(input->rule.aggregator);
    if (fed == NULL || input->wanted.count == 0)
        return;
    struct fill_plan *plan = plan_for(fill, fed);
    for (size_t i = 0; plan->rule.is_enabled && i < input->wanted.count; i++)
        add_wanted(plan, windows_fed(input->wanted.items[i], plan->rule.interval));
}

static void add_recent_inputs(struct fill *fill, struct fill_plan *input, int64_t now)
{
    const struct aggregator *fed = aggregator_fed_by(input->rule.aggregator);
    if (fed == NULL || !input->rule.is_enabled)
        return;
    const struct runs *filled = &fill->plans[aggregator_index(fed)].of[FILLABLE_YES];
    for (size_t i = 0; i < filled->count; i++)
        add_wanted(input, recent_inputs(filled->items[i],
                                        &plan_for(fill, input->rule.aggregator)->rule, now));
}

int64_t plans_complete(struct fill *fill, int64_t now)
{
    int64_t total = 0;
    /* Each aggregator comes after the one that feeds it, so one pass each way is enough. */
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        if (fill->policy == FILL_NOW)
            keep_what_can_be_filled_now(&fill->plans[i], now);
        add_fed_windows(fill, &fill->plans[i]);
    }
    for (size_t i = AGGREGATOR_COUNT; i-- > 0;) {
        struct fill_plan *plan = &fill->plans[i];
        add_recent_inputs(fill, plan, now);
        runs_sort(&plan->wanted);
        for (size_t j = 0; j < plan->wanted.count; j++)
            runs_add(&plan->of[FILLABLE_YES], fillable_part(plan, plan->wanted.items[j], now));
        total = add_clamped(total, runs_count_windows(&plan->of[FILLABLE_YES]));
    }
    if (total > STATEMENTS_MAX)
        die(STATUS_USAGE, "%" PRId64 " statements are over the limit of %d; give a shorter range",
            total, STATEMENTS_MAX);
    return total;
}

const char *windows_in_words(const struct aggregator *aggregator, const struct runs *runs)
{
    int64_t end = 0;
    for (size_t i = 0; i < runs->count; i++)
        end = larger(end, runs->items[i].end);
    return scratch_format(
        "%s of %s, %s%s", readable_count(runs_count_windows(runs), "window"),
        aggregator->short_name,
        runs->count > 1 ? scratch_format("in %zu separate spans within ", runs->count) : "",
        readable_span(runs->items[0].start, end));
}
