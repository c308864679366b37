/* What the table of ckpt-log says about filling the holes. */
#include "log.h"

/* The step that follows ckpt-log in the pipe. */
struct cure {
    const char *tool, *options, *redirection;
    const char *what; /* it does */
};

/* This run of ckpt-log again, piped into the tool; or NULL where its input cannot be read twice. */
static const char *pipe_into(struct settings *settings, const struct site *site, const char *tool)
{
    const struct options *options = settings->options;
    const char *now = option_words(OPTION_NOW, options->given[OPTION_NOW]);
    bool can_repeat = !site->came_by_pipe;
    struct buffer command = {0};
    buffer_format(&command, "%s%s%s", command_with_config(settings, site, "ckpt-log"), now,
                  option_words(OPTION_FROM, options->given[OPTION_FROM]));
    for (char **operand = options->operands; *operand != NULL; operand++) {
        can_repeat = can_repeat && (file_is_lasting(*operand) || directory_exists(*operand));
        buffer_format(&command, " %s%s", **operand == '-' ? "./" : "", shell_word(*operand));
    }
    buffer_format(&command, " | %s%s", command_with_config(settings, site, tool), now);
    const char *text = buffer_to_scratch(&command);
    return can_repeat ? text : NULL;
}

/* Only on the collector's host can the statements be run. */
static struct cure cure_for(struct site *site, const struct losses *losses)
{
    if (site_log_file(site) != NULL && !site->lacks_log)
        return (struct cure){
            .tool = "ckpt-mend", .options = "", .redirection = "", .what = "fill the holes"};
    return (struct cure){
        .tool = "ckpt-sql",
        .options = losses->unknown > 0 ? " --all" : "",
        .redirection = " > mend.sql",
        .what = "get the SQL that fills the holes",
    };
}

static void advise_command(struct settings *settings, struct output *output,
                           const struct losses *losses)
{
    struct site *site = settings_only_site(settings);
    struct cure cure = cure_for(site, losses);
    const char *command = pipe_into(settings, site, cure.tool);
    const char *const *versions = option_specs[OPTION_AMBARI].choices;
    if (site->path == NULL)
        output_remark(output, "The settings are assumed to be Ambari's. For the command that fills "
                              "the holes, run this again with -c and the collector's ams-site");
    else if (command == NULL)
        output_remark(output, "To %s, run this again, and pipe it into %s%s with the same config",
                      cure.what, cure.tool, cure.options);
    else if (option_ambient(OPTION_AMBARI) != NULL || site_jar(site) != NULL)
        output_advise(output, (struct advice){scratch_format("Next, %s", cure.what),
                                              scratch_format("%s%s%s", command, cure.options,
                                                             cure.redirection)});
    else
        for (size_t i = 0; versions[i] != NULL; i++)
            output_advise(
                output, (struct advice){scratch_format("On Ambari %s, %s", versions[i], cure.what),
                                        scratch_format("%s%s --ambari %s%s", command, cure.options,
                                                       versions[i], cure.redirection)});
}

void advise_on_filling(const struct losses *losses, struct settings *settings,
                       struct output *output)
{
    int64_t others = losses->unknown + losses->filled;
    for (enum fillable why = 0; why < FILLABLE_COUNT; why++) {
        others += losses->dropped[why];
        if (why != FILLABLE_YES && losses->dropped[why] > 0)
            output_remark(output, "%s cannot be filled: %s",
                          readable_count(losses->dropped[why], "window"),
                          fillable_specs[why].why_not);
    }
    if (losses->unknown > 0)
        output_remark(output, "The fate of %s is unknown",
                      readable_count(losses->unknown, "window"));
    if (losses->to_fill > 0)
        advise_command(settings, output, losses);
    else if (program_failure() == NULL)
        output_remark(output, "%s",
                      others > 0 ? "There is no hole that can be filled from here"
                                 : "No window in that time was dropped");
}
