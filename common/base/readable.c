/* Times and durations for people. */
#include "base.h"

#include <time.h>

/* The two largest units, as in 2d03h or 4m05s. */
const char *readable_duration(int64_t duration)
{
    static const struct {
        char letter;
        uint64_t length;
    } units[] = {{'y', UINT64_C(365) * DAY}, {'d', DAY}, {'h', HOUR}, {'m', MINUTE}, {'s', SECOND}};
    const char *sign = duration < 0 ? "-" : "";
    uint64_t size = duration < 0 ? 0 - (uint64_t)duration : (uint64_t)duration;
    for (size_t i = 0; i < COUNT(units); i++) {
        if (size < units[i].length)
            continue;
        char *first =
            scratch_format("%s%" PRIu64 "%c", sign, size / units[i].length, units[i].letter);
        uint64_t rest = i + 1 < COUNT(units) ? size % units[i].length / units[i + 1].length : 0;
        return rest == 0 ? first
                         : scratch_format("%s%02" PRIu64 "%c", first, rest, units[i + 1].letter);
    }
    return size == 0 ? "0s" : scratch_format("%" PRId64 "ms", duration);
}

const char *readable_time_as(int64_t time, const char *pattern)
{
    const int64_t year_10000 = INT64_C(253402300800000);
    char text[64];
    struct tm local;
    time_t seconds = (time_t)(time / SECOND);
    if (time < 0 || time >= year_10000 || localtime_r(&seconds, &local) == NULL ||
        strftime(text, sizeof text, pattern, &local) == 0)
        return scratch_format("%" PRId64, time);
    return scratch_format("%s", text);
}

const char *readable_time(int64_t time)
{
    return readable_time_as(time, "%Y-%m-%d %H:%M:%S %Z");
}
