/* What the collector does, as pure functions: its aggregators, its cycle and its encodings. */
#pragma once

#include "base.h"

/* aggregators.c */

enum { AGGREGATOR_COUNT = 7 };

#define KEY_PREFIX "timeline.metrics."
#define NO_OWNER "none"
#define DEFAULT_CLUSTER "ambari-metrics-cluster"
#define CHECKPOINTS_PATH "/PROPERTYSTORE/CHECKPOINTS"
#define LIVE_INSTANCES_PATH "/LIVEINSTANCES"
#define EXTERNAL_VIEW_PATH "/EXTERNALVIEW/METRIC_AGGREGATORS"

/* A setting's value where ams-site.xml lacks its key, and the value that Ambari ships. */
struct defaults {
    int64_t java, ambari;
};

struct aggregator {
    const char *name; /* the znode's, and the record's */
    const char *short_name;
    const char *enum_name;
    const char *file_name;
    const char *partition;
    const char *key;          /* takes .interval and .checkpointCutOffMultiplier */
    const char *disabled_key; /* not always its own */
    const char *replaced_key; /* where this is true, it is never scheduled; may be NULL */
    const char *ttl_key;      /* of the table that it reads */
    int64_t interval_seconds;
    struct defaults cutoff, ttl_seconds;
};

extern const struct aggregator aggregators[AGGREGATOR_COUNT];

/* By any of its names, in any case, or by a path that ends in one. NULL if there is none. */
const struct aggregator *aggregator_find(const char *name);
const char *aggregator_nearest_name(const char *name);
const char *aggregator_cutoff_key(const struct aggregator *aggregator); /* scratch */
/* The length of the Helix root that starts `znode`; 0 if it is not this aggregator's znode. */
size_t aggregator_root_length(const struct aggregator *aggregator, const char *znode);

static inline size_t aggregator_index(const struct aggregator *aggregator)
{
    return (size_t)(aggregator - aggregators);
}

/* window.c */

enum verdict {
    VERDICT_NORMAL,
    VERDICT_TOO_YOUNG,
    VERDICT_TOO_OLD,
    VERDICT_FIRST_RUN,
    VERDICT_DISABLED,
    VERDICT_UNREADABLE,
    VERDICT_UNKNOWN,
};

struct schedule {
    int64_t interval; /* positive */
    int64_t cutoff;   /* in intervals */
};

struct cycle {
    enum verdict verdict;
    bool has_window;
    int64_t start, end;
    int64_t next;    /* the checkpoint afterwards */
    int64_t skipped; /* windows dropped for good */
};

/* The complete windows between a checkpoint and now. Those dropped or expired come first. */
struct backlog {
    int64_t first; /* the start of the first */
    int64_t count, dropped, expired;
};

struct cycle cycle_at(int64_t now, int64_t checkpoint, struct schedule schedule);
/* How many more windows go undone if the collector finds `proposed` in place of `present`. */
int64_t windows_lost(int64_t now, int64_t present, int64_t proposed, struct schedule schedule);
/* The least cutoff at which a collector that starts now replays all since the checkpoint. */
int64_t cutoff_to_replay(int64_t now, int64_t checkpoint, int64_t interval);
struct backlog backlog_at(int64_t now, int64_t checkpoint, struct schedule schedule, int64_t ttl);

/* The codecs: digits.c for a checkpoint file, helix.c for a znode, gzip.c for its wrapping. */

enum state {
    STATE_OK,
    STATE_ABSENT,
    STATE_NO_ZK,
    STATE_LEFTOVER,
    STATE_UNVERIFIED,
    STATE_MALFORMED,
    STATE_UNREACHABLE,
    STATE_DENIED,
};

/* What one store holds for one aggregator. */
struct reading {
    enum state state;
    int64_t checkpoint; /* NO_CHECKPOINT where none is plain to see */
    bool has_mtime;
    int64_t mtime;
    const char *error; /* static or scratch; never quotes the bytes */
};

struct reading reading_of(int64_t checkpoint);
struct reading reading_failed(enum state state, const char *error);
/* Whether the store gave no answer at all, as against a bad one. */
bool reading_is_unanswered(struct reading reading);
/* The number that a person sees, with blanks, quotes or a BOM around it; or NO_CHECKPOINT. */
int64_t digits_in_plain_sight(const char *bytes, size_t length);
struct reading digits_decode(const char *bytes, size_t length);

enum { INFLATED_MAX = 8 << 20 };
enum gzip_result { GZIP_OK, GZIP_TRAILING, GZIP_BROKEN, GZIP_TOO_LARGE };

bool gzip_is(const char *bytes, size_t length);
enum gzip_result gzip_inflate(const char *bytes, size_t length, struct buffer *plain);
void gzip_deflate(const char *bytes, size_t length, struct buffer *packed);

struct reading helix_decode(const char *bytes, size_t length);
/* The old record with a new checkpoint; or a fresh one, where the old is empty or malformed. */
void helix_encode(const struct aggregator *aggregator, const char *old, size_t old_length,
                  int64_t checkpoint, struct buffer *encoded);
/* A record with no fields but, where `list` is not NULL, one empty list. */
void helix_encode_empty(const char *id, const char *list, struct buffer *encoded);
/*
 * Fills in each aggregator's owner: one of `live`, or NO_OWNER. Where a live instance might hold
 * the partition but the view cannot be read, the owner is NULL.
 */
void helix_owners(const char *view, size_t length, char *const *live, size_t live_count,
                  const char *owners[AGGREGATOR_COUNT]);

/* guards.c */

struct proposal {
    int64_t now;
    struct schedule schedule;
    struct reading present;
    int64_t checkpoint;
    bool deleting;          /* by --delete, which says that losing windows is meant */
    enum state input_state; /* of the record that asks for the write */
    const char *collector;  /* one that is running, or NULL */
};

enum { GUARD_COUNT = 4 };

/* The guards that --force lifts. Each gives NULL, or the harm and the way forward in scratch. */
extern const char *(*const guards[GUARD_COUNT])(const struct proposal *proposal);

struct ownership {
    uint32_t user, group, mode;
};

/* What a file takes when it is new in this directory. */
struct ownership ownership_for_new_file(struct ownership directory);
bool collector_can_write(struct ownership file, struct ownership directory);
