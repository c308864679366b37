/* The collector's SQL, and the runner that takes it. */
#pragma once

#include "collector/aggregators.h"

/* statements.c */

#define JAR_DIRECTORY "/usr/lib/ambari-metrics-collector"
#define JAR_PREFIX JAR_DIRECTORY "/ambari-metrics-timelineservice-"
#define SQL_CLASS "org/apache/ambari/metrics/core/timeline/query/PhoenixTransactSQL.class"

enum ambari { AMBARI_2_7, AMBARI_3, AMBARI_AMBIGUOUS, AMBARI_UNKNOWN };

/* Whether a statement can fill a window and, if not, why. */
enum fillable {
    FILLABLE_YES,
    FILLABLE_NO_INPUT,
    FILLABLE_EXPIRED,
    FILLABLE_OTHER_INTERVAL,
    FILLABLE_DISABLED,
    FILLABLE_NO_SQL,
    FILLABLE_COUNT,
};

/* The settings that decide that, for one aggregator. */
struct fill_rule {
    const struct aggregator *aggregator;
    int64_t interval, cutoff, ttl;
    bool is_enabled, uses_group_by;
    const char *problem; /* why the config cannot give one of them, which then has its default */
};

struct fillable_spec {
    const char *why_not;
    bool gets_statement;
    bool can_feed; /* it was a window of today's tables, so those that it feeds can be redone */
};

extern const struct fillable_spec fillable_specs[FILLABLE_COUNT];

enum ambari ambari_of_version(const char *version);
enum ambari ambari_of_class(const struct buffer *sql_class);
/* The start of the oldest window whose input is still safe to read. */
int64_t oldest_fillable(const struct fill_rule *rule, int64_t now);
/* The last time at which the window that starts here is safe to fill. */
int64_t fillable_until(const struct fill_rule *rule, int64_t start);
/* For the window from `start` to `end`. Only a log can show FILLABLE_NO_INPUT. */
enum fillable window_fillable(const struct fill_rule *rule, int64_t start, int64_t end,
                              int64_t now);
/* In scratch, with no semicolon. The aggregator must have `sums`. */
const char *statement_for(const struct fill_rule *rule, enum ambari version, int64_t start);
/* The aggregator that reads what this one's statement writes, or NULL. It comes later. */
const struct aggregator *aggregator_fed_by(const struct aggregator *aggregator);

/* phoenix.c */

struct runner_command {
    const char *words[8]; /* ending in NULL */
};

/* The first two may be NULL. The file's name has to end in .sql. The words may be in scratch. */
struct runner_command runner_command(const char *java_home, const char *heap, const char *address,
                                     const char *file);
/* Whether the line is the one that ends a statement. */
bool runner_count_parse(const char *line, int64_t *rows);
