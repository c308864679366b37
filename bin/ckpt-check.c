/* ckpt-check: window records, to a monitoring result. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-check",
    .usage = "[OPTION...] < RECORDS",
    .summary = "Turn the records of ckpt-status into a Nagios result or Prometheus metrics.",
    .examples = "ckpt-status | ckpt-check\n"
                "ckpt-status | ckpt-check --grace 30m\n"
                "ckpt-status | ckpt-check --prometheus > ckpt.prom.new",
    .options = COMMON_OPTIONS | BIT(OPTION_GRACE) | BIT(OPTION_PROMETHEUS),
};

static const struct monitor *chosen_monitor(void)
{
    return option_given(OPTION_PROMETHEUS) != NULL ? &prometheus : &nagios;
}

/* Nagios would take the usual status of a misuse, 2, for CRITICAL. */
static void end_as_unknown(const char *message)
{
    exit(chosen_monitor()->finish(message));
}

int main(int argc, char **argv)
{
    die_hook = end_as_unknown;
    char **operands = tool_start(&manual, argc, argv);
    int64_t grace = option_duration(OPTION_GRACE, DEFAULT_GRACE);
    if (grace < 0 && option_given(OPTION_GRACE) != NULL)
        die_of_misuse("--grace cannot be negative");
    input_open(&manual, operands, NAMES, 0);
    for (struct record record; input_next(&record);) {
        bool is_judged = record_has(&record, FIELD_VERDICT) && record_has(&record, FIELD_LAG);
        if (!is_judged && !record_is(&record, FIELD_VERDICT, VERDICT_DISABLED))
            add_window(&record);
        chosen_monitor()->add(&record, grace);
    }
    return chosen_monitor()->finish(input_failure());
}
