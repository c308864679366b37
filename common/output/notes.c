/* Saying a thing once for all the aggregators of a collector that it holds for. */
#include "output.h"

/* A collector's records come together, so an equal note is among the latest few. */
enum { LOOK_BACK = 32 };

void notes_add(struct notes *notes, const struct record *record, struct advice advice)
{
    if (advice.sentence == NULL)
        return;
    struct index *texts = &notes->texts;
    struct note new = {
        .advice = {index_intern(texts, advice.sentence), index_intern(texts, advice.command),
                   index_intern(texts, advice.figures), advice.headline},
        .place = record != NULL ? index_intern(texts, record_place(record)) : NULL,
        .aggregators = record != NULL ? BIT(aggregator_index(record->aggregator)) : 0,
    };
    for (size_t back = 1; back <= notes->count && back <= LOOK_BACK; back++) {
        struct note *note = &notes->items[notes->count - back];
        if (note->advice.sentence == new.advice.sentence &&
            note->advice.command == new.advice.command && note->place == new.place) {
            note->aggregators |= new.aggregators;
            note->advice.figures = NULL;
            return;
        }
    }
    array_add(notes->items, notes->count, new);
}

struct advice note_spelled_out(const struct note *note, bool with_place)
{
    struct advice advice = note->advice;
    if (advice.figures != NULL)
        advice.sentence = scratch_format("%s; %s", advice.figures, advice.sentence);
    if (note->aggregators != 0)
        advice.sentence = scratch_format("%s%s%s: %s", aggregators_listed(note->aggregators),
                                         with_place ? " at " : "", with_place ? note->place : "",
                                         advice.sentence);
    return advice;
}

const char *advice_line(struct advice advice)
{
    return advice.command != NULL
               ? scratch_format("%s, by running: %s", advice.sentence, advice.command)
               : advice.sentence;
}

void notes_report(struct notes *notes, bool with_places)
{
    size_t mark = scratch_mark();
    for (size_t i = 0; i < notes->count; i++, scratch_release(mark))
        report(STATUS_OK, "%s", advice_line(note_spelled_out(&notes->items[i], with_places)));
    notes_free(notes);
}

void notes_free(struct notes *notes)
{
    free(notes->items);
    index_free(&notes->texts);
    *notes = (struct notes){0};
}
