/* Prometheus's text format, for node_exporter's textfile collector. */
#include "output-private.h"

#include <ctype.h>

static const struct {
    const char *name, *help, *label;
} metrics[METRIC_COUNT] = {
#define ROW(id, ...) {__VA_ARGS__},
#include "metric-rows.h"
};

/* Our own labels, and the two that belong to histograms and summaries. */
static const char *const reserved[] = {"aggregator", "ensemble", "helix_cluster",
                                       "directory",  "health",   "state",
                                       "le",         "quantile", NULL};

static void add_label(struct buffer *labels, const char *name, const char *value)
{
    buffer_add_item(labels, ",", name);
    buffer_add_text(labels, "=\"");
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

/* Sorted, as Prometheus ignores their order. Tags that come to one name share its label. */
static void add_tags(struct buffer *labels, const struct record *record)
{
    const char **tags = NULL; /* each is a label's name, a blank and a value */
    size_t count = 0;
    for (size_t i = 0; i < record->tag_count; i++)
        if (*record->tags[i].value != '\0')
            array_add(
                tags, count,
                scratch_format("%s %s", label_name(record->tags[i].key), record->tags[i].value));
    sort_by_key(tags, count, sizeof *tags);
    for (size_t i = 0, first = 0; i < count; first = i) {
        struct buffer value = {0};
        size_t length = strcspn(tags[first], " ");
        for (; i < count && strncmp(tags[i], tags[first], length + 1) == 0; i++)
            buffer_add_item(&value, ",", tags[i] + length + 1);
        add_label(labels, scratch_copy(tags[first], length), buffer_to_scratch(&value));
    }
    free(tags);
}

const char *prometheus_labels(const struct record *record)
{
    struct buffer labels = {0};
    if (record_is_in_zk(record)) {
        add_label(&labels, "ensemble", record_text(record, FIELD_ZK));
        add_label(&labels, "helix_cluster", record_cluster(record));
    } else {
        add_label(&labels, "directory", record_directory(record));
    }
    add_tags(&labels, record);
    return buffer_to_scratch(&labels);
}

static void add_heading(const char *name, const char *help)
{
    buffer_format(&unwritten, "# HELP %s %s\n# TYPE %s gauge\n", name, help, name);
}

static void add_family(const struct monitor *monitor, enum metric metric)
{
    const char *name = metrics[metric].name;
    const char *label = metrics[metric].label;
    for (size_t i = 0, printed = 0; i < monitor->series_count; i++, writer_spill()) {
        const struct series *one = monitor->series[i];
        int64_t figure = one->figures[metric];
        if (figure == NO_TIME)
            continue;
        if (printed++ == 0)
            add_heading(name, metrics[metric].help);
        buffer_format(&unwritten, "%s{aggregator=\"%s\",%s", name, one->name, one->place);
        if (label != NULL)
            buffer_format(&unwritten, ",%s=\"%s\"", label, healths[figure].word);
        buffer_add_text(&unwritten, "} ");
        if (text_ends(name, "_seconds"))
            buffer_add_seconds(&unwritten, figure);
        else
            buffer_add_number(&unwritten, label != NULL ? 1 : figure);
        buffer_add_byte(&unwritten, '\n');
    }
}

static void add_window_counts(const char *name, const int64_t counts[AGGREGATOR_COUNT],
                              const char *help)
{
    add_heading(name, help);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        buffer_format(&unwritten, "%s{aggregator=\"%s\"} %" PRId64 "\n", name,
                      aggregators[i].short_name, counts[i]);
}

enum severity prometheus_print(const struct monitor *monitor, const char *failure)
{
    if (monitor->series_count == 0 && !monitor->has_log)
        return SEVERITY_UNKNOWN;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_family(monitor, metric);
    if (monitor->has_log) {
        add_window_counts("ckpt_dropped_windows", monitor->windows[SEVERITY_WARNING],
                          "Holes that can be filled, or were lost for good in the last hour.");
        add_window_counts("ckpt_unknown_windows", monitor->windows[SEVERITY_UNKNOWN],
                          "The same, for windows that the log is silent about.");
        add_window_counts("ckpt_lost_windows", monitor->past_saving[FATE_DROPPED],
                          "Windows in the log that are lost for good.");
    }
    /* The log's metrics go in a file of their own, and no two files may have the same series. */
    const char *name = monitor->series_count > 0 ? "ckpt_input_complete" : "ckpt_log_complete";
    add_heading(name, "Whether all of the input could be read.");
    buffer_format(&unwritten, "%s %d\n", name, failure == NULL);
    return SEVERITY_OK;
}
