/* What ckpt-mend shows to a person. From cron, where there is no terminal, it shows nothing. */
#include "output-private.h"

#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static void close_sentences(void *context)
{
    (void)context;
    writer_close();
}

bool progress_open(void)
{
    program_on_exit(close_sentences, NULL);
    return isatty(STDOUT_FILENO);
}

void progress_show(const char *text)
{
    if (!isatty(STDOUT_FILENO) || text_same(getenv("TERM"), "dumb"))
        return;
    buffer_format(&unwritten, ERASE_LINE "%.*s", (int)terminal_of_output().width - 1, text);
    writer_flush();
}

void sentence_print(const char *sentence)
{
    print_wrapped(terminal_text(sentence), " ", "\n  ", 0, terminal_of_output().width);
    writer_flush();
}
