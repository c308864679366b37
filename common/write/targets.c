/* Which records are for the same store, however each of them spells it. */
#include "plan.h"

struct known_host {
    char *key;
    struct transaction *transaction;
};

/* The transaction of the ensemble that the first of these hosts belongs to; or NULL. */
static struct transaction *transaction_of(const struct plan *plan, const char *hosts)
{
    const struct known_host *known =
        index_find(&plan->transactions_by_host, text_lower(ensemble_next_host(&hosts)));
    struct transaction *transaction = known != NULL ? known->transaction : NULL;
    while (transaction != NULL && transaction->merged_into != NULL)
        transaction = transaction->merged_into;
    return transaction;
}

void note_ensemble(struct plan *plan, const char *zk)
{
    struct transaction *own = transaction_of(plan, zk);
    if (own == NULL) {
        own = allocate(1, sizeof *own);
        own->hosts = text_keep(ensemble_hosts(zk));
    }
    for (const char *host; (host = ensemble_next_host(&zk)) != NULL;) {
        struct transaction *found = transaction_of(plan, host);
        if (found == NULL)
            index_add(&plan->transactions_by_host,
                      allocated(struct known_host, text_keep(text_lower(host)), own));
        else if (found != own)
            found->merged_into = own;
    }
}

static struct target *target_of(struct plan *plan, const struct record *record)
{
    bool on_files = record_is(record, FIELD_STORE, STORE_FILE);
    const char *zk = record_text(record, FIELD_ZK);
    struct transaction *transaction = on_files ? NULL : transaction_of(plan, zk);
    const char *path = on_files
                           ? record_directory(record)
                           : scratch_format("%s/%s", ensemble_chroot(zk), record_cluster(record));
    const char *key = transaction != NULL ? scratch_format("%s%s", transaction->hosts, path)
                                          : file_identity(path);
    struct target *target = index_find(&plan->targets_by_key, key);
    if (target != NULL)
        return target;
    target = allocated(struct target, .key = text_keep(key),
                       .store = on_files ? STORE_FILE : STORE_ZK, .path = text_keep(path),
                       .record = record, .transaction = transaction, .directory.descriptor = -1);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        target->slots[i].present = reading_failed(STATE_UNREACHABLE, NULL);
    index_add(&plan->targets_by_key, target);
    array_add(plan->targets, plan->target_count, target);
    if (transaction != NULL && transaction->target_count == 0)
        array_add(plan->transactions, plan->transaction_count, transaction);
    if (transaction != NULL)
        array_add(transaction->targets, transaction->target_count, target);
    return target;
}

static bool agree_on(const struct record *one, const struct record *other, enum field field)
{
    return record_number(one, field, NO_TIME) == record_number(other, field, NO_TIME);
}

void find_targets(struct plan *plan)
{
    size_t mark = scratch_mark();
    size_t kept = 0;
    for (size_t i = 0; i < plan->change_count; i++, scratch_release(mark)) {
        struct change *change = plan->changes[i];
        const struct record *record = change->record;
        change->target = target_of(plan, record);
        struct slot *slot = slot_of(change);
        /*
         * A restore should cover all the aggregators. The repair of one malformed value also comes
         * from a lookup, but is not meant to.
         */
        if (change->is_copy && !record_is(record, FIELD_STATE, STATE_MALFORMED))
            change->target->is_restored = true;
        if (slot->change == NULL) {
            plan->changes[kept++] = slot->change = change;
            continue;
        }
        if (!agree_on(slot->change->record, record, FIELD_CHECKPOINT) ||
            !agree_on(slot->change->record, record, FIELD_EXPECT))
            plan_fail(plan, STATUS_USAGE, "%s: given twice for %s, with different values; keep one",
                      record->aggregator->short_name, record_place(record));
        free(change->record);
        free(change);
    }
    plan->change_count = kept;
}
