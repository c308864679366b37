/* The columns of each table, and what their cells say. The headings name the present zone. */
#include "output-private.h"

/* A time of day alone, where that cannot be taken for another day's. */
static const char *clock_text(const struct record *record, int64_t time, bool is_end)
{
    int64_t interval = record_schedule(record).interval;
    bool is_near = time > subtract_clamped(clock_now(), 12 * HOUR) &&
                   time < add_clamped(clock_now(), 12 * HOUR);
    const char *clock = interval % MINUTE == 0 ? "%H:%M" : "%T";
    return readable_time_beside(time, clock_now(),
                                interval < DAY && (is_near || is_end) ? clock : "%b %d %H:%M");
}

const char *plain_cell(const struct record *record, const struct column *column)
{
    if (column->field == FIELD_COUNT)
        return record_tag(record, column->heading);
    if (!record_has(record, column->field) || !field_is_number(column->field))
        return record_text(record, column->field == FIELD_NAME ? FIELD_ALIAS : column->field);
    int64_t number = record->values[column->field].number;
    enum field_kind kind = fields[column->field].kind;
    if (kind == KIND_TIME && !time_looks_like_seconds(number))
        return number == NO_CHECKPOINT ? "none"
                                       : readable_time_beside(number, clock_now(), "%F %T");
    return kind == KIND_DURATION ? readable_duration(number) : scratch_format("%" PRId64, number);
}

/* c1.example.com_12001 is c1. An address keeps its dots. */
static const char *owner_cell(const struct record *record, const struct column *column)
{
    const char *owner = plain_cell(record, column);
    if (owner == NULL)
        return NULL;
    bool is_address = strspn(owner, DIGITS) > 0;
    return scratch_copy(owner, strcspn(owner, is_address ? "_" : "._"));
}

/* A value in the wrong unit is not really decades away, so no figure is shown for it. */
static const char *lag_cell(const struct record *record, const struct column *column)
{
    int64_t checkpoint = record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
    bool is_in_wrong_unit =
        time_looks_like_seconds(checkpoint) || time_looks_like_microseconds(checkpoint);
    return is_in_wrong_unit ? NULL : plain_cell(record, column);
}

static const char *drops_cell(const struct record *record, const struct column *column)
{
    return record_number(record, column->field, 0) > 0 ? lag_cell(record, column) : NULL;
}

static const char *window_cell(const struct record *record, const struct column *column)
{
    if (record_has(record, column->field) && record_has(record, FIELD_END))
        return scratch_format("%s-%s",
                              clock_text(record, record->values[column->field].number, false),
                              clock_text(record, record->values[FIELD_END].number, true));
    if (record_is(record, FIELD_VERDICT, VERDICT_FIRST_RUN))
        return "starts afresh";
    return record_is(record, FIELD_VERDICT, VERDICT_TOO_YOUNG) ? "none is ready" : NULL;
}

static const char *due_cell(const struct record *record, const struct column *column)
{
    (void)column;
    if (!record_has(record, FIELD_DUE))
        return NULL;
    int64_t wait =
        subtract_clamped(record->values[FIELD_DUE].number, clock_now()) / SECOND * SECOND;
    if (wait < 0)
        return scratch_format("%s ago", readable_duration(-wait));
    if (record_is_unowned(record))
        return wait == 0 ? "at start" : scratch_format("start+%s", readable_duration(wait));
    return wait == 0 ? "now" : scratch_format("in %s", readable_duration(wait));
}

static const char *safe_cell(const struct record *record, const struct column *column)
{
    int64_t time = record_number(record, column->field, NO_TIME);
    if (time == clock_now() && column->field == FIELD_SAFE_FROM)
        return "now";
    return time != NO_TIME
               ? clock_text(record, add_clamped(time, column->field == FIELD_SAFE_UNTIL), false)
               : NULL;
}

/* A column that is empty in every row is not shown. */
#define OPTIONAL .is_optional = true
#define NAME "AGGREGATOR", plain_cell, FIELD_NAME
#define CHECKPOINT "CHECKPOINT", plain_cell, FIELD_CHECKPOINT
#define WINDOW "NEXT WINDOW", window_cell, FIELD_START
#define DROPS "DROPS", drops_cell, FIELD_SKIPPED, .is_coloured = true

static const struct column path_columns[] = {
    {NAME},
    {"STORE", plain_cell, FIELD_STORE},
    {"INTERVAL", plain_cell, FIELD_INTERVAL},
    {"CUTOFF", plain_cell, FIELD_CUTOFF},
    {"TTL", plain_cell, FIELD_TTL},
    {"ENABLED", plain_cell, FIELD_ENABLED},
    {"PARTITION", plain_cell, FIELD_PARTITION, OPTIONAL},
    {"zk", plain_cell, FIELD_ZK, .is_below = true},
    {"znode", plain_cell, FIELD_ZNODE, .is_below = true},
    {"file", plain_cell, FIELD_FILE, .is_below = true},
    {0},
};

const struct view path_view = {.add = table_add, .print = table_print, .columns = path_columns};

static const struct column lookup_columns[] = {
    {NAME},
    {CHECKPOINT},
    {"FROM", plain_cell, FIELD_SOURCE},
    {"STATE", plain_cell, FIELD_STATE, .is_coloured = true},
    {"OWNER", owner_cell, FIELD_OWNER},
    {"WRITTEN", plain_cell, FIELD_MTIME, OPTIONAL},
    {0},
};

const struct view lookup_view = {.add = table_add, .print = table_print, .columns = lookup_columns};

static const struct column status_columns[] = {
    {NAME},
    {"HEALTH", plain_cell, FIELD_HEALTH, .is_coloured = true},
    {WINDOW},
    {"DUE", due_cell, FIELD_COUNT, OPTIONAL},
    {DROPS},
    {"LAG", lag_cell, FIELD_LAG, OPTIONAL},
    {"OWNER", owner_cell, FIELD_OWNER, OPTIONAL},
    {CHECKPOINT, OPTIONAL},
    {0},
};

const struct view status_view = {
    .add = table_add,
    .print = table_print,
    .columns = status_columns,
    .sums_up_healthy = true,
};

static const struct column restart_columns[] = {
    {NAME},
    {"SAFE FROM", safe_cell, FIELD_SAFE_FROM},
    {"BE UP AGAIN BY", safe_cell, FIELD_SAFE_UNTIL},
    {"A RESTART NOW DROPS", drops_cell, FIELD_SKIPPED, .is_coloured = true},
    {CHECKPOINT, OPTIONAL},
    {0},
};

const struct view restart_view = {
    .add = table_add, .print = table_print, .columns = restart_columns};

static const struct column change_columns[] = {
    {NAME},
    {"STORE", plain_cell, FIELD_STORE},
    {"OLD", plain_cell, FIELD_PREVIOUS},
    {"NEW", plain_cell, FIELD_CHECKPOINT},
    {WINDOW, OPTIONAL},
    {DROPS},
    {0},
};

const struct view change_view = {.add = table_add, .print = table_print, .columns = change_columns};
