/* What a filter does while it has nothing to do. */
#include "steps.h"

#include <unistd.h>

void plain_wait(struct pollfd *descriptors, size_t count, int limit)
{
    poll(descriptors, count, limit);
}

void idle(bool for_input, waiter *wait)
{
    int limit = output_pause();
    /* A pipe with no reader polls as an error, so `| head -1` ends us before our next write. */
    struct pollfd streams[] = {{.fd = output_has_begun() ? STDOUT_FILENO : -1},
                               {.fd = for_input ? STDIN_FILENO : -1, .events = POLLIN}};
    if (!signals_pending())
        wait(streams, COUNT(streams), limit);
    if (signals_pending() || streams[0].revents != 0)
        exit((int)status_worst());
}
