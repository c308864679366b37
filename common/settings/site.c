/* The collector's settings, as it would take them from its ams-site.xml. */
#include "files.h"
#include "settings.h"

#define DEFAULT_CONFIG "/etc/ambari-metrics-collector/conf/ams-site.xml"
#define AMBARI_DIRECTORY "/var/lib/ambari-metrics-collector/checkpoint"
#define JAVA_DIRECTORY "/tmp"
#define QUORUM_KEY "cluster.zookeeper.quorum"
#define PORT_KEY "cluster.zookeeper.property.clientPort"
#define DIRECTORY_KEY KEY_PREFIX "aggregator.checkpoint.dir"
#define FILE_STORE_KEY KEY_PREFIX "service.distributed.collector.mode.disabled"

static struct site site;

/* With no config, the same code runs over an empty one, and takes Ambari's defaults. */
static bool read_aggregator(const struct config *config, const struct aggregator *aggregator,
                            struct fault *fault)
{
    const char *interval_key = scratch_format("%s.interval", aggregator->key);
    const char *cutoff_key = aggregator_cutoff_key(aggregator);
    int64_t interval = aggregator->interval_seconds;
    int64_t cutoff = site.has_config ? aggregator->cutoff.java : aggregator->cutoff.ambari;
    int64_t ttl = site.has_config ? aggregator->ttl_seconds.java : aggregator->ttl_seconds.ambari;
    bool disabled = false;
    bool replaced = false;
    if (!config_integer(config, interval_key, &interval, fault) ||
        !config_integer(config, cutoff_key, &cutoff, fault) ||
        !config_integer(config, aggregator->ttl_key, &ttl, fault) ||
        !config_boolean(config, aggregator->disabled_key, &disabled, fault) ||
        (aggregator->replaced_key != NULL &&
         !config_switch(config, aggregator->replaced_key, &replaced, fault)))
        return false;
    if (interval <= 0)
        return fault_set(fault, "%s is %" PRId64 ", which is not positive; give seconds above 0",
                         interval_key, interval);
    if (cutoff < INT32_MIN || cutoff > INT32_MAX)
        return fault_set(fault, "%s is past 32 bits, which stops the collector; lower it",
                         cutoff_key);
    size_t index = aggregator_index(aggregator);
    site.of[index].schedule = (struct schedule){multiply_clamped(interval, SECOND), cutoff};
    site.of[index].ttl = multiply_clamped(ttl, SECOND);
    site.of[index].enabled = !disabled && !replaced;
    return true;
}

/* The collector adds the port to each part that has no colon. */
static bool read_quorum(const struct config *config, struct fault *fault)
{
    char *quorum = NULL;
    if (!config_text(config, QUORUM_KEY, &quorum, fault))
        return false;
    if (quorum == NULL)
        return true;
    char *port = NULL;
    struct buffer hosts = {0};
    bool sound = true;
    while (sound && quorum != NULL && hosts.length < LINE_MAX_BYTES) {
        const char *part = text_trim(strsep(&quorum, ","));
        bool needs_port = *part != '\0' && strchr(part, ':') == NULL;
        if (needs_port && port == NULL)
            sound = config_text(config, PORT_KEY, &port, fault);
        port = needs_port && port == NULL ? scratch_format("%d", DEFAULT_PORT) : port;
        buffer_format(&hosts, "%s%s%s%s", part, needs_port ? ":" : "",
                      needs_port ? text_trim(port) : "", quorum != NULL ? "," : "");
    }
    const char *text = buffer_to_scratch(&hosts);
    struct ensemble ensemble;
    struct fault cause;
    if (sound && !ensemble_parse(text, &ensemble, &cause))
        return fault_set(fault, QUORUM_KEY " with " PORT_KEY ": %.512s", cause.text);
    if (sound)
        site.zk.value = text_keep(ensemble_format(&ensemble));
    return sound;
}

static bool read_directory(const struct config *config, struct fault *fault)
{
    char *directory = NULL;
    if (!config_text(config, DIRECTORY_KEY, &directory, fault))
        return false;
    if (directory != NULL && (*directory == '\0' || strlen(directory) > PATH_LIMIT))
        return fault_set(fault, DIRECTORY_KEY " is empty or too long for a path; correct it");
    site.directory.value = directory != NULL ? text_keep(directory)
                           : site.has_config ? JAVA_DIRECTORY
                                             : AMBARI_DIRECTORY;
    return true;
}

static bool read_site(const struct config *config, const char *path, struct fault *fault)
{
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        if (!read_aggregator(config, &aggregators[i], fault))
            return false;
    if (!read_quorum(config, fault))
        site.zk.problem = text_keep(scratch_format("%s: %s, or give --zk", path, fault->text));
    if (!read_directory(config, fault))
        site.directory.problem =
            text_keep(scratch_format("%s: %s, or give --dir", path, fault->text));
    bool files_only = false;
    if (!config_switch(config, FILE_STORE_KEY, &files_only, fault))
        return false;
    /* Ambari 2.4 has no quorum key, and no ZooKeeper store. */
    bool has_quorum = site.zk.value != NULL || site.zk.problem != NULL;
    site.store = has_quorum && !files_only ? STORE_ZK : STORE_FILE;
    return true;
}

static const char *config_path(void)
{
    const char *path = option_value(OPTION_CONFIG);
    if (path == NULL)
        return file_is_missing(DEFAULT_CONFIG) ? NULL : DEFAULT_CONFIG;
    return directory_exists(path) ? path_join(path, "ams-site.xml") : path;
}

const struct site *site_get(void)
{
    static bool loaded;
    if (loaded)
        return &site;
    static struct config config;
    struct fault fault;
    const char *path = config_path();
    site.has_config = path != NULL;
    if (path != NULL && !config_load(path, &config, &fault))
        die(STATUS_USAGE, "%s", fault.text);
    if (!read_site(&config, path != NULL ? path : "", &fault))
        die(STATUS_USAGE, "%s: %s", path != NULL ? path : "", fault.text);
    config_free(&config);
    loaded = true;
    return &site;
}
