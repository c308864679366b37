/* The only part that knows the file system. An int result is 0 or an errno value. */
#pragma once

#include "collector.h"

/* files-read.c */

/* Reads a file or a pipe whole. EFBIG past `limit` bytes. */
int file_load(const char *path, size_t limit, struct buffer *contents);
bool file_is_missing(const char *path); /* and not just hidden from us */
bool directory_exists(const char *path);
bool directory_same(const char *one, const char *other);
/* Reads as the collector does. A missing directory is STATE_UNREACHABLE. */
struct reading file_read_checkpoint(const char *path);
/* The process that a pid file names, in scratch, if it is alive or we cannot tell; or NULL. */
const char *pid_file_holder(const char *path);

/* files-write.c */

/* Open, so that no later step can be led elsewhere by a change to its path. */
struct directory {
    int descriptor;
    struct ownership ownership;
};

enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_LINK, FILE_OTHER };

struct file_status {
    enum file_kind kind;
    struct ownership ownership;
    uint64_t inode;
    int64_t changed; /* nanoseconds */
};

/* Whether the path passes a symbolic link that neither root nor this user made. */
bool path_has_foreign_link(const char *path);
int directory_open(const char *path, struct directory *directory);
/* Keeps other writers of this toolbox out until we exit. ETIMEDOUT at the steady deadline. */
int directory_lock(const struct directory *directory, int64_t deadline);
int directory_writable(const struct directory *directory);
int directory_sync(const struct directory *directory);
int file_inspect(const struct directory *directory, const char *name, struct file_status *status);
bool file_can_give(struct ownership ownership);

/* A write is file_prepare(), then file_commit() or file_discard(), under the lock. */
int file_prepare(const struct directory *directory, const char *name, int64_t checkpoint,
                 struct ownership ownership);
int file_commit(const struct directory *directory, const char *name);
void file_discard(const struct directory *directory, const char *name);
int file_remove(const struct directory *directory, const char *name);
