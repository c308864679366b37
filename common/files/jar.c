/* One entry of a Java archive. */
#include "files-private.h"

#include <minizip/unzip.h>
#include <unistd.h>
#include <zlib.h>

enum { ENTRY_MAX = 16 << 20, CHUNK = 64 << 10 };

/* The library skips its own check of the sum where an entry is shorter than its header says. */
static bool read_entry(unzFile jar, struct buffer *contents)
{
    unz_file_info64 header;
    if (unzGetCurrentFileInfo64(jar, &header, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK ||
        unzOpenCurrentFile(jar) != UNZ_OK)
        return false;
    int got = 0;
    do {
        buffer_grow(contents, CHUNK);
        got = unzReadCurrentFile(jar, contents->bytes + contents->length, CHUNK);
        contents->length += (size_t)larger(got, 0);
    } while (got > 0 && contents->length < ENTRY_MAX);
    return got == 0 && crc32_z(0, (const Bytef *)contents->bytes, contents->length) == header.crc;
}

int jar_load_entry(const char *path, const char *entry, struct buffer *contents)
{
    if (access(path, R_OK) != 0)
        return errno;
    unzFile jar = file_is_lasting(path) ? unzOpen64(path) : NULL;
    if (jar == NULL)
        return EILSEQ;
    /* minizip takes a number as the last argument, and minizip-ng a function. 0 suits both. */
    bool is_whole = unzLocateFile(jar, entry, 0) != UNZ_OK || read_entry(jar, contents);
    unzClose(jar);
    return is_whole ? 0 : EILSEQ;
}
