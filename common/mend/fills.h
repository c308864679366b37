/* The record of what ckpt-mend has filled, which lies beside the collector's log. */
#pragma once

#include "collector.h"

#define FILLS_FILE_NAME "ckpt-mend.fills"

/* One statement that succeeded, in a cycle or in a fill. It reads as it begins. */
struct write {
    int64_t start, end; /* of its window */
    int64_t began, ended;
    int64_t clock_was; /* of a fill: the field of that name, in the records that it was made for */
    bool is_fill;
    bool is_empty; /* it wrote no row */
};

struct writes {
    struct write *items;
    size_t count;
};

/* fills.c */

/* Adds this folder's fills of the windows from `first` on. A damaged line is passed over. */
void fills_load(const char *directory, int64_t first, struct writes fills[AGGREGATOR_COUNT]);
/* Gives 0 or an errno value. */
int fills_append(const char *directory, const struct aggregator *aggregator, struct write fill);
/* Sorts them by window, and keeps for each the one whose rows the table now holds. */
void writes_keep_last(struct writes *writes);
