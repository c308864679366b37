/* A reason, put into words, with a command that runs as it is printed. */
#include "health.h"

/* What a value in the wrong unit was meant to be, if that is plausible; otherwise now. */
static const char *better_time(const struct record *record)
{
    int64_t checkpoint = record_number(record, FIELD_CHECKPOINT, 0);
    int64_t meant = INT64_MAX;
    if (record_reason(record) == REASON_SECONDS)
        meant = checkpoint * SECOND;
    else if (record_reason(record) == REASON_MICROSECONDS)
        meant = checkpoint / 1000;
    return value_fault(meant, clock_now()) == REASON_NONE ? scratch_format("%" PRId64, meant)
                                                          : "now";
}

/* A tool's name gets the options that aim it at the record's collector. */
static const char *value_of(struct settings *settings, const struct record *record,
                            const char *word)
{
    if (text_starts(word, "ckpt-"))
        return command_for(settings, record, word);
    if (text_same(word, "NAME"))
        return record->aggregator->short_name;
    if (text_same(word, "TIME"))
        return better_time(record);
    const char *directory = shell_word(record_directory(record));
    return text_same(word, "FILES") ? path_join(directory, FILE_NAME_PATTERN) : directory;
}

static const char *filled_in(struct settings *settings, const struct record *record,
                             const char *command)
{
    struct buffer text = {0};
    for (size_t length; *command != '\0'; command += length) {
        length = strcspn(command, *command == '$' ? " " : "$");
        const char *part = scratch_copy(command, length);
        buffer_add_text(&text, *part == '$' ? value_of(settings, record, part + 1) : part);
    }
    return buffer_to_scratch(&text);
}

static const char *figures_of(const struct record *record)
{
    int64_t lag = record_number(record, FIELD_LAG, 0);
    int64_t skipped = record_number(record, FIELD_SKIPPED, 0);
    if (record_reason(record) == REASON_FUTURE)
        return scratch_format("%s ahead", readable_duration(subtract_clamped(0, lag)));
    if (!reasons[record_reason(record)].shows_lag ||
        (skipped == 0 && !record_is(record, FIELD_HEALTH, HEALTH_LATE)))
        return NULL;
    return scratch_format("%s behind%s%s", readable_duration(lag),
                          skipped > 0 ? ", and drops " : "",
                          skipped > 0 ? readable_count(skipped, "window") : "");
}

struct advice advice_for(struct settings *settings, const struct record *record)
{
    enum reason reason = record_reason(record);
    const struct reason_spec *spec = &reasons[reason];
    if (reason == REASON_NONE)
        return (struct advice){0};
    struct advice advice = {
        .sentence = spec->sentence, .headline = spec->sentence, .figures = figures_of(record)};
    if (!spec->is_judged && record_has(record, FIELD_ERROR))
        advice.sentence = record_text(record, FIELD_ERROR);
    if (reason == REASON_NO_CHECKPOINT && record_is_unowned(record))
        advice.sentence =
            scratch_format("%s, and %s", reasons[REASON_STOPPED].sentence, advice.sentence);
    advice.sentence = reason_with_step(reason, advice.sentence);

    bool has_no_value = reason == REASON_MALFORMED && !record_has(record, FIELD_CHECKPOINT);
    if (spec->command != NULL) {
        advice.command = filled_in(settings, record, has_no_value ? SET_TIME : spec->command);
    } else if (spec->needs_log) {
        struct site *site = settings_site_of(settings, record);
        if (site_log_file(site) != NULL && !site->lacks_log)
            advice.command = command_with_config(settings, site, "ckpt-log");
        else
            advice.sentence = scratch_format("%s, with ckpt-log on its host", advice.sentence);
    }
    return advice;
}
