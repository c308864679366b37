/* Reading small files whole, and questions about paths. */
#include "files-private.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

enum { PID_FILE_MAX = 4096, CHUNK = 64 << 10 };

int descriptor_load(int descriptor, size_t limit, struct buffer *contents)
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

int file_load(const char *path, size_t limit, struct buffer *contents)
{
    int descriptor = open(path, O_RDONLY | O_NOCTTY);
    if (descriptor < 0)
        return errno;
    int error = descriptor_load(descriptor, limit, contents);
    close(descriptor);
    return error;
}

bool file_is_missing(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool file_is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

int64_t file_mtime(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? mtime_of(&status) : NO_TIME;
}

bool file_is_lasting(const char *path)
{
    struct stat status;
    return !text_starts(path, "/dev/fd/") && !text_starts(path, "/proc/") &&
           !text_same(path, "/dev/stdin") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool directory_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *file_identity(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return scratch_format("missing %s", path);
    return scratch_format("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

const char *path_absolute(const char *path)
{
    char here[PATH_MAX];
    if (*path == '/')
        return path;
    if (getcwd(here, sizeof here) == NULL)
        die(STATUS_USAGE, "cannot find the current directory: %s; give %.512s as an absolute path",
            strerror(errno), path);
    while (text_starts(path, "./"))
        path += 1 + strspn(path + 1, "/");
    return *path == '\0' || text_same(path, ".") ? scratch_format("%s", here)
                                                 : path_join(here, path);
}

int paths_starting(const char *start, void (*take)(void *context, const char *path), void *context)
{
    const char *directory = path_directory(start);
    DIR *entries = opendir(directory);
    if (entries == NULL)
        return errno;
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;)
        if (text_starts(entry->d_name, text_after_slash(start)))
            take(context, path_join(directory, entry->d_name));
    closedir(entries);
    return 0;
}

const char *path_resolved(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) != NULL ? scratch_format("%s", resolved) : NULL;
}

const char *pid_file_holder(const char *path)
{
    struct buffer contents = {0};
    int descriptor = open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK); /* it may be a FIFO */
    int error = descriptor < 0 ? errno : descriptor_load(descriptor, PID_FILE_MAX, &contents);
    close(descriptor);
    int64_t pid = error == 0 ? digits_in_plain_sight(contents.bytes, contents.length) : 0;
    buffer_free(&contents);
    if (error != 0 && error != ENOENT && error != ENOTDIR)
        return scratch_format("or may be: %s: %s", path, strerror(error));
    bool alive = pid > 0 && pid <= INT_MAX && (kill((pid_t)pid, 0) == 0 || errno == EPERM);
    return alive ? scratch_format("pid %" PRId64 ", from %s", pid, path) : NULL;
}
