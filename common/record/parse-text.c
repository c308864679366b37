/* A record as the tools print it, or as people type it. */
#include "parse.h"

/* What stands between NAME and TIME, when they come from a person or a spreadsheet. */
#define SEPARATORS BLANKS ",;"
#define FILE_NAME_END "-checkpoint "
#define QUOTES "\"'"

struct line {
    char *rest;   /* what is not yet parsed */
    bool tabbed;  /* it has a tab, so a blank can be part of a value */
    bool escaped; /* it has a backslash */
    bool spaced;  /* it has a space, which may end a value too */
};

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
 * Finds where a value ends. In a line with tabs, free text such as an error runs to the next tab.
 * Any other value also ends at a blank that is followed by a key. So does a checkpoint's file name:
 * it is the last field, and people add tags after it with a blank.
 */
static char *value_end(const struct line *line, enum field field, char *value)
{
    char *end = strchrnul(value, '\t');
    if (!line->spaced)
        return end;
    if (line->tabbed && field == FIELD_FILE) {
        char *name = memmem(value, (size_t)(end - value), FILE_NAME_END, strlen(FILE_NAME_END));
        return name != NULL && memchr(name, '/', (size_t)(end - name)) == NULL
                   ? next_field(name, end)
                   : end;
    }
    bool free_text = field == FIELD_COUNT || field == FIELD_ERROR || field == FIELD_OWNER ||
                     field == FIELD_PID_FILE || field == FIELD_ZK || field == FIELD_ZNODE;
    return line->tabbed && free_text ? end : next_field(value, end);
}

/* Ends the text that stops at `end`, and moves on to what follows it. */
static void cut(struct line *line, char *end)
{
    line->rest = end + (*end != '\0');
    *end = '\0';
    while (*line->rest == ' ' || *line->rest == '\t')
        line->rest++;
}

static bool take_field(struct draft *draft, struct line *line)
{
    char *key = line->rest;
    size_t length = key_length(key);
    if (length == 0)
        return fault_set(draft->fault, "'%.*s' is not a field; write key=value",
                         (int)smaller((int64_t)strcspn(key, "\t"), 80), key);
    if (*key == '"')
        return fault_set(draft->fault, "the fields are in quotes; save them without");
    enum field field = field_find(key, length, draft->likely);
    char *value = key + length + 1;
    cut(line, value_end(line, field, value));
    key[length] = '\0';
    if (line->escaped && !unescape(value))
        return fault_set(draft->fault, "bad escape in the field %.80s; write a backslash as \\\\",
                         key);
    if (field == FIELD_FILE && strchr(value, ' ') != NULL &&
        strstr(text_after_slash(value), FILE_NAME_END) != NULL)
        return fault_set(draft->fault,
                         "text follows the file's name; write a tag as key=value, after a tab");
    return draft_add(draft, field, key, value);
}

static char *strip(char *text, const char *unwanted)
{
    text += strspn(text, unwanted);
    for (char *end = text + strlen(text); end > text && strchr(unwanted, end[-1]) != NULL;)
        *--end = '\0';
    return text;
}

/* NAME, or NAME TIME, up to the first field. */
static bool take_typed(struct draft *draft, struct line *line)
{
    char *name = line->rest;
    cut(line, next_field(name, name + strlen(name)));
    name += strspn(name, QUOTES);
    char *time = name + strcspn(name, SEPARATORS QUOTES);
    if (*time != '\0')
        *time++ = '\0';
    time = strip(time, SEPARATORS QUOTES);
    if (!draft_add(draft, FIELD_NAME, NULL, name))
        return false;
    if (*time == '\0')
        return true;
    if (aggregator_find(time) != NULL)
        return fault_set(draft->fault, "two names on one line; put each on a line of its own");
    int64_t checkpoint = 0;
    if (!time_parse(time, clock_now(), &checkpoint, draft->fault))
        return false;
    record_set(draft->record, FIELD_CHECKPOINT, checkpoint);
    draft->seen |= BIT(FIELD_CHECKPOINT);
    return true;
}

bool parse_text(struct draft *draft, char *text)
{
    struct line line = {
        .rest = text,
        .tabbed = strchr(text, '\t') != NULL,
        .escaped = strchr(text, '\\') != NULL,
        .spaced = strchr(text, ' ') != NULL,
    };
    if (key_length(text) == 0 && !take_typed(draft, &line))
        return false;
    while (*line.rest != '\0' && *line.rest != '#')
        if (!take_field(draft, &line))
            return false;
    return true;
}
