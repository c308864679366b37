/* Where a record's settings come from: options, the environment, the config and defaults. */
#pragma once

#include "process.h"
#include "record.h"
#include "zk.h"

/* options.c */

enum option_id {
#define ROW(id, ...) id,
#include "settings/option-rows.h"
#undef ROW
    OPTION_COUNT,
};

_Static_assert(OPTION_COUNT <= 64, "a set of options has a bit for each");
_Static_assert(OPTION_VERSION == OPTION_COUNT - 1 && OPTION_HELP == OPTION_VERSION - 1 &&
                   OPTION_CLUSTER == OPTION_ZK + 2 && OPTION_FORMAT == OPTION_FIELDS + 1 &&
                   OPTION_ZK_SERVICE == OPTION_AUTH_FILE + 3,
               "the sets of options are ranges of rows");
_Static_assert(OPTION_STATEMENT_TIMEOUT < OPTION_TIMEOUT, "of two with one name, the first counts");

/* Every tool accepts these, so that a script can hand the same ones to each. */
#define SETTING_OPTIONS BIT_RANGE(OPTION_CONFIG, OPTION_VERSION)
#define USUAL_OPTIONS                                                                              \
    (BIT(OPTION_CONFIG) | BIT(OPTION_NOW) | BIT_RANGE(OPTION_HELP, OPTION_VERSION))
#define PLACE_OPTIONS BIT_RANGE(OPTION_ZK, OPTION_CLUSTER)
#define OUTPUT_OPTIONS BIT_RANGE(OPTION_FIELDS, OPTION_FORMAT)

enum format { FORMAT_RECORDS, FORMAT_TABLE, FORMAT_JSON };

struct option_spec {
    char letter; /* 0 for none */
    const char *name;
    const char *argument; /* NULL for a switch; completion knows FILE, DIR, FIELDS and TIME */
    const char *help;
    const char *variable;       /* in the environment */
    const char *const *choices; /* ending in NULL */
};

extern const struct option_spec option_specs[OPTION_COUNT];

/* The command line. It starts zeroed. */
struct options {
    const char *given[OPTION_COUNT]; /* the last value of each; "" for a switch */
    const char **configs;            /* every -c */
    size_t config_count;
    char **operands; /* ending in NULL */
};

static inline bool option_is_on(const struct options *options, enum option_id id)
{
    return options->given[id] != NULL;
}

/* Dies on misuse. `accepted` has a bit for each option. */
void options_parse(struct options *options, uint64_t accepted, int argc, char **argv);
const char *option_ambient(enum option_id id);                              /* in the environment */
const char *option_value(const struct options *options, enum option_id id); /* given, or ambient */
/* "--zk" or "CKPT_ZK", for messages. */
const char *option_origin(const struct options *options, enum option_id id);
/* These die on a bad value, and give `missing` where there is none. */
int option_choice(const struct options *options, enum option_id id, int missing);
int64_t option_duration(const struct options *options, enum option_id id, int64_t missing);
int64_t option_timeout(const struct options *options, enum option_id id, int64_t missing);
int64_t time_or_die(const char *origin, const char *text);
int64_t option_time(const struct options *options, enum option_id id, int64_t missing);

/* config.c: a config's properties. config-xml.c and config-json.c read its two syntaxes. */

enum { CONFIG_MAX = 16 << 20, CONFIG_NESTING_MAX = 64 };

struct property {
    char *name;
    char *value; /* NULL where it is empty */
    bool final;
};

struct config {
    struct property *properties; /* in the order read */
    size_t count;
    bool is_blueprint; /* so a key that it lacks takes the value that Ambari ships */
};

bool config_load(const char *path, struct config *config, struct fault *fault);
/* For a file that is in memory. Its includes are still looked for beside `path`. */
bool config_parse(const char *path, const struct buffer *text, struct config *config,
                  struct fault *fault);
bool config_parse_xml(const char *path, const struct buffer *xml, struct config *config,
                      struct fault *fault);
bool config_parse_json(const char *path, const char *json, size_t length, struct config *config,
                       struct fault *fault);
void config_add(struct config *config, const char *name, const char *value, bool final);
void config_free(struct config *config);
const char *config_load_problem(int error);
bool key_is_ams_site(const char *key);

/* config-values.c */

enum value_kind {
    VALUE_TEXT,
    VALUE_INTEGER,
    VALUE_BOOLEAN, /* as Hadoop reads one: trimmed, with junk ignored */
    VALUE_SWITCH,  /* as Java reads one: untrimmed, with junk false */
};

/* A value, or why the config has none that can be used. That matters only if it is needed. */
struct setting {
    int64_t number;
    const char *text, *problem; /* both are NULL for a key that is missing */
    bool
        stops_collector; /* and so the problem is not just a template that the collector may know */
};

/* Its texts are in scratch, and its number is `missing` unless the config has one. */
struct setting config_value(const struct config *config, const char *key, enum value_kind kind,
                            int64_t missing);

/* site.c: one collector's settings, as its config has them or as they are assumed without one. */

#define DEFAULT_CONFIG "/etc/ambari-metrics-collector/conf/ams-site.xml"

struct site {
    char *name;          /* its `site` tag, in a fleet */
    const char *path;    /* of the config; NULL for none */
    const char *problem; /* why the config cannot be used at all, or NULL */
    bool loaded;
    bool came_by_pipe; /* so no command can read its config a second time */
    struct setting store, zk, directory;
    int64_t time_shift;  /* how early cluster-second stamps its rows */
    int64_t start_delay; /* NO_TIME, except for Ambari 2.5 and 2.6 */
    struct setting timing[AGGREGATOR_COUNT][FIELD_GROUP_BY - FIELD_INTERVAL + 1];
    const char *pid_file, *log_file; /* found when first needed */
    bool has_sought_pid_file, has_sought_log, lacks_log;
};

/* With no path, it reads the usual config, if that exists. */
void site_load(struct site *site);

static inline const struct setting *
site_timing(const struct site *site, const struct aggregator *aggregator, enum field field)
{
    return &site->timing[aggregator_index(aggregator)][field - FIELD_INTERVAL];
}

struct fill_rule site_fill_rule(const struct site *site, const struct aggregator *aggregator);

/* neighbours.c: what ams-env.sh and hbase-site.xml say, where they lie beside the config. */

/* NULL where nothing shows that a collector keeps one on this host. */
const char *site_pid_file(struct site *site);
/* NULL for a config that is another host's. */
const char *site_log_file(struct site *site);
/* These three give scratch text. */
const char *site_jar(const struct site *site); /* NULL unless it is on this host */
/* The word after the last `marker` in ams-env.sh, outside comments; or NULL. It is not run. */
const char *site_script_value(const struct site *site, const char *marker);
/* `missing` where the file lacks the key, and NULL where there is no file or no usable value. */
const char *site_hbase_value(const struct site *site, const char *key, const char *missing);

/* phoenix.c: how the collector's statements are run on its host. Texts are in scratch. */

/* The collector's user, who owns its config. False where that is root, or cannot be told. */
bool site_owner(const struct site *site, struct account *owner);
const char *site_phoenix_address(const struct site *site); /* QUORUM:PORT:PARENT, or NULL */
struct runner_command site_runner(const struct site *site, const char *address, const char *file);

/* settings.c */

/* A need for the ensemble or the directory counts only where that is the record's store. */
#define STORE_NEEDS (BIT(FIELD_STORE) | BIT(FIELD_ZK) | BIT(FIELD_FILE))
#define CYCLE_NEEDS (BIT(FIELD_INTERVAL) | BIT(FIELD_CUTOFF) | BIT(FIELD_ENABLED))
#define SITE_TAG "site"

enum { ANY_STORE = -1 };

struct settings {
    const struct options *options;
    const char *zk, *directory; /* from an option or the environment; or NULL */
    const char *cluster;
    int store; /* from --store; or ANY_STORE */
    int64_t timeout;
    struct site *sites; /* one for each -c, and at least one */
    size_t site_count;
    struct index sites_by_name;
    char *checked_zk;
};

/* Dies if an option or a variable holds a bad value. */
void settings_start(struct settings *settings, const struct options *options);
/* The site that the record's tag names, or the only one; else NULL. It is loaded. */
struct site *settings_site_of(struct settings *settings, const struct record *record);
/* For a tool that works on one collector. Dies if there are several, or its config is bad. */
struct site *settings_only_site(struct settings *settings);

/* complete.c */

/*
 * Lays the options over the record, and fills in what it lacks. False for a bad field, and where
 * the config cannot give a field that is in `needs`. In a fleet, the latter gives STATE_BAD_CONFIG.
 */
bool settings_complete(struct settings *settings, struct record *record, uint64_t needs,
                       struct fault *fault);

/* command.c */

/* What the environment or the config names for OPTION_ZK, _DIR or _CLUSTER; or NULL. */
const char *site_names(const struct site *site, enum option_id id);
/* As in " --now TIME", or "" for no value. */
const char *option_words(enum option_id id, const char *value);
/* The tool's name, with the options that aim it at this record's collector. In scratch. */
const char *command_for(struct settings *settings, const struct record *record, const char *tool);
/* The same for a tool that reads no store, and so needs only the config. */
const char *command_with_config(const struct settings *settings, const struct site *site,
                                const char *tool);

/* credentials.c */

/* Dies if --auth-file is bad. */
struct zk_settings settings_for_zk(struct settings *settings);
