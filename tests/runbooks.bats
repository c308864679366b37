#!/usr/bin/env bats
# Each runbook's own command blocks, in order, on the cluster that it describes.

load support/helpers

setup() {
    common_setup
    seed
    ckpt-set -f cluster-second now-1m >/dev/null
    PATH=$PATH:/usr/share/zookeeper/bin
    use_zookeeper_store ".cluster.aggregator.minute.checkpointCutOffMultiplier=2"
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
    NO_COLOR=1 try_terminal 100 "$(block sh "$STEP")"
}

that_was_all() { same "$(block sh $((STEP + 1)))" ''; }

@test "long-range graphs are blank" {
    RUNBOOK=blank-graphs
    put "$ZNODE" "$VALUE"
    step_on_terminal
    gives 1 '*cluster-minute *malformed*unreadable*bare number*'
    same "$(cat ckpt.[0-9]* | ckpt-set | wc -l)" 7
    start_collectors
    step
    gives 0 'CKPT OK - 7 on time*'
    that_was_all
}

@test "the collector was down" {
    RUNBOOK=collector-down
    export CKPT_NOW=$((NOW + 3600000))
    step_on_terminal
    gives 0 '*cluster-minute *!!!=*'
    [[ ${output//$'\n' /} =~ (timeline.metrics.cluster.aggregator.minute.[a-zA-Z]+)\ to\ ([0-9]+) ]]
    use_zookeeper_store "${BASH_REMATCH[1]}=${BASH_REMATCH[2]}"
    step
    gives 0 $'*host-minute+( )3+( )12\n*cluster-minute+( )14+( )0\n*'
    start_collectors
    step_on_terminal
    gives 0 '*cluster-minute *c1 *normal*'
    that_was_all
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
    gives 0 "$(repeated 3 "$VALUE $VALUE" && echo 1700000400000 1700000400000 && repeated 3 "$VALUE $VALUE")"
    that_was_all
}

@test "moving checkpoints" {
    RUNBOOK=moving
    local values
    values=$(ckpt-status | cut -f1,2)
    reads_back() {
        gives 0 'name=*'
        same "$(tail -n 7 <<<"$output" | grep -v previous= | cut -f1,2)" "$values"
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
    NEW=$(address_of new) step
    reads_back
    that_was_all
}

@test "an aggregator stopped" {
    RUNBOOK=stopped-aggregator
    ckpt-status | ckpt-set --store file
    use_zookeeper_store .service.distributed.collector.mode.disabled=true
    echo "$VALUE" >"$FILE"
    ckpt-set -f host-hourly now+1d
    step_on_terminal
    gives 1 '*host-hourly *-1d*cluster-minute *malformed*in the future*newline*'
    step
    gives 0 "name=${ZNODE##*/} checkpoint=$VALUE *" '*ends in a newline*'
    step
    gives 0 '*verdict=normal*'
    step
    gives 0 '*'
    same "$(grep -cP 'state=ok.*lag=\d' <<<"$output")" 7
    that_was_all
}

@test "Nagios, Prometheus and cron" {
    RUNBOOK=monitoring
    start_collectors
    export TEXTFILES=$PWD/textfiles BACKUPS=$PWD/backups
    mkdir textfiles backups
    step
    gives 0 'CKPT OK*'
    local jobs
    jobs=$(block cron 1 | sed -n 's/^\*.* root //p')
    try_pipe "$jobs"
    gives 0 ''
    step
    gives 0 "$(repeated 7 'ckpt_severity{*} 0')"
    that_was_all
    znode remove "$ROOT"
    try_pipe "$jobs"
    gives 1 ''
    same "$(grep -c state=ok backups/ckpt.backup)" 7
}
