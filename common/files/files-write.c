/* Replacing a checkpoint file so that it always holds the old value or the new one. */
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_RETRY_MS = 2 };

static int outcome(int result)
{
    return result < 0 ? errno : 0;
}

static struct ownership ownership_of(const struct stat *status)
{
    return (struct ownership){status->st_uid, status->st_gid, status->st_mode & ALLPERMS};
}

/* An administrator may move the directory behind a link; its user may not steer root by one. */
bool path_has_foreign_link(const char *path)
{
    for (const char *end = path; *end != '\0';) {
        struct stat status;
        end = strchrnul(end + 1, '/');
        if (lstat(scratch_format("%.*s", (int)(end - path), path), &status) == 0 &&
            S_ISLNK(status.st_mode) && status.st_uid != 0 && status.st_uid != geteuid())
            return true;
    }
    return false;
}

int directory_open(const char *path, struct directory *directory)
{
    struct stat status;
    directory->descriptor = open(path, O_RDONLY | O_DIRECTORY);
    if (directory->descriptor < 0 || fstat(directory->descriptor, &status) != 0)
        return errno;
    directory->ownership = ownership_of(&status);
    return 0;
}

int directory_lock(const struct directory *directory, int64_t deadline)
{
    while (flock(directory->descriptor, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return errno;
        if (clock_steady() >= deadline || signals_pending())
            return ETIMEDOUT;
        poll(NULL, 0, LOCK_RETRY_MS);
    }
    return 0;
}

int directory_writable(const struct directory *directory)
{
    return outcome(faccessat(directory->descriptor, ".", W_OK | X_OK, 0));
}

int directory_sync(const struct directory *directory)
{
    return outcome(fsync(directory->descriptor));
}

int file_inspect(const struct directory *directory, const char *name, struct file_status *status)
{
    struct stat found;
    *status = (struct file_status){.kind = FILE_MISSING};
    if (fstatat(directory->descriptor, name, &found, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? 0 : errno;
    status->kind = S_ISREG(found.st_mode)   ? FILE_REGULAR
                   : S_ISLNK(found.st_mode) ? FILE_LINK
                                            : FILE_OTHER;
    status->ownership = ownership_of(&found);
    status->inode = found.st_ino;
    status->changed = found.st_ctim.tv_sec * INT64_C(1000000000) + found.st_ctim.tv_nsec;
    return 0;
}

bool file_can_give(struct ownership ownership)
{
    return geteuid() == 0 || geteuid() == ownership.user;
}

/* One fixed name, so that the next writer finds what a killed one left. */
static const char *temporary_name(const char *name)
{
    return scratch_format(".%s.ckpt-tmp", name);
}

static int fill(int descriptor, int64_t checkpoint, struct ownership ownership)
{
    if (dprintf(descriptor, "%" PRId64, checkpoint) < 0)
        return errno;
    /* An owner who is not in the group cannot hand the file to it, and can write it anyway. */
    if (fchown(descriptor, ownership.user, ownership.group) != 0 && geteuid() != ownership.user)
        return errno;
    if (fchmod(descriptor, ownership.mode) != 0)
        return errno;
    return outcome(fsync(descriptor));
}

int file_prepare(const struct directory *directory, const char *name, int64_t checkpoint,
                 struct ownership ownership)
{
    int descriptor = openat(directory->descriptor, temporary_name(name),
                            O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return errno;
    int error = fill(descriptor, checkpoint, ownership);
    int close_error = outcome(close(descriptor));
    return error != 0 ? error : close_error;
}

int file_commit(const struct directory *directory, const char *name)
{
    return outcome(
        renameat(directory->descriptor, temporary_name(name), directory->descriptor, name));
}

void file_discard(const struct directory *directory, const char *name)
{
    unlinkat(directory->descriptor, temporary_name(name), 0);
}

int file_remove(const struct directory *directory, const char *name)
{
    int error = outcome(unlinkat(directory->descriptor, name, 0));
    return error == ENOENT ? 0 : error;
}
