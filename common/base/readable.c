/* Times, durations and counts for people. */
#include "base.h"

#include <time.h>

/* The two largest units, as in 2d03h or 4m05s. */
const char *readable_duration(int64_t duration)
{
    static const char letters[] = "ydhms";
    static const int64_t units[] = {INT64_C(365) * DAY, DAY, HOUR, MINUTE, SECOND, INT64_MAX};
    if (duration > -SECOND && duration < SECOND)
        return scratch_format("%d%s", (int)duration, duration == 0 ? "s" : "ms");
    size_t unit = 0;
    while (duration / units[unit] == 0)
        unit++;
    int rest = abs((int)(duration % units[unit] / units[unit + 1]));
    return scratch_format(rest > 0 ? "%" PRId64 "%c%02d%c" : "%" PRId64 "%c",
                          duration / units[unit], letters[unit], rest, letters[unit + 1]);
}

const char *readable_time_beside(int64_t time, int64_t other, const char *pattern)
{
    char text[64];
    struct tm local;
    struct tm beside;
    if (time < 0 || time_looks_like_microseconds(time) ||
        localtime_r(&(time_t){time / SECOND}, &local) == NULL)
        return scratch_format("%" PRId64, time);
    if (other != time && localtime_r(&(time_t){other / SECOND}, &beside) != NULL &&
        !text_same(local.tm_zone, beside.tm_zone))
        pattern = scratch_format("%s %%Z", pattern);
    return scratch_copy(text, strftime(text, sizeof text, pattern, &local));
}

const char *readable_time_as(int64_t time, const char *pattern)
{
    return readable_time_beside(time, time, pattern);
}

const char *readable_time(int64_t time)
{
    return readable_time_as(time, "%Y-%m-%d %H:%M:%S %Z");
}

const char *readable_span(int64_t start, int64_t end)
{
    const char *clock = start % MINUTE == 0 && end % MINUTE == 0 ? "%H:%M" : "%H:%M:%S";
    bool same_day = text_same(readable_time_as(start, "%F"), readable_time_as(end, "%F"));
    return scratch_format(
        "%s to %s", readable_time_beside(start, end, scratch_format("%%b %%d %s", clock)),
        readable_time_as(end, scratch_format("%s%s %%Z", same_day ? "" : "%b %d ", clock)));
}

const char *readable_count(int64_t count, const char *noun)
{
    return scratch_format("%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}
