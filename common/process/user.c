/*
 * Leaving root for another user. It goes by numbers, as a static build cannot ask LDAP for names.
 */
#include "process.h"

#include <errno.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_harmless(const char *variable)
{
    static const char *const starts[] = {
        "PATH=", "LANG=", "LC_", "TZ=", "TERM=", "COLUMNS=", "KRB5_CONFIG=", "CKPT_"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (text_starts(variable, starts[i]))
            return true;
    return false;
}

int become(struct account account)
{
    gid_t group = account.group;
    uid_t user = account.user;
    if (setgroups(1, &group) != 0 || setresgid(group, group, group) != 0 ||
        setresuid(user, user, user) != 0)
        return errno;
    char **kept = environ;
    for (char **variable = environ; *variable != NULL; variable++)
        if (is_harmless(*variable))
            *kept++ = *variable;
    *kept = NULL;
    /* Root's mask may be one that would hide the record of fills from the monitoring. */
    umask(S_IWGRP | S_IWOTH);
    return 0;
}
