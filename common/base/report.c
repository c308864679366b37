/* Diagnostics and the exit status. */
#include "base.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_MAX = 4096, REMEMBERED_MESSAGES = 1024 };

const char *program_name = "ckpt";
void (*die_hook)(const char *message);

static enum status worst;
static bool bad_input;

void status_raise(enum status status)
{
    if (status > worst)
        worst = status;
    if (status == STATUS_USAGE)
        bad_input = true;
}

enum status status_worst(void)
{
    return worst;
}

bool status_had_bad_input(void)
{
    return bad_input;
}

bool fault_set(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    return false;
}

static bool said_lately(const char *message)
{
    static uint64_t hashes[REMEMBERED_MESSAGES];
    static size_t said;
    uint64_t hash = text_hash(message);
    for (size_t i = 0; i < said && i < COUNT(hashes); i++)
        if (hashes[i] == hash)
            return true;
    hashes[said++ % COUNT(hashes)] = hash;
    return false;
}

/* One write, so that the lines of a pipe's tools do not interleave. */
static void say(const char *message)
{
    struct buffer line = {0};
    buffer_format(&line, "%s: ", program_name);
    escape(&line, message, ESCAPE_TERMINAL);
    buffer_add_byte(&line, '\n');
    fwrite(line.bytes, 1, line.length, stderr);
    buffer_free(&line);
}

void report(enum status status, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    status_raise(status);
    if (!said_lately(message))
        say(message);
}

void die(enum status status, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    status_raise(status);
    say(message);
    if (die_hook != NULL)
        die_hook(message);
    exit((int)worst);
}
