/* The view of window records: a timeline for each aggregator, and then a line for each hole. */
#include "output-private.h"

enum { NAME_WIDTH = 16, COUNT_WIDTH = 8, TIMELINE_LEAST = 10, CAUSE_LEAST = 20 };

/* One aggregator of one collector. */
struct row {
    const struct aggregator *aggregator;
    const char *place;
    const char *words; /* in place of a timeline, where it has no windows */
    struct runs runs;
    int64_t counts[FATE_COUNT];
};

struct timeline {
    struct row *rows;
    size_t count;
    bool has_windows;
    int64_t start, end;
    int64_t counts[FATE_COUNT];
    struct index texts;
    struct terminal terminal;
};

static const char *const titles[FATE_COUNT] = {[FATE_DONE] = "DONE",
                                               [FATE_DROPPED] = "DROPPED",
                                               [FATE_UNKNOWN] = "UNKNOWN",
                                               [FATE_PENDING] = "PENDING"};

static struct row *row_for(struct timeline *timeline, const struct record *record)
{
    const char *place = index_intern(&timeline->texts, record_place(record));
    struct row *last = timeline->count > 0 ? &timeline->rows[timeline->count - 1] : NULL;
    if (last != NULL && last->aggregator == record->aggregator && last->place == place &&
        last->words == NULL)
        return last;
    array_add(timeline->rows, timeline->count, (struct row){record->aggregator, place});
    return &timeline->rows[timeline->count - 1];
}

/* The run keeps only what chooses its sign, so that windows which look the same are one line. */
static struct run run_of(const struct record *window)
{
    struct run run = {
        .start = record_number(window, FIELD_START, 0),
        .end = record_number(window, FIELD_END, 0),
        .fate = (enum fate)record_number(window, FIELD_FATE, 0),
    };
    if (run.fate == FATE_DONE)
        run.reason = record_reason(window);
    if (run.fate == FATE_DROPPED && !record_is(window, FIELD_FILLABLE, FILLABLE_YES))
        run.fillable = FILLABLE_EXPIRED;
    if (run.reason == REASON_FILLED && record_is(window, FIELD_FILLABLE, FILLABLE_NO_INPUT))
        run.fillable = FILLABLE_NO_INPUT;
    return run;
}

static const char *words_for(const struct record *record)
{
    if (record_is(record, FIELD_HEALTH, HEALTH_OK))
        return "up to date";
    return record_text(record, record_has(record, FIELD_HEALTH) ? FIELD_HEALTH : FIELD_ERROR);
}

static void timeline_add(struct output *output, const struct record *record)
{
    if (output->rows == NULL)
        output->rows = allocate(1, sizeof(struct timeline));
    struct timeline *timeline = output->rows;
    struct row *row = row_for(timeline, record);
    if (!record_has(record, FIELD_FATE)) {
        row->words = index_intern(&timeline->texts, words_for(record));
        return;
    }
    struct run run = run_of(record);
    const struct run *last = row->runs.count > 0 ? &row->runs.items[row->runs.count - 1] : NULL;
    if (run.reason == REASON_FILLED)
        run.cause = run.fillable == FILLABLE_NO_INPUT ? "its fill found no input" : NULL;
    /* A hole goes by the cause of its first window. */
    else if (last != NULL && last->end == run.start && last->fate == run.fate &&
             last->reason == run.reason)
        run.cause = last->cause;
    else
        run.cause = index_intern(&timeline->texts, record_text(record, FIELD_ERROR));
    runs_add(&row->runs, run);
    row->counts[run.fate]++;
    timeline->counts[run.fate]++;
    timeline->start = timeline->has_windows ? smaller(timeline->start, run.start) : run.start;
    timeline->end = timeline->has_windows ? larger(timeline->end, run.end) : run.end;
    timeline->has_windows = true;
}

static char sign_of(const struct run *run)
{
    static const char signs[FATE_COUNT] = {
        [FATE_DONE] = '=', [FATE_DROPPED] = '!', [FATE_UNKNOWN] = '?', [FATE_PENDING] = '.'};
    if (run->reason == REASON_FILLED && run->fillable == FILLABLE_YES)
        return '+';
    if (run->reason != REASON_NONE)
        return '0';
    if (run->fillable != FILLABLE_YES)
        return 'x';
    return signs[run->fate];
}

static enum severity colour_of(const struct row *row)
{
    if (row->counts[FATE_DROPPED] > 0)
        return SEVERITY_CRITICAL;
    return row->counts[FATE_UNKNOWN] > 0 ? SEVERITY_UNKNOWN : SEVERITY_OK;
}

/* Where several runs share a place on the line, the one that matters most is shown. */
static const char *line_of(const struct timeline *timeline, const struct row *row, int width)
{
    static const char by_weight[] = " =+.0?x!";
    char *line = scratch_format("%-*s", width, row->words != NULL ? row->words : "");
    __int128 whole = (__int128)timeline->end - timeline->start;
    for (size_t i = 0; i < row->runs.count; i++) {
        const struct run *run = &row->runs.items[i];
        __int128 last = ((__int128)run->end - 1 - timeline->start) * width / whole;
        for (__int128 at = ((__int128)run->start - timeline->start) * width / whole; at <= last;
             at++)
            if (strchr(by_weight, sign_of(run)) > strchr(by_weight, line[at]))
                line[at] = sign_of(run);
    }
    return line;
}

static void print_place(const struct timeline *timeline, const struct row *row,
                        const char **printed)
{
    if (timeline->rows[0].place != timeline->rows[timeline->count - 1].place &&
        row->place != *printed)
        buffer_format(&unwritten, "# %s\n", terminal_text(*printed = row->place));
}

static void print_timelines(const struct timeline *timeline)
{
    struct buffer headings = {0};
    for (enum fate fate = 0; fate < FATE_COUNT; fate++)
        if (timeline->counts[fate] > 0 || fate == FATE_DROPPED)
            buffer_format(&headings, "%*s", COUNT_WIDTH, titles[fate]);
    int width = (int)larger(
        (int64_t)timeline->terminal.width - NAME_WIDTH - (int64_t)headings.length, TIMELINE_LEAST);
    const char *span = timeline->has_windows ? readable_span(timeline->start, timeline->end) : "";
    print_styled(&timeline->terminal, STYLE_HEADING,
                 scratch_format("%-*s%-*.*s%s", NAME_WIDTH, "AGGREGATOR", width, width, span,
                                buffer_to_scratch(&headings)));
    const char *place = NULL;
    buffer_add_byte(&unwritten, '\n');
    for (const struct row *row = timeline->rows; row < timeline->rows + timeline->count; row++) {
        print_place(timeline, row, &place);
        buffer_format(&unwritten, "%-*s", NAME_WIDTH, row->aggregator->short_name);
        print_styled(&timeline->terminal, (int)colour_of(row), line_of(timeline, row, width));
        for (enum fate fate = 0; fate < FATE_COUNT; fate++)
            if (timeline->counts[fate] > 0 || fate == FATE_DROPPED)
                buffer_format(&unwritten, "%*" PRId64, COUNT_WIDTH, row->counts[fate]);
        buffer_add_byte(&unwritten, '\n');
    }
    if (timeline->has_windows)
        print_wrapped(
            "= done, + filled, ! dropped, x cannot be filled, ? unknown, . pending, 0 no rows",
            ", ", ",\n", 0, timeline->terminal.width);
}

/* A Java class goes without its package, and the whole is cut to the width. */
static const char *short_cause(const char *cause, int64_t width)
{
    const char *dot = memrchr(cause, '.', strcspn(cause, ": "));
    const char *text =
        terminal_text(dot != NULL && dot[1] >= 'A' && dot[1] <= 'Z' ? dot + 1 : cause);
    int length = (int)larger(width, CAUSE_LEAST) - 1;
    if (strlen(text) <= (size_t)length + 1)
        return text;
    while (((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return scratch_format("%.*s~", length, text);
}

static void print_holes(const struct timeline *timeline, enum fate fate)
{
    const char *zone = readable_time_as(timeline->end, "%Z");
    const char *place = NULL;
    bool has_heading = false;
    size_t mark = scratch_mark();
    for (const struct row *row = timeline->rows; row < timeline->rows + timeline->count; row++) {
        for (size_t i = 0; i < row->runs.count; i++, scratch_release(mark)) {
            const struct run *run = &row->runs.items[i];
            if (run->fate != fate || (run->cause == NULL && fate != FATE_DROPPED))
                continue;
            if (!has_heading) {
                buffer_add_byte(&unwritten, '\n');
                print_styled(&timeline->terminal, STYLE_HEADING,
                             scratch_format("%-*sFROM %-8s%6s    CAUSE", NAME_WIDTH,
                                            fate == FATE_DONE ? "NO ROWS" : titles[fate], zone,
                                            "FOR"));
                buffer_add_byte(&unwritten, '\n');
            }
            has_heading = true;
            print_place(timeline, row, &place);
            const char *start = scratch_format(
                "%-*s%-13s%6s  %c ", NAME_WIDTH, row->aggregator->short_name,
                readable_time_beside(run->start, timeline->end, "%b %d %H:%M"),
                readable_duration(subtract_clamped(run->end, run->start)), sign_of(run));
            buffer_format(&unwritten, "%s%s\n", start,
                          short_cause(run->cause != NULL ? run->cause : "past the cutoff",
                                      (int64_t)timeline->terminal.width - (int64_t)strlen(start)));
            writer_spill();
        }
    }
}

static void timeline_print(struct output *output)
{
    struct timeline *timeline = output->rows;
    timeline->terminal = terminal_of_output();
    print_timelines(timeline);
    static const enum fate worst_first[] = {FATE_DROPPED, FATE_UNKNOWN, FATE_PENDING, FATE_DONE};
    for (size_t i = 0; i < COUNT(worst_first); i++)
        print_holes(timeline, worst_first[i]);
    print_sentences(output, timeline->rows[0].place != timeline->rows[timeline->count - 1].place);
    for (size_t i = 0; i < timeline->count; i++)
        free(timeline->rows[i].runs.items);
    free(timeline->rows);
    index_free(&timeline->texts);
    *timeline = (struct timeline){0};
}

const struct view timeline_view = {timeline_add, timeline_print};
