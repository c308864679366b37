/* The lines of the collector's log. */
#pragma once

#include "collector/aggregators.h"

/* log-line.c */

#define LOGGER_PREFIX "Timeline" /* of every aggregator's name */
#define LOG_FILE_NAME "ambari-metrics-collector.log"

/* In the order in which a cycle prints them. */
enum log_message {
    LOG_STARTED,
    LOG_SKIPPED,
    LOG_NO_CHECKPOINT,
    LOG_READ,
    LOG_TOO_OLD,
    LOG_SAVING,
    LOG_TOO_YOUNG,
    LOG_WINDOW_START,
    LOG_WINDOW,
    LOG_ROWS,
    LOG_NO_ROWS,
    LOG_AGGREGATES, /* what an aggregator that works in Java is about to save */
    LOG_FAILED,
    LOG_ENDED,
    LOG_NOT_SAVED,
    LOG_OTHER,
    LOG_CUT_SHORT, /* the line stops in the middle of its message */
};

/* A date as the collector's host wrote it. */
struct log_date {
    int64_t wall;  /* milliseconds, counted as if the zone were UTC */
    uint64_t zone; /* the letters of its name, packed; 0 where `wall` needs no offset */
};

/* Only the members that the message has are set. */
struct log_line {
    const struct aggregator *aggregator;
    enum log_message message;
    struct log_date date, start, end;
    int64_t number;
};

/* The last day that was read. timegm() is too slow to call for every date. It starts zeroed. */
struct log_day {
    char text[sizeof "Dec 21 2026"];
    int64_t start;
};

/* False unless the line names an aggregator. The text needs no terminator. */
bool log_line_parse(const char *text, size_t length, struct log_day *day, struct log_line *parsed);
/* The innermost exception that a line of a stack trace names, up to the line's end; or NULL. */
const char *log_line_exception(const char *text, size_t length, bool *is_cause);
/* Whether the line has a level, such as INFO, as only the first line of an entry does. */
bool log_line_has_level(const char *text, size_t length);
