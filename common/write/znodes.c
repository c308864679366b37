/* What a Helix cluster holds, and the writes that bring it to what is asked. */
#include "plan.h"

struct cluster {
    struct zk_job *job;
    struct zk_read *chroot, *live;
    /* These are reads of the ACL, which a new child of the node takes. */
    struct zk_read *skeleton[SKELETON_COUNT], *checkpoints;
    struct buffer contents[SKELETON_COUNT];
};

static bool exists(const struct zk_read *read)
{
    return read->result != ZK_NO_NODE;
}

static void ask(struct plan *plan, struct target *target)
{
    const char *root = target->path;
    const char *checkpoints = scratch_format("%s" CHECKPOINTS_PATH, root);
    struct cluster *cluster = target->cluster = allocate(1, sizeof *cluster);
    struct zk_job *job = cluster->job = zk_job_new(target->transaction->hosts);
    for (size_t node = 0; node < SKELETON_COUNT; node++)
        cluster->skeleton[node] = zk_job_read(job, ZK_ACL, skeleton_path(node, root));
    cluster->checkpoints = zk_job_read(job, ZK_ACL, checkpoints);
    cluster->chroot = zk_job_read(job, ZK_EXISTS, path_directory(root));
    cluster->live = zk_job_read(job, ZK_CHILDREN, scratch_format("%s" LIVE_INSTANCES_PATH, root));
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (target->slots[i].change != NULL || target->is_restored)
            target->slots[i].znode =
                zk_job_read(job, ZK_DATA, path_join(checkpoints, aggregators[i].name));
    zk_submit(plan->zk, job, plan->deadline);
}

static const struct zk_read *first_missing(const struct cluster *cluster)
{
    for (size_t node = 0; node < SKELETON_COUNT; node++)
        if (!exists(cluster->skeleton[node]))
            return cluster->skeleton[node];
    return NULL;
}

/* Why nothing can be written under this root, or NULL. */
static const char *root_objection(const struct plan *plan, const struct cluster *cluster)
{
    const struct zk_read *missing = first_missing(cluster);
    if (!exists(cluster->chroot))
        return scratch_format(
            "the chroot %s does not exist at %s; correct --zk, or create the chroot",
            cluster->chroot->path, cluster->job->hosts);
    if (missing == NULL || plan->request.create)
        return NULL;
    return scratch_format("the Helix root at %s is %s (there is no %s), and a collector deletes a "
                          "partial root, checkpoints included; add --create to build it whole",
                          cluster->job->hosts,
                          missing == cluster->skeleton[SKELETON_ROOT] ? "missing" : "partial",
                          missing->path);
}

static void take_answer(struct plan *plan, struct slot *slot, const char *objection)
{
    const struct zk_read *znode = slot->znode;
    const struct change *change = slot->change;
    slot->present = zk_checkpoint_reading(znode);
    if (change != NULL && reading_is_unanswered(slot->present))
        plan_fail(plan, STATUS_STORE, "%s", slot->present.error);
    else if (change != NULL && objection != NULL)
        refuse(plan, change->record, "%s", objection);
    else if (change != NULL && change->checkpoint == NO_CHECKPOINT && znode->has_children)
        refuse(plan, change->record, "its znode has children; remove them with zkCli.sh first");
    slot->present.error = NULL; /* it may be scratch text */
}

static void take_answers(struct plan *plan, struct target *target)
{
    const struct zk_read *live = target->cluster->live;
    bool answered = live->job->outcome == ZK_ANSWERED;
    const char *objection = answered ? root_objection(plan, target->cluster) : NULL;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (target->slots[i].znode != NULL)
            take_answer(plan, &target->slots[i], objection);
    if (answered && live->child_count > 0)
        target->collector = live->children[0];
    else if (answered && zk_read_failure(live).error != NULL)
        target->collector = "or may be: LIVEINSTANCES cannot be read";
}

void znodes_inspect(struct plan *plan)
{
    size_t mark = scratch_mark();
    for (size_t i = 0; i < plan->target_count; i++, scratch_release(mark))
        if (plan->targets[i]->store == STORE_ZK)
            ask(plan, plan->targets[i]);
    for (size_t i = 0; i < plan->target_count; i++, scratch_release(mark)) {
        if (plan->targets[i]->store != STORE_ZK)
            continue;
        zk_await(plan->zk, plan->targets[i]->cluster->job);
        take_answers(plan, plan->targets[i]);
    }
}

/* The deepest node of the Helix root above `path` that exists; NULL where the root is new. */
static const struct zk_read *ancestor_of(const struct cluster *cluster, const char *path)
{
    const struct zk_read *nearest = NULL;
    for (size_t node = 0; node <= SKELETON_COUNT; node++) {
        const struct zk_read *read =
            node < SKELETON_COUNT ? cluster->skeleton[node] : cluster->checkpoints;
        if (exists(read) && text_starts(path, read->path) && path[strlen(read->path)] == '/')
            nearest = read;
    }
    return nearest;
}

/* A new root is open, as Helix makes it, since the ACL above it may shut the collector out. */
static bool add_create(struct plan *plan, const struct target *target, const char *path,
                       const struct buffer *data)
{
    const struct zk_read *ancestor = ancestor_of(target->cluster, path);
    if (ancestor != NULL && ancestor->acl == NULL)
        return plan_fail(plan, STATUS_STORE, "cannot copy the ACL of %s at %s to a new node: %s",
                         ancestor->path, ancestor->job->hosts, zk_denial(ancestor));
    zk_job_write(target->transaction->job, (struct zk_write){
                                               .kind = ZK_CREATE,
                                               .path = path,
                                               .data = data,
                                               .acl = ancestor != NULL ? ancestor->acl : NULL,
                                           });
    return true;
}

static bool draft_skeleton(struct plan *plan, const struct target *target)
{
    struct cluster *cluster = target->cluster;
    for (size_t node = 0; node < SKELETON_COUNT; node++) {
        const struct zk_read *read = cluster->skeleton[node];
        /* A collector may be deleting the partial root just now. */
        if (read->result == ZK_OK)
            zk_job_write(
                target->transaction->job,
                (struct zk_write){.kind = ZK_CHECK, .path = read->path, .version = ZK_ANY_VERSION});
        if (exists(read))
            continue;
        skeleton_content(node, target->path, &cluster->contents[node]);
        if (!add_create(plan, target, read->path, &cluster->contents[node]))
            return false;
    }
    return true;
}

static bool draft_change(struct plan *plan, struct change *change, bool *has_parent)
{
    const struct target *target = change->target;
    const struct zk_read *znode = slot_of(change)->znode;
    bool removes = change->checkpoint == NO_CHECKPOINT;
    if (!removes)
        helix_encode(change->record->aggregator, znode->data, znode->length, change->checkpoint,
                     &change->encoded);
    if (exists(znode))
        zk_job_write(target->transaction->job, (struct zk_write){
                                                   .kind = removes ? ZK_DELETE : ZK_SET,
                                                   .path = znode->path,
                                                   .data = &change->encoded,
                                                   .version = znode->version,
                                               });
    if (exists(znode) || removes)
        return true;
    *has_parent = *has_parent || add_create(plan, target, target->cluster->checkpoints->path, NULL);
    return *has_parent && add_create(plan, target, znode->path, &change->encoded);
}

void znodes_draft(struct plan *plan, const struct target *target)
{
    bool sound = first_missing(target->cluster) == NULL || draft_skeleton(plan, target);
    bool has_parent = exists(target->cluster->checkpoints);
    for (size_t i = 0; i < AGGREGATOR_COUNT && sound; i++)
        sound = !is_to_be_written(target->slots[i].change) ||
                draft_change(plan, target->slots[i].change, &has_parent);
}
