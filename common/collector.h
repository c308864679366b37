/* What the collector does, as pure functions: its aggregators, its cycle and its encodings. */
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
    REASON_FIRST_JUDGED = REASON_FUTURE,
};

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

struct cycle cycle_at(int64_t now, int64_t checkpoint, struct schedule schedule);
/* The start of the window that holds the time. A time that is not positive stays as it is. */
int64_t window_start(int64_t time, int64_t interval);
int64_t window_boundary_from(int64_t time, int64_t interval); /* the same, but rounding up */
/* How many whole windows fit between two times, however far apart they are. */
int64_t windows_between(int64_t from, int64_t to, int64_t interval);
/* The same, with a part of a window counted as one. */
int64_t windows_touched(int64_t from, int64_t to, int64_t interval);

/* The cycles that follow a checkpoint, if each of them succeeds. */
struct playback {
    int64_t due; /* of the next cycle */
    int64_t checkpoint;
    struct schedule schedule;
};

/* Gives the next cycle, and moves on to the one after it. */
struct cycle playback_step(struct playback *playback);
/* How many windows the cycles drop in all, complete or not. */
int64_t playback_drops(struct playback playback);
/* How many windows that would be done go undone, if the collector finds `proposed` instead. */
int64_t windows_lost(struct playback present, int64_t proposed);
/* The least cutoff that replays every window, even if the first cycle runs an hour late. */
int64_t cutoff_to_replay(struct playback playback);

/* forecast.c: when the next cycle runs, and whether the aggregator is keeping pace. */

#define NO_TIME INT64_MIN

enum { DEFAULT_GRACE = -1 };
enum { USUAL_ALLOWANCE = 15 * MINUTE }; /* how long a healthy cycle may take, at most */
enum presence { COLLECTOR_UNKNOWN, COLLECTOR_STOPPED, COLLECTOR_LIVE };

/* What a reader sees of one aggregator. */
struct sighting {
    int64_t now;
    struct schedule schedule;
    int64_t checkpoint;
    int64_t mtime;      /* when the checkpoint was stored, or NO_TIME */
    int64_t since;      /* when its owner started, or NO_TIME */
    int64_t start_wait; /* from a collector's start to its first real cycle */
    enum presence collector;
};

struct forecast {
    int64_t due;
    enum reason reason; /* REASON_NONE, _BEHIND, _RESTART or _FAILING */
};

struct forecast forecast_of(const struct sighting *seen, int64_t grace);
/* The lag beyond which an aggregator is late, whatever else is known. */
int64_t late_after(int64_t interval, int64_t grace);
/* Whether the time at which the owner joined can change the forecast. */
bool forecast_needs_since(int64_t checkpoint, int64_t mtime, int64_t view_mtime, int64_t interval);

/*
 * When the owner started, from the creation of its live node and the last write of the ideal state.
 * NO_TIME where the node is only a new session's, and the start cannot be told.
 */
int64_t owner_start(int64_t live_since, int64_t ideal_mtime, bool is_only_collector);

/* The collector may be stopped at `from`, and has to be up again by `until`. */
struct safe_span {
    int64_t from, until; /* `until` is NO_TIME where no time is safe */
};

/* The first span from `time` on, of at least this length, in which a restart drops nothing. */
struct safe_span safe_span_of(const struct sighting *seen, int64_t time, int64_t length);

/* The next span in which a healthy collector must not be down. It comes again in each interval. */
struct safe_span unsafe_span_of(const struct sighting *seen); /* `until` is NO_TIME for none */
/* What will be seen at a later time, if a collector that is well now stays so. */
struct sighting sighting_later(struct sighting seen, int64_t time);

/* log-line.c */

#define LOGGER_PREFIX "Timeline" /* of every aggregator's name */
#define LOG_FILE_NAME "ambari-metrics-collector.log"

/* In the order in which a cycle prints them. */
enum log_message {
    LOG_STARTED,
    LOG_SKIPPED,
    LOG_NO_CHECKPOINT,
    LOG_READ,
    LOG_TOO_OLD,
    LOG_SAVING,
    LOG_TOO_YOUNG,
    LOG_WINDOW_START,
    LOG_WINDOW,
    LOG_ROWS,
    LOG_NO_ROWS,
    LOG_AGGREGATES, /* what an aggregator that works in Java is about to save */
    LOG_FAILED,
    LOG_ENDED,
    LOG_NOT_SAVED,
    LOG_OTHER,
    LOG_CUT_SHORT, /* the line stops in the middle of its message */
};

/* A date as the collector's host wrote it. */
struct log_date {
    int64_t wall;  /* milliseconds, counted as if the zone were UTC */
    uint64_t zone; /* the letters of its name, packed; 0 where `wall` needs no offset */
};

/* Only the members that the message has are set. */
struct log_line {
    const struct aggregator *aggregator;
    enum log_message message;
    struct log_date date, start, end;
    int64_t number;
};

/* The last day that was read. timegm() is too slow to call for every date. It starts zeroed. */
struct log_day {
    char text[sizeof "Dec 21 2026"];
    int64_t start;
};

/* False unless the line names an aggregator. The text needs no terminator. */
bool log_line_parse(const char *text, size_t length, struct log_day *day, struct log_line *parsed);
/* The innermost exception that a line of a stack trace names, up to the line's end; or NULL. */
const char *log_line_exception(const char *text, size_t length, bool *is_cause);
/* Whether the line has a level, such as INFO, as only the first line of an entry does. */
bool log_line_has_level(const char *text, size_t length);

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

/* skeleton.c: the nodes under the Helix root. A collector that misses any deletes the root. */

enum { SKELETON_COUNT = 17, SKELETON_ROOT = 0 };

/* Parents come before their children. The path is in scratch. */
const char *skeleton_path(size_t node, const char *root);
size_t skeleton_parent(size_t node);
void skeleton_content(size_t node, const char *root, struct buffer *content);

/* ensemble.c */

enum { HOST_NAME_LIMIT = 255, DEFAULT_PORT = 2181, PATH_LIMIT = 4000 };

/* Gives NULL, or the normal form that the others take, in scratch: a:2181,[::1]:2181/chroot. */
const char *ensemble_parse(const char *text, struct fault *fault);
/* Takes the first HOST:PORT off the text, into scratch. NULL after the last. */
const char *ensemble_next_host(const char **rest);
bool ensemble_covers(const char *outer, const char *inner); /* all of its hosts; not its chroot */
const char *ensemble_hosts(const char *text);               /* in scratch */
const char *ensemble_chroot(const char *text);
bool znode_path_is_valid(const char *path);

/* The codecs: digits.c for a checkpoint file, helix.c for a znode, gzip.c for its wrapping. */

enum state {
    STATE_OK,
    STATE_ABSENT,
    STATE_NO_ZK,
    STATE_LEFTOVER,
    STATE_UNVERIFIED,
    STATE_MALFORMED,
    STATE_BAD_CONFIG,
    STATE_UNREACHABLE,
    STATE_DENIED,
};

/* What one store holds for one aggregator. */
struct reading {
    enum state state;
    int64_t checkpoint; /* NO_CHECKPOINT where none is plain to see */
    int64_t mtime;      /* or NO_TIME */
    const char *error;  /* static or scratch; never quotes the bytes */
    enum reason reason; /* REASON_NONE where the state says all */
};

struct reading reading_of(int64_t checkpoint);
struct reading reading_failed(enum state state, const char *error);
/* Whether the store gave no answer at all, as against a bad one. */
bool reading_is_unanswered(struct reading reading);
/* The number that a person sees, with blanks, quotes or a BOM around it; or NO_CHECKPOINT. */
int64_t digits_in_plain_sight(const char *bytes, size_t length);
struct reading digits_decode(const char *bytes, size_t length);

/* The collector's records are under 1 kB, and have about a dozen values. */
enum { INFLATED_MAX = 256 << 10, RECORD_VALUES_MAX = 10000 };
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
    int64_t due; /* of the first cycle after the write */
    struct schedule schedule;
    struct reading present;
    int64_t checkpoint;
    bool deleting;          /* by --delete, which says that losing windows is meant */
    bool is_copy;           /* the value comes from a lookup, and was not typed */
    bool is_move;           /* it is a copy from the other kind of store */
    enum state input_state; /* of the record that asks for the write */
    const char *collector;  /* one that is running, or NULL */
};

/* Why no collector can have stored this value, or REASON_NONE. */
enum reason value_fault(int64_t checkpoint, int64_t now);

enum { GUARD_COUNT = 5 };

/* The guards that --force lifts. Each gives NULL, or the harm and the way forward in scratch. */
extern const char *(*const guards[GUARD_COUNT])(const struct proposal *proposal);
/* Whether the write would remove a checkpoint, or replace a newer one. */
bool proposal_goes_back(const struct proposal *proposal);

/* permissions.c: what the collector may do with a file. */

enum { MAY_WRITE = 2, MAY_READ = 4 };

struct permissions {
    uint32_t user, group, mode;
    const char *acl; /* the POSIX ACL as the kernel stores it; NULL for none */
    size_t acl_length;
};

/* The collector is taken to run as the directory's owner or, where that is root, as the file's. */
uint32_t collector_user(struct permissions file, struct permissions directory);
unsigned collector_rights(struct permissions file, struct permissions directory);
struct permissions permissions_for_new_file(struct permissions directory);
