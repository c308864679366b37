/* What every other part needs: statuses, diagnostics, memory, text and time. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* report.c */

enum status { STATUS_OK, STATUS_ATTENTION, STATUS_USAGE, STATUS_STORE };

/* Why a pure function failed, as "what: why; what to do". The caller adds where. */
struct fault {
    char text[1024];
};

extern const char *program_name;
/* Where set, die() calls this after it has printed the message. It may exit. */
extern void (*die_hook)(const char *message);

/* Always false, so that a parser can end with `return fault_set(...)`. */
PRINTF_LIKE(2) bool fault_set(struct fault *fault, const char *format, ...);
/* Raises the exit status, and prints one line unless the same line was printed lately. */
PRINTF_LIKE(2) void report(enum status status, const char *format, ...);
PRINTF_LIKE(2) _Noreturn void die(enum status status, const char *format, ...);
void status_raise(enum status status);
enum status status_worst(void);
/* Whether anything was reported as STATUS_USAGE, even if a worse status followed. */
bool status_had_bad_input(void);

/* signals.c */

/* From here on, Ctrl-C and its kin only set a flag, so that the tool can tidy up. */
void signals_defer(void);
bool signals_pending(void);
/* Dies of the deferred signal, if there was one. */
void signals_deliver(void);

/* memory.c: allocation succeeds, or the tool dies. */

struct buffer {
    char *bytes;
    size_t length, capacity;
};

NEVER_NULL void *allocate(size_t count, size_t size); /* zeroed */
NEVER_NULL void *resize(void *block, size_t count, size_t size);
/* Returns the array, with room for one more item than `count`. Arrays start as NULL. */
NEVER_NULL void *array_grow(void *array, size_t count, size_t size);
NEVER_NULL char *text_copy(const char *bytes, size_t length);
NEVER_NULL char *text_keep(const char *text);

/* Scratch text lives until scratch_clear(), which runs before each record is taken in. */
NEVER_NULL PRINTF_LIKE(1) char *scratch_format(const char *format, ...);
void scratch_clear(void);

void buffer_grow(struct buffer *buffer, size_t more);
PRINTF_LIKE(2) void buffer_format(struct buffer *buffer, const char *format, ...);
void buffer_add_number(struct buffer *buffer, int64_t number);
NEVER_NULL char *buffer_text(struct buffer *buffer);       /* the contents, terminated */
NEVER_NULL char *buffer_to_scratch(struct buffer *buffer); /* the same, and frees the buffer */
void buffer_free(struct buffer *buffer);

static inline void buffer_add(struct buffer *buffer, const char *bytes, size_t length)
{
    if (buffer->bytes == NULL || buffer->capacity - buffer->length <= length)
        buffer_grow(buffer, length);
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    buffer_add(buffer, &byte, 1);
}

/* text.c */

/* Java's Long.parseLong: an optional sign and decimal digits, within 64 bits. */
bool integer_parse(const char *bytes, size_t length, int64_t *number);
/* Java's String.trim, in place. */
char *text_trim(char *text);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
bool text_same(const char *one, const char *other); /* either may be NULL */
const char *text_after_slash(const char *path);
const char *path_join(const char *directory, const char *name); /* in scratch */
const char *path_directory(const char *path); /* in scratch, with no slash at its end */
/* The edit distance, ignoring case, over the first 64 bytes of each. */
size_t text_distance(const char *one, const char *other);
uint64_t text_hash(const char *text);
/* The length of the UTF-8 character at `text`, or 0 for a byte that starts none. */
size_t text_character(const char *text, uint32_t *code_point);
const char *plural(int64_t count);

/* escape.c */

enum dialect {
    ESCAPE_RECORD,   /* reversible, by unescape() */
    ESCAPE_TERMINAL, /* the same, but for people: a backslash stays single */
    ESCAPE_JSON,
    ESCAPE_NAGIOS,
    ESCAPE_PROMETHEUS,
};

/* Whatever the text holds, what is added is valid UTF-8 with no control character. */
void escape(struct buffer *buffer, const char *text, enum dialect dialect);
bool unescape(char *text);
/* Whether a record can hold the text with no escape. */
bool text_is_plain(const char *text);

/* times.c: all times are epoch milliseconds, and all durations milliseconds. */

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    NO_CHECKPOINT = -1,
};

bool time_parse(const char *text, int64_t now, int64_t *time, struct fault *fault);
bool time_looks_like_seconds(int64_t time);
bool duration_parse(const char *text, int64_t *duration, struct fault *fault);

/* dates.c: the calendar spellings of a time. */

bool date_parse(const char *text, int64_t *time, struct fault *fault);

/* readable.c: scratch text for people, in the local zone. */

const char *readable_duration(int64_t duration);
const char *readable_time(int64_t time); /* with its zone */
/* By strftime's pattern. A time beyond the calendar is shown as its number. */
const char *readable_time_as(int64_t time, const char *pattern);

/* clock.c */

/* The time of the last clock_tick(), so that records which came together share one now. */
int64_t clock_now(void);
void clock_tick(void);
void clock_fix(int64_t time);
int64_t clock_steady(void); /* for deadlines; --now has no effect on it */

static inline int64_t smaller(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t larger(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

static inline int64_t add_clamped(int64_t one, int64_t other)
{
    int64_t sum;
    if (__builtin_add_overflow(one, other, &sum))
        return one < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

static inline int64_t subtract_clamped(int64_t one, int64_t other)
{
    int64_t difference;
    if (__builtin_sub_overflow(one, other, &difference))
        return one < 0 ? INT64_MIN : INT64_MAX;
    return difference;
}

static inline int64_t multiply_clamped(int64_t one, int64_t other)
{
    int64_t product;
    if (__builtin_mul_overflow(one, other, &product))
        return (one < 0) != (other < 0) ? INT64_MIN : INT64_MAX;
    return product;
}
