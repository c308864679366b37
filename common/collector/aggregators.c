/* The seven aggregators, and the names that they go by. */
#include "collector.h"

#define CLUSTER_PARTITION "METRIC_AGGREGATORS_0"
#define HOST_PARTITION "METRIC_AGGREGATORS_1"
#define NAME(text) .name = (text), .name_length = sizeof(text) - 1
#define TOTALS "SUM(METRIC_SUM), SUM(METRIC_COUNT)"
#define AVERAGES(count) "ROUND(AVG(METRIC_SUM),2), ROUND(AVG(" count "))"

const struct aggregator aggregators[AGGREGATOR_COUNT] = {
    {
        NAME("TimelineMetricHostAggregatorMinute"),
        .short_name = "host-minute",
        .enum_name = "METRIC_RECORD_MINUTE",
        .file_name = "timeline-metrics-host-aggregator-checkpoint",
        .partition = HOST_PARTITION,
        .key = KEY_PREFIX "host.aggregator.minute",
        .replaced_key = KEY_PREFIX "host.inmemory.aggregation",
        .interval_seconds = 300,
        .cutoff = {3, 2},
        .input = {"METRIC_RECORD_UUID", "host.aggregator.ttl", {1, 1}},
        .sums = TOTALS,
    },
    {
        NAME("TimelineMetricHostAggregatorHourly"),
        .short_name = "host-hourly",
        .enum_name = "METRIC_RECORD_HOURLY",
        .file_name = "timeline-metrics-host-aggregator-hourly-checkpoint",
        .partition = HOST_PARTITION,
        .key = KEY_PREFIX "host.aggregator.hourly",
        .interval_seconds = 3600,
        .cutoff = {2, 2},
        .input = {"METRIC_RECORD_MINUTE_UUID", "host.aggregator.minute.ttl", {7, 7}, "host-minute"},
        .sums = TOTALS,
    },
    {
        NAME("TimelineMetricHostAggregatorDaily"),
        .short_name = "host-daily",
        .enum_name = "METRIC_RECORD_DAILY",
        .file_name = "timeline-metrics-host-aggregator-daily-checkpoint",
        .partition = HOST_PARTITION,
        .key = KEY_PREFIX "host.aggregator.daily",
        /* The collector never reads host.aggregator.daily.disabled. */
        .switch_key = KEY_PREFIX "host.aggregator.hourly",
        .interval_seconds = 86400,
        .cutoff = {1, 2},
        .input =
            {"METRIC_RECORD_HOURLY_UUID", "host.aggregator.hourly.ttl", {30, 30}, "host-hourly"},
        .sums = TOTALS,
    },
    {
        NAME("TimelineClusterAggregatorSecond"),
        .short_name = "cluster-second",
        .enum_name = "METRIC_AGGREGATE_SECOND",
        .file_name = "timeline-metrics-cluster-aggregator-checkpoint",
        .partition = CLUSTER_PARTITION,
        .key = KEY_PREFIX "cluster.aggregator.second",
        .memory_key = KEY_PREFIX "collector.inmemory.aggregation",
        .interval_seconds = 120,
        .cutoff = {2, 2},
        .input = {"METRIC_RECORD_UUID", "host.aggregator.ttl", {1, 1}},
    },
    {
        NAME("TimelineClusterAggregatorMinute"),
        .short_name = "cluster-minute",
        .enum_name = "METRIC_AGGREGATE_MINUTE",
        .file_name = "timeline-metrics-cluster-aggregator-minute-checkpoint",
        .partition = CLUSTER_PARTITION,
        .key = KEY_PREFIX "cluster.aggregator.minute",
        .interval_seconds = 300,
        .cutoff = {2, 2},
        .input =
            {"METRIC_AGGREGATE_UUID", "cluster.aggregator.second.ttl", {7, 3}, "cluster-second"},
        .sums = AVERAGES("HOSTS_COUNT"),
    },
    {
        NAME("TimelineClusterAggregatorHourly"),
        .short_name = "cluster-hourly",
        .enum_name = "METRIC_AGGREGATE_HOURLY",
        .file_name = "timeline-metrics-cluster-aggregator-hourly-checkpoint",
        .partition = CLUSTER_PARTITION,
        .key = KEY_PREFIX "cluster.aggregator.hourly",
        .interval_seconds = 3600,
        .cutoff = {2, 2},
        .input =
            {"METRIC_AGGREGATE_UUID", "cluster.aggregator.second.ttl", {7, 3}, "cluster-second"},
        .sums = AVERAGES("HOSTS_COUNT"),
    },
    {
        NAME("TimelineClusterAggregatorDaily"),
        .short_name = "cluster-daily",
        .enum_name = "METRIC_AGGREGATE_DAILY",
        .file_name = "timeline-metrics-cluster-aggregator-daily-checkpoint",
        .partition = CLUSTER_PARTITION,
        .key = KEY_PREFIX "cluster.aggregator.daily",
        .interval_seconds = 86400,
        .cutoff = {1, 2},
        .input = {"METRIC_AGGREGATE_HOURLY_UUID",
                  "cluster.aggregator.hourly.ttl",
                  {365, 365},
                  "cluster-hourly"},
        .sums = AVERAGES("METRIC_COUNT"),
    },
};

const struct aggregator *aggregator_find(const char *name)
{
    name = text_after_slash(name);
    for (const struct aggregator *one = aggregators; one < aggregators + AGGREGATOR_COUNT; one++)
        if (same_in_any_case(name, one->name) || same_in_any_case(name, one->short_name) ||
            same_in_any_case(name, one->enum_name) || same_in_any_case(name, one->file_name))
            return one;
    return NULL;
}

const char *aggregators_listed(uint64_t set)
{
    struct buffer list = {0};
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if ((set & BIT(i)) != 0)
            buffer_add_item(&list, ", ", aggregators[i].short_name);
    const char *names = buffer_to_scratch(&list);
    return set == BIT(AGGREGATOR_COUNT) - 1 ? "all seven" : names;
}

bool is_aggregator_name(const char *name)
{
    return aggregator_find(name) != NULL || same_in_any_case(name, "all");
}

size_t aggregator_partition(const struct aggregator *aggregator)
{
    return text_same(aggregator->partition, CLUSTER_PARTITION) ? 0 : 1;
}

const char *aggregator_cutoff_key(const struct aggregator *aggregator)
{
    return scratch_format("%s.checkpointCutOffMultiplier", aggregator->key);
}

size_t aggregator_root_length(const struct aggregator *aggregator, const char *znode)
{
    if (*znode != '/')
        return 0;
    size_t length = 1 + strcspn(znode + 1, "/");
    bool matches = length > 1 && text_starts(znode + length, CHECKPOINTS_PATH "/") &&
                   strcmp(znode + length + strlen(CHECKPOINTS_PATH "/"), aggregator->name) == 0;
    return matches ? length : 0;
}
