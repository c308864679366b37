/* The record that the tools pass to each other: one aggregator, with its answers and settings. */
#pragma once

#include "collector.h"

/* fields.c */

/* Tags are printed between the answers and the settings. */
enum field {
#define ROW(id, ...) id,
#include "record/field-rows.h"
#undef ROW
    FIELD_COUNT,
    FIELD_FIRST_SETTING = FIELD_ALIAS,
};

#define WINDOW_FIELDS BIT_RANGE(FIELD_VERDICT, FIELD_SAFE_UNTIL)
#define OWNER_FIELDS BIT_RANGE(FIELD_OWNER, FIELD_SINCE)
#define ANSWER_FIELDS (BIT_RANGE(FIELD_CHECKPOINT, FIELD_ERROR) & ~BIT(FIELD_EXPECT))
#define TIMING_FIELDS BIT_RANGE(FIELD_INTERVAL, FIELD_ENABLED)

_Static_assert(FIELD_COUNT < 64, "a set of fields has a bit for each, and one for a tag");
_Static_assert(WINDOW_FIELDS < BIT(FIELD_OWNER) && ANSWER_FIELDS < BIT(FIELD_FIRST_SETTING),
               "the cycle comes before the owner, and the answers before the settings");
_Static_assert(OWNER_FIELDS == (BIT(FIELD_OWNER) | BIT(FIELD_SINCE)), "nothing comes between");
_Static_assert(FIELD_CUTOFF == FIELD_INTERVAL + 1 && FIELD_TTL == FIELD_INTERVAL + 2 &&
                   FIELD_ENABLED == FIELD_INTERVAL + 3 && FIELD_SAFE_TTL == FIELD_INTERVAL + 4 &&
                   FIELD_GROUP_BY == FIELD_INTERVAL + 5,
               "a site keeps these in one array");

enum field_kind { KIND_TIME, KIND_DURATION, KIND_COUNT, KIND_WORD, KIND_TEXT };
enum store { STORE_ZK, STORE_FILE };
enum fate { FATE_DONE, FATE_DROPPED, FATE_UNKNOWN, FATE_PENDING, FATE_COUNT };
/* These are numbered as the statuses of a Nagios plugin. */
enum severity {
    SEVERITY_OK,
    SEVERITY_WARNING,
    SEVERITY_CRITICAL,
    SEVERITY_UNKNOWN,
    SEVERITY_COUNT
};
_Static_assert(SEVERITY_WARNING == 1 && SEVERITY_CRITICAL == 2 && SEVERITY_UNKNOWN == 3,
               "as in Nagios");
enum input_fate { INPUT_KEPT, INPUT_EXPIRED };

/* A state is a health too, with the same number and word. */
enum health {
    HEALTH_OK = STATE_OK,
    HEALTH_DENIED = STATE_DENIED,
    HEALTH_LATE,
    HEALTH_DROPPING,
    HEALTH_STOPPED,
    HEALTH_FUTURE,
    HEALTH_PARTIAL,
    HEALTH_DISABLED,
    HEALTH_COUNT,
};

_Static_assert((int)HEALTH_LATE == (int)STATE_COUNT,
               "the healths of its own come after every state");

struct health_spec {
    const char *word;
    enum severity severity;
    enum reason reason; /* of a state, where nothing more is known */
    enum status status; /* the exit status that a state calls for */
};

struct field_spec {
    const char *key;
    size_t key_length;
    enum field_kind kind;
    const char *const *words; /* see field_word() */
};

extern const struct field_spec fields[FIELD_COUNT];
extern const struct health_spec healths[HEALTH_COUNT];
extern const char *const store_words[];

static inline bool field_is_number(enum field field)
{
    return fields[field].kind != KIND_WORD && fields[field].kind != KIND_TEXT;
}

/* In any case; FIELD_COUNT for a tag. The search starts at `likely`. */
enum field field_find(const char *key, size_t length, enum field likely);
/* The word that a value of KIND_WORD stands for; NULL just past the last. */
const char *field_word(enum field field, int64_t value);
int word_find(const char *const *words, const char *word); /* in any case; -1 for none */
const char *words_listed(const char *const *words);        /* "a, b or c", in scratch */

struct reason_spec {
    const char *word;
    const char *sentence; /* a lookup's `error` says the same in detail */
    const char *step;     /* NULL where it depends on the details, and so is in the `error` */
    const char *command;  /* that takes the step; health/advice.c fills in its $WORDS */
    enum health health;   /* for a fault that leaves the state ok */
    bool is_judged;       /* it is worked out anew each time, and is no finding of a lookup */
    bool shows_lag;       /* its sentence starts with how far behind the aggregator is */
    bool needs_log;       /* its next step is to read the collector's log */
};

extern const struct reason_spec reasons[REASON_COUNT];

/* The sentence, followed by the reason's next step if it has one. */
const char *reason_with_step(enum reason reason, const char *sentence);

/* record.c */

struct tag {
    const char *key, *value;
};

/* A record borrows its text, unless it came from record_copy(). */
struct record {
    const struct aggregator *aggregator;
    uint64_t present; /* a bit for each field */
    union {
        int64_t number;
        const char *text;
    } values[FIELD_COUNT];
    const struct tag *tags;
    size_t tag_count;
    bool has_new_error; /* this tool met it, and no earlier one has said it */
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

static inline void record_drop(struct record *record, uint64_t set)
{
    record->present &= ~set;
}

static inline enum reason record_reason(const struct record *record)
{
    return (enum reason)record_number(record, FIELD_REASON, REASON_NONE);
}

/* The text or the word of a field; NULL where it is missing. */
const char *record_text(const struct record *record, enum field field);
void record_set_text(struct record *record, enum field field, const char *text); /* NULL drops */
void record_set_aggregator(struct record *record, const struct aggregator *aggregator);
/* Replaces what an earlier lookup found, but for the owner, and drops the window. */
void record_set_reading(struct record *record, enum store source, struct reading reading);
void record_set_cycle(struct record *record, int64_t due, struct cycle cycle);
void record_set_reason(struct record *record, enum reason reason); /* REASON_NONE drops it */
void record_set_fault(struct record *record, enum reason reason, const char *error);
const char *record_tag(const struct record *record, const char *key);
struct schedule record_schedule(const struct record *record);
/* The one place that says, from a record's settings, which of its windows can be filled. */
struct fill_rule record_fill_rule(const struct record *record);
/* How long after its start a collector runs its first real cycle. */
int64_t record_start_wait(const struct record *record);
/* Whether it is known that no live collector owns the aggregator. */
bool record_is_unowned(const struct record *record);
/* Whether it names an ensemble, and its store is not known to be the files. */
bool record_is_in_zk(const struct record *record);
/* One block with all of its text, for free(). */
NEVER_NULL struct record *record_copy(const struct record *record);
/* Parts of the location, in scratch; empty where the record has none. */
const char *record_cluster(const struct record *record);
const char *record_directory(const struct record *record);
/* The Helix root with its ensemble, or the directory, as short as tells it from others. */
const char *record_location(const struct record *record);
/* The tags and the location, which together tell the collectors of a fleet apart. */
const char *record_place(const struct record *record);

/* runs.c */

/* Adjoining windows of one aggregator, which are alike in all the rest. */
struct run {
    int64_t start, end, interval;
    enum fate fate;
    enum fillable fillable;
    enum reason reason;
    const char *cause; /* from an index_intern(), or NULL */
    int64_t since;     /* of a loss: when the log first showed it */
    bool is_old;       /* its fate was settled before the time that was asked about */
};

struct runs {
    struct run *items;
    size_t count;
};

static inline struct run run_between(int64_t start, int64_t end, int64_t interval)
{
    return (struct run){.start = start, .end = end, .interval = interval};
}

/* Joins the run to the last one where it can. An empty run is passed over. */
void runs_add(struct runs *runs, struct run run);
/* Puts them in order, and joins those that then adjoin or overlap. */
void runs_sort(struct runs *runs);
int64_t runs_count_windows(const struct runs *runs);
/* The run that holds this time, or NULL. They have to be in order, with no overlap. */
const struct run *runs_at(const struct runs *runs, int64_t time);
/* Gives each time the run from the first of these lists that has one there, and frees the lists. */
struct runs runs_overlay(struct runs *layers, size_t count);

/* parse.c: one line of input. parse-text.c and parse-json.c have its two syntaxes. */

enum { LINE_MAX_BYTES = 64 << 10 };

/* What a parsed record borrows from, until the next line is parsed. It starts zeroed. */
struct parser {
    struct tag *tags;
    struct index texts;
};

/*
 * Parses one line, which is not empty or a comment, in place. The record borrows from the line
 * and from the parser. Its aggregator is NULL for `all`.
 */
bool record_parse(struct parser *parser, char *line, struct record *record, struct fault *fault);
bool record_parse_name(const char *name, struct record *record, struct fault *fault);
/* Whether a line starts as the records that the tools print do. */
bool line_is_printed(const char *line);
