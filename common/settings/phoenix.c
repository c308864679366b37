/* As whom, with which Java and at which address the collector's statements are run. */
#include "files.h"
#include "settings.h"

enum { NO_GROUP = 65534 };

/*
 * Whoever owns the config's folder chooses the Java that is run. So that user counts before the
 * file's owner, and no link of theirs is followed, which could lead to a third user's file.
 */
bool site_owner(const struct site *site, struct account *owner)
{
    struct directory folder;
    struct file_status file;
    bool is_known = !site->came_by_pipe && directory_open(path_directory(site->path), &folder) == 0;
    if (!is_known)
        return false;
    is_known = file_inspect(&folder, text_after_slash(site->path), &file) == 0;
    directory_close(&folder);
    if (!is_known)
        return false;
    owner->user = collector_user(file.permissions, folder.permissions);
    owner->group = folder.permissions.group;
    if (file.permissions.user == owner->user)
        owner->group = file.permissions.group;
    if (owner->group == 0)
        owner->group = NO_GROUP;
    return owner->user != 0;
}

const char *site_phoenix_address(const struct site *site)
{
    const char *quorum = site_hbase_value(site, "hbase.zookeeper.quorum", NULL);
    const char *port = site_hbase_value(site, "hbase.zookeeper.property.clientPort", "2181");
    const char *parent = site_hbase_value(site, "zookeeper.znode.parent", "/ams-hbase-unsecure");
    if (quorum == NULL || port == NULL || parent == NULL)
        return NULL;
    struct buffer address = {0};
    for (char *rest = scratch_format("%s", quorum); rest != NULL;)
        buffer_add_item(&address, ",", text_trim(strsep(&rest, ",")));
    buffer_format(&address, ":%s:%s", port, parent);
    const char *text = buffer_to_scratch(&address);
    return text[strspn(text, LETTERS DIGITS ".-_,:/")] == '\0' ? text : NULL;
}

struct runner_command site_runner(const struct site *site, const char *address, const char *file)
{
    return runner_command(site_script_value(site, "JAVA_HOME="),
                          site_script_value(site, "AMS_COLLECTOR_HEAPSIZE="), address, file);
}
