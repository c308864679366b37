/* Putting off a fatal signal until sessions are closed and temporary files are gone. */
#include "base.h"

#include <signal.h>

static volatile sig_atomic_t caught;

static void note(int number)
{
    caught = number;
}

void signals_defer(void)
{
    /* No SA_RESTART: a blocked poll or write has to return. */
    struct sigaction action = {.sa_handler = note};
    struct sigaction before;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, &before);
    if (before.sa_handler == SIG_IGN) /* under nohup */
        sigaction(SIGHUP, &before, NULL);
}

bool signals_pending(void)
{
    return caught != 0;
}

void signals_deliver(void)
{
    if (caught != 0) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}
