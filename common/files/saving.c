/* Writing the files that ckpt-mend keeps beside the collector's log. */
#include "files-private.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* A FIFO in a file's place must not make a run from cron wait for ever. */
enum { TO_WRITE = O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

int file_append(const char *path, const char *bytes, size_t length)
{
    int descriptor = open(path, TO_WRITE | O_APPEND, 0644);
    int error = outcome(descriptor);
    for (size_t done = 0; error == 0 && done < length;) {
        ssize_t count = write(descriptor, bytes + done, length - done);
        error = outcome(count);
        done += (size_t)larger(count, 0);
    }
    /* NFS reports a full disk only here. */
    if (descriptor >= 0 && close(descriptor) != 0 && error == 0)
        error = errno;
    return error;
}

int file_replace(const char *path, const struct buffer *contents)
{
    const char *prepared = scratch_format("%s.new", path);
    unlink(prepared);
    int error = file_append(prepared, contents->bytes, contents->length);
    if (error == 0)
        error = outcome(rename(prepared, path));
    if (error != 0)
        unlink(prepared);
    return error;
}

int64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

int file_lock(const char *path, int *descriptor)
{
    /* Whoever can open the file can hold its lock, so no other user may. */
    *descriptor = open(path, TO_WRITE, 0600);
    if (*descriptor < 0)
        return errno;
    return outcome(flock(*descriptor, LOCK_EX | LOCK_NB));
}
