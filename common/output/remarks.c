/* The sentences under a table. */
#include "output-private.h"

static struct notes notes;
static bool assumed, has_backlog;

static void add_locations(const struct record *record)
{
    const char *zk = record_text(record, FIELD_ZK);
    if (zk != NULL && !record_is(record, FIELD_STORE, STORE_FILE))
        notes_add(&notes, record,
                  scratch_format("znodes in %s at %s",
                                 path_directory(record_text(record, FIELD_ZNODE)), zk));
    notes_add(&notes, record, scratch_format("files in %s", record_directory(record)));
    if (record_is(record, FIELD_ENABLED, false))
        notes_add(&notes, record, "disabled, so never scheduled");
}

void remarks_add(enum view view, const struct record *record)
{
    assumed = assumed || (view != VIEW_LOOKUP && record_is(record, FIELD_ASSUMED, true));
    has_backlog = has_backlog || (view == VIEW_TIMELINE && record_backlog(record).count > 0);
    if (view == VIEW_PATH) {
        add_locations(record);
        return;
    }
    const char *sentence =
        view == VIEW_TIMELINE || view == VIEW_CHANGE ? replay_advice(record) : NULL;
    if (sentence == NULL && view != VIEW_CHANGE)
        sentence = diagnose(record, DEFAULT_GRACE).sentence;
    /* What the table leaves out is still said, since standard error does not repeat it. */
    if (sentence == NULL)
        sentence = record_text(record, FIELD_ERROR);
    if (sentence != NULL)
        notes_add(&notes, record, sentence);
}

/* Breaks only at blanks, so that a key or a path can be copied whole. */
static void print_wrapped(const char *sentence, size_t width)
{
    struct buffer safe = {0};
    escape(&safe, sentence, ESCAPE_TERMINAL);
    size_t column = 0;
    for (char *rest = buffer_text(&safe), *word; (word = strsep(&rest, " ")) != NULL;) {
        const char *gap = column == 0 ? "" : column + 1 + strlen(word) <= width ? " " : "\n  ";
        column = (*gap == '\n' ? strlen(gap) - 1 : column + strlen(gap)) + strlen(word);
        buffer_format(&unwritten, "%s%s", gap, word);
    }
    buffer_add_byte(&unwritten, '\n');
    buffer_free(&safe);
}

void remarks_print(enum view view, size_t width, bool with_places)
{
    bool rehearsed = view == VIEW_CHANGE && option_given(OPTION_DRY_RUN) != NULL;
    if (notes.count > 0 || assumed || has_backlog || rehearsed)
        buffer_add_byte(&unwritten, '\n');
    if (has_backlog)
        print_wrapped("x input expired, ! dropped unless the cutoff is raised, = pending", width);
    for (const struct note *note = notes.items; notes.count > 0 && note < notes.items + notes.count;
         note++)
        print_wrapped(scratch_format("%s: %s%s", note_subject(note, with_places), note->sentence,
                                     view == VIEW_PATH ? "" : "."),
                      width);
    if (assumed)
        print_wrapped("Intervals and cutoffs are assumed to be Ambari's; -c reads an ams-site.xml.",
                      width);
    if (rehearsed)
        print_wrapped("This was a dry run: nothing was written.", width);
    notes_free(&notes);
    assumed = has_backlog = false;
}
