/* The history of each aggregator, as window records. */
#include "log.h"

enum { WINDOWS_MAX = 2000000 };

struct report {
    struct log_query query;
    struct output *output;
    struct history histories[AGGREGATOR_COUNT];
    const struct run *twice; /* around now, if a clock that ran ahead has shown this time before */
    int64_t present;         /* no window that ends after it is printed */
    struct runs silent;      /* the windows that were printed as unknown for want of a log */
    /* Cron reads this host's log every hour, and must not be told of an old trouble each time. */
    bool says_only_news;
    struct losses losses;
    size_t printed;
};

static bool has_no_input(const struct history *history, int64_t start, int64_t end)
{
    const struct run *found = runs_at(&history->voids, start);
    return found != NULL && found->end >= end;
}

/*
 * When the window was seen to be lost for good: as the log showed the loss, or as its input
 * expired. One in the middle of a long outage was lost when it passed the cutoff.
 */
static int64_t lost_at(const struct history *history, const struct run *run, int64_t start,
                       int64_t end)
{
    const struct fill_rule *rule = &history->rule;
    if (rule->problem != NULL)
        return clock_now();
    int64_t past_cutoff = add_clamped(end, multiply_clamped(rule->cutoff, run->interval));
    int64_t seen = larger(end, smaller(run->since, past_cutoff));
    if (window_fillable(rule, start, end, clock_now()) == FILLABLE_EXPIRED &&
        !has_no_input(history, start, end))
        return larger(seen, fillable_until(rule, start));
    return seen;
}

static void count_window(struct losses *losses, const struct record *window)
{
    enum fillable fillable = (enum fillable)record_number(window, FIELD_FILLABLE, FILLABLE_YES);
    if (record_reason(window) == REASON_FILLED)
        losses->filled++;
    if (record_is(window, FIELD_FATE, FATE_DROPPED))
        losses->dropped[fillable]++;
    else if (record_is(window, FIELD_FATE, FATE_UNKNOWN))
        losses->unknown++;
    else
        return;
    status_raise(STATUS_ATTENTION);
    if (fillable == FILLABLE_YES && record_reason(window) != REASON_OTHER_COLLECTOR)
        losses->to_fill++;
}

static void print_run(struct report *report, struct record *window, struct run run)
{
    const struct history *history = &report->histories[aggregator_index(window->aggregator)];
    record_set(window, FIELD_INTERVAL, run.interval);
    record_set(window, FIELD_FATE, run.fate);
    record_set_fault(window, run.reason,
                     run.cause != NULL ? run.cause : reasons[run.reason].sentence);
    record_drop(window, BIT(FIELD_DUE));
    if (run.fate == FATE_PENDING && history->due != NO_TIME)
        record_set(window, FIELD_DUE, history->due);
    size_t mark = scratch_mark();
    /* After a change of interval, a run may start or end in the middle of a window. */
    for (int64_t start = run.start, end = 0; start < run.end && !signals_pending();
         start = end, scratch_release(mark)) {
        end = smaller(window_start(start, run.interval) + run.interval, run.end);
        if (end > report->present)
            return;
        record_set_window(window, &history->rule, start, end);
        bool may_be_blank = run.reason != REASON_FILLED && run.reason != REASON_BEFORE_INPUT;
        if (run.fillable == FILLABLE_NO_INPUT ||
            (record_is(window, FIELD_FILLABLE, FILLABLE_YES) && may_be_blank &&
             has_no_input(history, start, end)))
            record_set(window, FIELD_FILLABLE, FILLABLE_NO_INPUT);
        judge_window(window, lost_at(history, &run, start, end));
        output_record(report->output, window);
        report->printed++;
        count_window(&report->losses, window);
        bool is_silent = run.reason == REASON_NOT_LOGGED || run.reason == REASON_NO_CYCLE;
        if (is_silent &&
            !(report->says_only_news && record_is(window, FIELD_SEVERITY, SEVERITY_OK)))
            runs_add(&report->silent, (struct run){.start = start, .end = end});
    }
}

/* The end of the last window that had another interval, while filling could still overlap it. */
static int64_t interval_changed_at(const struct history *history)
{
    int64_t oldest = oldest_fillable(&history->rule, clock_now());
    for (size_t i = history->runs.count; i-- > 0 && history->runs.items[i].end > oldest;)
        if (history->runs.items[i].interval != history->rule.interval)
            return history->runs.items[i].end;
    return NO_TIME;
}

/* Filling one window can take in any aggregator of its partition, so it has to know of them all. */
static const char *changes_for(const struct report *report, const struct aggregator *aggregator)
{
    struct buffer list = {0};
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        int64_t changed = interval_changed_at(&report->histories[i]);
        if (changed != NO_TIME && text_same(aggregators[i].partition, aggregator->partition))
            buffer_add_item(&list, ",",
                            scratch_format("%s:%" PRId64, aggregators[i].short_name, changed));
    }
    return list.length > 0 ? buffer_to_scratch(&list) : NULL;
}

static void add_warnings(struct report *report, const struct record *window, uint64_t warnings)
{
    _Static_assert(REASON_COUNT <= 64, "the warnings have a bit for each reason");
    for (enum reason reason = 0; reason < REASON_COUNT; reason++)
        if ((warnings & BIT(reason)) != 0)
            notes_add(&report->output->notes, window,
                      (struct advice){reason_with_step(reason, reasons[reason].sentence)});
}

static void print_history(struct report *report, struct settings *settings, struct history *history)
{
    struct record window = {0};
    size_t before = report->printed;
    record_set_aggregator(&window, history->rule.aggregator);
    settings_complete(settings, &window, 0, NULL);
    record_set(&window, FIELD_TTL, history->rule.ttl);
    record_drop(&window, BIT(FIELD_SAFE_TTL));
    record_set_text(&window, FIELD_CHANGED, changes_for(report, window.aggregator));
    if (report->twice != NULL)
        record_set(&window, FIELD_CLOCK_WAS, report->twice->end);
    for (size_t i = 0; i < history->runs.count; i++) {
        struct run run = history->runs.items[i];
        if (run.is_old)
            continue;
        bool is_recent = run.end > subtract_clamped(clock_now(), run.interval + HOUR);
        if (run.reason == REASON_NO_ROWS && (is_recent || !report->says_only_news))
            history->warnings |= BIT(REASON_NO_ROWS);
        if (run.fate == FATE_DONE && !report->query.with_done)
            continue;
        if (windows_between(run.start, smaller(run.end, report->present), run.interval) >
            WINDOWS_MAX)
            die(STATUS_USAGE, "%s: the windows from %s are over the limit of %d; name fewer files",
                window.aggregator->short_name, readable_time(run.start), WINDOWS_MAX);
        print_run(report, &window, run);
    }
    add_warnings(report, &window, history->warnings);
    if (report->printed > before || !output_is_view(report->output))
        return;
    record_drop(&window, ANSWER_FIELDS);
    record_set_text(&window, FIELD_ERROR,
                    history->rule.is_enabled ? "no cycle has done a window" : "disabled");
    output_record(report->output, &window);
}

static _Noreturn void die_with_nothing_to_judge(const struct log *log)
{
    if (program_failure() != NULL)
        program_exit();
    doubts_report(log, 0);
    if (log->aggregators_seen == 0)
        die(STATUS_USAGE,
            "the input has no line of an aggregator; name the collector's " LOG_FILE_NAME
            ", written at the level INFO");
    if (!log->has_whole_cycle)
        die(STATUS_USAGE, "the input has no whole cycle; name the whole log, with its rotations");
    die(STATUS_USAGE, "no cycle in the input has a window, so its time zone is unknown; add the "
                      "logs from before or after");
}

static void judge_log(struct report *report, struct log *log, const struct site *site)
{
    struct fill_rule rules[AGGREGATOR_COUNT];
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        rules[i] = site_fill_rule(site, &aggregators[i]);
    log_settle(log, rules);
    if (!log->has_dates && !(log->is_live && log->has_entries))
        die_with_nothing_to_judge(log);
    /* A log that lies wholly in the future was written by another clock, or read under --now. */
    report->present = log->first <= clock_now() ? clock_now() + CLOCK_SLACK : INT64_MAX;
    log->last = smaller(log->last, report->present);
    report->twice = runs_at(&log->ahead, clock_now());
    log->is_live = log->is_live || report->query.from > log->last;
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        struct history *history = &report->histories[i];
        *history = history_of(log, &rules[i], report->query.from);
        if (site->path == NULL && history->runs.count > 0)
            history->rule.interval = history->runs.items[history->runs.count - 1].interval;
    }
    if (log->mixes_clusters)
        die(STATUS_USAGE,
            "the logs are of more than one cluster; read each cluster's by themselves");
    histories_revise(report->histories, log, site->time_shift, report->query.from);
}

static void remark_on_logs(const struct report *report, const struct log *log)
{
    int64_t from = report->query.from;
    const char *span = readable_span(log->first, log->last);
    if (output_is_view(report->output) && log->has_dates)
        output_remark(report->output, "Read %s, from %s",
                      readable_count((int64_t)log->file_count, "file"), span);
    if (!log->has_dates && log->doubt_count == 0)
        output_remark(report->output, "the log shows no cycle; check that its level is INFO");
    doubts_mention(log, &report->silent, report->output);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        if (report->histories[i].rule.problem != NULL) {
            status_raise(STATUS_ATTENTION);
            output_remark(report->output, "%s", report->histories[i].rule.problem);
        }
    }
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
    struct report report = {.query = query, .output = output};
    report.query.with_done = query.with_done || output_is_view(output);
    report.says_only_news = log->is_live && !output_is_view(output);
    judge_log(&report, log, settings_only_site(settings));
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        print_history(&report, settings, &report.histories[i]);
    if (report.printed == 0)
        output_nothing(output, "no window is missing");
    remark_on_logs(&report, log);
    if (output_is_view(output))
        advise_on_filling(&report.losses, settings, output);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        history_free(&report.histories[i]);
    free(report.silent.items);
    log_free(log);
}
