/* What the files of the output part share. */
#pragma once

#include "output.h"

/* writer.c */

extern struct buffer unwritten;

void writer_flush(void);
void writer_spill(void); /* flushes only what is worth a system call */
void writer_close(void);

/* selection.c: the fields that -o names. */

struct selected {
    const char *key;
    enum field field; /* FIELD_COUNT for a tag */
    bool seen;
};

struct selection {
    struct selected *items;
    size_t count;
};

struct selection selection_parse(const char *list);
void selection_note(struct selection *selection, const struct record *record);
/* Any name may be a tag, so a misspelt field shows only once no record has had it. */
void selection_report_unseen(const struct selection *selection);

/* lines.c */

void line_of_fields(const struct record *record);
void line_of_values(const struct record *record, const struct selection *selection);
void line_of_json(const struct record *record, const struct selection *selection);

/* columns.c */

/* The steps by which a table gives way to a narrow terminal. Each includes those before. */
enum squeeze { SQUEEZE_NONE, SQUEEZE_NAMES, SQUEEZE_DETAIL, SQUEEZE_TIMES, SQUEEZE_MOST };

struct column {
    const char *heading;
    /* In scratch; NULL where the record has nothing to show. */
    const char *(*cell)(const struct record *record, const struct column *column,
                        enum squeeze squeeze);
    enum field field;
    enum squeeze hidden_from; /* SQUEEZE_NONE for never */
    bool right_aligned;
    bool coloured;
};

/* Both end in a column with no heading. */
const struct column *columns_of_view(enum view view);
const struct column *columns_of_selection(const struct selection *selection);
const char *column_heading(const struct column *column);

/* remarks.c: the sentences under a table. */

void remarks_add(enum view view, const struct record *record);
void remarks_print(enum view view, size_t width, bool with_places);

/* table.c */

void table_open(enum view chosen, const struct selection *selection);
void table_add(const struct record *record);
bool table_is_empty(void);
void table_print(void);

/* latest.c: the last record under each key, in the order that the keys first came. */

struct latest {
    struct keyed {
        char *key;
        struct record *record;
    } * *items;
    size_t count;
    void *index;
};

void latest_put(struct latest *latest, const char *key, const struct record *record);
void buffer_add_seconds(struct buffer *buffer, int64_t milliseconds);
