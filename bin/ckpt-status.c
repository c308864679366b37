/* ckpt-status: ckpt-path | ckpt-get | ckpt-fallback | ckpt-window, in one process. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-status",
    .usage = "[OPTION...] [NAME...]",
    .summary = "Show each aggregator's checkpoint, owner, lag and next cycle.",
    .examples = "ckpt-status\n"
                "ckpt-status -z zk1,zk2,zk3 -o name,lag,verdict\n"
                "ckpt-status > backup",
    .options = COMMON_OPTIONS | OUTPUT_OPTIONS | BIT(OPTION_REQUIRE),
    .takes_names = true,
};

int main(int argc, char **argv)
{
    char **operands = tool_start(&manual, argc, argv);
    output_open(VIEW_STATUS);
    input_open(&manual, operands, NAMES_OR_ALL, NEEDS_ZK | NEEDS_DIRECTORY);
    for (struct record record; lookup_next(&record);) {
        fall_back(&record, false);
        add_window(&record);
        output_record(&record);
    }
    return output_finish();
}
