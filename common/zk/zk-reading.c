/* What a read says about a checkpoint. */
#include "zk.h"

/* The server accepts any digest password, so a wrong one shows only here. */
const char *zk_no_auth_advice(void)
{
    if (option_credentials() != NULL)
        return "its ACL refuses us, so the user or password may be wrong (ZooKeeper accepts any "
               "at login); check --auth-file";
    return "its ACL refuses us; give --auth-file with a digest user:password";
}

struct reading zk_read_failure(const struct zk_read *read)
{
    const struct zk_job *job = read->job;
    if (job->outcome != ZK_ANSWERED)
        return reading_failed(job->outcome == ZK_DENIED ? STATE_DENIED : STATE_UNREACHABLE,
                              job->error);
    if (read->result == ZK_OK || read->result == ZK_NO_NODE)
        return reading_of(NO_CHECKPOINT);
    /* By its parent, so that all seven share one message. */
    const char *what =
        scratch_format("cannot read a znode in %s at %s", path_directory(read->path), job->hosts);
    if (read->result == ZK_NO_AUTH)
        return reading_failed(STATE_DENIED, scratch_format("%s: %s", what, zk_no_auth_advice()));
    return reading_failed(STATE_UNREACHABLE,
                          scratch_format("%s: %s; read the server's log", what, read->reason));
}

struct reading zk_checkpoint_reading(const struct zk_read *read)
{
    if (read->job->outcome != ZK_ANSWERED || read->result != ZK_OK)
        return zk_read_failure(read);
    struct reading reading = helix_decode(read->data, read->length);
    reading.has_mtime = true;
    reading.mtime = read->mtime;
    return reading;
}
