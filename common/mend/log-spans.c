/*
 * Which parts of the spans are evidence. What a wrong clock wrote is not, and nor is what a stray
 * file says about a time that the log itself covers. Those parts are cut off, with their cycles.
 */
#include "log.h"

enum {
    FIRST_CYCLES_TAKE = 15 * MINUTE, /* by then, the frequent aggregators have each had one */
    TURNS_LEAST = 4,
    OVERLAP_MOST = 26 * HOUR, /* as far as two zones are apart */
};

/* A saved grep or an old copy may lack lines, and would then contradict the log that it is from. */
static void trim_stray(struct log *log, struct span *stray)
{
    for (size_t i = 0; i < log->span_count; i++) {
        const struct span *own = &log->spans[i];
        if (own->is_void || own->origin.is_stray || own->origin.folder != stray->origin.folder ||
            own->last < stray->first || own->first > stray->last)
            continue;
        if (stray->first < own->first)
            stray->last = own->first;
        else if (stray->last > own->last)
            stray->first = own->last;
        else
            stray->is_void = true;
    }
}

/* Keeps the spans that the present or the newest one reaches, in steps of less than HORIZON. */
static void drop_far_spans(struct log *log)
{
    struct span *sorted = NULL;
    size_t count = 0;
    for (size_t i = 0; i < log->span_count; i++)
        if (!log->spans[i].is_void)
            array_add(sorted, count, log->spans[i]);
    sort_by_time(sorted, count, sizeof *sorted);
    size_t past = count_before(sorted, count, sizeof *sorted, clock_now());
    int64_t first = clock_now();
    if (count > 0 && (!log->is_live || past == 0))
        first = sorted[past > 0 ? past - 1 : 0].first;
    int64_t last = first;
    for (size_t i = count; i-- > 0;)
        if (sorted[i].last > subtract_clamped(first, HORIZON))
            first = smaller(first, sorted[i].first);
    for (size_t i = 0; i < count; i++)
        if (sorted[i].first < add_clamped(last, HORIZON))
            last = larger(last, sorted[i].last);
    for (size_t i = 0; i < log->span_count; i++) {
        struct span *span = &log->spans[i];
        span->is_void = span->is_void || span->first < first || span->last > last;
    }
    free(sorted);
}

/* The span before this one in its stream, or NULL. */
static struct span *span_before(struct log *log, struct span *span)
{
    for (struct span *before = span; before > log->spans && before[-1].stream == span->stream;)
        if (!(--before)->is_void)
            return before;
    return NULL;
}

/* Soon after the step, a cycle finds a checkpoint from the time that the clock has left. */
static bool finds_checkpoint_ahead(const struct log *log, const struct span *span, int64_t left)
{
    for (const struct cycles *own = log->cycles; own < log->cycles + AGGREGATOR_COUNT; own++) {
        for (size_t i = first_cycle_from(own, span->first);
             i < own->count && own->items[i].began <= span->first + FIRST_CYCLES_TAKE; i++) {
            const struct log_cycle *cycle = &own->items[i];
            if (&log->spans[cycle->span] == span && cycle->read > cycle->began + CLOCK_SLACK &&
                cycle->read <= left + CLOCK_SLACK)
                return true;
        }
    }
    return false;
}

/* Sorted by time, the cycles from before and after the step take turns: that time came twice. */
static bool has_cycles_twice(const struct log *log, const struct span *span, int64_t left)
{
    for (const struct cycles *own = log->cycles; own < log->cycles + AGGREGATOR_COUNT; own++) {
        int turns = 0;
        bool was_earlier = true;
        for (size_t i = first_cycle_from(own, span->first);
             i < own->count && own->items[i].began <= left; i++) {
            const struct span *home = &log->spans[own->items[i].span];
            if (home->stream != span->stream || !cycle_is_real(&own->items[i]))
                continue;
            turns = (home < span) != was_earlier ? turns + 1 : 0;
            was_earlier = home < span;
            if (turns == TURNS_LEAST)
                return true;
        }
    }
    return false;
}

/* How much of its stream, before this span, has dates that are later than this span's first. */
static int64_t time_ahead_of(struct log *log, struct span *span)
{
    int64_t sum = 0;
    for (struct span *before = span_before(log, span); before != NULL && before->last > span->first;
         before = span_before(log, before))
        sum += before->last - larger(before->first, span->first);
    return sum;
}

/*
 * If the stream soon jumps forward again, past the time that it had left, then the clock was wrong
 * after the step and not before it. Gives the span with which it comes back, or NULL.
 */
static struct span *comes_back(struct log *log, struct span *span, int64_t left)
{
    int64_t ahead = time_ahead_of(log, span);
    int64_t behind = 0;
    for (struct span *later = span;
         later < log->spans + log->span_count && later->stream == span->stream; later++) {
        if (later->is_void)
            continue;
        if (later->last >= left)
            return later->first >= left - CLOCK_SLACK && behind < ahead ? later : NULL;
        behind += later->last - later->first;
    }
    return NULL;
}

/* What ran while the clock was ahead did windows whose metrics had not come yet. */
static void cut_time_ahead(struct log *log, struct span *span)
{
    struct span *before = span_before(log, span);
    /* The step came at some time before the first line after it, but within one cycle. */
    int64_t step = span->first - log->shortest_interval;
    /* The clock was still wrong for a while after the last line that shows it. */
    runs_add(&log->ahead, run_between(step, before->last + FIRST_CYCLES_TAKE, 0));
    for (; before != NULL && before->first > step; before = span_before(log, before))
        before->is_void = true;
    /* The collector ran without a break, so no cycle is missing between the two. */
    if (before != NULL)
        before->last = step;
}

/* Time also goes back where files were joined out of order, so it takes evidence of a step. */
static bool clock_was_stepped(struct log *log, struct span *span, int64_t left)
{
    if (finds_checkpoint_ahead(log, span, left))
        return true;
    if (time_ahead_of(log, span) > OVERLAP_MOST)
        return false;
    bool is_as_written = span->origin.folder != 0 && !span->origin.is_stray;
    return is_as_written || has_cycles_twice(log, span, left);
}

static void undo_step_back(struct log *log, struct span *span)
{
    const struct span *before = span_before(log, span);
    if (before == NULL || before->last <= span->first + CLOCK_SLACK)
        return;
    int64_t left = before->last;
    if (!clock_was_stepped(log, span, left))
        return;
    const struct span *back = comes_back(log, span, left);
    if (back == NULL)
        cut_time_ahead(log, span);
    for (; back != NULL && span < back; span++)
        span->is_void = true;
}

void trim_spans(struct log *log)
{
    for (size_t i = 0; !log->has_whole_cycle && i < log->span_count; i++)
        log->spans[i].is_void = true;
    for (size_t i = 0; i < log->span_count; i++)
        if (log->spans[i].origin.is_stray)
            trim_stray(log, &log->spans[i]);
    drop_far_spans(log);
    for (size_t i = 0; i < log->span_count; i++)
        if (!log->spans[i].is_void)
            undo_step_back(log, &log->spans[i]);
    runs_sort(&log->ahead);
}
