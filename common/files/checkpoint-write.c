/* Replacing a checkpoint file so that it always holds the old value or the new one. */
#include "files-private.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/limits.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/xattr.h>
#include <unistd.h>

static enum file_kind kind_of(mode_t mode)
{
    if (S_ISREG(mode))
        return FILE_REGULAR;
    return S_ISLNK(mode) ? FILE_LINK : FILE_OTHER;
}

int file_inspect(const struct directory *directory, const char *name, struct file_status *status)
{
    struct stat found;
    *status = (struct file_status){.kind = FILE_MISSING};
    if (fstatat(directory->descriptor, name, &found, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? 0 : errno;
    status->kind = kind_of(found.st_mode);
    status->permissions = permissions_of(&found);
    status->inode = found.st_ino;
    status->changed = found.st_ctim.tv_sec * INT64_C(1000000000) + found.st_ctim.tv_nsec;
    return 0;
}

static int open_old(const struct directory *directory, const char *name)
{
    return openat(directory->descriptor, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
}

static bool is_frozen(int descriptor)
{
    int flags = 0;
    return ioctl(descriptor, FS_IOC_GETFLAGS, &flags) == 0 &&
           (flags & (FS_IMMUTABLE_FL | FS_APPEND_FL)) != 0;
}

const char *file_obstacle(const struct directory *directory, const char *name)
{
    struct statx status;
    if (is_frozen(directory->descriptor))
        return "is in a directory that is immutable or append-only; clear that with chattr";
    if (statx(directory->descriptor, name, AT_SYMLINK_NOFOLLOW, STATX_UID, &status) != 0)
        return NULL;
    if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
        return "is a mount point, which cannot be replaced; unmount it, or mount its directory";
    if ((directory->permissions.mode & S_ISVTX) != 0 && !file_can_give(status.stx_uid) &&
        !file_can_give(directory->permissions.user))
        return "is another user's, in a sticky directory; run this as root or as that user";
    int descriptor = open_old(directory, name);
    if (descriptor < 0)
        return NULL;
    bool frozen = is_frozen(descriptor);
    close(descriptor);
    return frozen ? "is immutable or append-only; clear that with chattr" : NULL;
}

bool file_can_give(uint32_t user)
{
    return geteuid() == 0 || geteuid() == user;
}

/* The name is fixed, so that the next writer finds what a killed one left. */
const char *file_prepared_name(const char *name)
{
    return scratch_format(".%s.ckpt-tmp", name);
}

/* These two hold checksums of the old contents. The kernel makes new ones. */
static bool is_seal(const char *attribute)
{
    return text_same(attribute, "security.ima") || text_same(attribute, "security.evm");
}

/* Makes one attribute of `to` what it is in `from`, which may be that it does not exist. */
static int match_attribute(int from, int to, const char *attribute)
{
    char wanted[XATTR_SIZE_MAX];
    char present[XATTR_SIZE_MAX];
    ssize_t length = fgetxattr(from, attribute, wanted, sizeof wanted);
    if (length < 0)
        return errno == ENODATA ? outcome(fremovexattr(to, attribute)) : errno;
    /* SELinux may forbid us to set even the label that the file already has. */
    if (fgetxattr(to, attribute, present, sizeof present) == length &&
        memcmp(wanted, present, (size_t)length) == 0)
        return 0;
    return outcome(fsetxattr(to, attribute, wanted, (size_t)length, 0));
}

static int match_attributes_listed(int listed, int from, int to)
{
    char names[XATTR_LIST_MAX];
    ssize_t length = flistxattr(listed, names, sizeof names);
    int error = length < 0 && errno != ENOTSUP ? errno : 0;
    for (ssize_t at = 0; error == 0 && at < length; at += (ssize_t)strlen(names + at) + 1)
        error = is_seal(names + at) ? 0 : match_attribute(from, to, names + at);
    return error;
}

/*
 * Both files' attributes are gone through, since the new one may have inherited an ACL from the
 * directory, which has to go if the old one lacks it.
 */
static int copy_attributes(const struct directory *directory, const char *name, int to)
{
    int from = open_old(directory, name);
    if (from < 0)
        return errno == ENOENT ? 0 : errno;
    int error = match_attributes_listed(to, from, to);
    if (error == 0)
        error = match_attributes_listed(from, from, to);
    close(from);
    return error;
}

int file_prepare(const struct directory *directory, const char *name, int64_t checkpoint,
                 struct permissions permissions)
{
    int descriptor = openat(directory->descriptor, file_prepared_name(name),
                            O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return errno;
    int error = outcome(dprintf(descriptor, "%" PRId64, checkpoint));
    /* An owner who is not in the group cannot hand the file to it, and can write it anyway. */
    if (error == 0 && fchown(descriptor, permissions.user, permissions.group) != 0 &&
        geteuid() != permissions.user)
        error = errno;
    if (error == 0)
        error = copy_attributes(directory, name, descriptor);
    if (error == 0)
        error = outcome(fchmod(descriptor, permissions.mode));
    if (error == 0)
        error = outcome(fsync(descriptor));
    int close_error = outcome(close(descriptor));
    return error != 0 ? error : close_error;
}

int file_commit(const struct directory *directory, const char *name, bool removes)
{
    int here = directory->descriptor;
    if (removes)
        return unlinkat(here, name, 0) == 0 || errno == ENOENT ? 0 : errno;
    return outcome(renameat(here, file_prepared_name(name), here, name));
}

void file_discard(const struct directory *directory, const char *name)
{
    unlinkat(directory->descriptor, file_prepared_name(name), 0);
}
