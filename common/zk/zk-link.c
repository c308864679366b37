/*
 * One ensemble. Its servers race for a session, and the winner gets the jobs. When that
 * connection is lost the session is resumed, not replaced: that leaves none behind, and the
 * ensemble then refuses whatever the old connection still had under way.
 */
#include "zk-private.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

enum { HEAD_START = 50, NUDGE_AFTER = 100, PATIENCE_MOST = SECOND, PATIENCE_SHARE = 5 };

static void add_server(struct link *link, const struct host *host, const char *address)
{
    struct server *server = &link->servers[link->server_count++];
    *server = (struct server){.host = host, .descriptor = -1};
    memcpy(server->address, address, strnlen(address, ADDRESS_SIZE - 1));
}

/* Forgets the addresses too, so that a watch follows a host that has moved. */
static void reset(struct link *link)
{
    link->server_count = 0;
    for (const struct host *host = link->named; host < link->named + link->named_count; host++)
        add_server(link, host, address_is_numeric(host->name) ? host->name : "");
    link->patience = larger(smaller(option_timeout() / PATIENCE_SHARE, PATIENCE_MOST), HEAD_START);
    link->next_server = 0;
    link->next_start = 0;
    link->was_connected = false;
    link->failure = ZK_PENDING;
}

struct link *link_new(const char *hosts)
{
    struct ensemble ensemble;
    struct fault fault;
    if (!ensemble_parse(hosts, &ensemble, &fault))
        die(STATUS_USAGE, "%s", fault.text);
    struct link *link = allocate(1, sizeof *link);
    link->hosts = text_keep(hosts);
    link->named_count = ensemble.count;
    link->named = allocate(ensemble.count, sizeof *link->named);
    memcpy(link->named, ensemble.hosts, ensemble.count * sizeof *link->named);
    link->servers = allocate(ensemble.count * ADDRESSES_MAX, sizeof *link->servers);
    reset(link);
    return link;
}

void link_add_job(struct link *link, struct zk_job *job)
{
    if (link->failure != ZK_PENDING)
        reset(link);
    *(link->first_job == NULL ? &link->first_job : &link->last_job->progress->next) = job;
    link->last_job = job;
    link->deadline = larger(link->deadline, job->progress->deadline);
    link->watched = link->watched || job->watch;
}

bool link_has_sockets(const struct link *link)
{
    for (size_t i = 0; i < link->server_count; i++)
        if (server_busy(&link->servers[i]))
            return true;
    return false;
}

void link_close(struct link *link)
{
    for (size_t i = 0; i < link->server_count; i++)
        server_dismiss(&link->servers[i], link->deadline);
    if (link->active != NULL)
        link->session = (clientid_t){0};
    link->active = NULL;
    link->broken = ZOK;
}

void link_free(struct link *link)
{
    link_close(link);
    free(link->servers);
    free(link->named);
    free(link->hosts);
    free(link->error);
    free(link);
}

static bool is_in_doubt(const struct zk_job *job)
{
    return job->progress->sent && job->write_count > 0 && !job->rehearsal;
}

/* Ends the jobs that have all their replies; or, with an error, those now in doubt too. */
static void end_jobs(struct link *link, const char *connection_error)
{
    struct zk_job **slot = &link->first_job;
    while (*slot != NULL) {
        struct zk_job *job = *slot;
        bool answered = job->progress->sent && job->progress->awaited == 0;
        if (answered || (connection_error != NULL && is_in_doubt(job))) {
            *slot = job->progress->next;
            job_end(job, answered ? ZK_ANSWERED : ZK_IN_DOUBT, answered ? NULL : connection_error);
            continue;
        }
        /* Replies come in order, so no later job has all of its own. */
        if (connection_error == NULL)
            return;
        job->progress->sent = false;
        link->last_job = job;
        slot = &job->progress->next;
    }
}

static void give_up(struct link *link, enum zk_outcome outcome, const char *error)
{
    free(link->error);
    link->error = text_keep(error);
    link->failure = outcome;
    link->failed_at = zk_clock();
    link->events++;
    link_close(link);
    end_jobs(link, link->error);
    while (link->first_job != NULL) {
        struct zk_job *job = link->first_job;
        link->first_job = job->progress->next;
        job_end(job, outcome, link->error);
    }
}

void link_lost(struct link *link, struct server *server, int error)
{
    bool was_active = server == link->active;
    if (was_active && link->broken != ZOK)
        error = link->broken;
    server_fail(server, server->trouble);
    link->next_start = 0;
    if (error == ZSESSIONEXPIRED) {
        link->session = (clientid_t){0};
        server->retry_at = 0;
    }
    if (!was_active)
        return;
    link->active = NULL;
    link->broken = ZOK;
    link->events++;
    if (error != ZSESSIONCLOSEDREQUIRESASLAUTH && error != ZAUTHFAILED) {
        end_jobs(link, scratch_format("the connection to %s was lost", host_format(server->host)));
        return;
    }
    link->session = (clientid_t){0};
    give_up(link, ZK_DENIED,
            scratch_format("ZooKeeper at %s refused us: %s", link->hosts,
                           error == ZAUTHFAILED
                               ? "it does not take digest authentication; leave out --auth-file"
                               : "it demands SASL (Kerberos), which this client cannot speak; use "
                                 "zkCli.sh with a JAAS file"));
}

static void win(struct link *link, struct server *winner)
{
    link->active = winner;
    link->session = *zoo_client_id(winner->handle);
    link->was_connected = true;
    link->heard_at = zk_clock();
    link->nudged = false;
    winner->trouble = TROUBLE_SILENT;
    for (size_t i = 0; i < link->server_count; i++)
        if (&link->servers[i] != winner)
            server_dismiss(&link->servers[i], link->deadline);
    const char *credentials = option_credentials();
    if (credentials != NULL)
        zoo_add_auth(winner->handle, "digest", credentials, (int)strlen(credentials), NULL, NULL);
}

static void take_addresses(struct link *link, struct server *server)
{
    char addresses[ADDRESSES_MAX][ADDRESS_SIZE];
    size_t count = resolver_finish(server->descriptor, addresses);
    server_abandon(server);
    if (count == 0) {
        server_fail(server, TROUBLE_UNRESOLVED);
    } else {
        memcpy(server->address, addresses[0], ADDRESS_SIZE);
        for (size_t i = 1; i < count; i++)
            add_server(link, server->host, addresses[i]);
        link->next_server = (size_t)(server - link->servers);
    }
    link->next_start = 0;
}

void link_process(struct link *link, struct server *server, short events)
{
    if (server->handle == NULL) {
        take_addresses(link, server);
        return;
    }
    int error = server_process(server, events);
    if (error == ZOK && server == link->active && link->broken != ZOK) {
        server->trouble = TROUBLE_DROPPED;
        error = link->broken;
    }
    if (error != ZOK)
        link_lost(link, server, error);
    else if (link->active == NULL && server_connected(server))
        win(link, server);
    else
        end_jobs(link, NULL);
}

static void start(struct link *link, struct server *server)
{
    /* A session lives on one connection, so two attempts to resume it would rob each other. */
    bool resuming = link->session.client_id != 0;
    for (size_t i = 0; resuming && i < link->server_count; i++)
        if (server_busy(&link->servers[i]))
            server_fail(&link->servers[i], TROUBLE_SILENT);
    server_start(server, link);
    link->next_server = (size_t)(server - link->servers) + 1;
    if (server_busy(server))
        link->next_start = zk_clock() + (resuming ? link->patience : HEAD_START);
}

static void race(struct link *link, int64_t *wake_at)
{
    size_t first = link->next_server;
    for (size_t i = 0; i < link->server_count; i++) {
        struct server *server = &link->servers[(first + i) % link->server_count];
        if (!server_busy(server) && larger(server->retry_at, link->next_start) <= zk_clock())
            start(link, server);
        if (!server_busy(server))
            *wake_at = smaller(*wake_at, larger(server->retry_at, link->next_start));
    }
}

static void cork(const struct server *server, int on)
{
    setsockopt(server->descriptor, IPPROTO_TCP, TCP_CORK, &on, sizeof on);
}

/* The library sends each request as two packets. Corked, the whole batch goes as one. */
static void send_waiting_jobs(struct link *link)
{
    if (link->last_job->progress->sent)
        return;
    if (!link->first_job->progress->sent)
        link->heard_at = zk_clock();
    bool synced = false;
    cork(link->active, true);
    for (struct zk_job *job = link->first_job; job != NULL; job = job->progress->next) {
        if (job->progress->sent)
            continue;
        if (!synced && job->read_count > 0) {
            link_send_sync(link, link->active->handle);
            synced = true;
        }
        job_send(job, link->active->handle);
    }
    if (server_connected(link->active))
        cork(link->active, false);
}

static void serve(struct link *link, int64_t *wake_at)
{
    send_waiting_jobs(link);
    int64_t silence = zk_clock() - link->heard_at;
    if (!link->nudged && silence >= NUDGE_AFTER) {
        link_send_nudge(link, link->active->handle);
        link->nudged = true;
    }
    bool has_alternative = link->named_count > 1;
    bool stalled = has_alternative && silence >= link->patience;
    if (stalled || !server_connected(link->active) || link->broken != ZOK) {
        /* If it is the leader that is slow, every server will be. */
        link->patience *= stalled ? 2 : 1;
        link->active->trouble = stalled ? TROUBLE_SILENT : TROUBLE_DROPPED;
        link_lost(link, link->active, ZCONNECTIONLOSS);
        *wake_at = 0;
        return;
    }
    end_jobs(link, NULL);
    if (!link->nudged)
        *wake_at = smaller(*wake_at, link->heard_at + NUDGE_AFTER);
    if (has_alternative)
        *wake_at = smaller(*wake_at, link->heard_at + link->patience);
}

void link_advance(struct link *link, bool may_connect, int64_t *wake_at)
{
    bool has_jobs = link->first_job != NULL;
    bool has_orphan = link->active == NULL && link->session.client_id != 0;
    if (link->failure != ZK_PENDING || (!has_jobs && (!has_orphan || link->watched)))
        return;
    int64_t deadline = has_jobs ? link->first_job->progress->deadline : link->deadline;
    *wake_at = smaller(*wake_at, deadline);
    /* An ensemble that has answered once may be restarting, and is worth the wait. */
    if (signals_pending())
        give_up(link, ZK_UNREACHABLE, "the run was interrupted");
    else if (zk_clock() >= deadline || (!link->was_connected && link_is_hopeless(link)))
        give_up(link, ZK_UNREACHABLE, link_explain(link));
    else if (link->active != NULL)
        serve(link, wake_at);
    else if (may_connect)
        race(link, wake_at);
}
