/* What the files of ckpt-set share. */
#pragma once

#include "files.h"
#include "steps.h"
#include "zk.h"

/* One aggregator's write. */
struct change {
    struct record *record; /* as it came */
    struct target *target;
    struct reading present;
    int64_t checkpoint; /* NO_CHECKPOINT removes it */
    bool written;

    struct zk_read *znode;
    struct buffer encoded;

    struct file_status file;
    struct ownership ownership;
};

/* One collector's store: a Helix cluster, or a directory. */
struct target {
    enum store store;
    char *hosts; /* NULL for files */
    char *path;  /* of the Helix root, with any chroot; or of the directory */
    struct change *changes[AGGREGATOR_COUNT]; /* each may be NULL */
    const char *collector;                    /* one that is running, or NULL */

    struct cluster *cluster;
    struct directory directory;
};

struct plan {
    struct change **changes; /* in input order */
    size_t change_count;
    struct target **targets;
    size_t target_count;
};

/* plan.c */

/* For standard error, once the records are printed. What holds for several is said once. */
void plan_note(const struct record *record, const char *sentence);

/* plan-rules.c */

/* Reports why the write is refused, with status 1. Always false. */
PRINTF_LIKE(2) bool refuse(const struct record *record, const char *format, ...);
/* The rules that need no store, and that --force does not lift. */
bool record_may_be_written(const struct record *record);
/* Works out the new value from the present one, and runs the guards. */
void change_judge(struct change *change);

/* Each of the rest passes over the targets of the other store. */

/* plan-zk.c and plan-zk-commit.c */

/* Fills in each change's `present`, and each target's `collector`. */
void znodes_inspect(const struct plan *plan, int64_t deadline);
/* Adds the target's writes to its ensemble's transaction, or reports why it cannot. */
void znodes_draft(const struct target *target, struct zk_job *transaction);
void znodes_prepare(const struct plan *plan);
void znodes_commit(const struct plan *plan, int64_t deadline);

/* plan-files.c */

void files_inspect(const struct plan *plan);
void files_prepare(const struct plan *plan);
void files_commit(const struct plan *plan);
void files_discard(const struct plan *plan);
