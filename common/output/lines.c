/* The formats that give each record one line: key=value fields, the values alone, and JSON. */
#include "output-private.h"

/* NULL stands for a value that is missing. */
static void add_text(const char *text, bool as_json)
{
    if (text == NULL) {
        buffer_add_text(&unwritten, as_json ? "null" : "-");
        return;
    }
    if (!as_json) {
        escape(&unwritten, text, ESCAPE_RECORD);
        return;
    }
    buffer_add_byte(&unwritten, '"');
    escape(&unwritten, text, ESCAPE_JSON);
    buffer_add_byte(&unwritten, '"');
}

static inline void add_value(const struct record *record, enum field field, bool as_json)
{
    if (field_is_number(field) && record_has(record, field))
        buffer_add_number(&unwritten, record->values[field].number);
    else if (fields[field].kind == KIND_WORD && record_has(record, field) && !as_json)
        buffer_add_text(&unwritten, record_text(record, field));
    else
        add_text(record_text(record, field), as_json);
}

static void add_key(const char *key, bool as_json)
{
    add_text(key, as_json);
    buffer_add_byte(&unwritten, as_json ? ':' : '=');
}

static void add_fields(const struct record *record, uint64_t set, bool as_json)
{
    static const char keys[FIELD_COUNT][2][16] = {
#define ROW(id, key, ...) {key "=", "\"" key "\":"},
#include "record/field-rows.h"
    };
    for (set &= record->present; set != 0; set &= set - 1) {
        enum field field = (enum field)__builtin_ctzll(set);
        size_t end = unwritten.length + fields[field].key_length + (as_json ? 3 : 1);
        /* A copy of a fixed size is much faster, so the padding is copied too, and then cut off. */
        buffer_add(&unwritten, keys[field][as_json], sizeof **keys);
        unwritten.length = end;
        add_value(record, field, as_json);
        buffer_add_byte(&unwritten, as_json ? ',' : '\t');
    }
}

void line_print(const struct record *record, const struct selection *selection, bool as_json)
{
    uint64_t shown = selection->count == 0 ? UINT64_MAX : 0;
    buffer_add_text(&unwritten, as_json ? "{" : "");
    for (size_t i = 0; i < selection->count; i++) {
        const struct selected *item = &selection->items[i];
        if (as_json)
            add_key(item->key, true);
        if (item->field != FIELD_COUNT)
            add_value(record, item->field, as_json);
        else
            add_text(record_tag(record, item->key), as_json);
        buffer_add_byte(&unwritten, as_json ? ',' : '\t');
    }
    add_fields(record, shown & (BIT(FIELD_FIRST_SETTING) - 1), as_json);
    for (size_t i = 0; i < record->tag_count && shown != 0; i++) {
        add_key(record->tags[i].key, as_json);
        add_text(record->tags[i].value, as_json);
        buffer_add_byte(&unwritten, as_json ? ',' : '\t');
    }
    add_fields(record, shown & ~(BIT(FIELD_FIRST_SETTING) - 1), as_json);
    unwritten.length--;
    buffer_add_text(&unwritten, as_json ? "}\n" : "\n");
}
