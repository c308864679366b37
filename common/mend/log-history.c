/*
 * What became of each window. The cycles are walked in order, and each makes claims: that it did a
 * window, that it passed some by, or that the logs are silent about some. Claims may overlap, and
 * in the end each window takes the strongest.
 */
#include "log-walk.h"

enum {
    /* Starts are one restart if they are within this share of an interval, and within this time. */
    RESTART_SHARE = 20,
    RESTART_LASTS = 15 * MINUTE,
    /* One cluster's checkpoint keeps it from doing this many windows twice, one after another. */
    DOUBLED_MOST = 2,
};

void claim(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause)
{
    if (start >= end)
        return;
    runs_add(&walk->claims[fate],
             (struct run){start, end, walk->interval, fate, .reason = cause.reason,
                          .cause = index_intern(&walk->log->causes, cause.detail),
                          .is_old = walk->time < walk->from});
    walk->reached = larger(walk->reached, end);
}

/* The checkpoint that the cycle found, or NO_TIME if it found none that a collector could store. */
static int64_t checkpoint_found(const struct log_cycle *cycle)
{
    if (cycle->read > 0 && !time_looks_like_seconds(cycle->read))
        return cycle->read;
    /* Its window tells too, if the log shows that it began without discarding the checkpoint. */
    uint64_t opening = cycle->messages & (BIT(LOG_STARTED) | BIT_RANGE(LOG_TOO_OLD, LOG_SAVING));
    return cycle_has(cycle, LOG_WINDOW) && opening == BIT(LOG_STARTED) ? cycle->start : NO_TIME;
}

/* A failed cycle prints its End line too, so that alone proves nothing. `next` may be NULL. */
static bool did_its_window(const struct log *log, const struct log_cycle *cycle,
                           const struct log_cycle *next)
{
    int64_t found = next != NULL ? checkpoint_found(next) : NO_TIME;
    int64_t interval = cycle->end - cycle->start;
    bool has_result = (cycle->messages & RESULT_MESSAGES) != 0;
    /* Where lines were lost, the start of one cycle and the end of a later one look like one. */
    bool may_be_two =
        next != NULL && found <= next->began && cycle->ended - cycle->began >= interval;
    if (has_failed(cycle))
        return false;
    /* Someone may have set that very checkpoint, unless the thread went on to its next step. */
    if (next != NULL && found == cycle->end)
        return has_result || (cycle_has(cycle, LOG_ENDED) && !may_be_two) ||
               llabs(next->began - cycle->began - interval) <= SECOND;
    bool is_in_doubt =
        found > cycle->end ? may_be_two : found >= cycle->start && !cycle_has(cycle, LOG_NOT_SAVED);
    return has_result && cycle_has(cycle, LOG_ENDED) &&
           !moments_between(&log->gaps, cycle->began + 1, cycle->ended) &&
           (next == NULL || next->began < cycle->ended || !is_in_doubt);
}

static void settle_previous(struct walk *walk, const struct log_cycle *next)
{
    const struct log_cycle *cycle = walk->previous;
    if (cycle == NULL || !cycle_has(cycle, LOG_WINDOW) || !did_its_window(walk->log, cycle, next))
        return;
    walk->time = larger(cycle->began, cycle->ended);
    claim(walk, cycle->start, cycle->end, FATE_DONE,
          (struct cause){cycle_has(cycle, LOG_NO_ROWS) ? REASON_NO_ROWS : REASON_NONE});
    walk->checkpoint = cycle->end;
}

struct cause why_too_late(const struct walk *walk, int64_t time)
{
    const struct log_cycle *previous = walk->previous;
    const char *pause = readable_duration(time - last_seen(walk));
    if (previous != NULL && cycle_has(previous, LOG_NOT_SAVED))
        return (struct cause){REASON_REFUSED};
    if (walk->restarts > 1)
        return (struct cause){
            REASON_RESTARTS,
            scratch_format("%" PRId64 " restarts kept it from running", walk->restarts)};
    if (previous == NULL || walk->last_unseen != NO_TIME)
        return (struct cause){REASON_PAST_CUTOFF, "the checkpoint was past the cutoff"};
    if (!cycle_is_over(previous))
        return (struct cause){REASON_STUCK,
                              scratch_format("a cycle never ended; none for %s", pause)};
    if (walk->restarts > 0)
        return (struct cause){REASON_RESTART, scratch_format("restart: no cycle for %s", pause)};
    if (!has_failed(previous) && previous->ended - previous->began > walk->interval)
        return (struct cause){REASON_SLOW,
                              scratch_format("a cycle took %s",
                                             readable_duration(previous->ended - previous->began))};
    if (time - larger(previous->began, previous->ended) >= 2 * walk->interval)
        return (struct cause){REASON_NO_CYCLE, scratch_format("no cycle for %s", pause)};
    if (walk->checkpoint < previous->end)
        return (struct cause){REASON_FAILED, previous->cause};
    return (struct cause){REASON_PAST_CUTOFF, "the checkpoint was past the cutoff"};
}

void claim_lost(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause)
{
    const struct log_cycle *previous = walk->previous;
    bool starts_with_failure = previous != NULL && has_failed(previous) &&
                               previous->start == start && previous->end > start;
    int64_t rest = starts_with_failure ? smaller(previous->end, end) : start;
    claim(walk, start, rest, fate,
          (struct cause){REASON_FAILED, starts_with_failure ? previous->cause : NULL});
    claim(walk, rest, end, fate, cause);
}

/* The cycle goes on from `resume`, so the windows between the checkpoint and that need a fate. */
static void claim_passed_by(struct walk *walk, const struct log_cycle *cycle, int64_t resume)
{
    const struct log_cycle *previous = walk->previous;
    int64_t found = checkpoint_found(cycle);
    bool was_refused =
        cycle_has(cycle, LOG_NOT_SAVED) || (previous != NULL && cycle_has(previous, LOG_NOT_SAVED));
    bool lost_its_window = previous != NULL && previous->end == 0 &&
                           (previous->messages & BIT_RANGE(LOG_WINDOW_START, LOG_ENDED)) != 0;
    /* The checkpoint itself proves that no later window was done, if the store keeps it up. */
    int64_t proven = resume;
    if (found >= walk->checkpoint && !was_refused)
        proven = smaller(larger(window_start(found, walk->interval), walk->checkpoint), resume);
    /* For those before it, we have to have seen every cycle since the last real one. */
    if (moments_between(&walk->log->gaps, last_seen(walk), cycle->began) || lost_its_window ||
        (previous == NULL && walk->last_unseen == NO_TIME))
        claim(walk, walk->reached, proven, FATE_UNKNOWN, (struct cause){REASON_NOT_LOGGED});
    else if (moments_between(&walk->log->unseen, last_seen(walk), cycle->began))
        claim(walk, larger(walk->checkpoint, walk->reached), proven, FATE_UNKNOWN,
              (struct cause){REASON_HANDOVER});
    else
        claim_lost(walk, walk->checkpoint, proven, FATE_DROPPED,
                   (struct cause){was_refused                           ? REASON_REFUSED
                                  : cycle_has(cycle, LOG_NO_CHECKPOINT) ? REASON_AFRESH
                                                                        : REASON_MOVED});
    if (proven < resume)
        claim_lost(walk, proven, resume, FATE_DROPPED, why_too_late(walk, cycle->began));
}

static void count_doubled(struct walk *walk, const struct log_cycle *cycle)
{
    const struct log_cycle *previous = walk->previous;
    if (previous == NULL || !cycle_has(previous, LOG_WINDOW) || !cycle_has(cycle, LOG_WINDOW))
        return;
    if (cycle->began - previous->began >= walk->interval - START_UP_LASTS &&
        cycle->start != previous->start)
        walk->doubled = 0;
    else if (cycle->start == previous->start &&
             cycle->began - previous->began < walk->interval - SECOND &&
             (previous->messages & RESULT_MESSAGES) != 0 && !cycle_has(previous, LOG_NOT_SAVED))
        walk->log->mixes_clusters = walk->log->mixes_clusters || ++walk->doubled > DOUBLED_MOST;
}

static void take_real_cycle(struct walk *walk, const struct log_cycle *cycle)
{
    int64_t found = checkpoint_found(cycle);
    count_doubled(walk, cycle);
    settle_previous(walk, cycle);
    walk->interval = cycle_has(cycle, LOG_WINDOW) ? cycle->end - cycle->start : walk->interval;
    walk->time = cycle->began;
    /* With no window of its own, it waits for its checkpoint, which may be in the future. */
    int64_t resume = cycle->start > 0 ? cycle->start
                                      : window_start(smaller(found, cycle->began), walk->interval);
    /* Nothing was lost before the first checkpoint of a new collector. */
    if (walk->previous == NULL && cycle_has(cycle, LOG_NO_CHECKPOINT) &&
        walk->last_unseen == NO_TIME)
        walk->checkpoint = walk->reached = window_start(cycle->began, walk->interval);
    if (walk->previous == NULL && found != NO_TIME)
        walk->checkpoint = smaller(walk->checkpoint, window_start(found, walk->interval));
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
    walk->was_others_turn =
        walk->is_others_turn && cycle->began - walk->last_unseen < 2 * walk->interval;
    claim(walk, walk->reached, end, FATE_UNKNOWN,
          (struct cause){walk->was_others_turn ? REASON_OTHER_COLLECTOR : REASON_HANDOVER});
    walk->last_unseen = cycle->began;
    walk->is_others_turn = true;
}

static void take_cycle(struct walk *walk, const struct log_cycle *cycle)
{
    if (cycle_has(cycle, LOG_NOT_SAVED) && cycle->began >= walk->from)
        walk->warnings |= BIT(REASON_REFUSED);
    if (cycle_is_real(cycle)) {
        take_real_cycle(walk, cycle);
    } else if (cycle->shows_unseen) {
        take_unseen_turn(walk, cycle);
    } else if (cycle->is_start_up) {
        walk->restarts += subtract_clamped(cycle->began, walk->last_start_up) >
                          smaller(walk->interval / RESTART_SHARE, RESTART_LASTS);
        walk->last_start_up = cycle->began;
        walk->is_others_turn = walk->was_others_turn = false;
    }
}

/* Gives each window the strongest of its claims, and frees those. */
static struct runs strongest_claims(struct runs claims[FATE_COUNT])
{
    struct runs chosen = {0};
    size_t next[FATE_COUNT] = {0};
    for (enum fate fate = 0; fate < FATE_COUNT; fate++)
        runs_sort(&claims[fate]);
    for (int64_t time = NO_TIME, until = 0; time != INT64_MAX; time = until) {
        until = INT64_MAX;
        for (enum fate fate = 0; fate < FATE_COUNT; fate++) {
            while (next[fate] < claims[fate].count && claims[fate].items[next[fate]].end <= time)
                next[fate]++;
            if (next[fate] == claims[fate].count)
                continue;
            struct run run = claims[fate].items[next[fate]];
            until = smaller(until, run.start > time ? run.start : run.end);
            if (run.start <= time) {
                run.start = time;
                run.end = until;
                runs_add(&chosen, run);
                break;
            }
        }
    }
    for (enum fate fate = 0; fate < FATE_COUNT; fate++)
        free(claims[fate].items);
    return chosen;
}

struct history history_of(struct log *log, const struct fill_rule *rule, int64_t from)
{
    const struct cycles *cycles = &log->cycles[aggregator_index(rule->aggregator)];
    int64_t interval = first_interval(log, rule);
    /* No window that ends after the logs begin can have been done before them. */
    int64_t first = window_start(log->first, interval);
    struct walk walk = {log, interval, rule->cutoff, from, .time = INT64_MAX};
    walk.checkpoint = walk.reached = first;
    walk.last_start_up = walk.last_unseen = NO_TIME;
    if (from != NO_TIME && from < log->first && rule->is_enabled)
        claim(&walk,
              window_start(larger(from, subtract_clamped(first, rule->ttl)), interval) - interval,
              first, FATE_UNKNOWN, (struct cause){REASON_NOT_LOGGED});
    size_t mark = scratch_mark();
    for (size_t i = 0; i < cycles->count; i++, scratch_release(mark))
        take_cycle(&walk, &cycles->items[i]);
    settle_previous(&walk, NULL);
    walk.time = INT64_MAX;
    if (rule->is_enabled)
        claim_the_rest(&walk, log->is_live ? larger(clock_now(), log->last) : log->last);
    return (struct history){strongest_claims(walk.claims), walk.warnings};
}
