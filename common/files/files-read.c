/* Reading: configs, checkpoint files and the collector's pid file. */
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NUMBER_FILE_MAX = 4096, CHUNK = 64 << 10 };

#define CANNOT_SAVE ", so the collector reads no checkpoint and cannot save one; remove it"

static int load(int descriptor, size_t limit, struct buffer *contents)
{
    for (;;) {
        size_t room = limit < CHUNK ? limit + 1 : CHUNK;
        buffer_grow(contents, room);
        ssize_t got = read(descriptor, contents->bytes + contents->length, room);
        if (got <= 0)
            return got < 0 ? errno : 0;
        contents->length += (size_t)got;
        if (contents->length > limit)
            return EFBIG;
    }
}

static int open_and_load(const char *path, int flags, size_t limit, struct buffer *contents)
{
    int descriptor = open(path, O_RDONLY | O_NOCTTY | flags);
    if (descriptor < 0)
        return errno;
    int error = load(descriptor, limit, contents);
    close(descriptor);
    return error;
}

int file_load(const char *path, size_t limit, struct buffer *contents)
{
    return open_and_load(path, 0, limit, contents);
}

bool file_is_missing(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool directory_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool directory_same(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return strcmp(one, other) == 0 ||
           (stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
            first.st_ino == second.st_ino);
}

static struct reading read_failure(const char *path, int error)
{
    const char *directory = path_directory(path);
    struct stat link;
    if ((error == ENOENT || error == ELOOP) && lstat(path, &link) == 0)
        return reading_failed(STATE_MALFORMED,
                              "the file is a symbolic link that leads nowhere" CANNOT_SAVE);
    if ((error == ENOENT || error == ENOTDIR) && !directory_exists(directory))
        return reading_failed(
            STATE_UNREACHABLE,
            scratch_format("cannot read checkpoints in %s: no such directory; run this "
                           "on the collector's host, or give --config, --zk or --dir",
                           directory));
    if (error == ENOENT)
        return reading_of(NO_CHECKPOINT);
    bool denied = error == EACCES || error == EPERM;
    return reading_failed(denied ? STATE_DENIED : STATE_UNREACHABLE,
                          scratch_format("cannot read checkpoints in %s: %s; %s", directory,
                                         strerror(error),
                                         denied ? "run this as root or as the collector's user"
                                                : "check the path and its disk"));
}

struct reading file_read_checkpoint(const char *path)
{
    /* Look before opening: a FIFO would block, and opening a device can have effects. */
    struct stat status;
    if (stat(path, &status) != 0)
        return read_failure(path, errno);
    if (!S_ISREG(status.st_mode))
        return reading_failed(STATE_MALFORMED, "the checkpoint is not a regular file" CANNOT_SAVE);
    struct buffer contents = {0};
    int error = open_and_load(path, O_NONBLOCK, NUMBER_FILE_MAX, &contents);
    struct reading reading;
    if (error == EFBIG)
        reading = reading_failed(STATE_MALFORMED, "the file is over 4 KiB, too long to be a "
                                                  "checkpoint; write a time with ckpt-set");
    else
        reading =
            error != 0 ? read_failure(path, error) : digits_decode(contents.bytes, contents.length);
    buffer_free(&contents);
    reading.has_mtime = true;
    reading.mtime = add_clamped(multiply_clamped(status.st_mtim.tv_sec, SECOND),
                                status.st_mtim.tv_nsec / 1000000);
    return reading;
}

const char *pid_file_holder(const char *path)
{
    struct buffer contents = {0};
    int error = open_and_load(path, O_NONBLOCK, NUMBER_FILE_MAX, &contents);
    int64_t pid = error == 0 ? digits_in_plain_sight(contents.bytes, contents.length) : 0;
    buffer_free(&contents);
    if (error != 0 && error != ENOENT && error != ENOTDIR)
        return scratch_format("or may be: %s: %s", path, strerror(error));
    bool alive = pid > 0 && pid <= INT_MAX && (kill((pid_t)pid, 0) == 0 || errno == EPERM);
    return alive ? scratch_format("pid %" PRId64 ", from %s", pid, path) : NULL;
}
