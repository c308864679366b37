#!/usr/bin/env bats
# How ckpt-mend runs Phoenix's runner: as whom, for how long, and what it says of a failure.

load support/helpers
load support/mend

runner_is_gone() {
    local pid
    for pid in $(<log/pids); do wait_for is_gone "$pid"; done
}

# Starts a run whose runner hangs at its second statement.
hangs() {
    lines 5 hang >log/script
    ckpt-log >records || true
    background mender sh -c "exec ckpt-mend <records"
    wait_for has_lines 1 log/pids
}

@test "on a host with Ambari's owners, Java runs as the collector's user, whoever starts the pipe" {
    needs_root
    make_jar 3 new.jar
    mkdir conf
    mv ams-site.xml hbase-site.xml conf
    lines "export JAVA_HOME=$PWD/log" 'export AMS_COLLECTOR_HEAPSIZE=1024m' >conf/ams-env.sh
    mkdir logs
    mv "log/$LOG" logs
    # No name is known for this user or this group, as for one from LDAP in the static build.
    chown -R 54321:12345 conf log logs
    cp "$CKPT_TOOLS"/ckpt-{log,mend} .
    unset CKPT_CONFIG CKPT_AMBARI
    local as logs=/var/log/ambari-metrics-collector
    for as in 'setpriv --groups 0,4' 'setpriv --reuid 54321 --regid 12345 --clear-groups'; do
        rm -f log/calls
        # shellcheck disable=SC2086 # it is several words
        on_collectors_host sh -c "mount --bind logs $logs && $as sh -c './ckpt-log | ./ckpt-mend'"
        gives 0 ''
        same "$(<log/calls)" "54321 12345 -Xmx1024m -cp /etc/ams-hbase/conf:/usr/lib/ambari-metrics-collector/* \
org.apache.phoenix.util.PhoenixRuntime node1.example.com:2181:/ams-hbase-unsecure $logs/ckpt-mend.sql"
        same "$(stat -c %u:%g logs/ckpt-mend.* | sort -u)" 54321:12345
        rm logs/ckpt-mend.*
    done
}

@test "Java is never run as root, nor as a user whom the collector's user points to" {
    needs_root
    mv ams-site.xml other.xml
    chown 54321 other.xml
    ln -s other.xml ams-site.xml
    mend
    same "$(cut -d' ' -f1,2 log/calls)" '65534 65534'
    rm log/{calls,ckpt-mend.*}
    chown -h 0 . ams-site.xml
    mend
    fails 2 '*Java is never run as root*'
    same "$(ls log)" "$(lines "$LOG" bin phoenix ran.sql)"
}

@test "the command that ckpt-sql prints does not run Java as root" {
    needs_root
    try_pipe 'ckpt-log | ckpt-sql >mend.sql'
    follows_advice
    same "$(cut -d' ' -f1,2 log/calls)" '65534 65534'
}

@test "Java gets no secret, descriptor or terminal of root's, and the record is for all to read" {
    needs_root
    # shellcheck disable=SC2016 # it is a script's text
    sed -i '2i { echo "${SECRET-none}"; [[ -e /dev/fd/7 ]] && echo open; (: </dev/tty) 2>/dev/null && echo tty; } >seen' log/bin/java
    SECRET=word try_terminal 80 'umask 077; ckpt-log | ckpt-mend 7<ams-env.sh'
    gives 0 '*Filled*'
    same "$(<log/seen) $(stat -c %a log/ckpt-mend.{fills,lock} | xargs)" 'none 644 600'
}

@test "a failure gives its innermost cause, and where the whole output is" {
    lines 7 0 fail >log/script
    mend
    gives 3 '' "ckpt-mend: Phoenix's runner failed: org.apache.phoenix.schema.TableNotFoundException: ERROR 1012 *GONE
ckpt-mend: 2 of 4 statements ended, *$PWD/log/ckpt-mend.out"
    grep -q '^7 rows upserted' log/ckpt-mend.out
    echo stopped >log/script
    mend
    gives 3 '' $'*runner failed: org.apache.zookeeper.KeeperException$ConnectionLossException: KeeperErrorCode = ConnectionLoss for /ams-hbase-unsecure\n*0 of 2 statements*'
    zcat log/phoenix/hbase-stopped.err.gz | cat log/phoenix/ok.err - | cmp - log/ckpt-mend.out
}

@test "a runner that is killed, stops early, or cannot be started is a failure" {
    echo die >log/script
    mend
    gives 3 '' '*runner was killed by signal 9*'
    echo quit >log/script
    mend
    gives 3 '' '*runner ended before its last statement*'
    lines '#!/bin/sh' 'echo Could not reserve enough space for object heap; exit 1' >log/bin/java
    mend
    gives 3 '' '*runner failed: Could not reserve enough space*'
    rm log/bin/java
    mend
    fails 3 '*cannot run */log/bin/java: No such file or directory; check JAVA_HOME*'
    rm hbase-site.xml
    mend
    fails 2 '*no usable hbase.zookeeper.quorum*'
}

@test "the timeout is for each statement, and ends the runner with all that it started" {
    lines slow slow slow hang >log/script
    CKPT_TIMEOUT=1ms mend --timeout 1s
    gives 3 '' '*runner finished no statement for 1s, and was ended*3 of 4 statements ended*'
    runner_is_gone
    echo slow >log/script
    CKPT_TIMEOUT=1ms mend
    gives 0 ''
}

@test "no Java outlives it, whichever signal ends it" {
    local signal
    for signal in TERM KILL; do
        rm -f log/{pids,ckpt-mend.fills}
        hangs
        kill "-$signal" "$(pid_of mender)"
        runner_is_gone
        wait_for flock -n log/ckpt-mend.lock true
        same "$(cat servers/mender.{out,err})" ''
    done
}

@test "two never run at once" {
    hangs
    mend --timeout 1s
    gives 1 ''
    try_terminal 80 'ckpt-log | ckpt-mend'
    gives 1 '*Another ckpt-mend is at work*'
    same "$(wc -l <log/calls)" 1
}

@test "a full disk is a failure, and is said" {
    local file
    for file in fills sql.new; do
        rm -f log/ran.sql log/ckpt-mend.*
        ckpt-log >records || true
        try strace -o /dev/null -P "$PWD/log/ckpt-mend.$file" -e inject=write:error=ENOSPC ckpt-mend <records
        fails 3 "ckpt-mend: cannot write $PWD/log/ckpt-mend.${file%.new}: No space left on device*"
        [[ $file == sql.new ]] || same "$(filled | wc -l)" 4
    done
    [[ ! -e log/ran.sql ]]
}

@test "with another host's config it runs nothing" {
    rm ams-env.sh
    try ckpt-mend host-minute now-1h now
    fails 2 "*is not the config of this host's collector*"
}
