/* Whatever a log holds, its history is in order, and no two runs of windows overlap. */
#include "mend/log.h"
#include "fuzz.h"

#include <unistd.h>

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
        "Last Checkpoint is too old, discarding last checkpoint. lastCheckPointTime = %.0s%s",
        "Saving checkpoint time. %.0s%s",
        "Start aggregation cycle @ %s, startTime = %s, endTime = %s",
        "Exception during aggregating metrics.",
        "End aggregation cycle @ %s",
        "Error saving checkpoint",
    };
    const char *java = "%a %b %d %T GMT+01:00 %Y";
    *now += (code[2] - 32) * (int64_t)(code[2] % 4 == 0 ? MINUTE : SECOND);
    int64_t start = window_start(*now, 5 * (int64_t)MINUTE) - code[0] / 32 * 5 * (int64_t)MINUTE;
    return scratch_format(
        "%s,000 INFO %s: %s", readable_time_as(*now, "%F %T"), aggregators[code[0] % 2].name,
        scratch_format(formats[code[1] % COUNT(formats)], readable_time_as(*now, java),
                       readable_time_as(start, java),
                       readable_time_as(start + 5 * (int64_t)MINUTE, java)));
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
    scan_start(&scan, log);
    scan_file(&scan, (struct held_file){ends[0]});
    scan_finish(&scan);
}

static void read_lines(struct log *log, const char *text, size_t length)
{
    struct scan scan;
    int64_t now = clock_now();
    scan_start(&scan, log);
    for (const char *end = text + length, *stop; text < end; text = stop + 1) {
        stop = memchr(text, '\n', (size_t)(end - text));
        stop = stop != NULL ? stop : end;
        /* A copy of exactly its length lets the sanitizer see a read past the line. */
        size_t size = (size_t)(stop - text);
        char *line = memcpy(resize(NULL, size, 1), text, size);
        const char *spelled = size == 3 ? spelled_out((unsigned char *)line, &now) : NULL;
        take_line(&scan, spelled != NULL ? spelled : line,
                  spelled != NULL ? strlen(spelled) : size);
        free(line);
        if (size == 1) {
            scan_finish(&scan);
            scan_start(&scan, log);
        }
    }
    scan_finish(&scan);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct fill_rule rules[AGGREGATOR_COUNT];
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        rules[i] = (struct fill_rule){
            .aggregator = &aggregators[i],
            .interval = aggregators[i].interval_seconds * SECOND,
            .cutoff = 2,
            .ttl = DAY,
            .is_enabled = true,
            .uses_group_by = true,
        };
    struct log *log = allocate(1, sizeof *log);
    fuzz_text(bytes, 0);
    if (length % 8 == 0)
        read_as_file(log, bytes, length);
    else
        read_lines(log, (const char *)bytes, length);
    log_settle(log, rules);
    log->is_live = length % 2 == 0;
    for (size_t i = 0; i < AGGREGATOR_COUNT && log->span_count > 0; i++) {
        struct runs runs = history_of(log, &rules[i], length % 3 == 0 ? clock_now() : NO_TIME).runs;
        for (size_t j = 0; j < runs.count; j++) {
            const struct run *run = &runs.items[j];
            assert(run->start < run->end && run->interval > 0 &&
                   (run->fate == FATE_DONE || run->reason != REASON_NONE));
            assert(j == 0 || run[-1].end <= run->start);
        }
        free(runs.items);
    }
    log_free(log);
    return 0;
}
