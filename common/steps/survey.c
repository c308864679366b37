/* What ckpt-get asks ZooKeeper, and what the answers mean. */
#include "survey.h"

struct survey {
    struct survey *next; /* of those not yet sent */
    char *zk, *root;
    size_t members;
    unsigned round;
    struct zk_job *job;
    struct zk_read *values[AGGREGATOR_COUNT];
    struct zk_read *root_node, *view, *live; /* each may be NULL */
    unsigned owners_round;
    const char *owners[AGGREGATOR_COUNT];
};

static struct survey *unsent;

static struct zk_read *ask(struct survey *survey, enum zk_read_kind kind, const char *start,
                           const char *rest)
{
    return zk_job_read(survey->job, kind,
                       scratch_format("%s%s%s", ensemble_chroot(survey->zk), start, rest));
}

/* A znode that is not under a Helix root has no root to share, so `root` is then empty. */
static struct survey *survey_of(const char *zk, const char *root, bool watch)
{
    for (struct survey *survey = unsent; survey != NULL && *root != '\0'; survey = survey->next)
        if (strcmp(survey->zk, zk) == 0 && strcmp(survey->root, root) == 0)
            return survey;
    struct survey *survey = allocate(1, sizeof *survey);
    *survey = (struct survey){.next = unsent,
                              .zk = text_keep(zk),
                              .root = text_keep(root),
                              .job = zk_job_new(ensemble_hosts(zk))};
    survey->job->watch = watch;
    if (*root != '\0') {
        survey->view = ask(survey, ZK_DATA, root, EXTERNAL_VIEW_PATH);
        survey->live = ask(survey, ZK_CHILDREN, root, LIVE_INSTANCES_PATH);
    }
    unsent = survey;
    return survey;
}

struct survey *survey_join(const struct record *record, bool watch)
{
    const char *znode = record_text(record, FIELD_ZNODE);
    const char *root =
        scratch_format("%.*s", (int)aggregator_root_length(record->aggregator, znode), znode);
    struct survey *survey = survey_of(record_text(record, FIELD_ZK), root, watch);
    struct zk_read **value = &survey->values[aggregator_index(record->aggregator)];
    if (*value == NULL)
        *value = ask(survey, ZK_DATA, znode, "");
    if (survey->root_node == NULL && *root != '\0' && !record_has(record, FIELD_STORE))
        survey->root_node = ask(survey, ZK_EXISTS, root, "");
    survey->members++;
    return survey;
}

void survey_leave(struct survey *survey)
{
    if (--survey->members > 0)
        return;
    zk_job_free(survey->job);
    free(survey->zk);
    free(survey->root);
    free(survey);
}

static void submit(struct survey *survey)
{
    survey->round++;
    zk_submit(survey->job, zk_clock() + option_timeout());
}

void surveys_send(void)
{
    /* Oldest first, since the output waits for that one. */
    struct survey *oldest = NULL;
    while (unsent != NULL) {
        struct survey *survey = unsent;
        unsent = survey->next;
        survey->next = oldest;
        oldest = survey;
    }
    for (; oldest != NULL; oldest = oldest->next)
        submit(oldest);
}

void survey_refresh(struct survey *survey)
{
    if (zk_job_outdated(survey->job))
        submit(survey);
}

unsigned survey_round(const struct survey *survey)
{
    return survey->job->outcome != ZK_PENDING ? survey->round : 0;
}

static bool is_known(const struct zk_read *read)
{
    return read != NULL && zk_read_failure(read).error == NULL;
}

static const char *owner_of(struct survey *survey, const struct aggregator *aggregator)
{
    if (!is_known(survey->view) || !is_known(survey->live))
        return NULL;
    if (survey->owners_round != survey->round)
        helix_owners(survey->view->data, survey->view->length, survey->live->children,
                     survey->live->child_count, survey->owners);
    survey->owners_round = survey->round;
    return survey->owners[aggregator_index(aggregator)];
}

void survey_answer(struct survey *survey, struct record *record)
{
    const struct zk_read *value = survey->values[aggregator_index(record->aggregator)];
    record_drop(record, BIT(FIELD_OWNER));
    record_set_reading(record, STORE_ZK, zk_checkpoint_reading(value));
    if (survey->job->outcome != ZK_ANSWERED)
        return;
    bool has_root = survey->root_node != NULL && survey->root_node->result != ZK_NO_NODE;
    if (has_root || value->result == ZK_OK)
        record_set(record, FIELD_STORE, STORE_ZK);
    if (record_has(record, FIELD_STORE))
        record_set_text(record, FIELD_OWNER, owner_of(survey, record->aggregator));
}
