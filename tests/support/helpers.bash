# shellcheck shell=bash disable=SC2034,SC2154 # the tests use the constants, and bats sets $stderr
# What every test starts with: a folder and a chroot of its own, a fixed clock, and assertions.

bats_require_minimum_version 1.8.0
# shellcheck source=tests/support/servers.bash
source "$BATS_TEST_DIRNAME/support/servers.bash"

PROJECT=$(dirname "$BATS_TEST_DIRNAME")
RECORDED=$BATS_TEST_DIRNAME/recorded
CONFIGS=$BATS_TEST_DIRNAME/configs
TOOLS=(ckpt-{path,get,fallback,window,set,status,check,log,sql,mend})
NAMES=(host-{minute,hourly,daily} cluster-{second,minute,hourly,daily})
ROOT=/ambari-metrics-cluster
CHECKPOINTS=$ROOT/PROPERTYSTORE/CHECKPOINTS

# Most tests use cluster-minute, whose interval is 5 minutes and whose cutoff is 2.
ZNODE=$CHECKPOINTS/TimelineClusterAggregatorMinute
FILE=files/timeline-metrics-cluster-aggregator-minute-checkpoint
VALUE=1700000100000 # 2023-11-14 22:15:00 UTC
NOW=1700000460000   # six minutes later
SOON=1700000160000  # one minute later, when a collector can start from VALUE and lose nothing

common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir files servers
    SERVERS=$PWD/servers
    export CKPT_ZK=$SHARED_ZK/test-$BATS_SUITE_TEST_NUMBER CKPT_DIR=$PWD/files CKPT_NOW=$NOW
    export CKPT_PIDFILE=$PWD/collector.pid TZ=UTC PYTHONDONTWRITEBYTECODE=1
    # No test may find the user's own tickets, or a KDC.
    export KRB5_CONFIG=${KERBEROS:+$KERBEROS/krb5.conf} KRB5CCNAME=FILE:$PWD/tickets
    KRB5_CONFIG=${KRB5_CONFIG:-/dev/null}
    export ASAN_OPTIONS=log_path=$PWD/sanitizer UBSAN_OPTIONS=log_path=$PWD/sanitizer
}

setup() { common_setup; }

# A sanitizer's report counts even from a tool whose errors the test throws away.
teardown() {
    stop_servers
    ! grep -s '' "$BATS_TEST_TMPDIR"/sanitizer.*
}

try() { run --separate-stderr "$@"; }

# Under dash, which has no pipefail.
try_pipe() { try dash -c "$1"; }

try_terminal() { try env TERM=xterm "$PYTHON" "$SUPPORT/terminal.py" "$1" dash -c "$2"; }

# gives STATUS OUTPUT [ERRORS]: each is a glob pattern. A tab is written as a blank.
gives() {
    # shellcheck disable=SC2053 # they are patterns
    [[ $status == $1 && ${output//$'\t'/ } == $2 && $stderr == ${3-} ]] && return
    printf '%s\n' "wanted status $1, output and errors:" "$2" "${3-}" \
        "got status $status, output and errors:" "${output//$'\t'/ }" "$stderr" >&2
    return 1
}

# fails STATUS MESSAGE: no output, and one line on standard error.
fails() {
    gives "$1" '' "$2"
    said_once
}

said_once() { same "${#stderr_lines[@]}" 1; }

never_shows() { [[ $output$stderr != *"$1"* ]]; }

same() {
    [[ $1 == "$2" ]] && return
    printf '%s\n' "wanted:" "$2" "got:" "$1" >&2
    return 1
}

lines() { printf '%s\n' "$@"; }

# repeated COUNT LINE
repeated() { yes -- "$2" 2>/dev/null | head -n "$1"; }

record_of() { printf '{"id":"x","simpleFields":{"checkpoint":"%s"}}' "$1"; }

# put PATH TEXT
put() { printf %s "$2" | znode put "$1" /dev/stdin; }

# A whole Helix root, with every checkpoint at VALUE.
seed() {
    znode make /
    ckpt-set --create all "$VALUE" >/dev/null 2>&1
}

# start_collectors [SNAPSHOT]
start_collectors() {
    local snapshot=$RECORDED/helix/${1-two-collectors} file path pairs=()
    for file in "$snapshot"/*/*.bin; do
        path=${file#"$snapshot"}
        pairs+=("$ROOT${path%.bin}" "$file")
    done
    znode put_many "${pairs[@]}"
}

# site KEY=VALUE...: writes ams-site.xml. A key that starts with a dot gets the usual prefix.
site() {
    local pair
    {
        echo '<configuration>'
        for pair in timeline.metrics.service.operation.mode=embedded "${@/#./timeline.metrics.}"; do
            echo "<property><name>${pair%%=*}</name><value>${pair#*=}</value></property>"
        done
        echo '</configuration>'
    } >ams-site.xml
}

use_zookeeper_store() {
    site cluster.zookeeper.quorum=127.0.0.1 "$@"
    export CKPT_CONFIG=$PWD/ams-site.xml
}

use_file_store() { unset CKPT_ZK; }

needs_root() { ((EUID == 0)) || skip "needs root"; }

is_sanitized() { grep -q __asan_init "$CKPT_TOOLS/ckpt-path"; }

# Runs a tool as a user whom permissions stop. It is handed over open, as its path may be closed.
as_other_user() {
    ((EUID == 0)) || { "$@"; return; }
    chmod o+x "$BATS_RUN_TMPDIR"
    ASAN_OPTIONS=detect_leaks=0 setpriv --reuid 65534 --regid 65534 --clear-groups \
        /proc/self/fd/8 "${@:2}" 8<"$CKPT_TOOLS/$1"
}

# on_collectors_host COMMAND...: tries it where ./new.jar, ./conf and ./logs, of those that exist,
# are in the places that Ambari puts them. Only that command sees them there.
on_collectors_host() {
    unshare --mount true || skip "needs namespaces"
    rm -rf host
    mkdir -p host/{etc,usr/lib,var/log}
    place() { [[ ! -e $1 ]] || { mkdir -p "host/${2%/*}" && cp -a "$1" "host/$2"; }; }
    place new.jar usr/lib/ambari-metrics-collector/ambari-metrics-timelineservice-3.0.0.jar
    place conf etc/ambari-metrics-collector/conf
    place logs var/log/ambari-metrics-collector
    # shellcheck disable=SC2016 # it is a script's text
    try unshare --mount sh -c 'for top in etc usr/lib var/log; do
        mount -t overlay -o "lowerdir=$PWD/host/$top:/$top" none "/$top" || exit 99; done; exec "$@"' - "$@"
    ((status != 99)) || skip "needs overlay mounts"
}

milliseconds() { echo $((${EPOCHREALTIME/[.,]/} / 1000)); }

# has_no_sessions HOST:PORT
has_no_sessions() { [[ $(four_letters "$1" mntr) == *$'zk_global_sessions\t0\n'* ]]; }

snapshot() {
    [[ -z ${CKPT_ZK-} ]] || CKPT_ZK=$SHARED_ZK/test-$BATS_SUITE_TEST_NUMBER znode dump 2>&1
    find files -mindepth 1 -printf '%p %i %C@ %s\n' | sort
}

# refuses STATUS MESSAGE ARGUMENT...: ckpt-set prints no record, and changes no znode and no file.
refuses() {
    local before
    before=$(snapshot)
    try ckpt-set "${@:3}"
    gives "$1" '' "$2"
    same "$(snapshot)" "$before"
}

stored() { ckpt-status -o checkpoint "$@"; }

# Random but repeatable: seven records whose values are past, or absent.
random_checkpoints() {
    local name
    for name in "${NAMES[@]}"; do
        if ((RANDOM % 7 == 0)); then
            echo "$name -1"
        else
            echo "$name $((CKPT_NOW - (RANDOM * 32768 + RANDOM) * (RANDOM % 600)))"
        fi
    done
}

# through_proxy ARGUMENT...: prints the test's ensemble, by way of a proxy. See proxy.py.
through_proxy() { echo "$(start_proxy proxy "$SHARED_ZK" "$@")/${CKPT_ZK#*/}"; }

# collector OPTION...: the model of the collector, on the test's store. See collector.py.
collector() { "$PYTHON" "$SUPPORT/collector.py" "${CKPT_ZK-$CKPT_DIR}" "$@"; }

# replay KIND ARGUMENT...: prints the windows that a mend file leaves wrong. See replay.py.
replay() { "$PYTHON" "$SUPPORT/replay.py" "$@"; }

# runs_collector NAME OPTION...: the same, in the background. Its log is servers/NAME.out.
runs_collector() {
    background "$1" "$PYTHON" "$SUPPORT/collector.py" "${CKPT_ZK-$CKPT_DIR}" --name "$1_12001" "${@:2}"
}

# lays_out_collector FOLDER: makes it the folder of a collector's log and Java. See the file `java`.
lays_out_collector() {
    mkdir -p "$1/bin"
    cp "$SUPPORT/java" "$1/bin"
    cp -r "$RECORDED/phoenix" "$1"
    cp "$CONFIGS/odd/hbase-site.xml" .
    lines "export AMS_COLLECTOR_LOG_DIR=$PWD/$1" "export JAVA_HOME=$PWD/$1" >ams-env.sh
    ((EUID == 0)) || return 0
    chmod o+x "$BATS_RUN_TMPDIR"
    chown -R 65534:65534 . "$1"
    # The leak checker has to trace the tool, which it may not once that has left root.
    export ASAN_OPTIONS+=:detect_leaks=0
}

# make_jar VERSION FILE: the class of 3 holds the text of 2.7 as well.
make_jar() {
    local class=org/apache/ambari/metrics/core/timeline/query/PhoenixTransactSQL.class
    mkdir -p "${class%/*}"
    head -c 100000 /dev/zero >"$class"
    [[ $1 == none ]] || echo 'WHERE SERVER_TIME > %s AND SERVER_TIME <= %s GROUP BY UUID' >>"$class"
    [[ $1 != 3 ]] || echo 'WHERE SERVER_TIME >= %s AND SERVER_TIME < %s GROUP BY UUID' >>"$class"
    "$PYTHON" -m zipfile -c "$2" org
}

# Prints the commands that a table or a message gives.
advice() { sed -n 's/^    \+//p; s/.*, by running: \(.\)/\1/p' <<<"$output"$'\n'"$stderr"; }

# Runs them as they were printed.
follows_advice() {
    local commands
    commands=$(advice)
    [[ -n $commands ]]
    try bash -ec "$commands"
}

# The output with a table's sentences on one line each.
unwrapped() { output=${output//$'\n  '/ }; }

# without FIELD...: takes the fields out of the records on standard input.
without() { sed -E "s/\t($(IFS='|' && echo "$*"))=[^\t]*//g"; }

# ends_within MILLISECONDS COMMAND...: the limits leave room for a slow machine.
ends_within() {
    local started
    started=$(milliseconds)
    try "${@:2}"
    (($(milliseconds) - started < $1))
}

none_of_ours_runs() {
    local pid
    for pid in $(pgrep '^ckpt-'); do
        ! grep -qsxz "CKPT_DIR=$CKPT_DIR" "/proc/$pid/environ" || return
    done
}

# shows LINE: waits until it is the last that the watcher has printed.
shows() { wait_for is_last_shown "$1"; }

is_last_shown() { [[ $(tail -n 1 servers/watcher.out | tr '\t' ' ') == "$1" ]]; }
