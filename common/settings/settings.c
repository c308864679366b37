/* What the options and the environment choose, and the sites that the configs describe. */
#include "settings.h"
#include "files.h"

enum { DEFAULT_TIMEOUT = 5 * SECOND };

static void choose_places(struct settings *settings)
{
    const struct options *options = settings->options;
    struct fault fault;
    const char *zk = option_value(options, OPTION_ZK);
    if (zk != NULL && (zk = ensemble_parse(zk, &fault)) == NULL)
        die(STATUS_USAGE, "%s: %s", option_origin(options, OPTION_ZK), fault.text);
    settings->zk = zk != NULL ? text_keep(zk) : NULL;

    /* Records are saved and restored elsewhere, so their paths must not depend on where we are. */
    const char *directory = option_value(options, OPTION_DIR);
    settings->directory = directory != NULL ? text_keep(path_absolute(directory)) : NULL;
    if (directory != NULL && strlen(settings->directory) > PATH_LIMIT)
        die(STATUS_USAGE, "%s: too long for a path; correct it",
            option_origin(options, OPTION_DIR));

    const char *cluster = option_value(options, OPTION_CLUSTER);
    settings->cluster = cluster != NULL ? cluster + (*cluster == '/') : DEFAULT_CLUSTER;
    if (cluster != NULL && (strchr(settings->cluster, '/') != NULL ||
                            !znode_path_is_valid(scratch_format("/%s", settings->cluster))))
        die(STATUS_USAGE, "%s: bad name '%.80s'; give one znode's name, and put any chroot in --zk",
            option_origin(options, OPTION_CLUSTER), cluster);
}

static const char *config_path(const char *given)
{
    return given != NULL && directory_exists(given) ? text_keep(path_join(given, "ams-site.xml"))
                                                    : given;
}

/* The file's name without its ending or, where that is just ams-site, its folder's. */
static const char *short_name(const char *path)
{
    const char *name = text_after_slash(path);
    const char *dot = strrchr(name, '.');
    if (dot != NULL && dot > name)
        name = scratch_copy(name, (size_t)(dot - name));
    return text_same(name, "ams-site") ? text_after_slash(path_directory(path_absolute(path)))
                                       : name;
}

/*
 * Names each site, by its short name or by its whole path. False if two names are the same, as the
 * short ones of east/conf and west/conf are.
 */
static bool name_sites(struct settings *settings, bool by_path)
{
    struct index names = {0};
    bool distinct = true;
    for (size_t i = 0; i < settings->site_count; i++) {
        struct site *site = &settings->sites[i];
        const char *name = by_path ? settings->options->configs[i] : short_name(site->path);
        distinct = distinct && *name != '\0' && index_find(&names, name) == NULL;
        index_intern(&names, name);
        text_replace(&site->name, name);
    }
    index_free(&names);
    return distinct;
}

static void start_fleet(struct settings *settings)
{
    const struct options *options = settings->options;
    if (!name_sites(settings, false) && !name_sites(settings, true))
        die_of_misuse("the same config is given twice");
    bool uses_files = option_is_on(options, OPTION_DIR) || settings->store == STORE_FILE;
    for (size_t i = 0; i < settings->site_count; i++) {
        index_add(&settings->sites_by_name, &settings->sites[i]);
        uses_files = uses_files || (settings->sites[i].problem == NULL &&
                                    settings->sites[i].store.number == STORE_FILE);
    }
    if (settings->zk != NULL || (settings->directory != NULL && uses_files))
        die(STATUS_USAGE, "%s would apply to all %zu configs; leave it out, or give one --config",
            option_origin(options, settings->zk != NULL ? OPTION_ZK : OPTION_DIR),
            settings->site_count);
}

void settings_start(struct settings *settings, const struct options *options)
{
    *settings = (struct settings){
        .options = options,
        .store = option_choice(options, OPTION_STORE, ANY_STORE),
        .timeout = option_timeout(options, OPTION_TIMEOUT, DEFAULT_TIMEOUT),
        .site_count = options->config_count > 0 ? options->config_count : 1,
    };
    choose_places(settings);
    settings->sites = allocate(settings->site_count, sizeof *settings->sites);
    /* A config that was not asked for by an option is read only if some record lacks a setting. */
    if (options->config_count == 0)
        settings->sites[0].path = config_path(option_ambient(OPTION_CONFIG));
    for (size_t i = 0; i < options->config_count; i++) {
        settings->sites[i].path = config_path(options->configs[i]);
        settings->sites[i].came_by_pipe = !file_is_lasting(settings->sites[i].path);
        site_load(&settings->sites[i]);
    }
    if (settings->site_count > 1)
        start_fleet(settings);
    else if (options->config_count > 0)
        settings_only_site(settings);
}

struct site *settings_site_of(struct settings *settings, const struct record *record)
{
    if (settings->site_count == 1)
        return settings_only_site(settings);
    const char *name = record_tag(record, SITE_TAG);
    return name != NULL ? index_find(&settings->sites_by_name, name) : NULL;
}

struct site *settings_only_site(struct settings *settings)
{
    if (settings->site_count > 1)
        die_of_misuse("this tool works on one cluster, so give one --config");
    site_load(settings->sites);
    if (settings->sites->problem != NULL)
        die(STATUS_USAGE, "%s", settings->sites->problem);
    return settings->sites;
}
