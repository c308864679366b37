/* Turning a job into requests, and the replies into its results. */
#include "zk-private.h"

enum {
    REQUEST_MAX = 1048575,
    OPERATION_OVERHEAD = 32, /* more than an operation's header and lengths take */
    NO_SUCH_VERSION = -2,
};

struct zk_job *zk_job_new(const char *hosts)
{
    struct zk_job *job = allocate(1, sizeof *job);
    job->hosts = text_keep(hosts);
    job->progress = allocate(1, sizeof *job->progress);
    return job;
}

struct zk_read *zk_job_read(struct zk_job *job, enum zk_read_kind kind, const char *path)
{
    struct zk_read *read = allocate(1, sizeof *read);
    *read = (struct zk_read){.job = job, .kind = kind, .path = text_keep(path)};
    job->reads = array_grow(job->reads, job->read_count, sizeof(struct zk_read *));
    job->reads[job->read_count++] = read;
    return read;
}

void zk_job_write(struct zk_job *job, struct zk_write write)
{
    job->writes = array_grow(job->writes, job->write_count, sizeof *job->writes);
    job->writes[job->write_count++] = write;
}

bool zk_job_fits(const struct zk_job *job)
{
    size_t size = 2 * (size_t)OPERATION_OVERHEAD;
    for (const struct zk_write *write = job->writes; write < job->writes + job->write_count;
         write++) {
        size += OPERATION_OVERHEAD + strlen(write->path) +
                (write->data != NULL ? write->data->length : 0);
        for (int32_t i = 0; write->acl != NULL && i < write->acl->count; i++)
            size += OPERATION_OVERHEAD + strlen(write->acl->data[i].id.scheme) +
                    strlen(write->acl->data[i].id.id);
    }
    return size <= REQUEST_MAX;
}

static void forget_answer(struct zk_read *read)
{
    free(read->data);
    for (size_t i = 0; i < read->child_count; i++)
        free(read->children[i]);
    free(read->children);
    if (read->acl != NULL)
        deallocate_ACL_vector(read->acl);
    free(read->acl);
    *read = (struct zk_read){.job = read->job, .kind = read->kind, .path = read->path};
}

void zk_job_free(struct zk_job *job)
{
    for (size_t i = 0; i < job->read_count; i++) {
        forget_answer(job->reads[i]);
        free(job->reads[i]->path);
        free(job->reads[i]);
    }
    free(job->reads);
    free(job->writes);
    free(job->hosts);
    free(job->error);
    free(job->progress->results);
    free(job->progress);
    free(job);
}

static enum zk_result result_of(int code)
{
    switch (code) {
    case ZOK:
        return ZK_OK;
    case ZNONODE:
        return ZK_NO_NODE;
    case ZBADVERSION:
    case ZNODEEXISTS:
        return ZK_CONFLICT;
    case ZNOAUTH:
        return ZK_NO_AUTH;
    default:
        return ZK_ERROR;
    }
}

/* Whether the code is the server's answer. Any other means that the connection is of no use. */
static bool heard(struct link *link, int code)
{
    static const int breaking[] = {ZCONNECTIONLOSS,
                                   ZOPERATIONTIMEOUT,
                                   ZRUNTIMEINCONSISTENCY,
                                   ZMARSHALLINGERROR,
                                   ZINVALIDSTATE,
                                   ZSESSIONEXPIRED,
                                   ZAUTHFAILED,
                                   ZCLOSING,
                                   ZSESSIONMOVED,
                                   ZTHROTTLEDOP,
                                   ZSESSIONCLOSEDREQUIRESASLAUTH};
    for (size_t i = 0; i < COUNT(breaking); i++) {
        if (code == breaking[i]) {
            link->broken = link->broken != ZOK ? link->broken : code;
            return false;
        }
    }
    link->heard_at = zk_clock();
    link->nudged = false;
    return true;
}

/* Notes a read's reply, and gives the read where there is more of it to keep. */
static struct zk_read *answered(const void *context, int code, const struct Stat *stat)
{
    struct zk_read *read = (struct zk_read *)context;
    if (!heard(read->job->progress->link, code))
        return NULL;
    read->job->progress->awaited--;
    read->result = result_of(code);
    read->reason = zerror(code);
    if (code == ZOK && stat != NULL) {
        read->version = stat->version;
        read->mtime = stat->mtime;
    }
    return code == ZOK ? read : NULL;
}

static void on_exists(int code, const struct Stat *stat, const void *context)
{
    answered(context, code, stat);
}

static void on_data(int code, const char *data, int length, const struct Stat *stat,
                    const void *context)
{
    struct zk_read *read = answered(context, code, stat);
    if (read != NULL && data != NULL && length > 0) {
        read->length = (size_t)length;
        read->data = text_copy(data, read->length);
    }
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

static void on_children(int code, const struct String_vector *names, const void *context)
{
    struct zk_read *read = answered(context, code, NULL);
    if (read == NULL || names->count <= 0)
        return;
    read->child_count = (size_t)names->count;
    read->children = allocate(read->child_count, sizeof *read->children);
    for (size_t i = 0; i < read->child_count; i++)
        read->children[i] = text_keep(names->data[i]);
    qsort(read->children, read->child_count, sizeof *read->children, compare_names);
}

static void on_acl(int code, struct ACL_vector *acl, struct Stat *stat, const void *context)
{
    struct zk_read *read = answered(context, code, stat);
    if (read == NULL)
        return;
    /* Without the admin right we see "user:x" for a digest. A copy of that would lock all out. */
    for (int32_t i = 0; i < acl->count; i++)
        if (strcmp(acl->data[i].id.scheme, "digest") == 0 && text_ends(acl->data[i].id.id, ":x"))
            return;
    read->acl = allocate(1, sizeof *read->acl);
    *read->acl = *acl;
    *acl = (struct ACL_vector){0};
}

static void on_transaction(int code, const void *context)
{
    struct zk_job *job = (struct zk_job *)context;
    if (!heard(job->progress->link, code))
        return;
    job->progress->awaited--;
    bool rehearsed = job->rehearsal && job->progress->results[job->write_count].err == ZBADVERSION;
    job->result = rehearsed ? ZK_OK : result_of(code);
    job->reason = zerror(code);
}

static void on_sync(int code, const char *path, const void *link)
{
    (void)path;
    heard((struct link *)link, code);
}

static void on_aside(int code, const struct Stat *stat, const void *link)
{
    (void)stat;
    heard((struct link *)link, code);
}

void link_send_sync(struct link *link, zhandle_t *handle)
{
    zoo_async(handle, "/", on_sync, link);
}

/* A follower can hold the last request of a batch until another one arrives. */
void link_send_nudge(struct link *link, zhandle_t *handle)
{
    zoo_aexists(handle, "/", 0, on_aside, link);
}

static int send_read(struct zk_read *read, zhandle_t *handle)
{
    bool watch = read->job->watch;
    forget_answer(read);
    /* Only this kind of watch can be set on a node that is missing. */
    if (watch)
        zoo_aexists(handle, read->path, true, on_aside, read->job->progress->link);
    switch (read->kind) {
    case ZK_EXISTS:
        return zoo_aexists(handle, read->path, false, on_exists, read);
    case ZK_DATA:
        return zoo_aget(handle, read->path, false, on_data, read);
    case ZK_CHILDREN:
        return zoo_aget_children(handle, read->path, watch, on_children, read);
    default:
        return zoo_aget_acl(handle, read->path, on_acl, read);
    }
}

static void describe(const struct zk_write *write, zoo_op_t *operation)
{
    const char *bytes = write->data != NULL ? write->data->bytes : NULL;
    int length = bytes != NULL ? (int)write->data->length : -1;
    if (write->kind == ZK_CHECK)
        zoo_check_op_init(operation, write->path, write->version);
    else if (write->kind == ZK_CREATE)
        zoo_create_op_init(operation, write->path, bytes, length, write->acl, ZOO_PERSISTENT, NULL,
                           0);
    else if (write->kind == ZK_SET)
        zoo_set_op_init(operation, write->path, bytes, length, write->version, NULL);
    else
        zoo_delete_op_init(operation, write->path, write->version);
}

static int send_transaction(struct zk_job *job, zhandle_t *handle)
{
    size_t count = job->write_count;
    zoo_op_t *operations = allocate(count + 1, sizeof *operations);
    for (size_t i = 0; i < count; i++)
        describe(&job->writes[i], &operations[i]);
    /* A last step that cannot pass makes the server check all the others, and apply none. */
    if (job->rehearsal)
        zoo_check_op_init(&operations[count++], "/", NO_SUCH_VERSION);
    free(job->progress->results);
    job->progress->results = allocate(count, sizeof *job->progress->results);
    int code =
        zoo_amulti(handle, (int)count, operations, job->progress->results, on_transaction, job);
    free(operations);
    return code;
}

void job_send(struct zk_job *job, zhandle_t *handle)
{
    struct zk_progress *progress = job->progress;
    progress->sent = true;
    progress->events_seen = progress->link->events;
    progress->awaited = job->read_count + (job->write_count > 0);
    for (size_t i = 0; i < job->read_count; i++) {
        int code = send_read(job->reads[i], handle);
        if (code != ZOK)
            answered(job->reads[i], code, NULL);
    }
    int code = job->write_count > 0 ? send_transaction(job, handle) : ZOK;
    if (code != ZOK)
        on_transaction(code, job);
}
