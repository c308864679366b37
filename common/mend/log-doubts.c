/* The parts of the logs that cannot be judged. One is said only where it costs a window. */
#include "log.h"

void doubt_add(struct scan *scan, const char *path, const char *problem, int64_t from)
{
    struct log *log = scan->log;
    struct doubt doubt = {
        .message = index_intern(&log->texts, scratch_format("cannot judge %s: %s", path, problem)),
        .from = from,
        .to = NO_TIME,
        .is_stray = scan->span.origin.is_stray,
    };
    array_add(log->doubts, log->doubt_count, doubt);
}

static bool may_explain(const struct doubt *doubt, const struct runs *unknown)
{
    for (size_t i = 0; i < unknown->count; i++)
        if (unknown->items[i].end > doubt->from &&
            (doubt->to == NO_TIME || unknown->items[i].start < doubt->to))
            return true;
    return false;
}

void doubts_mention(const struct log *log, const struct runs *unknown, struct output *output)
{
    for (size_t i = 0; i < log->doubt_count; i++)
        if (may_explain(&log->doubts[i], unknown))
            output_remark(output, "%s", log->doubts[i].message);
}

void doubts_report(const struct log *log, size_t first)
{
    for (size_t i = first; i < log->doubt_count; i++)
        report(STATUS_USAGE, "%s", log->doubts[i].message);
}
