/* ckpt-path: an aggregator's name and settings, to its location. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-path",
    .usage = "[OPTION...] [NAME...]",
    .summary = "Print each aggregator's settings, znode and file. Reads no checkpoint.",
    .examples = "ckpt-path | ckpt-get | ckpt-fallback | ckpt-window\n"
                "ckpt-path -c ./ams-site.xml -o name,interval,cutoff\n"
                "ckpt-path -o znode host-hourly",
    .options = COMMON_OPTIONS | OUTPUT_OPTIONS,
    .takes_names = true,
};

int main(int argc, char **argv)
{
    char **operands = tool_start(&manual, argc, argv);
    output_open(VIEW_PATH);
    input_open(&manual, operands, NAMES_OR_ALL, NEEDS_ZK | NEEDS_DIRECTORY);
    for (struct record record; input_next(&record);)
        output_record(&record);
    return output_finish();
}
