/* The one poll loop, over every ensemble. */
#include "zk-private.h"

#include <limits.h>

enum {
    OPEN_LINKS_MAX = 256, /* three hosts each stay under the usual 1024 descriptors */
    IDLE_LIMIT = 250,
    WATCH_RETRY = SECOND,
};

struct watched {
    struct link *link;
    struct server *server;
};

static struct link *links;
static int64_t waited;
static bool job_ended;

/* The descriptors of one turn, and whose they are. */
static struct pollfd *wanted;
static struct watched *owners;
static size_t wanted_count, wanted_room;

int64_t zk_clock(void)
{
    return waited;
}

void job_end(struct zk_job *job, enum zk_outcome outcome, const char *error)
{
    job->outcome = outcome;
    job->error = error != NULL ? text_keep(error) : NULL;
    job->progress->ended_at = waited;
    job_ended = true;
}

static void close_links(void)
{
    for (struct link *link = links; link != NULL; link = link->next)
        link_close(link);
}

static struct link *link_to(const char *hosts)
{
    static bool started;
    if (!started) {
        started = true;
        option_credentials();
        signals_defer();
        atexit(close_links);
    }
    struct link **slot = &links;
    while (*slot != NULL && strcmp((*slot)->hosts, hosts) != 0)
        slot = &(*slot)->next;
    if (*slot == NULL)
        *slot = link_new(hosts);
    return *slot;
}

/* A stream is not to wait out the timeout again for each batch of a dead ensemble's records. */
static bool failed_lately(const struct link *link)
{
    return link->failure != ZK_PENDING && waited < link->failed_at + option_timeout();
}

void zk_submit(struct zk_job *job, int64_t deadline)
{
    struct link *link = link_to(job->hosts);
    free(job->error);
    job->error = NULL;
    job->outcome = ZK_PENDING;
    *job->progress =
        (struct zk_progress){.link = link, .deadline = deadline, .results = job->progress->results};
    if (failed_lately(link) && !job->watch)
        job_end(job, link->failure, link->error);
    else
        link_add_job(link, job);
}

bool zk_job_outdated(const struct zk_job *job)
{
    if (job->outcome == ZK_ANSWERED)
        return job->progress->events_seen != job->progress->link->events;
    return job->outcome != ZK_PENDING && waited >= job->progress->ended_at + WATCH_RETRY;
}

static void want(struct pollfd descriptor, struct link *link, struct server *server)
{
    if (wanted_count == wanted_room) {
        wanted_room = wanted_room * 2 + 8;
        wanted = resize(wanted, wanted_room, sizeof *wanted);
        owners = resize(owners, wanted_room, sizeof *owners);
    }
    owners[wanted_count] = (struct watched){link, server};
    wanted[wanted_count++] = descriptor;
}

static void want_servers(struct link *link, int64_t *wake_at)
{
    for (struct server *server = link->servers; server < link->servers + link->server_count;
         server++) {
        struct pollfd descriptor;
        if (!server_busy(server))
            continue;
        int error = server_interest(server, &descriptor, wake_at);
        if (error == ZOK) {
            want(descriptor, link, server);
        } else {
            link_lost(link, server, error);
            *wake_at = 0;
        }
    }
}

/* An idle session takes one of the 60 connections that a server allows this host. */
static bool is_spent(const struct link *link, bool crowded, int64_t *wake_at)
{
    if (link->watched && link->failure != ZK_PENDING && waited < link->failed_at + WATCH_RETRY)
        *wake_at = smaller(*wake_at, link->failed_at + WATCH_RETRY);
    if (link->watched || link->first_job != NULL)
        return false;
    if (link->failure != ZK_PENDING)
        return !failed_lately(link);
    if (link->active == NULL)
        return link->session.client_id == 0;
    *wake_at = smaller(*wake_at, link->heard_at + IDLE_LIMIT);
    return crowded || waited >= link->heard_at + IDLE_LIMIT;
}

static void advance_links(int64_t *wake_at)
{
    size_t open = 0;
    for (struct link *link = links; link != NULL; link = link->next)
        open += link_has_sockets(link);
    bool crowded = open >= OPEN_LINKS_MAX;
    for (struct link **slot = &links; *slot != NULL;) {
        struct link *link = *slot;
        open -= link_has_sockets(link);
        link_advance(link, open < OPEN_LINKS_MAX, wake_at);
        if (is_spent(link, crowded, wake_at)) {
            *slot = link->next;
            link_free(link);
            *wake_at = 0;
            continue;
        }
        want_servers(link, wake_at);
        open += link_has_sockets(link);
        slot = &link->next;
    }
}

void zk_wait(struct pollfd *others, size_t other_count, int limit)
{
    int64_t wake_at = waited + (limit >= 0 ? limit : INT_MAX);
    wanted_count = 0;
    for (size_t i = 0; i < other_count; i++)
        want(others[i], NULL, NULL);
    advance_links(&wake_at);

    int64_t before = clock_steady();
    poll(wanted, wanted_count,
         job_ended || signals_pending() ? 0 : (int)larger(wake_at - waited, 0));
    waited += clock_steady() - before;

    for (size_t i = 0; i < other_count; i++)
        others[i].revents = wanted[i].revents;
    /* A server's win or failure can end its neighbours' attempts before their turn. */
    for (size_t i = other_count; i < wanted_count; i++)
        if (wanted[i].revents != 0 && owners[i].server->descriptor == wanted[i].fd)
            link_process(owners[i].link, owners[i].server, wanted[i].revents);
    job_ended = false;
}

void zk_await(const struct zk_job *job)
{
    while (job->outcome == ZK_PENDING)
        zk_wait(NULL, 0, -1);
}
