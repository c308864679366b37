/* When a cycle runs, and which window it takes. */
#pragma once

#include "collector/aggregators.h"

/* window.c */

enum verdict {
    VERDICT_NORMAL,
    VERDICT_TOO_YOUNG,
    VERDICT_TOO_OLD,
    VERDICT_FIRST_RUN,
    VERDICT_DISABLED,
    VERDICT_UNREADABLE,
    VERDICT_UNKNOWN,
};

struct schedule {
    int64_t interval; /* positive */
    int64_t cutoff;   /* in intervals */
};

struct cycle {
    enum verdict verdict;
    bool has_window;
    int64_t start, end;
    int64_t next;    /* the checkpoint afterwards */
    int64_t skipped; /* windows dropped for good */
};

struct cycle cycle_at(int64_t now, int64_t checkpoint, struct schedule schedule);
/* The start of the window that holds the time. A time that is not positive stays as it is. */
int64_t window_start(int64_t time, int64_t interval);
int64_t window_boundary_from(int64_t time, int64_t interval); /* the same, but rounding up */
/* How many whole windows fit between two times, however far apart they are. */
int64_t windows_between(int64_t from, int64_t to, int64_t interval);
/* The same, with a part of a window counted as one. */
int64_t windows_touched(int64_t from, int64_t to, int64_t interval);

/* The cycles that follow a checkpoint, if each of them succeeds. */
struct playback {
    int64_t due; /* of the next cycle */
    int64_t checkpoint;
    struct schedule schedule;
};

/* Gives the next cycle, and moves on to the one after it. */
struct cycle playback_step(struct playback *playback);
/* How many windows the cycles drop in all, complete or not. */
int64_t playback_drops(struct playback playback);
/* How many windows that would be done go undone, if the collector finds `proposed` instead. */
int64_t windows_lost(struct playback present, int64_t proposed);
/* The least cutoff that replays every window, even if the first cycle runs an hour late. */
int64_t cutoff_to_replay(struct playback playback);

/* forecast.c: when the next cycle runs, and whether the aggregator is keeping pace. */

#define NO_TIME INT64_MIN

enum { DEFAULT_GRACE = -1 };
enum { USUAL_ALLOWANCE = 15 * MINUTE }; /* how long a healthy cycle may take, at most */
enum presence { COLLECTOR_UNKNOWN, COLLECTOR_STOPPED, COLLECTOR_LIVE };

/* What a reader sees of one aggregator. */
struct sighting {
    int64_t now;
    struct schedule schedule;
    int64_t checkpoint;
    int64_t mtime;      /* when the checkpoint was stored, or NO_TIME */
    int64_t since;      /* when its owner started, or NO_TIME */
    int64_t start_wait; /* from a collector's start to its first real cycle */
    enum presence collector;
};

struct forecast {
    int64_t due;
    enum reason reason; /* REASON_NONE, _BEHIND, _RESTART or _FAILING */
};

struct forecast forecast_of(const struct sighting *seen, int64_t grace);
/* The lag beyond which an aggregator is late, whatever else is known. */
int64_t late_after(int64_t interval, int64_t grace);
/* Whether the time at which the owner joined can change the forecast. */
bool forecast_needs_since(int64_t checkpoint, int64_t mtime, int64_t view_mtime, int64_t interval);

/*
 * When the owner started, from the creation of its live node and the last write of the ideal state.
 * NO_TIME where the node is only a new session's, and the start cannot be told.
 */
int64_t owner_start(int64_t live_since, int64_t ideal_mtime, bool is_only_collector);

/* The collector may be stopped at `from`, and has to be up again by `until`. */
struct safe_span {
    int64_t from, until; /* `until` is NO_TIME where no time is safe */
};

/* The first span from `time` on, of at least this length, in which a restart drops nothing. */
struct safe_span safe_span_of(const struct sighting *seen, int64_t time, int64_t length);

/* The next span in which a healthy collector must not be down. It comes again in each interval. */
struct safe_span unsafe_span_of(const struct sighting *seen); /* `until` is NO_TIME for none */
/* What will be seen at a later time, if a collector that is well now stays so. */
struct sighting sighting_later(struct sighting seen, int64_t time);
