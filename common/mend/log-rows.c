/*
 * A row is only as good as the input that it read. A statement reads when it begins and writes when
 * it ends, whether it is a cycle's or a fill's, and a window's last write is the one that counts.
 *
 *   Its last write came too early for some of its input     dropped, before-input
 *   No write of it is known, and its input was filled       unknown, handover
 *   Its cycle wrote 0 rows, and its input is unknown        unknown, before-input
 *   Its last write is a fill                                done, filled
 *   Its cycle wrote 0 rows, and its input was lost or late  done, input-lost
 *   All the others keep the fate that their cycles gave.
 */
#include "log.h"

/* The strongest comes first. */
enum layer { STALE, FILLED, EXPLAINED, BY_CYCLES, LAYER_COUNT };

struct revision {
    struct history *own;
    const struct history *input; /* NULL where it reads the raw metrics */
    int64_t shift;               /* how early the input's rows are stamped */
    int64_t first;               /* when the logs begin, as they do with a new collector */
    int64_t from;
    struct runs layers[LAYER_COUNT];
};

static struct run run_of(const struct revision *revision, const struct write *write, enum fate fate,
                         enum reason reason, int64_t settled)
{
    return (struct run){
        .start = write->start,
        .end = write->end,
        .interval = write->end - write->start,
        .fate = fate,
        .reason = reason,
        .since = fate == FATE_DONE ? 0 : settled,
        .is_old = settled < revision->from,
    };
}

/*
 * A healthy collector begins a cycle before the last of its input is there, so that alone is no
 * hole. It is one if the row is blank, if it lacks older input than that, or if it lacks a fill.
 */
static bool came_too_early(const struct write *write, const struct write *input)
{
    if (input->ended <= write->began)
        return false;
    return write->is_empty || input->is_fill ||
           input->end <= write->end - 2 * (input->end - input->start);
}

/* The other collector cannot know of our fill, so its row has to be made again from here. */
static void claim_unseen_write(struct revision *revision, const struct write *input)
{
    const struct run *run = runs_at(&revision->own->runs, input->end - 1);
    if (run == NULL || run->reason != REASON_OTHER_COLLECTOR)
        return;
    int64_t start = window_start(input->end - 1, run->interval);
    struct write window = {.start = start, .end = start + run->interval};
    if (input->ended > window.end)
        runs_add(&revision->layers[STALE],
                 run_of(revision, &window, FATE_UNKNOWN, REASON_HANDOVER, input->ended));
}

static void claim_stale_rows(struct revision *revision)
{
    const struct writes *writes = &revision->own->writes;
    size_t first = 0;
    for (size_t i = 0; i < revision->input->writes.count; i++) {
        const struct write *input = &revision->input->writes.items[i];
        /* cluster-second spreads its rows over its window. The others stamp theirs at the end. */
        bool is_spread = revision->input->rule.aggregator->sums == NULL;
        int64_t last_stamp = input->end - revision->shift - 1;
        int64_t first_stamp = is_spread ? input->start - revision->shift : last_stamp;
        if (input->is_empty)
            continue;
        while (first < writes->count && writes->items[first].end <= first_stamp)
            first++;
        size_t next = first;
        for (; next < writes->count && writes->items[next].start <= last_stamp; next++) {
            const struct write *write = &writes->items[next];
            if (came_too_early(write, input))
                runs_add(&revision->layers[STALE],
                         run_of(revision, write, FATE_DROPPED, REASON_BEFORE_INPUT,
                                larger(write->ended, input->ended)));
        }
        if (next == first && input->is_fill)
            claim_unseen_write(revision, input);
    }
}

/* A cycle that we do not see may have done it, at any time. */
static bool is_unseen(const struct run *run)
{
    return run->fate == FATE_UNKNOWN && run->reason != REASON_NO_CYCLE;
}

static bool is_loss(const struct run *run)
{
    return is_unseen(run) || run->fate == FATE_DROPPED || run->fate == FATE_PENDING ||
           run->reason == REASON_INPUT_LOST || run->fillable == FILLABLE_NO_INPUT;
}

static bool any_between(const struct runs *runs, int64_t start, int64_t end,
                        bool (*test)(const struct run *))
{
    size_t next = count_before(runs->items, runs->count, sizeof *runs->items, end);
    for (; next > 0 && runs->items[next - 1].end > start; next--)
        if (test(&runs->items[next - 1]))
            return true;
    return false;
}

/*
 * Whatever keeps a collector from its cycles, as an outage does, also keeps it from storing
 * metrics. So a loss just before the window explains it too, and so does the start of the logs.
 */
static void explain_empty_cycle(struct revision *revision, const struct write *empty)
{
    const struct run *run = runs_at(&revision->own->runs, empty->start);
    const struct history *source = revision->input != NULL ? revision->input : revision->own;
    int64_t end = empty->end + revision->shift;
    if (run == NULL || run->reason != REASON_NO_ROWS)
        return;
    if (any_between(&source->runs, empty->start + revision->shift, end, is_unseen))
        runs_add(&revision->layers[STALE],
                 run_of(revision, empty, FATE_UNKNOWN, REASON_BEFORE_INPUT, empty->ended));
    else if (empty->start < revision->first ||
             any_between(&source->runs, empty->start - run->interval, end, is_loss))
        runs_add(&revision->layers[EXPLAINED],
                 run_of(revision, empty, FATE_DONE, REASON_INPUT_LOST, empty->ended));
}

static void claim_last_writes(struct revision *revision)
{
    const struct writes *writes = &revision->own->writes;
    for (size_t i = 0; i < writes->count; i++) {
        const struct write *write = &writes->items[i];
        if (write->is_fill) {
            struct run run = run_of(revision, write, FATE_DONE, REASON_FILLED, write->ended);
            run.fillable = write->is_empty ? FILLABLE_NO_INPUT : FILLABLE_YES;
            runs_add(&revision->layers[FILLED], run);
        } else if (write->is_empty) {
            explain_empty_cycle(revision, write);
        }
    }
}

/*
 * Its time came twice, and nothing shows that it was made the second time, with the metrics there.
 */
static bool may_be_from_wrong_clock(const struct log *log, const struct write *fill)
{
    const struct run *twice = runs_at(&log->ahead, fill->began);
    return twice != NULL && fill->clock_was < twice->end;
}

static int64_t first_window(const struct history *history, const struct log *log)
{
    if (history->runs.count > 0)
        return history->runs.items[0].start;
    return window_start(log->first, history->rule.interval);
}

static void load_fills(struct log *log, const struct history histories[AGGREGATOR_COUNT])
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        first = smaller(first, first_window(&histories[i], log));
    for (size_t i = 0; i < log->folder_count; i++)
        fills_load(log->folders[i], first, log->fills);
}

static void take_fills(struct history *history, const struct log *log)
{
    const struct writes *fills = &log->fills[aggregator_index(history->rule.aggregator)];
    int64_t first = first_window(history, log);
    for (size_t i = 0; i < fills->count; i++)
        if (fills->items[i].start >= first && !may_be_from_wrong_clock(log, &fills->items[i]))
            array_add(history->writes.items, history->writes.count, fills->items[i]);
    writes_keep_last(&history->writes);
}

static void revise(struct revision *revision, const struct log *log)
{
    struct history *own = revision->own;
    take_fills(own, log);
    claim_last_writes(revision);
    if (revision->input != NULL) {
        claim_stale_rows(revision);
        voids_from_input(&own->voids, revision->input, revision->shift);
    }
    revision->layers[BY_CYCLES] = own->runs;
    own->runs = runs_overlay(revision->layers, LAYER_COUNT);
}

void histories_revise(struct history histories[AGGREGATOR_COUNT], struct log *log, int64_t shift,
                      int64_t from)
{
    const struct history *second = &histories[aggregator_index(aggregator_find("cluster-second"))];
    load_fills(log, histories);
    /* Each aggregator comes after the one whose rows it reads. */
    for (struct history *own = histories; own < histories + AGGREGATOR_COUNT; own++) {
        const char *maker = own->rule.aggregator->input.made_by;
        struct revision revision = {.own = own, .first = log->first, .from = from};
        if (maker != NULL)
            revision.input = &histories[aggregator_index(aggregator_find(maker))];
        else
            voids_from_outages(&own->voids, &second->runs);
        if (revision.input == second)
            revision.shift = shift;
        revise(&revision, log);
    }
}
