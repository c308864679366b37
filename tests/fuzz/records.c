/* A record that was printed reads back as itself, and every format takes it. */
#include "fuzz.h"
#include "output/output-private.h"

static char *printed(const struct record *record)
{
    line_of_fields(record);
    char *line = scratch_format("%.*s", (int)unwritten.length - 1, unwritten.bytes);
    unwritten.length = 0;
    return line;
}

static void judge(struct record *record)
{
    struct fault fault;
    settings_complete(record, 0, &fault);
    if (!record_has(record, FIELD_CHECKPOINT))
        return;
    diagnose(record, DEFAULT_GRACE);
    replay_advice(record);
    add_window(record);
    diagnose(record, DEFAULT_GRACE);
    replay_advice(record);
    for (enum view view = VIEW_PATH; view <= VIEW_TIMELINE; view++)
        for (const struct column *column = columns_of_view(view); column->heading != NULL; column++)
            column->cell(record, column, (enum squeeze)(record->present % (SQUEEZE_MOST + 1)));
    line_of_json(record, &(struct selection){0});
    unwritten.length = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct record record;
    struct fault fault;
    char *line = fuzz_text(bytes, length);
    line[strcspn(line, "\r\n")] = '\0';
    line += strspn(line, " \t,;");
    if (*line == '\0' || *line == '#' || !record_parse(line, clock_now(), &record, &fault) ||
        record.aggregator == NULL)
        return 0;
    struct fault unused;
    settings_complete(&record, 0, &unused);
    const char *first = printed(&record);
    bool parsed = record_parse(scratch_format("%s", first), clock_now(), &record, &fault);
    assert(parsed);
    assert(strcmp(first, printed(&record)) == 0);
    judge(&record);
    return 0;
}
