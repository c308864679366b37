/* One line of input: a record as the tools print it, or as people type it. */
#include "record.h"

#include <strings.h>

#define BLANKS " \t"
/* What stands between NAME and TIME, when they come from a person or a spreadsheet. */
#define SEPARATORS BLANKS ",;"
#define FILE_NAME_END "-checkpoint "
#define QUOTES "\"'"

struct parser {
    char *rest;
    bool tabbed;  /* so a blank can be part of a value */
    bool spaced;  /* the line has a blank that is not a tab */
    bool escaped; /* the line has a backslash */
    int64_t now;
    uint32_t seen;
    enum field likely;
    struct record *record;
    struct fault *fault;
};

static struct tag *tags;

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* The length of the key in "key=", or 0 where the text does not start like that. */
static size_t key_length(const char *text)
{
    size_t length = 0;
    while (text[length] != '=' && (unsigned char)text[length] > ' ')
        length++;
    return text[length] == '=' ? length : 0;
}

/* The first run of blanks before `end` that a field or a comment follows; else `end`. */
static char *next_field(char *text, char *end)
{
    while ((text += strcspn(text, BLANKS)) < end) {
        char *after = text + strspn(text, BLANKS);
        if (*after == '#' || *after == '\0' || key_length(after) > 0 || after >= end)
            return text;
        text = after;
    }
    return end;
}

/*
 * In a line with tabs, free text runs to the next tab. All else also ends at a blank that a
 * key follows, and so does a checkpoint's file name, since a tag is often added after it.
 */
static char *value_end(const struct parser *parser, enum field field, char *value)
{
    char *end = parser->spaced ? value + strcspn(value, BLANKS) : strchrnul(value, '\t');
    if (*end != ' ')
        return end;
    end = strchrnul(end, '\t');
    if (parser->tabbed && field == FIELD_FILE) {
        char *name = memmem(value, (size_t)(end - value), FILE_NAME_END, strlen(FILE_NAME_END));
        return name != NULL && memchr(name, '/', (size_t)(end - name)) == NULL
                   ? next_field(name, end)
                   : end;
    }
    bool free_text = field == FIELD_COUNT || field == FIELD_ERROR || field == FIELD_OWNER ||
                     field == FIELD_ZK || field == FIELD_ZNODE;
    return parser->tabbed && free_text ? end : next_field(value, end);
}

/* Ends the text that stops at `end`, and moves on to what follows it. */
static void cut(struct parser *parser, char *end)
{
    parser->rest = end + (*end != '\0');
    *end = '\0';
    while (is_blank(*parser->rest))
        parser->rest++;
}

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
    /* The whole line would pass for a path, as its last field ends in a file's name. */
    if (strchr(name, '=') != NULL && strpbrk(name, ",;") != NULL)
        return fault_set(fault, "commas or semicolons stand between the fields; use tabs");
    const struct aggregator *aggregator = aggregator_find(name);
    if (aggregator == NULL && strcasecmp(name, "all") != 0)
        return fault_set(fault,
                         "unknown aggregator '%.80s'; did you mean %s? ckpt-path lists all seven",
                         name, aggregator_nearest_name(name));
    if (aggregator != NULL)
        record_set_aggregator(record, aggregator);
    if (aggregator != NULL && strchr(name, '/') != NULL)
        adopt_path(record, name);
    return true;
}

static bool set_number(struct parser *parser, enum field field, const char *value, size_t length)
{
    const struct field_spec *spec = &fields[field];
    int64_t number = 0;
    if (!integer_parse(value, length, &number)) {
        struct fault ignored;
        if (spec->kind != KIND_TIME || !time_parse(value, parser->now, &number, &ignored))
            return fault_set(parser->fault, "bad %s '%.80s': not a 64-bit integer; give %s",
                             spec->key, value,
                             spec->kind == KIND_TIME       ? "epoch milliseconds"
                             : spec->kind == KIND_DURATION ? "milliseconds"
                                                           : "a whole number");
    }
    if (field == FIELD_INTERVAL && number <= 0)
        return fault_set(parser->fault,
                         "bad interval '%s': it is not positive; give milliseconds above 0", value);
    record_set(parser->record, field, number);
    return true;
}

static bool set_field(struct parser *parser, enum field field, const char *value, size_t length)
{
    const struct field_spec *spec = &fields[field];
    if ((parser->seen & BIT(field)) != 0)
        return fault_set(parser->fault,
                         "%s is given twice; keep one, and put each record on a line of its own",
                         spec->key);
    parser->seen |= BIT(field);
    parser->likely = field + 1;
    if (field == FIELD_NAME)
        return record_parse_name(value, parser->record, parser->fault);
    if (spec->kind != KIND_TEXT && spec->kind != KIND_WORD)
        return set_number(parser, field, value, length);
    if (length == 0)
        return true;
    if (field == FIELD_FILE && (parser->spaced || parser->escaped) &&
        strstr(text_after_slash(value), FILE_NAME_END) != NULL)
        return fault_set(parser->fault,
                         "text follows the file's name; write a tag as key=value, after a tab");
    if (spec->kind == KIND_TEXT) {
        record_set_text(parser->record, field, value);
        return true;
    }
    int word = word_find(spec->words, value);
    if (word < 0)
        return fault_set(parser->fault, "bad %s '%.80s'; give %s", spec->key, value,
                         words_listed(spec->words));
    record_set(parser->record, field, word);
    return true;
}

static bool take_field(struct parser *parser)
{
    char *key = parser->rest;
    size_t length = key_length(key);
    if (length == 0)
        return fault_set(parser->fault, "'%.*s' is not a field; write key=value",
                         (int)smaller((int64_t)strcspn(key, "\t"), 80), key);
    if (*key == '"')
        return fault_set(parser->fault, "the fields are in quotes; save them without");
    enum field field = field_find(key, length, parser->likely);
    char *value = key + length + 1;
    char *end = value_end(parser, field, value);
    key[length] = '\0';
    cut(parser, end);
    if (parser->escaped) {
        if (!unescape(value))
            return fault_set(parser->fault,
                             "bad escape in the field %.80s; write a backslash as \\\\", key);
        end = value + strlen(value);
    }
    if (field != FIELD_COUNT)
        return set_field(parser, field, value, (size_t)(end - value));
    struct record *record = parser->record;
    tags = array_grow(tags, record->tag_count, sizeof *tags);
    tags[record->tag_count++] = (struct tag){key, value};
    record->tags = tags;
    return true;
}

static char *strip(char *text, const char *unwanted)
{
    text += strspn(text, unwanted);
    for (char *end = text + strlen(text); end > text && strchr(unwanted, end[-1]) != NULL;)
        *--end = '\0';
    return text;
}

/* NAME, or NAME TIME, up to the first field. */
static bool take_typed(struct parser *parser)
{
    char *name = parser->rest;
    cut(parser, next_field(name, name + strlen(name)));
    name += strspn(name, QUOTES);
    char *time = name + strcspn(name, SEPARATORS QUOTES);
    if (*time != '\0')
        *time++ = '\0';
    time = strip(time, SEPARATORS QUOTES);
    if (!set_field(parser, FIELD_NAME, name, strlen(name)))
        return false;
    if (*time == '\0')
        return true;
    if (aggregator_find(time) != NULL)
        return fault_set(parser->fault, "two names on one line; put each on a line of its own");
    int64_t checkpoint = 0;
    if (!time_parse(time, parser->now, &checkpoint, parser->fault))
        return false;
    record_set(parser->record, FIELD_CHECKPOINT, checkpoint);
    parser->seen |= BIT(FIELD_CHECKPOINT);
    return true;
}

static bool tags_are_sound(const struct record *record, struct fault *fault)
{
    struct tag *sorted = resize(NULL, record->tag_count, sizeof *sorted);
    memcpy(sorted, record->tags, record->tag_count * sizeof *sorted);
    tags_sort(sorted, record->tag_count);
    bool sound = true;
    for (size_t i = 0; sound && i < record->tag_count; i++) {
        if (i > 0 && strcmp(sorted[i - 1].key, sorted[i].key) == 0)
            sound = fault_set(fault, "%.80s is given twice; keep one", sorted[i].key);
        else if (!text_is_plain(sorted[i].key))
            sound = fault_set(
                fault,
                "the key %.80s holds a backslash, or a byte that is not printable; rename it",
                sorted[i].key);
    }
    free(sorted);
    return sound;
}

bool record_parse(char *line, int64_t now, struct record *record, struct fault *fault)
{
    struct parser parser = {
        .rest = line,
        .tabbed = strchr(line, '\t') != NULL,
        .spaced = strchr(line, ' ') != NULL,
        .escaped = strchr(line, '\\') != NULL,
        .now = now,
        .record = record,
        .fault = fault,
    };
    *record = (struct record){0};
    if (*line == '{')
        return fault_set(
            fault, "this is JSON, which the tools print but do not read; use --format records");
    if (key_length(line) == 0 && !take_typed(&parser))
        return false;
    while (*parser.rest != '\0' && *parser.rest != '#')
        if (!take_field(&parser))
            return false;
    if ((parser.seen & BIT(FIELD_NAME)) == 0)
        return fault_set(
            fault, "the record has no name; start it with name=AGGREGATOR, or write NAME TIME");
    return record->tag_count == 0 || tags_are_sound(record, fault);
}
