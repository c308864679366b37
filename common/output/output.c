/* Sends each record to the chosen format. */
#include "output-private.h"

#include <unistd.h>

/* A table waits this long for more rows, so that one answer is not split in two. */
enum { TABLE_PATIENCE = 100 };

static enum format format;
static struct selection selection;
static bool printed;
static int64_t last_row_at;

void output_open(enum view view)
{
    selection = selection_parse(option_given(OPTION_FIELDS));
    bool for_people = selection.count == 0 && isatty(STDOUT_FILENO);
    format = (enum format)option_choice(OPTION_FORMAT, for_people ? FORMAT_TABLE : FORMAT_RECORDS);
    if (format == FORMAT_TABLE)
        table_open(view, &selection);
}

bool output_is_view(void)
{
    return format == FORMAT_TABLE && selection.count == 0;
}

bool output_is_on_screen(void)
{
    return output_is_view() && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}

void output_explain(const char *subject, const char *error)
{
    if (!output_is_on_screen())
        report(STATUS_OK, "%s%s%s", subject != NULL ? subject : "", subject != NULL ? ": " : "",
               error);
}

void output_record(const struct record *record)
{
    printed = true;
    status_raise(record_status(record, option_given(OPTION_REQUIRE) != NULL));
    if (selection.count > 0)
        selection_note(&selection, record);
    if (format == FORMAT_TABLE) {
        table_add(record);
        last_row_at = clock_steady();
    } else if (format == FORMAT_JSON) {
        line_of_json(record, &selection);
    } else if (selection.count > 0) {
        line_of_values(record, &selection);
    } else {
        line_of_fields(record);
    }
    writer_spill();
}

bool output_has_begun(void)
{
    return printed;
}

void output_flush(void)
{
    if (!table_is_empty())
        table_print();
    writer_flush();
}

int output_pause(void)
{
    int64_t left = table_is_empty() ? 0 : last_row_at + TABLE_PATIENCE - clock_steady();
    if (left > 0)
        return (int)left;
    output_flush();
    return -1;
}

int output_finish(void)
{
    if (!table_is_empty())
        table_print();
    if (printed && status_had_bad_input() && format == FORMAT_RECORDS && selection.count == 0)
        buffer_format(&unwritten, INCOMPLETE_MARK " %s had bad input\n", program_name);
    writer_close();
    if (printed)
        selection_report_unseen(&selection);
    return (int)status_worst();
}
