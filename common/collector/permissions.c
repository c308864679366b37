/*
 * What the collector may do with a file. Root can read anything, so this is worked out and not
 * tried. The collector's group is taken to be the directory's.
 */
#include "collector.h"

#include <endian.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>

enum { ALL_RIGHTS = 7, GROUP_SHIFT = 3, USER_SHIFT = 6, NO_ENTRY = -1 };

uint32_t collector_user(struct permissions file, struct permissions directory)
{
    return directory.user != 0 ? directory.user : file.user;
}

/* The rights of the ACL's entries with this tag and id, or NO_ENTRY. */
static int entry_rights(struct permissions file, int tag, uint32_t id)
{
    struct posix_acl_xattr_entry entry;
    for (size_t at = sizeof(struct posix_acl_xattr_header); at + sizeof entry <= file.acl_length;
         at += sizeof entry) {
        memcpy(&entry, file.acl + at, sizeof entry);
        if (le16toh(entry.e_tag) == tag && (tag == ACL_GROUP_OBJ || le32toh(entry.e_id) == id))
            return le16toh(entry.e_perm);
    }
    return NO_ENTRY;
}

unsigned collector_rights(struct permissions file, struct permissions directory)
{
    uint32_t user = collector_user(file, directory);
    if (file.user == user)
        return file.mode >> USER_SHIFT & ALL_RIGHTS;
    int rights = entry_rights(file, ACL_USER, user);
    if (rights == NO_ENTRY)
        rights = entry_rights(file, ACL_GROUP, directory.group);
    if (rights == NO_ENTRY && file.group == directory.group)
        rights = file.acl != NULL ? entry_rights(file, ACL_GROUP_OBJ, 0) : ALL_RIGHTS;
    if (rights == NO_ENTRY)
        return file.mode & ALL_RIGHTS;
    /* With an ACL, the mode's group bits are the mask that limits its entries. */
    return (unsigned)rights & file.mode >> GROUP_SHIFT & ALL_RIGHTS;
}

/*
 * The new file is as open to writing as its directory. In /tmp the collector does not own the
 * directory, and could not otherwise write the file.
 */
struct permissions permissions_for_new_file(struct permissions directory)
{
    return (struct permissions){.user = directory.user,
                                .group = directory.group,
                                .mode = 0644 | (directory.mode & (S_IWGRP | S_IWOTH))};
}
