/* Prometheus's text format, for node_exporter's textfile collector. */
#include "output-private.h"

#include <ctype.h>

enum metric {
    METRIC_SEVERITY,
    METRIC_STATE,
    METRIC_ENABLED,
    METRIC_OWNED,
    METRIC_SKIPPED,
    METRIC_CHECKPOINT,
    METRIC_LAG,
    METRIC_LATE_AFTER,
    METRIC_INTERVAL,
    METRIC_CUTOFF,
    METRIC_COUNT,
};

static const struct {
    const char *name, *help;
} metrics[METRIC_COUNT] = {
    [METRIC_SEVERITY] = {"ckpt_severity", "0 ok, 1 warning, 2 critical or 3 unknown."},
    [METRIC_STATE] = {"ckpt_state", "Always 1; the label holds the state of the checkpoint."},
    [METRIC_ENABLED] = {"ckpt_enabled", "Whether the collector schedules the aggregator."},
    [METRIC_OWNED] = {"ckpt_owned", "Whether a live collector holds the partition."},
    [METRIC_SKIPPED] = {"ckpt_skipped_windows", "Windows that the next cycle drops for good."},
    [METRIC_CHECKPOINT] = {"ckpt_checkpoint_timestamp_seconds", "The stored checkpoint."},
    [METRIC_LAG] = {"ckpt_lag_seconds", "Now minus the checkpoint."},
    [METRIC_LATE_AFTER] = {"ckpt_late_after_seconds", "The lag past which the aggregator is late."},
    [METRIC_INTERVAL] = {"ckpt_interval_seconds", "The length of a window."},
    [METRIC_CUTOFF] = {"ckpt_cutoff_seconds", "The lag past which the checkpoint is too old."},
};

/* Our own labels, and the two that belong to histograms and summaries. */
static const char *const reserved[] = {"aggregator", "ensemble", "helix_cluster", "directory",
                                       "state",      "le",       "quantile",      NULL};

static struct latest latest;
static int64_t chosen_grace;

static void add_label(struct buffer *labels, const char *name, const char *value)
{
    buffer_format(labels, "%s%s=\"", labels->length > 0 ? "," : "", name);
    escape(labels, value, ESCAPE_PROMETHEUS);
    buffer_add_byte(labels, '"');
}

static const char *label_name(const char *key)
{
    char *name = scratch_format("%s", key);
    for (char *byte = name; *byte != '\0'; byte++)
        *byte = isalnum((unsigned char)*byte) ? (char)tolower((unsigned char)*byte) : '_';
    bool usable = isalpha((unsigned char)*name) && word_find(reserved, name) < 0;
    return usable ? name : scratch_format("tag_%s", name);
}

static int compare_labels(const void *one, const void *other)
{
    const struct tag *first = one;
    const struct tag *second = other;
    int order = strcmp(first->key, second->key);
    return order != 0 ? order : strcmp(first->value, second->value);
}

/* Sorted, as Prometheus ignores their order. Tags that come to one name share its label. */
static void add_tags(struct buffer *labels, const struct record *record)
{
    struct tag *tags = allocate(record->tag_count + 1, sizeof *tags);
    size_t count = 0;
    for (size_t i = 0; i < record->tag_count; i++)
        if (*record->tags[i].value != '\0')
            tags[count++] = (struct tag){label_name(record->tags[i].key), record->tags[i].value};
    qsort(tags, count, sizeof *tags, compare_labels);
    for (size_t i = 0; i < count;) {
        struct buffer value = {0};
        const char *name = tags[i].key;
        for (; i < count && strcmp(tags[i].key, name) == 0; i++)
            buffer_format(&value, "%s%s", value.length > 0 ? "," : "", tags[i].value);
        add_label(labels, name, buffer_to_scratch(&value));
    }
    free(tags);
}

static void add(const struct record *record, int64_t grace)
{
    struct buffer labels = {0};
    add_label(&labels, "aggregator", record->aggregator->short_name);
    if (record_has(record, FIELD_ZK) && !record_is(record, FIELD_STORE, STORE_FILE)) {
        add_label(&labels, "ensemble", record_text(record, FIELD_ZK));
        add_label(&labels, "helix_cluster", record_cluster(record));
    } else {
        add_label(&labels, "directory", record_directory(record));
    }
    add_tags(&labels, record);
    latest_put(&latest, buffer_to_scratch(&labels), record);
    chosen_grace = grace;
}

/* False where the record has no such figure. Times and durations are in milliseconds. */
static bool measure(const struct record *record, enum metric metric, int64_t *value)
{
    struct schedule schedule = record_schedule(record);
    switch (metric) {
    case METRIC_SEVERITY:
        *value = diagnose(record, chosen_grace).severity;
        return true;
    case METRIC_STATE:
        *value = 1;
        return record_has(record, FIELD_STATE);
    case METRIC_ENABLED:
        *value = !record_is(record, FIELD_VERDICT, VERDICT_DISABLED);
        return true;
    case METRIC_OWNED:
        *value = !text_same(record_text(record, FIELD_OWNER), NO_OWNER);
        return record_has(record, FIELD_OWNER);
    case METRIC_SKIPPED:
        *value = record_number(record, FIELD_SKIPPED, 0);
        return record_has(record, FIELD_SKIPPED);
    case METRIC_CHECKPOINT:
        *value = record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
        return *value != NO_CHECKPOINT;
    case METRIC_LAG:
        *value = record_number(record, FIELD_LAG, 0);
        return record_has(record, FIELD_LAG);
    case METRIC_LATE_AFTER:
        *value = late_after(record, chosen_grace);
        return true;
    default:
        *value = multiply_clamped(schedule.interval, metric == METRIC_CUTOFF ? schedule.cutoff : 1);
        return true;
    }
}

static void add_heading(const char *name, const char *help)
{
    buffer_format(&unwritten, "# HELP %s %s\n# TYPE %s gauge\n", name, help, name);
}

static void add_family(enum metric metric)
{
    const char *name = metrics[metric].name;
    bool headed = false;
    for (size_t i = 0; i < latest.count; i++) {
        const struct record *record = latest.items[i]->record;
        int64_t value = 0;
        if (!measure(record, metric, &value))
            continue;
        if (!headed)
            add_heading(name, metrics[metric].help);
        headed = true;
        buffer_format(&unwritten, "%s{%s", name, latest.items[i]->key);
        if (metric == METRIC_STATE)
            buffer_format(&unwritten, ",state=\"%s\"", record_text(record, FIELD_STATE));
        buffer_add_text(&unwritten, "} ");
        (text_ends(name, "_seconds") ? buffer_add_seconds : buffer_add_number)(&unwritten, value);
        buffer_add_byte(&unwritten, '\n');
        writer_spill();
    }
}

static int finish(const char *failure)
{
    if (latest.count == 0)
        return SEVERITY_UNKNOWN;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_family(metric);
    add_heading("ckpt_input_complete", "Whether all of the input could be read.");
    buffer_format(&unwritten, "ckpt_input_complete %d\n", failure == NULL);
    writer_close();
    return SEVERITY_OK;
}

const struct monitor prometheus = {add, finish};
