/* Commands for advice. They have to run as printed, also where this tool was fed by a pipe. */
#include "files.h"
#include "settings.h"

const char *site_names(const struct site *site, enum option_id id)
{
    const char *value = option_ambient(id);
    if (value != NULL && id == OPTION_ZK)
        return ensemble_parse(value, NULL) != NULL ? ensemble_parse(value, NULL) : value;
    if (value != NULL)
        return id == OPTION_DIR ? path_absolute(value) : value + (*value == '/');
    if (site == NULL || site->path == NULL || id == OPTION_CLUSTER)
        return NULL;
    return id == OPTION_ZK ? site->zk.text : site->directory.text;
}

const char *option_words(enum option_id id, const char *value)
{
    const struct option_spec *spec = &option_specs[id];
    if (value == NULL)
        return "";
    return spec->letter != 0 ? scratch_format(" -%c %s", spec->letter, shell_word(value))
                             : scratch_format(" --%s %s", spec->name, shell_word(value));
}

const char *command_with_config(const struct settings *settings, const struct site *site,
                                const char *tool)
{
    bool is_named = settings->options->config_count > 0 && !site->came_by_pipe;
    return scratch_format("%s%s", tool, option_words(OPTION_CONFIG, is_named ? site->path : NULL));
}

static bool is_other_directory(const struct record *record, const struct site *site)
{
    const char *usual = site_names(site, OPTION_DIR);
    if (usual == NULL && site != NULL)
        usual = site->directory.text;
    return record_has(record, FIELD_FILE) &&
           (usual == NULL || !text_same(path_join(usual, record->aggregator->file_name),
                                        record_text(record, FIELD_FILE)));
}

const char *command_for(struct settings *settings, const struct record *record, const char *tool)
{
    const struct site *site = settings_site_of(settings, record);
    struct buffer command = {0};
    buffer_add_text(&command, command_with_config(settings, site, tool));
    if (site->came_by_pipe)
        site = NULL;

    const char *zk = record_text(record, FIELD_ZK);
    const char *cluster = site_names(site, OPTION_CLUSTER);
    if (zk != NULL && !text_same(zk, site_names(site, OPTION_ZK)))
        buffer_add_text(&command, option_words(OPTION_ZK, zk));
    if (*record_cluster(record) != '\0' &&
        !text_same(record_cluster(record), cluster != NULL ? cluster : DEFAULT_CLUSTER))
        buffer_add_text(&command, option_words(OPTION_CLUSTER, record_cluster(record)));
    bool uses_files =
        record_is(record, FIELD_STORE, STORE_FILE) || record_is(record, FIELD_SOURCE, STORE_FILE);
    if (uses_files && is_other_directory(record, site))
        buffer_add_text(&command, option_words(OPTION_DIR, record_directory(record)));
    for (enum option_id id = OPTION_AUTH_FILE; id <= OPTION_ZK_SERVICE; id++)
        buffer_add_text(&command, option_words(id, settings->options->given[id]));
    return buffer_to_scratch(&command);
}
