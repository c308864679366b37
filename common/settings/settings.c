/* Precedence: an option, then the record's field, the environment, the config and the default. */
#include "settings.h"

#define TIMING_FIELDS FIELD_RANGE(FIELD_INTERVAL, FIELD_ENABLED)

/* From the option or else the environment; NULL where neither has one. */
static const char *chosen_zk, *chosen_directory, *chosen_cluster;
static int chosen_store = -1;

void settings_start(void)
{
    struct ensemble ensemble;
    struct fault fault;
    const char *zk = option_value(OPTION_ZK);
    if (zk != NULL && !ensemble_parse(zk, &ensemble, &fault))
        die(STATUS_USAGE, "%s: %s", option_origin(OPTION_ZK), fault.text);
    chosen_zk = zk != NULL ? text_keep(ensemble_format(&ensemble)) : NULL;

    chosen_directory = option_value(OPTION_DIR);
    if (chosen_directory != NULL && strlen(chosen_directory) > PATH_LIMIT)
        die(STATUS_USAGE, "%s: too long for a path; correct it", option_origin(OPTION_DIR));

    const char *cluster = option_value(OPTION_CLUSTER);
    chosen_cluster = cluster != NULL ? cluster + (*cluster == '/') : NULL;
    if (cluster != NULL && (strchr(chosen_cluster, '/') != NULL ||
                            !znode_path_is_valid(scratch_format("/%s", chosen_cluster))))
        die(STATUS_USAGE, "%s: bad name '%.80s'; give one znode's name, and put any chroot in --zk",
            option_origin(OPTION_CLUSTER), cluster);

    chosen_store = option_choice(OPTION_STORE, -1);
    if (option_given(OPTION_CONFIG) != NULL)
        site_get();
}

const char *settings_named(enum option_id id)
{
    if (id == OPTION_CLUSTER)
        return chosen_cluster;
    if (id == OPTION_ZK)
        return chosen_zk != NULL ? chosen_zk : site_get()->zk.value;
    if (chosen_directory != NULL)
        return chosen_directory;
    return site_get()->has_config ? site_get()->directory.value : NULL;
}

static void fill(struct record *record, enum field field, int64_t number)
{
    if (!record_has(record, field))
        record_set(record, field, number);
}

static void complete_timing(struct record *record)
{
    if ((record->present & TIMING_FIELDS) == TIMING_FIELDS)
        return;
    const struct site *site = site_get();
    size_t index = aggregator_index(record->aggregator);
    if (!site->has_config &&
        !(record_has(record, FIELD_INTERVAL) && record_has(record, FIELD_CUTOFF)))
        record_set(record, FIELD_ASSUMED, true);
    fill(record, FIELD_INTERVAL, site->of[index].schedule.interval);
    fill(record, FIELD_CUTOFF, site->of[index].schedule.cutoff);
    fill(record, FIELD_TTL, site->of[index].ttl);
    fill(record, FIELD_ENABLED, site->of[index].enabled);
}

static void complete_store(struct record *record)
{
    /* An earlier tool with no config said "file" only because it knew of no ensemble. */
    if (option_given(OPTION_ZK) != NULL && record_is(record, FIELD_ASSUMED, true) &&
        !record_has(record, FIELD_ZK))
        record_drop(record, BIT(FIELD_STORE));
    if (chosen_store >= 0)
        record_set(record, FIELD_STORE, chosen_store);

    if (option_given(OPTION_ZK) != NULL ||
        (!record_has(record, FIELD_ZK) && !record_is(record, FIELD_STORE, STORE_FILE)))
        record_set_text(record, FIELD_ZK, settings_named(OPTION_ZK));

    if (record_has(record, FIELD_STORE))
        return;
    if (site_get()->has_config)
        record_set(record, FIELD_STORE, site_get()->store);
    else if (!record_has(record, FIELD_ZK))
        record_set(record, FIELD_STORE, STORE_FILE);
}

static const char *default_znode(const struct aggregator *aggregator)
{
    static const char *znodes[AGGREGATOR_COUNT];
    const char **znode = &znodes[aggregator_index(aggregator)];
    if (*znode == NULL)
        *znode = text_keep(scratch_format("/%s" CHECKPOINTS_PATH "/%s",
                                          chosen_cluster != NULL ? chosen_cluster : DEFAULT_CLUSTER,
                                          aggregator->name));
    return *znode;
}

static const char *default_file(const struct aggregator *aggregator)
{
    static const char *files[AGGREGATOR_COUNT];
    const char **file = &files[aggregator_index(aggregator)];
    const char *directory =
        chosen_directory != NULL ? chosen_directory : site_get()->directory.value;
    if (*file == NULL && directory != NULL)
        *file = text_keep(path_join(directory, aggregator->file_name));
    return *file;
}

/* Puts the record's own ensemble in normal form. Most records have the one before's. */
static bool check_zk(struct record *record, struct fault *fault)
{
    static char *last_normal;
    const char *zk = record_text(record, FIELD_ZK);
    if (zk == NULL)
        die(STATUS_USAGE, "%s",
            site_get()->zk.problem != NULL ? site_get()->zk.problem
                                           : "the store is ZooKeeper, but no ensemble is named, "
                                             "and none is ever guessed; give --zk");
    if (!text_same(zk, last_normal)) {
        struct ensemble ensemble;
        if (!ensemble_parse(zk, &ensemble, fault))
            return false;
        record_set_text(record, FIELD_ZK, ensemble_format(&ensemble));
        free(last_normal);
        last_normal = text_keep(record_text(record, FIELD_ZK));
    }
    const char *znode = record_text(record, FIELD_ZNODE);
    if (znode != default_znode(record->aggregator) && !znode_path_is_valid(znode))
        return fault_set(
            fault, "bad znode '%.80s'; give a plain absolute path, or leave the field out", znode);
    return true;
}

bool settings_complete(struct record *record, unsigned needs, struct fault *fault)
{
    const struct aggregator *aggregator = record->aggregator;
    complete_store(record);
    complete_timing(record);
    record_set_text(record, FIELD_PARTITION, aggregator->partition);
    if (option_given(OPTION_CLUSTER) != NULL || !record_has(record, FIELD_ZNODE))
        record_set_text(record, FIELD_ZNODE, default_znode(aggregator));
    if (option_given(OPTION_DIR) != NULL || !record_has(record, FIELD_FILE))
        record_set_text(record, FIELD_FILE, default_file(aggregator));

    if ((needs & NEEDS_DIRECTORY) != 0 && !record_has(record, FIELD_FILE))
        die(STATUS_USAGE, "%s", site_get()->directory.problem);
    return (needs & NEEDS_ZK) == 0 || record_is(record, FIELD_STORE, STORE_FILE) ||
           check_zk(record, fault);
}
