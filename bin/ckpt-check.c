/* ckpt-check: window records, to a monitoring result. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-check",
    .usage = "[OPTION...] < RECORDS",
    .summary = "Turn ckpt-status or ckpt-log into a Nagios result or Prometheus metrics.",
    .examples = "ckpt-status | ckpt-check\n"
                "ckpt-log | ckpt-check\n"
                "ckpt-status | ckpt-check --prometheus > ckpt.prom.new",
    .options = USUAL_OPTIONS | BIT(OPTION_GRACE) | BIT(OPTION_PROMETHEUS),
};

int main(int argc, char **argv)
{
    struct tool tool = {0};
    struct monitor *monitor = monitor_open(&tool.options);
    tool_start(&tool, &manual, argc, argv);
    struct judging judging = judging_from(&tool.options);
    input_open(&tool.input, &tool.settings, &tool.output, &manual, NAMES, CYCLE_NEEDS);
    /* Each record is judged again, by our own clock, since it may have been saved long ago. */
    for (struct record record; input_next(&tool.input, &record); scratch_clear()) {
        if (record_has(&record, FIELD_FATE) && !record_has(&record, FIELD_CHECKPOINT) &&
            !record_has(&record, FIELD_HEALTH)) {
            if (!record_has(&record, FIELD_SEVERITY))
                judge_window(&record, clock_now());
            monitor_add_window(monitor, &record);
            continue;
        }
        if (record_is(&record, FIELD_VERDICT, VERDICT_DISABLED))
            record_set(&record, FIELD_ENABLED, false);
        judge(&record, &judging);
        monitor_add(monitor, &record, advice_for(&tool.settings, &record),
                    late_after(record_schedule(&record).interval, judging.grace));
    }
    if (tool.input.is_meant_empty)
        monitor_add_window(monitor, NULL);
    program_exit();
}
