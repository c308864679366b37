/* What the files of the ZooKeeper part share. */
#pragma once

#include "zk.h"

/* The library has a struct of this name too. */
#define buffer jute_buffer
#include <zookeeper/zookeeper.h>
#undef buffer

/* zk-job.c */

struct zk_progress {
    struct link *link;
    struct zk_job *next; /* on that link */
    int64_t deadline;
    int64_t ended_at;
    bool sent;
    size_t awaited; /* replies */
    unsigned events_seen;
    zoo_op_result_t *results;
};

void job_send(struct zk_job *job, zhandle_t *handle);
/* Asks the server to catch up with its leader before it answers what follows. */
void link_send_sync(struct link *link, zhandle_t *handle);
void link_send_nudge(struct link *link, zhandle_t *handle);

/* zk-server.c: one address of an ensemble, and our attempt on it. */

enum { ADDRESS_SIZE = 64 };

enum trouble {
    TROUBLE_NOT_TRIED,
    TROUBLE_RESOLVER_SILENT,
    TROUBLE_UNRESOLVED,
    TROUBLE_NO_ROUTE,
    TROUBLE_REFUSED,
    TROUBLE_SILENT,
    TROUBLE_DROPPED,
    TROUBLE_LOCAL,
};

struct server {
    const struct host *host;
    char address[ADDRESS_SIZE]; /* numeric; empty until it is resolved */
    zhandle_t *handle;
    int descriptor; /* the handle's socket, the resolver's pipe, or -1 while idle */
    enum trouble trouble;
    unsigned failures;
    int64_t retry_at;
};

bool server_busy(const struct server *server);
bool server_connected(const struct server *server);
/* Starts to resolve the name or, once there is an address, to connect. */
void server_start(struct server *server, struct link *link);
/* These give ZOK, or the error that ended the attempt. */
int server_interest(struct server *server, struct pollfd *wanted, int64_t *wake_at);
int server_process(struct server *server, short events);
/* Hangs up without a word, so that the session can be resumed elsewhere. */
void server_abandon(struct server *server);
void server_fail(struct server *server, enum trouble trouble);
/* Closes the session properly, without making us wait for it. */
void server_dismiss(struct server *server, int64_t deadline);

/* zk-resolver.c */

enum { ADDRESSES_MAX = 8 };

bool address_is_numeric(const char *name);
/* A descriptor that turns readable with the answer, or -1. Closing it cancels the lookup. */
int resolver_start(const char *name);
size_t resolver_finish(int descriptor, char addresses[ADDRESSES_MAX][ADDRESS_SIZE]);

/* zk-link.c: one ensemble, with the race for a session and the jobs that wait on it. */

struct link {
    struct link *next;
    char *hosts;
    struct host *named;
    size_t named_count;
    struct server *servers;
    size_t server_count;
    struct server *active;
    clientid_t session; /* kept when the connection is lost, to be resumed */

    struct zk_job *first_job, *last_job;
    int64_t deadline; /* the latest that a job has had */
    size_t next_server;
    int64_t next_start;
    int64_t heard_at;
    int64_t patience; /* with a server that says nothing */
    bool nudged;
    bool was_connected;
    int broken; /* an error that a reply brought, which ends the connection */

    bool watched;
    unsigned events; /* counts what may have changed a watched answer */

    enum zk_outcome failure; /* ZK_PENDING for none */
    char *error;
    int64_t failed_at;
};

NEVER_NULL struct link *link_new(const char *hosts);
void link_add_job(struct link *link, struct zk_job *job);
/* Does all that is due, and lowers `wake_at` to when more will be. */
void link_advance(struct link *link, bool may_connect, int64_t *wake_at);
void link_process(struct link *link, struct server *server, short events);
void link_lost(struct link *link, struct server *server, int error);
bool link_has_sockets(const struct link *link);
void link_close(struct link *link);
void link_free(struct link *link);
void job_end(struct zk_job *job, enum zk_outcome outcome, const char *error);

/* zk-trouble.c */

/* Whether every server has failed in a way that trying again at once will not change. */
bool link_is_hopeless(const struct link *link);
const char *link_explain(const struct link *link);
