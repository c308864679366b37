/* TIME and DURATION, as people type them. Calendar dates are in dates.c. */
#include "base.h"

#include <ctype.h>

/*
 * Milliseconds in this range are the years 1973 to 5138. The same years in seconds lie below it,
 * and in microseconds above it, so the size of a number tells its unit.
 */
static const int64_t least_milliseconds = INT64_C(100000000000);
static const int64_t least_microseconds = INT64_C(100000000000000);

static const struct unit {
    const char *name;
    int64_t length;
} units[] = {
    {"ms", 1},   {"s", SECOND}, {"m", MINUTE},           {"min", MINUTE},
    {"h", HOUR}, {"d", DAY},    {"w", INT64_C(7) * DAY},
};

bool time_looks_like_seconds(int64_t time)
{
    return time > 0 && time < least_milliseconds;
}

bool time_looks_like_microseconds(int64_t time)
{
    return time >= least_microseconds;
}

/* A decimal such as 1.5, times `unit`, to the nearest millisecond. */
static bool scale(const char *text, size_t length, int64_t unit, int64_t *amount)
{
    char *end = NULL;
    long double exact = strtold(scratch_copy(text, length), &end) * unit + 0.5L;
    bool is_sound = isdigit((unsigned char)*text) && strspn(text, DIGITS ".") >= length &&
                    *end == '\0' && exact < (long double)INT64_MAX;
    *amount = is_sound ? (int64_t)exact : 0;
    return is_sound;
}

/* Takes one amount with its unit, such as the 1h of 1h30m, off the front of the text. */
static bool take_amount(const char **text, int64_t *amount)
{
    const char *number = *text + strspn(*text, " ");
    size_t length = strspn(number, DIGITS ".");
    const char *name = number + length + strspn(number + length, " ");
    size_t letters = strspn(name, LETTERS);
    *text = name + letters;
    for (size_t i = 0; i < COUNT(units); i++)
        if (strlen(units[i].name) == letters && strncasecmp(name, units[i].name, letters) == 0)
            return scale(number, length, units[i].length, amount);
    return false;
}

bool duration_parse(const char *text, int64_t *duration, struct fault *fault)
{
    const char *rest = text + (*text == '-' || *text == '+');
    int64_t total = 0;
    bool more = strcmp(rest, "0") != 0;
    while (more) {
        int64_t amount = 0;
        if (!take_amount(&rest, &amount) || __builtin_add_overflow(total, amount, &total))
            return fault_set(fault,
                             "bad duration '%.80s': it needs a number and a unit (ms, s, m, h, "
                             "d or w); write it like 500ms, 10m or 1h30m",
                             text);
        more = *rest != '\0';
    }
    *duration = *text == '-' ? -total : total;
    return true;
}

/* This and the next give NULL, or what is wrong with the text. */
static const char *number_problem(const char *text, int64_t *time)
{
    if (*text == '@' && !scale(text + 1, strlen(text + 1), SECOND, time))
        return "@ takes epoch seconds; write it like @1700000100";
    if (*text == '@')
        return *time >= least_microseconds ? "it looks like milliseconds; leave out the @" : NULL;
    if (!integer_parse(text, strlen(text), time) || *time >= least_microseconds)
        return "it looks like microseconds or finer; give epoch milliseconds, which have 13 digits";
    if (time_looks_like_seconds(*time))
        return scratch_format(
            "it looks like seconds, not milliseconds; write @%s for epoch seconds", text);
    return NULL;
}

static const char *offset_problem(const char *offset, int64_t now, int64_t *time)
{
    struct fault fault;
    int64_t duration = 0;
    offset += strspn(offset, " ");
    if (*offset != '\0' && *offset != '-' && *offset != '+')
        return "+ or - has to follow now; write it like now-2h";
    if (*offset != '\0' && !duration_parse(offset, &duration, &fault))
        return scratch_format("%s", fault.text);
    *time = add_clamped(now, duration);
    return NULL;
}

/* "-1" gives NO_CHECKPOINT. No other spelling gives a negative time, so none can remove one. */
bool time_parse(const char *text, int64_t now, int64_t *time, struct fault *fault)
{
    const char *problem = NULL;
    *time = NO_CHECKPOINT;
    if (text_same(text, "-1"))
        return true;
    if (*text == '@' || (*text != '\0' && text[strspn(text, DIGITS)] == '\0'))
        problem = number_problem(text, time);
    else if (strncasecmp(text, "now", strlen("now")) == 0)
        problem = offset_problem(text + strlen("now"), now, time);
    else
        problem = date_parse(text, time);
    if (problem == NULL && *time < 0)
        problem = "it is before 1970; check the year";
    return problem == NULL || fault_set(fault, "bad time '%.80s': %s", text, problem);
}

static int compare_times(const void *one, const void *other)
{
    return compare_numbers(*(const int64_t *)one, *(const int64_t *)other);
}

void sort_by_time(void *items, size_t count, size_t size)
{
    if (count > 1)
        qsort(items, count, size, compare_times);
}

size_t count_before(const void *items, size_t count, size_t size, int64_t time)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const int64_t *)((const char *)items + middle * size) < time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
