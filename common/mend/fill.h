/* The windows that ckpt-sql or ckpt-mend is to fill. */
#pragma once

#include "mend.h"

/* One aggregator's windows. */
struct fill_plan {
    struct fill_rule rule;
    int64_t oldest;  /* the end of the last window whose record says that its input has expired */
    int64_t changed; /* the start of the first window after all those of another interval */
    struct runs wanted;
    struct runs passed_over;        /* those of unknown fate that the policy does not take */
    struct runs of[FILLABLE_COUNT]; /* by what becomes of them */
};

struct fill {
    struct settings *settings;
    struct site *site;
    enum ambari version;
    enum fill_policy policy;
    int64_t clock_was;    /* the latest in any record, or 0 */
    const char *site_tag; /* of the first record, or "" */
    struct fill_plan plans[AGGREGATOR_COUNT];
};

/* fill-rules.c */

/* The aggregator's plan. Dies if the config lacks a setting that it needs. */
struct fill_plan *plan_for(struct fill *fill, const struct aggregator *aggregator);
/* Whether the policy has this window's record filled. */
bool policy_takes(enum fill_policy policy, const struct record *window, int64_t now);
/*
 * Adds the windows that the wanted ones need, and sorts them all by what becomes of them.
 * Gives the number of statements, and dies if there are too many.
 */
int64_t plans_complete(struct fill *fill, int64_t now);
/* As in "3 windows of host-minute, Jan 02 06:10 to 06:25 UTC". They are sorted, and not empty. */
const char *windows_in_words(const struct aggregator *aggregator, const struct runs *runs);

/* fill-version.c */

/* From what --ambari gives, if anything, and from this host's jar. Dies in doubt. */
enum ambari find_version(const char *given, const struct site *site);
