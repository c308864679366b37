/* Reduces the lines of one stream to cycles, and notes where its time jumps. */
#include "log.h"

enum {
    CAUSE_MAX = 300,
    USUAL_SHORTEST_INTERVAL = 2 * MINUTE,
    SILENT_INTERVALS_MOST = 5, /* a running collector is never silent for longer */
};

#define WARNINGS (BIT(LOG_TOO_OLD) | BIT(LOG_FAILED) | BIT(LOG_NOT_SAVED))

static bool is_later(int64_t local, int64_t other, int64_t margin)
{
    return (local - other) / ZONES_MAX > margin;
}

/* At the level INFO, only the failure of a cycle that was at work can come with no other line. */
static bool is_bare(const struct scan *scan, size_t aggregator)
{
    const struct log_cycle *cycle = &scan->open[aggregator];
    return (cycle->messages & ~WARNINGS) == 0 &&
           (cycle_has(cycle, LOG_TOO_OLD) || (scan->idle & BIT(aggregator)) != 0);
}

static bool is_whole(const struct log_cycle *cycle)
{
    return cycle_has(cycle, LOG_STARTED) && cycle_is_over(cycle) &&
           (cycle_has(cycle, LOG_WINDOW) || cycle->messages < BIT(LOG_WINDOW));
}

static void set_began(struct scan *scan, struct log_cycle *cycle, int64_t date)
{
    if (cycle->began == NO_TIME) {
        cycle->began = date;
        cycle->span = (uint32_t)scan->log->span_count;
    }
}

static void close_cycle(struct scan *scan, size_t aggregator)
{
    struct log_cycle *cycle = &scan->open[aggregator];
    if (cycle->messages == 0)
        return;
    set_began(scan, cycle, scan->span.last);
    if (cycle->began != NO_TIME && !is_bare(scan, aggregator))
        cycles_add(&scan->log->cycles[aggregator], cycle);
    if (is_whole(cycle)) {
        scan->tally.whole_cycles++;
        scan->log->has_whole_cycle = true;
    }
    if (cycle_is_over(cycle))
        scan->idle |= (uint8_t)BIT(aggregator);
    else
        scan->idle &= (uint8_t)~BIT(aggregator);
    *cycle = (struct log_cycle){.began = NO_TIME};
}

/* The lines that have come since the last date may belong to the next span, so they stay open. */
static void end_span(struct scan *scan)
{
    struct log *log = scan->log;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (scan->open[i].began != NO_TIME)
            close_cycle(scan, i);
    array_add(log->spans, log->span_count, scan->span);
    scan->span.first = scan->span.last = NO_TIME;
    scan->span.first_starters = 0;
}

void scan_finish(struct scan *scan)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        close_cycle(scan, i);
    if (scan->span.first != NO_TIME)
        end_span(scan);
    if (scan->bare.path != NULL)
        doubt_add(scan, scan->bare.path, LEVEL_IS_WARN,
                  scan->last_date != NO_TIME ? scan->last_date : scan->bare.earliest);
    scan->bare.path = NULL;
    scan->wants_cause = NULL;
    scan->idle = 0;
    scan->span.stream = scan->log->stream_count++;
}

void scan_start(struct scan *scan, struct log *log, struct origin origin)
{
    *scan = (struct scan){
        .log = log,
        .path = "",
        .span = {.first = NO_TIME,
                 .last = NO_TIME,
                 .stream = log->stream_count++,
                 .origin = origin},
        .last_date = NO_TIME,
        .first_doubt = log->doubt_count,
    };
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        scan->open[i].began = NO_TIME;
}

/* A jump may be an outage, a step of the clock, or the seam between files that were joined. */
static bool is_jump(const struct scan *scan, int64_t now)
{
    int64_t last = scan->span.last;
    int64_t shortest = scan->log->shortest_interval;
    if (last == NO_TIME)
        return true;
    if (shortest == 0)
        shortest = USUAL_SHORTEST_INTERVAL;
    bool changes_zone = (now - last) % ZONES_MAX != 0;
    return changes_zone || is_later(now, last, SILENT_INTERVALS_MOST * shortest) ||
           is_later(last, now, CLOCK_SLACK);
}

static void begin_span(struct scan *scan, int64_t now, enum log_message message)
{
    struct log *log = scan->log;
    /* A silence with only warnings in it was no outage. The collector ran at the level WARN. */
    if (scan->bare.path != NULL && message == LOG_STARTED)
        scan_finish(scan);
    else if (scan->span.first != NO_TIME)
        end_span(scan);
    scan->span.first = scan->span.last = now;
    for (; scan->first_doubt < log->doubt_count; scan->first_doubt++)
        log->doubts[scan->first_doubt].to = now;
}

static void note_present(struct scan *scan, int64_t now, enum log_message message)
{
    if (is_jump(scan, now))
        begin_span(scan, now, message);
    scan->span.first = smaller(scan->span.first, now);
    scan->span.last = scan->last_date = larger(scan->span.last, now);
    scan->tally.dates++;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (scan->open[i].messages != 0)
            set_began(scan, &scan->open[i], now);
}

/* It is neither whole, nor the end of a cycle that was at work during a long silence. */
static bool lacks_lines(const struct scan *scan, size_t aggregator)
{
    const struct log_cycle *cycle = &scan->open[aggregator];
    bool is_an_end = !cycle_has(cycle, LOG_STARTED) && !cycle_is_real(cycle) &&
                     (scan->idle & BIT(aggregator)) == 0;
    return !is_whole(cycle) && !is_an_end;
}

/* The cycle that a line belongs to. One that lacks its first line is the rest of a split one. */
static struct log_cycle *cycle_for(struct scan *scan, size_t aggregator, enum log_message message)
{
    struct log_cycle *cycle = &scan->open[aggregator];
    uint64_t later = cycle->messages & ~BIT(LOG_NOT_SAVED) & ~(BIT(message) - 1);
    bool is_next = later == 0 && (cycle->messages & CLOSING_MESSAGES) == 0;
    /* After a slow cycle, the next one is overdue and begins at once. */
    if (message == LOG_STARTED && !cycle_has(cycle, LOG_STARTED) && cycle->began == scan->span.last)
        cycle->ends_earlier = true;
    if (!is_next && message != LOG_NOT_SAVED) {
        if (lacks_lines(scan, aggregator))
            scan->tally.partial_cycles++;
        close_cycle(scan, aggregator);
    }
    cycle->messages |= (uint16_t)BIT(message);
    return cycle;
}

static void take_window(struct scan *scan, struct log_cycle *cycle, const struct log_line *line)
{
    struct log *log = scan->log;
    int64_t interval = line->end.wall - line->start.wall;
    scan->tally.windows++;
    cycle->start = local_time(log, line->start);
    cycle->end = local_time(log, line->end);
    if (cycle_has(cycle, LOG_WINDOW_START))
        learn_zone(log, line->start, scan->window_starts[aggregator_index(line->aggregator)]);
    if (line->start.zone == line->end.zone && interval > 0 &&
        (log->shortest_interval == 0 || interval < log->shortest_interval))
        log->shortest_interval = interval;
}

static void note_level(struct scan *scan, size_t aggregator, enum log_message message, int64_t date)
{
    if ((BIT(message) & WARNINGS) == 0) {
        scan->bare.path = NULL;
        return;
    }
    if (!is_bare(scan, aggregator))
        return;
    if (scan->bare.path == NULL)
        scan->bare = (struct bare_warnings){scan->path, NO_TIME};
    if (message == LOG_TOO_OLD && date > 0 &&
        (scan->bare.earliest == NO_TIME || date < scan->bare.earliest))
        scan->bare.earliest = date;
}

void scan_message(struct scan *scan, const struct log_line *line)
{
    size_t aggregator = aggregator_index(line->aggregator);
    enum log_message message = line->message;
    scan->tally.lines++;
    scan->wants_cause = NULL;
    if (message == LOG_CUT_SHORT)
        scan->tally.cut_short++;
    if (message == LOG_CUT_SHORT || message == LOG_OTHER)
        return;
    scan->log->aggregators_seen |= (uint8_t)BIT(aggregator);
    int64_t date = local_time(scan->log, line->date);
    bool tells_time = message == LOG_STARTED || message == LOG_WINDOW || message == LOG_ENDED;
    if (tells_time)
        note_present(scan, date, message);
    struct log_cycle *cycle = cycle_for(scan, aggregator, message);
    note_level(scan, aggregator, message, date);
    if (tells_time)
        set_began(scan, cycle, date);
    if (message == LOG_STARTED && !is_later(date, scan->span.first, START_UP_LASTS))
        scan->span.first_starters |= (uint8_t)BIT(aggregator);
    else if (message == LOG_READ || message == LOG_TOO_OLD)
        cycle->read = date;
    else if (message == LOG_SAVING)
        cycle->start = date;
    else if (message == LOG_WINDOW_START)
        scan->window_starts[aggregator] = line->number;
    else if (message == LOG_WINDOW)
        take_window(scan, cycle, line);
    else if (message == LOG_FAILED)
        scan->wants_cause = &cycle->cause;
    else if (message == LOG_ENDED)
        cycle->ended = date;
}

void scan_stack_trace(struct scan *scan, const char *lines, const char *end)
{
    for (const char *stop; scan->wants_cause != NULL && lines < end; lines = stop + (stop < end)) {
        stop = memchr(lines, '\n', (size_t)(end - lines));
        if (stop == NULL)
            stop = end;
        bool is_cause = false;
        const char *exception = log_line_exception(lines, (size_t)(stop - lines), &is_cause);
        if (exception != NULL && (is_cause || *scan->wants_cause == NULL)) {
            char text[CAUSE_MAX + 1] = "";
            memcpy(text, exception, (size_t)smaller(stop - exception, CAUSE_MAX));
            *scan->wants_cause = index_intern(&scan->log->texts, text_trim(text));
        } else if (*scan->wants_cause != NULL &&
                   log_line_has_level(lines, (size_t)(stop - lines))) {
            scan->wants_cause = NULL;
        }
    }
}
