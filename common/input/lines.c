/* A record from standard input, and what else a line there can be. */
#include "input.h"

/* More than this, and the input is not records at all. */
enum { BAD_LINES_MAX = 20 };

/* Every time since 2001 has 13 digits or more. */
#define LEAST_WHOLE_TIME INT64_C(1000000000000)

void reject_line(struct input *input, const char *problem)
{
    input_reject(input, scratch_format("line %zu: %s", input->reader.line_number, problem));
    /*
     * A line such as `all` stands for several records. It counts as one bad line, at the last of
     * them.
     */
    if (input->next_site == input->end_site && ++input->bad_lines == BAD_LINES_MAX) {
        input_reject(input, "too many bad lines, so the rest is not read; check what the input is");
        input->reading_lines = false;
    }
}

/* The record in a line, or NULL for an empty line or a comment. */
static char *content_of(struct input *input, char *line)
{
    /* Files that were joined with cat have a mark at the start of each. */
    line += byte_order_mark(line, strnlen(line, 3));
    line += strspn(line, " \t,;"); /* a spreadsheet's empty cells */
    if (*line != '#' && *line != '{')
        return *line != '\0' ? line : NULL;
    bool is_json_mark = text_starts(line, INCOMPLETE_JSON_MARK);
    if (is_json_mark || text_starts(line, INCOMPLETE_MARK)) {
        const char *reason = strchr(line, ':') + 1;
        reason += strspn(reason, " \"");
        input_reject(input,
                     scratch_format("the input is incomplete: %.*s; see its message",
                                    (int)smaller((int64_t)strcspn(reason, "\""), 80), reason));
    }
    bool is_empty_mark = text_starts(line, EMPTY_MARK) || text_starts(line, EMPTY_JSON_MARK);
    input->is_meant_empty = input->is_meant_empty || is_empty_mark;
    return *line == '{' && !is_json_mark && !is_empty_mark ? line : NULL;
}

/* Why neither this line nor those after it can be records, or NULL. */
static const char *foreign_kind(const char *line)
{
    if (*line >= '0' && *line <= '9' && log_line_has_level(line, strlen(line)))
        return "this is the collector's log; give it to ckpt-log, whose records the other tools "
               "read";
    if (text_same(line, "{") || *line == '[')
        return "this JSON is not one record on each line; add -c to jq, or give a config to "
               "--config";
    return NULL;
}

static bool ends_in_its_place(const struct record *record)
{
    const char *file = record_text(record, FIELD_FILE);
    const char *znode = record_text(record, FIELD_ZNODE);
    if (file != NULL)
        return text_same(text_after_slash(file), record->aggregator->file_name);
    return znode != NULL && aggregator_root_length(record->aggregator, znode) > 0 &&
           !record_is(record, FIELD_STORE, STORE_FILE);
}

/*
 * A last line with no line end is what printf gives, and also what a full disk leaves of a backup.
 * A printed record that is whole ends with its place, and a time that is whole has all its digits.
 */
static bool is_cut_short(struct input *input, const struct record *record, bool is_printed)
{
    int64_t checkpoint = record_number(record, FIELD_CHECKPOINT, NO_CHECKPOINT);
    if (record->aggregator != NULL && ends_in_its_place(record))
        return false;
    if (!is_printed)
        return checkpoint >= 0 && checkpoint < LEAST_WHOLE_TIME;
    /*
     * A lone name and checkpoint may be a script's whole output, or the start of a backup. The
     * value is whole in both cases, so it is taken, and the doubt is passed on.
     */
    input->may_be_cut = !input->had_records && checkpoint >= LEAST_WHOLE_TIME &&
                        record->tag_count == 0 &&
                        record->present == (BIT(FIELD_NAME) | BIT(FIELD_CHECKPOINT));
    return !input->may_be_cut;
}

static bool parse_line(struct input *input, char *line, struct record *record)
{
    struct fault fault;
    bool is_printed = line_is_printed(line);
    const char *foreign = foreign_kind(line);
    if (foreign != NULL) {
        reject_line(input, foreign);
        input->reading_lines = false;
        return false;
    }
    bool parsed = record_parse(&input->parser, line, record, &fault);
    if (input->reader.line_was_open &&
        (parsed ? is_cut_short(input, record, is_printed) : is_printed))
        parsed =
            fault_set(&fault, "the input stops in the middle of a record, so it was cut short; "
                              "use a complete copy, or add the missing newline");
    if (!parsed)
        reject_line(input, fault.text);
    return parsed;
}

enum arrival next_from_lines(struct input *input, struct record *record)
{
    size_t mark = scratch_mark();
    struct fault fault;
    while (input->reading_lines) {
        char *line = NULL;
        enum arrival arrival = reader_poll(&input->reader, &line, &fault);
        if (arrival == PAUSED || signals_pending())
            return PAUSED;
        if (arrival == ENDED) {
            input->reading_lines = false;
            if (*fault.text != '\0')
                input_reject(input, fault.text);
            else if (!input->had_lines && !input->is_meant_empty)
                input_reject(input, "no records on standard input; if an earlier tool failed, see "
                                    "its message");
        } else if ((line = content_of(input, line)) != NULL) {
            input->had_lines = true;
            if (parse_line(input, line, record))
                return ARRIVED;
        }
        scratch_release(mark);
    }
    return ENDED;
}
