/* The one place where text from outside is made safe for an output. */
#include "base.h"

#include <ctype.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* The printable characters that have a meaning of their own, by dialect. */
static const char *const reserved[] = {
    [ESCAPE_RECORD] = "\\",  [ESCAPE_TERMINAL] = "",       [ESCAPE_JSON] = "\\\"",
    [ESCAPE_NAGIOS] = "\\|", [ESCAPE_PROMETHEUS] = "\\\"",
};

static const char named_bytes[] = "\t\n\r";
static const char byte_names[] = "tnr";

/* How long a start of the text no dialect has to escape. That is all of nearly every value. */
static size_t ordinary_length(const char *text)
{
    static const bool ordinary[256] = {[' '] = true, ['#' ... '['] = true, [']' ... '{'] = true};
    size_t length = 0;
#pragma GCC unroll 8
    while (ordinary[(unsigned char)text[length]])
        length++;
    return length;
}

/* The last two ranges are Unicode's line breaks, and its marks that reverse the text after them. */
static bool is_control(uint32_t point)
{
    return point < ' ' || (point >= 0x7f && point < 0xa0) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069);
}

static void escape_byte(struct buffer *buffer, unsigned char byte, enum dialect dialect)
{
    const char *named = strchr(named_bytes, byte);
    /* Prometheus knows \n alone, so any other escape has to reach it as plain text. */
    bool as_text = dialect == ESCAPE_PROMETHEUS && byte != '\n';
    if (byte == '\\' || byte == '"')
        buffer_format(buffer, "\\%c", byte);
    else if (named != NULL)
        buffer_format(buffer, "%s\\%c", as_text ? "\\" : "", byte_names[named - named_bytes]);
    else if (dialect == ESCAPE_JSON)
        buffer_format(buffer, "\\u%04x", byte);
    else
        buffer_format(buffer, "%s\\x%02x", as_text ? "\\" : "", byte);
}

void escape(struct buffer *buffer, const char *text, enum dialect dialect)
{
    for (;;) {
        size_t ordinary = ordinary_length(text);
        buffer_add(buffer, text, ordinary);
        text += ordinary;
        if (*text == '\0')
            return;
        const unsigned char *bytes = (const unsigned char *)text;
        uint32_t point = 0;
        size_t length = text_character(text, &point);
        if (length > 0 && !is_control(point) && strchr(reserved[dialect], *text) == NULL)
            buffer_add(buffer, text, length);
        else if (dialect == ESCAPE_JSON && length != 1)
            buffer_format(buffer, "\\u%04" PRIx32, length > 0 ? point : REPLACEMENT_CHARACTER);
        else
            for (size_t i = 0; i == 0 || i < length; i++)
                escape_byte(buffer, bytes[i], dialect);
        text += length > 0 ? length : 1;
    }
}

bool text_is_plain(const char *text)
{
    struct buffer escaped = {0};
    escape(&escaped, text, ESCAPE_RECORD);
    return text_same(buffer_to_scratch(&escaped), text);
}

/* In place. False for an unknown escape, and for \x00, which no C string can hold. */
bool unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from != '\0'; from++) {
        if (*from != '\\' || *++from == '\\') {
            *to++ = *from;
        } else if (*from != '\0' && strchr(byte_names, *from) != NULL) {
            *to++ = named_bytes[strchr(byte_names, *from) - byte_names];
        } else if (*from == 'x' && isxdigit((unsigned char)from[1]) &&
                   isxdigit((unsigned char)from[2])) {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            if (*to++ == '\0')
                return false;
            from += 2;
        } else {
            return false;
        }
    }
    *to = '\0';
    return true;
}
