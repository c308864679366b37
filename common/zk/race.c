/* The race of an ensemble's servers for a session. Each gets a head start. */
#include "zk-private.h"

enum { HEAD_START = 50, PATIENCE_MOST = SECOND, PATIENCE_SHARE = 5 };

static void add_server(struct link *link, const char *host, const char *address)
{
    int bracket = *host == '[';
    const char *name =
        scratch_copy(host + bracket, (size_t)(strrchr(host, ':') - host - 2 * bracket));
    struct server *server = &link->servers[link->server_count++];
    *server = (struct server){link, index_intern(&link->names, host),
                              index_intern(&link->names, name), .descriptor = -1};
    address = address_is_numeric(name) ? name : address;
    memcpy(server->address, address, strnlen(address, ADDRESS_SIZE - 1));
}

/* Forgets the addresses too, so that a watch follows a host that has moved. */
void race_reset(struct link *link)
{
    link->server_count = 0;
    for (const char *rest = link->hosts, *host; (host = ensemble_next_host(&rest)) != NULL;)
        add_server(link, host, "");
    link->patience =
        larger(smaller(link->zk->settings.timeout / PATIENCE_SHARE, PATIENCE_MOST), HEAD_START);
    link->next_server = 0;
    link->next_start = 0;
    link->was_connected = false;
}

void race_take_addresses(struct server *server)
{
    struct link *link = server->link;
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

static void start(struct link *link, struct server *server)
{
    /* A session lives on one connection, so two attempts to resume it would fight over it. */
    bool resuming = link->session.client_id != 0;
    for (size_t i = 0; resuming && i < link->server_count; i++)
        if (server_busy(&link->servers[i]))
            server_fail(&link->servers[i], TROUBLE_SILENT);
    server_start(server);
    link->next_server = (size_t)(server - link->servers) + 1;
    link->zk->descriptors += server_busy(server);
    if (server_busy(server))
        link->next_start = link->zk->now + (resuming ? link->patience : HEAD_START);
}

void race_advance(struct link *link, int64_t *wake_at)
{
    struct zk *zk = link->zk;
    size_t first = link->next_server;
    for (size_t i = 0; i < link->server_count; i++) {
        struct server *server = &link->servers[(first + i) % link->server_count];
        bool is_due = !server_busy(server) && larger(server->retry_at, link->next_start) <= zk->now;
        if (is_due && zk->descriptors >= zk->descriptor_budget) {
            zk->starved = true;
            return;
        }
        if (is_due)
            start(link, server);
        if (!server_busy(server))
            *wake_at = smaller(*wake_at, larger(server->retry_at, link->next_start));
    }
}
