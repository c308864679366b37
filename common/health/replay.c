/* The last resort for a value that is too old: a higher cutoff, under which it is replayed. */
#include "health.h"

struct advice replay_advice(struct settings *settings, const struct record *record)
{
    const struct aggregator *aggregator = record->aggregator;
    struct playback playback = record_playback(record);
    int64_t dropped = playback_drops(playback);
    const char *loss = scratch_format("the value is too old to replay, so the collector drops %s",
                                      readable_count(dropped, "window"));
    /*
     * A replay stays as far behind as it starts. Started past the TTL, it would find every
     * window's input gone, so it has to start among the kept ones, with an hour to spare.
     */
    int64_t interval = playback.schedule.interval;
    int64_t first = window_start(playback.checkpoint, interval);
    int64_t oldest = subtract_clamped(playback.due, record_number(record, FIELD_TTL, INT64_MAX));
    int64_t given_up =
        first < oldest ? windows_touched(first, add_clamped(oldest, HOUR), interval) : 0;
    if (given_up >= dropped)
        return (struct advice){
            dropped > 0 ? scratch_format("%s, whose input has expired or is about to", loss)
                        : NULL};
    playback.checkpoint = add_clamped(first, multiply_clamped(given_up, interval));
    const char *step =
        scratch_format("set %s to %" PRId64 " and start the collector within an hour",
                       aggregator_cutoff_key(aggregator), cutoff_to_replay(playback));
    struct fill_rule rule = record_fill_rule(record);
    bool can_be_filled =
        window_fillable(&rule, first, add_clamped(first, interval), playback.due) == FILLABLE_YES;
    if (given_up == 0)
        return (struct advice){
            scratch_format("%s; %sas a last resort, %s", loss,
                           can_be_filled ? "ckpt-mend can fill them afterwards or, " : "", step)};
    return (struct advice){scratch_format("%s, of which %" PRId64
                                          " have lost their input or soon will. To replay the rest "
                                          "as a last resort, %s, after you have moved the value",
                                          loss, given_up, step),
                           scratch_format("%s %s %" PRId64,
                                          command_for(settings, record, "ckpt-set"),
                                          aggregator->short_name, playback.checkpoint)};
}
