/* The reasons to refuse a write. */
#include "collector.h"

#include <sys/stat.h>

static const char *implausible_value(const struct proposal *proposal)
{
    int64_t checkpoint = proposal->checkpoint;
    if (checkpoint > proposal->now)
        return scratch_format("%s is %s in the future, and nothing would be aggregated until then; "
                              "give a past time, or add --force",
                              readable_time(checkpoint),
                              readable_duration(checkpoint - proposal->now));
    if (time_looks_like_seconds(checkpoint))
        return scratch_format("%" PRId64 " looks like seconds, and the collector would take it for "
                              "%s; give milliseconds or @%" PRId64 ", or add --force",
                              checkpoint, readable_time(checkpoint), checkpoint);
    return NULL;
}

static const char *loses_windows(const struct proposal *proposal)
{
    /* A future value is refused already, and one reason is enough. */
    if (proposal->deleting || proposal->checkpoint > proposal->now)
        return NULL;
    /* The collector does not resume from a value that it cannot read. */
    int64_t present =
        proposal->present.state == STATE_OK ? proposal->present.checkpoint : NO_CHECKPOINT;
    int64_t lost = windows_lost(proposal->now, present, proposal->checkpoint, proposal->schedule);
    if (lost == 0)
        return NULL;
    const char *way = "give an earlier time";
    if (proposal->checkpoint == NO_CHECKPOINT)
        way = "use --delete to remove it";
    else if (proposal->checkpoint < present)
        way = scratch_format(
            "the value is past the cutoff, so raise that to %" PRId64 " first",
            cutoff_to_replay(proposal->now, proposal->checkpoint, proposal->schedule.interval));
    return scratch_format("the collector would resume later than it will now, and lose %" PRId64
                          " window%s for good; %s, or add --force",
                          lost, plural(lost), way);
}

static const char *collector_running(const struct proposal *proposal)
{
    if (proposal->collector == NULL)
        return NULL;
    return scratch_format("a collector is running (%s), and a cycle at work would overwrite the "
                          "value; stop the collector first, or add --force",
                          proposal->collector);
}

static const char *doubtful_origin(const struct proposal *proposal)
{
    if (proposal->input_state != STATE_UNVERIFIED && proposal->input_state != STATE_LEFTOVER)
        return NULL;
    return scratch_format(
        "the record is %s: its value comes from a file that the collector may "
        "have left long ago; vouch for it with ckpt-fallback --trust, or add --force",
        proposal->input_state == STATE_LEFTOVER ? "leftover" : "unverified");
}

const char *(*const guards[GUARD_COUNT])(const struct proposal *proposal) = {
    implausible_value,
    loses_windows,
    collector_running,
    doubtful_origin,
};

/* Whoever could have made the file may write it: in /tmp the collector is not the owner. */
struct ownership ownership_for_new_file(struct ownership directory)
{
    directory.mode = 0644 | (directory.mode & (S_IWGRP | S_IWOTH));
    return directory;
}

/* The collector runs as the directory's owner or, where that is root, as the file's. */
bool collector_can_write(struct ownership file, struct ownership directory)
{
    uint32_t needed = S_IROTH | S_IWOTH;
    if (file.user == directory.user || directory.user == 0)
        needed = S_IRUSR | S_IWUSR;
    else if (file.group == directory.group)
        needed = S_IRGRP | S_IWGRP;
    return (file.mode & needed) == needed;
}
