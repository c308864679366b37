/*
 * What can be wrong, and what to do about it. Each row makes an `enum reason` and a `reason_spec`.
 * No sentence holds one aggregator's figures, so that all those with the same cause can share it.
 */
#define STOP_AND "stop the collector in Ambari, and "
#define SET_TIME "$ckpt-set $NAME $TIME"

ROW(REASON_NONE, "none")
/* A lookup finds these. */
ROW(REASON_BAD_CONFIG, "bad-config", "its config cannot be used")
ROW(REASON_NOT_READ, "not-read", "the checkpoint was not read",
    "use ckpt-status, or the whole pipe")
ROW(REASON_UNREACHABLE, "unreachable", "the store gave no answer")
ROW(REASON_DENIED, "denied", "access to the store was denied")
ROW(REASON_NO_CHECKPOINT, "no-checkpoint", "there is no checkpoint, so the collector starts afresh",
    "ckpt-set can restore one from a backup")
ROW(REASON_NO_ROOT, "no-root", "ZooKeeper has no Helix root")
ROW(REASON_FILE_HIDDEN, "file-hidden", "ZooKeeper has no checkpoint, and we may not read the file")
ROW(REASON_LEFTOVER, "leftover",
    "only a file has a checkpoint, which a collector on ZooKeeper ignores",
    STOP_AND "copy it to ZooKeeper",
    "$ckpt-fallback --trust all | $ckpt-set --store zk --create --update")
ROW(REASON_UNVERIFIED, "unverified", "the value is a file's, and may be stale")
ROW(REASON_MALFORMED, "malformed", "the collector cannot read the stored value",
    STOP_AND "rewrite it", "$ckpt-status | grep state=malformed | $ckpt-set")
ROW(REASON_NOT_A_FILE, "not-a-file", "the checkpoint is not a regular file",
    "the collector can neither read nor save one, so remove it")
ROW(REASON_PARTIAL_ROOT, "partial-root", "the Helix root lacks a node",
    "stop any collector in Ambari, and complete the root", "$ckpt-get all | $ckpt-set --create",
    .health = HEALTH_PARTIAL)
ROW(REASON_OWNER_UNKNOWN, "owner-unknown", "we cannot tell whether a collector runs",
    .health = HEALTH_DENIED)
ROW(REASON_FILE_OWNER, "file-owner", "the file is not the collector's",
    "give the files to the directory's owner",
    "chown -h --reference=$DIRECTORY $FILES && chmod u+rw $FILES", .health = HEALTH_LATE)
ROW(REASON_FILE_MODE, "file-mode", "the file's mode keeps the collector out",
    "let it read and write the files", "chmod u+rw $FILES", .health = HEALTH_LATE)
ROW(REASON_DIRECTORY_MODE, "directory-mode", "the directory's mode keeps the collector out",
    "let it use the directory", "chmod u+rwx $DIRECTORY", .health = HEALTH_LATE)
/* These are worked out again whenever a record is judged. */
ROW(REASON_FUTURE, "future",
    "the checkpoint is in the future, and nothing is aggregated until then",
    "check the clocks, " STOP_AND "move it back", SET_TIME, .is_judged = true)
ROW(REASON_MICROSECONDS, "microseconds",
    "the checkpoint looks like microseconds, but the collector reads milliseconds",
    STOP_AND "rewrite it", SET_TIME, .is_judged = true)
ROW(REASON_SECONDS, "seconds",
    "the checkpoint looks like seconds, but the collector reads milliseconds",
    STOP_AND "rewrite it", SET_TIME, .is_judged = true)
ROW(REASON_TOO_EARLY, "too-early", "the checkpoint is before 2002, so it has probably lost a digit",
    STOP_AND "rewrite it", SET_TIME, .is_judged = true)
ROW(REASON_STOPPED, "stopped", "no live collector is the owner",
    "start one in Ambari, and then look in its log for holes to fill", .is_judged = true,
    .shows_lag = true, .needs_log = true)
ROW(REASON_RESTART, "restart",
    "the collector restarted, and its first cycle comes too late for the cutoff",
    "look in its log for the holes to fill", .is_judged = true, .shows_lag = true,
    .needs_log = true)
ROW(REASON_FAILING, "failing", "cycles are failing or not running, so windows are being dropped",
    "find the cause and the holes in the collector's log", .is_judged = true, .shows_lag = true,
    .needs_log = true)
ROW(REASON_PAST_CUTOFF, "past-cutoff", "the checkpoint is past the cutoff when the cycle runs",
    .is_judged = true, .shows_lag = true)
ROW(REASON_BEHIND, "behind", "cycles are late or failing, though nothing is dropped yet",
    "find the cause in the collector's log", .is_judged = true, .shows_lag = true,
    .needs_log = true)
/* Only the log shows these, for single windows. */
ROW(REASON_FAILED, "failed", "its cycle failed", .is_judged = true)
ROW(REASON_SLOW, "slow", "a cycle is taking very long, or hangs", "check HBase", .is_judged = true)
ROW(REASON_STUCK, "stuck", "its thread has died or hangs, so the collector needs a restart",
    .is_judged = true)
ROW(REASON_RESTARTS, "restarts",
    "restarts keep it from running, as its first real cycle comes a whole "
    "interval after each start",
    "leave the collector up for longer than that", .is_judged = true)
ROW(REASON_NO_CYCLE, "no-cycle", "no cycle ran", .is_judged = true)
ROW(REASON_AFRESH, "afresh", "the checkpoint was missing", .is_judged = true)
ROW(REASON_MOVED, "moved", "the checkpoint was moved forward", .is_judged = true)
ROW(REASON_REFUSED, "refused", "the store refused the collector's writes",
    "check the znodes' ACLs or the files' owner, with ckpt-status", .is_judged = true)
ROW(REASON_AT_WORK, "at-work", "its cycle is still running", .is_judged = true)
ROW(REASON_OTHER_COLLECTOR, "other-collector", "another collector's turn; add its log",
    .is_judged = true)
ROW(REASON_HANDOVER, "handover", "it moved between collectors; add the other log",
    .is_judged = true)
ROW(REASON_NOT_LOGGED, "not-logged", "no log shows it; add any missing file", .is_judged = true)
ROW(REASON_BEFORE_INPUT, "before-input", "it was made before its input was written",
    .is_judged = true)
ROW(REASON_INPUT_LOST, "input-lost", "its cycle wrote 0 rows, as its input was lost or late",
    .is_judged = true)
ROW(REASON_FILLED, "filled", "ckpt-mend filled it", .is_judged = true)
ROW(REASON_NO_ROWS, "no-rows", "cycles wrote 0 rows, so nothing was collected for them",
    "check that the monitors and sinks reach the collector", .is_judged = true)
