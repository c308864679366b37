/* The list that -o takes. */
#include "output-private.h"

struct selection selection_parse(const char *list)
{
    struct selection selection = {0};
    for (char *rest = list != NULL ? scratch_format("%s", list) : NULL; rest != NULL;) {
        const char *key = strsep(&rest, "," BLANKS);
        enum field field = field_find(key, strlen(key), FIELD_NAME);
        bool is_field = field != FIELD_COUNT;
        if (*key != '\0')
            array_add(selection.items, selection.count,
                      (struct selected){.key = is_field ? fields[field].key : text_keep(key),
                                        .field = field,
                                        .is_known = is_field});
    }
    if (list != NULL && (selection.count == 0 || selection.count > SELECTED_MAX))
        die_of_misuse("-o takes from 1 to %d fields, between commas", SELECTED_MAX);
    return selection;
}

uint64_t selection_fields(const struct selection *selection, uint64_t usual)
{
    uint64_t set = selection->count == 0 ? usual : 0;
    for (size_t i = 0; i < selection->count; i++)
        set |= BIT(selection->items[i].field);
    return set;
}

void selection_note_tags(struct selection *selection, const struct record *record)
{
    for (size_t i = 0; i < selection->count; i++) {
        struct selected *item = &selection->items[i];
        item->is_known = item->is_known || record_tag(record, item->key) != NULL;
    }
}

void output_check_selection(struct output *output)
{
    for (size_t i = 0; i < output->selection.count; i++) {
        if (output->selection.items[i].is_known)
            continue;
        struct buffer list = {0};
        for (enum field field = 0; field < FIELD_COUNT; field++)
            buffer_add_item(&list, ", ", fields[field].key);
        output->has_rows = !writer_take_back() && output->has_rows;
        die(STATUS_USAGE,
            "-o: '%.80s' is neither a field nor a tag of any record; the fields are %s",
            output->selection.items[i].key, buffer_to_scratch(&list));
    }
}
