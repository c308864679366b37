/* Finding the windows that were lost, in the collector's log, and the SQL that fills them. */
#pragma once

#include "input.h"

/* log-files.c */

/* Reads the files that the operands name or, with none, the collector's log and its rotations. */
NEVER_NULL struct log *log_read(char **operands, struct site *site);

/* log-report.c */

/* Which windows to print. */
struct log_query {
    int64_t from; /* leaves out those that were settled before it; NO_TIME for none */
    bool with_done;
};

/* Prints the windows, and frees the log. Dies if the log cannot be judged. */
void log_report(struct log *log, struct log_query query, struct settings *settings,
                struct output *output);

/* fill.c. A refusal ends the program before any statement is printed. */

enum fill_policy {
    FILL_DROPPED,     /* for a file that may be run at any time */
    FILL_UNKNOWN_TOO, /* the same, with the windows whose fate is unknown */
    FILL_NOW,         /* for ckpt-mend, which runs it at once and keeps a record */
};

NEVER_NULL struct fill *fill_open(struct settings *settings, enum fill_policy policy);
/* Takes a record as it was given, with no settings filled in. */
void fill_add_record(struct fill *fill, const struct record *given);
/* The operands are NAME FROM TO. */
void fill_add_range(struct fill *fill, char **operands);

/* fill-print.c */

void fill_print(struct fill *fill);

/* mend.c */

/* If we are root, we are the collector's user from here on. */
NEVER_NULL struct mend *mend_open(struct fill *fill, const struct options *options);
/* Fills the windows, or only says which. Dies if that fails. */
void mend_carry_out(struct mend *mend);
