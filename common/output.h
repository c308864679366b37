/* The only part that knows the output formats. */
#pragma once

#include "settings.h"

#define CKPT_VERSION "0.4.0"

/* sh has no pipefail, so records that are not whole end with this, which the next tool reads. */
#define INCOMPLETE_MARK "# incomplete:"
#define INCOMPLETE_JSON_MARK "{\"incomplete\":"
/* Empty input means that an earlier tool failed, so one that has nothing to report says this. */
#define EMPTY_MARK "# no records:"
#define EMPTY_JSON_MARK "{\"no records\":"

/* notes.c: sentences about aggregators, with those that are the same said once. */

/* Something to tell people. Any part may be NULL, and with no sentence there is nothing to tell. */
struct advice {
    const char *sentence;
    const char *command;  /* that takes the step which the sentence ends with */
    const char *figures;  /* of one aggregator; they go if the note comes to be about several */
    const char *headline; /* the cause alone, in static text */
};

struct note {
    struct advice advice;
    const char *place;
    uint64_t aggregators; /* a bit for each */
};

/* It starts zeroed. */
struct notes {
    struct note *items;
    size_t count;
    struct index texts;
};

/* With no record, the note is about no aggregator in particular. */
void notes_add(struct notes *notes, const struct record *record, struct advice advice);
/* Says them on standard error, and forgets them. */
void notes_report(struct notes *notes, bool with_places);
void notes_free(struct notes *notes);
/* These two give scratch text. The first puts the aggregators' names before the sentence. */
struct advice note_spelled_out(const struct note *note, bool with_place);
const char *advice_line(struct advice advice);

/* selection.c: the fields that -o names. */

struct selected {
    const char *key;
    enum field field; /* FIELD_COUNT for a tag */
    bool is_known;    /* it is a field, or a tag that some record has had */
};

struct selection {
    struct selected *items;
    size_t count;
};

/* The fields among them, as a set; or `usual` where there is no -o. */
uint64_t selection_fields(const struct selection *selection, uint64_t usual);
void selection_note_tags(struct selection *selection, const struct record *record);

/* output.c */

struct output;

/* What people see of the records. Each tool names its own view, and so links no other. */
struct view {
    void (*add)(struct output *output, const struct record *record);
    /* Prints the rows that were added, with the sentences under them, and forgets them. */
    void (*print)(struct output *output);
    const struct column *columns; /* of a table; the last has no heading */
    bool sums_up_healthy;         /* in a fleet, a healthy cluster takes one line */
};

extern const struct view path_view, lookup_view, status_view, restart_view, change_view,
    timeline_view;

/* It starts zeroed. */
struct output {
    const struct view *view;
    enum format format;
    struct selection selection;
    void *rows;           /* the view's own */
    struct notes notes;   /* about some of the rows */
    struct notes remarks; /* about the whole, which come last */
    bool has_rows, has_begun;
    int64_t last_row_at;
};

/* Dies if --format or -o is bad. The output is finished and closed when the program exits. */
void output_open(struct output *output, const struct options *options, const struct view *view);
void output_record(struct output *output, const struct record *record);
/* Whether the next tool could read the output, with every field. */
bool output_is_whole_records(const struct output *output);
/* Call where there is nothing to print, and that is no failure. */
void output_nothing(struct output *output, const char *why);
/* Says this once under the view, or else on standard error. */
void output_advise(struct output *output, struct advice advice);
#define output_remark(output, ...)                                                                 \
    output_advise(output, (struct advice){scratch_format(__VA_ARGS__)})
/* Call once every record has been noted. Dies of a name in -o that is neither field nor tag. */
void output_check_selection(struct output *output);
/* Call before waiting. Gives the milliseconds after which to call again, or -1. */
int output_pause(struct output *output);
void output_flush(struct output *output);
/* Whether the output is the view's own table, with its sentences. */
bool output_is_view(const struct output *output);

/* writer.c */

/* If standard output fails from now on, the message ends with this. */
void writer_set_failure_advice(const char *advice);

/* sql.c */

/* In place of output_open(). */
void sql_open(void);
/* The text is escaped, so that it stays on its one line. */
void sql_comment(const char *text);
void sql_statement(const char *statement);

/* progress.c */

/* In place of output_open(). Gives whether a person is watching. */
bool progress_open(void);
/* One line on a terminal, which the next call replaces. */
void progress_show(const char *text);
void sentence_print(const char *sentence);

/* monitor.c: one result for all the records, from nagios.c or prometheus.c. */

/* The result is printed, and sets the exit status, when the program exits for any reason. */
NEVER_NULL struct monitor *monitor_open(const struct options *options);
/* `late_after` is the lag that is shown as the threshold. */
void monitor_add(struct monitor *monitor, const struct record *record, struct advice advice,
                 int64_t late_after);
/* Counts a window from the log. NULL says that the log was read, and has no window to report. */
void monitor_add_window(struct monitor *monitor, const struct record *window);

/* help.c and completion.c */

enum operand_form { NO_OPERANDS, NAMES, NAMES_OR_ALL, NAMES_WITH_TIMES, NAME_AND_RANGE, FILES };

struct manual {
    const char *name;
    const char *usage; /* a line for each form, without the tool's name */
    const char *summary;
    const char *examples;
    uint64_t options; /* a bit for each that has an effect */
    enum operand_form operands;
};

_Noreturn void help_print(const struct manual *manual);
/* For a tool that would wait on a terminal for its records. */
_Noreturn void usage_print_and_die(const struct manual *manual);
_Noreturn void version_print(void);
/* What may stand for the last of the words: words with their help, :files or :directories. */
_Noreturn void completions_print(const struct manual *manual, char **words, size_t count);
