/* Each aggregator's cycles: kept once, put in order, and joined where a file's end split one. */
#include "log.h"

/* How many cycles, of all collectors, may start between the two parts of one. */
enum { JOIN_LOOK_BACK = 16 };

/* The checkpoint as the cycle found it or, where that line is missing, as it went on from. */
static int64_t place_of(const struct log_cycle *cycle)
{
    return cycle->read != 0 ? cycle->read : cycle->start;
}

/*
 * Dates have whole seconds, and the cycles that are overdue after a slow one all begin within one.
 * Their order shows in the checkpoint, which only moves forward, and stays put only on a failure.
 * Of the parts of one cycle, the one with the earlier messages comes first.
 */
static int compare_cycles(const void *first, const void *second)
{
    const struct log_cycle *one = first;
    const struct log_cycle *other = second;
    if (one->began != other->began)
        return compare_numbers(one->began, other->began);
    const int64_t keys[][2] = {
        {!one->ends_earlier, !other->ends_earlier},
        {__builtin_ctz(one->messages), __builtin_ctz(other->messages)},
        {place_of(one), place_of(other)},
        {!cycle_has(one, LOG_FAILED), !cycle_has(other, LOG_FAILED)},
        {one->start, other->start},
        {one->messages, other->messages},
    };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return compare_numbers(keys[i][0], keys[i][1]);
    return 0;
}

/* Of the copies of one cycle, the one that was read first is kept. */
static void sort_and_drop_repeats(struct cycles *cycles)
{
    size_t sorted = 1;
    while (sorted < cycles->count &&
           compare_cycles(&cycles->items[sorted - 1], &cycles->items[sorted]) < 0)
        sorted++;
    if (sorted >= cycles->count)
        return;
    qsort(cycles->items, cycles->count, sizeof *cycles->items, compare_cycles);
    size_t kept = 1;
    for (size_t i = 1; i < cycles->count; i++) {
        struct log_cycle *last = &cycles->items[kept - 1];
        if (compare_cycles(last, &cycles->items[i]) != 0)
            cycles->items[kept++] = cycles->items[i];
        else if (cycles->items[i].span < last->span)
            *last = cycles->items[i];
    }
    cycles->count = kept;
}

/* Repeats are dropped before the array grows, so a file that comes twice takes no more memory. */
void cycles_add(struct cycles *cycles, const struct log_cycle *cycle)
{
    if (cycles->count == cycles->room) {
        sort_and_drop_repeats(cycles);
        cycles->room = (size_t)larger((int64_t)cycles->room, 2 * (int64_t)cycles->count + 64);
        cycles->items = resize(cycles->items, cycles->room, sizeof *cycles->items);
    }
    cycles->items[cycles->count++] = *cycle;
}

void drop_void_cycles(struct log *log)
{
    for (struct cycles *cycles = log->cycles; cycles < log->cycles + AGGREGATOR_COUNT; cycles++) {
        size_t kept = 0;
        for (size_t i = 0; i < cycles->count; i++) {
            const struct log_cycle *cycle = &cycles->items[i];
            const struct span *span = &log->spans[cycle->span];
            if (!span->is_void && cycle->began >= span->first && cycle->began <= span->last)
                cycles->items[kept++] = *cycle;
        }
        cycles->count = kept;
    }
}

/* Whether the first message of `rest` could be the next that `head` printed. */
static bool continues(const struct log_cycle *head, const struct log_cycle *rest)
{
    enum log_message next = (enum log_message)__builtin_ctz(rest->messages);
    if (next >= LOG_NOT_SAVED)
        return cycle_is_real(head);
    if (next == LOG_SKIPPED)
        return head->messages == BIT(LOG_STARTED);
    return head->messages >> next == 0 && (head->messages & CLOSING_MESSAGES) == 0 &&
           (next <= LOG_WINDOW || cycle_has(head, LOG_WINDOW)) &&
           (next == LOG_SAVING || !cycle_has(head, LOG_NO_CHECKPOINT));
}

static void join(struct log_cycle *head, const struct log_cycle *rest)
{
    if (rest->read != 0)
        head->read = rest->read;
    if (cycle_has(rest, LOG_SAVING) || cycle_has(rest, LOG_WINDOW))
        head->start = rest->start;
    if (cycle_has(rest, LOG_WINDOW))
        head->end = rest->end;
    if (cycle_has(rest, LOG_ENDED))
        head->ended = rest->ended;
    if (cycle_has(rest, LOG_FAILED))
        head->cause = rest->cause;
    head->messages |= rest->messages;
}

static struct log_cycle *head_of(const struct log *log, struct log_cycle *earlier, size_t count,
                                 const struct log_cycle *rest)
{
    for (size_t back = 1; back <= count && back <= JOIN_LOOK_BACK; back++) {
        struct log_cycle *head = &earlier[count - back];
        if (!continues(head, rest))
            continue;
        /* A cycle can span a gap only while its query runs. Any other line is a later cycle's. */
        if (cycle_is_real(rest) && moments_between(&log->gaps, head->began, rest->began))
            return NULL;
        return head;
    }
    return NULL;
}

static void join_split_cycles(const struct log *log, struct cycles *cycles)
{
    size_t kept = 0;
    for (size_t i = 0; i < cycles->count; i++) {
        struct log_cycle cycle = cycles->items[i];
        struct log_cycle *head =
            cycle_has(&cycle, LOG_STARTED) ? NULL : head_of(log, cycles->items, kept, &cycle);
        if (head != NULL)
            join(head, &cycle);
        else
            cycles->items[kept++] = cycle;
    }
    cycles->count = kept;
}

void log_settle(struct log *log, const struct fill_rule rules[AGGREGATOR_COUNT])
{
    convert_times(log);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        sort_and_drop_repeats(&log->cycles[i]);
    trim_spans(log);
    drop_void_cycles(log);
    find_gaps(log);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        join_split_cycles(log, &log->cycles[i]);
        sort_and_drop_repeats(&log->cycles[i]);
    }
    find_unseen_turns(log, rules);
}

void log_free(struct log *log)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        free(log->cycles[i].items);
        free(log->fills[i].items);
    }
    for (size_t i = 0; i < PARTITION_COUNT; i++)
        free(log->turns[i].skipped.items);
    index_free(&log->texts);
    free(log->folders);
    free(log->doubts);
    free(log->ahead.items);
    free(log->spans);
    free(log->gaps.items);
    free(log->unseen.items);
    free(log);
}
