/* Which files make up the log, and the order in which they are read. */
#include "log.h"

#include <errno.h>

/* log4j calls the newest file NAME, the one before it NAME.1, and so on. Any may be packed. */
struct rotation {
    const char *path, *name;
    int64_t age;
    size_t position; /* of two files with one name, the one that was opened first is the older */
    struct origin origin;
    int error; /* why it could not be opened, or 0 */
    struct held_file file;
};

struct rotations {
    struct rotation *items;
    size_t count;
    size_t folder; /* how many folders have been listed */
};

static const char *why_unreadable(int error, const char *advice)
{
    return scratch_format("%s; %s", strerror(error),
                          error == EACCES ? "run this as root or as the collector's user" : advice);
}

static struct rotation rotation_named(const char *path)
{
    static const char *const packings[] = {".gz", ".xz", ".bz2", ".zst", ".zip", ".lz4"};
    char *name = scratch_format("%s", path);
    struct rotation rotation = {.path = text_same(path, "-") ? "standard input" : path,
                                .name = name};
    for (size_t i = 0; i < COUNT(packings); i++)
        if (text_ends(name, packings[i]))
            *strrchr(name, '.') = '\0';
    char *dot = strrchr(name, '.');
    if (dot != NULL && integer_parse(dot + 1, strlen(dot + 1), &rotation.age))
        *dot = '\0';
    return rotation;
}

static bool is_same_file(const struct rotation *one, const struct rotation *other)
{
    if (one->error != 0 || other->error != 0)
        return text_same(one->path, other->path);
    return one->file.device == other->file.device && one->file.inode == other->file.inode;
}

static void add_rotation(struct rotations *list, struct rotation new)
{
    for (size_t i = 0; i < list->count; i++) {
        if (is_same_file(&list->items[i], &new)) {
            file_release(new.file);
            return;
        }
    }
    new.position = list->count;
    array_add(list->items, list->count, new);
}

static void add_named(struct rotations *list, const char *path)
{
    struct rotation new = rotation_named(path);
    int error = file_hold(path, &new.file);
    if (error == 0)
        add_rotation(list, new);
    else
        report(STATUS_USAGE, "cannot read %s: %s", path,
               why_unreadable(error, "name a file that exists, or leave it out"));
}

static void add_listed(void *context, const char *path)
{
    struct rotations *list = context;
    struct rotation new = rotation_named(path);
    new.origin.folder = list->folder;
    new.origin.is_stray = !text_same(text_after_slash(new.name), LOG_FILE_NAME);
    if (new.origin.is_stray && !file_is_lasting(path))
        return;
    new.error = file_hold(path, &new.file);
    /* A file that has just gone was renamed, and the next listing has it. */
    if (new.error != ENOENT)
        add_rotation(list, new);
}

/* The collector may be renaming the files just now, so look until a listing brings no new one. */
static void add_directory(struct rotations *list, const char *directory)
{
    const char *path = path_join(directory, LOG_FILE_NAME);
    size_t before = list->count;
    int error = 0;
    list->folder++;
    for (size_t known = SIZE_MAX; error == 0 && known != list->count;) {
        known = list->count;
        error = paths_starting(path, add_listed, list);
    }
    if (error == 0 && list->count == before && file_is_missing(path))
        error = ENOENT;
    if (error != 0)
        report(STATUS_USAGE, "cannot read %s: %s", path,
               why_unreadable(error, "run this on the collector's host, or name its logs"));
}

static int compare_rotations(const void *first, const void *second)
{
    const struct rotation *one = first;
    const struct rotation *other = second;
    if (one->origin.folder != other->origin.folder)
        return compare_numbers((int64_t)one->origin.folder, (int64_t)other->origin.folder);
    if (!text_same(one->name, other->name))
        return strcmp(one->name, other->name);
    if (one->age != other->age)
        return compare_numbers(other->age, one->age);
    return compare_numbers((int64_t)one->position, (int64_t)other->position);
}

static void read_file(struct scan *scan, const struct rotation *rotation)
{
    if (rotation->error != 0) {
        scan_finish(scan);
        doubt_add(scan, rotation->path, why_unreadable(rotation->error, "move it away"),
                  scan->last_date);
        return;
    }
    const char *problem = scan_file(scan, rotation->path, rotation->file);
    if (problem != NULL && rotation->origin.folder == 0)
        report(STATUS_USAGE, "cannot judge %s: %s", rotation->path, problem);
}

/* Reads the files of one name. Nothing can be missing between consecutive rotations. */
static const struct rotation *read_rotations(struct log *log, const struct rotation *next,
                                             const struct rotation *end)
{
    struct scan scan;
    scan_start(&scan, log, next->origin);
    read_file(&scan, next);
    while (++next < end && text_same(next->name, next[-1].name)) {
        if (add_clamped(next->age, 1) != next[-1].age)
            scan_finish(&scan);
        read_file(&scan, next);
    }
    scan_finish(&scan);
    return next;
}

/* Reads the files of one folder, or all those that were named. */
static const struct rotation *read_folder(struct log *log, const struct rotation *first,
                                          const struct rotation *end)
{
    const struct rotation *next = first;
    size_t doubts_before = log->doubt_count;
    size_t files_before = log->file_count;
    while (next < end && next->origin.folder == first->origin.folder)
        next = read_rotations(log, next, end);
    /* Of this host's own log we know that it should have had cycles, so its windows are unknown. */
    if (first->origin.folder != 0 && log->file_count == files_before &&
        !(log->is_live && log->has_entries)) {
        doubts_report(log, doubts_before);
        report(STATUS_USAGE, "%s has no log that can be judged; name the collector's log",
               path_directory(first->path));
    }
    return next;
}

/* The record of fills goes with the collector's log, whether that was named or found. */
static void note_folders(struct log *log, const struct rotations *list)
{
    struct index folders = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *folder = path_directory(list->items[i].path);
        const char *identity = file_identity(folder);
        if (!text_starts(text_after_slash(list->items[i].path), LOG_FILE_NAME) ||
            index_find(&folders, identity) != NULL)
            continue;
        index_intern(&folders, identity);
        array_add(log->folders, log->folder_count, index_intern(&log->texts, folder));
    }
    index_free(&folders);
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
    log->is_live = *operands == NULL;
    if (*operands == NULL)
        add_directory(&list, path_directory(own_log));
    for (; *operands != NULL; operands++) {
        if (directory_exists(*operands))
            add_directory(&list, *operands);
        else
            add_named(&list, *operands);
    }
    for (size_t i = 0; own_log != NULL && !log->is_live && i < list.count; i++)
        log->is_live = text_same(file_identity(list.items[i].path), file_identity(own_log));
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_rotations);
    note_folders(log, &list);
    for (size_t i = 0; i < list.count;)
        i = (size_t)(read_folder(log, &list.items[i], list.items + list.count) - list.items);
    free(list.items);
    return log;
}
