/* What ckpt-mend tells a person: how far it is, and then what really happened. */
#include "mend-run.h"

void tell_progress(const struct mend *mend)
{
    if (!mend->tells || mend->ended == mend->count)
        return;
    const struct statement *next = &mend->statements[mend->ended];
    progress_show(scratch_format("Filling %zu of %zu: %s, %s", mend->ended + 1, mend->count,
                                 next->aggregator->short_name,
                                 readable_span(next->start, next->end)));
}

/* Says nothing where there is no such window. */
static void tell_of(const char *verb, const struct aggregator *aggregator, struct runs *runs,
                    const char *rest)
{
    runs_sort(runs);
    if (runs->count > 0)
        sentence_print(scratch_format("%s %s%s.", verb, windows_in_words(aggregator, runs), rest));
}

static void tell_statements(const struct mend *mend, const struct aggregator *aggregator)
{
    enum { FILLED, EMPTY, NOT_RUN, OUTCOME_COUNT };
    struct runs outcomes[OUTCOME_COUNT] = {0};
    int64_t rows = 0;
    for (size_t i = 0; i < mend->count; i++) {
        const struct statement *statement = &mend->statements[i];
        if (statement->aggregator != aggregator)
            continue;
        size_t outcome = NOT_RUN;
        if (i < mend->ended)
            outcome = statement->rows > 0 ? FILLED : EMPTY;
        runs_add(&outcomes[outcome],
                 run_between(statement->start, statement->end, statement->end - statement->start));
        rows = add_clamped(rows, statement->rows);
    }
    tell_of("Filled", aggregator, &outcomes[FILLED],
            scratch_format(", with %s", readable_count(rows, "row")));
    tell_of("Still empty:", aggregator, &outcomes[EMPTY], ", for want of input");
    tell_of(mend->is_dry_run ? "Would fill" : "Did not get to", aggregator, &outcomes[NOT_RUN], "");
    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        free(outcomes[outcome].items);
}

void tell_outcome(struct mend *mend)
{
    struct fill_plan *plans = mend->fill->plans;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        tell_statements(mend, &aggregators[i]);
    if (mend->count == 0)
        sentence_print("There is nothing to fill.");
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        for (enum fillable why = 0; why < FILLABLE_COUNT; why++)
            if (!fillable_specs[why].gets_statement)
                tell_of("Past saving:", &aggregators[i], &plans[i].of[why],
                        scratch_format(", as %s", fillable_specs[why].why_not));
    uint64_t others = 0;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (plans[i].passed_over.count > 0)
            others |= BIT(i);
    if (others != 0)
        sentence_print(scratch_format("Another collector's turns at %s are left to it. Run this on "
                                      "its host too.",
                                      aggregators_listed(others)));
}
