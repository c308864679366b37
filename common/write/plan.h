/* What the files of the write part share. */
#pragma once

#include "files.h"
#include "write.h"

/* The Helix cluster that a copy was looked up in, if that is not where it is written. */
struct origin {
    char *key;
    struct origin *next;
    struct zk_read *live;
};

/* One aggregator's write. */
struct change {
    struct record *record; /* as it came, with its settings filled in */
    bool is_copy;          /* it comes from a lookup, and so has a state */
    struct origin *origin; /* NULL unless it is being moved */
    struct target *target;
    int64_t checkpoint; /* the new value; NO_CHECKPOINT removes it */
    bool is_left;       /* by --update */
    bool written;

    struct buffer encoded; /* for a znode */

    struct file_status old_file, new_file;
    struct permissions permissions; /* of the new file */
};

/* What one store holds for one aggregator, and what is to be done with it. */
struct slot {
    struct change *change; /* may be NULL */
    struct reading present;
    struct zk_read *znode;
};

/* One collector's store: a Helix cluster, or a directory. */
struct target {
    char *key;
    enum store store;
    char *path;                  /* of the Helix root, with any chroot; or of the directory */
    const struct record *record; /* the first for this store */
    struct slot slots[AGGREGATOR_COUNT];
    bool is_restored;      /* so the aggregators that have no change are read too */
    const char *collector; /* one that is running, or NULL */
    const char *newcomer;  /* one that was found running only after the write, or NULL */
    bool is_settled;       /* its write has ended well */

    struct transaction *transaction;
    struct cluster *cluster;

    struct directory directory;
    bool is_prepared; /* it may hold temporary files of ours */
};

/* All the writes to one ensemble. */
struct transaction {
    const char *hosts;
    struct transaction *merged_into; /* where two lists of hosts proved to be one ensemble */
    struct zk_job *job;
    struct zk_job *read_back; /* NULL unless the job was left in doubt */
    struct target **targets;
    size_t target_count;
};

struct plan {
    struct request request;
    struct settings *settings;
    struct zk *zk;
    int64_t deadline;
    bool is_refused;    /* so nothing may be written */
    bool drops_windows; /* some copy is too old for the next collector */
    struct notes notes;

    struct change **changes; /* in input order */
    size_t change_count;
    struct target **targets;
    size_t target_count;
    struct transaction **transactions;
    size_t transaction_count;
    struct origin *origins;
    struct index transactions_by_host, targets_by_key, origins_by_key, collectors;
};

/* plan.c. Each of these two stops the whole write, and gives false. */

/* Says why once the records are printed, with status 1. What holds for several is said once. */
bool refuse_with(struct plan *plan, const struct record *record, const char *why);
bool plan_fail_with(struct plan *plan, enum status status, const char *message);

#define refuse(plan, record, ...) refuse_with(plan, record, scratch_format(__VA_ARGS__))
#define plan_fail(plan, status, ...) plan_fail_with(plan, status, scratch_format(__VA_ARGS__))

/* Whether the store is to be changed for it. */
static inline bool is_to_be_written(const struct change *change)
{
    return change != NULL && !change->is_left;
}

static inline struct slot *slot_of(const struct change *change)
{
    return &change->target->slots[aggregator_index(change->record->aggregator)];
}

/* targets.c */

/* Notes a record's hosts. Two lists that share a host are the same ensemble. */
void note_ensemble(struct plan *plan, const char *zk);
/* Gives each change its target, once all the ensembles are noted, and drops those that repeat. */
void find_targets(struct plan *plan);

/* origins.c */

struct origin *origin_of(struct plan *plan, const struct record *given,
                         const struct record *record);
void origins_inspect(struct plan *plan);
const char *collector_at_origin(struct plan *plan, const struct change *change); /* or NULL */
/* The collector on this host, if it is running or may be; or NULL. */
const char *local_collector(struct plan *plan, const struct record *record);

/* rules.c */

/* The rules that need no store, and that --force does not lift. */
bool record_may_be_written(struct plan *plan, const struct record *record);
/* Works out the new value from the present one, and runs the guards. */
void change_judge(struct plan *plan, struct change *change);

/* znodes.c and transaction.c */

/* Fills in each slot's `present`, and each target's `collector`. */
void znodes_inspect(struct plan *plan);
/* Adds the target's writes to its ensemble's transaction, or reports why it cannot. */
void znodes_draft(struct plan *plan, const struct target *target);
void transactions_prepare(struct plan *plan);
void transactions_commit(struct plan *plan);

/* files.c */

struct directory_step {
    bool (*is_wanted)(const struct plan *plan, const struct target *target);
    void (*run)(struct plan *plan, struct target *target);
};

extern const struct directory_step inspecting, preparing, committing, discarding;

/* Runs the step in each directory that wants it, under that directory's lock. */
void in_each_directory(struct plan *plan, struct directory_step step);
