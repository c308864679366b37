/* Whatever a log holds, its history is in order, no two runs overlap, and its table prints. */
#include "mend/log.h"
#include "fuzz.h"

#include <time.h>
#include <unistd.h>

enum { WINDOWS_PRINTED_MOST = 20000 };

/* readable_time_as() gives only a number for a time before 1970. */
static const char *dated(int64_t time, const char *pattern)
{
    char text[64];
    struct tm parts;
    gmtime_r(&(time_t){(time + HOUR) / SECOND}, &parts);
    return scratch_copy(text, strftime(text, sizeof text, pattern, &parts));
}

/*
 * Whole lines are rare by chance, so a line may also be three bytes: an aggregator, a message and
 * a time.
 */
static const char *spelled_out(const unsigned char *code, int64_t *now)
{
    static const char *const formats[] = {
        "Started Timeline aggregator thread @ %s",
        "Skipping aggregation function not owned by this instance.",
        "No checkpoint found",
        "Last Checkpoint read : %.0s%s",
        "Last checkpoint too recent for aggregation.",
        "0 row(s) updated in aggregation.",
        "7 row(s) updated in aggregation.",
        "Last Checkpoint is too old, discarding last checkpoint. lastCheckPointTime = %.0s%s",
        "Saving checkpoint time. %.0s%s",
        "Start aggregation cycle @ %s, startTime = %s, endTime = %s",
        "Exception during aggregating metrics.",
        "End aggregation cycle @ %s",
        "Error saving checkpoint",
    };
    /* A clock may be years or hours off, and then come right again. */
    static const int64_t steps[] = {INT64_C(-45240) * DAY, INT64_C(-19675) * DAY,
                                    INT64_C(-5000) * DAY, 8 * HOUR, 0};
    const struct aggregator *aggregator = &aggregators[code[0] % AGGREGATOR_COUNT];
    int64_t interval = aggregator->interval_seconds * SECOND;
    const char *java = "%a %b %d %T GMT+01:00 %Y";
    if (code[2] >= UINT8_MAX - COUNT(steps) + 1)
        *now = clock_now() + steps[UINT8_MAX - code[2]];
    else
        *now += (code[2] - 32) * (int64_t)(code[2] % 4 == 0 ? MINUTE : SECOND);
    int64_t start = window_start(*now, interval) - code[0] / 32 * interval;
    return scratch_format("%s,000 INFO %s: %s", dated(*now, "%F %T"), aggregator->name,
                          scratch_format(formats[code[1] % COUNT(formats)], dated(*now, java),
                                         dated(start, java), dated(start + interval, java)));
}

static void take_line(struct scan *scan, const char *line, size_t length)
{
    struct log_line parsed = {0};
    if (log_line_parse(line, length, &(struct log_day){0}, &parsed))
        scan_message(scan, &parsed);
    scan_stack_trace(scan, line, line + length);
}

/* As a file, the input also meets the search for lines, the colour codes and gzip. */
static void read_as_file(struct log *log, const uint8_t *bytes, size_t length)
{
    struct scan scan;
    int ends[2];
    bool is_piped = pipe(ends) == 0 && write(ends[1], bytes, length) == (ssize_t)length;
    assert(is_piped);
    close(ends[1]);
    scan_start(&scan, log, (struct origin){0});
    scan_file(&scan, "pipe", (struct held_file){ends[0]});
    scan_finish(&scan);
}

static void read_lines(struct log *log, const char *text, size_t length)
{
    struct scan scan;
    int64_t now = clock_now();
    scan_start(&scan, log, (struct origin){.folder = length % 3});
    for (const char *end = text + length, *stop; text < end; text = stop + 1) {
        stop = memchr(text, '\n', (size_t)(end - text));
        if (stop == NULL)
            stop = end;
        /* A copy of exactly its length lets the sanitizer see a read past the line. */
        size_t size = (size_t)(stop - text);
        char *line = memcpy(resize(NULL, size, 1), text, size);
        const char *spelled = size == 3 ? spelled_out((unsigned char *)line, &now) : NULL;
        take_line(&scan, spelled != NULL ? spelled : line,
                  spelled != NULL ? strlen(spelled) : size);
        free(line);
        if (size == 1) {
            scan_finish(&scan);
            scan_start(&scan, log,
                       (struct origin){.folder = length % 3, .is_stray = *text % 2 != 0});
        }
    }
    scan_finish(&scan);
}

/* Some of the windows that the cycles name have been filled since, with rows or with none. */
static void add_fills(struct log *log, size_t step)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        for (size_t j = 0; j < log->cycles[i].count; j += step) {
            const struct log_cycle *cycle = &log->cycles[i].items[j];
            struct write fill = {
                .start = cycle->start / ZONES_MAX,
                .end = cycle->end / ZONES_MAX,
                .began = cycle->end / ZONES_MAX + MINUTE,
                .ended = cycle->end / ZONES_MAX + MINUTE,
                .is_fill = true,
                .is_empty = j % 2 != 0,
            };
            if (fill.start > 0 && fill.start < fill.end)
                array_add(log->fills[i].items, log->fills[i].count, fill);
        }
    }
}

static struct log *log_of(const uint8_t *bytes, size_t length)
{
    struct log *log = allocate(1, sizeof *log);
    if (length % 8 == 0)
        read_as_file(log, bytes, length);
    else
        read_lines(log, (const char *)bytes, length);
    add_fills(log, length % 5 + 2);
    log->is_live = length % 2 == 0;
    return log;
}

/* Gives whether ckpt-log would print it, in a time that a fuzzer can afford. */
static bool check_histories(struct log *log, const struct site *site, int64_t from)
{
    struct fill_rule rules[AGGREGATOR_COUNT];
    struct history histories[AGGREGATOR_COUNT];
    int64_t windows = 0;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        rules[i] = site_fill_rule(site, &aggregators[i]);
    log_settle(log, rules);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        histories[i] = history_of(log, &rules[i], from);
    histories_revise(histories, log, site->time_shift, from);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        struct runs runs = histories[i].runs;
        for (size_t j = 0; j < runs.count; j++) {
            const struct run *run = &runs.items[j];
            assert(run->start < run->end && run->interval > 0 &&
                   (run->fate == FATE_DONE || run->reason != REASON_NONE));
            assert(j == 0 || run[-1].end <= run->start);
        }
        windows += runs_count_windows(&runs);
        history_free(&histories[i]);
    }
    bool is_printed = log->has_dates && !log->mixes_clusters && windows < WINDOWS_PRINTED_MOST;
    log_free(log);
    return is_printed;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    /* These are made once, as the output stays open until the program ends. */
    static char *no_operands[] = {NULL};
    static struct options options = {.given[OPTION_FORMAT] = "table", .operands = no_operands};
    static struct settings settings;
    static struct output output;
    fuzz_text(bytes, 0);
    if (output.view == NULL) {
        settings_start(&settings, &options);
        output_open(&output, &options, &timeline_view);
    }
    struct log_query query = {length % 3 == 0 ? clock_now() : NO_TIME};
    if (check_histories(log_of(bytes, length), settings_only_site(&settings), query.from)) {
        log_report(log_of(bytes, length), query, &settings, &output);
        output_flush(&output);
    }
    return 0;
}
