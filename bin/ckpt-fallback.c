/* ckpt-fallback: where ZooKeeper gave no value, read the file. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-fallback",
    .usage = "[OPTION...] NAME...\n"
             "[OPTION...] < RECORDS",
    .summary = "Read the checkpoint file of each aggregator that has no value yet.",
    .examples = "ckpt-get all | ckpt-fallback\n"
                "ckpt-fallback -d /var/lib/ambari-metrics-collector/checkpoint all\n"
                "ckpt-fallback --trust all | ckpt-set --store zk --create",
    .options = COMMON_OPTIONS | OUTPUT_OPTIONS | BIT(OPTION_REQUIRE) | BIT(OPTION_TRUST),
    .takes_names = true,
};

int main(int argc, char **argv)
{
    char **operands = tool_start(&manual, argc, argv);
    bool trust = option_given(OPTION_TRUST) != NULL;
    output_open(VIEW_LOOKUP);
    input_open(&manual, operands, NAMES, NEEDS_DIRECTORY);
    for (struct record record; input_next(&record);) {
        fall_back(&record, trust);
        output_record(&record);
    }
    return output_finish();
}
