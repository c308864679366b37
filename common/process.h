/*
 * The only part that changes our user or runs the user's programs. An int is 0 or an errno value.
 */
#pragma once

#include "base.h"

/* user.c */

struct account {
    uint32_t user, group;
};

/* For root. There is no way back, and no secret of root's is left in the environment. */
int become(struct account account);

/* child.c: a program that cannot outlive us, with all that it starts. */

enum channel { CHILD_OUTPUT, CHILD_ERRORS, CHANNEL_COUNT };

struct child {
    int id;
    int channels[CHANNEL_COUNT]; /* -1 once it has ended */
    int lifeline;                /* when this closes, however we end, the child is killed */
    bool has_exited;
    int status, signal; /* how it ended; `signal` is 0 where it exited by itself */
};

/* Is given what the child wrote, in pieces of any size. */
typedef void output_taker(void *context, enum channel channel, const char *bytes, size_t length);

/*
 * It has no terminal and no input, and starts in `directory`. The descriptor `held` stays open
 * until the child has been killed, so that a lock on it lasts as long.
 */
int child_start(struct child *child, const char *const *arguments, const char *directory, int held);
/* Waits for output, at most until the steady deadline. False once the child has ended. */
bool child_read(struct child *child, int64_t deadline, output_taker *take, void *context);
/* Kills whatever is left of it, and waits for that. */
void child_finish(struct child *child);
