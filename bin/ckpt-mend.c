/* ckpt-mend: lost windows, to filled ones. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-mend",
    .usage = "[OPTION...] NAME FROM TO\n"
             "[OPTION...] < RECORDS",
    .summary = "Fill the holes, by running the collector's SQL as the collector's user.",
    .examples = "ckpt-log | ckpt-mend\n"
                "ckpt-log | ckpt-mend -n\n"
                "ckpt-mend all now-7d now",
    .options =
        USUAL_OPTIONS | BIT(OPTION_AMBARI) | BIT(OPTION_DRY_RUN) | BIT(OPTION_STATEMENT_TIMEOUT),
    .operands = NAME_AND_RANGE,
};

int main(int argc, char **argv)
{
    struct tool tool = {0};
    tool_start(&tool, &manual, argc, argv);
    struct fill *fill = fill_open(&tool.settings, FILL_NOW);
    struct mend *mend = mend_open(fill, &tool.options);
    if (tool_read_windows(&tool, fill))
        mend_carry_out(mend);
    program_exit();
}
