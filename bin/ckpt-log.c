/* ckpt-log: the collector's log, to the windows that were lost. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-log",
    .usage = "[OPTION...] [FILE...]",
    .summary = "Find the windows that no cycle completed, and why, in the collector's log.",
    .examples = "ckpt-log\n"
                "ckpt-log --from now-2d c1/*.log* c2/*.log*\n"
                "ckpt-log | ckpt-mend",
    .options = USUAL_OPTIONS | OUTPUT_OPTIONS | BIT(OPTION_ALL) | BIT(OPTION_FROM),
    .operands = FILES,
};

int main(int argc, char **argv)
{
    struct tool tool = {0};
    tool_start(&tool, &manual, argc, argv);
    struct log_query query = {option_time(&tool.options, OPTION_FROM, NO_TIME),
                              option_is_on(&tool.options, OPTION_ALL)};
    output_open(&tool.output, &tool.options, &timeline_view);
    output_check_selection(&tool.output);
    struct log *log = log_read(tool.options.operands, settings_only_site(&tool.settings));
    log_report(log, query, &tool.settings, &tool.output);
    program_exit();
}
