/* The two stores: where they are, what they hold, and what may be written to them. */
#pragma once

#include "collector/aggregators.h"
#include "collector/timing.h"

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
    STATE_COUNT,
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
