/* Small questions about strings. */
#include "base.h"

#include <ctype.h>

bool integer_parse(const char *bytes, size_t length, int64_t *number)
{
    bool negative = length > 0 && *bytes == '-';
    size_t first = negative || (length > 0 && *bytes == '+');
    int64_t sum = 0;
    for (size_t i = first; i < length; i++)
        if (bytes[i] < '0' || bytes[i] > '9' || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, negative ? '0' - bytes[i] : bytes[i] - '0', &sum))
            return false;
    if (length == first)
        return false;
    *number = sum;
    return true;
}

char *text_trim(char *text)
{
    while (*text != '\0' && (unsigned char)*text <= ' ')
        text++;
    char *end = text + strlen(text);
    while (end > text && (unsigned char)end[-1] <= ' ')
        end--;
    *end = '\0';
    return text;
}

char *text_lower(const char *text)
{
    char *lower = scratch_copy(text, strlen(text));
    for (char *byte = lower; *byte != '\0'; byte++)
        *byte = (char)tolower((unsigned char)*byte);
    return lower;
}

size_t text_count(const char *text, char byte)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += *text == byte;
    return count;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

bool text_same(const char *one, const char *other)
{
    return one == NULL || other == NULL ? one == other : strcmp(one, other) == 0;
}

const char *text_after_slash(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *path_join(const char *directory, const char *name)
{
    size_t length = strlen(directory);
    while (length > 0 && directory[length - 1] == '/')
        length--;
    return scratch_format("%.*s/%s", (int)length, directory, name);
}

const char *path_directory(const char *path)
{
    size_t length = (size_t)(text_after_slash(path) - path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length > 0 ? scratch_copy(path, length) : ".";
}

/* FNV-1a. */
uint64_t text_hash(const char *text)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (; *text != '\0'; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(1099511628211);
    return hash;
}

/* mbrlen() would need a UTF-8 locale, which a static binary may not have. */
size_t text_character(const char *text, uint32_t *code_point)
{
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = 2;
    if (bytes[0] >= 0xf0)
        length = 4;
    else if (bytes[0] >= 0xe0)
        length = 3;
    uint32_t point = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3fU);
    }
    *code_point = point;
    bool overlong = (length == 3 && point < 0x800) || (length == 4 && point < 0x10000);
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return overlong || surrogate || point > 0x10ffff ? 0 : length;
}

size_t byte_order_mark(const char *bytes, size_t length)
{
    static const char mark[] = "\xef\xbb\xbf";
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

const char *shell_word(const char *text)
{
    if (*text != '\0' && text[strspn(text, LETTERS DIGITS "%+,-./:=@_")] == '\0')
        return text;
    struct buffer word = {0};
    buffer_add_byte(&word, '\'');
    for (; *text != '\0'; text++)
        buffer_add_text(&word, *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
    buffer_add_byte(&word, '\'');
    return buffer_to_scratch(&word);
}
