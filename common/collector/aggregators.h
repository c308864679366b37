/* The seven aggregators, and what can be wrong with one. */
#pragma once

#include "base.h"

/* aggregators.c */

enum { AGGREGATOR_COUNT = 7, PARTITION_COUNT = 2 };

#define KEY_PREFIX "timeline.metrics."
#define FILE_NAME_PATTERN "timeline-metrics-*-checkpoint"
#define NO_OWNER "none"
#define DEFAULT_CLUSTER "ambari-metrics-cluster"
#define CHECKPOINTS_PATH "/PROPERTYSTORE/CHECKPOINTS"
#define LIVE_INSTANCES_PATH "/LIVEINSTANCES"
#define IDEAL_STATE_PATH "/IDEALSTATES/METRIC_AGGREGATORS"
#define EXTERNAL_VIEW_PATH "/EXTERNALVIEW/METRIC_AGGREGATORS"

/* A setting's value where ams-site.xml lacks its key, and the value that Ambari ships. */
struct defaults {
    int64_t java, ambari;
};

/* The table that an aggregator reads. Its key comes after KEY_PREFIX. */
struct input_table {
    const char *name, *ttl_key;
    struct defaults ttl_days;
    const char *made_by; /* the aggregator that writes it; NULL for the raw metrics */
};

struct aggregator {
    const char *name; /* the znode's, the logger's and the record's */
    size_t name_length;
    const char *short_name;
    const char *enum_name; /* with _UUID, also the table that it writes */
    const char *file_name;
    const char *partition;
    const char *key;          /* takes .interval, .checkpointCutOffMultiplier and .disabled */
    const char *switch_key;   /* takes .disabled in the place of `key`; may be NULL */
    const char *replaced_key; /* where this is true, it is never scheduled; may be NULL */
    const char *memory_key;   /* where this is true, its input is never stored; may be NULL */
    int64_t interval_seconds;
    struct defaults cutoff;
    struct input_table input;
    const char *sums; /* for its SQL; NULL for cluster-second, which does its work in Java */
};

extern const struct aggregator aggregators[AGGREGATOR_COUNT];

/* By any of its names, in any case, or by a path that ends in one. NULL if there is none. */
const struct aggregator *aggregator_find(const char *name);
bool is_aggregator_name(const char *name); /* or is "all" */
/* The short names of a set, or "all seven", in scratch. UINT64_MAX spells the seven out. */
const char *aggregators_listed(uint64_t set);
size_t aggregator_partition(const struct aggregator *aggregator);       /* its number */
const char *aggregator_cutoff_key(const struct aggregator *aggregator); /* scratch */
/* The length of the Helix root that starts `znode`; 0 if it is not this aggregator's znode. */
size_t aggregator_root_length(const struct aggregator *aggregator, const char *znode);

static inline size_t aggregator_index(const struct aggregator *aggregator)
{
    return (size_t)(aggregator - aggregators);
}

enum reason {
#define ROW(id, ...) id,
#include "collector/reason-rows.h"
#undef ROW
    REASON_COUNT,
};
