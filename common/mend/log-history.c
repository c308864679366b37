/*
 * The fate of the windows that the cycles have come to.
 *
 *   The window of a cycle:
 *     it did its window                                   done
 *   The windows that a cycle passes by, from the checkpoint that it found:
 *     always, since the checkpoint proves it              dropped
 *   Those before that checkpoint, which no cycle was seen to do:
 *     the log may lack cycles                             unknown, not-logged
 *     a partner may have run                              unknown, handover
 *     otherwise                                           dropped
 *   The windows behind a cycle that was skipped for a collector whose log we lack:
 *     the cycle before it was skipped too                 unknown, other-collector
 *     otherwise                                           unknown, handover
 *   The last two hours of such a turn, once it has ended  unknown, handover
 */
#include "log-walk.h"

/* One cluster's checkpoint keeps it from doing this many windows twice, one after another. */
enum { DOUBLED_MOST = 2 };

static void settle_previous(struct walk *walk, const struct log_cycle *next)
{
    const struct log_cycle *cycle = walk->previous;
    if (cycle == NULL || !cycle_has(cycle, LOG_WINDOW) || !did_its_window(walk->log, cycle, next))
        return;
    walk->time = larger(cycle->began, cycle->ended);
    /* What cluster-second saves is no count of rows. Those that read its table show any lack. */
    bool is_blank = cycle_has(cycle, LOG_NO_ROWS) && walk->rule->aggregator->sums != NULL;
    claim(walk, cycle->start, cycle->end, FATE_DONE,
          (struct cause){is_blank ? REASON_NO_ROWS : REASON_NONE});
    walk->checkpoint = cycle->end;
    /* Dates are cut to whole seconds. With no End line, it had ended when the next one began. */
    struct write write = {
        .start = cycle->start,
        .end = cycle->end,
        .began = cycle->began,
        .ended = (cycle->ended == 0 && next != NULL ? next->began : walk->time) + SECOND - 1,
        .is_empty = cycle_has(cycle, LOG_NO_ROWS),
    };
    array_add(walk->history.writes.items, walk->history.writes.count, write);
}

/*
 * No window after the checkpoint that a cycle found has been done. That holds only if the store
 * takes the collector's writes, and nobody has moved the checkpoint back.
 */
static int64_t first_proven_undone(const struct walk *walk, const struct log_cycle *cycle,
                                   int64_t resume)
{
    int64_t found = checkpoint_found(cycle);
    if (found < walk->checkpoint || store_refused_writes(walk, cycle))
        return resume;
    return smaller(larger(window_start(found, walk->interval), walk->checkpoint), resume);
}

/* The cycle goes on from `resume`, so the windows between the checkpoint and that need a fate. */
static void claim_passed_by(struct walk *walk, const struct log_cycle *cycle, int64_t resume)
{
    int64_t proven = first_proven_undone(walk, cycle, resume);
    if (log_may_lack_cycles(walk, cycle))
        claim(walk, walk->reached, proven, FATE_UNKNOWN, (struct cause){REASON_NOT_LOGGED});
    else if (partner_may_have_run(walk, cycle))
        claim(walk, larger(walk->checkpoint, walk->reached), proven, FATE_UNKNOWN,
              (struct cause){REASON_HANDOVER});
    else
        claim_lost(walk, walk->checkpoint, proven, FATE_DROPPED, why_moved(walk, cycle));
    if (walk->last_unseen != NO_TIME)
        claim_end_of_turn(walk, cycle->began, proven);
    if (proven < resume)
        claim_lost(walk, proven, resume, FATE_DROPPED, why_too_late(walk, cycle->began));
}

static void look_for_second_cluster(struct walk *walk, const struct log_cycle *cycle)
{
    if (moves_on_at_its_step(walk, cycle))
        walk->doubled = 0;
    if (repeats_a_done_window(walk, cycle) && ++walk->doubled > DOUBLED_MOST)
        walk->log->mixes_clusters = true;
}

/* The first real cycle tells where the aggregator stood when the logs began. */
static void take_first_checkpoint(struct walk *walk, const struct log_cycle *cycle)
{
    int64_t found = checkpoint_found(cycle);
    /* Nothing was lost before the first checkpoint of a new collector. */
    if (cycle_has(cycle, LOG_NO_CHECKPOINT) && walk->last_unseen == NO_TIME)
        walk->checkpoint = walk->reached = window_start(cycle->began, walk->interval);
    if (found != NO_TIME)
        walk->checkpoint = smaller(walk->checkpoint, window_start(found, walk->interval));
}

/* The start of the first window that the cycle leaves open, or NO_TIME if the log lacks that. */
static int64_t where_it_resumes(const struct walk *walk, const struct log_cycle *cycle)
{
    if (cycle->start > 0)
        return cycle->start;
    /* With no window of its own, it waits for its checkpoint, which may be in the future. */
    return window_start(smaller(checkpoint_found(cycle), cycle->began), walk->interval);
}

static void take_real_cycle(struct walk *walk, const struct log_cycle *cycle)
{
    look_for_second_cluster(walk, cycle);
    settle_previous(walk, cycle);
    if (cycle_has(cycle, LOG_WINDOW))
        walk->interval = cycle->end - cycle->start;
    walk->time = cycle->began;
    if (walk->previous == NULL)
        take_first_checkpoint(walk, cycle);
    int64_t resume = where_it_resumes(walk, cycle);
    if (resume != NO_TIME) {
        claim_passed_by(walk, cycle, resume);
        walk->checkpoint = resume;
        walk->reached = larger(walk->reached, resume);
    }
    walk->previous = cycle;
    walk->restarts = 0;
    walk->last_start_up = walk->last_unseen = NO_TIME;
    walk->is_others_turn = false;
}

/* Only two skipped cycles in a row show that the other collector had the whole turn between. */
static void take_unseen_turn(struct walk *walk, const struct log_cycle *cycle)
{
    if (walk->last_unseen == NO_TIME)
        settle_previous(walk, NULL);
    int64_t end = window_start(cycle->began, walk->interval) - walk->interval;
    walk->time = cycle->began;
    bool was_others_turn =
        walk->is_others_turn && cycle->began - walk->last_unseen < 2 * walk->interval;
    claim(walk, walk->reached, end, FATE_UNKNOWN,
          (struct cause){was_others_turn ? REASON_OTHER_COLLECTOR : REASON_HANDOVER});
    walk->last_unseen = cycle->began;
    walk->is_others_turn = true;
}

static void take_start_up(struct walk *walk, const struct log_cycle *cycle)
{
    if (is_another_restart(walk, cycle))
        walk->restarts++;
    walk->last_start_up = cycle->began;
    walk->is_others_turn = false;
}

static void take_cycle(struct walk *walk, const struct log_cycle *cycle)
{
    if (cycle_has(cycle, LOG_NOT_SAVED) && cycle->began >= walk->from)
        walk->history.warnings |= BIT(REASON_REFUSED);
    if (cycle_is_real(cycle))
        take_real_cycle(walk, cycle);
    else if (cycle->shows_unseen)
        take_unseen_turn(walk, cycle);
    else if (cycle->is_start_up)
        take_start_up(walk, cycle);
}

/* --from asks for a time before the logs. Windows whose input has expired are of no use to name. */
static void claim_before_the_logs(struct walk *walk, const struct fill_rule *rule)
{
    int64_t first = walk->checkpoint;
    int64_t asked = larger(walk->from, subtract_clamped(first, rule->ttl));
    claim(walk, window_start(asked, walk->interval) - walk->interval, first, FATE_UNKNOWN,
          (struct cause){REASON_NOT_LOGGED});
}

/* Nothing tells how far a part that cannot be judged reaches, except that it took some time. */
static int64_t time_to_judge_at(const struct log *log)
{
    if (log->ends_in_doubt)
        return larger(clock_now(), log->last + HOUR);
    return log->is_live ? larger(clock_now(), log->last) : log->last;
}

struct history history_of(struct log *log, const struct fill_rule *rule, int64_t from)
{
    const struct cycles *cycles = &log->cycles[aggregator_index(rule->aggregator)];
    int64_t interval = first_interval(log, rule);
    /* No window that ends after the logs begin can have been done before them. */
    int64_t first = window_start(log->first, interval);
    struct walk walk = {
        .log = log,
        .rule = rule,
        .turns = &log->turns[aggregator_partition(rule->aggregator)],
        .history = {.rule = *rule, .due = NO_TIME},
        .interval = interval,
        .from = from,
        .time = INT64_MAX,
        .checkpoint = first,
        .reached = first,
        .last_start_up = NO_TIME,
        .last_unseen = NO_TIME,
    };
    if (from != NO_TIME && from < log->first && rule->is_enabled)
        claim_before_the_logs(&walk, rule);
    size_t mark = scratch_mark();
    for (size_t i = 0; i < cycles->count; i++, scratch_release(mark))
        take_cycle(&walk, &cycles->items[i]);
    settle_previous(&walk, NULL);
    walk.time = INT64_MAX;
    if (rule->is_enabled)
        claim_the_rest(&walk, time_to_judge_at(log));
    walk.history.runs = runs_overlay(walk.claims, CLAIM_COUNT);
    return walk.history;
}

void history_free(struct history *history)
{
    free(history->runs.items);
    free(history->writes.items);
    free(history->voids.items);
}
