/* What every tool does before its own work. */
#include "tool.h"
#include "files.h"

#include <fcntl.h>
#include <unistd.h>

/* A socket that took a closed stream's number would be sent our output. */
static void occupy_closed_streams(void)
{
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT(streams), 0);
    for (size_t i = 0; i < COUNT(streams); i++)
        if ((streams[i].revents & POLLNVAL) != 0 && open("/", O_RDONLY | O_PATH) < 0)
            die(STATUS_USAGE, "a standard stream is closed; redirect it to /dev/null");
}

/* A log may be JSON too, and may lie in the same folder as the config. */
static bool is_config(const struct manual *manual, const char *operand)
{
    if (text_ends(operand, ".xml"))
        return true;
    if (manual->operands == FILES || is_aggregator_name(operand))
        return false;
    return text_ends(operand, ".json") || !file_is_missing(path_join(operand, "ams-site.xml"));
}

void tool_start(struct tool *tool, const struct manual *manual, int argc, char **argv)
{
    struct options *options = &tool->options;
    tool->manual = manual;
    program_name = manual->name;
    occupy_closed_streams();
    signals_catch();
    /* These words are half typed, so they cannot go through getopt. */
    if (argc > 2 && text_same(argv[1], "--complete"))
        completions_print(manual, argv + 2, (size_t)argc - 2);
    options_parse(options, manual->options | SETTING_OPTIONS, argc, argv);
    if (option_is_on(options, OPTION_HELP))
        help_print(manual);
    if (option_is_on(options, OPTION_VERSION))
        version_print();
    const char *first = *options->operands;
    if (first != NULL && manual->operands == NO_OPERANDS && strcmp(first, "-") != 0)
        die_of_misuse("'%.80s' is not an option, and records come on standard input", first);

    for (char **operand = options->operands; *operand != NULL; operand++)
        if (is_config(manual, *operand))
            die_of_misuse("%.200s is a config, and each config needs its own -c", *operand);

    clock_tick();
    if (option_value(options, OPTION_NOW) != NULL)
        clock_fix(option_time(options, OPTION_NOW, 0));
    settings_start(&tool->settings, options);
}

void tool_open_input(struct tool *tool, uint64_t needs)
{
    input_open(&tool->input, &tool->settings, &tool->output, tool->manual, tool->manual->operands,
               needs);
}
