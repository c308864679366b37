/* The records that the operands name or, with none, those on standard input. */
#pragma once

#include "health.h"

#include <poll.h>

enum arrival { ARRIVED, PAUSED, ENDED };

/* reader.c: the lines of standard input, whatever ends them. It starts zeroed. */

struct reader {
    char *bytes;
    size_t start, end; /* of what is not yet handed out */
    size_t line_number;
    bool at_end;
    bool after_return;  /* the last byte read was a CR, so an LF may follow */
    bool line_was_open; /* the last line had no line end */
};

/* The line is the caller's to change until the next call. ENDED may come with a fault. */
enum arrival reader_poll(struct reader *reader, char **line, struct fault *fault);

/* input.c */

/* In place of a set of needs, this leaves each record as it came, with no settings filled in. */
#define AS_GIVEN UINT64_MAX

struct input {
    struct settings *settings;
    struct output *output;
    enum operand_form form;
    uint64_t needs;
    char **first_operand, **operands;
    size_t operand_site; /* with several configs, the operands are read once for each */

    struct reader reader;
    struct parser parser;
    bool reading_lines, had_lines;
    size_t bad_lines;
    bool may_be_cut; /* its only line may be a truncated backup */

    /* One operand or line can stand for seven aggregators, and for several sites. */
    struct record given;
    size_t next_aggregator, next_site, end_site;
    struct tag *tags;

    bool is_meant_empty; /* an earlier tool said that it had nothing to report */
    bool had_records, had_fault, has_ended;
};

/* `needs` is for settings_complete(). */
void input_open(struct input *input, struct settings *settings, struct output *output,
                const struct manual *manual, enum operand_form form, uint64_t needs);
/* A record lasts until the next call. A bad one is reported and passed over. */
bool input_next(struct input *input, struct record *record);
enum arrival input_poll(struct input *input, struct record *record); /* never waits */

typedef void waiter(void *context, struct pollfd *descriptors, size_t count, int limit);

/* Flushes, and waits once, by `wait` or else poll(). Exits on a signal, or if nobody reads us. */
void input_idle(struct input *input, bool for_input, waiter *wait, void *context);

/* What input.c shares with lines.c and operands.c. */

void input_reject(struct input *input, const char *message);
void reject_line(struct input *input, const char *problem);
bool next_from_operands(struct input *input, struct record *record, struct fault *fault);
enum arrival next_from_lines(struct input *input, struct record *record);
