/* ckpt-set: write to the collector's store. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-set",
    .usage = "[OPTION...] NAME TIME\n"
             "[OPTION...] --shift DURATION NAME...\n"
             "[OPTION...] --delete NAME...\n"
             "[OPTION...] < RECORDS",
    .summary = "Write checkpoints, unless that would do harm. All is checked before any write.",
    .examples = "ckpt-set -n --shift -1h host-hourly\n"
                "ckpt-set cluster-daily 2026-12-30T00:00:00+08:00\n"
                "ckpt-set --create < backup\n"
                "ckpt-status | grep state=malformed | ckpt-set",
    .options = COMMON_OPTIONS | OUTPUT_OPTIONS | BIT(OPTION_SHIFT) | BIT(OPTION_DELETE) |
               BIT(OPTION_EXPECT) | BIT(OPTION_STORE) | BIT(OPTION_CREATE) | BIT(OPTION_DRY_RUN) |
               BIT(OPTION_FORCE),
    .takes_names = true,
};

int main(int argc, char **argv)
{
    char **operands = tool_start(&manual, argc, argv);
    plan_start();
    output_open(VIEW_CHANGE);
    input_open(&manual, operands, plan_needs_values() ? NAMES_WITH_TIMES : NAMES, NEEDS_ZK);
    struct record record;
    while (input_next(&record))
        plan_add(&record);
    plan_carry_out();
    while (plan_next_written(&record))
        output_record(&record);
    return plan_finish();
}
