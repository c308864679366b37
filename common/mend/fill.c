/* What is asked to be filled. In doubt it is refused, as a wrong statement replaces good rows. */
#include "fill.h"

struct fill *fill_open(struct settings *settings, enum fill_policy policy)
{
    struct site *site = settings_only_site(settings);
    if (site->path == NULL)
        die(STATUS_USAGE, "there is no config, and its TTLs decide which windows are safe to fill; "
                          "run this on the collector's host, or give --config");
    if (!site_fill_rule(site, aggregators).uses_group_by)
        die(STATUS_USAGE,
            "%s: " KEY_PREFIX "service.use.groupBy.aggregators is false, so this "
            "collector aggregates in Java, and no statement can do its work",
            site->path);
    enum ambari version = find_version(option_value(settings->options, OPTION_AMBARI), site);
    struct fill *fill = allocated(struct fill, .settings = settings, .site = site,
                                  .version = version, .policy = policy);
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        fill->plans[i].rule = site_fill_rule(site, &aggregators[i]);
    return fill;
}

/* Either may name only some of the hosts. `zk` may be NULL. */
static bool is_same_ensemble(const char *ours, const char *zk)
{
    return zk != NULL && (ensemble_covers(ours, zk) || ensemble_covers(zk, ours)) &&
           text_same(ensemble_chroot(ours), ensemble_chroot(zk));
}

/* A record that was made with no config and no ensemble does not say which cluster it is of. */
static bool is_of_cluster(const struct record *given, const struct record *ours)
{
    const char *our_zk = record_text(ours, FIELD_ZK);
    if (record_is_in_zk(given) && our_zk == NULL)
        return !record_is(ours, FIELD_STORE, STORE_FILE);
    if (record_is_in_zk(given))
        return is_same_ensemble(our_zk, ensemble_parse(record_text(given, FIELD_ZK), NULL));
    if (record_is(given, FIELD_ASSUMED, true) || !record_has(given, FIELD_FILE) ||
        !record_is(given, FIELD_STORE, STORE_FILE))
        return true;
    return record_is(ours, FIELD_STORE, STORE_FILE) &&
           text_same(record_directory(given), record_directory(ours));
}

static void check_cluster(struct fill *fill, const struct record *given)
{
    const char *site = record_tag(given, SITE_TAG) != NULL ? record_tag(given, SITE_TAG) : "";
    struct record ours = {0};
    record_set_aggregator(&ours, given->aggregator);
    settings_complete(fill->settings, &ours, 0, NULL);
    if (fill->site_tag == NULL)
        fill->site_tag = text_keep(site);
    if (!text_same(fill->site_tag, site) || !is_of_cluster(given, &ours))
        die(STATUS_USAGE,
            "a record is of another cluster (%.200s) than the config or the other records; give "
            "one cluster's records, with its config",
            record_place(given));
}

static void note_change(struct fill_plan *plan, int64_t time)
{
    plan->changed = larger(plan->changed, window_boundary_from(time, plan->rule.interval));
}

/* The list is NAME:TIME, between commas. */
static void note_changes(struct fill *fill, const char *list)
{
    for (char *rest = scratch_format("%s", list); rest != NULL;) {
        char *digits = strsep(&rest, ",");
        const struct aggregator *aggregator = aggregator_find(strsep(&digits, ":"));
        int64_t time = 0;
        if (aggregator == NULL || digits == NULL || !integer_parse(digits, strlen(digits), &time))
            die(STATUS_USAGE, "bad changed '%.80s'; give the records as ckpt-log prints them",
                list);
        note_change(&fill->plans[aggregator_index(aggregator)], time);
    }
}

static void add_window(struct fill_plan *plan, const struct record *given, struct run window)
{
    enum fillable fillable = window_fillable(&plan->rule, window.start, window.end, clock_now());
    if (!fillable_specs[fillable].can_feed) {
        runs_add(&plan->of[fillable], window);
        return;
    }
    runs_add(&plan->wanted, window);
    /* The record may have been made with a shorter TTL than this config has. */
    if (record_is(given, FIELD_INPUT, INPUT_EXPIRED))
        plan->oldest = larger(plan->oldest, window.end);
    else if (fillable == FILLABLE_YES && record_is(given, FIELD_FILLABLE, FILLABLE_NO_INPUT))
        runs_add(&plan->of[FILLABLE_NO_INPUT], window);
}

void fill_add_record(struct fill *fill, const struct record *given)
{
    check_cluster(fill, given);
    int64_t start = record_number(given, FIELD_START, -1);
    int64_t end = record_number(given, FIELD_END, -1);
    if (!record_has(given, FIELD_FATE) || start < 0 || end <= start ||
        time_looks_like_microseconds(end))
        die(STATUS_USAGE, "a record is not a window's, with a fate, a start and an end; pipe in "
                          "ckpt-log, or ckpt-status --each");
    struct fill_plan *plan = plan_for(fill, given->aggregator);
    if (end - start != plan->rule.interval)
        note_change(plan, end);
    if (record_has(given, FIELD_CHANGED))
        note_changes(fill, record_text(given, FIELD_CHANGED));
    fill->clock_was = larger(fill->clock_was, record_number(given, FIELD_CLOCK_WAS, 0));
    struct run window = run_between(start, end, end - start);
    if (policy_takes(fill->policy, given, clock_now()))
        add_window(plan, given, window);
    else if (record_is(given, FIELD_FATE, FATE_UNKNOWN))
        runs_add(&plan->passed_over, window);
}

void fill_add_range(struct fill *fill, char **operands)
{
    struct record named = {0};
    struct fault fault;
    if (operands[1] == NULL || operands[2] == NULL || operands[3] != NULL)
        die_of_misuse("give NAME FROM TO, with quotes around a time that has a blank");
    if (!record_parse_name(operands[0], &named, &fault))
        die(STATUS_USAGE, "%s", fault.text);
    int64_t from = time_or_die("FROM", operands[1]);
    int64_t to = time_or_die("TO", operands[2]);
    if (from < 0 || from >= to)
        die_of_misuse("FROM has to be a time before TO");
    for (const struct aggregator *one = aggregators; one < aggregators + AGGREGATOR_COUNT; one++) {
        if (named.aggregator != NULL && named.aggregator != one)
            continue;
        struct fill_plan *plan = plan_for(fill, one);
        int64_t interval = plan->rule.interval;
        struct run run =
            run_between(window_start(from, interval), window_boundary_from(to, interval), interval);
        runs_add(&plan->wanted, run);
        if (interval == DAY && (run.start != from || run.end != to))
            report(STATUS_OK, "days are UTC, so the daily windows reach from %s",
                   readable_span(run.start, run.end));
    }
}
