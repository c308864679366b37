/* Running Phoenix's runner: it prints a count as each statement ends, and stops at an error. */
#include "files.h"
#include "fills.h"
#include "mend-run.h"

enum {
    LINE_KEPT = 1000,
    CAUSE_SHOWN = 300,
    OUTPUT_MOST = 16 << 20, /* with HBase stopped, it prints a tenth of this before it gives up */
};

struct watch {
    struct mend *mend;
    struct child child;
    struct buffer lines[CHANNEL_COUNT]; /* the line that each is in the middle of */
    int64_t began;                      /* the statement that is now at work began no earlier */
    int64_t deadline;                   /* on the steady clock */
    char *exception, *last_line;
    const char *output_path;
    size_t output_length;
    char *disk_failure;
};

/* The metrics matter more than our files, so the statements go on, and the run fails at its end. */
static void note_write(struct watch *watch, int error, const char *name)
{
    if (error != 0 && watch->disk_failure == NULL)
        watch->disk_failure =
            text_keep(scratch_format("cannot write %s: %s; repair that, and run this again",
                                     path_join(watch->mend->directory, name), strerror(error)));
}

static void take_count(struct watch *watch, int64_t rows)
{
    struct mend *mend = watch->mend;
    struct statement *statement = &mend->statements[mend->ended++];
    const struct fill_plan *plan = &mend->fill->plans[aggregator_index(statement->aggregator)];
    statement->rows = rows;
    clock_tick();
    struct write fill = {
        .start = statement->start,
        .end = statement->end,
        .began = watch->began,
        .ended = clock_now(),
        .clock_was = mend->fill->clock_was,
        .is_fill = true,
        .is_empty = rows == 0,
    };
    /* A statement whose time ran out while it waited writes nothing, and has filled nothing. */
    if (rows > 0 || fill.ended <= fillable_until(&plan->rule, fill.start))
        note_write(watch, fills_append(mend->directory, statement->aggregator, fill),
                   FILLS_FILE_NAME);
    watch->began = fill.ended;
    watch->deadline = clock_steady() + mend->timeout;
    tell_progress(mend);
}

/* A good run prints harmless exceptions too, so the cause of a failure is the last one. */
static void take_line(struct watch *watch, enum channel channel, char *line)
{
    int64_t rows = 0;
    bool is_cause = false;
    line = text_trim(line);
    if (channel == CHILD_OUTPUT && runner_count_parse(line, &rows)) {
        if (watch->mend->ended < watch->mend->count)
            take_count(watch, rows);
        return;
    }
    const char *exception = log_line_exception(line, strlen(line), &is_cause);
    if (exception != NULL)
        text_replace(&watch->exception, exception);
    if (*line != '\0')
        text_replace(&watch->last_line, line);
}

static void take_output(void *context, enum channel channel, const char *bytes, size_t length)
{
    struct watch *watch = context;
    struct buffer *line = &watch->lines[channel];
    size_t mark = scratch_mark();
    if (watch->output_length < OUTPUT_MOST)
        note_write(watch, file_append(watch->output_path, bytes, length), OUTPUT_FILE_NAME);
    watch->output_length += length;
    for (size_t i = 0; i < length; i++, scratch_release(mark)) {
        if (bytes[i] == '\n') {
            take_line(watch, channel, buffer_text(line));
            line->length = 0;
        } else if (line->length < LINE_KEPT) {
            buffer_add_byte(line, bytes[i]);
        }
    }
}

/* How the runner failed, or NULL if it did not. */
static const char *how_it_failed(const struct watch *watch)
{
    const struct child *child = &watch->child;
    const char *cause = watch->exception != NULL ? watch->exception : watch->last_line;
    if (!child->has_exited && watch->exception != NULL)
        return scratch_format(
            "finished no statement for %s, and was ended; its last exception was %.*s",
            readable_duration(watch->mend->timeout), CAUSE_SHOWN, cause);
    if (!child->has_exited)
        return scratch_format("finished no statement for %s, and was ended",
                              readable_duration(watch->mend->timeout));
    if (child->signal != 0)
        return scratch_format("was killed by signal %d", child->signal);
    if (child->status != 0 && cause != NULL)
        return scratch_format("failed: %.*s", CAUSE_SHOWN, cause);
    if (child->status != 0)
        return scratch_format("failed with status %d", child->status);
    return watch->mend->ended < watch->mend->count ? "ended before its last statement" : NULL;
}

static const char *failure_of(const struct watch *watch)
{
    const char *how = how_it_failed(watch);
    if (how == NULL)
        return watch->disk_failure != NULL ? scratch_format("%s", watch->disk_failure) : NULL;
    if (watch->disk_failure != NULL)
        report(STATUS_STORE, "%s", watch->disk_failure);
    report(STATUS_STORE, "Phoenix's runner %s", how);
    return scratch_format(
        "%zu of %s ended, and the next run does the rest; the runner's output is in %s",
        watch->mend->ended, readable_count((int64_t)watch->mend->count, "statement"),
        watch->output_path);
}

const char *run_statements(struct mend *mend)
{
    const char *address = site_phoenix_address(mend->fill->site);
    if (address == NULL)
        die(STATUS_USAGE,
            "there is no usable hbase.zookeeper.quorum in an hbase-site.xml beside %s; give the "
            "collector's own config",
            mend->fill->site->path);
    struct runner_command command =
        site_runner(mend->fill->site, address, path_join(mend->directory, SQL_FILE_NAME));
    clock_tick();
    struct watch watch = {
        .mend = mend,
        .began = clock_now(),
        .deadline = clock_steady() + mend->timeout,
        .output_path = path_join(mend->directory, OUTPUT_FILE_NAME),
    };
    int error = child_start(&watch.child, command.words, mend->directory, mend->lock);
    if (error != 0)
        die(STATUS_STORE, "cannot run %s: %s; check JAVA_HOME in ams-env.sh", command.words[0],
            strerror(error));
    tell_progress(mend);
    while (!signals_pending() && clock_steady() < watch.deadline &&
           child_read(&watch.child, watch.deadline, take_output, &watch))
        continue;
    child_finish(&watch.child);
    progress_show("");
    const char *failure = signals_pending() ? NULL : failure_of(&watch);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        buffer_free(&watch.lines[channel]);
    free(watch.exception);
    free(watch.last_line);
    free(watch.disk_failure);
    return failure;
}
