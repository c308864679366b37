/* Whatever time is accepted reads back from the form in which tables show it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct fault fault;
    int64_t value = 0;
    const char *text = fuzz_text(bytes, length);
    if (duration_parse(text, &value, &fault))
        readable_duration(value);
    if (!time_parse(text, clock_now(), &value, &fault))
        return 0;
    const char *shown = readable_time(value);
    int64_t again = 0;
    if (value > 0 && value < 2 * clock_now()) {
        bool parsed = time_parse(shown, clock_now(), &again, &fault);
        assert(parsed && again == value - value % SECOND);
    }
    return 0;
}
