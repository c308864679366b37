/* A record that was printed reads back as itself, in both syntaxes, and every view takes it. */
#include "fuzz.h"
#include "output/output-private.h"

static char *printed(const struct record *record, bool as_json)
{
    line_print(record, &(struct selection){0}, as_json);
    char *line = scratch_copy(unwritten.bytes, unwritten.length - 1);
    unwritten.length = 0;
    return line;
}

static void show(struct settings *settings, struct record *record)
{
    struct notes notes = {0};
    judge(record, &(struct judging){.moment = (enum moment)(record->present % 3),
                                    .time = NO_TIME,
                                    .grace = DEFAULT_GRACE});
    notes_add(&notes, record, advice_for(settings, record));
    replay_advice(settings, record);
    windows_lost(record_playback(record), record_number(record, FIELD_EXPECT, NO_CHECKPOINT));
    const struct view *views[] = {&path_view, &lookup_view, &status_view, &restart_view,
                                  &change_view};
    for (size_t i = 0; i < COUNT(views); i++)
        for (const struct column *column = views[i]->columns; column->heading != NULL; column++)
            column->cell(record, column);
    notes_free(&notes);
    unwritten.length = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static struct options options;
    static struct settings settings;
    static struct parser parser;
    struct record record;
    struct fault fault;
    if (settings.options == NULL)
        settings_start(&settings, &options);
    char *line = fuzz_text(bytes, length);
    line[strcspn(line, "\r\n")] = '\0';
    line += strspn(line, " \t,;");
    if (*line == '\0' || *line == '#' || !record_parse(&parser, line, &record, &fault) ||
        record.aggregator == NULL)
        return 0;
    settings_complete(&settings, &record, 0, &fault);
    const char *first = printed(&record, false);
    bool parsed = record_parse(&parser, scratch_format("%s", first), &record, &fault);
    assert(parsed && strcmp(first, printed(&record, false)) == 0);
    const char *json = printed(&record, true);
    parsed = record_parse(&parser, scratch_format("%s", json), &record, &fault);
    /* JSON cannot hold broken UTF-8, so only text without an escaped byte has to come back. */
    assert(parsed && (strstr(first, "\\x") != NULL || strcmp(first, printed(&record, false)) == 0));
    if (record_has(&record, FIELD_CHECKPOINT))
        show(&settings, &record);
    return 0;
}
