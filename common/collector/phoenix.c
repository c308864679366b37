/* Phoenix's own runner, which is in the collector's jars: how it is called, and what it prints. */
#include "collector.h"

#define USUAL_HEAP "512m"

/* The config comes first, so that no copy of it in a jar can hide it. */
static const char class_path[] = "/etc/ams-hbase/conf:" JAR_DIRECTORY "/*";

/* Ambari writes the size with its unit, and takes one that has none for megabytes. */
static const char *heap_option(const char *size)
{
    size_t digits = size != NULL ? strspn(size, DIGITS) : 0;
    if (digits == 0 || strlen(size + digits) > 1 || strchr("kKmMgG", size[digits]) == NULL)
        return "-Xmx" USUAL_HEAP;
    return scratch_format("-Xmx%s%s", size, size[digits] == '\0' ? "m" : "");
}

struct runner_command runner_command(const char *java_home, const char *heap, const char *address,
                                     const char *file)
{
    return (struct runner_command){{
        java_home != NULL ? path_join(java_home, "bin/java") : "java",
        heap_option(heap),
        "-cp",
        class_path,
        "org.apache.phoenix.util.PhoenixRuntime",
        address,
        file,
    }};
}

bool runner_count_parse(const char *line, int64_t *rows)
{
    size_t length = strcspn(line, " ");
    if (!text_same(line + length, " rows upserted") && !text_same(line + length, " row upserted"))
        return false;
    *rows = 0;
    return text_starts(line, "no ") || (integer_parse(line, length, rows) && *rows >= 0);
}
