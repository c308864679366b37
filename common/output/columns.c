/* The columns of each view, and what their cells say. */
#include "output-private.h"

enum { GAUGE_WIDTH = 10, TIMELINE_WIDTH = 32, OWNER_LEAST = 14 };

static const char *zone_at(int64_t time)
{
    return readable_time_as(time, "%Z");
}

static const char *time_text(int64_t time, enum squeeze squeeze)
{
    if (time == NO_CHECKPOINT)
        return "none";
    bool recent = time > subtract_clamped(clock_now(), INT64_C(300) * DAY) && time <= clock_now();
    const char *text = readable_time_as(time, squeeze < SQUEEZE_TIMES ? "%Y-%m-%d %H:%M:%S"
                                              : recent                ? "%b %d %H:%M"
                                                                      : "%Y-%m-%d");
    /* The heading has the present zone, and daylight saving may have changed it. */
    const char *zone = zone_at(time);
    if (strcmp(zone, zone_at(clock_now())) == 0 || strcmp(zone, text) == 0)
        return text;
    return scratch_format("%s %s", text, zone);
}

static const char *plain_cell(const struct record *record, const struct column *column,
                              enum squeeze squeeze)
{
    if (column->field == FIELD_COUNT)
        return record_tag(record, column->heading);
    if (!record_has(record, column->field))
        return NULL;
    int64_t number = record->values[column->field].number;
    switch (fields[column->field].kind) {
    case KIND_TIME:
        return time_text(number, squeeze);
    case KIND_DURATION:
        return readable_duration(number);
    case KIND_COUNT:
        return scratch_format("%" PRId64, number);
    default:
        return column->field == FIELD_NAME ? record->aggregator->short_name
                                           : record_text(record, column->field);
    }
}

/* Squeezed, c1.example.com_12001 is c1. An address keeps its dots. */
static const char *owner_cell(const struct record *record, const struct column *column,
                              enum squeeze squeeze)
{
    const char *owner = record_text(record, column->field);
    if (owner == NULL || squeeze < SQUEEZE_NAMES)
        return owner;
    size_t length = strcspn(owner, *owner >= '0' && *owner <= '9' ? "_" : "._");
    if (squeeze < SQUEEZE_TIMES || length <= OWNER_LEAST)
        return scratch_format("%.*s", (int)length, owner);
    return scratch_format("~%.*s", OWNER_LEAST - 1, owner + length - (OWNER_LEAST - 1));
}

/* Rounded up, so that anything at all shows. */
static int64_t share(int64_t part, int64_t whole, int64_t width)
{
    if (part <= 0 || part >= whole)
        return part <= 0 ? 0 : width;
    return (int64_t)(((__int128)part * width + whole - 1) / whole);
}

static void repeat(struct buffer *buffer, char mark, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        buffer_add_byte(buffer, mark);
}

static const char *gauge_cell(const struct record *record, const struct column *column,
                              enum squeeze squeeze)
{
    if (!record_has(record, column->field) || !record_has(record, FIELD_NEXT) ||
        record_is(record, FIELD_VERDICT, VERDICT_FIRST_RUN))
        return NULL;
    struct schedule schedule = record_schedule(record);
    int64_t lag = record->values[column->field].number;
    int64_t limit = multiply_clamped(schedule.interval, schedule.cutoff);
    int64_t width = squeeze < SQUEEZE_TIMES ? GAUGE_WIDTH : GAUGE_WIDTH / 2;
    int64_t filled = share(lag, limit, width);
    struct buffer gauge = {0};
    buffer_add_byte(&gauge, lag < 0 ? '<' : '[');
    repeat(&gauge, '#', filled);
    repeat(&gauge, '.', width - filled);
    buffer_add_byte(&gauge, lag > limit ? '>' : ']');
    return buffer_to_scratch(&gauge);
}

static const char *window_cell(const struct record *record, const struct column *column,
                               enum squeeze squeeze)
{
    (void)squeeze;
    if (!record_has(record, column->field) || !record_has(record, FIELD_END))
        return NULL;
    int64_t start = record->values[column->field].number;
    int64_t interval = record_schedule(record).interval;
    if (interval >= DAY)
        return scratch_format("%s +%s", readable_time_as(start, "%b %d"),
                              readable_duration(interval));
    const char *pattern = interval % MINUTE == 0 ? "%H:%M" : "%H:%M:%S";
    return scratch_format("%s-%s", readable_time_as(start, pattern),
                          readable_time_as(record->values[FIELD_END].number, pattern));
}

static const char *timeline_cell(const struct record *record, const struct column *column,
                                 enum squeeze squeeze)
{
    (void)column;
    struct backlog backlog = record_backlog(record);
    if (backlog.count == 0)
        return record_is(record, FIELD_VERDICT, VERDICT_TOO_YOUNG)
                   ? "up to date"
                   : record_text(record, FIELD_VERDICT);
    int64_t width = smaller(backlog.count, TIMELINE_WIDTH - 4 * (int64_t)squeeze);
    int64_t savable = larger(backlog.dropped - backlog.expired, 0);
    int64_t pending = share(backlog.count - backlog.expired - savable, backlog.count, width);
    int64_t expired =
        smaller(share(backlog.expired, backlog.count, width), width - pending - (savable > 0));
    struct buffer line = {0};
    repeat(&line, 'x', expired);
    repeat(&line, savable > 0 ? '!' : '=', width - expired - pending);
    repeat(&line, '=', pending);
    return buffer_to_scratch(&line);
}

/* The column's field says which windows count: all, those dropped, or those expired. */
static const char *count_cell(const struct record *record, const struct column *column,
                              enum squeeze squeeze)
{
    (void)squeeze;
    struct backlog backlog = record_backlog(record);
    return scratch_format("%" PRId64, column->field == FIELD_FATE    ? backlog.dropped
                                      : column->field == FIELD_INPUT ? backlog.expired
                                                                     : backlog.count);
}

static const char *partition_cell(const struct record *record, const struct column *column,
                                  enum squeeze squeeze)
{
    (void)column, (void)squeeze;
    return strrchr(record->aggregator->partition, '_') + 1;
}

static const char *stored_name_cell(const struct record *record, const struct column *column,
                                    enum squeeze squeeze)
{
    (void)column;
    bool in_file = record_is(record, FIELD_STORE, STORE_FILE);
    const char *path = record_text(record, in_file ? FIELD_FILE : FIELD_ZNODE);
    const char *name = path != NULL ? text_after_slash(path) : "";
    const char *common = "timeline-metrics-";
    if (squeeze >= SQUEEZE_NAMES && text_starts(name, common))
        return scratch_format("...%s", name + strlen(common));
    return name;
}

#define NAME "AGGREGATOR", plain_cell, FIELD_NAME
#define CHECKPOINT "CHECKPOINT", plain_cell, FIELD_CHECKPOINT
#define SOURCE "FROM", plain_cell, FIELD_SOURCE
#define OWNER "OWNER", owner_cell, FIELD_OWNER
#define LAG "LAG", plain_cell, FIELD_LAG, .right_aligned = true
#define VERDICT "NEXT CYCLE", plain_cell, FIELD_VERDICT, .coloured = true
#define WINDOW "WINDOW", window_cell, FIELD_START, SQUEEZE_DETAIL

enum { COLUMNS_MAX = 10 };

static const struct column views[][COLUMNS_MAX] = {
    [VIEW_PATH] = {{NAME},
                   {"PART", partition_cell, FIELD_PARTITION},
                   {"STORE", plain_cell, FIELD_STORE},
                   {"INTERVAL", plain_cell, FIELD_INTERVAL, .right_aligned = true},
                   {"CUTOFF", plain_cell, FIELD_CUTOFF, .right_aligned = true},
                   {"TTL", plain_cell, FIELD_TTL, .right_aligned = true},
                   {"STORED AS", stored_name_cell, FIELD_ZNODE, SQUEEZE_MOST}},
    [VIEW_LOOKUP] = {{NAME},
                     {CHECKPOINT},
                     {SOURCE},
                     {"STATE", plain_cell, FIELD_STATE, .coloured = true},
                     {OWNER},
                     {"WRITTEN", plain_cell, FIELD_MTIME, SQUEEZE_MOST}},
    [VIEW_STATUS] = {{NAME},
                     {CHECKPOINT},
                     {SOURCE},
                     {"STATE", plain_cell, FIELD_STATE, SQUEEZE_MOST},
                     {OWNER},
                     {LAG},
                     {"CUTOFF", gauge_cell, FIELD_LAG, .coloured = true},
                     {VERDICT},
                     {WINDOW}},
    [VIEW_CHANGE] = {{NAME},
                     {"STORE", plain_cell, FIELD_STORE},
                     {"OLD", plain_cell, FIELD_PREVIOUS},
                     {"NEW", plain_cell, FIELD_CHECKPOINT},
                     {LAG},
                     {VERDICT},
                     {WINDOW}},
    [VIEW_TIMELINE] = {{NAME},
                       {CHECKPOINT},
                       {"UP TO NOW", timeline_cell, FIELD_VERDICT, .coloured = true},
                       {"WINDOWS", count_cell, FIELD_SKIPPED, .right_aligned = true},
                       {"DROPPED", count_cell, FIELD_FATE, .right_aligned = true},
                       {"EXPIRED", count_cell, FIELD_INPUT, .right_aligned = true}},
};

const struct column *columns_of_view(enum view view)
{
    return views[view];
}

const struct column *columns_of_selection(const struct selection *selection)
{
    struct column *columns = allocate(selection->count + 1, sizeof *columns);
    for (size_t i = 0; i < selection->count; i++)
        columns[i] =
            (struct column){selection->items[i].key, plain_cell, selection->items[i].field};
    return columns;
}

const char *column_heading(const struct column *column)
{
    if (column->cell == plain_cell && column->field != FIELD_COUNT &&
        fields[column->field].kind == KIND_TIME)
        return scratch_format("%s %s", column->heading, zone_at(clock_now()));
    return column->heading;
}
