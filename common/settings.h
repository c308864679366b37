/* Where a record's settings come from: options, the environment, ams-site.xml and defaults. */
#pragma once

#include "record.h"

/* options.c */

/* In the order of --help. */
enum option_id {
    OPTION_WATCH,
    OPTION_TRUST,
    OPTION_EACH,
    OPTION_SHIFT,
    OPTION_DELETE,
    OPTION_EXPECT,
    OPTION_STORE,
    OPTION_CREATE,
    OPTION_DRY_RUN,
    OPTION_FORCE,
    OPTION_GRACE,
    OPTION_PROMETHEUS,
    OPTION_REQUIRE,
    OPTION_FIELDS,
    OPTION_FORMAT,
    OPTION_CONFIG,
    OPTION_ZK,
    OPTION_DIR,
    OPTION_CLUSTER,
    OPTION_TIMEOUT,
    OPTION_NOW,
    OPTION_AUTH_FILE,
    OPTION_COMPLETE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

/* Every tool takes every setting, so that a script can hand the same ones to each. */
#define COMMON_OPTIONS (BIT(OPTION_COUNT) - BIT(OPTION_CONFIG))
#define OUTPUT_OPTIONS (BIT(OPTION_FIELDS) | BIT(OPTION_FORMAT))

enum format { FORMAT_RECORDS, FORMAT_TABLE, FORMAT_JSON };

struct option_spec {
    char letter; /* 0 for none */
    const char *name;
    const char *argument; /* NULL for a switch; completion knows FILE, DIR and FIELDS */
    const char *help;
    const char *variable;       /* in the environment */
    const char *const *choices; /* ending in NULL */
};

extern const struct option_spec option_specs[OPTION_COUNT];

/* Dies on misuse. Returns the operands, which end in NULL. */
char **options_parse(uint32_t accepted, int argc, char **argv);
const char *option_given(enum option_id id);   /* on the command line; "" for a switch */
const char *option_ambient(enum option_id id); /* in the environment */
const char *option_value(enum option_id id);   /* either */
const char *option_origin(enum option_id id);  /* "--zk" or "CKPT_ZK", for messages */
/* These die on a bad value, and give `missing` where there is none. */
int option_choice(enum option_id id, int missing);
int64_t option_duration(enum option_id id, int64_t missing);
int64_t option_time(enum option_id id, int64_t missing);
int64_t option_timeout(void);
/* "user:password" from --auth-file, or NULL. */
const char *option_credentials(void);
PRINTF_LIKE(1) _Noreturn void die_of_misuse(const char *format, ...);

/* ensemble.c */

enum { HOSTS_MAX = 32, HOST_NAME_LIMIT = 255, DEFAULT_PORT = 2181, PATH_LIMIT = 4000 };

struct host {
    char name[HOST_NAME_LIMIT + 1];
    int port;
};

struct ensemble {
    struct host hosts[HOSTS_MAX];
    size_t count;
    const char *chroot; /* in scratch; "" for none */
};

bool ensemble_parse(const char *text, struct ensemble *ensemble, struct fault *fault);
const char *host_format(const struct host *host);             /* in scratch */
const char *ensemble_format(const struct ensemble *ensemble); /* in scratch */
/* Whether `outer` has all the hosts of `inner`. */
bool ensemble_covers(const struct ensemble *outer, const struct ensemble *inner);
/* The two halves of a text that ensemble_format() made. */
const char *ensemble_hosts(const char *text); /* in scratch */
const char *ensemble_chroot(const char *text);
bool znode_path_is_valid(const char *path);

/* config.c reads the XML, and config-values.c the values in it, both by Hadoop's rules. */

struct property {
    char *name;
    char *value; /* NULL where it is empty */
    bool final;
};

struct config {
    struct property *properties; /* in the order read */
    size_t count;
};

bool config_load(const char *path, struct config *config, struct fault *fault);
/* For a file that is in memory; its includes are still looked for beside `path`. */
bool config_parse(const char *path, const struct buffer *xml, struct config *config,
                  struct fault *fault);
void config_free(struct config *config);
/* The expanded value, in scratch, or NULL for a missing key. An unfilled template is a fault. */
bool config_text(const struct config *config, const char *key, char **value, struct fault *fault);
/* These three leave the value alone where the key is missing. */
bool config_integer(const struct config *config, const char *key, int64_t *value,
                    struct fault *fault);
bool config_boolean(const struct config *config, const char *key, bool *value, struct fault *fault);
/* Java's own Boolean.parseBoolean, which does not trim. */
bool config_switch(const struct config *config, const char *key, bool *value, struct fault *fault);

/* site.c: what ams-site.xml says, or what is assumed without one. */

/* A value, or why the config has none that can be used. That matters only if it is needed. */
struct location {
    const char *value, *problem;
};

struct site {
    bool has_config;
    enum store store; /* where there is a config */
    struct location zk, directory;
    struct {
        struct schedule schedule;
        int64_t ttl;
        bool enabled;
    } of[AGGREGATOR_COUNT];
};

/* Reads the config at the first call, and dies if it is bad. */
const struct site *site_get(void);

/* settings.c */

enum { NEEDS_ZK = 1, NEEDS_DIRECTORY = 2 };

/* Dies if an option or a variable holds a bad location. */
void settings_start(void);
/* Lays the options over the record, and fills in what it lacks. False for a bad field. */
bool settings_complete(struct record *record, unsigned needs, struct fault *fault);
/* What the environment or the config names for OPTION_ZK, _DIR or _CLUSTER; or NULL. */
const char *settings_named(enum option_id id);
