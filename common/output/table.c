/* Lays rows out to fit the terminal. */
#include "output-private.h"

#include <sys/ioctl.h>
#include <unistd.h>

/* A long stream becomes several tables, so that memory stays flat. */
enum { WIDTH_MOST = 100, ROWS_MOST = 100 * AGGREGATOR_COUNT };

#define BOLD "\033[1m"
#define PLAIN "\033[0m"

static const char *const colours[] = {
    [SEVERITY_OK] = "\033[32m",
    [SEVERITY_WARNING] = "\033[33m",
    [SEVERITY_CRITICAL] = "\033[31m",
    [SEVERITY_UNKNOWN] = "\033[35m",
};

static enum view view;
static const struct column *columns;
static size_t column_count;
static bool has_remarks, in_colour;
static struct record *rows[ROWS_MOST];
static size_t row_count;

/* The escaped text of each cell, with the headings as the first row. */
struct layout {
    struct buffer text;
    size_t *starts;
    size_t *widths; /* of each column; 0 where it is hidden */
    size_t gap, width;
};

void table_open(enum view chosen, const struct selection *selection)
{
    const char *no_colour = getenv("NO_COLOR");
    view = chosen;
    has_remarks = selection->count == 0;
    columns = has_remarks ? columns_of_view(view) : columns_of_selection(selection);
    while (columns[column_count].heading != NULL)
        column_count++;
    in_colour = isatty(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0') &&
                !text_same(getenv("TERM"), "dumb");
}

bool table_is_empty(void)
{
    return row_count == 0;
}

void table_add(const struct record *record)
{
    if (row_count == ROWS_MOST)
        table_print();
    rows[row_count++] = record_copy(record);
    if (has_remarks)
        remarks_add(view, record);
}

static size_t terminal_width(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_col > 0 && size.ws_col < WIDTH_MOST ? size.ws_col : WIDTH_MOST;
}

static size_t characters(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += ((unsigned char)*text & 0xc0) != 0x80;
    return count;
}

static void lay_column(struct layout *layout, size_t index, enum squeeze squeeze)
{
    const struct column *column = &columns[index];
    bool shown = !has_remarks;
    size_t width = 0;
    for (size_t row = 0; row <= row_count; row++) {
        const char *cell =
            row == 0 ? column_heading(column) : column->cell(rows[row - 1], column, squeeze);
        size_t start = layout->starts[row * column_count + index] = layout->text.length;
        shown = shown || (row > 0 && cell != NULL);
        escape(&layout->text, cell != NULL ? cell : "-", ESCAPE_TERMINAL);
        buffer_add_byte(&layout->text, '\0');
        width = (size_t)larger((int64_t)width, (int64_t)characters(layout->text.bytes + start));
    }
    shown = shown && (column->hidden_from == SQUEEZE_NONE || squeeze < column->hidden_from);
    layout->widths[index] = shown ? width : 0;
    layout->width += shown ? (index > 0 ? layout->gap : 0) + width : 0;
}

static void fit(struct layout *layout, size_t width)
{
    enum squeeze squeeze = SQUEEZE_NONE;
    do {
        layout->text.length = layout->width = 0;
        layout->gap = squeeze < SQUEEZE_TIMES ? 2 : 1;
        for (size_t i = 0; i < column_count; i++)
            lay_column(layout, i, squeeze);
    } while (layout->width > width && has_remarks && squeeze++ < SQUEEZE_MOST);
}

static void print_row(struct layout *layout, size_t row)
{
    const char *colour = !in_colour ? NULL
                         : row == 0 ? BOLD
                                    : colours[diagnose(rows[row - 1], DEFAULT_GRACE).severity];
    size_t blanks = 0;
    for (size_t i = 0; i < column_count; i++) {
        if (layout->widths[i] == 0)
            continue;
        const char *cell = buffer_text(&layout->text) + layout->starts[row * column_count + i];
        size_t padding = layout->widths[i] - characters(cell);
        bool painted = colour != NULL && (row == 0 || columns[i].coloured);
        for (blanks += columns[i].right_aligned ? padding : 0; blanks > 0; blanks--)
            buffer_add_byte(&unwritten, ' ');
        buffer_add_text(&unwritten, painted ? colour : "");
        buffer_add_text(&unwritten, cell);
        buffer_add_text(&unwritten, painted ? PLAIN : "");
        blanks = layout->gap + (columns[i].right_aligned ? 0 : padding);
    }
    buffer_add_byte(&unwritten, '\n');
}

static bool starts_place(size_t row)
{
    return row == 0 || strcmp(record_place(rows[row]), record_place(rows[row - 1])) != 0;
}

void table_print(void)
{
    static char *last_place;
    struct layout layout = {.starts = allocate((row_count + 1) * column_count, sizeof(size_t)),
                            .widths = allocate(column_count, sizeof(size_t))};
    size_t width = terminal_width();
    fit(&layout, width);

    bool is_fleet = last_place != NULL && strcmp(last_place, record_place(rows[0])) != 0;
    for (size_t row = 1; row < row_count && !is_fleet; row++)
        is_fleet = starts_place(row);
    if (last_place != NULL)
        buffer_add_byte(&unwritten, '\n');
    free(last_place);
    last_place = text_keep(record_place(rows[row_count - 1]));

    print_row(&layout, 0);
    for (size_t row = 0; row < row_count; row++) {
        if (is_fleet && has_remarks && starts_place(row)) {
            escape(&unwritten, scratch_format("# %s", record_place(rows[row])), ESCAPE_TERMINAL);
            buffer_add_byte(&unwritten, '\n');
        }
        print_row(&layout, row + 1);
    }
    remarks_print(view, width, is_fleet);

    while (row_count > 0)
        free(rows[--row_count]);
    buffer_free(&layout.text);
    free(layout.starts);
    free(layout.widths);
}
