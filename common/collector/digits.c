/* The checkpoint file's encoding: decimal digits and nothing else. */
#include "collector.h"

#define STOPS "which stops this aggregator, with no error logged, until the collector restarts"

struct reading reading_of(int64_t checkpoint)
{
    enum state state = checkpoint == NO_CHECKPOINT ? STATE_ABSENT : STATE_OK;
    return (struct reading){.state = state, .checkpoint = checkpoint, .mtime = NO_TIME};
}

struct reading reading_failed(enum state state, const char *error)
{
    return (struct reading){
        .state = state, .checkpoint = NO_CHECKPOINT, .mtime = NO_TIME, .error = error};
}

bool reading_is_unanswered(struct reading reading)
{
    return reading.state == STATE_UNREACHABLE || reading.state == STATE_DENIED;
}

static bool is_padding(char byte)
{
    return (unsigned char)byte <= ' ' || byte == '"' || byte == '\'';
}

int64_t digits_in_plain_sight(const char *bytes, size_t length)
{
    size_t start = byte_order_mark(bytes, length);
    while (start < length && is_padding(bytes[start]))
        start++;
    while (length > start && is_padding(bytes[length - 1]))
        length--;
    int64_t number;
    return length > start && integer_parse(bytes + start, length - start, &number) ? number
                                                                                   : NO_CHECKPOINT;
}

struct reading digits_decode(const char *bytes, size_t length)
{
    int64_t checkpoint = NO_CHECKPOINT;
    if (length == 0 || integer_parse(bytes, length, &checkpoint))
        return reading_of(checkpoint);
    struct reading reading = reading_failed(STATE_MALFORMED, NULL);
    reading.checkpoint = digits_in_plain_sight(bytes, length);
    if (reading.checkpoint == NO_CHECKPOINT)
        reading.error = "the file does not hold a 64-bit number in plain digits, " STOPS;
    else if (bytes[length - 1] == '\n')
        reading.error = "the file ends in a newline, " STOPS;
    else
        reading.error =
            "the file has a blank, a quote or a byte-order mark beside its number, " STOPS;
    return reading;
}
