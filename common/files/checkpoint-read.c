/* What the collector finds in a checkpoint file. */
#include "files-private.h"

#include <fcntl.h>
#include <linux/xattr.h>
#include <poll.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { FILE_MAX = 4096, ACL_MAX = 4096, WRITE_TAKES_MS = 500, LOOK_AGAIN_MS = 5 };

static struct reading not_a_file(const char *error)
{
    return (struct reading){
        .state = STATE_MALFORMED,
        .checkpoint = NO_CHECKPOINT,
        .mtime = NO_TIME,
        .error = error,
        .reason = REASON_NOT_A_FILE,
    };
}

static struct reading read_failure(const char *path, int error)
{
    const char *directory = path_directory(path);
    struct stat link;
    if ((error == ENOENT || error == ELOOP) && lstat(path, &link) == 0)
        return not_a_file("the file is a symbolic link that leads nowhere");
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

/* The collector empties the file and then writes it, so one that was just emptied is read again. */
static int load_settled(int descriptor, struct buffer *contents, struct stat *status)
{
    for (int waited = 0;; waited += LOOK_AGAIN_MS) {
        int error = descriptor_load(descriptor, FILE_MAX, contents);
        if (error == 0)
            error = outcome(fstat(descriptor, status));
        if (error != 0 || contents->length > 0 || waited >= WRITE_TAKES_MS)
            return error;
        int64_t age = subtract_clamped(clock_real(), mtime_of(status));
        if (age >= WRITE_TAKES_MS || age <= -WRITE_TAKES_MS)
            return 0;
        poll(NULL, 0, LOOK_AGAIN_MS);
    }
}

struct reading file_read_checkpoint(const struct directory *directory, const char *path)
{
    int base = directory != NULL ? directory->descriptor : AT_FDCWD;
    const char *name = directory != NULL ? text_after_slash(path) : path;
    /* Look before opening: a FIFO would block, and opening a device can have effects. */
    struct stat status;
    if (fstatat(base, name, &status, 0) != 0)
        return read_failure(path, errno);
    if (!S_ISREG(status.st_mode))
        return not_a_file(reasons[REASON_NOT_A_FILE].sentence);
    int descriptor = openat(base, name, O_RDONLY | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0)
        return read_failure(path, errno);
    struct buffer contents = {0};
    int error = load_settled(descriptor, &contents, &status);
    close(descriptor);
    struct reading reading;
    if (error == EFBIG)
        reading =
            reading_failed(STATE_MALFORMED, "the file is over 4 KiB, too long to be a checkpoint");
    else
        reading =
            error != 0 ? read_failure(path, error) : digits_decode(contents.bytes, contents.length);
    buffer_free(&contents);
    reading.mtime = mtime_of(&status);
    return reading;
}

unsigned file_rights_lacking(const char *path, enum reason *why)
{
    struct stat directory;
    struct stat file;
    if (stat(path_directory(path), &directory) != 0)
        return 0;
    bool has_file = stat(path, &file) == 0;
    *why = REASON_DIRECTORY_MODE;
    if ((directory.st_mode & S_IXUSR) == 0)
        return MAY_READ | MAY_WRITE;
    if (!has_file)
        return (directory.st_mode & S_IWUSR) == 0 ? MAY_WRITE : 0;

    char acl[ACL_MAX];
    struct permissions permissions = permissions_of(&file);
    uint32_t user = collector_user(permissions, permissions_of(&directory));
    ssize_t length =
        user != file.st_uid ? getxattr(path, XATTR_NAME_POSIX_ACL_ACCESS, acl, sizeof acl) : 0;
    permissions.acl = length > 0 ? acl : NULL;
    permissions.acl_length = length > 0 ? (size_t)length : 0;
    *why = user == file.st_uid ? REASON_FILE_MODE : REASON_FILE_OWNER;
    return (MAY_READ | MAY_WRITE) & ~collector_rights(permissions, permissions_of(&directory));
}
