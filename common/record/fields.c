/* The record's fields, and the tables of the words that some of them take. */
#include "record.h"

/* Each list ends in NULL. */
const char *const store_words[] = {[STORE_ZK] = "zk", [STORE_FILE] = "file", NULL};
static const char *const fates[FATE_COUNT + 1] = {[FATE_DONE] = "done",
                                                  [FATE_DROPPED] = "dropped",
                                                  [FATE_UNKNOWN] = "unknown",
                                                  [FATE_PENDING] = "pending"};
static const char *const inputs[] = {[INPUT_KEPT] = "kept", [INPUT_EXPIRED] = "expired", NULL};
static const char *const severities[SEVERITY_COUNT + 1] = {[SEVERITY_OK] = "ok",
                                                           [SEVERITY_WARNING] = "warning",
                                                           [SEVERITY_CRITICAL] = "critical",
                                                           [SEVERITY_UNKNOWN] = "unknown"};
static const char *const fillables[FILLABLE_COUNT + 1] = {
    [FILLABLE_YES] = "yes",           [FILLABLE_NO_INPUT] = "no-input",
    [FILLABLE_EXPIRED] = "expired",   [FILLABLE_OTHER_INTERVAL] = "other-interval",
    [FILLABLE_DISABLED] = "disabled", [FILLABLE_NO_SQL] = "no-sql",
};
static const char *const verdicts[] = {
    [VERDICT_NORMAL] = "normal",     [VERDICT_TOO_YOUNG] = "too-young",
    [VERDICT_TOO_OLD] = "too-old",   [VERDICT_FIRST_RUN] = "first-run",
    [VERDICT_DISABLED] = "disabled", [VERDICT_UNREADABLE] = "unreadable",
    [VERDICT_UNKNOWN] = "unknown",   NULL,
};
static const char *const no_yes[] = {[false] = "no", [true] = "yes", NULL};

const struct health_spec healths[HEALTH_COUNT] = {
    [STATE_OK] = {"ok", SEVERITY_OK},
    [STATE_ABSENT] = {"absent", SEVERITY_WARNING, REASON_NO_CHECKPOINT},
    [STATE_NO_ZK] = {"no-zk", SEVERITY_UNKNOWN, REASON_NOT_READ},
    [STATE_LEFTOVER] = {"leftover", SEVERITY_WARNING, REASON_LEFTOVER, STATUS_ATTENTION},
    [STATE_UNVERIFIED] = {"unverified", SEVERITY_UNKNOWN, REASON_UNVERIFIED, STATUS_ATTENTION},
    [STATE_MALFORMED] = {"malformed", SEVERITY_CRITICAL, REASON_MALFORMED, STATUS_ATTENTION},
    [STATE_BAD_CONFIG] = {"bad-config", SEVERITY_UNKNOWN, REASON_BAD_CONFIG, STATUS_USAGE},
    [STATE_UNREACHABLE] = {"unreachable", SEVERITY_UNKNOWN, REASON_UNREACHABLE, STATUS_STORE},
    [STATE_DENIED] = {"denied", SEVERITY_UNKNOWN, REASON_DENIED, STATUS_STORE},
    [HEALTH_LATE] = {"late", SEVERITY_WARNING},
    [HEALTH_DROPPING] = {"dropping", SEVERITY_CRITICAL},
    [HEALTH_STOPPED] = {"stopped", SEVERITY_CRITICAL},
    [HEALTH_FUTURE] = {"future", SEVERITY_CRITICAL},
    [HEALTH_PARTIAL] = {"partial", SEVERITY_CRITICAL},
    [HEALTH_DISABLED] = {"disabled", SEVERITY_OK},
};

const struct field_spec fields[FIELD_COUNT] = {
#define ROW(id, key, ...) {key, sizeof(key) - 1, __VA_ARGS__},
#include "record/field-rows.h"
#undef ROW
};

const struct reason_spec reasons[REASON_COUNT] = {
#define ROW(id, ...) {__VA_ARGS__},
#include "collector/reason-rows.h"
};

const char *reason_with_step(enum reason reason, const char *sentence)
{
    return reasons[reason].step != NULL ? scratch_format("%s; %s", sentence, reasons[reason].step)
                                        : sentence;
}

enum field field_find(const char *key, size_t length, enum field likely)
{
    for (size_t next = likely; next < likely + FIELD_COUNT; next++) {
        const struct field_spec *one = &fields[next < FIELD_COUNT ? next : next - FIELD_COUNT];
        if (one->key_length == length && (*key | ' ') == *one->key &&
            (memcmp(one->key, key, length) == 0 || strncasecmp(one->key, key, length) == 0))
            return (enum field)(one - fields);
    }
    return FIELD_COUNT;
}

const char *field_word(enum field field, int64_t value)
{
    if (field == FIELD_REASON)
        return value < REASON_COUNT ? reasons[value].word : NULL;
    if (field == FIELD_STATE)
        return value < STATE_COUNT ? healths[value].word : NULL;
    if (field == FIELD_HEALTH)
        return value < HEALTH_COUNT ? healths[value].word : NULL;
    return fields[field].words[value];
}

int word_find(const char *const *words, const char *word)
{
    for (int i = 0; words[i] != NULL; i++)
        if (same_in_any_case(words[i], word))
            return i;
    return -1;
}

const char *words_listed(const char *const *words)
{
    struct buffer list = {0};
    for (size_t i = 0; words[i] != NULL; i++)
        buffer_add_item(&list, words[i + 1] != NULL ? ", " : " or ", words[i]);
    return buffer_to_scratch(&list);
}
