/* Precedence: an option, then the record's field, the environment, the config and the default. */
#include "files.h"
#include "settings.h"

struct filling {
    struct settings *settings;
    struct record *record;
    uint64_t needs;
    const char *problem; /* with the first field that is needed, and that the config cannot give */
};

/* Asked for only where a field is missing, so that whole records need no config to be read. */
static struct site *site_of(const struct filling *work)
{
    return settings_site_of(work->settings, work->record);
}

static bool is_given(const struct filling *work, enum option_id id)
{
    return option_is_on(work->settings->options, id);
}

static void note_problem(struct filling *work, enum field field, const char *problem)
{
    if (work->problem == NULL && (work->needs & BIT(field)) != 0)
        work->problem = problem;
}

static void fill(struct filling *work, enum field field, const struct setting *setting)
{
    if (setting->problem != NULL)
        note_problem(work, field, setting->problem);
    else
        record_set(work->record, field, setting->number);
}

/* A record has these two only where they allow less filling than its other settings would. */
static void complete_limits_on_filling(struct filling *work, const struct site *site)
{
    struct record *record = work->record;
    const struct setting *safe_ttl = site_timing(site, record->aggregator, FIELD_SAFE_TTL);
    const struct setting *group_by = site_timing(site, record->aggregator, FIELD_GROUP_BY);
    if (!record_has(record, FIELD_TTL) && !record_has(record, FIELD_SAFE_TTL) &&
        safe_ttl->number < site_timing(site, record->aggregator, FIELD_TTL)->number)
        fill(work, FIELD_SAFE_TTL, safe_ttl);
    if (!record_has(record, FIELD_GROUP_BY) && (group_by->number == 0 || group_by->problem != NULL))
        fill(work, FIELD_GROUP_BY, group_by);
}

static void complete_timing(struct filling *work)
{
    struct record *record = work->record;
    if ((record->present & TIMING_FIELDS) == TIMING_FIELDS)
        return;
    const struct site *site = site_of(work);
    if (site->path == NULL &&
        !(record_has(record, FIELD_INTERVAL) && record_has(record, FIELD_CUTOFF)))
        record_set(record, FIELD_ASSUMED, true);
    if (site->start_delay != NO_TIME && !record_has(record, FIELD_START_DELAY))
        record_set(record, FIELD_START_DELAY, site->start_delay);
    complete_limits_on_filling(work, site);
    for (enum field field = FIELD_INTERVAL; field <= FIELD_ENABLED; field++)
        if (!record_has(record, field))
            fill(work, field, site_timing(site, record->aggregator, field));
}

static void complete_store(struct filling *work)
{
    const struct settings *settings = work->settings;
    struct record *record = work->record;
    /* An earlier tool with no config said "file" only because it knew of no ensemble. */
    if (is_given(work, OPTION_ZK) && record_is(record, FIELD_ASSUMED, true) &&
        !record_has(record, FIELD_ZK))
        record_drop(record, BIT(FIELD_STORE));
    if (settings->store != ANY_STORE)
        record_set(record, FIELD_STORE, settings->store);

    if (is_given(work, OPTION_ZK) ||
        (!record_has(record, FIELD_ZK) && !record_is(record, FIELD_STORE, STORE_FILE)))
        record_set_text(record, FIELD_ZK,
                        settings->zk != NULL ? settings->zk : site_of(work)->zk.text);

    if (record_has(record, FIELD_STORE))
        return;
    if (site_of(work)->path != NULL)
        fill(work, FIELD_STORE, &site_of(work)->store);
    else if (!record_has(record, FIELD_ZK))
        record_set(record, FIELD_STORE, STORE_FILE);
}

static void complete_paths(struct filling *work)
{
    struct record *record = work->record;
    if (is_given(work, OPTION_CLUSTER) || !record_has(record, FIELD_ZNODE))
        record_set_text(record, FIELD_ZNODE,
                        scratch_format("/%s" CHECKPOINTS_PATH "/%s", work->settings->cluster,
                                       record->aggregator->name));
    bool on_files = record_is(record, FIELD_STORE, STORE_FILE);
    if (on_files && !record_has(record, FIELD_PID_FILE) && !record_has(record, FIELD_STATE))
        record_set_text(record, FIELD_PID_FILE, site_pid_file(site_of(work)));
    if (is_given(work, OPTION_DIR) || !record_has(record, FIELD_FILE)) {
        const char *directory = work->settings->directory;
        if (directory == NULL)
            directory = site_of(work)->directory.text;
        record_set_text(record, FIELD_FILE,
                        directory != NULL ? path_join(directory, record->aggregator->file_name)
                                          : NULL);
    } else if (!record_has(record, FIELD_STATE)) { /* a saved record's path is not from here */
        record_set_text(record, FIELD_FILE, path_absolute(record_text(record, FIELD_FILE)));
    }

    if (on_files && !record_has(record, FIELD_FILE))
        note_problem(work, FIELD_FILE, site_of(work)->directory.problem);
    if (!on_files && !record_has(record, FIELD_ZK))
        note_problem(work, FIELD_ZK,
                     site_of(work)->zk.problem != NULL
                         ? site_of(work)->zk.problem
                         : "the store is ZooKeeper, but no ensemble is named, and none is ever "
                           "guessed; give --zk");
}

/* Records usually repeat the previous record's ensemble, so the last one checked is remembered. */
static bool check_zookeeper_place(struct settings *settings, struct record *record,
                                  struct fault *fault)
{
    const char *znode = record_text(record, FIELD_ZNODE);
    if (!text_same(record_text(record, FIELD_ZK), settings->checked_zk)) {
        record_set_text(record, FIELD_ZK, ensemble_parse(record_text(record, FIELD_ZK), fault));
        text_replace(&settings->checked_zk, record_text(record, FIELD_ZK));
    }
    return record_has(record, FIELD_ZK) &&
           (znode_path_is_valid(znode) ||
            fault_set(fault,
                      "bad znode '%.80s'; give a plain absolute path, or leave the field out",
                      znode));
}

bool settings_complete(struct settings *settings, struct record *record, uint64_t needs,
                       struct fault *fault)
{
    struct filling work = {.settings = settings, .record = record, .needs = needs, .problem = NULL};
    if (settings->site_count > 1 && site_of(&work) == NULL)
        return fault_set(fault, "the record has no site tag that names one of the configs; give "
                                "one --config, or none");
    record_set_text(record, FIELD_ALIAS, record->aggregator->short_name);
    record_set_text(record, FIELD_PARTITION, record->aggregator->partition);
    if (record_is(record, FIELD_STATE, STATE_BAD_CONFIG))
        return true;
    complete_store(&work);
    complete_timing(&work);
    complete_paths(&work);
    bool is_fleet = settings->site_count > 1;
    if (is_fleet && site_of(&work)->problem != NULL)
        work.problem = site_of(&work)->problem;
    if (work.problem != NULL && !is_fleet)
        return fault_set(fault, "%s", work.problem);
    if (work.problem != NULL) {
        record_drop(record, BIT_RANGE(FIELD_STORE, FIELD_FILE) | OWNER_FIELDS);
        record_set_reading(record, STORE_ZK, reading_failed(STATE_BAD_CONFIG, work.problem));
        return true;
    }
    return (needs & BIT(FIELD_ZK)) == 0 || record_is(record, FIELD_STORE, STORE_FILE) ||
           check_zookeeper_place(settings, record, fault);
}
