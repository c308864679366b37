/* Operands and lines become single records, with their settings filled in. */
#include "input.h"

#include <unistd.h>

void input_open(struct input *input, struct settings *settings, struct output *output,
                const struct manual *manual, enum operand_form form, uint64_t needs)
{
    static char *everything[] = {"all", NULL};
    static char *standard_input[] = {"-", NULL};
    char **operands = settings->options->operands;
    if (*operands == NULL)
        operands = form == NAMES_OR_ALL ? everything : standard_input;
    *input = (struct input){.settings = settings,
                            .output = output,
                            .form = form,
                            .needs = needs,
                            .first_operand = operands,
                            .operands = operands};
    if (operands == standard_input && isatty(STDIN_FILENO))
        usage_print_and_die(manual);
}

void input_reject(struct input *input, const char *message)
{
    input->had_fault = true;
    report(STATUS_USAGE, "%s", message);
}

static enum arrival next_given(struct input *input, struct record *record)
{
    for (;;) {
        enum arrival arrival = input->reading_lines ? next_from_lines(input, record) : ENDED;
        if (arrival != ENDED)
            return arrival;
        if (*input->operands == NULL && ++input->operand_site >= input->settings->site_count)
            return ENDED;
        if (*input->operands == NULL)
            input->operands = input->first_operand;
        struct fault fault;
        if (strcmp(*input->operands, "-") == 0) {
            input->operands++;
            input->reading_lines = input->operand_site == 0;
        } else if (next_from_operands(input, record, &fault)) {
            return ARRIVED;
        } else {
            input_reject(input, fault.text);
        }
    }
}

/* With several configs, a record that belongs to no collector yet is asked about for each. */
static bool is_for_each_site(const struct input *input)
{
    return input->settings->site_count > 1 && !record_has(&input->given, FIELD_PARTITION) &&
           record_tag(&input->given, SITE_TAG) == NULL;
}

static void add_site_tag(struct input *input, struct record *record)
{
    input->tags = resize(input->tags, record->tag_count + 1, sizeof *input->tags);
    input->tags[0] = (struct tag){SITE_TAG, input->settings->sites[input->next_site].name};
    for (size_t i = 0; i < record->tag_count; i++)
        input->tags[i + 1] = record->tags[i];
    record->tags = input->tags;
    record->tag_count++;
}

static enum arrival next_single(struct input *input, struct record *record)
{
    if (input->next_site == input->end_site) {
        enum arrival arrival = next_given(input, &input->given);
        if (arrival != ARRIVED)
            return arrival;
        input->next_site = input->operand_site;
        input->end_site = input->reading_lines && is_for_each_site(input)
                              ? input->settings->site_count
                              : input->next_site + 1;
    }
    *record = input->given;
    if (is_for_each_site(input))
        add_site_tag(input, record);
    if (record->aggregator == NULL)
        record_set_aggregator(record, &aggregators[input->next_aggregator++]);
    input->next_aggregator %= AGGREGATOR_COUNT;
    input->next_site += input->next_aggregator == 0;
    return ARRIVED;
}

enum arrival input_poll(struct input *input, struct record *record)
{
    size_t mark = scratch_mark();
    enum arrival arrival = ENDED;
    if (signals_pending())
        program_exit();
    while (!input->has_ended && (arrival = next_single(input, record)) == ARRIVED) {
        struct fault fault;
        if (input->needs == AS_GIVEN ||
            settings_complete(input->settings, record, input->needs, &fault)) {
            selection_note_tags(&input->output->selection, record);
            input->had_records = true;
            return ARRIVED;
        }
        if (input->reading_lines)
            reject_line(input, fault.text);
        else
            input_reject(input, fault.text);
        scratch_release(mark);
    }
    if (arrival == ENDED && !input->has_ended && input->had_records)
        output_check_selection(input->output);
    input->has_ended = arrival == ENDED;
    return arrival;
}

void input_idle(struct input *input, bool for_input, waiter *wait, void *context)
{
    int limit = output_pause(input->output);
    /* A pipe with no reader polls as an error, so `| head -1` ends us before our next write. */
    struct pollfd streams[] = {{.fd = input->output->has_begun ? STDOUT_FILENO : -1},
                               {.fd = for_input ? STDIN_FILENO : -1, .events = POLLIN}};
    if (!signals_pending() && wait != NULL)
        wait(context, streams, COUNT(streams), limit);
    else if (!signals_pending())
        poll(streams, COUNT(streams), limit);
    if (signals_pending() || streams[0].revents != 0)
        program_exit();
}

bool input_next(struct input *input, struct record *record)
{
    enum arrival arrival = PAUSED;
    while ((arrival = input_poll(input, record)) == PAUSED)
        input_idle(input, true, NULL, NULL);
    return arrival == ARRIVED;
}
