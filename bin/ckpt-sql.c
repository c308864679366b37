/* ckpt-sql: dropped windows, to the statements that fill them. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-sql",
    .usage = "[OPTION...] NAME FROM TO\n"
             "[OPTION...] < RECORDS",
    .summary = "Print the SQL that the collector would have run. Connects to nothing.",
    .examples = "ckpt-log | ckpt-sql > mend.sql\n"
                "ckpt-sql --ambari 2.7 host-hourly now-2d now-1d",
    .options = USUAL_OPTIONS | BIT(OPTION_AMBARI) | BIT(OPTION_ALL_UNKNOWN),
    .operands = NAME_AND_RANGE,
};

int main(int argc, char **argv)
{
    struct tool tool = {0};
    tool_start(&tool, &manual, argc, argv);
    bool with_unknown = option_is_on(&tool.options, OPTION_ALL_UNKNOWN);
    struct fill *fill = fill_open(&tool.settings, with_unknown ? FILL_UNKNOWN_TOO : FILL_DROPPED);
    if (tool_read_windows(&tool, fill))
        fill_print(fill);
    program_exit();
}
