/* The steps that the tools are made of. ckpt-status runs the same ones as the pipe. */
#pragma once

#include "output.h"

#include <poll.h>

/* tool.c */

/* Handles --help and its kin, and dies on misuse. Returns the operands, which end in NULL. */
char **tool_start(const struct manual *manual, int argc, char **argv);

/* input.c: the records that the operands name or, with none, those on standard input. */

enum operand_form { NAMES, NAMES_OR_ALL, NAMES_WITH_TIMES };
enum arrival { ARRIVED, PAUSED, ENDED };

/* `settings_needed` is for settings_complete(). */
void input_open(const struct manual *manual, char **words, enum operand_form word_form,
                unsigned settings_needed);
/* A record lasts until the next call. A bad one is reported and passed over. */
bool input_next(struct record *record);
enum arrival input_poll(struct record *record); /* the same, but never waits */
/* The first thing that was wrong with the input, or NULL. */
const char *input_failure(void);

/* reader.c: the lines of standard input, whatever ends them. */

/* The line is the caller's to change until the next call. ENDED may come with a fault. */
enum arrival reader_poll(char **line, struct fault *fault);
size_t reader_line_number(void);

/* idle.c */

typedef void waiter(struct pollfd *descriptors, size_t count, int limit);

/* Flushes the output, and waits once. Exits on a signal, or when nobody reads the output. */
void idle(bool for_input, waiter *wait);
waiter plain_wait;

/* lookup.c */

/* The input's records in order, with ZooKeeper's answers. With --watch, again at each change. */
bool lookup_next(struct record *record);

/* fallback.c */

void fall_back(struct record *record, bool trust);
/* Says the record's error on standard error, if it has one. */
void explain_reading(const struct record *record);

/* cycle.c */

void add_window(struct record *record);
/* Prints a record for each window that add_window() found this one to be behind by. */
void output_each_window(const struct record *record);

/* plan.c: ckpt-set. Refusals and failures are reported, and raise the status. */

void plan_start(void);
/* False with --shift and --delete, which take only names. */
bool plan_needs_values(void);
void plan_add(const struct record *record);
/* Writes only if every check of every record passes. */
void plan_carry_out(void);
/* The records that were written, in input order, each with its new window. */
bool plan_next_written(struct record *record);
/* Says what was refused and what to watch out for, and gives the exit status. */
int plan_finish(void);
