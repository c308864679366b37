/* One run of ckpt-mend: its statements, Phoenix's runner, and what became of each statement. */
#pragma once

#include "fill.h"

#define SQL_FILE_NAME "ckpt-mend.sql"
#define OUTPUT_FILE_NAME "ckpt-mend.out"
#define LOCK_FILE_NAME "ckpt-mend.lock"

struct statement {
    const struct aggregator *aggregator;
    int64_t start, end;
    int64_t rows; /* that it wrote, once it has ended */
};

struct mend {
    struct fill *fill;
    int64_t timeout;
    bool is_dry_run;
    bool tells;            /* a person is watching, or has asked what it would do */
    const char *directory; /* of the collector's log */
    int lock;
    struct statement *statements; /* in the order in which they run */
    size_t count, ended;
};

/* mend-runner.c */

/* Runs the file of statements, and records each as it ends. Gives why that failed, or NULL. */
const char *run_statements(struct mend *mend);

/* mend-report.c */

void tell_progress(const struct mend *mend);
void tell_outcome(struct mend *mend);
