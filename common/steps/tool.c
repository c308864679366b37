/* What every tool does before its own work. */
#include "steps.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A socket that took a closed stream's number would be sent our output. */
static void occupy_closed_streams(void)
{
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT(streams), 0);
    for (size_t i = 0; i < COUNT(streams); i++)
        if ((streams[i].revents & POLLNVAL) != 0 && open("/", O_RDONLY | O_PATH) < 0)
            exit(STATUS_USAGE);
}

/* The words are half typed, so they cannot go through getopt. */
static void complete_if_asked(const struct manual *manual, int argc, char **argv)
{
    if (argc != 4 || !text_starts(argv[1], "--") ||
        strcmp(argv[1] + 2, option_specs[OPTION_COMPLETE].name) != 0)
        return;
    completions_print(manual, argv[2], argv[3]);
    exit(STATUS_OK);
}

char **tool_start(const struct manual *manual, int argc, char **argv)
{
    program_name = manual->name;
    occupy_closed_streams();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(signals_deliver);

    complete_if_asked(manual, argc, argv);
    char **operands = options_parse(manual->options, argc, argv);
    if (option_given(OPTION_HELP) != NULL) {
        help_print(manual);
        exit(STATUS_OK);
    }
    if (option_given(OPTION_VERSION) != NULL) {
        version_print();
        exit(STATUS_OK);
    }
    if (option_given(OPTION_COMPLETE) != NULL)
        die_of_misuse("--complete comes first, with the previous word and the present one");
    if (*operands != NULL && !manual->takes_names && strcmp(*operands, "-") != 0)
        die_of_misuse("'%.80s' is not an option, and records come on standard input", *operands);

    clock_tick();
    if (option_value(OPTION_NOW) != NULL)
        clock_fix(option_time(OPTION_NOW, 0));
    option_timeout();
    settings_start();
    return operands;
}
