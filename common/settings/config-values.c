/* A property's value as Hadoop's Configuration gives it: expanded, then converted. */
#include "settings.h"

#include <errno.h>

enum { EXPANSION_ROUNDS = 20 };

/* The last one wins, unless an earlier one is final. */
static const char *raw_value(const struct config *config, const char *key)
{
    const char *value = NULL;
    for (size_t i = 0; i < config->count; i++) {
        const struct property *property = &config->properties[i];
        if (strcmp(property->name, key) != 0)
            continue;
        if (property->value != NULL)
            value = property->value;
        if (property->final)
            break;
    }
    return value;
}

/* NAME, NAME-default for one that is unset, or NAME:-default for one that is empty too. */
static const char *environment_value(char *name)
{
    char *dash = strchr(name, '-');
    if (dash == NULL)
        return getenv(name);
    bool empty_is_unset = dash > name && dash[-1] == ':';
    dash[empty_is_unset ? -1 : 0] = '\0';
    const char *value = getenv(name);
    return value == NULL || (empty_is_unset && *value == '\0') ? dash + 1 : value;
}

/* The leftmost ${name}, where the name holds no blank and no $. */
static const char *find_variable(const char *text, size_t *name_length)
{
    for (; (text = strstr(text, "${")) != NULL; text++) {
        *name_length = strcspn(text + 2, "}$ ");
        if (*name_length > 0 && text[2 + *name_length] == '}')
            return text;
    }
    return NULL;
}

/* Gives NULL, or why it would stop the collector. */
static const char *expand(const struct config *config, const char *key, char **value)
{
    for (int round = 0; round < EXPANSION_ROUNDS; round++) {
        if (strlen(*value) > LINE_MAX_BYTES)
            return scratch_format("%s is over the limit of 64 KiB for a value; shorten it", key);
        size_t length = 0;
        const char *variable = find_variable(*value, &length);
        if (variable == NULL)
            return NULL;
        char *name = scratch_format("%.*s", (int)length, variable + 2);
        const char *bound = text_starts(name, "env.") ? environment_value(name + strlen("env."))
                                                      : raw_value(config, name);
        /*
         * Hadoop stops expanding at the first variable that is unbound, and leaves the later ones
         * as they are.
         */
        if (bound == NULL)
            return NULL;
        *value = scratch_format("%.*s%s%s", (int)(variable - *value), *value, bound,
                                variable + length + strlen("${}"));
    }
    return scratch_format(
        "%s is still expanding after 20 rounds, which stops the collector; look for a "
        "loop of ${...}",
        key);
}

/* The first part that Ambari or the collector would fill in, in scratch; or NULL. */
static const char *unfilled_part(const char *text)
{
    static const struct {
        const char *open, *close, *kind;
    } marks[] = {{"{{", "}}", "the unfilled template"},
                 {"%HOSTGROUP::", "%", "the unfilled template"},
                 {"${", "}", "the unbound variable"}};
    for (size_t i = 0; i < COUNT(marks); i++) {
        const char *open = strstr(text, marks[i].open);
        const char *close = open != NULL ? strstr(open + 1, marks[i].close) : NULL;
        if (close != NULL)
            return scratch_format("%s %.*s", marks[i].kind,
                                  (int)smaller(close + strlen(marks[i].close) - open, 80), open);
    }
    return NULL;
}

static bool hexadecimal_parse(const char *text, int64_t *number)
{
    const char *prefix = text + (*text == '-');
    if (strncasecmp(prefix, "0x", 2) != 0 || prefix[2] == '\0' ||
        prefix[2 + strspn(prefix + 2, "0123456789abcdefABCDEF")] != '\0')
        return false;
    errno = 0;
    *number = strtoll(text, NULL, 16);
    return errno == 0;
}

struct setting config_value(const struct config *config, const char *key, enum value_kind kind,
                            int64_t missing)
{
    const char *raw = key != NULL ? raw_value(config, key) : NULL;
    if (raw == NULL)
        return (struct setting){missing};
    char *text = scratch_format("%s", raw);
    const char *problem = expand(config, key, &text);
    if (problem != NULL)
        return (struct setting){
            .number = missing, .text = NULL, .problem = problem, .stops_collector = true};
    if (unfilled_part(text) != NULL)
        return (struct setting){
            .number = missing,
            .text = NULL,
            .problem = scratch_format("%s holds %s; give --config a copy that has the value", key,
                                      unfilled_part(text))};
    if (kind == VALUE_TEXT || kind == VALUE_SWITCH)
        return (struct setting){same_in_any_case(text, "true"), text};
    text = text_trim(text);
    int64_t number = word_find((const char *const[]){"false", "true", NULL}, text);
    if (kind == VALUE_BOOLEAN || integer_parse(text, strlen(text), &number) ||
        hexadecimal_parse(text, &number))
        return (struct setting){kind == VALUE_BOOLEAN && number < 0 ? missing : number, text};
    problem = scratch_format(
        "%s is '%.80s', which is not a number and stops the collector; write digits alone", key,
        text);
    return (struct setting){
        .number = missing, .text = NULL, .problem = problem, .stops_collector = true};
}
