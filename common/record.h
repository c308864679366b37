/* The record that the tools pass to each other: one aggregator, with its answers and settings. */
#pragma once

#include "collector.h"

/* fields.c */

/* In the order of printing. Tags stand between the answers and the settings. */
enum field {
    FIELD_NAME,
    FIELD_CHECKPOINT,
    FIELD_PREVIOUS,
    FIELD_EXPECT,
    FIELD_SOURCE,
    FIELD_STATE,
    FIELD_VERDICT,
    FIELD_START,
    FIELD_END,
    FIELD_FATE,
    FIELD_INPUT,
    FIELD_NEXT,
    FIELD_LAG,
    FIELD_SKIPPED,
    FIELD_OWNER,
    FIELD_MTIME,
    FIELD_ERROR,
    FIELD_PARTITION,
    FIELD_STORE,
    FIELD_INTERVAL,
    FIELD_CUTOFF,
    FIELD_TTL,
    FIELD_ENABLED,
    FIELD_ASSUMED,
    FIELD_ZK,
    FIELD_ZNODE,
    FIELD_FILE,
    FIELD_COUNT,
    FIELD_FIRST_SETTING = FIELD_PARTITION,
};

#define BIT(position) (UINT32_C(1) << (position))
/* The fields from `first` to `last`, as a set. */
#define FIELD_RANGE(first, last) (BIT((last) + 1) - BIT(first))
#define WINDOW_FIELDS FIELD_RANGE(FIELD_VERDICT, FIELD_SKIPPED)
#define ANSWER_FIELDS (FIELD_RANGE(FIELD_CHECKPOINT, FIELD_ERROR) & ~BIT(FIELD_EXPECT))

enum field_kind { KIND_TIME, KIND_DURATION, KIND_COUNT, KIND_WORD, KIND_TEXT };
enum store { STORE_ZK, STORE_FILE };
enum fate { FATE_DROPPED, FATE_PENDING };
enum input_fate { INPUT_KEPT, INPUT_EXPIRED };

struct field_spec {
    const char *key;
    size_t key_length;
    enum field_kind kind;
    const char *const *words; /* for KIND_WORD, ending in NULL; the value is an index */
};

extern const struct field_spec fields[FIELD_COUNT];
extern const char *const store_words[];

/* In any case; FIELD_COUNT for a tag. The search starts at `likely`. */
enum field field_find(const char *key, size_t length, enum field likely);
int word_find(const char *const *words, const char *word); /* in any case; -1 for none */
const char *words_listed(const char *const *words);        /* "a, b or c", in scratch */

/* record.c */

struct tag {
    const char *key, *value;
};

/* A record borrows its text, unless it came from record_copy(). */
struct record {
    const struct aggregator *aggregator;
    uint32_t present; /* a bit for each field */
    union {
        int64_t number;
        const char *text;
    } values[FIELD_COUNT];
    const struct tag *tags;
    size_t tag_count;
};

static inline bool record_has(const struct record *record, enum field field)
{
    return (record->present & BIT(field)) != 0;
}

static inline int64_t record_number(const struct record *record, enum field field, int64_t missing)
{
    return record_has(record, field) ? record->values[field].number : missing;
}

static inline bool record_is(const struct record *record, enum field field, int64_t number)
{
    return record_has(record, field) && record->values[field].number == number;
}

static inline void record_set(struct record *record, enum field field, int64_t number)
{
    record->values[field].number = number;
    record->present |= BIT(field);
}

static inline void record_drop(struct record *record, uint32_t set)
{
    record->present &= ~set;
}

/* The text or the word of a field; NULL where it is missing. */
const char *record_text(const struct record *record, enum field field);
void record_set_text(struct record *record, enum field field, const char *text); /* NULL drops */
void record_set_aggregator(struct record *record, const struct aggregator *aggregator);
/* Replaces what an earlier lookup found, and the window that followed from it. */
void record_set_reading(struct record *record, enum store source, struct reading reading);
const char *record_tag(const struct record *record, const char *key);
struct schedule record_schedule(const struct record *record);
/* One block with all of its text, for free(). */
NEVER_NULL struct record *record_copy(const struct record *record);
/* Parts of the location, in scratch; empty where the record has none. */
const char *record_cluster(const struct record *record);
const char *record_directory(const struct record *record);
/* What tells this record's collector from the others of a fleet, in scratch. */
const char *record_place(const struct record *record);
void tags_sort(struct tag *tags, size_t count);

/* record-parse.c */

enum { LINE_MAX_BYTES = 64 << 10 };

/*
 * Parses one line, which is not empty or a comment, in place. The record borrows from the line
 * and, until the next call, from the parser. Its aggregator is NULL for `all`.
 */
bool record_parse(char *line, int64_t now, struct record *record, struct fault *fault);
bool record_parse_name(const char *name, struct record *record, struct fault *fault);

/* diagnosis.c */

/* The statuses of a Nagios plugin. */
enum severity { SEVERITY_OK, SEVERITY_WARNING, SEVERITY_CRITICAL, SEVERITY_UNKNOWN };

enum { DEFAULT_GRACE = -1 };

struct diagnosis {
    enum severity severity;
    const char *sentence; /* static or scratch; NULL where there is nothing to say */
};

enum status record_status(const struct record *record, bool value_required);
struct diagnosis diagnose(const struct record *record, int64_t grace);
/* The lag beyond which an aggregator is late. */
int64_t late_after(const struct record *record, int64_t grace);
enum severity severity_worse(enum severity one, enum severity other);

/* replay.c */

/* What a higher cutoff can still save, with the key and its value; NULL if none is dropped. */
const char *replay_advice(const struct record *record);
/* The windows that the record's verdict leaves to do or to drop. */
struct backlog record_backlog(const struct record *record);

/* notes.c: sentences about aggregators, with those that are the same said once. */

struct note {
    char *place, *sentence;
    uint32_t aggregators; /* a bit for each */
};

struct notes {
    struct note *items;
    size_t count;
};

void notes_add(struct notes *notes, const struct record *record, const char *sentence);
/* The aggregators that a note is about, with their place if asked, in scratch. */
const char *note_subject(const struct note *note, bool with_place);
void notes_free(struct notes *notes);
