/* A file of SQL for Phoenix. */
#include "output-private.h"

static void close_script(void *context)
{
    (void)context;
    if (program_failure() != NULL)
        writer_end_with("-- This file is incomplete: ", " failed.\n");
    writer_close();
}

void sql_open(void)
{
    program_on_exit(close_script, NULL);
}

void sql_comment(const char *text)
{
    buffer_add_text(&unwritten, "-- ");
    escape(&unwritten, text, ESCAPE_TERMINAL);
    buffer_add_byte(&unwritten, '\n');
}

void sql_statement(const char *statement)
{
    buffer_format(&unwritten, "%s;\n", statement);
    writer_spill();
}
