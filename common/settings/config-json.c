/*
 * The ams-site in Ambari's JSON. Blueprints, REST answers, agents' commands and dumps each put it
 * somewhere else, so one search finds it in all: it is the object of that name or, where the JSON
 * names none, the one that has its keys.
 */
#include "settings.h"

#include <jansson.h>

enum { VALUES_MAX = 500000 };

/* The ams-sites that were found. Copies that are equal count as one. */
struct finds {
    json_t *first;
    bool several;
};

struct search {
    struct finds all, current;
    bool needs_name;
    bool marks_current; /* somewhere, even if no ams-site is there */
    bool too_deep;
};

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void note_find(struct finds *finds, json_t *properties)
{
    finds->several =
        finds->several || (finds->first != NULL && !json_equal(finds->first, properties));
    if (finds->first == NULL)
        finds->first = properties;
}

static bool has_ams_keys(json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
        if (key_is_ams_site(key + strspn(key, " \t")))
            return true;
    return false;
}

/* A config group other than the default one holds only what a few hosts override. */
static bool is_for_something_else(const json_t *object)
{
    const char *type = text_at(object, "type");
    const char *group = text_at(object, "group_name");
    return (type != NULL && json_object_get(object, "properties") != NULL &&
            !text_same(type, "ams-site")) ||
           (group != NULL && !same_in_any_case(group, "default"));
}

/* Attributes repeat the keys of a config, with flags in place of their values. */
static bool may_hold_ams_site(const char *key)
{
    return text_same(key, "ams-site") || (strcasestr(key, "attributes") == NULL &&
                                          !text_ends(key, "-site") && !text_ends(key, "-env"));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static void search_in(struct search *search, json_t *value, bool is_named, bool is_current,
                      int depth)
{
    search->too_deep = search->too_deep || depth == CONFIG_NESTING_MAX;
    is_current = is_current || json_is_true(json_object_get(value, "is_current"));
    is_named = is_named || text_same(text_at(value, "type"), "ams-site");
    search->marks_current = search->marks_current || is_current;
    if (search->too_deep || is_for_something_else(value))
        return;
    if ((is_named || !search->needs_name) && has_ams_keys(value)) {
        note_find(&search->all, value);
        if (is_current)
            note_find(&search->current, value);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        search_in(search, json_array_get(value, i), is_named, is_current, depth + 1);
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member)
        if (may_hold_ams_site(key))
            search_in(search, member, is_named || text_same(key, "ams-site"), is_current,
                      depth + 1);
}

/* Only a blueprint has a list of configs that are each keyed by their name. */
static bool lists_ams_site(const json_t *document)
{
    const json_t *configs = json_object_get(document, "configurations");
    for (size_t i = 0; i < json_array_size(configs); i++)
        if (json_object_get(json_array_get(configs, i), "ams-site") != NULL)
            return true;
    return false;
}

/* An agent's command has what Ambari fills the two ZooKeeper templates with. */
static const char *filled(const json_t *document, const char *value)
{
    const json_t *cluster = json_object_get(document, "clusterHostInfo");
    const json_t *hosts = json_object_get(cluster, "zookeeper_server_hosts");
    if (hosts == NULL)
        hosts = json_object_get(cluster, "zookeeper_hosts");
    if (json_array_size(hosts) == 0)
        return value;
    if (text_same(value, "{{cluster_zookeeper_clientPort}}")) {
        json_t *zoo = json_object_get(json_object_get(document, "configurations"), "zoo.cfg");
        json_t *nested = json_object_get(zoo, "properties");
        const char *port =
            json_scalar_text(json_object_get(nested != NULL ? nested : zoo, "clientPort"));
        return port != NULL ? port : scratch_format("%d", DEFAULT_PORT);
    }
    if (!text_same(value, "{{cluster_zookeeper_quorum_hosts}}"))
        return value;
    struct buffer list = {0};
    for (size_t i = 0; i < json_array_size(hosts); i++)
        if (json_is_string(json_array_get(hosts, i)))
            buffer_add_item(&list, ",", json_string_value(json_array_get(hosts, i)));
    return buffer_to_scratch(&list);
}

/* Gives NULL, or what is wrong with the document. */
static const char *take_ams_site(json_t *document, struct config *config)
{
    struct search search = {.needs_name = true};
    search_in(&search, document, false, false, 0);
    search.needs_name = false;
    if (search.all.first == NULL)
        search_in(&search, document, false, false, 0);
    const struct finds *finds = search.marks_current ? &search.current : &search.all;
    if (search.too_deep)
        return "nests deeper than the limit of 63; name Ambari's own JSON";
    if (finds->several)
        return scratch_format("holds several different ams-sites, and %s marked as current; save "
                              "the one that the collector uses by itself",
                              finds == &search.all ? "none is" : "more than one is");
    if (finds->first == NULL && search.all.first != NULL)
        return "holds no ams-site in the current version of the default group; fetch that one, or "
               "save the one that you mean by itself";
    if (finds->first == NULL && text_at(document, "message") != NULL)
        return scratch_format("is not an ams-site, but a message from Ambari: %.300s",
                              text_at(document, "message"));
    config->is_blueprint =
        lists_ams_site(document) ||
        (finds->first != NULL && json_object_get(document, "host_groups") != NULL);
    const char *key;
    json_t *value;
    json_object_foreach(finds->first, key, value) {
        const char *text = json_scalar_text(value);
        if (text == NULL && !json_is_null(value) && key_is_ams_site(key))
            return scratch_format("has %.200s, which is an array or an object; give a string", key);
        config_add(config, key, text != NULL ? filled(document, text) : "", false);
    }
    return NULL;
}

bool config_parse_json(const char *path, const char *json, size_t length, struct config *config,
                       struct fault *fault)
{
    if (json_most_values(json, length) > VALUES_MAX)
        return fault_set(
            fault, "%s is past the limit of 500,000 JSON values; save ams-site by itself", path);
    json_error_t error;
    json_t *document = json_loadb(json, length, 0, &error);
    if (document == NULL)
        return fault_set(fault, "%s:%d: broken JSON: %s; correct the file, or fetch it again", path,
                         error.line, error.text);
    const char *problem = take_ams_site(document, config);
    json_decref(document);
    return problem == NULL || fault_set(fault, "%s %s", path, problem);
}
