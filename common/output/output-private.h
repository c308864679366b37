/* What the files of the output part share. */
#pragma once

#include "output.h"

/* writer.c */

extern struct buffer unwritten; /* standard output's buffer */

void writer_flush(void);
void writer_spill(void); /* flushes only what is worth a system call */
/* Drops what is buffered, unless some of the output has gone out already. True if it did. */
bool writer_take_back(void);
/* Adds a last line, with the tool's name in its middle. It allocates nothing. */
void writer_end_with(const char *start, const char *end);
void writer_close(void);

/* selection.c */

enum { SELECTED_MAX = 64 };

struct selection selection_parse(const char *list);

/* lines.c */

void line_print(const struct record *record, const struct selection *selection, bool as_json);

/* terminal.c */

enum { STYLE_HEADING = SEVERITY_COUNT };

struct terminal {
    size_t width;
    bool has_colour;
};

struct terminal terminal_of_output(void);
/* The style is a severity, or STYLE_HEADING. */
void print_styled(const struct terminal *terminal, int style, const char *text);
/* Breaks only at the separator, so that a key or a path can be copied whole. */
void print_wrapped(const char *text, const char *separator, const char *line_break, size_t column,
                   size_t width);
const char *terminal_text(const char *text); /* made safe, in scratch */
/* Prints the output's notes and then its remarks, each with its command, and forgets them. */
void print_sentences(struct output *output, bool with_places);

/* columns.c */

struct column;

/* Gives the cell's text, or NULL where there is nothing to show. */
typedef const char *cell_writer(const struct record *record, const struct column *column);

struct column {
    const char *heading;
    cell_writer *cell;
    enum field field;
    bool is_optional; /* it goes if the terminal is too narrow, starting from the right */
    bool is_below;    /* it takes a line of its own under the row, so that it is never cut */
    bool is_coloured;
};

cell_writer plain_cell;

/* table.c */

void table_add(struct output *output, const struct record *record);
void table_print(struct output *output);

/* monitor.c */

enum metric {
#define ROW(id, ...) id,
#include "metric-rows.h"
#undef ROW
    METRIC_COUNT,
};

/* The figures of one aggregator's last record. NO_TIME stands for one that it lacks. */
struct series {
    const char *place; /* what the format calls its collector */
    const char *name;
    int64_t figures[METRIC_COUNT];
};

enum { DISABLED_COUNT = SEVERITY_COUNT };

struct monitor {
    const struct options *options;
    struct index by_place[AGGREGATOR_COUNT];
    struct series **series;
    size_t series_count;
    bool is_fleet;
    bool has_log;
    /*
     * The log's windows: by their severity, and those that can no longer be filled by their fate.
     */
    int64_t windows[SEVERITY_COUNT][AGGREGATOR_COUNT];
    int64_t past_saving[FATE_COUNT][AGGREGATOR_COUNT];
    /* Only Nagios uses these. */
    struct notes problems[SEVERITY_COUNT];
    int64_t counts[DISABLED_COUNT + 1]; /* by severity, and then those that are disabled */
};

void buffer_add_seconds(struct buffer *buffer, int64_t milliseconds);
const char *prometheus_labels(const struct record *record);
/* `failure` says why the input is not whole, or is NULL. They give the exit status. */
enum severity nagios_print(const struct monitor *monitor, const char *failure);
enum severity prometheus_print(const struct monitor *monitor, const char *failure);
