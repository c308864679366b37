/*
 * Standard output. Not through stdio, which would go on blocking after Ctrl-C and keep a
 * ZooKeeper session open meanwhile.
 */
#include "output-private.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { WORTH_WRITING = 60 << 10 };

struct buffer unwritten;
const char *output_failure_advice = "the output is not whole, so make room or send it elsewhere";

static _Noreturn void fail(int error)
{
    if (error == EPIPE || signals_pending())
        exit((int)status_worst());
    die_hook = NULL;
    die(STATUS_STORE, "cannot write to standard output: %s; %s", strerror(error),
        output_failure_advice);
}

void writer_flush(void)
{
    for (size_t done = 0; done < unwritten.length;) {
        ssize_t count = write(STDOUT_FILENO, unwritten.bytes + done, unwritten.length - done);
        if (count < 0 && errno == EAGAIN)
            count = poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, -1) < 0 ? -1 : 0;
        if (count < 0)
            fail(errno);
        done += (size_t)count;
        if (done < unwritten.length && signals_pending())
            fail(EINTR);
    }
    unwritten.length = 0;
}

void writer_spill(void)
{
    if (unwritten.length >= WORTH_WRITING)
        writer_flush();
}

/* NFS reports a full disk only here. It also lets the next tool end before we have tidied up. */
void writer_close(void)
{
    writer_flush();
    if (close(STDOUT_FILENO) != 0)
        fail(errno);
}
