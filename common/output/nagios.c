/* A Nagios plugin's result: a summary with performance data, then a line for each problem. */
#include "output-private.h"

static const char *const severities[] = {
    [SEVERITY_OK] = "OK",
    [SEVERITY_WARNING] = "WARNING",
    [SEVERITY_CRITICAL] = "CRITICAL",
    [SEVERITY_UNKNOWN] = "UNKNOWN",
};

static const enum severity worst_first[] = {SEVERITY_CRITICAL, SEVERITY_WARNING, SEVERITY_UNKNOWN};

static struct latest latest;
static struct notes problems[COUNT(severities)];
static int64_t counts[COUNT(severities)], disabled, chosen_grace;
static char *first_place;
static bool is_fleet;

/* Performance data cannot escape these in a label. */
static const char *label_of(const char *place, const struct record *record)
{
    char *label = scratch_format("%s/%s", place, record->aggregator->short_name);
    for (char *byte = label; (byte = strpbrk(byte, "='|; ")) != NULL; byte++)
        *byte = *byte == '=' ? ':' : '_';
    return label;
}

static void add(const struct record *record, int64_t grace)
{
    struct diagnosis diagnosis = diagnose(record, grace);
    const char *place = record_place(record);
    first_place = first_place != NULL ? first_place : text_keep(place);
    is_fleet = is_fleet || strcmp(first_place, place) != 0;
    chosen_grace = grace;
    if (record_is(record, FIELD_VERDICT, VERDICT_DISABLED)) {
        disabled++;
        return;
    }
    counts[diagnosis.severity]++;
    if (diagnosis.severity != SEVERITY_OK)
        notes_add(&problems[diagnosis.severity], record, diagnosis.sentence);
    if (record_has(record, FIELD_LAG))
        latest_put(&latest, label_of(place, record), record);
}

static void add_summary(const char *failure)
{
    const char *separator = "";
    if (failure != NULL) {
        escape(&unwritten, failure, ESCAPE_NAGIOS);
        separator = "; ";
    }
    const struct {
        int64_t count;
        const char *words;
    } parts[] = {{counts[SEVERITY_CRITICAL], "critical"},
                 {counts[SEVERITY_WARNING], "warning"},
                 {counts[SEVERITY_UNKNOWN], "unknown"},
                 {counts[SEVERITY_OK], "on time"},
                 {disabled, "disabled"}};
    for (size_t i = 0; i < COUNT(parts); i++) {
        if (parts[i].count == 0)
            continue;
        buffer_format(&unwritten, "%s%" PRId64 " %s", separator, parts[i].count, parts[i].words);
        separator = ", ";
    }
}

static void add_performance_data(void)
{
    for (size_t i = 0; i < latest.count; i++) {
        const struct record *record = latest.items[i]->record;
        buffer_add_text(&unwritten, i == 0 ? " | '" : " '");
        escape(&unwritten, is_fleet ? latest.items[i]->key : record->aggregator->short_name,
               ESCAPE_NAGIOS);
        buffer_add_text(&unwritten, "_lag'=");
        buffer_add_seconds(&unwritten, record_number(record, FIELD_LAG, 0));
        buffer_add_text(&unwritten, "s;");
        buffer_add_seconds(&unwritten, late_after(record, chosen_grace));
        writer_spill();
    }
}

static void add_problems(enum severity severity)
{
    for (size_t i = 0; i < problems[severity].count; i++) {
        const struct note *note = &problems[severity].items[i];
        escape(&unwritten,
               scratch_format("%s %s: %s", severities[severity], note_subject(note, is_fleet),
                              note->sentence),
               ESCAPE_NAGIOS);
        buffer_add_byte(&unwritten, '\n');
        writer_spill();
    }
}

static int finish(const char *failure)
{
    enum severity result = failure != NULL ? SEVERITY_UNKNOWN : SEVERITY_OK;
    for (size_t i = 0; i < COUNT(worst_first); i++)
        if (counts[worst_first[i]] > 0)
            result = severity_worse(result, worst_first[i]);
    buffer_format(&unwritten, "CKPT %s - ", severities[result]);
    add_summary(failure);
    add_performance_data();
    buffer_add_byte(&unwritten, '\n');
    for (size_t i = 0; i < COUNT(worst_first); i++)
        add_problems(worst_first[i]);
    writer_close();
    return (int)result;
}

const struct monitor nagios = {add, finish};
