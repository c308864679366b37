/* Whether an aggregator needs attention, and the sentence that says why. */
#include "record.h"

enum { DEFAULT_GRACE_MAX = 15 * MINUTE };

enum status record_status(const struct record *record, bool value_required)
{
    switch (record_number(record, FIELD_STATE, STATE_OK)) {
    case STATE_OK:
        return value_required && record_is(record, FIELD_CHECKPOINT, NO_CHECKPOINT)
                   ? STATUS_ATTENTION
                   : STATUS_OK;
    case STATE_ABSENT:
    case STATE_NO_ZK:
        return value_required ? STATUS_ATTENTION : STATUS_OK;
    case STATE_LEFTOVER:
    case STATE_UNVERIFIED:
    case STATE_MALFORMED:
        return STATUS_ATTENTION;
    default:
        return STATUS_STORE;
    }
}

/* A healthy lag reaches two intervals, and more while a cycle is at work. */
int64_t late_after(const struct record *record, int64_t grace)
{
    int64_t interval = record_schedule(record).interval;
    if (grace == DEFAULT_GRACE)
        grace = smaller(interval, DEFAULT_GRACE_MAX);
    return add_clamped(multiply_clamped(interval, 2), grace);
}

/* A known problem outranks an unknown one. */
enum severity severity_worse(enum severity one, enum severity other)
{
    static const int rank[] = {
        [SEVERITY_OK] = 0, [SEVERITY_UNKNOWN] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_CRITICAL] = 3};
    return rank[other] > rank[one] ? other : one;
}

static struct diagnosis from_error(const struct record *record, enum severity severity)
{
    const char *error = record_text(record, FIELD_ERROR);
    return (struct diagnosis){
        severity, error != NULL
                      ? error
                      : scratch_format("its state is %s", record_text(record, FIELD_STATE))};
}

static struct diagnosis diagnose_lag(const struct record *record, int64_t grace)
{
    int64_t lag = record_number(record, FIELD_LAG, 0);
    int64_t skipped = record_number(record, FIELD_SKIPPED, 0);
    bool late = lag > late_after(record, grace);
    if (lag < 0)
        return (struct diagnosis){
            SEVERITY_CRITICAL,
            scratch_format("the checkpoint is %s in the future, and nothing is aggregated until "
                           "then; check the clocks, and move it back with ckpt-set",
                           readable_duration(subtract_clamped(0, lag)))};
    if (skipped > 0)
        return (struct diagnosis){
            late ? SEVERITY_CRITICAL : SEVERITY_OK,
            scratch_format("%s behind, so the next cycle drops %" PRId64
                           " window%s for good; ckpt-window --each shows what can be saved",
                           readable_duration(lag), skipped, plural(skipped))};
    if (late)
        return (struct diagnosis){
            SEVERITY_WARNING,
            scratch_format("%s behind, which is late, though nothing is dropped yet; check that "
                           "the collector runs, and read its log",
                           readable_duration(lag))};
    return (struct diagnosis){SEVERITY_OK, NULL};
}

static struct diagnosis diagnose_value(const struct record *record, int64_t grace)
{
    if (record_is(record, FIELD_STATE, STATE_LEFTOVER))
        return from_error(record, SEVERITY_WARNING);
    if (record_is(record, FIELD_STATE, STATE_ABSENT) ||
        record_is(record, FIELD_CHECKPOINT, NO_CHECKPOINT))
        return (struct diagnosis){SEVERITY_WARNING,
                                  "no checkpoint, so the next cycle only stores one, and nothing "
                                  "earlier is aggregated; ckpt-set can restore one from a backup"};
    if (!record_has(record, FIELD_CHECKPOINT))
        return (struct diagnosis){SEVERITY_UNKNOWN,
                                  "the checkpoint was not looked up; use ckpt-status"};
    return diagnose_lag(record, grace);
}

struct diagnosis diagnose(const struct record *record, int64_t grace)
{
    if (record_is(record, FIELD_ENABLED, false) ||
        record_is(record, FIELD_VERDICT, VERDICT_DISABLED))
        return (struct diagnosis){SEVERITY_OK, NULL};
    switch (record_number(record, FIELD_STATE, STATE_OK)) {
    case STATE_UNREACHABLE:
    case STATE_DENIED:
    case STATE_UNVERIFIED:
        return from_error(record, SEVERITY_UNKNOWN);
    case STATE_MALFORMED:
        return from_error(record, SEVERITY_CRITICAL);
    case STATE_NO_ZK:
        return (struct diagnosis){SEVERITY_UNKNOWN, "ZooKeeper is not in use, and the file was not "
                                                    "read; add ckpt-fallback, or use ckpt-status"};
    default:
        break;
    }
    struct diagnosis diagnosis = diagnose_value(record, grace);
    if (!text_same(record_text(record, FIELD_OWNER), NO_OWNER))
        return diagnosis;
    /* Starting one makes any aggregator's pending loss final, so that is never the first advice. */
    const char *unowned = "no live collector owns it";
    if (diagnosis.sentence != NULL)
        return (struct diagnosis){SEVERITY_CRITICAL,
                                  scratch_format("%s; %s", unowned, diagnosis.sentence)};
    return (struct diagnosis){SEVERITY_CRITICAL,
                              scratch_format("%s, so no cycle runs; check ckpt-window --each for "
                                             "windows to save, then start a collector",
                                             unowned)};
}
