/*
 * The record of fills. Each line has, between tabs: the aggregator's short name, the window's start
 * and end, when the statement began and ended, `clock_was` or 0, 1 if it wrote rows or else 0, and
 * a checksum of all that. Losing a line costs only that its window is filled again.
 */
#include "fills.h"
#include "files.h"

#include <errno.h>
#include <zlib.h>

enum {
    SIZE_MOST = 2 << 20,
    /* When it is full, it keeps the newest windows of each aggregator: over a week of minutes. */
    WINDOWS_KEPT = 2500,
    CLOCKS_DIFFER_BY = MINUTE,
};

enum column { START, END, BEGAN, ENDED, CLOCK_WAS, HAS_ROWS, CHECKSUM, NUMBER_COUNT };

static int64_t checksum_of(const char *text, size_t length)
{
    return (int64_t)crc32_z(0, (const Bytef *)text, length);
}

static void add_line(struct buffer *text, const struct aggregator *aggregator, struct write fill)
{
    size_t first = text->length;
    buffer_format(text, "%s\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%d",
                  aggregator->short_name, fill.start, fill.end, fill.began, fill.ended,
                  fill.clock_was, !fill.is_empty);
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
        .clock_was = numbers[CLOCK_WAS],
        .is_fill = true,
        .is_empty = numbers[HAS_ROWS] == 0,
    };
    bool is_in_order = 0 <= fill->start && fill->start < fill->end && fill->end <= fill->began &&
                       fill->began <= fill->ended;
    return numbers[CHECKSUM] == checksum && is_in_order ? aggregator_find(name) : NULL;
}

/* Most of a long record is older than the logs, and its first number is enough to tell. */
static bool starts_before(const char *line, int64_t time)
{
    int64_t start = 0;
    const char *tab = strchr(line, '\t');
    return tab != NULL && integer_parse(tab + 1, strcspn(tab + 1, "\t"), &start) && start < time;
}

void fills_load(const char *directory, int64_t first, struct writes fills[AGGREGATOR_COUNT])
{
    const char *path = path_join(directory, FILLS_FILE_NAME);
    struct buffer text = {0};
    if (!file_is_lasting(path) || file_load(path, 2 * SIZE_MOST, &text) != 0)
        text.length = 0;
    const char *end = buffer_text(&text) + text.length;
    for (char *rest = text.bytes; rest < end;) {
        char *line = rest;
        rest += strcspn(rest, "\r\n");
        *rest++ = '\0';
        if (starts_before(line, first))
            continue;
        struct write fill;
        const struct aggregator *aggregator = parse_line(line, &fill);
        /* One from the future was made by a clock that was wrong. */
        if (aggregator == NULL || fill.ended > add_clamped(clock_now(), CLOCKS_DIFFER_BY))
            continue;
        struct writes *own = &fills[aggregator_index(aggregator)];
        array_add(own->items, own->count, fill);
    }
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

static int shorten(const char *directory)
{
    struct writes fills[AGGREGATOR_COUNT] = {0};
    struct buffer text = {0};
    fills_load(directory, 0, fills);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        writes_keep_last(&fills[i]);
        size_t first = fills[i].count > WINDOWS_KEPT ? fills[i].count - WINDOWS_KEPT : 0;
        for (size_t j = first; j < fills[i].count; j++)
            add_line(&text, &aggregators[i], fills[i].items[j]);
        free(fills[i].items);
    }
    int error = file_replace(path_join(directory, FILLS_FILE_NAME), &text);
    buffer_free(&text);
    return error;
}

int fills_append(const char *directory, const struct aggregator *aggregator, struct write fill)
{
    const char *path = path_join(directory, FILLS_FILE_NAME);
    struct buffer line = {0};
    add_line(&line, aggregator, fill);
    /* Writing it anew also gets past a record that someone has left as root's. */
    int error = file_size(path) < SIZE_MOST ? file_append(path, line.bytes, line.length) : EFBIG;
    if (error == EFBIG || error == EACCES) {
        error = shorten(directory);
        if (error == 0)
            error = file_append(path, line.bytes, line.length);
    }
    buffer_free(&line);
    return error;
}
