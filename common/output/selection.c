/* The list that -o takes. */
#include "output-private.h"

enum { SELECTED_MAX = 64, TYPO_DISTANCE = 2 };

struct selection selection_parse(const char *list)
{
    struct selection selection = {0};
    for (const char *key = list; key != NULL && *key != '\0';) {
        size_t length = strcspn(key, ", \t");
        if (length > 0) {
            enum field field = field_find(key, length, FIELD_NAME);
            selection.items = array_grow(selection.items, selection.count, sizeof *selection.items);
            selection.items[selection.count++] = (struct selected){
                field != FIELD_COUNT ? fields[field].key : text_copy(key, length), field, false};
        }
        key += length + (key[length] != '\0');
    }
    if (list != NULL && (selection.count == 0 || selection.count > SELECTED_MAX))
        die_of_misuse("-o takes from 1 to %d fields, between commas", SELECTED_MAX);
    return selection;
}

void selection_note(struct selection *selection, const struct record *record)
{
    for (struct selected *item = selection->items; item < selection->items + selection->count;
         item++)
        item->seen = item->seen || item->field != FIELD_COUNT || record_tag(record, item->key);
}

void selection_report_unseen(const struct selection *selection)
{
    for (size_t i = 0; i < selection->count; i++) {
        const char *key = selection->items[i].key;
        const char *nearest = NULL;
        size_t least = (size_t)smaller(TYPO_DISTANCE, (int64_t)strlen(key) / 3) + 1;
        for (enum field field = 0; field < FIELD_COUNT && !selection->items[i].seen; field++) {
            size_t distance = text_distance(key, fields[field].key);
            nearest = distance < least ? fields[field].key : nearest;
            least = distance < least ? distance : least;
        }
        if (nearest != NULL)
            report(STATUS_OK, "-o: no record has a field '%.80s'; did you mean %s?", key, nearest);
    }
}
