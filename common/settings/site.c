/* The collector's settings, as it would take them from its ams-site. */
#include "files.h"
#include "settings.h"

#define AMBARI_DIRECTORY "/var/lib/ambari-metrics-collector/checkpoint"
#define JAVA_DIRECTORY "/tmp"
#define QUORUM_KEY "cluster.zookeeper.quorum"
#define PORT_KEY "cluster.zookeeper.property.clientPort"
#define DIRECTORY_KEY KEY_PREFIX "aggregator.checkpoint.dir"
#define FILE_STORE_KEY KEY_PREFIX "service.distributed.collector.mode.disabled"
#define GROUP_BY_KEY KEY_PREFIX "service.use.groupBy.aggregators"
#define TIME_SHIFT_KEY KEY_PREFIX "service.cluster.aggregator.timeshift.adjustment"
#define WHITE_SPACE " \t\r\n"

/* With no config, the same code runs over an empty one. */
struct source {
    const char *path;
    struct config config;
    bool ships_defaults; /* a missing key takes Ambari's value, and not Java's */
    struct fault *fault; /* the last thing that would stop the collector */
};

static int64_t default_of(const struct source *source, struct defaults defaults)
{
    return source->ships_defaults ? defaults.ambari : defaults.java;
}

static struct setting problem_of(const struct source *source, const char *problem,
                                 const char *way_out)
{
    return (struct setting){
        .problem = text_keep(scratch_format("%s: %s%s", source->path, problem, way_out))};
}

/* A value that would stop the collector stops us too. An unfilled one waits until it is needed. */
static struct setting read_number(const struct source *source, const char *key,
                                  enum value_kind kind, int64_t missing)
{
    struct setting value = config_value(&source->config, key, kind, missing);
    if (value.stops_collector)
        fault_set(source->fault, "%s: %s", source->path, value.problem);
    return (struct setting){
        .number = value.number,
        .problem = value.problem != NULL ? problem_of(source, value.problem, "").problem : NULL};
}

static struct setting read_text(const struct source *source, const char *key)
{
    return config_value(&source->config, key, VALUE_TEXT, 0);
}

static struct setting in_milliseconds(struct setting seconds)
{
    seconds.number = multiply_clamped(seconds.number, SECOND);
    return seconds;
}

/* The setting, or 0 where the switch is on. */
static struct setting unless(struct setting is_on, struct setting setting)
{
    if (is_on.problem != NULL)
        setting.problem = is_on.problem;
    return is_on.number != 0 ? (struct setting){0} : setting;
}

static struct setting read_ttl(const struct source *source, const struct aggregator *aggregator,
                               int64_t usual_days)
{
    const char *key = scratch_format(KEY_PREFIX "%s", aggregator->input.ttl_key);
    return unless(
        read_number(source, aggregator->memory_key, VALUE_SWITCH, false),
        in_milliseconds(read_number(source, key, VALUE_INTEGER, usual_days * DAY / SECOND)));
}

static void read_timing(const struct source *source, const struct aggregator *aggregator,
                        struct site *site)
{
    struct setting *timing = site->timing[aggregator_index(aggregator)];
    struct defaults ttl = aggregator->input.ttl_days;
    const char *interval_key = scratch_format("%s.interval", aggregator->key);
    const char *cutoff_key = aggregator_cutoff_key(aggregator);
    struct setting interval =
        read_number(source, interval_key, VALUE_INTEGER, aggregator->interval_seconds);
    struct setting cutoff =
        read_number(source, cutoff_key, VALUE_INTEGER, default_of(source, aggregator->cutoff));
    if (interval.problem == NULL && interval.number <= 0)
        fault_set(source->fault,
                  "%s: %s is %" PRId64 ", which is not positive; give seconds above 0",
                  source->path, interval_key, interval.number);
    if (cutoff.number < INT32_MIN || cutoff.number > INT32_MAX)
        fault_set(source->fault, "%s: %s is past 32 bits, which stops the collector; lower it",
                  source->path, cutoff_key);
    timing[0] = in_milliseconds(interval);
    timing[FIELD_CUTOFF - FIELD_INTERVAL] = cutoff;
    timing[FIELD_TTL - FIELD_INTERVAL] = read_ttl(source, aggregator, default_of(source, ttl));
    /* The config may be only a part of the real one, and too long a TTL would spoil good rows. */
    timing[FIELD_SAFE_TTL - FIELD_INTERVAL] =
        read_ttl(source, aggregator, smaller(ttl.java, ttl.ambari));
    timing[FIELD_GROUP_BY - FIELD_INTERVAL] = read_number(source, GROUP_BY_KEY, VALUE_SWITCH, true);
    timing[FIELD_ENABLED - FIELD_INTERVAL] =
        unless(read_number(source,
                           scratch_format("%s.disabled", aggregator->switch_key != NULL
                                                             ? aggregator->switch_key
                                                             : aggregator->key),
                           VALUE_BOOLEAN, false),
               unless(read_number(source, aggregator->replaced_key, VALUE_SWITCH, false),
                      (struct setting){.number = true}));
}

static struct setting read_quorum(const struct source *source)
{
    static const char way_out[] = ", or give --zk";
    struct setting quorum = read_text(source, QUORUM_KEY);
    struct setting port = read_text(source, PORT_KEY);
    if (quorum.problem != NULL)
        return problem_of(source, quorum.problem, way_out);
    if (quorum.text == NULL && source->config.is_blueprint)
        return problem_of(source, "a blueprint leaves " QUORUM_KEY " to Ambari; give --zk", "");
    if (quorum.text == NULL)
        return quorum;
    /* The collector adds the port to each part that has no colon. */
    struct buffer hosts = {0};
    for (char *rest = (char *)quorum.text; rest != NULL && hosts.length < LINE_MAX_BYTES;) {
        const char *part = text_trim(strsep(&rest, ","));
        bool needs_port = *part != '\0' && strchr(part, ':') == NULL;
        if (needs_port)
            quorum.problem = port.problem;
        buffer_add_item(&hosts, ",", part);
        if (needs_port && port.text != NULL)
            buffer_format(&hosts, ":%s", text_trim((char *)port.text));
    }
    struct fault fault;
    const char *ensemble = ensemble_parse(buffer_to_scratch(&hosts), &fault);
    if (quorum.problem == NULL && ensemble == NULL)
        quorum.problem = scratch_format(QUORUM_KEY " with " PORT_KEY ": %s", fault.text);
    return quorum.problem != NULL ? problem_of(source, quorum.problem, way_out)
                                  : (struct setting){.text = text_keep(ensemble)};
}

static struct setting read_directory(const struct source *source)
{
    struct setting directory = read_text(source, DIRECTORY_KEY);
    if (directory.text != NULL && (*directory.text == '\0' || strlen(directory.text) > PATH_LIMIT))
        directory.problem = DIRECTORY_KEY " is empty or too long for a path; correct it";
    if (directory.problem != NULL)
        return problem_of(source, directory.problem, ", or give --dir");
    if (directory.text == NULL)
        return (struct setting){.text = source->ships_defaults ? AMBARI_DIRECTORY : JAVA_DIRECTORY};
    return (struct setting){.text = text_keep(path_absolute(directory.text))};
}

/* Also with an empty value, which the collector passes over. */
static bool has_key(const struct source *source, const char *key)
{
    for (size_t i = 0; i < source->config.count; i++)
        if (text_same(source->config.properties[i].name, key))
            return true;
    return false;
}

/* Only Ambari 2.5 and 2.6 wait before their first cycle. These three keys tell their configs. */
static int64_t read_start_delay(const struct source *source)
{
    if (!has_key(source, QUORUM_KEY) || !has_key(source, KEY_PREFIX "sink.collection.period") ||
        has_key(source, KEY_PREFIX "transient.metric.patterns"))
        return NO_TIME;
    return in_milliseconds(read_number(source, KEY_PREFIX "service.checkpointDelay", VALUE_INTEGER,
                                       default_of(source, (struct defaults){120, 60})))
        .number;
}

static int64_t read_time_shift(const struct source *source)
{
    int64_t shift = read_number(source, TIME_SHIFT_KEY, VALUE_INTEGER, 90 * SECOND).number;
    return larger(smaller(shift, DAY), -DAY);
}

static void check_keys(const struct source *source)
{
    bool is_ams_site = false;
    for (size_t i = 0; i < source->config.count; i++) {
        const char *key = source->config.properties[i].name;
        bool is_split = strpbrk(key, WHITE_SPACE) != NULL;
        is_ams_site = is_ams_site || key_is_ams_site(key);
        if (is_split && (text_starts(key, "timeline") || text_starts(key, "cluster")))
            report(STATUS_OK,
                   "%s: the key '%.200s' has white space in it, so the collector ignores it; join "
                   "its parts",
                   source->path, key);
    }
    if (!is_ams_site && !source->config.is_blueprint)
        fault_set(source->fault,
                  "%s is not an ams-site, as it has no " KEY_PREFIX " key; name the collector's "
                  "ams-site.xml, or JSON from Ambari that holds it",
                  source->path);
}

void site_load(struct site *site)
{
    if (site->loaded)
        return;
    if (site->path == NULL && !file_is_missing(DEFAULT_CONFIG))
        site->path = DEFAULT_CONFIG;
    struct fault fault = {""};
    struct source source = {.path = site->path, .fault = &fault};
    if (site->path != NULL && config_load(site->path, &source.config, &fault))
        check_keys(&source);
    else
        config_free(&source.config);
    source.ships_defaults = site->path == NULL || source.config.is_blueprint;

    for (size_t i = 0; i < AGGREGATOR_COUNT; i++)
        read_timing(&source, &aggregators[i], site);
    site->start_delay = read_start_delay(&source);
    site->time_shift = read_time_shift(&source);
    site->zk = read_quorum(&source);
    site->directory = read_directory(&source);
    /* Ambari 2.4 has no quorum key, and no ZooKeeper store. */
    site->store = site->zk.text != NULL || site->zk.problem != NULL
                      ? read_number(&source, FILE_STORE_KEY, VALUE_SWITCH, false)
                      : (struct setting){.number = true};
    site->store.number = site->store.number != 0 ? STORE_FILE : STORE_ZK;
    config_free(&source.config);
    site->problem = *fault.text != '\0' ? text_keep(fault.text) : NULL;
    site->loaded = true;
}

struct fill_rule site_fill_rule(const struct site *site, const struct aggregator *aggregator)
{
    struct record record = {.aggregator = aggregator};
    const char *problem = NULL;
    for (enum field field = FIELD_INTERVAL; field <= FIELD_GROUP_BY; field++) {
        const struct setting *setting = site_timing(site, aggregator, field);
        record_set(&record, field, setting->number);
        if (problem == NULL)
            problem = setting->problem;
    }
    struct fill_rule rule = record_fill_rule(&record);
    rule.problem = problem;
    return rule;
}
