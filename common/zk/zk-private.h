/* What the files of the ZooKeeper part share. */
#pragma once

#include "zk.h"

/* The library has a struct of this name too. */
#define buffer jute_buffer
#include <zookeeper/zookeeper.h>
#undef buffer

/* loop.c */

struct zk {
    struct zk_settings settings;
    struct link **links;
    size_t link_count;
    struct index links_by_hosts;

    int64_t now;
    int64_t steady_then; /* the steady clock when `now` was last advanced; 0 while paused */
    bool job_ended;      /* in this turn, which therefore must not block */

    size_t descriptors, descriptor_budget; /* those open for servers, and how many may be */
    bool starved;                          /* a server had to wait for a descriptor */

    struct pollfd *polled; /* the descriptors of one turn */
    struct server **owners;
    size_t polled_count, owner_count;
};

/* job.c has a job's memory, reads.c its reads, and writes.c its transaction. */

void job_send(struct zk_job *job);
void job_end(struct zk_job *job, enum zk_outcome outcome, const char *error);
void job_forget_outcome(struct zk_job *job);
enum zk_result result_of(int code);
/* Whether the code is the server's answer. Any other means that the connection is of no use. */
bool link_heard(struct link *link, int code);
void read_send(struct zk_read *read);
void read_forget_answer(struct zk_read *read);
void writes_send(struct zk_job *job);
/* Asks the server to catch up with its leader before it answers what follows. */
void link_send_sync(struct link *link);
void link_send_nudge(struct link *link);

/* server.c: one address of an ensemble, and our attempt on it. */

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

/* The helper that logs in with Kerberos. While it runs, the socket is its alone. */
struct login {
    pid_t helper; /* 0 while none runs */
    int output;
    struct buffer said;
};

struct server {
    struct link *link;
    const char *host, *name;    /* HOST:PORT, and HOST alone */
    char address[ADDRESS_SIZE]; /* numeric; empty until it is resolved */
    zhandle_t *handle;
    int descriptor; /* the handle's socket, the resolver's pipe, or -1 while idle */
    enum trouble trouble;
    unsigned failures;
    int64_t started_at, retry_at;
    struct login login;
};

bool server_busy(const struct server *server);
bool server_connected(const struct server *server);
/* Starts to resolve the name or, once there is an address, to connect. */
void server_start(struct server *server);
int server_polled_descriptor(const struct server *server);
/* These give ZOK, or the error that ended the attempt. */
int server_interest(struct server *server, struct pollfd *wanted, int64_t *wake_at);
int server_process(struct server *server, short events);
/* Drops the connection but not the session, which can then be resumed elsewhere. */
void server_abandon(struct server *server);
void server_fail(struct server *server, enum trouble trouble);
/* Closes the session properly, without making us wait for it. */
void server_dismiss(struct server *server);

/* login.c */

enum login_result { LOGIN_PENDING, LOGIN_DONE, LOGIN_DENIED, LOGIN_CUT };

/* These two set the link's `login_detail`. */
enum login_result login_start(struct server *server);
enum login_result login_continue(struct server *server);
bool login_has_ticket(const struct server *server);
void login_stop(struct server *server);

/* resolver.c */

enum { ADDRESSES_MAX = 8 };

bool address_is_numeric(const char *name);
/* A descriptor that turns readable with the answer, or -1. Closing it cancels the lookup. */
int resolver_start(const char *name);
size_t resolver_finish(int descriptor, char addresses[ADDRESSES_MAX][ADDRESS_SIZE]);

/* link.c: one ensemble, with the race for a session and the jobs that wait on it. */

enum kerberos_use { KERBEROS_UNTRIED, KERBEROS_WANTED, KERBEROS_FAILED };

struct link {
    char *hosts; /* its key in the index */
    struct zk *zk;
    struct index names;
    size_t named_count; /* the first so many servers are one for each host */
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

    enum kerberos_use kerberos;
    bool demands_kerberos; /* the server takes no request without it */
    char *login_detail;    /* the principal, or why the login failed */
    int64_t login_until;
    int cut_logins; /* in a row */

    bool watched;
    unsigned events; /* counts what may have changed a watched answer */

    enum zk_outcome failure; /* ZK_PENDING for none */
    char *error;
    int64_t failed_at;
};

NEVER_NULL struct link *link_new(struct zk *zk, const char *hosts);
void link_add_job(struct link *link, struct zk_job *job);
/* Does all that is due, and lowers `wake_at` to when more will be. */
void link_advance(struct link *link, int64_t *wake_at);
void link_process(struct server *server, short events);
void link_lost(struct server *server, int error);
void link_give_up(struct link *link, enum zk_outcome outcome, const char *error);
void link_close(struct link *link);
void link_free(struct link *link);

/* race.c: which of a link's servers are tried, and when. */

void race_reset(struct link *link);
void race_advance(struct link *link, int64_t *wake_at);
void race_take_addresses(struct server *server);

/* trouble.c */

/* Whether every server has failed in a way that trying again at once will not change. */
bool link_is_hopeless(const struct link *link);
const char *link_explain(const struct link *link);

/* auth.c: proving who we are. */

/* Call when a session begins. No job may be sent while the server's login runs. */
void auth_begin(struct server *server);
void auth_take_result(struct server *server, enum login_result result);
/* Gives up on a login whose KDC is silent. */
void auth_check_time(struct server *server, int64_t *wake_at);
/* After a denial, arranges a new session with Kerberos. False if that has been tried. */
bool auth_retry(struct link *link);
/* The server has closed the session with ZAUTHFAILED or ZSESSIONCLOSEDREQUIRESASLAUTH. */
void auth_refused(struct link *link, int error);
