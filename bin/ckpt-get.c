/* ckpt-get: ask ZooKeeper. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-get",
    .usage = "[OPTION...] NAME...\n"
             "[OPTION...] < RECORDS",
    .summary = "Read each aggregator's checkpoint and owner from ZooKeeper.",
    .examples = "ckpt-get -o checkpoint host-hourly\n"
                "ckpt-get -z zk1,zk2,zk3 all\n"
                "ckpt-get --watch all | ckpt-window",
    .options = COMMON_OPTIONS | OUTPUT_OPTIONS | BIT(OPTION_REQUIRE) | BIT(OPTION_WATCH),
    .takes_names = true,
};

int main(int argc, char **argv)
{
    char **operands = tool_start(&manual, argc, argv);
    output_open(VIEW_LOOKUP);
    input_open(&manual, operands, NAMES, NEEDS_ZK);
    for (struct record record; lookup_next(&record);)
        output_record(&record);
    return output_finish();
}
