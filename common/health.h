/* Every verdict on an aggregator's record: its next cycle, its health, and what to do about it. */
#pragma once

#include "output.h"

/* judge.c */

enum moment { AT_NEXT_CYCLE, AT_TIME, AT_RESTART };

/* Which cycle to judge, and how strictly. */
struct judging {
    enum moment moment;
    int64_t time; /* for AT_TIME; NO_TIME follows the clock */
    int64_t grace;
};

/* From --at and --grace. Dies if either is bad. */
struct judging judging_from(const struct options *options);
/* Sets the record's health, reason and severity, and the fields of its next cycle. */
void judge(struct record *record, const struct judging *judging);
/* The exit status that the record's state calls for. */
enum status record_status(const struct record *record);
/* Why ckpt-set could not restore this record's value, or REASON_NONE. */
enum reason why_not_restorable(const struct record *record);
/* As it will be at --now, where that is a restart which is yet to come. */
struct sighting sighting_for_restart(const struct record *record);
/* For a record that judge() has seen. It has no checkpoint where the record has no cycle. */
struct playback record_playback(const struct record *record);

/* advice.c */

/* The record's reason in words, with the next step. It has no sentence if all is well. */
struct advice advice_for(struct settings *settings, const struct record *record);

/* replay.c */

/* For a value that is too old: the cutoff that would save its windows. */
struct advice replay_advice(struct settings *settings, const struct record *record);

/* restart.c: one answer for a collector's hourly and daily aggregators together. */

/* It starts zeroed. */
struct restart {
    char *place, *owner;
    struct sighting seen[AGGREGATOR_COUNT];
    size_t count;
    bool has_two_owners, lacks_some, is_fleet;
};

/* Takes a judged record. The answer for its collector goes to the remarks when another's comes. */
void restart_add(struct restart *restart, const struct record *record, struct output *output);
void restart_finish(struct restart *restart, struct output *output);

/* each.c */

/* Prints a record for each window that a judged record is behind by. False if it has none. */
bool each_window(const struct record *record, struct output *output);
/* Prints the window that is not complete yet, so that the next tool learns the record's health. */
void print_open_window(const struct record *record, struct output *output);
/* Sets the times of one window, and whether it can still be filled. */
void record_set_window(struct record *record, const struct fill_rule *rule, int64_t start,
                       int64_t end);
/* Sets the severity of a window from the log. `lost_at` counts if it can no longer be filled. */
void judge_window(struct record *window, int64_t lost_at);
