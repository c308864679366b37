/* Lays rows out to fit the terminal. */
#include "output-private.h"

/* A long stream becomes several tables, so that memory stays flat. */
enum { ROWS_MOST = 100 * AGGREGATOR_COUNT, COLUMNS_MOST = SELECTED_MAX + 1, GAP = 2 };

struct row {
    struct record *record; /* NULL for the headings */
    const char *place;     /* NULL if it is that of the row before */
    bool is_summed_up;     /* its cluster is healthy, and takes one line in a fleet */
    const char *cells[COLUMNS_MOST];
};

struct table {
    struct terminal terminal;
    struct column columns[COLUMNS_MOST];
    int widths[COLUMNS_MOST]; /* 0 for a column that is hidden */
    struct row rows[1 + ROWS_MOST];
    size_t row_count;
    char *last_place;
    bool is_fleet;
};

static struct table *table_open(const struct output *output)
{
    struct table *table = allocate(1, sizeof *table);
    const struct selection *selection = &output->selection;
    table->terminal = terminal_of_output();
    for (size_t i = 0; i < selection->count; i++)
        table->columns[i] = (struct column){.heading = selection->items[i].key,
                                            .cell = plain_cell,
                                            .field = selection->items[i].field};
    for (size_t i = 0; selection->count == 0 && output->view->columns[i].heading != NULL; i++)
        table->columns[i] = output->view->columns[i];
    return table;
}

void table_add(struct output *output, const struct record *record)
{
    if (output->rows == NULL)
        output->rows = table_open(output);
    struct table *table = output->rows;
    if (table->row_count == ROWS_MOST)
        table_print(output);
    table->rows[++table->row_count].record = record_copy(record);
}

static int characters(const char *text)
{
    int count = 0;
    for (; *text != '\0'; text++)
        count += ((unsigned char)*text & 0xc0) != 0x80;
    return count;
}

static bool is_of_kind(const struct column *column, enum field_kind kind)
{
    return column->field != FIELD_COUNT && fields[column->field].kind == kind;
}

/* Fills in the column's cells, and gives its width. That is 0 if it has nothing to show. */
static int fill_column(struct table *table, size_t index, bool is_always_shown)
{
    const struct column *column = &table->columns[index];
    const char *heading = terminal_text(column->heading);
    if (is_of_kind(column, KIND_TIME))
        heading = scratch_format("%s %s", heading, readable_time_as(clock_now(), "%Z"));
    table->rows[0].cells[index] = heading;
    bool may_need_escapes = column->field == FIELD_COUNT || is_of_kind(column, KIND_TEXT);
    int width = is_always_shown;
    for (struct row *row = table->rows + 1; row <= table->rows + table->row_count; row++) {
        const char *text = row->is_summed_up ? NULL : column->cell(row->record, column);
        row->cells[index] = text != NULL && may_need_escapes ? terminal_text(text) : text;
        if (text != NULL)
            width = (int)larger(width, characters(row->cells[index]));
    }
    return width > 0 && !column->is_below ? (int)larger(width, characters(heading)) : 0;
}

static void fit(struct table *table, bool has_selection)
{
    int whole = -GAP;
    size_t count = 0;
    for (; table->columns[count].heading != NULL; count++) {
        table->widths[count] = fill_column(table, count, has_selection);
        whole += table->widths[count] > 0 ? table->widths[count] + GAP : 0;
    }
    while (count-- > 0 && whole > (int)table->terminal.width) {
        if (table->columns[count].is_optional && table->widths[count] > 0) {
            whole -= table->widths[count] + GAP;
            table->widths[count] = 0;
        }
    }
}

static void print_row(const struct table *table, const struct row *row)
{
    int blanks = 0;
    for (size_t i = 0; table->columns[i].heading != NULL; i++) {
        const struct column *column = &table->columns[i];
        const char *cell = row->cells[i] != NULL ? row->cells[i] : "-";
        if (column->is_below && row->record != NULL && row->cells[i] != NULL)
            buffer_format(&unwritten, "\n  %-6s%s", column->heading, cell);
        if (table->widths[i] == 0)
            continue;
        int padding = table->widths[i] - characters(cell);
        bool is_number = is_of_kind(column, KIND_DURATION) || is_of_kind(column, KIND_COUNT);
        for (blanks += is_number ? padding : 0; blanks > 0; blanks--)
            buffer_add_byte(&unwritten, ' ');
        /* A record that has only been looked up has no severity yet. */
        if (row->record == NULL)
            print_styled(&table->terminal, STYLE_HEADING, cell);
        else if (column->is_coloured)
            print_styled(&table->terminal,
                         (int)record_number(row->record, FIELD_SEVERITY,
                                            record_has(row->record, FIELD_REASON)),
                         cell);
        else
            buffer_add_text(&unwritten, cell);
        blanks = GAP + (is_number ? 0 : padding);
    }
    buffer_add_byte(&unwritten, '\n');
}

static void find_places(struct table *table)
{
    for (size_t i = 1; i <= table->row_count; i++) {
        const char *place = record_place(table->rows[i].record);
        bool is_new = !text_same(place, table->last_place);
        table->is_fleet = table->is_fleet || (is_new && table->last_place != NULL);
        table->rows[i].place = is_new || i == 1 ? place : NULL;
        table->rows[i].is_summed_up = false;
        text_replace(&table->last_place, place);
    }
}

static void sum_up_healthy_clusters(struct table *table)
{
    for (size_t first = 1, end = 1; first <= table->row_count; first = end) {
        uint64_t healthy = 0;
        do {
            const struct record *record = table->rows[end].record;
            healthy |= BIT(record_is(record, FIELD_SEVERITY, SEVERITY_OK)
                               ? aggregator_index(record->aggregator)
                               : AGGREGATOR_COUNT);
        } while (++end <= table->row_count && table->rows[end].place == NULL);
        for (size_t row = first; row < end; row++)
            table->rows[row].is_summed_up = healthy == BIT(AGGREGATOR_COUNT) - 1;
    }
}

void table_print(struct output *output)
{
    struct table *table = output->rows;
    size_t mark = scratch_mark();
    buffer_add_text(&unwritten, table->last_place != NULL ? "\n" : "");
    find_places(table);
    bool names_places = output_is_view(output) && table->is_fleet;
    if (names_places && output->view->sums_up_healthy)
        sum_up_healthy_clusters(table);
    fit(table, !output_is_view(output));
    if (output->notes.count + output->remarks.count > 0 &&
        record_is(table->rows[1].record, FIELD_ASSUMED, true))
        output_remark(
            output,
            "Intervals and cutoffs are assumed to be Ambari's; give -c to read the real ones");
    for (struct row *row = table->rows; row <= table->rows + table->row_count; row++) {
        if (names_places && row->place != NULL)
            buffer_format(&unwritten, "# %s%s\n", terminal_text(row->place),
                          row->is_summed_up ? ": all ok" : "");
        if (!row->is_summed_up && table->widths[0] > 0)
            print_row(table, row);
        free(row->record);
    }
    table->row_count = 0;
    print_sentences(output, names_places);
    scratch_release(mark);
}
