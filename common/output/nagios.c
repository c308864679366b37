/* A Nagios plugin's result: a summary with performance data, then a line for each problem. */
#include "output-private.h"

enum { FIRST_LINE_MAX = 1023 }; /* NRPE passes on no more */

static const char *const severities[] = {[SEVERITY_OK] = "OK",
                                         [SEVERITY_WARNING] = "WARNING",
                                         [SEVERITY_CRITICAL] = "CRITICAL",
                                         [SEVERITY_UNKNOWN] = "UNKNOWN"};

/* A known problem outranks an unknown one. */
static const int worst_first[] = {SEVERITY_CRITICAL, SEVERITY_WARNING, SEVERITY_UNKNOWN,
                                  SEVERITY_OK, DISABLED_COUNT};

/* Adds the text, or as much of it as fits in a part of the first line. */
static void add_shortened(const char *text, const char *after)
{
    size_t limit = unwritten.length + FIRST_LINE_MAX / 4;
    escape(&unwritten, text, ESCAPE_NAGIOS);
    while (unwritten.length > limit && ((unsigned char)unwritten.bytes[limit] & 0xc0) == 0x80)
        limit--;
    if (unwritten.length > limit)
        unwritten.length = limit;
    buffer_add_text(&unwritten, after);
}

/* In a fleet, the headline is all that a pager shows, so it names the worst site and its cause. */
static void add_worst(const struct notes *notes)
{
    size_t worst = 0;
    int most = 0;
    for (size_t first = 0, end = 0; first < notes->count; first = end) {
        uint64_t affected = 0;
        while (end < notes->count && notes->items[end].place == notes->items[first].place)
            affected |= notes->items[end++].aggregators;
        if (__builtin_popcountll(affected) > most) {
            most = __builtin_popcountll(affected);
            worst = first;
        }
    }
    if (notes->count == 0)
        return;
    const struct note *note = &notes->items[worst];
    add_shortened(note->place, ": ");
    buffer_format(&unwritten, "%s: %s; ", aggregators_listed(note->aggregators),
                  note->advice.headline);
}

static int64_t sum_of(const int64_t counts[AGGREGATOR_COUNT])
{
    int64_t sum = 0;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        sum += counts[i];
    return sum;
}

static void add_window_counts(const struct monitor *monitor, const char *separator)
{
    int64_t dropped = sum_of(monitor->windows[SEVERITY_WARNING]);
    int64_t unknown = sum_of(monitor->windows[SEVERITY_UNKNOWN]);
    int64_t lost = sum_of(monitor->past_saving[FATE_DROPPED]);
    int64_t maybe_lost = sum_of(monitor->past_saving[FATE_UNKNOWN]);
    buffer_format(&unwritten, "%s%s dropped, %" PRId64 " unknown", separator,
                  readable_count(dropped, "window"), unknown);
    if (lost + maybe_lost > 0)
        buffer_format(&unwritten, "; %" PRId64 " lost for good", lost);
    if (maybe_lost > 0)
        buffer_format(&unwritten, " and %" PRId64 " that may be", maybe_lost);
    buffer_format(&unwritten, " | 'dropped'=%" PRId64 " 'unknown'=%" PRId64, dropped, unknown);
}

static void add_counts(const struct monitor *monitor, const char *separator)
{
    static const char *const words[] = {[SEVERITY_OK] = "on time",
                                        [SEVERITY_WARNING] = "warning",
                                        [SEVERITY_CRITICAL] = "critical",
                                        [SEVERITY_UNKNOWN] = "unknown",
                                        [DISABLED_COUNT] = "disabled"};
    for (size_t i = 0; i < COUNT(worst_first); i++) {
        if (monitor->counts[worst_first[i]] == 0)
            continue;
        buffer_format(&unwritten, "%s%" PRId64 " %s", separator, monitor->counts[worst_first[i]],
                      words[worst_first[i]]);
        separator = ", ";
    }
    if (monitor->has_log)
        add_window_counts(monitor, separator);
}

/* RRD keeps only a label's first 19 characters, so in a fleet each starts with its own hash. */
static const char *fleet_label(const struct series *series)
{
    char *label = scratch_format("%s/%s", series->place, series->name);
    uint64_t hash = text_hash(label);
    /* Performance data has no way to escape these in a label. */
    for (char *byte = label; (byte = strpbrk(byte, "='|; ")) != NULL; byte++)
        *byte = *byte == '=' ? ':' : '_';
    return scratch_format("%012" PRIx64 "_%s", (hash ^ hash >> 48) & (BIT(48) - 1), label);
}

/* Adds the lags from series `next` on, while they fit before `limit`. Gives where it stopped. */
static size_t add_lags(const struct monitor *monitor, const char *separator, size_t next,
                       size_t limit)
{
    for (size_t mark = scratch_mark(); next < monitor->series_count;
         next++, scratch_release(mark)) {
        const struct series *one = monitor->series[next];
        if (one->figures[METRIC_LAG] == NO_TIME || !one->figures[METRIC_ENABLED])
            continue;
        size_t before = unwritten.length;
        buffer_add_text(&unwritten, separator);
        separator = " '";
        escape(&unwritten, monitor->is_fleet ? fleet_label(one) : one->name, ESCAPE_NAGIOS);
        buffer_add_text(&unwritten, "_lag'=");
        buffer_add_seconds(&unwritten, one->figures[METRIC_LAG]);
        buffer_add_text(&unwritten, "s;");
        buffer_add_seconds(&unwritten, one->figures[METRIC_LATE_AFTER]);
        if (unwritten.length > limit) {
            unwritten.length = before;
            break;
        }
        writer_spill();
    }
    return next;
}

static void add_problems(const struct monitor *monitor, enum severity severity)
{
    const struct notes *notes = &monitor->problems[severity];
    size_t mark = scratch_mark();
    for (size_t i = 0; i < notes->count; i++) {
        buffer_format(&unwritten, "%s ", severities[severity]);
        escape(&unwritten, advice_line(note_spelled_out(&notes->items[i], monitor->is_fleet)),
               ESCAPE_NAGIOS);
        buffer_add_byte(&unwritten, '\n');
        writer_spill();
        scratch_release(mark);
    }
}

static enum severity worst_of(const struct monitor *monitor, bool has_failed)
{
    for (size_t i = 0; worst_first[i] != SEVERITY_OK; i++)
        if (monitor->counts[worst_first[i]] + sum_of(monitor->windows[worst_first[i]]) > 0)
            return (enum severity)worst_first[i];
    return has_failed ? SEVERITY_UNKNOWN : SEVERITY_OK;
}

enum severity nagios_print(const struct monitor *monitor, const char *failure)
{
    enum severity result = worst_of(monitor, failure != NULL);
    buffer_format(&unwritten, "CKPT %s - ", severities[result]);
    if (monitor->is_fleet)
        add_worst(&monitor->problems[result]);
    add_shortened(failure != NULL ? failure : "", "");
    add_counts(monitor, failure != NULL ? "; " : "");
    size_t rest = add_lags(monitor, monitor->has_log ? " '" : " | '", 0, FIRST_LINE_MAX);
    buffer_add_byte(&unwritten, '\n');
    for (size_t i = 0; worst_first[i] != SEVERITY_OK; i++)
        add_problems(monitor, (enum severity)worst_first[i]);
    /* Nagios takes more performance data after a pipe sign in the later lines. */
    if (rest < monitor->series_count) {
        add_lags(monitor, "| '", rest, SIZE_MAX);
        buffer_add_byte(&unwritten, '\n');
    }
    return result;
}
