/* The values that a record's fields take, whichever syntax they come in. */
#include "parse.h"

/* A record that was saved before these were fields may have tags of the same names. */
#define VERSION_2_FIELDS (BIT(FIELD_HEALTH) | BIT(FIELD_DUE) | BIT(FIELD_SINCE) | BIT(FIELD_ALIAS))
#define VERSION_3_FIELDS                                                                           \
    (BIT(FIELD_REASON) | BIT(FIELD_SEVERITY) | BIT(FIELD_FILLABLE) |                               \
     BIT_RANGE(FIELD_SAFE_FROM, FIELD_SAFE_UNTIL) | BIT(FIELD_START_DELAY) | BIT(FIELD_PID_FILE))
#define VERSION_4_FIELDS                                                                           \
    (BIT(FIELD_CHANGED) | BIT(FIELD_CLOCK_WAS) | BIT(FIELD_SAFE_TTL) | BIT(FIELD_GROUP_BY))
#define FIELDS_AFTER_VERSION_2 (VERSION_3_FIELDS | VERSION_4_FIELDS)

/* A whole path says where to look, too. */
static void adopt_path(struct record *record, const char *name)
{
    if (aggregator_root_length(record->aggregator, name) > 0 && !record_has(record, FIELD_ZNODE))
        record_set_text(record, FIELD_ZNODE, name);
    if (strcmp(text_after_slash(name), record->aggregator->file_name) == 0 &&
        !record_has(record, FIELD_FILE))
        record_set_text(record, FIELD_FILE, name);
}

bool record_parse_name(const char *name, struct record *record, struct fault *fault)
{
    /* A record saved as CSV would pass for a path, as its last field ends in a file's name. */
    if (strchr(name, '=') != NULL && strpbrk(name, ",;") != NULL)
        return fault_set(fault, "commas or semicolons stand between the fields; use tabs");
    const struct aggregator *aggregator = aggregator_find(name);
    if (aggregator == NULL && !is_aggregator_name(name))
        return fault_set(fault, "unknown aggregator '%.80s'; give all, or one of %s", name,
                         aggregators_listed(UINT64_MAX));
    if (aggregator != NULL)
        record_set_aggregator(record, aggregator);
    if (aggregator != NULL && strchr(name, '/') != NULL)
        adopt_path(record, name);
    return true;
}

static bool set_number(struct draft *draft, enum field field, const char *value)
{
    static const char *const units[] = {[KIND_TIME] = "epoch milliseconds",
                                        [KIND_DURATION] = "milliseconds",
                                        [KIND_COUNT] = "a whole number"};
    const struct field_spec *spec = &fields[field];
    int64_t number = 0;
    if (!integer_parse(value, strlen(value), &number) &&
        (spec->kind != KIND_TIME || !time_parse(value, clock_now(), &number, NULL)))
        return fault_set(draft->fault, "bad %s '%.80s': not a 64-bit integer; give %s", spec->key,
                         value, units[spec->kind]);
    if (field == FIELD_INTERVAL && number <= 0)
        return fault_set(draft->fault,
                         "bad interval '%s': it is not positive; give milliseconds above 0", value);
    record_set(draft->record, field, number);
    return true;
}

static bool set_word(struct draft *draft, enum field field, const char *value)
{
    for (int64_t word = 0; field_word(field, word) != NULL; word++) {
        if (same_in_any_case(field_word(field, word), value)) {
            record_set(draft->record, field, word);
            return true;
        }
    }
    const char *const *words = fields[field].words;
    return fault_set(draft->fault, "bad %s '%.80s'; give %s", fields[field].key, value,
                     words != NULL ? words_listed(words) : "one that ckpt(7) lists");
}

static bool set_field(struct draft *draft, enum field field, const char *value)
{
    enum field_kind kind = fields[field].kind;
    if (field == FIELD_NAME)
        return record_parse_name(value, draft->record, draft->fault);
    if (kind != KIND_TEXT && kind != KIND_WORD)
        return set_number(draft, field, value);
    if (*value == '\0')
        return true;
    if (kind == KIND_WORD)
        return set_word(draft, field, value);
    /* The alias follows from the name, so anything but a short name was meant as a tag. */
    const struct aggregator *named = field == FIELD_ALIAS ? aggregator_find(value) : NULL;
    if (field == FIELD_ALIAS && (named == NULL || !text_same(value, named->short_name)))
        return fault_set(draft->fault, "bad alias '%.80s': it is not a short name; rename the tag",
                         value);
    record_set_text(draft->record, field, value);
    return true;
}

static bool add_tag(struct draft *draft, const char *key, const char *value)
{
    array_add(draft->parser->tags, draft->record->tag_count, (struct tag){key, value});
    draft->record->tags = draft->parser->tags;
    return true;
}

bool draft_add(struct draft *draft, enum field field, const char *key, const char *value)
{
    if (field == FIELD_COUNT)
        return add_tag(draft, key, value);
    /*
     * An older release may have saved a tag whose name is now a field's. It printed its tags after
     * all the answers, so such a key that comes out of the fields' order is one of those tags.
     */
    uint64_t newer =
        draft->is_printed ? BIT(field) & (VERSION_2_FIELDS | FIELDS_AFTER_VERSION_2) : 0;
    if ((newer & FIELDS_AFTER_VERSION_2) == 0 || field >= draft->likely) {
        if ((draft->seen & BIT(field)) != 0)
            return fault_set(
                draft->fault,
                "%s is given twice; keep one, and put each record on a line of its own",
                fields[field].key);
        if (set_field(draft, field, value)) {
            draft->seen |= BIT(field);
            draft->likely = field + 1;
            return true;
        }
    }
    struct index *texts = &draft->parser->texts;
    return newer != 0 && add_tag(draft, index_intern(texts, scratch_format("tag_%s", key)),
                                 index_intern(texts, value));
}

static bool tags_are_sound(const struct record *record, struct fault *fault)
{
    struct tag *sorted = resize(NULL, record->tag_count, sizeof *sorted);
    memcpy(sorted, record->tags, record->tag_count * sizeof *sorted);
    sort_by_key(sorted, record->tag_count, sizeof *sorted);
    bool sound = true;
    for (size_t i = 0; sound && i < record->tag_count; i++) {
        const char *key = sorted[i].key;
        if (i > 0 && strcmp(sorted[i - 1].key, key) == 0)
            sound = fault_set(fault, "%.80s is given twice; keep one", key);
        else if (!text_is_plain(key) || strpbrk(key, " =") != NULL || strchr("#\"", *key) != NULL)
            sound = fault_set(fault,
                              "the key '%.80s' holds a blank, a backslash, or another byte that a "
                              "key cannot; rename it",
                              key);
    }
    free(sorted);
    return sound;
}

bool line_is_printed(const char *line)
{
    return text_starts(line, "name=Timeline");
}

bool record_parse(struct parser *parser, char *line, struct record *record, struct fault *fault)
{
    struct draft draft = {
        .parser = parser,
        .record = record,
        .fault = fault,
        .is_printed = line_is_printed(line) || text_starts(line, "{\"name\":\"Timeline"),
    };
    *record = (struct record){0};
    index_free(&parser->texts);
    if (!(*line == '{' ? parse_json(&draft, line) : parse_text(&draft, line)))
        return false;
    if ((draft.seen & BIT(FIELD_NAME)) == 0)
        return fault_set(
            fault, "the record has no name; start it with name=AGGREGATOR, or write NAME TIME");
    return record->tag_count == 0 || tags_are_sound(record, fault);
}
