/* Which statements the collector sends. The other version's would add a second row to each. */
#include "files.h"
#include "fill.h"

#include <errno.h>

static enum ambari version_in_jar(const char *path)
{
    struct buffer sql_class = {0};
    int error = jar_load_entry(path, SQL_CLASS, &sql_class);
    enum ambari version = ambari_of_class(&sql_class);
    buffer_free(&sql_class);
    if (error != 0)
        die(STATUS_USAGE, "cannot read %s: %s; give --ambari a complete copy of the jar", path,
            error == EILSEQ ? "it is not a whole jar" : strerror(error));
    if (version == AMBARI_UNKNOWN)
        die(STATUS_USAGE,
            "%s has neither the statements of Ambari 2.7 nor those of 3, and no others are known",
            path);
    return version;
}

static enum ambari version_given(const char *given)
{
    if (strchr(given, '/') != NULL || text_ends(given, ".jar"))
        return version_in_jar(given);
    enum ambari version = ambari_of_version(given);
    if (version == AMBARI_AMBIGUOUS || version == AMBARI_UNKNOWN)
        die(STATUS_USAGE,
            "--ambari: %s '%.80s'; give a copy of " JAR_PREFIX "*.jar, or 2.7 or 3 if you are sure",
            version == AMBARI_AMBIGUOUS ? "builds differ in their statements at version"
                                        : "the statements are not known for version",
            given);
    return version;
}

enum ambari find_version(const char *given, const struct site *site)
{
    const char *jar = site_jar(site);
    if (given == NULL && jar == NULL)
        die(STATUS_USAGE, "this host does not have that collector's jar, which tells its version; "
                          "give --ambari a copy of it, or 2.7 or 3");
    enum ambari version = given != NULL ? version_given(given) : version_in_jar(jar);
    if (given != NULL && jar != NULL && version_in_jar(jar) != version)
        die(STATUS_USAGE, "--ambari %.200s does not match this host's collector, %s; leave it out",
            given, jar);
    return version;
}
