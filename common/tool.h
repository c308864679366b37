/* What every tool does before its own work, and with each answer. */
#pragma once

#include "mend.h"

/* All that a tool keeps. It lives in main(), which ends in program_exit() and never returns. */
struct tool {
    const struct manual *manual;
    struct options options;
    struct settings settings;
    struct output output;
    struct input input;
    struct notes unfit; /* what -e objects to */
    struct judging judging;
    struct restart restart;
};

/* tool.c */

/* Handles --help, --version and --complete, and dies on misuse. The tool must start zeroed. */
void tool_start(struct tool *tool, const struct manual *manual, int argc, char **argv);
/* Opens the input, in the form that the manual gives. `needs` is for settings_complete(). */
void tool_open_input(struct tool *tool, uint64_t needs);

/* answer.c */

/* Raises the exit status to the record's, and says what is wrong, under any table. */
void tool_take_note(struct tool *tool, const struct record *record);
/* Prints the record, and does the same. */
void tool_answer(struct tool *tool, const struct record *record);
/* Says what -e objects to, and exits. */
_Noreturn void tool_finish(struct tool *tool);

/* windows.c */

/* Takes the range that the operands give, or the records. False if those were not whole. */
bool tool_read_windows(struct tool *tool, struct fill *fill);

/* judged.c: what ckpt-window and ckpt-status share. */

/* Opens the output that --at and --each choose, and the input with what judging it needs. */
void tool_open_judged(struct tool *tool, uint64_t needs);
void tool_answer_judged(struct tool *tool, struct record *record);
_Noreturn void tool_finish_judged(struct tool *tool);
