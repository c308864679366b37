/* Standard input, cut into lines. Not through stdio, which cannot tell us that input has paused. */
#include "steps.h"

#include <errno.h>
#include <unistd.h>

static char bytes[2 * LINE_MAX_BYTES + 1];
static size_t start, end; /* of what is not yet handed out */
static size_t line_number;
static bool at_end;

size_t reader_line_number(void)
{
    return line_number;
}

/* Turns CRLF and CR into LF, and gives the new length. A pair may span two reads. */
static size_t unify_line_ends(char *text, size_t length)
{
    static bool after_return;
    if (!after_return && memchr(text, '\r', length) == NULL)
        return length;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool ends_pair = after_return && text[i] == '\n';
        after_return = text[i] == '\r';
        if (!ends_pair)
            text[kept++] = (char)(after_return ? '\n' : text[i]);
    }
    return kept;
}

static enum arrival refill(struct fault *fault)
{
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0)
        return PAUSED;
    memmove(bytes, bytes + start, end - start);
    end -= start;
    start = 0;
    ssize_t got = read(STDIN_FILENO, bytes + end, sizeof bytes - 1 - end);
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return PAUSED;
    if (got < 0) {
        fault_set(fault, "cannot read standard input: %s; pipe records in", strerror(errno));
        return ENDED;
    }
    at_end = got == 0;
    end += unify_line_ends(bytes + end, (size_t)got);
    clock_tick();
    return ARRIVED;
}

static bool is_text(const char *line, size_t length, struct fault *fault)
{
    if (length > LINE_MAX_BYTES)
        return fault_set(fault, "line %zu is over the limit of 64 KiB; give one record a line",
                         line_number);
    if (memchr(line, '\0', length) != NULL)
        return fault_set(fault,
                         "line %zu holds a NUL byte, so the input is binary or UTF-16; save it as "
                         "UTF-8, as with iconv -f UTF-16 -t UTF-8",
                         line_number);
    return true;
}

enum arrival reader_poll(char **line, struct fault *fault)
{
    *fault->text = '\0';
    char *stop = NULL;
    while ((stop = memchr(bytes + start, '\n', end - start)) == NULL && !at_end &&
           end - start <= LINE_MAX_BYTES) {
        enum arrival arrival = refill(fault);
        if (arrival != ARRIVED)
            return arrival;
    }
    if (start == end)
        return ENDED;
    size_t length = stop != NULL ? (size_t)(stop - bytes) - start : end - start;
    *line = bytes + start;
    start += length + (stop != NULL);
    line_number++;
    (*line)[length] = '\0';
    return is_text(*line, length, fault) ? ARRIVED : ENDED;
}
