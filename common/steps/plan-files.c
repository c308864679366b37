/* Checking a directory of checkpoint files, and replacing them. */
#include "plan.h"

#include <errno.h>

#define DEFAULT_PID_FILE "/var/run/ambari-metrics-collector/ambari-metrics-collector.pid"

static const char *name_of(const struct change *change)
{
    return change->record->aggregator->file_name;
}

/* A dry run checks the files, and goes no further. */
static bool is_written(const struct target *target)
{
    return target->store == STORE_FILE && option_given(OPTION_DRY_RUN) == NULL;
}

static bool succeeded(const struct target *target, const char *what, int error)
{
    const char *advice = "check the directory and its disk";
    if (error == EACCES || error == EPERM)
        advice = "run this as root or as the collector's user";
    if (error == ENOENT || error == ENOTDIR)
        advice = "run this on the collector's host, or give --config, --zk or --dir";
    if (error == ETIMEDOUT)
        advice = "another ckpt-set is at work there, so try again";
    if (error != 0)
        report(STATUS_STORE, "cannot %s %s: %s; %s", what, target->path, strerror(error), advice);
    return error == 0;
}

static const char *running_collector(void)
{
    const char *path = getenv("CKPT_PIDFILE");
    const char *holder = pid_file_holder(path != NULL && *path != '\0' ? path : DEFAULT_PID_FILE);
    return holder != NULL ? text_keep(holder) : NULL;
}

static bool removes(const struct change *change)
{
    return option_given(OPTION_DELETE) != NULL ||
           (option_given(OPTION_SHIFT) == NULL &&
            record_is(change->record, FIELD_CHECKPOINT, NO_CHECKPOINT));
}

/* These hold even with --force. */
static bool is_replaceable(struct change *change)
{
    const struct record *record = change->record;
    const char *path = record_text(record, FIELD_FILE);
    struct ownership directory = change->target->directory.ownership;
    if (change->file.kind == FILE_OTHER)
        return refuse(record, "%.512s is not a regular file; move it away", path);
    if (removes(change))
        return true;
    if (change->file.kind == FILE_LINK)
        return refuse(record,
                      "%.512s is a symbolic link, which could lead the write anywhere; "
                      "remove it with --delete",
                      path);
    change->ownership = change->file.kind == FILE_REGULAR ? change->file.ownership
                                                          : ownership_for_new_file(directory);
    if (!collector_can_write(change->ownership, directory))
        return refuse(record,
                      "the collector (uid %" PRIu32 ", the directory's owner) could not write "
                      "%.512s (uid %" PRIu32 ", mode %03" PRIo32 "); chown or chmod it first",
                      directory.user, path, change->ownership.user, change->ownership.mode);
    return file_can_give(change->ownership) ||
           refuse(record,
                  "the new file has to belong to uid %" PRIu32
                  " for the collector to write it; run this as root or as that user",
                  change->ownership.user);
}

static void inspect_file(struct change *change)
{
    const struct target *target = change->target;
    if (!succeeded(target, "look into",
                   file_inspect(&target->directory, name_of(change), &change->file)) ||
        !is_replaceable(change))
        return;
    change->present = file_read_checkpoint(record_text(change->record, FIELD_FILE));
    if (reading_is_unanswered(change->present))
        report(STATUS_STORE, "%s", change->present.error);
}

static void inspect_directory(struct target *target, int64_t deadline)
{
    bool is_steered = path_has_foreign_link(target->path);
    bool is_open = !is_steered &&
                   succeeded(target, "open", directory_open(target->path, &target->directory)) &&
                   succeeded(target, "write in", directory_writable(&target->directory)) &&
                   succeeded(target, "lock", directory_lock(&target->directory, deadline));
    target->collector = running_collector();
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        struct change *change = target->changes[i];
        if (change == NULL)
            continue;
        change->present = reading_failed(STATE_UNREACHABLE, NULL);
        if (is_steered)
            refuse(change->record,
                   "the path %.512s passes another user's symbolic link, which "
                   "could lead the write anywhere; give --dir the real path",
                   target->path);
        if (is_open)
            inspect_file(change);
    }
}

void files_inspect(const struct plan *plan)
{
    int64_t deadline = clock_steady() + option_timeout();
    for (size_t i = 0; i < plan->target_count; i++)
        if (plan->targets[i]->store == STORE_FILE)
            inspect_directory(plan->targets[i], deadline);
}

void files_discard(const struct plan *plan)
{
    for (size_t i = 0; i < plan->target_count; i++)
        for (size_t j = 0; j < AGGREGATOR_COUNT && is_written(plan->targets[i]); j++)
            file_discard(&plan->targets[i]->directory, aggregators[j].file_name);
}

void files_prepare(const struct plan *plan)
{
    files_discard(plan); /* what a killed run left */
    for (size_t i = 0; i < plan->change_count; i++) {
        const struct change *change = plan->changes[i];
        if (is_written(change->target) && change->checkpoint != NO_CHECKPOINT &&
            !succeeded(change->target, "write in",
                       file_prepare(&change->target->directory, name_of(change), change->checkpoint,
                                    change->ownership)))
            return;
    }
}

/* The collector takes no lock. */
static bool is_unchanged(const struct change *change)
{
    struct file_status now;
    return (file_inspect(&change->target->directory, name_of(change), &now) == 0 &&
            now.inode == change->file.inode && now.changed == change->file.changed) ||
           refuse(change->record,
                  "the file changed after it was read; look again with ckpt-status");
}

static void commit_directory(const struct target *target)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (target->changes[i] != NULL && !is_unchanged(target->changes[i]))
            return;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        struct change *change = target->changes[i];
        if (change != NULL)
            change->written =
                !is_written(target) ||
                succeeded(target, scratch_format("replace %s in", name_of(change)),
                          (change->checkpoint == NO_CHECKPOINT ? file_remove : file_commit)(
                              &target->directory, name_of(change)));
    }
    if (is_written(target))
        succeeded(target, "make sure that the new files outlast a crash in",
                  directory_sync(&target->directory));
}

void files_commit(const struct plan *plan)
{
    for (size_t i = 0; i < plan->target_count && !signals_pending(); i++)
        if (plan->targets[i]->store == STORE_FILE)
            commit_directory(plan->targets[i]);
}
