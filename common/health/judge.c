/* The forecast, applied to a record. */
#include "health.h"

struct judging judging_from(const struct options *options)
{
    struct judging judging = {.moment = AT_NEXT_CYCLE,
                              .time = NO_TIME,
                              .grace = option_duration(options, OPTION_GRACE, DEFAULT_GRACE)};
    if (judging.grace < 0 && option_is_on(options, OPTION_GRACE))
        die_of_misuse("--grace cannot be negative");
    const char *at = options->given[OPTION_AT];
    if (at == NULL)
        return judging;
    judging.moment = word_find(option_specs[OPTION_AT].choices, at) >= 0 ? AT_RESTART : AT_TIME;
    /* In a stream, "now" moves on with the records. */
    if (judging.moment == AT_TIME && !same_in_any_case(at, "now"))
        judging.time = option_time(options, OPTION_AT, NO_TIME);
    if (judging.time == NO_CHECKPOINT)
        die_of_misuse("--at takes a time, or the word restart");
    return judging;
}

/* The collector starts afresh from these, whatever a file may hold. */
static bool has_nothing_stored(const struct record *record)
{
    return record_is(record, FIELD_STATE, STATE_ABSENT) ||
           record_is(record, FIELD_STATE, STATE_LEFTOVER) ||
           record_is(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
}

static enum presence presence_of(const struct record *record)
{
    if (!record_has(record, FIELD_OWNER))
        return COLLECTOR_UNKNOWN;
    return record_is_unowned(record) ? COLLECTOR_STOPPED : COLLECTOR_LIVE;
}

static struct sighting record_sighting(const struct record *record)
{
    bool is_stored = !has_nothing_stored(record);
    return (struct sighting){
        .now = clock_now(),
        .schedule = record_schedule(record),
        .checkpoint = is_stored ? record_number(record, FIELD_CHECKPOINT, 0) : NO_CHECKPOINT,
        .mtime = is_stored ? record_number(record, FIELD_MTIME, NO_TIME) : NO_TIME,
        .since = record_number(record, FIELD_SINCE, NO_TIME),
        .collector = presence_of(record),
        .start_wait = record_start_wait(record),
    };
}

struct sighting sighting_for_restart(const struct record *record)
{
    struct sighting seen = record_sighting(record);
    if (seen.now <= clock_real())
        return seen;
    seen.now = clock_real();
    return sighting_later(seen, clock_now());
}

/* What the forecast says of an aggregator that a live collector owns. */
struct pace {
    enum health health;
    enum reason reason;
};

static struct pace set_cycle(struct record *record, const struct judging *judging)
{
    struct sighting seen =
        judging->moment == AT_RESTART ? sighting_for_restart(record) : record_sighting(record);
    struct forecast forecast = forecast_of(&seen, judging->grace);
    if (judging->moment == AT_RESTART) {
        forecast.due = add_clamped(seen.now, seen.start_wait);
        struct safe_span span = safe_span_of(&seen, seen.now, 0);
        if (seen.checkpoint != NO_CHECKPOINT && span.until != NO_TIME) {
            record_set(record, FIELD_SAFE_FROM, span.from);
            record_set(record, FIELD_SAFE_UNTIL, span.until);
        }
    } else if (judging->moment == AT_TIME) {
        forecast.due = judging->time != NO_TIME ? judging->time : seen.now;
    }
    int64_t skipped = playback_drops((struct playback){
        .due = forecast.due, .checkpoint = seen.checkpoint, .schedule = seen.schedule});
    record_set_cycle(record, forecast.due, cycle_at(forecast.due, seen.checkpoint, seen.schedule));
    record_set(record, FIELD_SKIPPED, skipped);

    enum reason reason = forecast.reason;
    bool is_dropping = reason == REASON_FAILING || reason == REASON_RESTART;
    bool is_typed = !record_has(record, FIELD_STATE) &&
                    (record->present & BIT_RANGE(FIELD_OWNER, FIELD_MTIME)) == 0;
    if (skipped == 0 || (judging->moment == AT_NEXT_CYCLE && !is_dropping))
        return (struct pace){reason == REASON_NONE ? HEALTH_OK : HEALTH_LATE, reason};
    /* A typed value, or a cycle at another time, says nothing about how cycles are going. */
    return (struct pace){HEALTH_DROPPING, is_dropping && !is_typed ? reason : REASON_PAST_CUTOFF};
}

static void set_health(struct record *record, enum health health, enum reason reason)
{
    record_set(record, FIELD_HEALTH, health);
    /* What a lookup found comes first, as it has to be repaired before the rest. */
    if (!record_has(record, FIELD_REASON))
        record_set_reason(record, reason);
}

/* For a value that the collector reads. */
static void judge_value(struct record *record, int64_t checkpoint, struct pace pace)
{
    enum health found = reasons[record_reason(record)].health;
    enum reason fault = value_fault(checkpoint, clock_now());
    record_set_reason(record, found != HEALTH_OK ? record_reason(record) : fault);
    /*
     * A stopped collector is told to start. A partial root or a future checkpoint has to be
     * repaired before that, so these two are named first.
     */
    if (found == HEALTH_PARTIAL || record_is(record, FIELD_HEALTH, HEALTH_PARTIAL))
        set_health(record, HEALTH_PARTIAL, REASON_PARTIAL_ROOT);
    else if (checkpoint > clock_now())
        set_health(record, HEALTH_FUTURE, fault);
    else if (record_is_unowned(record))
        set_health(record, HEALTH_STOPPED, REASON_STOPPED);
    else
        set_health(record,
                   pace.health == HEALTH_DROPPING || found == HEALTH_OK ? pace.health : found,
                   pace.reason);
}

static enum severity severity_of(const struct record *record)
{
    enum severity severity = healths[record_number(record, FIELD_HEALTH, STATE_NO_ZK)].severity;
    /*
     * After a restart the collector is well, though a window will be dropped. For a daily
     * aggregator, a critical alarm would last a whole day and hide real trouble.
     */
    if (record_reason(record) == REASON_RESTART)
        return SEVERITY_WARNING;
    /* A missing checkpoint is a warning only because a collector will soon store one. */
    return severity == SEVERITY_WARNING && record_is_unowned(record) ? SEVERITY_CRITICAL : severity;
}

void judge(struct record *record, const struct judging *judging)
{
    int64_t checkpoint = record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
    enum state state = (enum state)record_number(record, FIELD_STATE, STATE_OK);
    bool has_value = record_has(record, FIELD_CHECKPOINT);
    bool is_disabled = record_is(record, FIELD_ENABLED, false);
    record_drop(record, WINDOW_FIELDS);
    if (reasons[record_reason(record)].is_judged ||
        (is_disabled && !record_has(record, FIELD_ERROR)))
        record_set_reason(record, REASON_NONE);
    if (checkpoint != NO_CHECKPOINT)
        record_set(record, FIELD_LAG, subtract_clamped(clock_now(), checkpoint));
    if (state == STATE_OK && checkpoint == NO_CHECKPOINT)
        state = has_value ? STATE_ABSENT : STATE_NO_ZK;

    struct pace pace = {HEALTH_OK, REASON_NONE};
    if (is_disabled)
        record_set(record, FIELD_VERDICT, VERDICT_DISABLED);
    else if (state == STATE_MALFORMED)
        record_set(record, FIELD_VERDICT, VERDICT_UNREADABLE);
    else if (state == STATE_OK || state == STATE_ABSENT || state == STATE_LEFTOVER ||
             (has_value && state == STATE_UNVERIFIED))
        pace = set_cycle(record, judging);
    else
        record_set(record, FIELD_VERDICT, VERDICT_UNKNOWN);

    if (is_disabled)
        set_health(record, HEALTH_DISABLED, REASON_NONE);
    else if (state != STATE_OK)
        set_health(record, (enum health)state, healths[state].reason);
    else
        judge_value(record, checkpoint, pace);
    record_set(record, FIELD_SEVERITY, severity_of(record));
    /* No start is safe on a root that the collector would delete. */
    if (record_is(record, FIELD_HEALTH, HEALTH_PARTIAL))
        record_drop(record, BIT(FIELD_SAFE_FROM) | BIT(FIELD_SAFE_UNTIL));

    if (!has_value && !record_has(record, FIELD_STATE))
        report(STATUS_USAGE, "a record has no checkpoint; give NAME TIME, or put ckpt-get first");
}

enum status record_status(const struct record *record)
{
    return healths[record_number(record, FIELD_STATE, STATE_OK)].status;
}

enum reason why_not_restorable(const struct record *record)
{
    int64_t checkpoint = record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
    if (record_is(record, FIELD_STATE, STATE_NO_ZK))
        return REASON_NOT_READ;
    if (checkpoint == NO_CHECKPOINT && !record_is(record, FIELD_ENABLED, false))
        return REASON_NO_CHECKPOINT;
    return value_fault(checkpoint, clock_now());
}

struct playback record_playback(const struct record *record)
{
    bool has_cycle = record_has(record, FIELD_DUE) && !has_nothing_stored(record);
    return (struct playback){.due = record_number(record, FIELD_DUE, 0),
                             .checkpoint =
                                 has_cycle ? record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT)
                                           : NO_CHECKPOINT,
                             .schedule = record_schedule(record)};
}
