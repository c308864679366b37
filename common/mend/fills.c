/*
 * The record of fills. Each line has, between tabs: the aggregator's short name, the window's start
 * and end, when the statement began and ended, 1 if it wrote rows or else 0, and a checksum of all
 * that. Losing a line costs only that its window is filled again.
 */
#include "fills.h"
#include "files.h"

#include <zlib.h>

enum {
    SIZE_MOST = 2 << 20,
    /* When it is full, it keeps the newest windows of each aggregator: over a week of minutes. */
    WINDOWS_KEPT = 2500,
    CLOCK_STEP_LEAST = MINUTE,
};

enum column { START, END, BEGAN, ENDED, HAS_ROWS, CHECKSUM, NUMBER_COUNT };

static int64_t checksum_of(const char *text, size_t length)
{
    return (int64_t)crc32_z(0, (const Bytef *)text, length);
}

static void add_line(struct buffer *text, const struct aggregator *aggregator, struct write fill)
{
    size_t first = text->length;
    buffer_format(text, "%s\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%d",
                  aggregator->short_name, fill.start, fill.end, fill.began, fill.ended,
                  !fill.is_empty);
    buffer_format(text, "\t%" PRId64 "\n", checksum_of(text->bytes + first, text->length - first));
}

/* Gives the line's aggregator, or NULL if the line is damaged. */
static const struct aggregator *parse_line(char *line, struct write *fill)
{
    int64_t numbers[NUMBER_COUNT];
    const char *last_tab = strrchr(line, '\t');
    int64_t checksum = checksum_of(line, last_tab != NULL ? (size_t)(last_tab - line) : 0);
    const char *name = strsep(&line, "\t");
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        const char *digits = strsep(&line, "\t");
        if (digits == NULL || !integer_parse(digits, strlen(digits), &numbers[i]))
            return NULL;
    }
    *fill = (struct write){
        .start = numbers[START],
        .end = numbers[END],
        .began = numbers[BEGAN],
        .ended = numbers[ENDED],
        .is_fill = true,
        .is_empty = numbers[HAS_ROWS] == 0,
    };
    bool is_in_order = 0 <= fill->start && fill->start < fill->end && fill->end <= fill->began &&
                       fill->began <= fill->ended;
    return numbers[CHECKSUM] == checksum && is_in_order ? aggregator_find(name) : NULL;
}

/* The clock had run ahead when these were made, so their windows have come round again since. */
static void forget_fills_after(struct writes *fills, size_t first, int64_t time)
{
    while (fills->count > first &&
           fills->items[fills->count - 1].ended > add_clamped(time, CLOCK_STEP_LEAST))
        fills->count--;
}

void fills_load(const char *directory, struct writes fills[AGGREGATOR_COUNT])
{
    const char *path = path_join(directory, FILLS_FILE_NAME);
    struct buffer text = {0};
    size_t firsts[AGGREGATOR_COUNT];
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        firsts[i] = fills[i].count;
    if (!file_is_lasting(path) || file_load(path, 2 * SIZE_MOST, &text) != 0)
        text.length = 0;
    const char *end = buffer_text(&text) + text.length;
    for (char *rest = text.bytes; rest < end;) {
        char *line = rest;
        rest += strcspn(rest, "\r\n");
        *rest++ = '\0';
        struct write fill;
        const struct aggregator *aggregator = parse_line(line, &fill);
        if (aggregator == NULL)
            continue;
        for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
            forget_fills_after(&fills[i], firsts[i], fill.ended);
        struct writes *own = &fills[aggregator_index(aggregator)];
        array_add(own->items, own->count, fill);
    }
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        forget_fills_after(&fills[i], firsts[i], clock_now());
    buffer_free(&text);
}

static int compare_writes(const void *first, const void *second)
{
    const struct write *one = first;
    const struct write *other = second;
    if (one->start != other->start)
        return compare_numbers(one->start, other->start);
    if (one->end != other->end)
        return compare_numbers(one->end, other->end);
    return compare_numbers(one->ended, other->ended);
}

void writes_keep_last(struct writes *writes)
{
    struct write *items = writes->items;
    size_t sorted = 1;
    while (sorted < writes->count && items[sorted - 1].start < items[sorted].start)
        sorted++;
    if (sorted >= writes->count)
        return;
    qsort(items, writes->count, sizeof *items, compare_writes);
    size_t last = 0;
    for (size_t i = 1; i < writes->count; i++) {
        if (items[i].start != items[last].start || items[i].end != items[last].end)
            last++;
        /* One that wrote no row replaced none, so it counts only if it also read later. */
        else if (items[i].is_empty && items[i].began < items[last].began)
            continue;
        items[last] = items[i];
    }
    writes->count = last + 1;
}

struct line {
    int64_t ended;
    const struct aggregator *aggregator;
    struct write fill;
};

/* The lines stay in the order of time, by which a step of the clock is told. */
static int shorten(const char *directory)
{
    struct writes fills[AGGREGATOR_COUNT] = {0};
    struct line *lines = NULL;
    size_t count = 0;
    fills_load(directory, fills);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        writes_keep_last(&fills[i]);
        for (size_t back = 1; back <= fills[i].count && back <= WINDOWS_KEPT; back++) {
            struct write fill = fills[i].items[fills[i].count - back];
            array_add(lines, count, (struct line){fill.ended, &aggregators[i], fill});
        }
        free(fills[i].items);
    }
    sort_by_time(lines, count, sizeof *lines);
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        add_line(&text, lines[i].aggregator, lines[i].fill);
    int error = file_replace(path_join(directory, FILLS_FILE_NAME), &text);
    buffer_free(&text);
    free(lines);
    return error;
}

int fills_append(const char *directory, const struct aggregator *aggregator, struct write fill)
{
    const char *path = path_join(directory, FILLS_FILE_NAME);
    struct buffer line = {0};
    add_line(&line, aggregator, fill);
    int error = file_size(path) >= SIZE_MOST ? shorten(directory) : 0;
    if (error == 0)
        error = file_append(path, line.bytes, line.length);
    buffer_free(&line);
    return error;
}
