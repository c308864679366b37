/* The input that ckpt-sql and ckpt-mend share. */
#include "tool.h"

bool tool_read_windows(struct tool *tool, struct fill *fill)
{
    char **operands = tool->options.operands;
    if (operands[0] != NULL && !(text_same(operands[0], "-") && operands[1] == NULL)) {
        fill_add_range(fill, operands);
        return true;
    }
    input_open(&tool->input, &tool->settings, &tool->output, tool->manual, NAMES, AS_GIVEN);
    for (struct record record; input_next(&tool->input, &record); scratch_clear())
        fill_add_record(fill, &record);
    return !tool->input.had_fault;
}
