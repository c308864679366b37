/*
 * One line of the collector's log. Operators change its layout, and tools put prefixes before it,
 * so the aggregator's name and its message are looked for wherever they stand.
 */
#include "collector.h"

#include <ctype.h>
#include <time.h>

#define TEXT(literal) literal, sizeof(literal) - 1
#define CAUSED_BY "Caused by: "

/* A line that ends in this much of a message's start is taken to have been cut there. */
enum { RECOGNISABLE = 8 };

static const struct phrase {
    const char *text;
    size_t length;
    enum log_message message;
} phrases[] = {
    {TEXT("Started Timeline aggregator thread @ "), LOG_STARTED},
    {TEXT("Last Checkpoint read : "), LOG_READ},
    {TEXT("Rounded off checkpoint"), LOG_OTHER},
    {TEXT("Last check point time: "), LOG_WINDOW_START},
    {TEXT("Start aggregation cycle @ "), LOG_WINDOW},
    {TEXT("End aggregation cycle @ "), LOG_ENDED},
    {TEXT("row(s) updated in aggregation"), LOG_ROWS},
    {TEXT("Aggregated "), LOG_OTHER},
    {TEXT("metric aggregates"), LOG_AGGREGATES},
    {TEXT("Skipping aggregation for"), LOG_OTHER},
    {TEXT("Skipping aggregation function not owned"), LOG_SKIPPED},
    {TEXT("No checkpoint found"), LOG_NO_CHECKPOINT},
    {TEXT("Last Checkpoint is too old, discarding last checkpoint. lastCheckPointTime = "),
     LOG_TOO_OLD},
    {TEXT("Saving checkpoint time. "), LOG_SAVING},
    {TEXT("Last checkpoint too recent"), LOG_TOO_YOUNG},
    {TEXT("Exception during aggregat"), LOG_FAILED},
    {TEXT("Error saving checkpoint"), LOG_NOT_SAVED},
    {TEXT("Unable to write last checkpoint time"), LOG_NOT_SAVED},
};

struct cursor {
    const char *at, *end;
    struct log_day *day;
};

static bool take(struct cursor *line, const char *text, size_t length)
{
    if ((size_t)(line->end - line->at) < length || memcmp(line->at, text, length) != 0)
        return false;
    line->at += length;
    return true;
}

/* It is negative unless both are digits. */
static int two_digits(const char *at)
{
    unsigned tens = (unsigned)(at[0] - '0');
    unsigned ones = (unsigned)(at[1] - '0');
    return tens <= 9 && ones <= 9 ? (int)(tens * 10 + ones) : -1;
}

/* A zone that spells out its offset, such as UTC or GMT+08:00, is applied here and now. */
static bool take_zone(struct cursor *line, struct log_date *date)
{
    const char *name = line->at;
    date->zone = 0;
    if (!take(line, TEXT("UTC")) && !take(line, TEXT("GMT"))) {
        while (line->at < line->end && *line->at >= 'A' && line->at - name < (int)sizeof date->zone)
            date->zone = date->zone << 8 | (unsigned char)*line->at++;
        return line->at > name;
    }
    if (line->end - line->at < (int)sizeof "+08:00" || *line->at == ' ')
        return true;
    int hours = two_digits(line->at + 1);
    int minutes = two_digits(line->at + 4);
    date->wall -= (*line->at == '-' ? -1 : 1) * (hours * (int64_t)HOUR + minutes * (int64_t)MINUTE);
    line->at += strlen("+08:00");
    return hours >= 0 && minutes >= 0;
}

static bool find_day(struct log_day *last, const char *month_and_day, const char *year)
{
    struct log_day day = {"Dec 21 2026"};
    memcpy(day.text, month_and_day, strlen("Dec 21"));
    memcpy(day.text + strlen("Dec 21 "), year, strlen("2026"));
    if (memcmp(day.text, last->text, sizeof day.text) == 0)
        return true;
    struct tm fields = {0};
    if (!text_same(strptime(day.text, "%b %d %Y", &fields), "") || fields.tm_year < 0)
        return false;
    day.start = (int64_t)timegm(&fields) * SECOND;
    *last = day;
    return true;
}

/* Java's date, whose first twenty bytes have fixed places: Mon Dec 21 22:02:00 CST 2026. */
static bool take_date(struct cursor *line, struct log_date *date)
{
    const char *at = line->at;
    if (line->end - at < (int)strlen("Mon Dec 21 22:02:00 Z 2026"))
        return false;
    int clock[] = {two_digits(at + 11), two_digits(at + 14), two_digits(at + 17)};
    date->wall = clock[0] * HOUR + clock[1] * MINUTE + clock[2] * SECOND;
    line->at += strlen("Mon Dec 21 22:02:00 ");
    if ((clock[0] | clock[1] | clock[2]) < 0 || !take_zone(line, date) || !take(line, TEXT(" ")) ||
        line->end - line->at < 4 || !find_day(line->day, at + strlen("Mon "), line->at))
        return false;
    line->at += 4;
    date->wall += line->day->start;
    return line->at == line->end || !isdigit((unsigned char)*line->at);
}

/* Reads what follows the message's fixed words, and gives the message that the line really has. */
static enum log_message take_details(struct cursor *line, enum log_message message,
                                     struct log_line *parsed)
{
    const char *digits = line->at;
    switch (message) {
    case LOG_WINDOW_START:
        while (line->at < line->end && isdigit((unsigned char)*line->at))
            line->at++;
        return integer_parse(digits, (size_t)(line->at - digits), &parsed->number) ? message
                                                                                   : LOG_OTHER;
    case LOG_WINDOW:
        return take_date(line, &parsed->date) && take(line, TEXT(", startTime = ")) &&
                       take_date(line, &parsed->start) && take(line, TEXT(", endTime = ")) &&
                       take_date(line, &parsed->end)
                   ? message
                   : LOG_CUT_SHORT;
    case LOG_STARTED:
    case LOG_ENDED:
        return take_date(line, &parsed->date) ? message : LOG_CUT_SHORT;
    case LOG_READ:
    case LOG_TOO_OLD:
    case LOG_SAVING:
        /* A checkpoint in the wrong unit has a year of five digits, and counts as unknown. */
        if (!take_date(line, &parsed->date))
            parsed->date = (struct log_date){0};
        return message;
    default:
        return message;
    }
}

/* The phrase that starts here, even if the line ends before it does; or NULL. */
static const struct phrase *phrase_at(const char *at, const char *end)
{
    size_t left = (size_t)(end - at);
    for (const struct phrase *one = phrases; left >= RECOGNISABLE && one < phrases + COUNT(phrases);
         one++)
        if (memcmp(at, one->text, RECOGNISABLE) == 0 &&
            memcmp(at, one->text, left < one->length ? left : one->length) == 0)
            return one;
    return NULL;
}

/* Looks at each word from `from` to `to`, in a line that starts at `text`. */
static bool find_message(const char *text, const char *from, const char *to, struct cursor line,
                         struct log_line *parsed)
{
    for (line.at = from; line.at < to; line.at++) {
        bool starts_word = isalpha((unsigned char)*line.at) &&
                           (line.at == from || !isalpha((unsigned char)line.at[-1]));
        const struct phrase *phrase = starts_word ? phrase_at(line.at, line.end) : NULL;
        if (phrase == NULL)
            continue;
        bool is_zero = line.at - text >= 3 && memcmp(line.at - 2, "0 ", 2) == 0 &&
                       !isdigit((unsigned char)line.at[-3]);
        enum log_message message = phrase->message;
        if (is_zero && (message == LOG_ROWS || message == LOG_AGGREGATES))
            message = LOG_NO_ROWS;
        parsed->message = take(&line, phrase->text, phrase->length)
                              ? take_details(&line, message, parsed)
                              : LOG_CUT_SHORT;
        return true;
    }
    return false;
}

bool log_line_parse(const char *text, size_t length, struct log_day *day, struct log_line *parsed)
{
    while (length > 0 && (text[length - 1] == '\r' || text[length - 1] == ' '))
        length--;
    struct cursor line = {.at = text, .end = text + length, .day = day};
    for (; (line.at = memchr(line.at, *LOGGER_PREFIX, (size_t)(line.end - line.at))) != NULL;
         line.at++) {
        const char *name = line.at;
        for (const struct aggregator *one = aggregators; one < aggregators + AGGREGATOR_COUNT;
             one++) {
            if (!take(&line, one->name, one->name_length))
                continue;
            parsed->aggregator = one;
            if (!find_message(text, line.at, line.end, line, parsed) &&
                !find_message(text, text, name, line, parsed))
                parsed->message = LOG_OTHER;
            return true;
        }
    }
    return false;
}

/* Whether a class such as java.net.ConnectException starts here. It ends at `after`. */
static bool is_exception_at(const char *at, const char *end, const char **after)
{
    *after = at;
    while (*after < end && (isalnum((unsigned char)**after) || **after == '.' || **after == '$'))
        ++*after;
    size_t length = (size_t)(*after - at);
    /* A stack frame ends in the likes of (KeeperException.java:54). */
    if (memmem(at, length, TEXT("Exception.java")) != NULL ||
        memmem(at, length, TEXT("Error.java")) != NULL)
        return false;
    return (*after == end || **after == ':' || **after == '\r') &&
           (memmem(at, length, TEXT("Exception")) != NULL ||
            memmem(at, length, TEXT("Error")) != NULL);
}

const char *log_line_exception(const char *text, size_t length, bool *is_cause)
{
    const char *end = text + length;
    const char *after = text;
    *is_cause = false;
    for (const char *at; (at = memmem(text, (size_t)(end - text), TEXT(CAUSED_BY))) != NULL;
         *is_cause = true)
        text = at + strlen(CAUSED_BY);
    while (!*is_cause && text < end && !is_exception_at(text, end, &after))
        text = after + (after < end);
    /* A wrapper repeats what it wraps, as in "SQLException: CommitException: Failed". */
    for (const char *next; is_exception_at(text, end, &after) && end - after > 2 &&
                           is_exception_at(after + 2, end, &next);)
        text = after + 2;
    return text < end ? text : NULL;
}

bool log_line_has_level(const char *text, size_t length)
{
    static const char *const levels[] = {"DEBUG", "INFO", "WARN", "ERROR", "FATAL"};
    for (size_t i = 0; i < COUNT(levels); i++)
        if (memmem(text, length, levels[i], strlen(levels[i])) != NULL)
            return true;
    return false;
}
