/* How we prove to ZooKeeper who we are. */
#include "files.h"
#include "settings.h"

enum { AUTH_FILE_MAX = 4096 };

/* The one line of the file. Blanks may be part of a password, so only line ends are cut. */
static char *only_line(struct buffer *contents)
{
    char *text = buffer_text(contents) + byte_order_mark(contents->bytes, contents->length);
    text += strspn(text, "\r\n");
    char *end = text + strcspn(text, "\r\n");
    bool alone = end[strspn(end, "\r\n \t")] == '\0';
    *end = '\0';
    return alone ? text : NULL;
}

static const char *digest_of(const struct options *options)
{
    const char *path = option_value(options, OPTION_AUTH_FILE);
    if (path == NULL)
        return NULL;
    /* The messages leave the path out, since it may be the secret itself, given by mistake. */
    struct buffer contents = {0};
    int error = file_load(path, AUTH_FILE_MAX, &contents);
    if (error != 0)
        die(STATUS_USAGE, "%s: cannot read the file: %s; name a file that holds user:password",
            option_origin(options, OPTION_AUTH_FILE), strerror(error));
    const char *line = only_line(&contents);
    if (line == NULL || *line == ':' || strchr(line, ':') == NULL)
        die(STATUS_USAGE, "%s: the file is not one line of user:password; correct it",
            option_origin(options, OPTION_AUTH_FILE));
    line = text_keep(line);
    buffer_free(&contents);
    return line;
}

/* A record can name any host, and the collector's identity is only for the collector's ensemble. */
static const struct site *site_with_ensemble(struct settings *settings, const char *hosts)
{
    for (struct site *site = settings->sites; site < settings->sites + settings->site_count;
         site++) {
        site_load(site);
        if (site->zk.text != NULL && ensemble_covers(site->zk.text, hosts))
            return site;
    }
    return NULL;
}

/* Hadoop's _HOST is the name that Ambari has for this host, which need not be the resolver's. */
static const char *with_host(const char *principal, const struct site *site)
{
    const char *mark = principal != NULL ? strstr(principal, "/_HOST") : NULL;
    const char *host = mark != NULL ? site_script_value(site, "AMS_INSTANCE_NAME=") : NULL;
    if (host == NULL)
        return principal;
    return scratch_format("%.*s/%s%s", (int)(mark - principal), principal, text_lower(host),
                          mark + strlen("/_HOST"));
}

static struct kerberos kerberos_for(void *context, const char *hosts)
{
    struct settings *settings = context;
    const struct site *site = site_with_ensemble(settings, hosts);
    struct kerberos who = {.service = option_value(settings->options, OPTION_ZK_SERVICE),
                           .keytab = option_value(settings->options, OPTION_KEYTAB),
                           .principal = option_value(settings->options, OPTION_PRINCIPAL)};
    if (who.service == NULL && site != NULL)
        who.service = site_script_value(site, "-Dzookeeper.sasl.client.username=");
    if (who.service == NULL)
        who.service = "zookeeper";
    if (site == NULL)
        return who;
    const char *keytab = site_hbase_value(site, "hbase.myclient.keytab", NULL);
    const char *own = site_hbase_value(site, "hbase.myclient.principal", NULL);
    /* A principal of another user is not in the collector's keytab, and needs the user's ticket. */
    bool is_own_user = who.principal == NULL ||
                       (own != NULL && strncmp(who.principal, own, strcspn(own, "/@") + 1) == 0);
    if (who.keytab == NULL && keytab != NULL && is_own_user && file_is_readable(keytab)) {
        who.keytab = keytab;
        if (who.principal == NULL)
            who.principal = own;
    }
    who.principal = with_host(who.principal, site);
    return who;
}

struct zk_settings settings_for_zk(struct settings *settings)
{
    return (struct zk_settings){
        .timeout = settings->timeout,
        .digest = digest_of(settings->options),
        .kerberos_for = kerberos_for,
        .context = settings,
    };
}
