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
    lays_out_collector host
    LOG=host/ambari-metrics-collector.log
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

# fills_holes FROM TO: the next two steps have to mend the tables in SQLite, and prove it.
# The file `holes` lists the windows that the collector does not do.
fills_holes() {
    step_on_terminal
    gives 0 '*Filled *'
    [[ -n $(replay holes 3 "$@" holes /dev/null) ]]
    same "$(replay holes 3 "$@" holes host/ran.sql)" ''
    step_on_terminal
    gives '[01]' '*There is no hole that can be filled from here.'
}

# A collector that has done the windows up to VALUE, is down for three hours, and starts again.
restart_after_three_hours() {
    local hour=$((VALUE - 900000))
    CKPT_NOW=$((SOON + 3 * 3600000))
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" "$CKPT_NOW" >"$LOG"
    {
        seq -f 'host-minute %.0f' "$VALUE" 300000 $((CKPT_NOW - 300000))
        seq -f 'cluster-hourly %.0f' "$hour" 3600000 $((CKPT_NOW - 3600000))
    } >holes
}

ends_by_filling_the_restart() {
    restart_after_three_hours
    fills_holes $((VALUE - 900000)) "$CKPT_NOW"
}

@test "long-range graphs are blank: from the real collector's log to mended tables" {
    RUNBOOK=blank-graphs
    zcat "$RECORDED/logs/one-collector/collector.log.gz" >"$LOG"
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
    fills_holes 1797897600000 1798336800000
    that_was_all
    local before
    before=$(snapshot)
    is_untouched() { same "$(snapshot)" "$before"; }
    survives_restarts is_untouched
}

@test "a planned restart" {
    RUNBOOK=planned-restart
    start_collectors
    step_on_terminal
    gives 0 '*BE UP AGAIN BY*'
    ends_by_filling_the_restart
    that_was_all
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
    : >"$LOG"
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

# job WORD: runs the line of the example cron file that has this word, as cron would.
job() { try_pipe "$(sed -n 's/\\%/%/g; s/^[0-9*].* \* ams //p' "$PROJECT/docs/runbooks/ckpt.cron" | grep -- "$1")"; }

starts_jobs() {
    start_collectors
    export TEXTFILES=$PWD/textfiles BACKUPS=$PWD/backups
    mkdir textfiles backups
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" >"$LOG"
    # What the jobs send to syslog stays here.
    lines '#!/bin/sh' "cat >>$PWD/syslog" >host/bin/logger
    chmod +x host/bin/logger
    PATH=$PWD/host/bin:$PATH
}

@test "Nagios, Prometheus and cron" {
    RUNBOOK=monitoring
    starts_jobs
    touch -d '9 days ago' backups/ckpt.2000Z backups/other
    step
    gives 0 'CKPT OK*'
    step
    gives 0 'CKPT OK - 0 windows dropped*'
    job ckpt
    gives 0 ''
    same "$(<syslog)$(echo textfiles/*)" "$(echo textfiles/ckpt{-backup,-log,-mend,}.prom)"
    step
    gives 0 "$(repeated 7 'ckpt_severity{*} 0')"
    same "$(grep -c '^ckpt_dropped_windows.* 0$' textfiles/ckpt-log.prom)" 7
    same "$(grep -hv '^#' textfiles/*.prom | sed 's/ [^ ]*$//' | sort | uniq -d)" ''
    ends_by_filling_the_restart
    that_was_all
    CKPT_NOW=$SOON
    [[ $(echo backups/*) == backups/ckpt.2???-*Z\ backups/other ]]
    # After a wipe nothing is saved or pruned, and after a restart the old backup is still there.
    local first=(backups/ckpt.2*)
    touch -d '6 days ago' "${first[0]}"
    znode remove "$ROOT"
    rm textfiles/*
    job BACKUPS
    gives 0 ''
    grep -q 'not fit to restore' syslog
    same "$(ls textfiles)" ''
    ckpt-set --create all now
    sleep 1
    job BACKUPS
    same "$(grep -hc "checkpoint=$VALUE" backups/ckpt.2*)" "$(lines 7 0)"
}

@test "a job that fails leaves no all-clear, and only the one that fills sends mail" {
    starts_jobs
    job ckpt
    touch -d '1 hour ago' textfiles/*
    rm "$LOG"
    job ckpt-log.new
    gives 0 ''
    [[ ! -e textfiles/ckpt-log.prom ]]
    job ckpt-mend
    gives 0 'ckpt-log: cannot read *ckpt-mend: *'
    restart_after_three_hours
    echo fail >host/script
    job ckpt-mend
    gives 0 "ckpt-mend: Phoenix's runner failed: *"
    same "$(find textfiles -name '*.prom' -mmin -30)" ''
    rm host/script
    job ckpt-mend
    gives 0 ''
    same "$(find textfiles -name '*.prom' -mmin -30)" textfiles/ckpt-mend.prom
}
