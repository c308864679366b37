/* The last step of the pipe, which ckpt-window and ckpt-status share. */
#include "tool.h"

void tool_open_judged(struct tool *tool, uint64_t needs)
{
    bool shows_each = option_is_on(&tool->options, OPTION_EACH);
    tool->judging = judging_from(&tool->options);
    const struct view *view = &status_view;
    if (shows_each)
        view = &timeline_view;
    else if (tool->judging.moment == AT_RESTART)
        view = &restart_view;
    output_open(&tool->output, &tool->options, view);
    tool_open_input(tool,
                    needs | CYCLE_NEEDS | (shows_each ? BIT(FIELD_TTL) | BIT(FIELD_GROUP_BY) : 0));
}

static void answer_each(struct tool *tool, const struct record *record)
{
    tool_take_note(tool, record);
    if (each_window(record, &tool->output))
        return;
    /* With no window to carry it, only the mark can tell the next tool of this failure. */
    if (record_status(record) != STATUS_OK)
        program_fail("a checkpoint could not be read");
    if (output_is_view(&tool->output))
        output_record(&tool->output, record);
    else if (program_failure() == NULL && !record_is(record, FIELD_SEVERITY, SEVERITY_OK))
        print_open_window(record, &tool->output);
}

void tool_answer_judged(struct tool *tool, struct record *record)
{
    struct output *output = &tool->output;
    bool shows_each = option_is_on(&tool->options, OPTION_EACH);
    judge(record, &tool->judging);
    if (shows_each)
        answer_each(tool, record);
    else
        tool_answer(tool, record);
    if (output_is_view(output) && output->view == &restart_view)
        restart_add(&tool->restart, record, output);
}

void tool_finish_judged(struct tool *tool)
{
    restart_finish(&tool->restart, &tool->output);
    if (!tool->output.has_begun && option_is_on(&tool->options, OPTION_EACH) &&
        program_failure() == NULL)
        output_nothing(&tool->output, "no window is due");
    tool_finish(tool);
}
