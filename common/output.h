/* The only part that knows the output formats. */
#pragma once

#include "settings.h"

#define CKPT_VERSION "0.1.0"
/* Ends records that lack some of their input. sh has no pipefail to tell the next tool so. */
#define INCOMPLETE_MARK "# incomplete:"

/* output.c */

/* Which columns a table has. */
enum view { VIEW_PATH, VIEW_LOOKUP, VIEW_STATUS, VIEW_CHANGE, VIEW_TIMELINE };

/* Dies if --format or -o is bad. */
void output_open(enum view view);
/* Also raises the exit status to the record's. */
void output_record(const struct record *record);
/* Call before waiting. Gives the milliseconds after which to call again, or -1. */
int output_pause(void);
void output_flush(void);
bool output_has_begun(void);
/* Closes standard output, and gives the exit status. */
int output_finish(void);
/* Whether the output is the view's own table, with its sentences. */
bool output_is_view(void);
/* Whether those sentences appear where standard error does. */
bool output_is_on_screen(void);
/* Says on standard error what is wrong with a record, unless a table on that screen will. */
void output_explain(const char *subject, const char *error);

/* writer.c */

/* Where standard output fails, the message ends with this. */
extern const char *output_failure_advice;

/* nagios.c and prometheus.c: a result for all the records, which is printed at the end. */

struct monitor {
    void (*add)(const struct record *record, int64_t grace);
    /* `failure` says why the input is not whole, or is NULL. Gives the exit status. */
    int (*finish)(const char *failure);
};

extern const struct monitor nagios, prometheus;

/* help.c and complete.c */

struct manual {
    const char *name;
    const char *usage; /* a line for each form, without the tool's name */
    const char *summary;
    const char *examples;
    uint32_t options; /* a bit for each */
    bool takes_names;
};

void help_print(const struct manual *manual);
/* For a tool that would wait on a terminal for its records. */
_Noreturn void usage_print_and_die(const struct manual *manual);
void version_print(void);
/* What may stand for `word` after `previous`: words with their help, :files or :directories. */
void completions_print(const struct manual *manual, const char *previous, const char *word);
