/*
 * The walk through one aggregator's cycles. Each cycle makes claims about windows: that it did one,
 * that it passed some by, or that the logs are silent about some. Claims may overlap, and in the
 * end each window takes the strongest.
 *
 *   log-evidence.c   what the logs show: each function names one piece of evidence
 *   log-history.c    which evidence gives which fate, as each cycle comes
 *   log-end.c        the same for the windows that no cycle has come to yet
 *   log-causes.c     the cause that goes with a loss
 *   log-claims.c     the claims
 */
#pragma once

#include "log.h"

/* Where claims overlap, the first of these kinds counts. */
enum claim { CLAIM_DONE, CLAIM_DROPPED, CLAIM_UNKNOWN, CLAIM_OTHERS, CLAIM_PENDING, CLAIM_COUNT };

struct walk {
    struct log *log;
    const struct fill_rule *rule;
    const struct turns *turns; /* of its partition, whose aggregators change hands together */
    int64_t interval, from;
    struct runs claims[CLAIM_COUNT];
    struct history history;
    int64_t time;                     /* when the claims that are now being made were settled */
    int64_t checkpoint;               /* where the last real cycle left it */
    int64_t reached;                  /* each window before this has a claim */
    int doubled;                      /* how many windows in a row were done twice */
    const struct log_cycle *previous; /* that real cycle, or NULL */
    /* Since that cycle: */
    int64_t restarts, last_start_up, last_unseen;
    bool is_others_turn; /* our last cycle was skipped for a collector whose log we lack */
};

struct cause {
    enum reason reason;
    const char *detail; /* may be NULL */
};

/* log-evidence.c */

bool has_failed(const struct log_cycle *cycle);
/* The checkpoint that the cycle found, or NO_TIME if it found none that a collector could store. */
int64_t checkpoint_found(const struct log_cycle *cycle);
/* `next` is the real cycle after it, or NULL. */
bool did_its_window(const struct log *log, const struct log_cycle *cycle,
                    const struct log_cycle *next);
/* When the last real cycle began or, if there was none, the logs. */
int64_t last_seen(const struct walk *walk);

/* These weigh the time from the last real cycle to this one. */
bool store_refused_writes(const struct walk *walk, const struct log_cycle *cycle);
bool log_may_lack_cycles(const struct walk *walk, const struct log_cycle *cycle);
bool partner_may_have_run(const struct walk *walk, const struct log_cycle *cycle);
bool repeats_a_done_window(const struct walk *walk, const struct log_cycle *cycle);
bool moves_on_at_its_step(const struct walk *walk, const struct log_cycle *cycle);
bool is_another_restart(const struct walk *walk, const struct log_cycle *start_up);

/* These weigh the time from the last real cycle to the end of the log. */
bool log_has_gap_at_end(const struct walk *walk);
int64_t possible_restart(const struct walk *walk);
bool partner_may_have_taken_over(const struct walk *walk);
bool turn_is_still_others(const struct walk *walk);
bool turn_has_come_over(const struct walk *walk);
bool thread_is_stuck(const struct walk *walk, int64_t due);
bool last_cycle_is_unfinished(const struct walk *walk);
bool last_result_is_missing(const struct walk *walk);
bool checkpoint_is_ahead(const struct walk *walk);
bool restarted_before_any_cycle(const struct walk *walk);

/* log-causes.c */

/* Why a cycle at this time comes too late for the checkpoint. */
struct cause why_too_late(const struct walk *walk, int64_t time);
/* Why this cycle found a later checkpoint than the last one left. */
struct cause why_moved(const struct walk *walk, const struct log_cycle *cycle);

/* log-claims.c */

void claim(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause);
/* The same, but the window of a cycle that failed has that for its cause. */
void claim_lost(struct walk *walk, int64_t start, int64_t end, enum fate fate, struct cause cause);
/* Takes back all claims from this time on, except those that a window was done. */
void take_back_losses(struct walk *walk, int64_t time);
/* Claims the last hours of the other collector's turn, which had ended by `time`, up to `end`. */
void claim_end_of_turn(struct walk *walk, int64_t time, int64_t end);

/* log-end.c */

/* Claims the windows from the checkpoint on, as of `now`. */
void claim_the_rest(struct walk *walk, int64_t now);
