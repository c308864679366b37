/* A record from the operands: a name, and for some tools a time after it. */
#include "input.h"

/* A time that was not quoted comes as several operands. */
static const char *take_time(struct input *input)
{
    struct buffer words = {0};
    while (*input->operands != NULL && !is_aggregator_name(*input->operands))
        buffer_add_item(&words, " ", *input->operands++);
    return words.bytes != NULL ? text_trim(buffer_to_scratch(&words)) : NULL;
}

bool next_from_operands(struct input *input, struct record *record, struct fault *fault)
{
    const char *name = *input->operands++;
    const char *time = input->form == NAMES_WITH_TIMES ? take_time(input) : NULL;
    int64_t checkpoint = 0;
    *record = (struct record){0};
    if (!is_aggregator_name(name) && time_parse(name, clock_now(), &checkpoint, fault))
        return fault_set(fault, "'%.80s' is a time, where a NAME belongs; see %s --help", name,
                         program_name);
    if (!is_aggregator_name(name) && strstr(text_after_slash(name), ".log") != NULL)
        return fault_set(fault,
                         "this tool takes names, not a log; read it, by running: ckpt-log %.512s",
                         shell_word(name));
    if (!record_parse_name(name, record, fault))
        return false;
    if (input->form != NAMES_WITH_TIMES)
        return true;
    if (time == NULL)
        return fault_set(fault, "%.80s has no TIME; give one after it, or pipe a record in", name);
    bool parsed = time_parse(time, clock_now(), &checkpoint, fault);
    record_set(record, FIELD_CHECKPOINT, checkpoint);
    return parsed;
}
