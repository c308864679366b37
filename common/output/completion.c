/* The words that a shell may offer. They come from our tables, so no shell has its own list. */
#include "output-private.h"

struct request {
    const char *word;
    int kept; /* how much of the word is settled, as "--format=" or "name," is */
    int (*compare)(const char *, const char *, size_t);
};

static void offer(const struct request *request, const char *candidate, const char *help)
{
    const char *typed = request->word + request->kept;
    if (request->compare(candidate, typed, strlen(typed)) == 0)
        buffer_format(&unwritten, "%.*s%s\t%s\n", request->kept, request->word, candidate, help);
}

/* The option that `word` is, where a value has to follow it. */
static const struct option_spec *wants_value(const struct manual *manual, const char *word)
{
    for (enum option_id id = 0; *word == '-' && id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        if (((manual->options | SETTING_OPTIONS) & BIT(id)) != 0 && spec->argument != NULL &&
            (word[1] == '-'
                 ? strcmp(word + 2, spec->name) == 0
                 : spec->letter != 0 && strchr(word, spec->letter) == strchr(word, 0) - 1))
            return spec;
    }
    return NULL;
}

static void offer_times(const struct request *request)
{
    static const char *const times[][2] = {{"now", "the present"},
                                           {"now-10m", "ten minutes ago"},
                                           {"now-1h", "an hour ago"},
                                           {"now-1d", "a day ago"}};
    for (size_t i = 0; i < COUNT(times); i++)
        offer(request, times[i][0], times[i][1]);
}

static void offer_values(struct request request, const struct option_spec *spec)
{
    if (strcmp(spec->argument, "FILE") == 0)
        buffer_add_text(&unwritten, ":files\n");
    if (strcmp(spec->argument, "DIR") == 0)
        buffer_add_text(&unwritten, ":directories\n");
    if (strcmp(spec->argument, "TIME") == 0)
        offer_times(&request);
    for (size_t i = 0; spec->choices != NULL && spec->choices[i] != NULL; i++)
        offer(&request, spec->choices[i], spec->name);
    if (strcmp(spec->argument, "FIELDS") != 0)
        return;
    const char *comma = strrchr(request.word, ',');
    if (comma != NULL)
        request.kept = (int)(comma + 1 - request.word);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        offer(&request, fields[field].key, "field");
}

static void offer_options(const struct request *request, const struct manual *manual)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        if ((manual->options & BIT(id)) == 0)
            continue;
        offer(request, scratch_format("--%s", spec->name), spec->help);
        if (spec->letter != 0)
            offer(request, scratch_format("-%c", spec->letter), spec->help);
    }
}

static void offer_names(const struct request *request)
{
    if (strchr(request->word, '/') != NULL) {
        buffer_add_text(&unwritten, ":files\n");
        return;
    }
    offer(request, "all", "all seven");
    for (const struct aggregator *one = aggregators; one < aggregators + AGGREGATOR_COUNT; one++) {
        offer(request, one->short_name, one->name);
        offer(request, one->name, one->short_name);
        offer(request, one->enum_name, one->short_name);
        if (*request->word != '\0')
            offer(request, one->file_name, one->short_name);
    }
}

/* Whether the operand after these words is a time. */
static bool time_is_next(const struct manual *manual, char **words, size_t count)
{
    size_t since_name = SIZE_MAX; /* how many operands have followed the last name */
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        if (text_starts(word, "--shift") || text_same(word, "--delete"))
            return false;
        if (*word == '-')
            i += wants_value(manual, word) != NULL;
        else if (is_aggregator_name(word))
            since_name = 0;
        else if (since_name != SIZE_MAX)
            since_name++;
    }
    return (manual->operands == NAMES_WITH_TIMES && since_name == 0) ||
           (manual->operands == NAME_AND_RANGE && since_name != SIZE_MAX);
}

static void offer_all(const struct manual *manual, char **before, size_t count,
                      struct request request)
{
    const char *previous = count > 0 ? before[count - 1] : "";
    const char *equals = text_starts(request.word, "--") ? strchr(request.word, '=') : NULL;
    if (equals != NULL) {
        request.kept = (int)(equals + 1 - request.word);
        previous = scratch_format("%.*s", request.kept - 1, request.word);
    }
    const struct option_spec *spec = wants_value(manual, previous);
    if (spec != NULL)
        offer_values(request, spec);
    else if (equals != NULL)
        return;
    else if (*request.word == '-' || manual->operands == NO_OPERANDS)
        offer_options(&request, manual);
    else if (manual->operands == FILES)
        buffer_add_text(&unwritten, ":files\n");
    else if (time_is_next(manual, before, count))
        offer_times(&request);
    else
        offer_names(&request);
}

/* Exact case is tried first, since a shell completes only what all the matches have in common. */
void completions_print(const struct manual *manual, char **words, size_t count)
{
    offer_all(manual, words, count - 1,
              (struct request){.word = words[count - 1], .kept = 0, .compare = strncmp});
    if (unwritten.length == 0)
        offer_all(manual, words, count - 1,
                  (struct request){.word = words[count - 1], .kept = 0, .compare = strncasecmp});
    writer_close();
    program_exit();
}
