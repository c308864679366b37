/* What the two monitoring formats share. Of records for one series, the last counts. */
#include "output-private.h"

static void close_monitor(void *context)
{
    const struct monitor *monitor = context;
    /* There is neither a record nor a failure after --help. */
    if (monitor->series_count == 0 && !monitor->has_log && program_failure() == NULL)
        return;
    /* Nagios would take our usual status for a failure, 2, to mean CRITICAL. */
    program_set_exit_code(SEVERITY_UNKNOWN);
    enum severity result = option_is_on(monitor->options, OPTION_PROMETHEUS)
                               ? prometheus_print(monitor, program_failure())
                               : nagios_print(monitor, program_failure());
    writer_close();
    program_set_exit_code((int)result);
}

struct monitor *monitor_open(const struct options *options)
{
    struct monitor *monitor = allocated(struct monitor, .options = options);
    program_on_exit(close_monitor, monitor);
    return monitor;
}

static struct series *series_for(struct monitor *monitor, const struct aggregator *aggregator,
                                 const char *place)
{
    struct index *known = &monitor->by_place[aggregator_index(aggregator)];
    struct series *series = index_find(known, place);
    if (series == NULL) {
        index_add(known, series = allocated(struct series, place, aggregator->short_name));
        array_add(monitor->series, monitor->series_count, series);
        monitor->is_fleet = monitor->is_fleet || !text_same(place, monitor->series[0]->place);
    }
    return series;
}

void monitor_add(struct monitor *monitor, const struct record *record, struct advice advice,
                 int64_t late_after)
{
    struct schedule schedule = record_schedule(record);
    int64_t figures[METRIC_COUNT] = {
        [METRIC_SEVERITY] = record_number(record, FIELD_SEVERITY, SEVERITY_UNKNOWN),
        [METRIC_HEALTH] = record_number(record, FIELD_HEALTH, NO_TIME),
        [METRIC_STATE] = record_number(record, FIELD_STATE, NO_TIME),
        [METRIC_ENABLED] = !record_is(record, FIELD_HEALTH, HEALTH_DISABLED),
        [METRIC_OWNED] = record_has(record, FIELD_OWNER) ? !record_is_unowned(record) : NO_TIME,
        [METRIC_SKIPPED] = record_number(record, FIELD_SKIPPED, NO_TIME),
        [METRIC_CHECKPOINT] =
            record_has(record, FIELD_LAG) ? record_number(record, FIELD_CHECKPOINT, 0) : NO_TIME,
        [METRIC_DUE] = record_number(record, FIELD_DUE, NO_TIME),
        [METRIC_LAG] = record_number(record, FIELD_LAG, NO_TIME),
        [METRIC_LATE_AFTER] = late_after,
        [METRIC_INTERVAL] = schedule.interval,
        [METRIC_CUTOFF] = multiply_clamped(schedule.interval, schedule.cutoff),
    };
    int64_t severity = figures[METRIC_SEVERITY];
    bool is_prometheus = option_is_on(monitor->options, OPTION_PROMETHEUS);
    const char *place = is_prometheus ? prometheus_labels(record) : record_place(record);
    place = index_intern(&monitor->problems[severity].texts, place); /* shared with its note */
    memcpy(series_for(monitor, record->aggregator, place)->figures, figures, sizeof figures);
    monitor->counts[figures[METRIC_ENABLED] ? severity : DISABLED_COUNT]++;
    if (severity != SEVERITY_OK && !is_prometheus)
        notes_add(&monitor->problems[severity], record, advice);
}

void monitor_add_window(struct monitor *monitor, const struct record *window)
{
    monitor->has_log = true;
    if (window == NULL)
        return;
    size_t aggregator = aggregator_index(window->aggregator);
    monitor->windows[record_number(window, FIELD_SEVERITY, SEVERITY_UNKNOWN)][aggregator]++;
    if (record_number(window, FIELD_FILLABLE, FILLABLE_YES) != FILLABLE_YES &&
        record_reason(window) != REASON_OTHER_COLLECTOR)
        monitor->past_saving[record_number(window, FIELD_FATE, FATE_DONE)][aggregator]++;
}

void buffer_add_seconds(struct buffer *buffer, int64_t milliseconds)
{
    buffer_format(buffer, "%.*Lf", milliseconds % SECOND != 0 ? 3 : 0, milliseconds / 1000.0L);
}
