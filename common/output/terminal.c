/* Colour and sentences for people. */
#include "output-private.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDTH_LEAST = 20, WIDTH_USUAL = 100, WIDTH_MOST = 120 };

#define COMMAND_INDENT "    "

struct terminal terminal_of_output(void)
{
    struct winsize size = {0};
    const char *no_colour = getenv("NO_COLOR");
    bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    const char *columns = getenv("COLUMNS");
    int64_t width = 0;
    if (columns == NULL || !integer_parse(columns, strlen(columns), &width) || width <= 0)
        width = size.ws_col > 0 ? size.ws_col : WIDTH_USUAL;
    return (struct terminal){
        .width = (size_t)larger(smaller(width, WIDTH_MOST), WIDTH_LEAST),
        .has_colour = is_terminal && (no_colour == NULL || *no_colour == '\0') &&
                      !text_same(getenv("TERM"), "dumb"),
    };
}

void print_styled(const struct terminal *terminal, int style, const char *text)
{
    static const int codes[] = {[SEVERITY_OK] = 32,
                                [SEVERITY_WARNING] = 33,
                                [SEVERITY_CRITICAL] = 31,
                                [SEVERITY_UNKNOWN] = 35,
                                [STYLE_HEADING] = 1};
    buffer_add_text(&unwritten, terminal->has_colour
                                    ? scratch_format("\033[%dm%s\033[0m", codes[style], text)
                                    : text);
}

void print_wrapped(const char *text, const char *separator, const char *line_break, size_t column,
                   size_t width)
{
    size_t indent = strlen(strchr(line_break, '\n') + 1);
    for (bool is_first = true; text != NULL; is_first = false) {
        const char *end = strstr(text, separator);
        size_t length = end != NULL ? (size_t)(end - text) : strlen(text);
        bool fits = column + strlen(separator) + length <= width;
        if (!is_first) {
            buffer_add_text(&unwritten, fits ? separator : line_break);
            column = fits ? column + strlen(separator) : indent;
        }
        column += length;
        buffer_add(&unwritten, text, length);
        text = end != NULL ? end + strlen(separator) : NULL;
    }
    buffer_add_byte(&unwritten, '\n');
}

const char *terminal_text(const char *text)
{
    struct buffer safe = {0};
    escape(&safe, text, ESCAPE_TERMINAL);
    return buffer_to_scratch(&safe);
}

static void print_notes(const struct terminal *terminal, struct notes *notes, bool with_places)
{
    size_t mark = scratch_mark();
    for (size_t i = 0; i < notes->count; i++, scratch_release(mark)) {
        struct advice advice = note_spelled_out(&notes->items[i], with_places);
        const char *ending = advice.command != NULL ? ", by running:" : ".";
        print_wrapped(terminal_text(scratch_format("%s%s", advice.sentence, ending)), " ", "\n  ",
                      0, terminal->width);
        if (advice.command == NULL)
            continue;
        /* A shell reads on after a line that ends in a pipe sign. */
        buffer_add_text(&unwritten, COMMAND_INDENT);
        print_wrapped(terminal_text(advice.command), " | ", " |\n  " COMMAND_INDENT,
                      strlen(COMMAND_INDENT), terminal->width - strlen(" |"));
    }
    notes_free(notes);
}

void print_sentences(struct output *output, bool with_places)
{
    if (output->notes.count + output->remarks.count == 0)
        return;
    struct terminal terminal = terminal_of_output();
    buffer_add_byte(&unwritten, '\n');
    print_notes(&terminal, &output->notes, with_places);
    print_notes(&terminal, &output->remarks, false);
}
