/* The history of each aggregator, as window records. */
#include "log.h"

enum { WINDOWS_MAX = 2000000 };

struct report {
    struct log_query query;
    struct output *output;
    struct fill_rule rules[AGGREGATOR_COUNT];
    struct history histories[AGGREGATOR_COUNT];
    int64_t present;   /* no window that ends after it is printed */
    struct runs voids; /* in which no input was made, for the aggregator that is being printed */
    struct losses losses;
    size_t printed;
};

/*
 * cluster-second makes the input of the other cluster aggregators. Its cycles also show when the
 * collector was down, so that not even the hosts' raw metrics were collected.
 */
static void find_voids(struct report *report, const struct aggregator *aggregator)
{
    const struct aggregator *second = aggregator_find("cluster-second");
    const struct runs *runs = &report->histories[aggregator_index(second)].runs;
    bool reads_second = text_same(aggregator->partition, second->partition);
    report->voids.count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        struct run run = runs->items[i];
        /* The collector was still up during the two windows that were waiting for their cycles. */
        if (run.fate == FATE_DROPPED && (reads_second || run.reason == REASON_RESTART))
            runs_add(&report->voids,
                     (struct run){run.start + (reads_second ? 0 : 2 * run.interval), run.end});
    }
}

static bool is_void(const struct runs *voids, int64_t start, int64_t end)
{
    size_t before = count_before(voids->items, voids->count, sizeof(struct run), start + 1);
    return before > 0 && voids->items[before - 1].end >= end;
}

static void print_run(struct report *report, struct record *window, struct run run)
{
    static const enum severity severities[FATE_COUNT] = {
        [FATE_DROPPED] = SEVERITY_WARNING, [FATE_UNKNOWN] = SEVERITY_UNKNOWN};
    const struct fill_rule *rule = &report->rules[aggregator_index(window->aggregator)];
    record_set(window, FIELD_INTERVAL, run.interval);
    record_set(window, FIELD_FATE, run.fate);
    record_set(window, FIELD_SEVERITY, severities[run.fate]);
    record_set_fault(window, run.reason,
                     run.cause != NULL ? run.cause : reasons[run.reason].sentence);
    size_t mark = scratch_mark();
    /* After a change of interval, a run may start or end in the middle of a window. */
    for (int64_t start = run.start, end = 0; start < run.end && !signals_pending();
         start = end, scratch_release(mark)) {
        end = smaller(window_start(start, run.interval) + run.interval, run.end);
        if (end > report->present)
            return;
        record_set_window(window, rule, start, end);
        if (record_is(window, FIELD_FILLABLE, FILLABLE_YES) && is_void(&report->voids, start, end))
            record_set(window, FIELD_FILLABLE, FILLABLE_NO_INPUT);
        output_record(report->output, window);
        report->printed++;
        report->losses.dropped[record_number(window, FIELD_FILLABLE, 0)] +=
            run.fate == FATE_DROPPED;
        report->losses.unknown += run.fate == FATE_UNKNOWN;
        status_raise(severities[run.fate] != SEVERITY_OK ? STATUS_ATTENTION : STATUS_OK);
    }
}

static void print_history(struct report *report, struct settings *settings, size_t aggregator)
{
    struct history *history = &report->histories[aggregator];
    struct fill_rule *rule = &report->rules[aggregator];
    struct record window = {0};
    size_t before = report->printed;
    record_set_aggregator(&window, &aggregators[aggregator]);
    settings_complete(settings, &window, 0, NULL);
    record_set(&window, FIELD_TTL, rule->ttl);
    record_drop(&window, BIT(FIELD_SAFE_TTL));
    if (record_is(&window, FIELD_ASSUMED, true) && history->runs.count > 0)
        rule->interval = history->runs.items[history->runs.count - 1].interval;
    find_voids(report, window.aggregator);
    for (size_t i = 0; i < history->runs.count; i++) {
        struct run run = history->runs.items[i];
        history->warnings |= !run.is_old && run.reason == REASON_NO_ROWS ? BIT(REASON_NO_ROWS) : 0;
        /* This tells ckpt-sql where an earlier interval ends, so that it overlaps no row. */
        bool is_boundary = run.fate == FATE_DONE && run.interval != rule->interval &&
                           run.end > oldest_fillable(rule, clock_now()) &&
                           output_is_whole_records(report->output);
        if (run.is_old || (run.fate == FATE_DONE && !report->query.with_done))
            run.start = is_boundary ? larger(run.start, run.end - run.interval) : run.end;
        if (windows_between(run.start, smaller(run.end, report->present), run.interval) >
            WINDOWS_MAX)
            die(STATUS_USAGE, "%s: the windows from %s are over the limit of %d; name fewer files",
                window.aggregator->short_name, readable_time(run.start), WINDOWS_MAX);
        print_run(report, &window, run);
    }
    for (enum reason reason = 0; reason < REASON_COUNT; reason++)
        if ((history->warnings & BIT(reason)) != 0)
            notes_add(&report->output->notes, &window,
                      (struct advice){reason_with_step(reason, reasons[reason].sentence)});
    if (report->printed > before || !output_is_view(report->output))
        return;
    record_drop(&window, ANSWER_FIELDS);
    record_set_text(&window, FIELD_ERROR,
                    rule->is_enabled ? "no cycle has done a window" : "disabled");
    output_record(report->output, &window);
}

static void judge_log(struct report *report, struct log *log, const struct site *site)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        report->rules[i] = site_fill_rule(site, &aggregators[i]);
    log_settle(log, report->rules);
    if (log->span_count == 0 && program_failure() != NULL)
        program_exit();
    if (log->aggregators_seen == 0)
        die(STATUS_USAGE,
            "the input has no line of an aggregator; name the collector's " LOG_FILE_NAME
            ", written at the level INFO");
    if (log->span_count == 0)
        die(STATUS_USAGE, "no cycle in the input has a window, so its time zone is unknown; add "
                          "the logs from before or after");
    /* A log that lies wholly in the future was written by another clock, or read under --now. */
    report->present = log->first <= clock_now() ? clock_now() + CLOCK_SLACK : INT64_MAX;
    log->last = smaller(log->last, report->present);
    log->is_live = log->is_live || report->query.from > log->last;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        report->histories[i] = history_of(log, &report->rules[i], report->query.from);
    if (log->mixes_clusters)
        die(STATUS_USAGE,
            "the logs are of more than one cluster; read each cluster's by themselves");
}

static void remark_on_logs(const struct report *report, const struct log *log)
{
    int64_t from = report->query.from;
    const char *span = readable_span(log->first, log->last);
    if (output_is_view(report->output))
        output_remark(report->output, "Read %s, from %s",
                      readable_count((int64_t)log->file_count, "file"), span);
    if (from != NO_TIME && (from < log->first || from > log->last + 2 * log->shortest_interval)) {
        status_raise(STATUS_ATTENTION);
        output_remark(report->output, "--from asks for %s, but the logs reach only from %s",
                      readable_time(from), span);
    }
    if (!output_is_view(report->output))
        notes_report(&report->output->notes, false);
}

void log_report(struct log *log, struct log_query query, struct settings *settings,
                struct output *output)
{
    struct report report = {query, output};
    report.query.with_done = query.with_done || output_is_view(output);
    judge_log(&report, log, settings_only_site(settings));
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        print_history(&report, settings, i);
    if (report.printed == 0)
        output_nothing(output, "no window is missing");
    remark_on_logs(&report, log);
    if (output_is_view(output))
        advise_on_filling(&report.losses, settings, output);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        free(report.histories[i].runs.items);
    free(report.voids.items);
    log_free(log);
}
