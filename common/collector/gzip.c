/* The gzip wrapping that Helix may put around a record. */
#include "collector.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, DEFAULT_MEMORY_LEVEL = 8, CHUNK = 16 << 10 };

bool gzip_is(const char *bytes, size_t length)
{
    return length >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

/* Runs one of zlib's two engines to its end, or until the output passes `limit`. */
static int pump(z_stream *stream, int (*engine)(z_streamp, int), int flush, size_t limit,
                struct buffer *output)
{
    int result = Z_OK;
    while (result == Z_OK && output->length <= limit) {
        buffer_grow(output, CHUNK);
        stream->next_out = (Bytef *)output->bytes + output->length;
        stream->avail_out = CHUNK;
        result = engine(stream, flush);
        output->length += CHUNK - stream->avail_out;
    }
    return result;
}

enum gzip_result gzip_inflate(const char *bytes, size_t length, struct buffer *plain)
{
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)length};
    int result = inflateInit2(&stream, GZIP_WINDOW_BITS);
    if (result == Z_OK)
        result = pump(&stream, inflate, Z_NO_FLUSH, INFLATED_MAX, plain);
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        die_out_of_memory();
    if (plain->length > INFLATED_MAX)
        return GZIP_TOO_LARGE;
    /* A truncated stream yields all of its payload, so only the end marker proves it whole. */
    if (result != Z_STREAM_END)
        return GZIP_BROKEN;
    return stream.avail_in > 0 ? GZIP_TRAILING : GZIP_OK;
}

void gzip_deflate(const char *bytes, size_t length, struct buffer *packed)
{
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)length};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK ||
        pump(&stream, deflate, Z_FINISH, SIZE_MAX, packed) != Z_STREAM_END)
        die_out_of_memory();
    deflateEnd(&stream);
}
