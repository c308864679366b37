/* What the files of the file-system part share. */
#pragma once

#include "files.h"

#include <errno.h>
#include <sys/stat.h>

/* Turns a system call's result into 0 or its errno value. */
static inline int outcome(long result)
{
    return result < 0 ? errno : 0;
}

static inline struct permissions permissions_of(const struct stat *status)
{
    return (struct permissions){
        .user = status->st_uid, .group = status->st_gid, .mode = status->st_mode & ALLPERMS};
}

static inline int64_t mtime_of(const struct stat *status)
{
    return add_clamped(multiply_clamped(status->st_mtim.tv_sec, SECOND),
                       status->st_mtim.tv_nsec / 1000000);
}
