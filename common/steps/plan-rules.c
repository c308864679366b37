/* Which writes ckpt-set refuses, whatever their store. */
#include "plan.h"

#include <stdarg.h>
#include <stdio.h>

bool refuse(const struct record *record, const char *format, ...)
{
    struct fault fault;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.text, sizeof fault.text, format, arguments);
    va_end(arguments);
    status_raise(STATUS_ATTENTION);
    plan_note(record, scratch_format("refused: %s", fault.text));
    return false;
}

/* What this host is set up for, unless an option has redirected the record. */
static const char *home(enum option_id id)
{
    return option_given(id) == NULL ? settings_named(id) : NULL;
}

static bool refuse_to_follow(const struct record *record, enum option_id id, const char *place)
{
    const char *origin = option_ambient(id) != NULL ? option_specs[id].variable : "the config";
    return refuse(record, "the record is for %.256s, but %s names %.256s; say which with --%s",
                  place, origin, home(id), option_specs[id].name);
}

static bool is_within(const char *zk, const char *named)
{
    struct ensemble inner;
    struct ensemble outer;
    struct fault unused;
    return ensemble_parse(zk, &inner, &unused) && ensemble_parse(named, &outer, &unused) &&
           ensemble_covers(&outer, &inner) && strcmp(inner.chroot, outer.chroot) == 0;
}

static bool znode_may_be_written(const struct record *record)
{
    const char *znode = record_text(record, FIELD_ZNODE);
    const char *zk = record_text(record, FIELD_ZK);
    if (aggregator_root_length(record->aggregator, znode) == 0)
        return refuse(record,
                      "%.256s is not its znode, and may be something else's; drop the "
                      "znode field",
                      znode);
    if (home(OPTION_ZK) != NULL && !is_within(zk, home(OPTION_ZK)))
        return refuse_to_follow(record, OPTION_ZK, zk);
    if (home(OPTION_CLUSTER) != NULL && strcmp(record_cluster(record), home(OPTION_CLUSTER)) != 0)
        return refuse_to_follow(record, OPTION_CLUSTER, record_cluster(record));
    return true;
}

static bool file_may_be_written(const struct record *record)
{
    const char *file = record_text(record, FIELD_FILE);
    if (strcmp(text_after_slash(file), record->aggregator->file_name) != 0)
        return refuse(record,
                      "%.256s is not its file, and may be something else's; drop the "
                      "file field",
                      file);
    if (home(OPTION_DIR) != NULL && !directory_same(record_directory(record), home(OPTION_DIR)))
        return refuse_to_follow(record, OPTION_DIR, record_directory(record));
    return true;
}

bool plan_needs_values(void)
{
    return option_given(OPTION_SHIFT) == NULL && option_given(OPTION_DELETE) == NULL;
}

bool record_may_be_written(const struct record *record)
{
    /* Only an absent record says "none" with -1. Any other has just not found out. */
    int64_t state = record_number(record, FIELD_STATE, STATE_OK);
    bool has_value =
        record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT) != NO_CHECKPOINT ||
        (record_has(record, FIELD_CHECKPOINT) && (state == STATE_OK || state == STATE_ABSENT));
    if (plan_needs_values() && !has_value)
        return refuse(record, "the record has no value%s; give NAME TIME, or leave it out",
                      record_has(record, FIELD_STATE)
                          ? scratch_format(", as it is %s", record_text(record, FIELD_STATE))
                          : "");
    return record_is(record, FIELD_STORE, STORE_FILE) ? file_may_be_written(record)
                                                      : znode_may_be_written(record);
}

static const char *value_text(int64_t checkpoint)
{
    if (checkpoint == NO_CHECKPOINT)
        return "none";
    return scratch_format("%" PRId64 " (%s)", checkpoint, readable_time(checkpoint));
}

static bool is_as_expected(const struct change *change)
{
    int64_t present = change->present.checkpoint;
    int64_t expected =
        option_time(OPTION_EXPECT, record_number(change->record, FIELD_EXPECT, present));
    return expected == present ||
           refuse(change->record, "expected %s, but the store has %s; look again with ckpt-status",
                  value_text(expected), value_text(present));
}

static bool find_value(struct change *change)
{
    int64_t present = change->present.checkpoint;
    change->checkpoint =
        plan_needs_values() ? record_number(change->record, FIELD_CHECKPOINT, 0) : NO_CHECKPOINT;
    if (option_given(OPTION_SHIFT) == NULL)
        return true;
    if (present == NO_CHECKPOINT)
        return refuse(change->record, "there is no value to shift; give NAME TIME");
    if (__builtin_add_overflow(present, option_duration(OPTION_SHIFT, 0), &change->checkpoint) ||
        change->checkpoint < 0)
        return refuse(change->record,
                      "the shift leads before 1970 or past 64 bits; give NAME TIME");
    return true;
}

void change_judge(struct change *change)
{
    const struct record *record = change->record;
    scratch_clear();
    if (reading_is_unanswered(change->present) || !is_as_expected(change) || !find_value(change) ||
        option_given(OPTION_FORCE) != NULL)
        return;
    struct proposal proposal = {
        .now = clock_now(),
        .schedule = record_schedule(record),
        .present = change->present,
        .checkpoint = change->checkpoint,
        .deleting = option_given(OPTION_DELETE) != NULL,
        .input_state = (enum state)record_number(record, FIELD_STATE, STATE_OK),
        .collector = change->target->collector,
    };
    for (size_t i = 0; i < GUARD_COUNT; i++) {
        const char *objection = guards[i](&proposal);
        if (objection != NULL)
            refuse(record, "%s", objection);
    }
}
