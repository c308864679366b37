/*
 * What is kept of the logs. Files come in any order, from several collectors, and some may be
 * missing. So each is first reduced to its cycles, which are then put in order of time, and judged.
 * Whatever cannot be judged becomes a stretch of silence, whose windows are unknown.
 */
#pragma once

#include "files.h"
#include "fills.h"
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

/* No input is kept for this long. A date that is further from all the others had a wrong clock. */
#define HORIZON (INT64_C(400) * DAY)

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
    uint32_t span;      /* the position of the span in which it began */
    uint16_t messages;  /* a bit for each log_message that it has */
    bool is_start_up : 1;  /* it was skipped because its collector had just started */
    bool shows_unseen : 1; /* it was skipped in favour of a collector whose log we lack */
    bool ends_earlier : 1; /* it is the end of one cycle, and the next began in the same second */
};

_Static_assert(LOG_OTHER <= 16, "a cycle has a bit for each of its messages");
_Static_assert(LOG_STARTED == 0 && LOG_SKIPPED < LOG_NO_CHECKPOINT && LOG_READ < LOG_TOO_OLD &&
                   LOG_TOO_OLD < LOG_SAVING && LOG_SAVING < LOG_WINDOW_START &&
                   LOG_WINDOW_START < LOG_WINDOW && LOG_WINDOW < LOG_ROWS &&
                   LOG_AGGREGATES < LOG_FAILED && LOG_FAILED < LOG_ENDED &&
                   LOG_ENDED < LOG_NOT_SAVED,
               "the parts of a cycle are joined by the order in which it prints its messages");

struct cycles {
    struct log_cycle *items;
    size_t count, room;
};

/* Where a file came from. */
struct origin {
    size_t folder; /* counts from 1; 0 for a file that was named */
    bool is_stray; /* it lies in that folder, and is neither the log nor a numbered rotation */
};

/*
 * A stream is a file, with the rotations that follow it, up to any part that cannot be judged.
 * A span is a part of a stream in which time runs on without a jump.
 */
struct span {
    int64_t first, last;
    size_t stream;
    struct origin origin;
    uint8_t first_starters; /* a bit for each aggregator that starts a cycle as it begins */
    bool is_void;           /* nothing in it is evidence */
};

_Static_assert(AGGREGATOR_COUNT <= 8, "a set of aggregators fits in a byte");

/* A file, or a part of one, that cannot be judged. */
struct doubt {
    const char *message; /* names the file, the cause and the next step */
    int64_t from, to;    /* the dates on either side of it; NO_TIME where there is none */
    bool is_stray;
};

/* A sorted list of times. */
struct moments {
    int64_t *items;
    size_t count;
};

/* It starts zeroed, which makes its first zone UTC. */
struct log {
    struct cycles cycles[AGGREGATOR_COUNT];
    struct writes fills[AGGREGATOR_COUNT]; /* what ckpt-mend has done */
    uint8_t aggregators_seen;
    int64_t shortest_interval; /* 0 until a window has been seen */
    struct zone zones[ZONES_MAX];
    bool mixes_clusters;
    bool is_live; /* it is this host's own, so it ought to reach the present */
    bool has_entries, has_whole_cycle;
    struct index texts;   /* the causes, the folders and the doubts' messages */
    const char **folders; /* that may have a record of fills */
    size_t folder_count, stream_count, file_count;
    struct span *spans;
    size_t span_count;
    struct doubt *doubts;
    size_t doubt_count;

    /* log_settle() fills these in. */
    int64_t first, last;
    bool has_dates;        /* some span is not void */
    struct runs ahead;     /* the times that a clock showed before they had come */
    bool ends_in_doubt;    /* its newest part cannot be judged */
    struct moments gaps;   /* where a log ends or begins, and no other continues it */
    struct moments unseen; /* when a collector ran whose log we lack */
    int64_t last_partner;  /* when a second collector last showed, or NO_TIME */
    struct turns {
        struct moments skipped; /* cycles that were left to a collector whose log we lack */
        int64_t last_own;       /* when the last real cycle began, or 0 */
    } turns[PARTITION_COUNT];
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

/* The position of the first cycle that began at this time or later. They have to be sorted. */
static inline size_t first_cycle_from(const struct cycles *cycles, int64_t time)
{
    return count_before(cycles->items, cycles->count, sizeof *cycles->items, time);
}

/* log-scan.c: the lines of one file and its rotations. */

/* What was seen in one file, which shows whether it can be judged. */
struct tally {
    bool is_tar, is_binary, has_gzip;
    size_t bytes, lines, dates, windows, cut_short, whole_cycles, partial_cycles;
};

/* Warnings of aggregators, with none of the INFO lines that a cycle prints around them. */
struct bare_warnings {
    const char *path; /* of the file with the first; NULL while there is none */
    int64_t earliest; /* of the checkpoints that they name, or NO_TIME */
};

struct scan {
    struct log *log;
    const char *path;
    struct span span;   /* its `first` is NO_TIME until a line has a date */
    int64_t last_date;  /* of a part that can be judged, or NO_TIME */
    size_t first_doubt; /* the doubts from this one on have no date after them yet */
    struct tally tally;
    struct bare_warnings bare;
    uint8_t idle; /* a bit for each aggregator that is known to have no cycle at work */
    struct log_cycle open[AGGREGATOR_COUNT];
    int64_t window_starts[AGGREGATOR_COUNT]; /* in epoch milliseconds, for finding the zones */
    const char **wants_cause;                /* of the cycle whose stack trace this is, or NULL */
};

void scan_start(struct scan *scan, struct log *log, struct origin origin);
void scan_message(struct scan *scan, const struct log_line *line);
/* Takes the lines from one message up to the next, which count only after a failure. */
void scan_stack_trace(struct scan *scan, const char *lines, const char *end);
/* Ends the stream. Any lines that follow begin another. */
void scan_finish(struct scan *scan);

/* log-doubts.c: the parts that cannot be judged. */

#define LEVEL_IS_WARN                                                                              \
    "it was written at the level WARN, which hides the cycles; set the level to INFO in Ambari"

void doubt_add(struct scan *scan, const char *path, const char *problem, int64_t from);
/* Says each doubt that may be the cause of one of these unknown windows. They are sorted. */
void doubts_mention(const struct log *log, const struct runs *unknown, struct output *output);
/* Says them all, as the cause of a failure. */
void doubts_report(const struct log *log, size_t first);

/* log-lines.c */

/*
 * Reads and closes the file, and notes any part that cannot be judged. Gives why none of it can,
 * with the next step; or NULL.
 */
const char *scan_file(struct scan *scan, const char *path, struct held_file file);

/* log-cycles.c */

void cycles_add(struct cycles *cycles, const struct log_cycle *cycle);
/* Forgets the cycles whose span is void, or no longer reaches to them. */
void drop_void_cycles(struct log *log);
/* Converts the times, puts the cycles in order, and joins those that were split. */
void log_settle(struct log *log, const struct fill_rule rules[AGGREGATOR_COUNT]);
void log_free(struct log *log);

/* log-zones.c */

int64_t local_time(struct log *log, struct log_date date);
/* A cycle prints its window's start both as a date and in epoch milliseconds. */
void learn_zone(struct log *log, struct log_date date, int64_t epoch);
/* Makes every time absolute. What has a zone that cannot be told is void. */
void convert_times(struct log *log);

/* log-spans.c */

/* Cuts from the spans what a wrong clock wrote, and what a stray file only repeats. */
void trim_spans(struct log *log);

/* log-coverage.c: where the logs may not tell the whole story. */

/* Also sets how far the logs reach. */
void find_gaps(struct log *log);
void find_unseen_turns(struct log *log, const struct fill_rule rules[AGGREGATOR_COUNT]);
size_t moments_between(const struct moments *moments, int64_t from, int64_t to);
/* That of the aggregator's first window in the log, or the rule's if there is none. */
int64_t first_interval(const struct log *log, const struct fill_rule *rule);

/* log-history.c: what became of each window of one aggregator. */

struct history {
    struct fill_rule rule;
    struct runs runs;     /* in order, and with no overlap */
    struct writes writes; /* of the cycles that did their windows */
    struct runs voids;    /* the times for which its input was never made, and cannot be */
    uint64_t warnings;    /* a bit for each reason that calls for a step besides filling */
    int64_t due;          /* of its next cycle, or NO_TIME */
};

/* By its cycles alone. */
struct history history_of(struct log *log, const struct fill_rule *rule, int64_t from);
void history_free(struct history *history);

/* log-voids.c */

/* No raw metrics came in while the collector was down, which the runs of cluster-second show. */
void voids_from_outages(struct runs *voids, const struct runs *second);
/* For an aggregator that reads another's rows, which are stamped `shift` early. */
void voids_from_input(struct runs *voids, const struct history *input, int64_t shift);

/* log-rows.c */

/*
 * Corrects the fates by what was written last, and by the input that this could read.
 * `shift` is how early cluster-second stamps its rows.
 */
void histories_revise(struct history histories[AGGREGATOR_COUNT], struct log *log, int64_t shift,
                      int64_t from);

/* log-advice.c: the sentences under the table. */

/* How many windows there are of each kind. */
struct losses {
    int64_t dropped[FILLABLE_COUNT], unknown, filled;
    int64_t to_fill; /* dropped or unknown, and not another collector's to fill */
};

void advise_on_filling(const struct losses *losses, struct settings *settings,
                       struct output *output);
