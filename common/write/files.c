/* Checking a directory of checkpoint files, and replacing them. */
#include "plan.h"

#include <errno.h>

/*
 * This many directories stay open and locked throughout. Any more are opened for each step, to
 * stay under the limit on descriptors, and rely on is_unchanged() to notice another writer.
 */
enum { KEPT_OPEN_MOST = 64 };

static const char *name_of(const struct change *change)
{
    return change->record->aggregator->file_name;
}

static bool succeeded(struct plan *plan, const struct target *target, const char *what, int error)
{
    const char *advice = "check the directory and its disk";
    if (error == EACCES || error == EPERM)
        advice = "run this as root or as the collector's user";
    if (error == ENOENT || error == ENOTDIR)
        advice = "run this on the collector's host, or give --config, --zk or --dir";
    if (error == ETIMEDOUT)
        advice = "another ckpt-set is writing there, so try again";
    return error == 0 || plan_fail(plan, STATUS_STORE, "cannot %s %s: %s; %s", what, target->path,
                                   strerror(error), advice);
}

static bool open_and_lock(struct plan *plan, struct target *target)
{
    struct directory *directory = &target->directory;
    struct directory before = *directory;
    if (directory->descriptor >= 0)
        return true;
    int error = directory_open(target->path, directory);
    if (error == FOREIGN_LINK)
        return plan_fail(plan, STATUS_ATTENTION,
                         "refused: the path %.512s passes another user's symbolic link, which "
                         "could redirect the write; give --dir the real path",
                         target->path);
    bool is_same = before.inode == 0 ||
                   (before.inode == directory->inode && before.device == directory->device);
    if (succeeded(plan, target, "open", error == 0 && !is_same ? ESTALE : error) &&
        succeeded(plan, target, "lock",
                  directory_lock(directory, clock_steady() + plan->settings->timeout)))
        return true;
    directory_close(directory);
    return false;
}

void in_each_directory(struct plan *plan, struct directory_step step)
{
    size_t mark = scratch_mark();
    size_t count = 0;
    for (size_t i = 0; i < plan->target_count; i++, scratch_release(mark)) {
        struct target *target = plan->targets[i];
        if (target->store != STORE_FILE)
            continue;
        if (step.is_wanted(plan, target) && open_and_lock(plan, target))
            step.run(plan, target);
        if (++count > KEPT_OPEN_MOST)
            directory_close(&target->directory);
    }
}

static bool collector_could_write(struct plan *plan, struct change *change)
{
    struct permissions directory = change->target->directory.permissions;
    const char *path = record_text(change->record, FIELD_FILE);
    enum reason why = REASON_NONE;
    bool is_new = change->old_file.kind == FILE_MISSING;
    change->permissions =
        is_new ? permissions_for_new_file(directory) : change->old_file.permissions;
    if (!is_new && file_rights_lacking(path, &why) != 0) {
        struct record faulty = *change->record;
        record_set_fault(&faulty, why, NULL);
        return refuse(plan, &faulty, "the collector could not write it, as %s",
                      advice_line(advice_for(plan->settings, &faulty)));
    }
    return file_can_give(change->permissions.user) ||
           refuse(plan, change->record,
                  "the new file has to belong to uid %" PRIu32
                  " for the collector to write it; run this as root or as that user",
                  change->permissions.user);
}

/* These hold even with --force. All that could make a rename fail is found before the first. */
static bool is_replaceable(struct plan *plan, struct change *change)
{
    const struct directory *directory = &change->target->directory;
    const char *path = record_text(change->record, FIELD_FILE);
    const char *obstacle = file_obstacle(directory, name_of(change));
    struct file_status leftover;
    if (change->old_file.kind == FILE_OTHER)
        return refuse(plan, change->record, "%.512s is not a regular file; move it away", path);
    if (obstacle != NULL)
        return refuse(plan, change->record, "%.512s %s", path, obstacle);
    if (change->checkpoint == NO_CHECKPOINT)
        return true;
    if (change->old_file.kind == FILE_LINK)
        return refuse(plan, change->record,
                      "%.512s is a symbolic link, which could redirect the write; "
                      "remove it with --delete",
                      path);
    const char *prepared = file_prepared_name(name_of(change));
    if (file_inspect(directory, prepared, &leftover) == 0 && leftover.kind == FILE_OTHER)
        return refuse(plan, change->record, "%.512s is in the way; move it away",
                      path_join(change->target->path, prepared));
    return collector_could_write(plan, change);
}

static void inspect_slot(struct plan *plan, struct target *target, size_t index)
{
    struct slot *slot = &target->slots[index];
    struct change *change = slot->change;
    if (change != NULL &&
        !(succeeded(plan, target, "look into",
                    file_inspect(&target->directory, name_of(change), &change->old_file)) &&
          is_replaceable(plan, change)))
        return;
    slot->present = file_read_checkpoint(&target->directory,
                                         path_join(target->path, aggregators[index].file_name));
    if (change != NULL && reading_is_unanswered(slot->present))
        plan_fail(plan, STATUS_STORE, "%s", slot->present.error);
    slot->present.error = NULL; /* it may be scratch text */
}

static void inspect_directory(struct plan *plan, struct target *target)
{
    if (!succeeded(plan, target, "write in", directory_writable(&target->directory)))
        return;
    target->collector = local_collector(plan, target->record);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (target->slots[i].change != NULL || target->is_restored)
            inspect_slot(plan, target, i);
}

static void discard_in_directory(struct plan *plan, struct target *target)
{
    (void)plan;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        file_discard(&target->directory, aggregators[i].file_name);
}

static void prepare_directory(struct plan *plan, struct target *target)
{
    const struct directory *directory = &target->directory;
    discard_in_directory(plan, target); /* what a killed run left */
    target->is_prepared = true;
    for (size_t i = 0; i < AGGREGATOR_COUNT && !plan->is_refused; i++) {
        struct change *change = target->slots[i].change;
        if (is_to_be_written(change) && change->checkpoint != NO_CHECKPOINT &&
            succeeded(
                plan, target, "write in",
                file_prepare(directory, name_of(change), change->checkpoint, change->permissions)))
            file_inspect(directory, file_prepared_name(name_of(change)), &change->new_file);
    }
}

static bool is_still(const struct directory *directory, const char *name,
                     const struct file_status *then)
{
    struct file_status now;
    return file_inspect(directory, name, &now) == 0 && now.inode == then->inode &&
           now.changed == then->changed;
}

/* The collector takes no lock, so it may have written since we read. */
static bool is_unchanged(struct plan *plan, const struct change *change)
{
    const struct directory *directory = &change->target->directory;
    return (is_still(directory, name_of(change), &change->old_file) &&
            (change->new_file.kind == FILE_MISSING ||
             is_still(directory, file_prepared_name(name_of(change)), &change->new_file))) ||
           refuse(plan, change->record,
                  "the file changed after it was read; look again with ckpt-status");
}

static void commit_directory(struct plan *plan, struct target *target)
{
    bool is_dry = plan->request.dry_run;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (is_to_be_written(target->slots[i].change) &&
            !is_unchanged(plan, target->slots[i].change))
            return;
    target->is_settled = true;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        struct change *change = target->slots[i].change;
        if (!is_to_be_written(change))
            continue;
        change->written =
            is_dry || succeeded(plan, target, scratch_format("replace %s in", name_of(change)),
                                file_commit(&target->directory, name_of(change),
                                            change->checkpoint == NO_CHECKPOINT));
        target->is_settled = target->is_settled && change->written;
    }
    if (!is_dry)
        succeeded(plan, target, "fsync", directory_sync(&target->directory));
    if (target->collector == NULL)
        target->newcomer = local_collector(plan, target->record);
}

static bool is_not_interrupted(const struct plan *plan, const struct target *target)
{
    (void)plan;
    (void)target;
    return !signals_pending();
}

static bool nothing_has_failed(const struct plan *plan, const struct target *target)
{
    return !plan->is_refused && is_not_interrupted(plan, target);
}

static bool has_files_left(const struct plan *plan, const struct target *target)
{
    (void)plan;
    return target->is_prepared && !target->is_settled;
}

const struct directory_step inspecting = {is_not_interrupted, inspect_directory};
const struct directory_step preparing = {nothing_has_failed, prepare_directory};
const struct directory_step committing = {is_not_interrupted, commit_directory};
const struct directory_step discarding = {has_files_left, discard_in_directory};
