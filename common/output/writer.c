/*
 * Standard output. It does not go through stdio, which would go on blocking after Ctrl-C, and
 * keep a ZooKeeper session open meanwhile.
 */
#include "output-private.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

enum { WORTH_WRITING = 60 << 10, PATIENCE_AFTER_SIGNAL = 300 };

struct buffer unwritten;

static struct {
    const char *failure_advice;
    bool has_written;
    bool is_closed;
} writer = {"the output is incomplete, so make room or send it elsewhere"};

void writer_set_failure_advice(const char *advice)
{
    writer.failure_advice = advice;
}

static _Noreturn void fail(int error)
{
    writer.is_closed = true;
    /* A reader that has seen enough, as head has, is no failure. */
    if (error == EPIPE)
        program_exit();
    die(STATUS_STORE, "cannot write to standard output: %s; %s", strerror(error),
        writer.failure_advice);
}

static bool is_writable_within(int limit)
{
    return poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT, .revents = 0}, 1, limit) !=
           0;
}

/* After a signal it waits only briefly for the reader, and writes no more than cannot block. */
static void write_all(const char *bytes, size_t length)
{
    while (length > 0 && !writer.is_closed) {
        if (signals_pending() && !is_writable_within(PATIENCE_AFTER_SIGNAL)) {
            writer.is_closed = true;
            return;
        }
        ssize_t count =
            write(STDOUT_FILENO, bytes, signals_pending() && length > PIPE_BUF ? PIPE_BUF : length);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            fail(errno);
        if (count < 0 && errno == EAGAIN)
            is_writable_within(-1);
        if (count <= 0)
            continue;
        writer.has_written = true;
        bytes += count;
        length -= (size_t)count;
    }
}

void writer_flush(void)
{
    size_t length = unwritten.length;
    unwritten.length = 0;
    write_all(unwritten.bytes, length);
}

void writer_spill(void)
{
    if (unwritten.length >= WORTH_WRITING)
        writer_flush();
}

bool writer_take_back(void)
{
    if (!writer.has_written)
        unwritten.length = 0;
    return !writer.has_written;
}

void writer_end_with(const char *start, const char *end)
{
    while (unwritten.length > 0 && unwritten.bytes[unwritten.length - 1] != '\n')
        unwritten.length--;
    writer_flush();
    const char *parts[] = {start, program_name, end};
    for (size_t i = 0; i < COUNT(parts); i++)
        write_all(parts[i], strlen(parts[i]));
}

/* NFS reports a full disk only here. It also lets the next tool end before we have tidied up. */
void writer_close(void)
{
    writer_flush();
    if (writer.is_closed)
        return;
    writer.is_closed = true;
    if (close(STDOUT_FILENO) != 0)
        fail(errno);
}
