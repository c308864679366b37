/* ckpt-window: what the collector's cycle would do now. */
#include "ckpt.h"

static const struct manual manual = {
    .name = "ckpt-window",
    .usage = "[OPTION...] NAME TIME\n"
             "[OPTION...] < RECORDS",
    .summary = "Work out which window the collector's next cycle takes. Reads no store.",
    .examples = "ckpt-get all | ckpt-window\n"
                "ckpt-window host-hourly now-3h\n"
                "ckpt-status | ckpt-window --each",
    .options = COMMON_OPTIONS | OUTPUT_OPTIONS | BIT(OPTION_REQUIRE) | BIT(OPTION_EACH),
    .takes_names = true,
};

int main(int argc, char **argv)
{
    char **operands = tool_start(&manual, argc, argv);
    bool each = option_given(OPTION_EACH) != NULL;
    output_open(each ? VIEW_TIMELINE : VIEW_STATUS);
    input_open(&manual, operands, NAMES_WITH_TIMES, 0);
    for (struct record record; input_next(&record);) {
        add_window(&record);
        (each ? output_each_window : output_record)(&record);
    }
    return output_finish();
}
