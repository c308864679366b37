/* A move needs the collector at its origin stopped too, or the copy is outdated within minutes. */
#include "plan.h"

/* An origin that is down is often the reason for the move, so it is not waited for long. */
enum { PATIENCE_MOST = SECOND, PATIENCE_SHARE = 4 };

/* A backup's pid file may be another host's, so the one of this host counts as well. */
const char *local_collector(struct plan *plan, const struct record *record)
{
    const char *files[] = {record_text(record, FIELD_PID_FILE),
                           site_pid_file(settings_site_of(plan->settings, record))};
    const char *holder = NULL;
    for (size_t i = 0; i < COUNT(files) && holder == NULL; i++)
        holder = files[i] != NULL ? pid_file_holder(files[i]) : NULL;
    return index_intern(&plan->collectors, holder);
}

/* Only an ensemble that had a live owner at the lookup is asked whether it still has one. */
struct origin *origin_of(struct plan *plan, const struct record *given, const struct record *record)
{
    const char *owner = record_text(given, FIELD_OWNER);
    const char *zk =
        record_has(given, FIELD_ZK) ? ensemble_parse(record_text(given, FIELD_ZK), NULL) : NULL;
    if (owner == NULL || text_same(owner, NO_OWNER) || zk == NULL ||
        text_same(record_location(given), record_location(record)))
        return NULL;
    const char *hosts = ensemble_hosts(zk);
    const char *path =
        scratch_format("%s/%s" LIVE_INSTANCES_PATH, ensemble_chroot(zk), record_cluster(given));
    const char *key = scratch_format("%s%s", hosts, path);
    struct origin *origin = index_find(&plan->origins_by_key, key);
    if (origin == NULL && znode_path_is_valid(path)) {
        origin = allocated(struct origin, .key = text_keep(key), .next = plan->origins,
                           .live = zk_job_read(zk_job_new(hosts), ZK_CHILDREN, path));
        index_add(&plan->origins_by_key, plan->origins = origin);
    }
    return origin;
}

void origins_inspect(struct plan *plan)
{
    if (plan->request.force)
        return;
    int64_t patience = smaller(PATIENCE_MOST, plan->settings->timeout / PATIENCE_SHARE);
    int64_t deadline = smaller(plan->deadline, zk_clock(plan->zk) + patience);
    for (const struct origin *origin = plan->origins; origin != NULL; origin = origin->next)
        zk_submit(plan->zk, origin->live->job, deadline);
    for (const struct origin *origin = plan->origins; origin != NULL; origin = origin->next)
        zk_await(plan->zk, origin->live->job);
}

const char *collector_at_origin(struct plan *plan, const struct change *change)
{
    const struct zk_read *live = change->origin != NULL ? change->origin->live : NULL;
    if (live != NULL && live->job->outcome == ZK_ANSWERED && live->child_count > 0)
        return live->children[0];
    bool leaves_files =
        record_is(change->record, FIELD_SOURCE, STORE_FILE) && change->target->store != STORE_FILE;
    return change->is_copy && leaves_files ? local_collector(plan, change->record) : NULL;
}
