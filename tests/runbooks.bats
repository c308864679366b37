#!/usr/bin/env bats
# Each runbook's own command blocks, in order, on the cluster that it describes.

load support/helpers

setup() {
    common_setup
    export CKPT_NOW=$SOON CKPT_AMBARI=3
    seed
    PATH=$PATH:/usr/share/zookeeper/bin
    use_zookeeper_store .host.aggregator.minute.checkpointCutOffMultiplier=2 \
        .{host,cluster}.aggregator.daily.checkpointCutOffMultiplier=2
    cp "$CONFIGS/odd/hbase-site.xml" .
    lines "export AMS_COLLECTOR_LOG_DIR=$PWD" "export JAVA_HOME=$PWD/jdk" >ams-env.sh
    mkdir -p jdk/bin
    # shellcheck disable=SC2016 # it is a script's text
    lines '#!/bin/sh' 'echo "$@" >>"$0.calls" && [ ! -e "$0.fails" ] && cp "$5" "$0.ran"' >jdk/bin/java
    chmod +x jdk/bin/java
    STEP=0
}

# block LANGUAGE NUMBER
block() {
    awk -v fence="\`\`\`$1" -v wanted="$2" \
        '/^```$/ { inside = 0 } inside; $0 == fence && ++seen == wanted { inside = 1 }' \
        "$PROJECT/docs/runbooks/$RUNBOOK.md"
}

step() {
    STEP=$((STEP + 1))
    try bash -c "$(block sh "$STEP")"
}

step_on_terminal() {
    STEP=$((STEP + 1))
    NO_COLOR=1 try_terminal 80 "$(block sh "$STEP")"
}

that_was_all() { same "$(block sh $((STEP + 1)))" ''; }

# survives_restarts CHECK: runs one step, then two from the top, and so on, whatever each says.
# The check has to hold after every step.
survives_restarts() {
    local last
    for ((last = 1; last <= $(grep -c '^```sh' "$PROJECT/docs/runbooks/$RUNBOOK.md"); last++)); do
        for ((STEP = 0; STEP < last; )); do
            step
            "$1"
        done
    done
}

holds_values() { same "$(stored 2>/dev/null)" "$(repeated 7 "$VALUE")"; }

# fills_holes FROM TO: runs the command that was printed, whose file has to mend the tables in SQLite.
# The file `holes` lists the windows that the collector does not do.
fills_holes() {
    follows_advice
    gives 0 ''
    same "$(tail -n 1 jdk/bin/java.calls)" "-cp /usr/lib/ambari-metrics-collector/*:/etc/ams-hbase/conf \
org.apache.phoenix.util.PhoenixRuntime node1.example.com:2181:/ams-hbase-unsecure mend.sql"
    [[ -n $(replay holes 3 "$@" holes /dev/null) ]]
    same "$(replay holes 3 "$@" holes jdk/bin/java.ran)" ''
}

# A collector that has done the windows up to VALUE, is down for three hours, and starts again.
restart_after_three_hours() {
    local hour=$((VALUE - 900000))
    CKPT_NOW=$((SOON + 3 * 3600000))
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" "$CKPT_NOW" >ambari-metrics-collector.log
    {
        seq -f 'host-minute %.0f' "$VALUE" 300000 $((CKPT_NOW - 300000))
        seq -f 'cluster-hourly %.0f' "$hour" 3600000 $((CKPT_NOW - 3600000))
    } >holes
}

ends_by_filling_the_restart() {
    restart_after_three_hours
    step
    gives 0 '' '*by running: *'
    fills_holes $((VALUE - 900000)) "$CKPT_NOW"
}

@test "long-range graphs are blank: from the real collector's log to mended tables" {
    RUNBOOK=blank-graphs
    zcat "$RECORDED/logs/one-collector/collector.log.gz" >ambari-metrics-collector.log
    use_zookeeper_store .{host.aggregator,cluster.aggregator.second}.ttl=864000
    export CKPT_NOW=2026-12-27T02:00Z
    start_collectors
    ckpt-set -f all now
    awk 'NR > 1 { for (i = 0; i < $4; i++) printf "%s %.0f\n", $1, $2 + ($3 - $2) / $4 * i }' \
        "$RECORDED/logs/one-collector/lost.tsv" | ckpt-window -o alias,checkpoint >holes
    step_on_terminal
    gives 0 '*cluster-minute  ok *'
    step_on_terminal
    gives 1 '*host-hourly *!!*SQLTimeoutException*'
    step
    gives 0 '' '*left out*cluster-second*'
    fills_holes 1797897600000 1798336800000
    step
    fills_holes 1797897600000 1798336800000
    that_was_all
    local before
    before=$(snapshot)
    is_untouched() { same "$(snapshot)" "$before"; }
    survives_restarts is_untouched
}

@test "a log at the level WARN stops the cron script, until its advice has been followed" {
    local log=ambari-metrics-collector.log mend=("$PROJECT/docs/runbooks/ckpt-mend.sh" "$PWD/state")
    zcat "$RECORDED/odd-logs/level-warn.log.gz" >"$log.1"
    restart_after_three_hours
    try "${mend[@]}"
    gives 1 '' "ckpt-log: cannot judge $PWD/$log.1: *level WARN*move this file away*ckpt-sql: *incomplete*"
    mv "$log.1" warnings
    try "${mend[@]}"
    gives 0 '*statements of Ambari 3*'
    same "$(replay holes 3 $((VALUE - 900000)) "$CKPT_NOW" holes jdk/bin/java.ran)" ''
}

@test "the cron script passes on the messages of both its tools, also if ckpt-log's comes last" {
    lines '#!/bin/sh' "sleep 0.3 && exec $(command -v ckpt-log)" >jdk/bin/ckpt-log
    chmod +x jdk/bin/ckpt-log
    PATH=$PWD/jdk/bin:$PATH CKPT_AMBARI=1 try "$PROJECT/docs/runbooks/ckpt-mend.sh" "$PWD/state"
    gives 1 '' $'ckpt-sql: --ambari: *\nckpt-log: cannot read *'
}

@test "the collector was down: what its first cycles are going to drop is filled at once" {
    RUNBOOK=collector-down
    step_on_terminal
    gives 0 '*cluster-minute  stopped *start one in Ambari*'
    ends_by_filling_the_restart
}

@test "the collector was down: the last resort's cutoff replays every window" {
    RUNBOOK=collector-down
    export CKPT_NOW=$((VALUE + 3600000))
    : >ambari-metrics-collector.log
    survives_restarts holds_values
    that_was_all
    [[ ${stderr?} =~ cluster.aggregator.minute.checkpointCutOffMultiplier\ to\ ([0-9]+) ]]
    collector --cutoff "${BASH_REMATCH[1]}" --clock $((CKPT_NOW + 3599000)) --cycles 15 >log
    try_pipe 'ckpt-log --all -o alias,fate log | grep cluster-minute | head -n 14 | uniq -c'
    gives 0 '     14 cluster-minute done'
}

@test "resetting Helix without losing the checkpoints" {
    RUNBOOK=reset-helix
    step
    gives 0 saved
    step
    gives 0 '*' '*'
    same "$(znode tree)" ''
    step
    gives 0 'name=*'
    step
    gives 0 "$(repeated 7 "$VALUE $VALUE")"
    ends_by_filling_the_restart
    that_was_all
    CKPT_NOW=$SOON
    collector --clock "$SOON" --cycles 1
    holds_values
    has_backup() { same "$(ckpt-window -o checkpoint <ckpt.backup)" "$(repeated 7 "$VALUE")"; }
    survives_restarts has_backup
    holds_values
}

@test "resetting Helix: nothing is called saved or is deleted without a backup that restores" {
    RUNBOOK=reset-helix
    step
    ckpt-set -f host-hourly now+1d
    STEP=0
    step
    gives 1 '' '*host-hourly: not fit to restore: the checkpoint is in the future*'
    step
    gives 1 '' '*would replace a newer checkpoint*'
    same "$(stored host-minute)" "$VALUE"
    znode remove "$ROOT"
    STEP=0
    step
    gives 1 '' '*all seven: not fit to restore: there is no checkpoint*'
}

@test "moving checkpoints" {
    RUNBOOK=moving
    reads_back() {
        gives 0 'name=*'
        same "$(tail -n 7 <<<"$output" | grep -v previous= | cut -f2)" "$(repeated 7 "checkpoint=$VALUE")"
    }
    ckpt-status | ckpt-set --store file
    znode remove "$ROOT"
    use_zookeeper_store .service.distributed.collector.mode.disabled=true
    step
    reads_back
    rm files/*
    use_zookeeper_store
    step
    reads_back
    start_zookeeper new
    NEW=$(address_of new)
    export NEW
    step
    reads_back
    ends_by_filling_the_restart
    that_was_all
    CKPT_NOW=$SOON
    # Long after the move, the files are stale or gone.
    ckpt-set -f --store file all now-365d 2>/dev/null
    rm "$FILE"
    survives_restarts holds_values
}

@test "an aggregator stopped" {
    RUNBOOK=stopped-aggregator
    ckpt-status | ckpt-set --store file
    use_zookeeper_store .service.distributed.collector.mode.disabled=true
    echo "$VALUE" >"$FILE"
    ckpt-set -f host-hourly now+1d
    echo $$ >"$CKPT_PIDFILE"
    step_on_terminal
    gives 1 '*host-hourly *future*cluster-minute *malformed*in the future*newline*'
    rm "$CKPT_PIDFILE"
    step
    gives 0 "name=${ZNODE##*/} checkpoint=$VALUE *" '*ends in a newline*'
    step
    gives 0 "*checkpoint=$SOON *"
    step
    gives 0 fit
    ends_by_filling_the_restart
    that_was_all
    CKPT_NOW=$SOON
    is_repaired() { same "$(stored host-hourly cluster-minute)" "$(lines "$SOON" "$VALUE")"; }
    survives_restarts is_repaired
    CKPT_NOW=$((SOON + 3600000)) survives_restarts is_repaired
}

@test "Nagios, Prometheus and cron" {
    RUNBOOK=monitoring
    start_collectors
    export TEXTFILES=$PWD/textfiles BACKUPS=$PWD/backups
    mkdir textfiles backups
    touch -d '9 days ago' backups/ckpt.2000Z backups/other
    step
    gives 0 'CKPT OK*'
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" >ambari-metrics-collector.log
    step
    gives 0 'CKPT OK - 0 windows dropped*'
    local jobs
    jobs=$(block cron 1 | sed -n 's/\\%/%/g; s/^\*.* root //p' | sort)
    try_pipe "$jobs"
    gives 0 ''
    step
    gives 0 "$(repeated 7 'ckpt_severity{*} 0')"
    same "$(grep -c '^ckpt_dropped_windows.* 0$' textfiles/ckpt-log.prom)" 7
    same "$(grep -hv '^#' textfiles/*.prom | sed 's/ [^ ]*$//' | sort | uniq -d)" ''
    that_was_all
    survives_restarts holds_values
    [[ $(echo backups/*) == backups/ckpt.2???-*Z\ backups/other ]]
    # After a wipe nothing is saved or pruned, and after a restart the old backup is still there.
    local first=(backups/ckpt.2*)
    touch -d '6 days ago' "${first[0]}"
    znode remove "$ROOT"
    try_pipe "$(grep BACKUPS <<<"$jobs")"
    gives 1 '' '*not fit to restore*'
    ckpt-set --create all now
    sleep 1
    try_pipe "$jobs"
    gives 0 ''
    same "$(grep -hc "checkpoint=$VALUE" backups/ckpt.2*)" "$(lines 7 0)"
}

@test "the cron script is silent when idle, catches up after a failure, and never runs twice at once" {
    local mend=("$PROJECT/docs/runbooks/ckpt-mend.sh" "$PWD/state")
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" >ambari-metrics-collector.log
    try "${mend[@]}"
    gives 0 ''
    restart_after_three_hours
    try flock state/lock "${mend[@]}"
    gives 0 ''
    [[ ! -e jdk/bin/java.calls ]]
    touch jdk/bin/java.fails
    try "${mend[@]}"
    gives 1 '' 'Filling failed*'
    same "$(<state/last-good)" "$SOON"
    rm jdk/bin/java.fails
    try "${mend[@]}"
    gives 0 '*statements of Ambari 3*host-minute*'
    same "$(replay holes 3 $((VALUE - 900000)) "$CKPT_NOW" holes jdk/bin/java.ran)" ''
    same "$(<state/last-good)" "$CKPT_NOW"
    echo 'not a log' >ambari-metrics-collector.log
    try "${mend[@]}"
    gives 1 '' 'ckpt-log: *'
}
