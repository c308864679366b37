/* The ZooKeeper step: many records are asked about at once, and answered in input order. */
#include "survey.h"

/* Bounds memory. It is also how far the others can get ahead of an ensemble that is silent. */
enum { ENTRIES_MAX = 8192 };

struct entry {
    struct entry *next; /* in the queue */
    struct record *record;
    struct survey *survey; /* NULL where ZooKeeper is not in use */
    bool queued;
    unsigned round;       /* of the answer that was last looked at; 0 for none */
    uint64_t fingerprint; /* of the answer that was last given out */
};

struct lookup {
    struct input *input;
    struct surveys surveys;
    struct entry *first, *last; /* the queue of records that wait for their turn to be given out */
    size_t queued_count;
    struct entry *lent; /* the one that the caller's record borrows from */
    struct entry **watched;
    size_t watched_count;
    int wait_limit;
};

struct lookup *lookup_open(struct input *input, enum lookup_mode mode)
{
    struct zk_settings settings = settings_for_zk(input->settings);
    return allocated(struct lookup, .input = input,
                     .surveys = {zk_open(settings), settings.timeout, mode});
}

static void enqueue(struct lookup *lookup, struct entry *entry)
{
    entry->next = NULL;
    entry->queued = true;
    *(lookup->first == NULL ? &lookup->first : &lookup->last->next) = entry;
    lookup->last = entry;
    lookup->queued_count++;
}

static bool is_watched(const struct lookup *lookup, const struct entry *entry)
{
    return entry->survey != NULL && lookup->surveys.mode == LOOKUP_WATCH;
}

static void admit(struct lookup *lookup, const struct record *record)
{
    struct entry *entry = allocated(struct entry, .record = record_copy(record));
    if (!record_is(record, FIELD_STORE, STORE_FILE) &&
        !record_is(record, FIELD_STATE, STATE_BAD_CONFIG))
        entry->survey = survey_join(&lookup->surveys, record);
    enqueue(lookup, entry);
    if (!is_watched(lookup, entry))
        return;
    if (lookup->watched_count == ENTRIES_MAX)
        die(STATUS_USAGE, "--watch: over the limit of %d records; watch fewer", ENTRIES_MAX);
    array_add(lookup->watched, lookup->watched_count, entry);
}

static void take_back_lent(struct lookup *lookup)
{
    struct entry *entry = lookup->lent;
    lookup->lent = NULL;
    if (entry == NULL || is_watched(lookup, entry))
        return;
    if (entry->survey != NULL)
        survey_leave(entry->survey);
    free(entry->record);
    free(entry);
}

static uint64_t fingerprint_of(const struct record *record)
{
    const char *owner = record_text(record, FIELD_OWNER);
    return text_hash(scratch_format("%d %" PRId64 " %" PRId64 " %s", record_reason(record),
                                    record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT),
                                    record_number(record, FIELD_MTIME, 0),
                                    owner != NULL ? owner : ""));
}

/* False where a watched record is as it was. */
static bool answer(struct lookup *lookup, struct entry *entry, struct record *record)
{
    *record = *entry->record;
    if (record_is(record, FIELD_STATE, STATE_BAD_CONFIG))
        return true;
    if (entry->survey == NULL) {
        record_drop(record, OWNER_FIELDS);
        record_set_reading(record, STORE_ZK, reading_failed(STATE_NO_ZK, NULL));
        return true;
    }
    survey_answer(entry->survey, record);
    if (!is_watched(lookup, entry))
        return true;
    uint64_t fingerprint = fingerprint_of(record);
    bool is_news = entry->round == 0 || fingerprint != entry->fingerprint;
    entry->round = entry->survey->round;
    entry->fingerprint = fingerprint;
    return is_news;
}

static struct entry *dequeue_if_answered(struct lookup *lookup)
{
    struct entry *entry = lookup->first;
    if (entry == NULL || (entry->survey != NULL && entry->survey->stage != STAGE_DONE))
        return NULL;
    lookup->first = entry->next;
    entry->queued = false;
    lookup->queued_count--;
    return entry;
}

/* Only a record with a fresh answer is queued, so a dead ensemble holds up no other's news. */
static bool requeue_watched(struct lookup *lookup)
{
    size_t before = lookup->queued_count;
    for (size_t i = 0; i < lookup->watched_count; i++) {
        struct entry *entry = lookup->watched[i];
        if (!entry->queued && entry->survey->stage == STAGE_DONE &&
            entry->survey->round != entry->round)
            enqueue(lookup, entry);
    }
    for (size_t i = 0; i < lookup->watched_count && lookup->queued_count == before; i++)
        survey_refresh(&lookup->surveys, lookup->watched[i]->survey);
    return lookup->queued_count > before;
}

static void wait_on_zk(void *context, struct pollfd *descriptors, size_t count, int limit)
{
    const struct lookup *lookup = context;
    if (lookup->wait_limit >= 0 && (limit < 0 || lookup->wait_limit < limit))
        limit = lookup->wait_limit;
    zk_wait(lookup->surveys.zk, descriptors, count, limit);
}

/* False when there will be nothing more. */
static bool make_progress(struct lookup *lookup)
{
    struct input *input = lookup->input;
    struct record record;
    bool has_room = !input->has_ended && lookup->queued_count < ENTRIES_MAX;
    enum arrival arrival = has_room ? input_poll(input, &record) : PAUSED;
    if (arrival == ARRIVED)
        admit(lookup, &record);
    if (arrival != PAUSED)
        return true;
    if (input->has_ended && lookup->first == NULL && lookup->watched_count == 0)
        return false;
    bool has_news = requeue_watched(lookup);
    lookup->wait_limit = surveys_advance(&lookup->surveys);
    /* A slow reader of our output, in the flush here or in our caller, must time nothing out. */
    zk_pause(lookup->surveys.zk);
    if (!has_news && lookup->wait_limit != 0)
        input_idle(input, has_room, wait_on_zk, lookup);
    zk_pause(lookup->surveys.zk);
    clock_tick();
    return true;
}

bool lookup_next(struct lookup *lookup, struct record *record)
{
    size_t mark = scratch_mark();
    for (bool has_more = true; has_more; scratch_release(mark)) {
        take_back_lent(lookup);
        lookup->lent = dequeue_if_answered(lookup);
        if (lookup->lent == NULL)
            has_more = make_progress(lookup);
        else if (answer(lookup, lookup->lent, record))
            return true;
    }
    if (lookup->surveys.mode == LOOKUP_WATCH && !lookup->input->had_fault)
        report(STATUS_ATTENTION, "--watch: no record's store is ZooKeeper, and files cannot be "
                                 "watched; use watch ckpt-status");
    return false;
}
