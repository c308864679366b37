/* What the two monitoring formats share: neither may name a series twice. */
#include "output-private.h"

#include <search.h>

static int compare_keys(const void *one, const void *other)
{
    return strcmp(((const struct keyed *)one)->key, ((const struct keyed *)other)->key);
}

void latest_put(struct latest *latest, const char *key, const struct record *record)
{
    struct keyed **found = tfind(&(struct keyed){(char *)key, NULL}, &latest->index, compare_keys);
    if (found != NULL) {
        free((*found)->record);
        (*found)->record = record_copy(record);
        return;
    }
    struct keyed *item = allocate(1, sizeof *item);
    *item = (struct keyed){text_keep(key), record_copy(record)};
    latest->items = array_grow(latest->items, latest->count, sizeof(struct keyed *));
    latest->items[latest->count++] = item;
    if (tsearch(item, &latest->index, compare_keys) == NULL)
        die(STATUS_STORE, "out of memory; check fewer records at once");
}

void buffer_add_seconds(struct buffer *buffer, int64_t milliseconds)
{
    int fraction = abs((int)(milliseconds % SECOND));
    if (milliseconds < 0 && milliseconds > -SECOND)
        buffer_add_byte(buffer, '-');
    buffer_add_number(buffer, milliseconds / SECOND);
    if (fraction != 0)
        buffer_format(buffer, ".%03d", fraction);
}
