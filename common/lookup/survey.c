/* Which reads a survey sends, and when. */
#include "survey.h"

/* A partition has no owner for about 0.3 s while Helix hands it to a collector that has joined. */
enum { HANDOVER_PATIENCE = SECOND, HANDOVER_POLL = 100 };

static void enlist(struct surveys *surveys, struct survey *survey)
{
    survey->stage = STAGE_UNSENT;
    array_add(surveys->open, surveys->open_count, survey);
}

static struct survey *survey_for(struct surveys *surveys, const struct record *record)
{
    const char *zk = record_text(record, FIELD_ZK);
    const char *znode = record_text(record, FIELD_ZNODE);
    size_t root_length = aggregator_root_length(record->aggregator, znode);
    const char *root = scratch_copy(znode, root_length);
    /* A znode that is not under a Helix root shares its survey with no other. */
    const char *key =
        scratch_format("%s\n%s", zk, root_length > 0 ? root : scratch_format("\n%s", znode));
    struct survey *survey = index_find(&surveys->unsent, key);
    if (survey != NULL)
        return survey;
    root = root_length > 0 ? scratch_format("%s%s", ensemble_chroot(zk), root) : "";
    struct zk_job *job = zk_job_new(ensemble_hosts(zk));
    survey = allocated(struct survey, .key = text_keep(key), .root = text_keep(root), .job = job);
    job->watch = surveys->mode == LOOKUP_WATCH;
    if (root_length > 0) {
        survey->view = zk_job_read(job, ZK_DATA, scratch_format("%s" EXTERNAL_VIEW_PATH, root));
        survey->live =
            zk_job_read(job, ZK_CHILDREN, scratch_format("%s" LIVE_INSTANCES_PATH, root));
        survey->listings[SKELETON_ROOT] = zk_job_read(job, ZK_CHILDREN, root);
    }
    index_add(&surveys->unsent, survey);
    enlist(surveys, survey);
    return survey;
}

struct survey *survey_join(struct surveys *surveys, const struct record *record)
{
    struct survey *survey = survey_for(surveys, record);
    struct question *question = &survey->questions[aggregator_index(record->aggregator)];
    int64_t interval = record_number(record, FIELD_INTERVAL, 0);
    if (question->value == NULL || interval < question->interval)
        question->interval = interval;
    if (question->value == NULL)
        question->value =
            zk_job_read(survey->job, ZK_DATA,
                        scratch_format("%s%s", ensemble_chroot(record_text(record, FIELD_ZK)),
                                       record_text(record, FIELD_ZNODE)));
    survey->members++;
    return survey;
}

static void forget_follow_up(struct survey *survey)
{
    if (survey->follow_up != NULL)
        zk_job_free(survey->follow_up);
    survey->follow_up = NULL;
    survey->ideal = survey->instances = NULL;
    for (size_t node = SKELETON_ROOT + 1; node < SKELETON_COUNT; node++)
        survey->listings[node] = NULL;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        survey->questions[i].live_node = NULL;
}

void survey_leave(struct survey *survey)
{
    if (--survey->members > 0)
        return;
    forget_follow_up(survey);
    zk_job_free(survey->job);
    free(survey->key);
    free(survey->root);
    free(survey->missing);
    free(survey);
}

static bool may_be_in_handover(const struct survey *survey)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (survey->questions[i].value != NULL && text_same(survey->questions[i].owner, NO_OWNER))
            return survey->live->child_count > 0;
    return false;
}

static void follow_up_question(struct survey *survey, struct question *question)
{
    bool is_stored = question->reading.state == STATE_OK;
    if (question->owner == NULL || text_same(question->owner, NO_OWNER) ||
        !forecast_needs_since(question->reading.checkpoint,
                              is_stored ? question->reading.mtime : NO_TIME, survey->view->mtime,
                              question->interval))
        return;
    question->live_node =
        zk_job_read(survey->follow_up, ZK_EXISTS, path_join(survey->live->path, question->owner));
    if (survey->ideal != NULL)
        return;
    survey->ideal = zk_job_read(survey->follow_up, ZK_EXISTS,
                                scratch_format("%s" IDEAL_STATE_PATH, survey->root));
    survey->instances =
        zk_job_read(survey->follow_up, ZK_CHILDREN, path_join(survey->root, "INSTANCES"));
}

/* The deeper levels of the skeleton matter only to a collector that starts. */
static void list_deeper_levels(struct survey *survey)
{
    for (size_t node = 0; node < SKELETON_COUNT; node++) {
        size_t parent = skeleton_parent(node);
        if (survey->listings[parent] == NULL)
            survey->listings[parent] =
                zk_job_read(survey->follow_up, ZK_CHILDREN, skeleton_path(parent, survey->root));
    }
}

static void draft_follow_up(struct survey *survey, bool expects_start)
{
    struct zk_job *job = survey->follow_up = zk_job_new(survey->job->hosts);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (survey->questions[i].value != NULL)
            follow_up_question(survey, &survey->questions[i]);
    bool has_root = *survey->root != '\0' && survey->listings[SKELETON_ROOT]->result != ZK_NO_NODE;
    if (has_root && (expects_start || survey->live->child_count == 0))
        list_deeper_levels(survey);
    survey->first_chroot_read = job->read_count;
    if (has_root || *survey->root == '\0')
        return;
    for (const char *end = survey->root; (end = strchr(end + 1, '/')) != NULL;)
        zk_job_read(job, ZK_EXISTS, scratch_copy(survey->root, (size_t)(end - survey->root)));
}

static enum stage take_answers(struct surveys *surveys, struct survey *survey, int64_t now)
{
    if (survey->job->outcome != ZK_ANSWERED)
        return STAGE_DONE;
    survey_take_findings(survey);
    if (survey->patient_until == NO_TIME)
        survey->patient_until =
            smaller(now + HANDOVER_PATIENCE, now + (survey->deadline - now) / 2);
    survey->ask_again_at = now + HANDOVER_POLL;
    if (may_be_in_handover(survey) && survey->ask_again_at <= survey->patient_until)
        return STAGE_WAITING;
    draft_follow_up(survey, surveys->mode == LOOKUP_BEFORE_START);
    if (survey->follow_up->read_count == 0)
        return STAGE_DONE;
    zk_submit(surveys->zk, survey->follow_up, survey->deadline);
    return STAGE_FOLLOWING_UP;
}

static void advance(struct surveys *surveys, struct survey *survey, int64_t now)
{
    if (survey->stage == STAGE_UNSENT) {
        if (survey->round == 0)
            index_remove(&surveys->unsent, survey);
        forget_follow_up(survey);
        survey->deadline = now + surveys->timeout;
        survey->patient_until = NO_TIME;
    }
    if (survey->stage == STAGE_UNSENT ||
        (survey->stage == STAGE_WAITING && now >= survey->ask_again_at)) {
        zk_submit(surveys->zk, survey->job, survey->deadline);
        survey->stage = STAGE_ASKED;
    }
    if (survey->stage == STAGE_ASKED && survey->job->outcome != ZK_PENDING)
        survey->stage = take_answers(surveys, survey, now);
    if (survey->stage == STAGE_FOLLOWING_UP && survey->follow_up->outcome != ZK_PENDING)
        survey->stage = STAGE_DONE;
}

int surveys_advance(struct surveys *surveys)
{
    size_t mark = scratch_mark();
    int64_t now = zk_clock(surveys->zk);
    int limit = -1;
    size_t count = surveys->open_count;
    surveys->open_count = 0;
    for (size_t i = 0; i < count; i++, scratch_release(mark)) {
        struct survey *survey = surveys->open[i];
        advance(surveys, survey, now);
        if (survey->stage == STAGE_WAITING)
            limit = HANDOVER_POLL;
        survey->round += survey->stage == STAGE_DONE;
        if (survey->stage == STAGE_DONE)
            survey_find_missing(survey);
        else
            surveys->open[surveys->open_count++] = survey;
    }
    return surveys->open_count < count ? 0 : limit;
}

void survey_refresh(struct surveys *surveys, struct survey *survey)
{
    if (survey->stage == STAGE_DONE && zk_job_outdated(survey->job))
        enlist(surveys, survey);
}
