/* The ZooKeeper step: many records are asked about at once, and answered in input order. */
#include "steps.h"
#include "survey.h"

/* Bounds memory. It is also how far the others get ahead of an ensemble that is silent. */
enum { ENTRIES_MAX = 8192 };

struct entry {
    struct entry *next; /* in the queue */
    struct record *record;
    struct survey *survey; /* NULL where ZooKeeper is not in use */
    bool queued;
    unsigned round;       /* of the answer that was last looked at; 0 for none */
    uint64_t fingerprint; /* of the answer that was last given out */
};

static struct entry *first, *last;
static size_t queued_count;
static struct entry **watched;
static size_t watched_count;
static bool input_ended;

static bool is_watching(void)
{
    return option_given(OPTION_WATCH) != NULL;
}

static void enqueue(struct entry *entry)
{
    entry->next = NULL;
    entry->queued = true;
    *(first == NULL ? &first : &last->next) = entry;
    last = entry;
    queued_count++;
}

static void admit(const struct record *record)
{
    struct entry *entry = allocate(1, sizeof *entry);
    entry->record = record_copy(record);
    if (!record_is(record, FIELD_STORE, STORE_FILE))
        entry->survey = survey_join(record, is_watching());
    enqueue(entry);
    if (entry->survey == NULL || !is_watching())
        return;
    if (watched_count == ENTRIES_MAX)
        die(STATUS_USAGE, "--watch: over the limit of %d records; watch fewer", ENTRIES_MAX);
    watched = array_grow(watched, watched_count, sizeof(struct entry *));
    watched[watched_count++] = entry;
}

static void release(struct entry *entry)
{
    if (entry == NULL || (entry->survey != NULL && is_watching()))
        return;
    if (entry->survey != NULL)
        survey_leave(entry->survey);
    free(entry->record);
    free(entry);
}

static uint64_t fingerprint_of(const struct record *record)
{
    const char *owner = record_text(record, FIELD_OWNER);
    return text_hash(
        scratch_format("%s %" PRId64 " %" PRId64 " %s", record_text(record, FIELD_STATE),
                       record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT),
                       record_number(record, FIELD_MTIME, 0), owner != NULL ? owner : ""));
}

/* False where a watched record is as it was. */
static bool answer(struct entry *entry, struct record *record)
{
    *record = *entry->record;
    if (entry->survey == NULL) {
        record_drop(record, BIT(FIELD_OWNER));
        record_set_reading(record, STORE_ZK, reading_failed(STATE_NO_ZK, NULL));
        return true;
    }
    survey_answer(entry->survey, record);
    explain_reading(record);
    if (!is_watching())
        return true;
    uint64_t fingerprint = fingerprint_of(record);
    bool is_news = entry->round == 0 || fingerprint != entry->fingerprint;
    entry->round = survey_round(entry->survey);
    entry->fingerprint = fingerprint;
    return is_news;
}

static struct entry *dequeue_if_answered(void)
{
    struct entry *entry = first;
    if (entry == NULL || (entry->survey != NULL && survey_round(entry->survey) == 0))
        return NULL;
    first = entry->next;
    entry->queued = false;
    queued_count--;
    return entry;
}

/* Only a record with a fresh answer is queued, so a dead ensemble holds up no other's news. */
static bool requeue_watched(void)
{
    size_t before = queued_count;
    for (size_t i = 0; i < watched_count; i++) {
        unsigned round = survey_round(watched[i]->survey);
        if (!watched[i]->queued && round != 0 && round != watched[i]->round)
            enqueue(watched[i]);
    }
    for (size_t i = 0; i < watched_count && queued_count == before; i++)
        survey_refresh(watched[i]->survey);
    return queued_count > before;
}

/* False when there will be nothing more. */
static bool make_progress(void)
{
    struct record record;
    bool has_room = !input_ended && queued_count < ENTRIES_MAX;
    enum arrival arrival = has_room ? input_poll(&record) : PAUSED;
    if (arrival == ARRIVED)
        admit(&record);
    input_ended = input_ended || arrival == ENDED;
    if (arrival != PAUSED)
        return true;
    if (input_ended && first == NULL && watched_count == 0)
        return false;
    surveys_send();
    if (!requeue_watched())
        idle(has_room, zk_wait);
    clock_tick();
    return true;
}

bool lookup_next(struct record *record)
{
    static struct entry *lent;
    do {
        while (release(lent), (lent = dequeue_if_answered()) != NULL) {
            scratch_clear();
            if (answer(lent, record))
                return true;
        }
    } while (make_progress());
    if (is_watching() && input_failure() == NULL)
        report(STATUS_ATTENTION, "--watch: no record's store is ZooKeeper, and files cannot be "
                                 "watched; use watch ckpt-status");
    return false;
}
