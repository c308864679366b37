/* The reasons to refuse a write. */
#include "collector.h"

/* A time of today that has lost a digit lies long before this. */
#define YEAR_2002 INT64_C(1009843200000)

enum reason value_fault(int64_t checkpoint, int64_t now)
{
    if (time_looks_like_microseconds(checkpoint))
        return REASON_MICROSECONDS;
    if (checkpoint > now)
        return REASON_FUTURE;
    if (time_looks_like_seconds(checkpoint))
        return REASON_SECONDS;
    return checkpoint < YEAR_2002 && checkpoint != NO_CHECKPOINT ? REASON_TOO_EARLY : REASON_NONE;
}

static const char *implausible_value(const struct proposal *proposal)
{
    int64_t checkpoint = proposal->checkpoint;
    switch (value_fault(checkpoint, proposal->now)) {
    case REASON_NONE:
        return NULL;
    case REASON_SECONDS:
        return scratch_format("%" PRId64 " looks like seconds, and the collector would take it for "
                              "%s; give milliseconds or @%" PRId64 ", or add --force",
                              checkpoint, readable_time(checkpoint), checkpoint);
    case REASON_TOO_EARLY:
        return scratch_format(
            "%" PRId64 " is %s, long before any collector ran; check its digits, or add --force",
            checkpoint, readable_time(checkpoint));
    default:
        return scratch_format("%s is %s in the future, and nothing would be aggregated until then; "
                              "give a past time, or add --force",
                              readable_time(checkpoint),
                              readable_duration(subtract_clamped(checkpoint, proposal->now)));
    }
}

bool proposal_goes_back(const struct proposal *proposal)
{
    int64_t present = proposal->present.checkpoint;
    return present != NO_CHECKPOINT &&
           (proposal->checkpoint == NO_CHECKPOINT || proposal->checkpoint < present);
}

static const char *copy_goes_back(const struct proposal *proposal)
{
    if (!proposal->is_copy || !proposal_goes_back(proposal))
        return NULL;
    return scratch_format("the copy would %s; add --update to leave it and write the others, or "
                          "--force for an exact copy",
                          proposal->checkpoint == NO_CHECKPOINT ? "remove a checkpoint"
                                                                : "replace a newer checkpoint");
}

/* A collector stored the copy's value, so it has already handled all the earlier windows. */
static bool copy_only_catches_up(const struct proposal *proposal, int64_t present)
{
    return proposal->is_move ||
           cycle_at(proposal->due, present, proposal->schedule).verdict == VERDICT_TOO_OLD;
}

static const char *loses_windows(const struct proposal *proposal)
{
    /* The collector does not resume from a value that it cannot read. */
    int64_t present =
        proposal->present.state == STATE_OK ? proposal->present.checkpoint : NO_CHECKPOINT;
    /*
     * A future value, and a copy that goes back, each have a guard of their own. This one keeps
     * quiet for those, so that only one reason is given.
     */
    if (proposal->deleting || proposal->checkpoint > proposal->now ||
        (proposal->is_copy &&
         (proposal_goes_back(proposal) || copy_only_catches_up(proposal, present))))
        return NULL;
    struct playback playback = {
        .due = proposal->due, .checkpoint = present, .schedule = proposal->schedule};
    int64_t lost = windows_lost(playback, proposal->checkpoint);
    if (lost == 0)
        return NULL;
    const char *way = "give an earlier time";
    playback.checkpoint = proposal->checkpoint;
    if (proposal->checkpoint == NO_CHECKPOINT)
        way = "use --delete to remove it";
    else if (proposal->checkpoint < present)
        way = scratch_format("the value is too old for the cutoff, so raise that to %" PRId64
                             " first",
                             cutoff_to_replay(playback));
    return scratch_format("the collector would resume later than it will now, and lose %s "
                          "permanently; %s, or add --force",
                          readable_count(lost, "window"), way);
}

static const char *collector_running(const struct proposal *proposal)
{
    if (proposal->collector == NULL)
        return NULL;
    return scratch_format("a collector is running (%s), and its next cycle would overwrite the "
                          "value; stop it in Ambari first, or add --force",
                          proposal->collector);
}

static const char *doubtful_origin(const struct proposal *proposal)
{
    if (proposal->input_state != STATE_UNVERIFIED && proposal->input_state != STATE_LEFTOVER)
        return NULL;
    return scratch_format(
        "the record is %s: its value comes from a file that the collector may have left long ago; "
        "if it is right, add --trust to ckpt-fallback, or --force here",
        proposal->input_state == STATE_LEFTOVER ? "leftover" : "unverified");
}

const char *(*const guards[GUARD_COUNT])(const struct proposal *proposal) = {
    implausible_value, copy_goes_back, loses_windows, collector_running, doubtful_origin,
};
