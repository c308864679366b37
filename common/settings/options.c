/* Every tool's options, in the one table behind getopt, --help and completion. */
#include "files.h"
#include "settings.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>

enum { DEFAULT_TIMEOUT = 5 * SECOND, AUTH_FILE_MAX = 4096, FIRST_LONG_CODE = 256 };

static const char *const formats[] = {
    [FORMAT_RECORDS] = "records", [FORMAT_TABLE] = "table", [FORMAT_JSON] = "json", NULL};

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_WATCH] = {0, "watch", NULL, "stay, and print a record again whenever it changes"},
    [OPTION_TRUST] = {0, "trust", NULL, "take the file as the truth, as for a migration"},
    [OPTION_EACH] = {0, "each", NULL, "one record for each window up to now, with its fate"},
    [OPTION_SHIFT] = {0, "shift", "DURATION", "move the stored value, as in -10m"},
    [OPTION_DELETE] = {0, "delete", NULL, "remove the checkpoint"},
    [OPTION_EXPECT] = {0, "expect", "TIME", "write only over this value; -1 for none"},
    [OPTION_STORE] = {0, "store", "STORE", "write to this store: zk or file", NULL, store_words},
    [OPTION_CREATE] = {0, "create", NULL, "build what the Helix root lacks, in the same write"},
    [OPTION_DRY_RUN] = {'n', "dry-run", NULL, "check and print, but write nothing"},
    [OPTION_FORCE] = {'f', "force", NULL, "write even where a guard objects"},
    [OPTION_GRACE] = {0, "grace", "DURATION", "lag allowed past two intervals (one, up to 15m)"},
    [OPTION_PROMETHEUS] = {0, "prometheus", NULL, "print metrics for the textfile collector"},
    [OPTION_REQUIRE] = {'e', "require", NULL, "exit with 1 where there is no checkpoint"},
    [OPTION_FIELDS] = {'o', "fields", "FIELDS", "print only these values, as in name,lag"},
    [OPTION_FORMAT] = {0, "format", "FORMAT", "records, table (on a terminal) or json", NULL,
                       formats},
    [OPTION_CONFIG] = {'c', "config", "FILE", "ams-site.xml, or its folder", "CKPT_CONFIG"},
    [OPTION_ZK] = {'z', "zk", "HOSTS", "HOST[:PORT],...[/CHROOT]", "CKPT_ZK"},
    [OPTION_DIR] = {'d', "dir", "DIR", "the directory of checkpoint files", "CKPT_DIR"},
    [OPTION_CLUSTER] = {0, "cluster", "NAME", "the Helix cluster", "CKPT_CLUSTER"},
    [OPTION_TIMEOUT] = {'t', "timeout", "DURATION", "for all ZooKeeper work; 5s", "CKPT_TIMEOUT"},
    [OPTION_NOW] = {0, "now", "TIME", "use this in place of the clock", "CKPT_NOW"},
    [OPTION_AUTH_FILE] = {0, "auth-file", "FILE", "user:password, for digest auth",
                          "CKPT_AUTH_FILE"},
    [OPTION_COMPLETE] = {0, "complete", NULL, "list words for a shell's completion"},
    [OPTION_HELP] = {'h', "help", NULL, "print this help"},
    [OPTION_VERSION] = {'V', "version", NULL, "print the version"},
};

static const char *given[OPTION_COUNT];

void die_of_misuse(const char *format, ...)
{
    struct fault fault;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.text, sizeof fault.text, format, arguments);
    va_end(arguments);
    die(STATUS_USAGE, "%s; see %s --help", fault.text, program_name);
}

static int code_of(enum option_id id)
{
    return option_specs[id].letter != 0 ? option_specs[id].letter : FIRST_LONG_CODE + (int)id;
}

static enum option_id id_of(int code)
{
    enum option_id id = 0;
    while (id < OPTION_COUNT && code_of(id) != code)
        id++;
    return id;
}

static void take(int code, uint32_t accepted, const char *word)
{
    enum option_id id = id_of(code == '?' || code == ':' ? optopt : code);
    if (code == '?' && optopt >= '0' && optopt <= '9')
        die_of_misuse("unknown option -%c: write a past time like now-1h, and put -- before -1",
                      optopt);
    if (id == OPTION_COUNT || (accepted & BIT(id)) == 0)
        die_of_misuse("unknown option %.80s", optopt != 0 ? scratch_format("-%c", optopt) : word);
    const struct option_spec *spec = &option_specs[id];
    if (code == '?')
        die_of_misuse("--%s takes no value", spec->name);
    /* An empty value is most often a variable that was never set. */
    if (code == ':' || (spec->argument != NULL && *optarg == '\0'))
        die_of_misuse("--%s needs its %s", spec->name, spec->argument);
    given[id] = spec->argument != NULL ? optarg : "";
}

char **options_parse(uint32_t accepted, int argc, char **argv)
{
    struct option longs[OPTION_COUNT + 1] = {0};
    char shorts[2 * OPTION_COUNT + 2] = ":";
    struct option *next_long = longs;
    char *next_short = shorts + 1;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        if ((accepted & BIT(id)) == 0)
            continue;
        *next_long++ = (struct option){spec->name, spec->argument != NULL, NULL, code_of(id)};
        if (spec->letter != 0)
            *next_short++ = spec->letter;
        if (spec->letter != 0 && spec->argument != NULL)
            *next_short++ = ':';
    }
    for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1;)
        take(code, accepted, argv[optind - 1]);
    return argv + optind;
}

const char *option_given(enum option_id id)
{
    return given[id];
}

const char *option_ambient(enum option_id id)
{
    const char *value =
        option_specs[id].variable != NULL ? getenv(option_specs[id].variable) : NULL;
    return value != NULL && *value != '\0' ? value : NULL;
}

const char *option_value(enum option_id id)
{
    return given[id] != NULL ? given[id] : option_ambient(id);
}

const char *option_origin(enum option_id id)
{
    return given[id] != NULL ? scratch_format("--%s", option_specs[id].name)
                             : option_specs[id].variable;
}

int option_choice(enum option_id id, int missing)
{
    const char *const *choices = option_specs[id].choices;
    int choice = given[id] != NULL ? word_find(choices, given[id]) : missing;
    if (given[id] != NULL && choice < 0)
        die(STATUS_USAGE, "%s: unknown value '%.80s'; give %s", option_origin(id), given[id],
            words_listed(choices));
    return choice;
}

int64_t option_duration(enum option_id id, int64_t missing)
{
    struct fault fault;
    int64_t duration = missing;
    const char *text = option_value(id);
    if (text != NULL && !duration_parse(text, &duration, &fault))
        die(STATUS_USAGE, "%s: %s", option_origin(id), fault.text);
    return duration;
}

int64_t option_time(enum option_id id, int64_t missing)
{
    struct fault fault;
    int64_t time = missing;
    const char *text = option_value(id);
    if (text != NULL &&
        !time_parse(text_trim(scratch_format("%s", text)), clock_now(), &time, &fault))
        die(STATUS_USAGE, "%s: %s", option_origin(id), fault.text);
    return time;
}

int64_t option_timeout(void)
{
    static int64_t timeout;
    if (timeout == 0)
        timeout = option_duration(OPTION_TIMEOUT, DEFAULT_TIMEOUT);
    if (timeout <= 0 || timeout > DAY)
        die(STATUS_USAGE, "%s: out of range; give from 1ms to 1d", option_origin(OPTION_TIMEOUT));
    return timeout;
}

/* The one line of the file. Blanks may be part of a password, so only line ends are cut. */
static char *only_line(char *text)
{
    text += text_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    text += strspn(text, "\r\n");
    char *end = text + strcspn(text, "\r\n");
    bool alone = end[strspn(end, "\r\n \t")] == '\0';
    *end = '\0';
    return alone ? text : NULL;
}

const char *option_credentials(void)
{
    static struct buffer contents;
    static const char *credentials;
    const char *path = credentials == NULL ? option_value(OPTION_AUTH_FILE) : NULL;
    if (path == NULL)
        return credentials;
    /* The path is not quoted: it may be the secret itself, given by mistake. */
    int error = file_load(path, AUTH_FILE_MAX, &contents);
    if (error != 0)
        die(STATUS_USAGE, "%s: cannot read the file: %s; name a file that holds user:password",
            option_origin(OPTION_AUTH_FILE), strerror(error));
    credentials = only_line(buffer_text(&contents));
    if (credentials == NULL || *credentials == ':' || strchr(credentials, ':') == NULL)
        die(STATUS_USAGE, "%s: the file is not one line of user:password; correct it",
            option_origin(OPTION_AUTH_FILE));
    return credentials;
}
