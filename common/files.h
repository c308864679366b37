/* The only part that knows the file system. An int result is 0 or an errno value. */
#pragma once

#include "record.h"

/* paths.c: configs, the pid file, and questions about paths. */

/* Reads a file or a pipe whole. EFBIG past `limit` bytes. */
int file_load(const char *path, size_t limit, struct buffer *contents);
int descriptor_load(int descriptor, size_t limit, struct buffer *contents);
bool file_is_missing(const char *path); /* and not just hidden from us */
bool file_is_readable(const char *path);
int64_t file_mtime(const char *path); /* NO_TIME where it cannot be told */
/* Whether another command could open it, unlike a pipe or /dev/stdin. */
bool file_is_lasting(const char *path);
bool directory_exists(const char *path);
/* A text that is the same for all the paths of one file or directory, in scratch. */
const char *file_identity(const char *path);
/* From the current directory, with links left as they are. In scratch, or the path itself. */
const char *path_absolute(const char *path);
/* Calls `take` with each path that starts like this one, in its directory. They are in scratch. */
int paths_starting(const char *start, void (*take)(void *context, const char *path), void *context);
/* With every link followed, in scratch; or NULL. */
const char *path_resolved(const char *path);
/* The process that a pid file names, in scratch, if it is alive or we cannot tell; or NULL. */
const char *pid_file_holder(const char *path);

/* saving.c: the files that ckpt-mend keeps, as the collector's user. */

int file_append(const char *path, const char *bytes, size_t length); /* makes it if need be */
/* A reader finds the old contents or the new, and never a part. */
int file_replace(const char *path, const struct buffer *contents);
int64_t file_size(const char *path); /* 0 where it cannot be told */
/* The lock lasts until each copy of the descriptor is closed. EWOULDBLOCK if another holds it. */
int file_lock(const char *path, int *descriptor);

/* stream.c: a log, plain or gzipped. */

/* A file that is held open, so that no renaming can take it from us. */
struct held_file {
    int descriptor;
    uint64_t device, inode;
};

/* The path "-" is standard input. */
int file_hold(const char *path, struct held_file *file);
void file_release(struct held_file file);

struct worker;

/*
 * Is given whole lines, which it may change. Of a line over 64 KiB, it may get only pieces. Two
 * threads call it at once, so it must call worker_await_turn() before it touches `context`.
 */
typedef void lines_taker(void *context, struct worker *worker, char *lines, size_t length);

/* Reads and closes the file. Gives why it was not read to its end, or NULL. Exits on a signal. */
const char *stream_read(struct held_file file, lines_taker *take, void *context);
/* Returns once all earlier lines have been dealt with. */
void worker_await_turn(struct worker *worker);

/* jar.c */

/* Leaves `contents` empty if the jar lacks the entry. EILSEQ for a file that is no whole jar. */
int jar_load_entry(const char *path, const char *entry, struct buffer *contents);

/* directory.c: a directory that is open, so that changing its path cannot redirect a write. */

enum { FOREIGN_LINK = -1 };

struct directory {
    int descriptor; /* -1 while it is closed */
    uint64_t device, inode;
    struct permissions permissions;
};

/* Gives FOREIGN_LINK where the path passes a symbolic link that neither root nor we made. */
int directory_open(const char *path, struct directory *directory);
void directory_close(struct directory *directory);
/* Keeps other writers of this toolbox out until it is closed. ETIMEDOUT at the steady deadline. */
int directory_lock(const struct directory *directory, int64_t deadline);
int directory_writable(const struct directory *directory);
int directory_sync(const struct directory *directory);

/* checkpoint-read.c */

/* Reads as the collector does, through `directory` unless that is NULL. */
struct reading file_read_checkpoint(const struct directory *directory, const char *path);
/* Which of MAY_READ and MAY_WRITE the collector lacks for this file, and why. */
unsigned file_rights_lacking(const char *path, enum reason *why);

/* checkpoint-write.c */

enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_LINK, FILE_OTHER };

struct file_status {
    enum file_kind kind;
    struct permissions permissions; /* without the ACL */
    uint64_t inode;
    int64_t changed; /* nanoseconds */
};

int file_inspect(const struct directory *directory, const char *name, struct file_status *status);
/* What would make a rename over this file fail, with the remedy; or NULL. */
const char *file_obstacle(const struct directory *directory, const char *name);
/* Whether this user can make a file that belongs to that one. */
bool file_can_give(uint32_t user);

/* A write is file_prepare(), then file_commit() or file_discard(), under the lock. */
const char *file_prepared_name(const char *name); /* in scratch */
/* The new file also takes the extended attributes of the old one, with its ACL among them. */
int file_prepare(const struct directory *directory, const char *name, int64_t checkpoint,
                 struct permissions permissions);
/* Puts the prepared file in the place of the old one, or only removes that. */
int file_commit(const struct directory *directory, const char *name, bool removes);
void file_discard(const struct directory *directory, const char *name);
