/* What a Helix cluster holds, and the writes that bring it to what is asked. */
#include "plan.h"

enum content { EMPTY, CLUSTER_CONFIG, HISTORY };

/* A collector that misses any of these deletes the whole root. Parents come first. */
static const struct {
    const char *path; /* under the root */
    enum content content;
} skeleton[] = {
    {""},
    {"/CONFIGS"},
    {"/CONFIGS/CLUSTER"},
    {"/CONFIGS/CLUSTER/", CLUSTER_CONFIG}, /* and the cluster's name */
    {"/CONFIGS/PARTICIPANT"},
    {"/CONFIGS/RESOURCE"},
    {"/CONTROLLER"},
    {"/CONTROLLER/ERRORS"},
    {"/CONTROLLER/HISTORY", HISTORY},
    {"/CONTROLLER/MESSAGES"},
    {"/CONTROLLER/STATUSUPDATES"},
    {"/EXTERNALVIEW"},
    {"/IDEALSTATES"},
    {"/INSTANCES"},
    {LIVE_INSTANCES_PATH},
    {"/PROPERTYSTORE"},
    {"/STATEMODELDEFS"},
};

/* The nodes whose ACLs are read: the skeleton, then these two. */
enum { ROOT_NODE, CHECKPOINTS_NODE = COUNT(skeleton), ROOT_PARENT_NODE, NODE_COUNT };

struct cluster {
    struct zk_job *job;
    struct zk_read *live;
    struct zk_read *nodes[NODE_COUNT];
    struct buffer contents[COUNT(skeleton)];
};

static bool exists(const struct zk_read *read)
{
    return read->result != ZK_NO_NODE;
}

static void ask(struct target *target, int64_t deadline)
{
    const char *root = target->path;
    struct cluster *cluster = target->cluster = allocate(1, sizeof *cluster);
    struct zk_job *job = cluster->job = zk_job_new(target->hosts);
    for (size_t i = 0; i < COUNT(skeleton); i++) {
        const char *name = skeleton[i].content == CLUSTER_CONFIG ? text_after_slash(root) : "";
        cluster->nodes[i] =
            zk_job_read(job, ZK_ACL, scratch_format("%s%s%s", root, skeleton[i].path, name));
    }
    const char *checkpoints = scratch_format("%s" CHECKPOINTS_PATH, root);
    cluster->nodes[CHECKPOINTS_NODE] = zk_job_read(job, ZK_ACL, checkpoints);
    cluster->nodes[ROOT_PARENT_NODE] = zk_job_read(job, ZK_ACL, path_directory(root));
    cluster->live = zk_job_read(job, ZK_CHILDREN, scratch_format("%s" LIVE_INSTANCES_PATH, root));
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (target->changes[i] != NULL)
            target->changes[i]->znode =
                zk_job_read(job, ZK_DATA, path_join(checkpoints, aggregators[i].name));
    zk_submit(job, deadline);
}

static const struct zk_read *first_missing(const struct cluster *cluster)
{
    for (size_t i = 0; i < COUNT(skeleton); i++)
        if (!exists(cluster->nodes[i]))
            return cluster->nodes[i];
    return NULL;
}

/* Why nothing can be written under this root, or NULL. */
static const char *root_objection(const struct target *target)
{
    const struct cluster *cluster = target->cluster;
    const struct zk_read *missing = first_missing(cluster);
    if (!exists(cluster->nodes[ROOT_PARENT_NODE]))
        return scratch_format(
            "the chroot %s does not exist at %s; correct --zk, or create the chroot",
            cluster->nodes[ROOT_PARENT_NODE]->path, target->hosts);
    if (missing == NULL || option_given(OPTION_CREATE) != NULL)
        return NULL;
    return scratch_format(
        "the Helix root at %s is %s (there is no %s), and a collector deletes a "
        "partial root, checkpoints included; add --create to build it whole",
        target->hosts, missing == cluster->nodes[ROOT_NODE] ? "missing" : "partial", missing->path);
}

static void take_answers(struct target *target)
{
    const struct zk_read *live = target->cluster->live;
    bool answered = live->job->outcome == ZK_ANSWERED;
    const char *objection = answered ? root_objection(target) : NULL;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        struct change *change = target->changes[i];
        if (change == NULL)
            continue;
        change->present = zk_checkpoint_reading(change->znode);
        if (reading_is_unanswered(change->present))
            report(STATUS_STORE, "%s", change->present.error);
        else if (objection != NULL)
            refuse(change->record, "%s", objection);
    }
    if (answered && live->child_count > 0)
        target->collector = live->children[0];
    else if (answered && zk_read_failure(live).error != NULL && status_worst() != STATUS_STORE)
        target->collector = "or may be: LIVEINSTANCES cannot be read";
}

void znodes_inspect(const struct plan *plan, int64_t deadline)
{
    for (size_t i = 0; i < plan->target_count; i++)
        if (plan->targets[i]->store == STORE_ZK)
            ask(plan->targets[i], deadline);
    for (size_t i = 0; i < plan->target_count; i++) {
        if (plan->targets[i]->store != STORE_ZK)
            continue;
        zk_await(plan->targets[i]->cluster->job);
        take_answers(plan->targets[i]);
    }
}

/* The deepest node above `path` that exists. New nodes in between take its ACL too. */
static const struct zk_read *ancestor_of(const struct cluster *cluster, const char *path)
{
    const struct zk_read *nearest = cluster->nodes[ROOT_PARENT_NODE];
    for (size_t i = 0; i < ROOT_PARENT_NODE; i++) {
        const struct zk_read *node = cluster->nodes[i];
        if (exists(node) && text_starts(path, node->path) && path[strlen(node->path)] == '/')
            nearest = node;
    }
    return nearest;
}

static bool add_create(const struct target *target, struct zk_job *transaction, const char *path,
                       const struct buffer *data)
{
    const struct zk_read *ancestor = ancestor_of(target->cluster, path);
    if (ancestor->acl == NULL) {
        report(STATUS_STORE, "cannot copy the ACL of %s at %s to a new node: %s", ancestor->path,
               target->hosts, zk_no_auth_advice());
        return false;
    }
    zk_job_write(transaction, (struct zk_write){ZK_CREATE, path, data, .acl = ancestor->acl});
    return true;
}

static bool draft_skeleton(const struct target *target, struct zk_job *transaction)
{
    struct cluster *cluster = target->cluster;
    const char *name = text_after_slash(target->path);
    for (size_t i = 0; i < COUNT(skeleton); i++) {
        const struct zk_read *node = cluster->nodes[i];
        if (skeleton[i].content == CLUSTER_CONFIG)
            helix_encode_empty(name, NULL, &cluster->contents[i]);
        if (skeleton[i].content == HISTORY)
            helix_encode_empty("HISTORY", name, &cluster->contents[i]);
        /* A collector may be deleting the partial root just now. */
        if (node->result == ZK_OK)
            zk_job_write(transaction,
                         (struct zk_write){ZK_CHECK, node->path, .version = ZK_ANY_VERSION});
        if (!exists(node) && !add_create(target, transaction, node->path, &cluster->contents[i]))
            return false;
    }
    return true;
}

static bool draft_change(struct change *change, struct zk_job *transaction, bool *has_parent)
{
    const struct target *target = change->target;
    const struct zk_read *znode = change->znode;
    bool removes = change->checkpoint == NO_CHECKPOINT;
    if (!removes)
        helix_encode(change->record->aggregator, znode->data, znode->length, change->checkpoint,
                     &change->encoded);
    if (exists(znode))
        zk_job_write(transaction, (struct zk_write){removes ? ZK_DELETE : ZK_SET, znode->path,
                                                    &change->encoded, znode->version});
    if (exists(znode) || removes)
        return true;
    *has_parent = *has_parent || add_create(target, transaction,
                                            target->cluster->nodes[CHECKPOINTS_NODE]->path, NULL);
    return *has_parent && add_create(target, transaction, znode->path, &change->encoded);
}

void znodes_draft(const struct target *target, struct zk_job *transaction)
{
    bool sound = first_missing(target->cluster) == NULL || draft_skeleton(target, transaction);
    bool has_parent = exists(target->cluster->nodes[CHECKPOINTS_NODE]);
    for (size_t i = 0; i < AGGREGATOR_COUNT && sound; i++)
        sound = target->changes[i] == NULL ||
                draft_change(target->changes[i], transaction, &has_parent);
}
