/* Allocation, scratch text and growing buffers. */
#include "base.h"

#include <stdarg.h>
#include <stdio.h>

static char **scratch;
static size_t scratch_count, scratch_room;

static void *granted(void *block)
{
    if (block == NULL)
        die_out_of_memory();
    return block;
}

void *allocate(size_t count, size_t size)
{
    return granted(calloc(count > 0 ? count : 1, size));
}

void *resize(void *block, size_t count, size_t size)
{
    return granted(reallocarray(block, count > 0 ? count : 1, size));
}

/* The capacity is the next power of two, so no caller has to store it. */
void *array_grow(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? resize(array, count * 2, size) : array;
}

char *text_copy(const char *bytes, size_t length)
{
    char *copy = granted(malloc(length + 1));
    copy[length] = '\0';
    return memcpy(copy, bytes, length);
}

char *text_keep(const char *text)
{
    return granted(strdup(text));
}

void text_replace(char **kept, const char *text)
{
    char *copy = text != NULL ? text_keep(text) : NULL;
    free(*kept);
    *kept = copy;
}

static char *scratch_adopt(char *text)
{
    if (scratch_count == scratch_room)
        scratch = resize(scratch, scratch_room = 2 * scratch_room + 16, sizeof *scratch);
    scratch[scratch_count++] = text;
    return text;
}

static char *formatted(const char *format, va_list arguments)
{
    char *text = NULL;
    return granted(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *scratch_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    return scratch_adopt(text);
}

char *scratch_copy(const char *bytes, size_t length)
{
    return scratch_adopt(text_copy(bytes, length));
}

size_t scratch_mark(void)
{
    return scratch_count;
}

void scratch_release(size_t mark)
{
    while (scratch_count > mark)
        free(scratch[--scratch_count]);
}

/* Always leaves room for a terminator. */
void buffer_grow(struct buffer *buffer, size_t more)
{
    size_t needed = buffer->length + more + 1;
    if (buffer->bytes != NULL && needed <= buffer->capacity)
        return;
    buffer->capacity = needed < 64 ? 128 : needed * 2;
    buffer->bytes = resize(buffer->bytes, buffer->capacity, 1);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    buffer_add_text(buffer, text);
    free(text);
}

/* Records are mostly numbers, and printf would take longer than all the rest of a filter. */
void buffer_add_number(struct buffer *buffer, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits;
    char *first = end;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        uint8_t pair = (uint8_t)(rest % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    } while ((rest /= 100) > 0);
    first += *first == '0';
    if (number < 0)
        *--first = '-';
    buffer_add(buffer, first, (size_t)(end - first));
}

char *buffer_text(struct buffer *buffer)
{
    buffer_grow(buffer, 0);
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}

char *buffer_to_scratch(struct buffer *buffer)
{
    char *text = scratch_adopt(buffer_text(buffer));
    *buffer = (struct buffer){0};
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
