/* Every tool's options, in the one table behind getopt, --help and completion. */
#include "settings.h"

#include <getopt.h>

enum { FIRST_LONG_CODE = 256 };

static const char *const formats[] = {
    [FORMAT_RECORDS] = "records", [FORMAT_TABLE] = "table", [FORMAT_JSON] = "json", NULL};
static const char *const moments[] = {"restart", NULL};
static const char *const versions[] = {[AMBARI_2_7] = "2.7", [AMBARI_3] = "3", NULL};

const struct option_spec option_specs[OPTION_COUNT] = {
#define ROW(id, ...) {__VA_ARGS__},
#include "settings/option-rows.h"
};

static int code_of(enum option_id id)
{
    return option_specs[id].letter != 0 ? option_specs[id].letter : FIRST_LONG_CODE + (int)id;
}

static void take(struct options *options, int code, uint64_t accepted, const char *word)
{
    int meant = code == '?' || code == ':' ? optopt : code;
    enum option_id id = 0;
    while (id < OPTION_COUNT && (code_of(id) != meant || (accepted & BIT(id)) == 0))
        id++;
    if (code == '?' && optopt >= '0' && optopt <= '9')
        die_of_misuse("unknown option -%c: write a past time like now-1h, and put -- before -1",
                      optopt);
    if (id == OPTION_COUNT)
        die_of_misuse("unknown option %.80s", optopt != 0 ? scratch_format("-%c", optopt) : word);
    const struct option_spec *spec = &option_specs[id];
    if (code == '?')
        die_of_misuse("--%s takes no value", spec->name);
    /* An empty value is most often a variable that was never set. */
    if (code == ':' || (spec->argument != NULL && *optarg == '\0'))
        die_of_misuse("--%s needs its %s", spec->name, spec->argument);
    options->given[id] = spec->argument != NULL ? optarg : "";
    if (id == OPTION_CONFIG)
        array_add(options->configs, options->config_count, optarg);
}

void options_parse(struct options *options, uint64_t accepted, int argc, char **argv)
{
    struct option longs[OPTION_COUNT + 1] = {0};
    char shorts[2 * OPTION_COUNT + 2] = ":";
    struct option *next_long = longs;
    char *next_short = shorts + 1;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        if ((accepted & BIT(id)) == 0)
            continue;
        *next_long++ = (struct option){.name = spec->name,
                                       .has_arg = spec->argument != NULL,
                                       .flag = NULL,
                                       .val = code_of(id)};
        if (spec->letter != 0)
            *next_short++ = spec->letter;
        if (spec->letter != 0 && spec->argument != NULL)
            *next_short++ = ':';
    }
    for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1;)
        take(options, code, accepted, argv[optind - 1]);
    options->operands = argv + optind;
}

const char *option_ambient(enum option_id id)
{
    const char *value =
        option_specs[id].variable != NULL ? getenv(option_specs[id].variable) : NULL;
    return value != NULL && *value != '\0' ? value : NULL;
}

const char *option_value(const struct options *options, enum option_id id)
{
    return option_is_on(options, id) ? options->given[id] : option_ambient(id);
}

const char *option_origin(const struct options *options, enum option_id id)
{
    return option_is_on(options, id) ? scratch_format("--%s", option_specs[id].name)
                                     : option_specs[id].variable;
}

int option_choice(const struct options *options, enum option_id id, int missing)
{
    const char *const *choices = option_specs[id].choices;
    if (!option_is_on(options, id))
        return missing;
    int choice = word_find(choices, options->given[id]);
    if (choice < 0)
        die(STATUS_USAGE, "%s: unknown value '%.80s'; give %s", option_origin(options, id),
            options->given[id], words_listed(choices));
    return choice;
}

int64_t option_duration(const struct options *options, enum option_id id, int64_t missing)
{
    struct fault fault;
    int64_t duration = missing;
    const char *text = option_value(options, id);
    if (text != NULL && !duration_parse(text, &duration, &fault))
        die(STATUS_USAGE, "%s: %s", option_origin(options, id), fault.text);
    return duration;
}

int64_t option_timeout(const struct options *options, enum option_id id, int64_t missing)
{
    int64_t timeout = option_duration(options, id, missing);
    if (timeout <= 0 || timeout > DAY)
        die(STATUS_USAGE, "%s: out of range; give from 1ms to 1d", option_origin(options, id));
    return timeout;
}

int64_t time_or_die(const char *origin, const char *text)
{
    struct fault fault;
    int64_t time = 0;
    if (!time_parse(text_trim(scratch_format("%s", text)), clock_now(), &time, &fault))
        die(STATUS_USAGE, "%s: %s", origin, fault.text);
    return time;
}

int64_t option_time(const struct options *options, enum option_id id, int64_t missing)
{
    const char *text = option_value(options, id);
    return text != NULL ? time_or_die(option_origin(options, id), text) : missing;
}
