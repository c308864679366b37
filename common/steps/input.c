/* Operands and lines become records, with their settings filled in. */
#include "steps.h"

#include <strings.h>
#include <unistd.h>

/* More than this, and the input is not records at all. */
enum { BAD_LINES_MAX = 20 };

static char **operands;
static enum operand_form form;
static unsigned needs;
static bool reading_lines, had_lines;
static size_t bad_lines;
static char *failure;

/* The record for `all`, and the next of the seven that it stands for. */
static struct record all;
static size_t next_of_all = AGGREGATOR_COUNT;

void input_open(const struct manual *manual, char **words, enum operand_form word_form,
                unsigned settings_needed)
{
    static char *everything[] = {"all", NULL};
    static char *standard_input[] = {"-", NULL};
    form = word_form;
    needs = settings_needed;
    operands = *words != NULL ? words : form == NAMES_OR_ALL ? everything : standard_input;
    if (operands == standard_input && isatty(STDIN_FILENO))
        usage_print_and_die(manual);
}

const char *input_failure(void)
{
    return failure;
}

static void reject(const char *message)
{
    failure = failure != NULL ? failure : text_keep(message);
    report(STATUS_USAGE, "%s", message);
}

static void reject_record(const struct fault *fault)
{
    if (!reading_lines) {
        reject(fault->text);
        return;
    }
    reject(scratch_format("line %zu: %s", reader_line_number(), fault->text));
    if (++bad_lines == BAD_LINES_MAX) {
        reject("too many bad lines, so the rest is not read; check what the input is");
        reading_lines = false;
    }
}

static bool is_name(const char *operand)
{
    return aggregator_find(operand) != NULL || strcasecmp(operand, "all") == 0;
}

/* A time that was not quoted comes as several operands. */
static bool parse_operand(struct record *record, struct fault *fault)
{
    const char *name = *operands++;
    struct buffer words = {0};
    while (form == NAMES_WITH_TIMES && *operands != NULL && !is_name(*operands))
        buffer_format(&words, "%s ", *operands++);
    bool has_time = words.length > 0;
    const char *time = text_trim(buffer_to_scratch(&words));
    *record = (struct record){0};
    int64_t unused = 0;
    if (!is_name(name) && time_parse(name, clock_now(), &unused, fault))
        return fault_set(fault, "'%.80s' is a time, where a NAME belongs; see %s --help", name,
                         program_name);
    if (!record_parse_name(name, record, fault))
        return false;
    if (form != NAMES_WITH_TIMES)
        return true;
    if (!has_time)
        return fault_set(fault, "%.80s has no TIME; give one after it, or pipe a record in", name);
    record_set(record, FIELD_CHECKPOINT, 0);
    return time_parse(time, clock_now(), &record->values[FIELD_CHECKPOINT].number, fault);
}

static void end_lines(const struct fault *fault)
{
    reading_lines = false;
    if (*fault->text != '\0')
        reject(fault->text);
    else if (!had_lines)
        reject("no records on standard input; if an earlier tool failed, see its message");
}

/* The record in a line, or NULL for an empty line or a comment. */
static char *content_of(char *line)
{
    /* Files that were joined with cat have a mark at the start of each. */
    if (*line == *BYTE_ORDER_MARK && text_starts(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, " \t,;"); /* a spreadsheet's empty cells */
    if (*line == '#' && text_starts(line, INCOMPLETE_MARK))
        reject(scratch_format("the input is incomplete:%.80s; see its message",
                              line + strlen(INCOMPLETE_MARK)));
    return *line != '#' && *line != '\0' ? line : NULL;
}

static enum arrival next_line(char **content)
{
    struct fault fault;
    char *line = NULL;
    enum arrival arrival = ARRIVED;
    while ((arrival = reader_poll(&line, &fault)) == ARRIVED &&
           (*content = content_of(line)) == NULL)
        continue;
    had_lines = had_lines || arrival == ARRIVED;
    if (arrival == ENDED)
        end_lines(&fault);
    return arrival;
}

static enum arrival next_parsed(struct record *record)
{
    while (reading_lines || *operands != NULL) {
        if (!reading_lines && strcmp(*operands, "-") == 0) {
            operands++;
            reading_lines = true;
        }
        struct fault fault;
        char *line = NULL;
        enum arrival arrival = reading_lines ? next_line(&line) : ARRIVED;
        if (arrival == PAUSED)
            return PAUSED;
        if (arrival == ENDED)
            continue;
        if (reading_lines ? record_parse(line, clock_now(), record, &fault)
                          : parse_operand(record, &fault))
            return ARRIVED;
        reject_record(&fault);
    }
    return ENDED;
}

static enum arrival next_single(struct record *record)
{
    if (next_of_all == AGGREGATOR_COUNT) {
        enum arrival arrival = next_parsed(record);
        if (arrival != ARRIVED || record->aggregator != NULL)
            return arrival;
        all = *record;
        next_of_all = 0;
    }
    *record = all;
    record_set_aggregator(record, &aggregators[next_of_all++]);
    return ARRIVED;
}

enum arrival input_poll(struct record *record)
{
    for (;;) {
        struct fault fault;
        scratch_clear();
        enum arrival arrival = next_single(record);
        if (arrival != ARRIVED || settings_complete(record, needs, &fault))
            return arrival;
        next_of_all = AGGREGATOR_COUNT;
        reject_record(&fault);
    }
}

bool input_next(struct record *record)
{
    enum arrival arrival = PAUSED;
    while ((arrival = input_poll(record)) == PAUSED)
        idle(true, plain_wait);
    return arrival == ARRIVED;
}
