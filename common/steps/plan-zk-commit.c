/* One transaction for each ensemble, and finding out what became of it. */
#include "plan.h"

struct transaction {
    struct zk_job *job;
    struct zk_job *read_back; /* NULL unless the job was left in doubt */
};

enum finding { APPLIED, NOT_APPLIED, UNKNOWN };

static struct transaction *transactions;
static size_t transaction_count;

static struct zk_job *job_for(const char *hosts)
{
    for (size_t i = 0; i < transaction_count; i++)
        if (strcmp(transactions[i].job->hosts, hosts) == 0)
            return transactions[i].job;
    struct zk_job *job = zk_job_new(hosts);
    job->rehearsal = option_given(OPTION_DRY_RUN) != NULL;
    transactions = array_grow(transactions, transaction_count, sizeof *transactions);
    transactions[transaction_count++] = (struct transaction){.job = job};
    return job;
}

void znodes_prepare(const struct plan *plan)
{
    for (size_t i = 0; i < plan->target_count; i++)
        if (plan->targets[i]->store == STORE_ZK)
            znodes_draft(plan->targets[i], job_for(plan->targets[i]->hosts));
    for (size_t i = 0; i < transaction_count; i++)
        if (!zk_job_fits(transactions[i].job))
            report(STATUS_ATTENTION,
                   "the writes to %s are over ZooKeeper's limit of 1 MiB; write fewer at once",
                   transactions[i].job->hosts);
}

static struct zk_job *read_back(const struct zk_job *job, int64_t deadline)
{
    struct zk_job *reads = zk_job_new(job->hosts);
    for (size_t i = 0; i < job->write_count; i++)
        zk_job_read(reads, ZK_DATA, job->writes[i].path);
    zk_submit(reads, deadline);
    return reads;
}

static enum finding finding_of(const struct zk_write *write, const struct zk_read *read)
{
    if (read->result == ZK_NO_NODE)
        return write->kind == ZK_CREATE   ? NOT_APPLIED
               : write->kind == ZK_DELETE ? APPLIED
                                          : UNKNOWN;
    if (read->result != ZK_OK)
        return UNKNOWN;
    if (write->kind != ZK_CREATE && read->version == write->version)
        return NOT_APPLIED;
    size_t length = write->data != NULL ? write->data->length : 0;
    bool is_ours = write->kind != ZK_DELETE && read->length == length &&
                   (length == 0 || memcmp(read->data, write->data->bytes, length) == 0);
    return is_ours ? APPLIED : UNKNOWN;
}

/* It was all or nothing, so one node that is as it was speaks for the rest. */
static enum finding finding_of_all(const struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    if (transaction->read_back->outcome != ZK_ANSWERED)
        return UNKNOWN;
    enum finding overall = APPLIED;
    for (size_t i = 0; i < job->write_count && overall != NOT_APPLIED; i++) {
        if (job->writes[i].kind == ZK_CHECK)
            continue;
        enum finding finding = finding_of(&job->writes[i], transaction->read_back->reads[i]);
        overall = finding != APPLIED ? finding : overall;
    }
    return overall;
}

static bool settle_doubt(const struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    const struct zk_job *reads = transaction->read_back;
    zk_await(reads);
    enum finding finding = finding_of_all(transaction);
    if (finding == APPLIED)
        report(STATUS_OK, "%s during the write, but reading back shows that it was applied",
               job->error);
    else if (finding == NOT_APPLIED)
        report(STATUS_STORE, "%s, and reading back shows that nothing was written; run this again",
               job->error);
    else
        report(STATUS_STORE,
               "the outcome of the write to %s is unknown: it was sent but not answered (%s); look "
               "with ckpt-status before you run this again",
               job->hosts, reads->error != NULL ? reads->error : "another writer came after it");
    return finding == APPLIED;
}

static bool was_applied(const struct transaction *transaction)
{
    const struct zk_job *job = transaction->job;
    if (job->write_count == 0 || (job->outcome == ZK_ANSWERED && job->result == ZK_OK))
        return true;
    if (job->outcome == ZK_IN_DOUBT)
        return settle_doubt(transaction);
    const char *what = scratch_format("nothing was written to %s", job->hosts);
    if (job->outcome != ZK_ANSWERED)
        report(STATUS_STORE, "%s: %s", what, job->error);
    else if (job->result == ZK_CONFLICT || job->result == ZK_NO_NODE)
        report(STATUS_ATTENTION,
               "%s: a znode changed after it was read; look again with ckpt-status", what);
    else if (job->result == ZK_NO_AUTH)
        report(STATUS_STORE, "%s: a znode may not be changed, as %s", what, zk_no_auth_advice());
    else
        report(STATUS_STORE, "%s: %s; look at the znodes with zkCli.sh", what, job->reason);
    return false;
}

/* No transaction waits on another ensemble to be read back: the deadline is shared. */
static void await_all(int64_t deadline)
{
    for (bool pending = true; pending;) {
        pending = false;
        for (size_t i = 0; i < transaction_count; i++) {
            struct transaction *one = &transactions[i];
            if (one->job->outcome == ZK_IN_DOUBT && one->read_back == NULL)
                one->read_back = read_back(one->job, deadline);
            pending = pending || (one->job->write_count > 0 && one->job->outcome == ZK_PENDING);
        }
        if (pending)
            zk_wait(NULL, 0, -1);
    }
}

void znodes_commit(const struct plan *plan, int64_t deadline)
{
    for (size_t i = 0; i < transaction_count; i++)
        if (transactions[i].job->write_count > 0)
            zk_submit(transactions[i].job, deadline);
    await_all(deadline);
    for (size_t i = 0; i < transaction_count; i++) {
        if (!was_applied(&transactions[i]))
            continue;
        for (size_t j = 0; j < plan->change_count; j++)
            if (text_same(plan->changes[j]->target->hosts, transactions[i].job->hosts))
                plan->changes[j]->written = true;
    }
}
