/* The windows that ckpt-sql is to fill. */
#pragma once

#include "mend.h"

/* One aggregator's windows. */
struct fill_plan {
    struct fill_rule rule;
    int64_t oldest;  /* the start of the first window whose input has not expired */
    int64_t changed; /* the start of the first window after all those of another interval */
    struct runs wanted, unknown;
    struct runs of[FILLABLE_COUNT]; /* by what becomes of them */
};

struct fill {
    struct settings *settings;
    const struct site *site;
    enum ambari version;
    bool with_unknown;
    const char *site_tag; /* of the first record, or "" */
    struct fill_plan plans[AGGREGATOR_COUNT];
};

/* fill-rules.c */

/* The aggregator's plan. Dies if the config lacks a setting that it needs. */
struct fill_plan *plan_for(struct fill *fill, const struct aggregator *aggregator);
/* Adds the windows that the wanted ones need, and sorts them all by what becomes of them. */
void plans_complete(struct fill *fill, int64_t now);

/* fill-version.c */

/* From what --ambari gives, if anything, and from this host's jar. Dies in doubt. */
enum ambari find_version(const char *given, const struct site *site);
