#!/usr/bin/env bats
# What the lookup says is wrong, and that its advice mends it.

load support/helpers

table() {
    try ckpt-status --format table "$@"
}

@test "a partial Helix root is named with its missing nodes, and the advice saves the checkpoints" {
    local zk=$CKPT_ZK
    seed
    znode remove "$ROOT/IDEALSTATES"
    znode remove "$ROOT/CONFIGS/CLUSTER$ROOT"
    try ckpt-status -o health,state
    gives 0 "$(repeated 7 'partial ok')"
    try_pipe 'ckpt-path | ckpt-get | ckpt-fallback | ckpt-window | ckpt-check'
    gives 2 "*all seven: the Helix root *$ROOT lacks CONFIGS/CLUSTER$ROOT, IDEALSTATES, *"
    never_shows 'start one'
    # The advice has to name the ensemble, though the tool that gives it was told only by the pipe.
    CKPT_ZK='' try_pipe "ckpt-get -z $zk all | ckpt-window --format table"
    CKPT_ZK='' follows_advice
    gives 0 '*' '*'
    collector --clock "$SOON" --cycles 1
    same "$(stored)" "$(repeated 7 "$VALUE")"
}

@test "no restart is called safe on a partial root, which a start would delete" {
    seed
    start_collectors
    ckpt-set -f all now >/dev/null
    try ckpt-status --at restart --format table
    gives 0 '*A restart now keeps*'
    znode remove "$ROOT/CONTROLLER/HISTORY"
    try ckpt-status --at restart --format table
    gives 0 '*CONTROLLER/HISTORY*'
    never_shows 'SAFE FROM'
    never_shows 'A restart now keeps'
    never_shows 'Then restart'
}

@test "beside a live collector, the root's top level is checked, and all of it before a restart" {
    seed
    start_collectors
    znode remove "$ROOT/CONTROLLER/HISTORY"
    try ckpt-status --at restart -o health host-minute
    gives 0 partial
    znode remove "$ROOT/CONTROLLER"
    try ckpt-status -o health host-minute
    gives 0 partial
}

@test "a mistyped chroot or cluster is named as the node that is missing" {
    seed
    table -z "$CKPT_ZK/typo/deeper"
    unwrapped
    gives 0 "*all seven: ZooKeeper at $SHARED_ZK has no node /test-*([0-9])/typo; correct the chroot*"
    never_shows 'restore one'
    try ckpt-status --cluster typo -o state,error host-minute
    gives 0 'absent *has no node /test-*/typo, the Helix root; check --zk and --cluster*'
}

@test "a file that the collector may not read is not ok, and the advice mends it" {
    needs_root
    use_file_store
    printf %s "$VALUE" >"$FILE"
    chmod 600 "$FILE"
    chown 4242:4242 files
    try ckpt-status -o state,checkpoint cluster-minute
    gives 1 "malformed $VALUE" '*the collector may not read the file*'
    follows_advice
    gives 0 ''
    try ckpt-status -o state cluster-minute
    gives 0 ok
    same "$(stat -c '%u %a' "$FILE")" '4242 600'
}

@test "a file or a directory that the collector cannot write is said, and is no longer OK" {
    use_file_store
    echo $$ >"$CKPT_PIDFILE"
    printf %s "$VALUE" >"$FILE"
    chmod 444 "$FILE"
    try_pipe 'ckpt-status cluster-minute 2>/dev/null | ckpt-check'
    gives 1 '*WARNING cluster-minute: the collector cannot write the file*'
    follows_advice
    try_pipe 'ckpt-status cluster-minute | ckpt-check'
    gives 0 'CKPT OK*'
    chmod 555 files
    try ckpt-status -o state host-minute
    gives 0 absent '*cannot write the file*chmod u+rwx*'
    follows_advice
    try ckpt-status -o state host-minute
    gives 0 absent
}

@test "an ACL that lets the collector in counts, and so does one that keeps it out" {
    needs_root
    use_file_store
    printf %s "$VALUE" >"$FILE"
    chown 4242:4242 files
    setfacl -m u:4242:rw,o::- "$FILE"
    try ckpt-status -o state,error cluster-minute
    gives 0 'ok -'
    setfacl -m u:4242:-,o::rw "$FILE"
    try ckpt-status -o state cluster-minute
    gives 1 malformed '*may not read*'
}

@test "a leftover file that we may not read is said" {
    use_zookeeper_store
    printf %s "$VALUE" >"$FILE"
    chmod 000 "$FILE"
    try as_other_user ckpt-status -o state cluster-minute
    gives 0 absent '*a file may hold one, but we cannot read*Permission denied*'
}

@test "where LIVEINSTANCES or the view cannot be read, the check is UNKNOWN" {
    seed
    start_collectors
    local node
    for node in EXTERNALVIEW/METRIC_AGGREGATORS LIVEINSTANCES; do
        znode protect "$ROOT/$node" anyone=a
        try ckpt-status -o state,health,owner cluster-minute
        gives 0 'ok denied -' "*whether a collector runs is unknown: cannot read */$node at*"
        try_pipe 'ckpt-status cluster-minute 2>/dev/null | ckpt-check'
        gives 3 'CKPT UNKNOWN*whether a collector runs is unknown*'
    done
}

@test "a file that was just emptied is read again, and one that has long been empty is not" {
    use_file_store
    : >"$FILE"
    background writer sh -c "sleep 0.1; printf %s $VALUE >>$FILE"
    try ckpt-status -o checkpoint cluster-minute
    gives 0 "$VALUE"
    : >"$FILE"
    touch -d '1 minute ago' "$FILE"
    ASAN_OPTIONS=detect_leaks=0 try strace -o calls -e trace=read ckpt-status -o state cluster-minute
    gives 0 absent
    (($(wc -l <calls) < 50))
}

@test "a partition with no owner beside a live collector is looked at again before it is stopped" {
    seed
    start_collectors
    local view=$ROOT/EXTERNALVIEW/METRIC_AGGREGATORS
    put "$view" '{"id":"x","mapFields":{}}'
    try ckpt-status -o health cluster-minute
    gives 0 stopped
    background reader ckpt-status -z "$(through_proxy --trace trace)" -o health cluster-minute
    wait_for test -s trace
    start_collectors
    wait_for is_gone "$(pid_of reader)"
    same "$(cat servers/reader.{out,err})" ok
}

@test "a value in seconds is called that, and the advice mends it" {
    seed
    put "$ZNODE" "$(record_of 1700000100)"
    table cluster-minute
    gives 0 '*cluster-minute: the checkpoint looks like seconds*'
    never_shows 53y
    follows_advice
    same "$(stored cluster-minute)" "$VALUE"
}

@test "the advice for a future, a malformed and a leftover value mends each" {
    local zk=$CKPT_ZK
    seed
    ckpt-set -f host-hourly now+1d
    put "$ZNODE" "$VALUE"
    put "$CHECKPOINTS/TimelineClusterAggregatorHourly" junk
    ckpt-set --delete host-daily
    ckpt-set --store file host-daily "$VALUE"
    unset CKPT_ZK CKPT_DIR
    same "$(ckpt-status -z "$zk" -o health,owner host-hourly)" $'future\tnone'
    try_terminal 80 "NO_COLOR=1 ckpt-status -z $zk -d files"
    follows_advice
    gives 0 '*' '*'
    try ckpt-status -z "$zk" -o state,checkpoint host-hourly cluster-minute cluster-hourly host-daily
    gives 0 "$(lines "ok $NOW" "ok $VALUE" "ok $NOW" "ok $VALUE")"
}

@test "a denial shows the ACL where we may read it, and advises only what would help" {
    seed
    znode protect "$ZNODE" ip/192.0.2.1=rw anyone=a
    try ckpt-get -o state cluster-minute
    gives 3 denied '*its ACL (ip:192.0.2.1:rw,world:anyone:a) refuses us; run this from an address that it names'
    znode protect "$ZNODE" ams:secret=rw anyone=a
    try ckpt-get -o state cluster-minute
    gives 3 denied '*its ACL (digest:ams:rw,world:anyone:a) refuses us; give --auth-file with that user:password'
}

@test "on files, the pid directory comes from ams-env.sh, and a stopped collector is said" {
    use_file_store
    unset CKPT_PIDFILE
    site
    printf %s "$VALUE" >"$FILE"
    try ckpt-status -c . -o health,owner cluster-minute
    gives 0 'ok -'
    printf '%s\r\n' '# export AMS_COLLECTOR_PID_DIR=/old' "export AMS_COLLECTOR_PID_DIR=\"$PWD/a run\" # here" >ams-env.sh
    try ckpt-status -c . -o health,owner cluster-minute
    gives 0 'stopped none'
    mkdir 'a run'
    echo $$ >'a run/ambari-metrics-collector.pid'
    try ckpt-status -c . -o health,owner cluster-minute
    gives 0 'ok -'
    refuses 1 "*a collector is running (pid $$, *" -c . cluster-minute "$VALUE"
}

@test "a healthy lookup is one batch, and since is asked for only where it can matter" {
    unset CKPT_NOW
    seed
    start_collectors
    ckpt-set -f all now 2>/dev/null
    local proxy
    proxy=$(through_proxy --trace trace)
    try ckpt-status -z "$proxy" -o health,since
    gives 0 "$(repeated 7 'ok -')"
    same "$(grep -vxc -- -11 trace)" 1
    start_collectors
    try ckpt-status -z "$proxy" -o since
    gives 0 "$(repeated 7 '1+([0-9])')"
    same "$(grep -vxc -- -11 trace)" 3
}

@test "a record carries the pid file, so the pipe and ckpt-set need no config to see the collector" {
    use_file_store
    unset CKPT_PIDFILE
    site
    mkdir 'a run'
    printf %s "$VALUE" >"$FILE"
    echo "export AMS_COLLECTOR_PID_DIR='$PWD/a run'" >ams-env.sh
    try_pipe 'ckpt-path -c . cluster-minute | ckpt-get | ckpt-fallback | ckpt-window -o health'
    gives 0 stopped
    echo $$ >'a run/ambari-metrics-collector.pid'
    refuses 1 "*running (pid $$, *" --shift -1s < <(ckpt-status -c . cluster-minute)
    refuses 1 "*running (pid $$, *" --store zk -z "$SHARED_ZK" --cluster "test-$$" --create \
        < <(ckpt-fallback -c . --trust cluster-minute)
}

@test "on files, a restart moves the steps, and makes nothing late" {
    use_file_store
    local daily=files/timeline-metrics-host-aggregator-daily-checkpoint
    printf 1699833600000 >"$daily"
    touch -d 2023-11-13T09:00Z "$daily"
    echo $$ >"$CKPT_PIDFILE"
    touch -d 2023-11-13T22:30Z "$CKPT_PIDFILE"
    try ckpt-status -o health,since,due host-daily
    gives 0 'ok 1699914600000 1700001000000'
}

@test "a live node that is much newer than the ideal state is a new session, and no restart" {
    ! is_sanitized || skip "it takes half a minute"
    unset CKPT_NOW
    seed
    local first second
    first=$(milliseconds)
    put "$ROOT/IDEALSTATES/METRIC_AGGREGATORS" '{"id":"x"}'
    second=$(milliseconds)
    sleep 30.5
    znode make "$ROOT/LIVEINSTANCES/c1_12001"
    put "$ROOT/EXTERNALVIEW/METRIC_AGGREGATORS" '{"id":"x","mapFields":{"METRIC_AGGREGATORS_0":{"c1_12001":"ONLINE"}}}'
    try ckpt-get -o since cluster-daily
    ((output >= first && output <= second))
    # With a second collector, the ideal state may be that one's.
    znode make "$ROOT"/INSTANCES/c{1,2}_12001
    try ckpt-get -o since cluster-daily
    gives 0 -
    put "$ROOT/IDEALSTATES/METRIC_AGGREGATORS" '{"id":"y"}'
    try ckpt-get -o since cluster-daily
    ((output > second + 30000))
}
