/* The Phoenix statement with which the collector does one window, and when it is safe to run. */
#include "collector.h"

#include <ctype.h>

/* With part of its input gone, a statement would replace a right sum by a wrong one. */
enum { EXPIRY_MARGIN = 10 * MINUTE };

const struct fillable_spec fillable_specs[FILLABLE_COUNT] = {
    [FILLABLE_YES] = {.gets_statement = true, .can_feed = true},
    /* The log cannot prove that no row at all was stored, so these are tried all the same. */
    [FILLABLE_NO_INPUT] = {"their input was never made", .gets_statement = true, .can_feed = true},
    [FILLABLE_EXPIRED] = {"their input has expired", .can_feed = true},
    [FILLABLE_OTHER_INTERVAL] = {"they are from before a change of interval"},
    [FILLABLE_DISABLED] = {"the config disables the aggregator"},
    [FILLABLE_NO_SQL] = {"the collector does them in Java, and not in SQL"},
};

/* Whether the version is this release, or one of its builds, as 2.7.5.0-72 is of 2.7.5. */
static bool is_release(const char *version, const char *release)
{
    return text_starts(version, release) && !isdigit((unsigned char)version[strlen(release)]);
}

enum ambari ambari_of_version(const char *version)
{
    static const char *const new[] = {"3", "3.0", "3.0.0", "2.8", "2.8.0"};
    for (size_t i = 0; i < COUNT(new); i++)
        if (text_same(version, new[i]))
            return AMBARI_3;
    for (int patch = 0; patch <= 7; patch++)
        if (text_same(version, "2.7") || is_release(version, scratch_format("2.7.%d", patch)))
            return AMBARI_2_7;
    /* Some builds from 2.7.8 on have the statements of 3, and HDP's 3.0.x.y runs Ambari 2.7. */
    return is_release(version, "2.7") || is_release(version, "3.0") ? AMBARI_AMBIGUOUS
                                                                    : AMBARI_UNKNOWN;
}

enum ambari ambari_of_class(const struct buffer *sql_class)
{
    static const char *const marks[] = {
        [AMBARI_2_7] = "SERVER_TIME > %s AND SERVER_TIME <= %s GROUP BY UUID",
        [AMBARI_3] = "SERVER_TIME >= %s AND SERVER_TIME < %s GROUP BY UUID",
    };
    /* The class of 3 holds both, so that one is tried first. */
    for (size_t version = COUNT(marks); sql_class->length > 0 && version-- > 0;)
        if (memmem(sql_class->bytes, sql_class->length, marks[version], strlen(marks[version])) !=
            NULL)
            return (enum ambari)version;
    return AMBARI_UNKNOWN;
}

int64_t oldest_fillable(const struct fill_rule *rule, int64_t now)
{
    int64_t oldest_input = subtract_clamped(add_clamped(now, EXPIRY_MARGIN), rule->ttl);
    return window_boundary_from(oldest_input, rule->interval);
}

int64_t fillable_until(const struct fill_rule *rule, int64_t start)
{
    return subtract_clamped(add_clamped(start, rule->ttl), EXPIRY_MARGIN);
}

enum fillable window_fillable(const struct fill_rule *rule, int64_t start, int64_t end, int64_t now)
{
    if (rule->aggregator->sums == NULL || !rule->uses_group_by)
        return FILLABLE_NO_SQL;
    if (!rule->is_enabled)
        return FILLABLE_DISABLED;
    if (start % rule->interval != 0 || subtract_clamped(end, start) != rule->interval)
        return FILLABLE_OTHER_INTERVAL;
    return start < oldest_fillable(rule, now) ? FILLABLE_EXPIRED : FILLABLE_YES;
}

/* The test of NOW() makes it write nothing before its window has ended, or on expiring input. */
const char *statement_for(const struct fill_rule *rule, enum ambari version, int64_t start)
{
    const struct aggregator *aggregator = rule->aggregator;
    int64_t end = add_clamped(start, rule->interval);
    bool is_old = version == AMBARI_2_7;
    return scratch_format(
        "UPSERT INTO %s_UUID (UUID, SERVER_TIME, METRIC_SUM, METRIC_COUNT, METRIC_MAX, "
        "METRIC_MIN) SELECT UUID, %" PRId64 " AS SERVER_TIME, %s, "
        "MAX(METRIC_MAX), MIN(METRIC_MIN) FROM %s WHERE SERVER_TIME %s %" PRId64
        " AND SERVER_TIME %s %" PRId64 " AND TO_NUMBER(NOW()) BETWEEN %" PRId64 " AND %" PRId64
        " GROUP BY UUID",
        aggregator->enum_name, is_old ? end : end - SECOND, aggregator->sums,
        aggregator->input.name, is_old ? ">" : ">=", start, is_old ? "<=" : "<", end, end,
        fillable_until(rule, start));
}

const struct aggregator *aggregator_fed_by(const struct aggregator *aggregator)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT && aggregator->sums != NULL; i++)
        if (text_same(aggregators[i].input.made_by, aggregator->short_name))
            return &aggregators[i];
    return NULL;
}
