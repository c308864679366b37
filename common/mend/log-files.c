/* Which files make up the log, and the order in which they are read. */
#include "log.h"

#include <errno.h>

/* log4j calls the newest file NAME, the one before it NAME.1, and so on. Any may end in .gz. */
struct rotation {
    const char *path, *name;
    int64_t age;
    size_t position; /* of two files with one name, the one that was opened first is the older */
    struct held_file file;
};

struct rotations {
    struct rotation *items;
    size_t count;
};

static void report_unreadable(const char *path, int error, const char *advice)
{
    report(STATUS_USAGE, "cannot read %s: %s; %s", path, strerror(error),
           error == EACCES ? "run this as root or as the collector's user" : advice);
}

static int add_rotation(struct rotations *list, const char *path)
{
    char *name = scratch_copy(path, strlen(path) - (text_ends(path, ".gz") ? strlen(".gz") : 0));
    struct rotation new = {text_same(path, "-") ? "standard input" : path, name,
                           .position = list->count};
    int error = file_hold(path, &new.file);
    if (error != 0)
        return error;
    for (const struct rotation *old = list->items; old < list->items + list->count; old++) {
        if (old->file.device == new.file.device && old->file.inode == new.file.inode) {
            file_release(new.file);
            return 0;
        }
    }
    char *dot = strrchr(name, '.');
    if (dot != NULL && integer_parse(dot + 1, strlen(dot + 1), &new.age))
        *dot = '\0';
    array_add(list->items, list->count, new);
    return 0;
}

/* A file that has just gone was renamed, and the next listing has it. */
static void add_listed(void *list, const char *path)
{
    int error = add_rotation(list, path);
    if (error != 0 && error != ENOENT)
        report_unreadable(path, error, "move it away");
}

/* The collector may be renaming the files just now, so look until a listing brings no new one. */
static void add_directory(struct rotations *list, const char *directory)
{
    const char *path = path_join(directory, LOG_FILE_NAME);
    size_t before = list->count;
    int error = 0;
    for (size_t known = SIZE_MAX; error == 0 && known != list->count;) {
        known = list->count;
        error = paths_starting(path, add_listed, list);
    }
    if (error != 0 || (list->count == before && file_is_missing(path)))
        report_unreadable(path, error != 0 ? error : ENOENT,
                          "run this on the collector's host, or name its logs");
}

static int compare_rotations(const void *first, const void *second)
{
    const struct rotation *one = first;
    const struct rotation *other = second;
    int order = strcmp(one->name, other->name);
    order = order != 0 ? order : compare_numbers(other->age, one->age);
    return order != 0 ? order : compare_numbers((int64_t)one->position, (int64_t)other->position);
}

/* Consecutive rotations are one stream, since nothing can be missing between them. */
static const struct rotation *read_stream(struct log *log, const struct rotation *next,
                                          const struct rotation *end)
{
    struct scan scan;
    const char *unjudged = NULL; /* a file that has aggregators' lines, and no other problem */
    scan_start(&scan, log);
    do {
        const char *problem = scan_file(&scan, next->file);
        if (problem != NULL)
            report(STATUS_USAGE, "cannot judge %s: %s", next->path, problem);
        else if (scan.tally.lines > 0)
            unjudged = next->path;
        log->file_count += scan.tally.lines > 0;
    } while (++next < end && text_same(next->name, next[-1].name) &&
             add_clamped(next->age, 1) >= next[-1].age);
    scan_finish(&scan);
    if (unjudged != NULL && !scan.has_whole_cycle)
        report(STATUS_USAGE,
               "cannot judge %s: it is an excerpt, with no whole cycle; name the whole log",
               unjudged);
    return next;
}

struct log *log_read(char **operands, struct site *site)
{
    struct log *log = allocate(1, sizeof *log);
    struct rotations list = {0};
    const char *own_log = site_log_file(site);
    if (*operands == NULL && own_log == NULL)
        die(STATUS_USAGE,
            "%s is not the config of this host's collector, so the log here is not its own; name "
            "its logs",
            site->path);
    if (*operands == NULL)
        add_directory(&list, path_directory(own_log));
    for (; *operands != NULL; operands++) {
        int error = directory_exists(*operands) ? EISDIR : add_rotation(&list, *operands);
        if (error == EISDIR)
            add_directory(&list, *operands);
        else if (error != 0)
            report_unreadable(*operands, error, "name a file that exists, or leave it out");
    }
    for (size_t i = 0; own_log != NULL && i < list.count; i++)
        log->is_live =
            log->is_live || text_same(file_identity(list.items[i].path), file_identity(own_log));
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_rotations);
    for (size_t i = 0; i < list.count;)
        i = (size_t)(read_stream(log, &list.items[i], list.items + list.count) - list.items);
    free(list.items);
    return log;
}
