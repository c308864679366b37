/*
 * ckpt-mend's work: it becomes the collector's user, puts the statements in order, and runs them.
 */
#include "files.h"
#include "mend-run.h"

#include <errno.h>
#include <unistd.h>

/* Ambari limits one statement to five minutes. */
enum { USUAL_TIMEOUT = 10 * MINUTE };

struct mend *mend_open(struct fill *fill, const struct options *options)
{
    struct mend *mend = allocate(1, sizeof *mend);
    mend->fill = fill;
    mend->timeout = option_timeout(options, OPTION_STATEMENT_TIMEOUT, USUAL_TIMEOUT);
    mend->is_dry_run = option_is_on(options, OPTION_DRY_RUN);
    mend->tells = progress_open() || mend->is_dry_run;
    const char *log = site_log_file(fill->site);
    if (log == NULL && !mend->is_dry_run)
        die(STATUS_USAGE,
            "%s is not the config of this host's collector; run this on that collector's host",
            fill->site->path);
    mend->directory = log != NULL ? text_keep(path_directory(path_absolute(log))) : NULL;
    struct account owner;
    if (geteuid() != 0 || mend->is_dry_run || !site_owner(fill->site, &owner))
        return mend;
    int error = become(owner);
    if (error != 0)
        die(STATUS_STORE,
            "cannot become the collector's user, %" PRIu32 ": %s; run this as that user",
            owner.user, strerror(error));
    return mend;
}

/*
 * Raw metrics expire first, so the minutes go first. A daily statement that fails costs them
 * nothing.
 */
static int compare_statements(const void *first, const void *second)
{
    const struct statement *one = first;
    const struct statement *other = second;
    if (one->aggregator == other->aggregator)
        return compare_numbers(one->start, other->start);
    if (one->aggregator->interval_seconds == other->aggregator->interval_seconds)
        return one->aggregator < other->aggregator ? -1 : 1;
    return compare_numbers(one->aggregator->interval_seconds, other->aggregator->interval_seconds);
}

static void list_statements(struct mend *mend)
{
    plans_complete(mend->fill, clock_now());
    for (size_t i = 0; i < AGGREGATOR_COUNT; i++) {
        const struct runs *runs = &mend->fill->plans[i].of[FILLABLE_YES];
        for (size_t j = 0; j < runs->count; j++) {
            const struct run *run = &runs->items[j];
            for (int64_t start = run->start; start < run->end; start += run->interval)
                array_add(mend->statements, mend->count,
                          (struct statement){.aggregator = &aggregators[i],
                                             .start = start,
                                             .end = start + run->interval});
        }
    }
    if (mend->count > 0)
        qsort(mend->statements, mend->count, sizeof *mend->statements, compare_statements);
}

static void die_unless_written(int error, const char *path)
{
    if (error != 0)
        die(STATUS_STORE, "cannot write %s: %s; %s, and run this again", path, strerror(error),
            error == EACCES ? "be root or the collector's user, who has to own that folder"
                            : "repair that");
}

/*
 * Another run that is still at work is no failure to send mail about, but it is no success either.
 */
static void lock_or_exit(struct mend *mend)
{
    const char *path = path_join(mend->directory, LOCK_FILE_NAME);
    int error = file_lock(path, &mend->lock);
    if (error == EWOULDBLOCK) {
        if (mend->tells)
            sentence_print("Another ckpt-mend is at work. Run this again when it has ended.");
        status_raise(STATUS_ATTENTION);
        program_exit();
    }
    die_unless_written(error, path);
}

static void write_files(const struct mend *mend)
{
    struct buffer sql = {0};
    const char *output_path = path_join(mend->directory, OUTPUT_FILE_NAME);
    die_unless_written(file_replace(output_path, &sql), output_path);
    size_t mark = scratch_mark();
    for (size_t i = 0; i < mend->count; i++, scratch_release(mark)) {
        const struct statement *statement = &mend->statements[i];
        const struct fill_plan *plan = &mend->fill->plans[aggregator_index(statement->aggregator)];
        buffer_format(&sql, "%s;\n",
                      statement_for(&plan->rule, mend->fill->version, statement->start));
    }
    const char *sql_path = path_join(mend->directory, SQL_FILE_NAME);
    die_unless_written(file_replace(sql_path, &sql), sql_path);
    buffer_free(&sql);
}

void mend_carry_out(struct mend *mend)
{
    const char *failure = NULL;
    list_statements(mend);
    if (mend->count > 0 && !mend->is_dry_run) {
        if (getuid() == 0 || geteuid() == 0)
            die(STATUS_USAGE,
                "%s does not show who the collector's user is, and Java is never run as root; run "
                "this as that user",
                mend->fill->site->path);
        lock_or_exit(mend);
        write_files(mend);
        failure = run_statements(mend);
    }
    if (mend->tells)
        tell_outcome(mend);
    if (failure != NULL)
        die_with(STATUS_STORE, failure);
}
