/* Reading, changing and copying a record. */
#include "record.h"

const char *record_text(const struct record *record, enum field field)
{
    if (!record_has(record, field))
        return NULL;
    if (fields[field].kind == KIND_WORD)
        return field_word(field, record->values[field].number);
    return record->values[field].text;
}

void record_set_text(struct record *record, enum field field, const char *text)
{
    record->values[field].text = text;
    record->present = text != NULL ? record->present | BIT(field) : record->present & ~BIT(field);
}

void record_set_aggregator(struct record *record, const struct aggregator *aggregator)
{
    record->aggregator = aggregator;
    record_set_text(record, FIELD_NAME, aggregator->name);
}

void record_set_reading(struct record *record, enum store source, struct reading reading)
{
    bool has_value = reading.checkpoint != NO_CHECKPOINT;
    record_drop(record, ANSWER_FIELDS & ~OWNER_FIELDS);
    record_set(record, FIELD_STATE, reading.state);
    record_set_fault(record,
                     reading.reason != REASON_NONE ? reading.reason : healths[reading.state].reason,
                     reading.error);
    /* ckpt-set takes -1 as "remove it", so that is never printed for a value that is unknown. */
    if (has_value || reading.state == STATE_ABSENT)
        record_set(record, FIELD_CHECKPOINT, reading.checkpoint);
    if (!has_value && reading.state != STATE_MALFORMED)
        return;
    record_set(record, FIELD_SOURCE, source);
    if (reading.mtime != NO_TIME)
        record_set(record, FIELD_MTIME, reading.mtime);
}

void record_set_cycle(struct record *record, int64_t due, struct cycle cycle)
{
    record_set(record, FIELD_DUE, due);
    record_set(record, FIELD_VERDICT, cycle.verdict);
    if (cycle.has_window) {
        record_set(record, FIELD_START, cycle.start);
        record_set(record, FIELD_END, cycle.end);
    }
    record_set(record, FIELD_NEXT, cycle.next);
    record_set(record, FIELD_SKIPPED, cycle.skipped);
}

void record_set_reason(struct record *record, enum reason reason)
{
    record_set(record, FIELD_REASON, reason);
    if (reason == REASON_NONE)
        record_drop(record, BIT(FIELD_REASON));
}

void record_set_fault(struct record *record, enum reason reason, const char *error)
{
    record_set_reason(record, reason);
    record_set_text(record, FIELD_ERROR, error);
    record->has_new_error = error != NULL;
}

const char *record_tag(const struct record *record, const char *key)
{
    for (size_t i = 0; i < record->tag_count; i++)
        if (strcmp(record->tags[i].key, key) == 0)
            return record->tags[i].value;
    return NULL;
}

struct schedule record_schedule(const struct record *record)
{
    return (struct schedule){record->values[FIELD_INTERVAL].number,
                             record->values[FIELD_CUTOFF].number};
}

struct fill_rule record_fill_rule(const struct record *record)
{
    struct schedule schedule = record_schedule(record);
    return (struct fill_rule){
        .aggregator = record->aggregator,
        .interval = schedule.interval,
        .cutoff = schedule.cutoff,
        .ttl = record_number(record, FIELD_SAFE_TTL, record_number(record, FIELD_TTL, 0)),
        .is_enabled = !record_is(record, FIELD_ENABLED, false),
        .uses_group_by = !record_is(record, FIELD_GROUP_BY, false),
    };
}

/* From 2.7 on, the cycle at start-up does nothing on ZooKeeper: Helix has yet to assign it. */
int64_t record_start_wait(const struct record *record)
{
    bool on_files = record_is(record, FIELD_STORE, STORE_FILE);
    return record_number(record, FIELD_START_DELAY,
                         on_files ? 0 : record_schedule(record).interval);
}

bool record_is_unowned(const struct record *record)
{
    return text_same(record_text(record, FIELD_OWNER), NO_OWNER);
}

static bool holds_text(const struct record *record, enum field field)
{
    return record_has(record, field) && fields[field].kind == KIND_TEXT;
}

static const char *pack(char **space, const char *text)
{
    char *start = *space;
    *space = stpcpy(start, text) + 1;
    return start;
}

struct record *record_copy(const struct record *record)
{
    size_t size = sizeof *record + record->tag_count * sizeof(struct tag);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (holds_text(record, field))
            size += strlen(record->values[field].text) + 1;
    for (size_t i = 0; i < record->tag_count; i++)
        size += strlen(record->tags[i].key) + strlen(record->tags[i].value) + 2;

    struct record *copy = resize(NULL, 1, size);
    struct tag *tags = (struct tag *)(copy + 1);
    char *space = (char *)(tags + record->tag_count);
    *copy = *record;
    copy->tags = tags;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (holds_text(record, field))
            copy->values[field].text = pack(&space, record->values[field].text);
    for (size_t i = 0; i < record->tag_count; i++) {
        tags[i].key = pack(&space, record->tags[i].key);
        tags[i].value = pack(&space, record->tags[i].value);
    }
    return copy;
}

const char *record_cluster(const struct record *record)
{
    const char *znode = record_text(record, FIELD_ZNODE);
    size_t length = znode != NULL ? aggregator_root_length(record->aggregator, znode) : 0;
    return length > 0 ? scratch_copy(znode + 1, length - 1) : "";
}

const char *record_directory(const struct record *record)
{
    const char *file = record_text(record, FIELD_FILE);
    return file != NULL ? path_directory(file) : "";
}

bool record_is_in_zk(const struct record *record)
{
    return record_has(record, FIELD_ZK) && !record_is(record, FIELD_STORE, STORE_FILE);
}

const char *record_location(const struct record *record)
{
    if (!record_is_in_zk(record))
        return record_directory(record);
    /* The first host is enough to name an ensemble. */
    const char *zk = record_text(record, FIELD_ZK);
    const char *cluster = record_cluster(record);
    bool is_usual = strcmp(cluster, DEFAULT_CLUSTER) == 0;
    return scratch_format("%.*s%s%s%s", (int)strcspn(zk, ",/"), zk, ensemble_chroot(zk),
                          is_usual ? "" : "/", is_usual ? "" : cluster);
}

const char *record_place(const struct record *record)
{
    struct buffer place = {0};
    for (size_t i = 0; i < record->tag_count; i++) {
        buffer_add_item(&place, " ", record->tags[i].key);
        buffer_add_byte(&place, '=');
        buffer_add_text(&place, record->tags[i].value);
    }
    const char *location = record_location(record);
    buffer_add_item(&place, *location != '\0' ? " " : "", location);
    return buffer_to_scratch(&place);
}
