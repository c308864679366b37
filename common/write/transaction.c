/* One transaction for each ensemble, and finding out what became of it. */
#include "plan.h"

enum finding { AS_WANTED, AS_IT_WAS, UNKNOWN };

/* A transaction and its read-back both start by reading who is live at each target. */
static void add_live_reads(struct zk_job *job, const struct transaction *transaction)
{
    for (size_t i = 0; i < transaction->target_count; i++)
        zk_job_read(job, ZK_CHILDREN,
                    scratch_format("%s" LIVE_INSTANCES_PATH, transaction->targets[i]->path));
}

void transactions_prepare(struct plan *plan)
{
    size_t mark = scratch_mark();
    for (size_t i = 0; i < plan->transaction_count; i++) {
        struct transaction *transaction = plan->transactions[i];
        transaction->job = zk_job_new(transaction->hosts);
        transaction->job->rehearsal = plan->request.dry_run;
        for (size_t j = 0; j < transaction->target_count; j++, scratch_release(mark))
            znodes_draft(plan, transaction->targets[j]);
        add_live_reads(transaction->job, transaction);
        if (!zk_job_fits(transaction->job))
            plan_fail(plan, STATUS_ATTENTION,
                      "the writes to %s are over ZooKeeper's limit of 1 MiB; write fewer at once",
                      transaction->hosts);
    }
}

static void start_read_back(struct plan *plan, struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    transaction->read_back = zk_job_new(job->hosts);
    add_live_reads(transaction->read_back, transaction);
    for (size_t i = 0; i < job->write_count; i++)
        zk_job_read(transaction->read_back, ZK_DATA, job->writes[i].path);
    zk_submit(plan->zk, transaction->read_back, plan->deadline);
}

static enum finding finding_of(const struct zk_write *write, const struct zk_read *read)
{
    if (read->result == ZK_NO_NODE && write->kind == ZK_CREATE)
        return AS_IT_WAS;
    if (read->result == ZK_NO_NODE && write->kind == ZK_DELETE)
        return AS_WANTED;
    if (read->result != ZK_OK)
        return UNKNOWN;
    if (write->kind != ZK_CREATE && read->version == write->version)
        return AS_IT_WAS;
    size_t length = write->data != NULL ? write->data->length : 0;
    bool holds_ours = write->kind != ZK_DELETE && read->length == length &&
                      (length == 0 || memcmp(read->data, write->data->bytes, length) == 0);
    return holds_ours ? AS_WANTED : UNKNOWN;
}

/* The transaction was all or nothing, so if one node is unchanged, all of them are. */
static enum finding finding_of_all(const struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    struct zk_read **reads = transaction->read_back->reads + transaction->target_count;
    if (transaction->read_back->outcome != ZK_ANSWERED)
        return UNKNOWN;
    enum finding overall = AS_WANTED;
    for (size_t i = 0; i < job->write_count && overall != AS_IT_WAS; i++) {
        enum finding finding =
            job->writes[i].kind != ZK_CHECK ? finding_of(&job->writes[i], reads[i]) : AS_WANTED;
        if (finding != AS_WANTED)
            overall = finding;
    }
    return overall;
}

static bool settle_doubt(struct plan *plan, const struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    const struct zk_job *reads = transaction->read_back;
    zk_await(plan->zk, reads);
    enum finding finding = finding_of_all(transaction);
    /* ZooKeeper does not record which session changed a node. */
    if (finding == AS_WANTED)
        report(STATUS_OK,
               "%s during the write; reading back shows the wanted values, stored either by this "
               "run or by another writer of the same values",
               job->error);
    else if (finding == AS_IT_WAS)
        report(STATUS_STORE, "%s, and reading back shows that nothing was written; run this again",
               job->error);
    else
        report(STATUS_STORE,
               "the outcome of the write to %s is unknown: it was sent but not answered (%s); look "
               "with ckpt-status before you run this again",
               job->hosts, reads->error != NULL ? reads->error : "another writer came after it");
    return finding == AS_WANTED;
}

static bool has_succeeded(struct plan *plan, const struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    if (job->write_count == 0 || (job->outcome == ZK_ANSWERED && job->result == ZK_OK))
        return true;
    if (job->outcome == ZK_IN_DOUBT)
        return settle_doubt(plan, transaction);
    const char *what = scratch_format("nothing was written to %s", job->hosts);
    if (job->outcome != ZK_ANSWERED)
        report(STATUS_STORE, "%s: %s", what, job->error);
    else if (job->result == ZK_CONFLICT || job->result == ZK_NO_NODE)
        report(STATUS_ATTENTION,
               "%s: a znode changed after it was read; look again with ckpt-status", what);
    else if (job->result == ZK_NO_AUTH)
        report(STATUS_STORE, "%s: %s may not be changed, as %s", what, job->forbidding->path,
               zk_denial(job->forbidding));
    else
        report(STATUS_STORE, "%s: %s; look at the znodes with zkCli.sh", what, job->reason);
    return false;
}

/* The deadline is shared, so a read-back starts at once, and waits for no other ensemble. */
static void await_all(struct plan *plan)
{
    for (bool pending = true; pending;) {
        pending = false;
        for (size_t i = 0; i < plan->transaction_count; i++) {
            struct transaction *one = plan->transactions[i];
            if (one->job->outcome == ZK_IN_DOUBT && one->read_back == NULL)
                start_read_back(plan, one);
            pending = pending || (one->job->write_count > 0 && one->job->outcome == ZK_PENDING);
        }
        if (pending)
            zk_wait(plan->zk, NULL, 0, -1);
    }
}

static void mark_written(const struct transaction *transaction)
{
    const struct zk_job *last =
        transaction->read_back != NULL ? transaction->read_back : transaction->job;
    for (size_t i = 0; i < transaction->target_count; i++) {
        struct target *target = transaction->targets[i];
        if (target->collector == NULL && last->reads[i]->child_count > 0)
            target->newcomer = last->reads[i]->children[0];
        target->is_settled = true;
        for (size_t j = 0; j < AGGREGATOR_COUNT; j++)
            if (is_to_be_written(target->slots[j].change))
                target->slots[j].change->written = true;
    }
}

void transactions_commit(struct plan *plan)
{
    for (size_t i = 0; i < plan->transaction_count; i++)
        if (plan->transactions[i]->job->write_count > 0)
            zk_submit(plan->zk, plan->transactions[i]->job, plan->deadline);
    await_all(plan);
    for (size_t i = 0; i < plan->transaction_count; i++)
        if (has_succeeded(plan, plan->transactions[i]))
            mark_written(plan->transactions[i]);
}
