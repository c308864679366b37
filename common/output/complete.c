/* The words that a shell may offer. They come from the tables, so no shell has a list of its own.
 */
#include "output-private.h"

#include <strings.h>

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
        if ((manual->options & BIT(id)) != 0 && spec->argument != NULL &&
            (word[1] == '-'
                 ? strcmp(word + 2, spec->name) == 0
                 : spec->letter != 0 && strchr(word, spec->letter) == strchr(word, 0) - 1))
            return spec;
    }
    return NULL;
}

static void offer_values(struct request request, const struct option_spec *spec)
{
    if (strcmp(spec->argument, "FILE") == 0)
        buffer_add_text(&unwritten, ":files\n");
    if (strcmp(spec->argument, "DIR") == 0)
        buffer_add_text(&unwritten, ":directories\n");
    for (size_t i = 0; spec->choices != NULL && spec->choices[i] != NULL; i++)
        offer(&request, spec->choices[i], spec->name);
    if (strcmp(spec->argument, "FIELDS") != 0)
        return;
    const char *comma = strrchr(request.word, ',');
    request.kept = comma != NULL ? (int)(comma + 1 - request.word) : request.kept;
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

static void offer_all(const struct manual *manual, const char *previous, struct request request)
{
    const char *equals = text_starts(request.word, "--") ? strchr(request.word, '=') : NULL;
    if (equals != NULL) {
        request.kept = (int)(equals + 1 - request.word);
        previous = scratch_format("%.*s", request.kept - 1, request.word);
    }
    const struct option_spec *spec = wants_value(manual, previous);
    if (spec != NULL)
        offer_values(request, spec);
    else if (equals == NULL && (*request.word == '-' || !manual->takes_names))
        offer_options(&request, manual);
    else if (equals == NULL)
        offer_names(&request);
}

/* Case counts first, since a shell completes only what all the matches have in common. */
void completions_print(const struct manual *manual, const char *previous, const char *word)
{
    offer_all(manual, previous, (struct request){word, 0, strncmp});
    if (unwritten.length == 0)
        offer_all(manual, previous, (struct request){word, 0, strncasecmp});
    writer_close();
}
