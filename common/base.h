/* What every other part needs: statuses, diagnostics, memory, text and time. */
#pragma once

#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))
#define BIT(position) (UINT64_C(1) << (position))
/* The positions from `first` to `last`, as a set of bits. */
#define BIT_RANGE(first, last) (BIT((last) + 1) - BIT(first))

/* exit.c */

enum status { STATUS_OK, STATUS_ATTENTION, STATUS_USAGE, STATUS_STORE };

_Static_assert(STATUS_ATTENTION == 1 && STATUS_USAGE == 2 && STATUS_STORE == 3,
               "these are exit statuses, and the worst is the highest");

typedef void closer(void *context);

void status_raise(enum status status);
/* Notes that the output lacks something that was asked for. Only the first reason is kept. */
void program_fail(const char *reason);
/* Returns that reason, or that a signal came. NULL means that the output is complete. */
const char *program_failure(void);
/* For ckpt-check, whose exit statuses are those of Nagios. */
void program_set_exit_code(int code);
void program_on_exit(closer *run, void *context);
/* Every exit goes through here. It runs the closers, then exits by the signal or the status. */
_Noreturn void program_exit(void);
/* From here on, SIGINT, SIGTERM and SIGHUP only set a flag, unless they were ignored. */
void signals_catch(void);
bool signals_pending(void);
/* The thread takes no signals, since those have to interrupt the main one. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *context);

/* report.c */

/* Why a pure function failed, as "what: why; what to do". The caller adds where. */
struct fault {
    char text[1024];
};

extern const char *program_name;

#define HOLDS_NUL                                                                                  \
    "holds a NUL byte, so it is binary or UTF-16; save it as UTF-8, with iconv -f UTF-16 -t UTF-8"

/* Always false, so that a parser can end with `return fault_set(...)`. `fault` may be NULL. */
PRINTF_LIKE(2) bool fault_set(struct fault *fault, const char *format, ...);
/*
 * Raises the exit status, and prints one line unless the same line was printed lately.
 * STATUS_USAGE means that some input was passed over, so it also calls program_fail().
 */
void report_text(enum status status, const char *message);
_Noreturn void die_with(enum status status, const char *message);
_Noreturn void die_out_of_memory(void);

#define report(status, ...) report_text(status, scratch_format(__VA_ARGS__))
#define die(status, ...) die_with(status, scratch_format(__VA_ARGS__))
#define die_of_misuse(...)                                                                         \
    die(STATUS_USAGE, "%s; see %s --help", scratch_format(__VA_ARGS__), program_name)

/* memory.c: allocation succeeds, or the tool dies. */

struct buffer {
    char *bytes;
    size_t length, capacity;
};

NEVER_NULL void *allocate(size_t count, size_t size); /* zeroed */
NEVER_NULL void *resize(void *block, size_t count, size_t size);
/* A new struct on the heap, with these first members. */
#define allocated(type, ...)                                                                       \
    ((type *)memcpy(resize(NULL, 1, sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))
NEVER_NULL void *array_grow(void *array, size_t count, size_t size);
/* Appends an item to an array, which starts as NULL. */
#define array_add(array, count, ...)                                                               \
    ((array) = array_grow(array, count, sizeof(__typeof__(*(array)))),                             \
     (array)[(count)++] = __VA_ARGS__)
NEVER_NULL char *text_copy(const char *bytes, size_t length);
NEVER_NULL char *text_keep(const char *text);
void text_replace(char **kept, const char *text); /* frees the old; either may be NULL */

/*
 * Scratch text belongs to the innermost loop around its making. A tool's main loop calls
 * scratch_clear() after each record. Any other loop takes a mark, and releases only back to it.
 */
NEVER_NULL PRINTF_LIKE(1) char *scratch_format(const char *format, ...);
NEVER_NULL char *scratch_copy(const char *bytes, size_t length);
size_t scratch_mark(void);
void scratch_release(size_t mark);
#define scratch_clear() scratch_release(0)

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

/* Adds an item to a list, with the separator before every item but the first. */
static inline void buffer_add_item(struct buffer *buffer, const char *separator, const char *item)
{
    buffer_add_text(buffer, buffer->length > 0 ? separator : "");
    buffer_add_text(buffer, item);
}

/* index.c: a set of items, each a struct whose first member is its `char *` key. */

struct index {
    void *root;
};

void sort_by_key(void *items, size_t count, size_t size); /* an array of such items */
void *index_find(const struct index *index, const char *key);
void index_add(struct index *index, void *item); /* its key must be new */
void index_remove(struct index *index, const void *item);
/* For an index of plain texts: gives its one copy of this text, which is added if need be. */
const char *index_intern(struct index *texts, const char *text); /* NULL gives NULL */
void index_free(struct index *index); /* and each of its items, by free() */

/* json.c */

struct json_t;

/* An upper bound, found without parsing. Each value costs up to 250 bytes once it is parsed. */
size_t json_most_values(const char *bytes, size_t length);
/* A string, a number or a boolean as text, borrowed or in scratch. NULL for anything else. */
const char *json_scalar_text(const struct json_t *value);

/* text.c */

/* Java's Long.parseLong: an optional sign and decimal digits, within 64 bits. */
bool integer_parse(const char *bytes, size_t length, int64_t *number);
/* Java's String.trim, in place. */
char *text_trim(char *text);
char *text_lower(const char *text); /* in scratch */
size_t text_count(const char *text, char byte);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
bool text_same(const char *one, const char *other); /* either may be NULL */
const char *text_after_slash(const char *path);
const char *path_join(const char *directory, const char *name); /* in scratch */
const char *path_directory(const char *path); /* in scratch, with no slash at its end */
uint64_t text_hash(const char *text);
/* The length of the UTF-8 character at `text`, or 0 for a byte that starts none. */
size_t text_character(const char *text, uint32_t *code_point);
/* The length of the UTF-8 byte-order mark that the bytes start with, or 0. */
size_t byte_order_mark(const char *bytes, size_t length);
/* The text as one word of a shell command, in quotes if it needs them. */
const char *shell_word(const char *text);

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
bool time_looks_like_microseconds(int64_t time);
bool duration_parse(const char *text, int64_t *duration, struct fault *fault);

/* These two are for arrays whose items each start with a time. The second needs them sorted. */
void sort_by_time(void *items, size_t count, size_t size);
size_t count_before(const void *items, size_t count, size_t size, int64_t time);

/* dates.c: the calendar spellings of a time. */

const char *date_parse(const char *text, int64_t *time); /* gives NULL, or what is wrong */

/* zones.c */

/* What Java calls the local zone, in scratch; "" where that is what the C library calls it. */
const char *java_zone_name(bool in_summer);

/* readable.c: text for people, in the local zone and in scratch. */

const char *readable_duration(int64_t duration);
const char *readable_time_as(int64_t time, const char *pattern); /* the pattern is strftime's */
/* The same, with its zone if daylight saving makes that differ from the other time's. */
const char *readable_time_beside(int64_t time, int64_t other, const char *pattern);
const char *readable_time(int64_t time);                     /* 2027-01-02 06:10:00 UTC */
const char *readable_span(int64_t start, int64_t end);       /* Jan 02 06:10 to 07:00 UTC */
const char *readable_count(int64_t count, const char *noun); /* 1 window, or 2 windows */

/* clock.c */

/* The time of the last clock_tick(), so that records which came together share one now. */
int64_t clock_now(void);
void clock_tick(void);
void clock_fix(int64_t time);
/* --now has no effect on these two. */
int64_t clock_real(void);
int64_t clock_steady(void); /* for deadlines */

/* Testing the first letter spares most of the calls, which a filter makes for every record. */
static inline bool same_in_any_case(const char *one, const char *other)
{
    return (*one | ' ') == (*other | ' ') && strcasecmp(one, other) == 0;
}

static inline int64_t smaller(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t larger(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

/* For qsort(). */
static inline int compare_numbers(int64_t one, int64_t other)
{
    return (one > other) - (one < other);
}

/* Times come from outside and may be any number, so sums stop at the ends of the range. */
static inline int64_t clamped(__int128 number)
{
    if (number < INT64_MIN)
        return INT64_MIN;
    return number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

#define add_clamped(one, other) clamped((__int128)(one) + (other))
#define subtract_clamped(one, other) clamped((__int128)(one) - (other))
#define multiply_clamped(one, other) clamped((__int128)(one) * (other))
