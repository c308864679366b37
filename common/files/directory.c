/* Opening and locking a directory of checkpoint files. */
#include "files-private.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

enum { LOCK_RETRY_MS = 2, LINKS_MAX = 40 };

/* A walk along a path, one name at a time. */
struct walk {
    int here;
    const char *rest;
    int links;
};

/* Root's links and our own are followed. Another user's could make root write anywhere. */
static int follow_link(struct walk *walk, int link, uid_t owner)
{
    char target[PATH_MAX];
    if (owner != 0 && owner != geteuid())
        return FOREIGN_LINK;
    if (++walk->links > LINKS_MAX)
        return ELOOP;
    ssize_t length = readlinkat(link, "", target, sizeof target);
    if (length >= 0)
        walk->rest = scratch_format("%.*s/%s", (int)length, target, walk->rest);
    return outcome(length);
}

/* A link may lead through further links, so we follow each one ourselves and check it. */
static int take_step(struct walk *walk)
{
    size_t length = *walk->rest == '/' ? 1 : strcspn(walk->rest, "/");
    int next = openat(walk->here, scratch_copy(walk->rest, length), O_PATH | O_NOFOLLOW);
    walk->rest += length + strspn(walk->rest + length, "/");
    if (next < 0)
        return errno;
    struct stat status;
    int error = outcome(fstatat(next, "", &status, AT_EMPTY_PATH));
    if (error == 0 && !S_ISLNK(status.st_mode)) {
        close(walk->here);
        walk->here = next;
        return 0;
    }
    if (error == 0)
        error = follow_link(walk, next, status.st_uid);
    close(next);
    return error;
}

int directory_open(const char *path, struct directory *directory)
{
    struct walk walk = {open(*path == '/' ? "/" : ".", O_PATH), path + strspn(path, "/")};
    int error = outcome(walk.here);
    while (error == 0 && *walk.rest != '\0')
        error = take_step(&walk);
    directory->descriptor = error == 0 ? openat(walk.here, ".", O_RDONLY | O_DIRECTORY) : -1;
    struct stat status = {0};
    if (error == 0)
        error = directory->descriptor < 0 ? errno : outcome(fstat(directory->descriptor, &status));
    close(walk.here);
    directory->device = status.st_dev;
    directory->inode = status.st_ino;
    directory->permissions = permissions_of(&status);
    return error;
}

void directory_close(struct directory *directory)
{
    if (directory->descriptor >= 0)
        close(directory->descriptor);
    directory->descriptor = -1;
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
