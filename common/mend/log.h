/*
 * What is kept of the logs. Files come in any order, from several collectors, and some may be
 * missing. So each is first reduced to its cycles, which are then put in order of time, and judged.
 */
#pragma once

#include "files.h"
#include "mend.h"

/*
 * Until all is read, a time is "local": its wall-clock milliseconds times ZONES_MAX, plus the
 * position of its zone in the log's table. log_settle() makes it epoch milliseconds.
 */
enum { ZONES_MAX = 256 };

enum {
    /* Within this time of its start, a collector begins a cycle of each aggregator. */
    START_UP_LASTS = 5 * SECOND,
    CLOCK_SLACK = MINUTE, /* how far two clocks may differ, and how late a step may start */
};

struct zone {
    uint64_t name;  /* as in a log_date */
    int64_t offset; /* NO_TIME until some cycle shows it */
};

/* One cycle or, where a file ends or begins in the middle of one, a part of it. */
struct log_cycle {
    int64_t began, ended;
    int64_t read;       /* the checkpoint that it found; 0 where the log does not show it */
    int64_t start, end; /* of its window; with no window, `start` is the checkpoint that it saved */
    const char *cause;  /* its innermost exception, or NULL */
    uint16_t messages;  /* a bit for each log_message that it has */
    bool is_start_up;   /* it was skipped because its collector had just started */
    bool shows_unseen;  /* it was skipped in favour of a collector whose log we lack */
};

struct cycles {
    struct log_cycle *items;
    size_t count, room;
};

/*
 * A stream is a file, with the rotations that follow it. A span is a part of a stream in which
 * time runs on without a jump.
 */
struct span {
    int64_t first, last;
    size_t stream;
    uint8_t first_starters; /* a bit for each aggregator that starts a cycle as it begins */
};

/* A sorted list of times. */
struct moments {
    int64_t *items;
    size_t count;
};

/* It starts zeroed, which makes its first zone UTC. */
struct log {
    struct cycles cycles[AGGREGATOR_COUNT];
    uint8_t aggregators_seen;
    int64_t shortest_interval; /* 0 until a window has been seen */
    struct zone zones[ZONES_MAX];
    bool mixes_clusters;
    bool is_live; /* it is this host's own, so it ought to reach the present */
    struct index causes;
    size_t stream_count, file_count;
    struct span *spans;
    size_t span_count;

    /* log_settle() fills these in. */
    int64_t first, last;
    struct moments gaps;   /* where a log ends or begins, and no other continues it */
    struct moments unseen; /* when a collector ran whose log we lack */
    int64_t last_partner;  /* when a second collector last showed, or NO_TIME */
};

#define RESULT_MESSAGES BIT_RANGE(LOG_ROWS, LOG_AGGREGATES)
#define CLOSING_MESSAGES (BIT(LOG_SKIPPED) | BIT(LOG_TOO_YOUNG) | BIT(LOG_ENDED))

static inline bool cycle_has(const struct log_cycle *cycle, enum log_message message)
{
    return (cycle->messages & BIT(message)) != 0;
}

/* Whether the collector owned the aggregator, and so read its checkpoint. */
static inline bool cycle_is_real(const struct log_cycle *cycle)
{
    return (cycle->messages & BIT_RANGE(LOG_NO_CHECKPOINT, LOG_WINDOW)) != 0;
}

/* Whether the log shows that its thread came to the end of it. */
static inline bool cycle_is_over(const struct log_cycle *cycle)
{
    return (cycle->messages & (CLOSING_MESSAGES | BIT(LOG_NO_CHECKPOINT) | BIT(LOG_FAILED))) != 0;
}

/* log-scan.c: the lines of one stream. */

/* What was seen in one file, which shows whether it can be judged. */
struct tally {
    bool is_tar, is_binary, has_gzip;
    size_t bytes, lines, windows, cut_short;
    size_t bare_warnings, most_bare_warnings; /* in a row, with none of the INFO lines of a cycle */
};

struct scan {
    struct log *log;
    struct span span; /* its `first` is NO_TIME until a line has a date */
    struct tally tally;
    bool has_whole_cycle;
    struct log_cycle open[AGGREGATOR_COUNT];
    int64_t window_starts[AGGREGATOR_COUNT]; /* in epoch milliseconds, for finding the zones */
    const char **wants_cause;                /* of the cycle whose stack trace this is, or NULL */
};

void scan_start(struct scan *scan, struct log *log);
void scan_message(struct scan *scan, const struct log_line *line);
/* Takes the lines from one message up to the next, which count only after a failure. */
void scan_stack_trace(struct scan *scan, const char *lines, const char *end);
void scan_finish(struct scan *scan);

/* log-lines.c */

/* Reads and closes the file. Gives why it cannot be judged, with the next step; or NULL. */
const char *scan_file(struct scan *scan, struct held_file file);

/* log-cycles.c */

void cycles_add(struct cycles *cycles, const struct log_cycle *cycle);
/* Converts the times, puts the cycles in order, and joins those that were split. */
void log_settle(struct log *log, const struct fill_rule rules[AGGREGATOR_COUNT]);
void log_free(struct log *log);

/* log-coverage.c: where the logs may not tell the whole story. */

void find_gaps(struct log *log);
void find_unseen_turns(struct log *log, const struct fill_rule rules[AGGREGATOR_COUNT]);
size_t moments_between(const struct moments *moments, int64_t from, int64_t to);
/* That of the aggregator's first window in the log, or the rule's if there is none. */
int64_t first_interval(const struct log *log, const struct fill_rule *rule);

/* log-history.c: what became of each window of one aggregator. */

struct history {
    struct runs runs;  /* in order, and with no overlap */
    uint64_t warnings; /* a bit for each reason that calls for a step besides filling */
};

struct history history_of(struct log *log, const struct fill_rule *rule, int64_t from);

/* log-advice.c: the sentences under the table. */

/* How many of the dropped windows can be filled, and so on. */
struct losses {
    int64_t dropped[FILLABLE_COUNT], unknown;
};

void advise_on_filling(const struct losses *losses, struct settings *settings,
                       struct output *output);
