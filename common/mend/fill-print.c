/* The mend file: what it fills and leaves out, the command that runs it, and its statements. */
#include "files.h"
#include "fill.h"

#include <unistd.h>

/* The file is usually saved unseen, so what matters is also said on standard error. */
static void tell(const char *comment, const char *message)
{
    sql_comment(comment);
    if (!isatty(STDOUT_FILENO))
        report(STATUS_OK, "%s", message);
}

static void tell_left_out(const struct fill_plan *plan, struct runs *runs, const char *why)
{
    runs_sort(runs);
    if (runs->count == 0)
        return;
    const char *windows = windows_in_words(plan->rule.aggregator, runs);
    tell(scratch_format("Leaves out %s: %s.", windows, why),
         scratch_format("left out %s: %s", windows, why));
}

static void tell_filled(struct fill_plan *plan)
{
    struct runs *voids = &plan->of[FILLABLE_NO_INPUT];
    const char *windows = windows_in_words(plan->rule.aggregator, &plan->of[FILLABLE_YES]);
    runs_sort(voids);
    if (voids->count == 0)
        sql_comment(scratch_format("Fills %s.", windows));
    else
        sql_comment(scratch_format("Tries %s; %" PRId64 " of them will stay empty, as %s.", windows,
                                   runs_count_windows(voids),
                                   fillable_specs[FILLABLE_NO_INPUT].why_not));
}

static void print_summary(struct fill_plan *plan)
{
    if (plan->of[FILLABLE_YES].count > 0)
        tell_filled(plan);
    for (enum fillable why = 0; why < FILLABLE_COUNT; why++)
        if (!fillable_specs[why].gets_statement)
            tell_left_out(plan, &plan->of[why], fillable_specs[why].why_not);
    tell_left_out(plan, &plan->passed_over,
                  "their fate is unknown; add the missing logs, or --all");
    if (plan->passed_over.count > 0)
        status_raise(STATUS_ATTENTION);
}

/*
 * The collector's user chooses what that Java does, so even root's shell must not run it as root.
 */
static const char *as_collectors_user(struct site *site)
{
    struct account owner;
    if (site_log_file(site) == NULL || !site_owner(site, &owner))
        return "runuser -u ams --";
    /* Only root may set the groups. */
    if (geteuid() == owner.user)
        return scratch_format("setpriv --reuid %" PRIu32, owner.user);
    return scratch_format("setpriv --reuid %" PRIu32 " --regid %" PRIu32 " --clear-groups",
                          owner.user, owner.group);
}

/* Where standard output goes, if that is a file which Phoenix takes; or NULL. */
static const char *saved_file(void)
{
    const char *path = path_resolved("/proc/self/fd/1");
    if (path == NULL || !text_ends(path, ".sql") || !file_is_lasting(path))
        return NULL;
    const char *name = text_after_slash(path);
    return *name != '-' && text_same(file_identity(path), file_identity(name)) ? name : path;
}

static void print_command(struct site *site)
{
    const char *address = site_phoenix_address(site);
    const char *file = saved_file();
    struct runner_command runner = site_runner(
        site, address != NULL ? address : "QUORUM:PORT:PARENT", file != NULL ? file : "mend.sql");
    struct buffer words = {0};
    buffer_add_text(&words, as_collectors_user(site));
    for (const char **word = runner.words; *word != NULL; word++)
        buffer_add_item(&words, " ", shell_word(*word));
    const char *command = buffer_to_scratch(&words);
    const char *step = scratch_format(
        "%s where the collector's user can read it, and fill the holes on that host,%s by "
        "running:",
        file != NULL ? "keep this file" : "save this as mend.sql",
        address != NULL ? "" : " with the address from its hbase-site.xml,");
    sql_comment(scratch_format("Next, %s", step));
    tell(command, scratch_format("%s %s", step, command));
}

void fill_print(struct fill *fill)
{
    int64_t total = plans_complete(fill, clock_now());
    sql_open();
    sql_comment(scratch_format("%s of Ambari %s, from ckpt-sql.",
                               readable_count(total, "statement"),
                               option_specs[OPTION_AMBARI].choices[fill->version]));
    bool has_left_out = false;
    for (struct fill_plan *plan = fill->plans; plan < fill->plans + AGGREGATOR_COUNT; plan++) {
        print_summary(plan);
        has_left_out = has_left_out || plan->passed_over.count > 0;
    }
    if (total > 0)
        print_command(fill->site);
    else if (!has_left_out)
        sql_comment("There is nothing to fill.");
    size_t mark = scratch_mark();
    for (const struct fill_plan *plan = fill->plans; plan < fill->plans + AGGREGATOR_COUNT;
         plan++) {
        for (size_t i = 0; i < plan->of[FILLABLE_YES].count; i++) {
            struct run run = plan->of[FILLABLE_YES].items[i];
            for (; run.start < run.end && !signals_pending();
                 run.start += run.interval, scratch_release(mark))
                sql_statement(statement_for(&plan->rule, fill->version, run.start));
        }
    }
}
