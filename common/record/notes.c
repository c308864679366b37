/* Saying a thing once for all the aggregators of a collector that it holds for. */
#include "record.h"

/* A collector's records come together, so a twin is near or not worth finding. */
enum { LOOK_BACK = 32 };

void notes_add(struct notes *notes, const struct record *record, const char *sentence)
{
    const char *place = record_place(record);
    uint32_t bit = BIT(aggregator_index(record->aggregator));
    for (size_t back = 1; back <= notes->count && back <= LOOK_BACK; back++) {
        struct note *note = &notes->items[notes->count - back];
        if (strcmp(note->sentence, sentence) == 0 && strcmp(note->place, place) == 0) {
            note->aggregators |= bit;
            return;
        }
    }
    notes->items = array_grow(notes->items, notes->count, sizeof *notes->items);
    notes->items[notes->count++] = (struct note){text_keep(place), text_keep(sentence), bit};
}

const char *note_subject(const struct note *note, bool with_place)
{
    struct buffer subject = {0};
    bool all = note->aggregators == BIT(AGGREGATOR_COUNT) - 1;
    buffer_add_text(&subject, all ? "all seven" : "");
    for (size_t i = 0; !all && i < AGGREGATOR_COUNT; i++)
        if ((note->aggregators & BIT(i)) != 0)
            buffer_format(&subject, "%s%s", subject.length > 0 ? ", " : "",
                          aggregators[i].short_name);
    if (with_place)
        buffer_format(&subject, " at %s", note->place);
    return buffer_to_scratch(&subject);
}

void notes_free(struct notes *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        free(notes->items[i].place);
        free(notes->items[i].sentence);
    }
    free(notes->items);
    *notes = (struct notes){0};
}
