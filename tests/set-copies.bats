#!/usr/bin/env bats
# Backups, restores and moves.

load support/helpers

setup() {
    common_setup
    export CKPT_NOW=$SOON
    seed
}

MOVE='ckpt-fallback --trust all | ckpt-set --store zk --create'

@test "a copy that would remove a checkpoint is refused; --update leaves it, and --force does it" {
    ckpt-set --delete cluster-minute
    printf %s "$VALUE" >"$FILE"
    refuses 1 '*refused: the copy would remove a checkpoint; add --update*' --store zk --create \
        < <(ckpt-fallback --trust all)
    try_pipe "$MOVE -u -o alias"
    gives 0 cluster-minute '*host-minute, *cluster-daily: left as it is*'
    same "$(stored)" "$(repeated 7 "$VALUE")"
    try_pipe "$MOVE -f -o checkpoint"
    gives 0 "$(lines -1 -1 -1 -1 "$VALUE" -1 -1)" '*left with no checkpoint*'
}

@test "a copy that would replace a newer checkpoint is refused" {
    ckpt-set -f --store file all now-365d 2>/dev/null
    refuses 1 'ckpt-set: all seven: refused: the copy would replace a newer checkpoint*' --store zk \
        < <(ckpt-fallback --trust all)
    refuses 0 'ckpt-set: all seven: left as it is*' -u --store zk < <(ckpt-fallback --trust all)
}

@test "a typed -1 still removes" {
    ckpt-set -f host-daily now+1d
    try ckpt-set -o checkpoint <<<'host-daily checkpoint=-1'
    gives 0 -1
}

@test "a move onto older values loses nothing, and passes" {
    local age
    for age in 400d 7m; do
        ckpt-set -f --store file all "now-$age" 2>/dev/null
        try_pipe 'ckpt-status | ckpt-set --store file -o checkpoint'
        gives 0 "$(repeated 7 "$VALUE")"
    done
    ckpt-status >backup
    ckpt-set -f all now-400d 2>/dev/null
    try ckpt-set -o checkpoint <backup
    gives 0 "$(repeated 7 "$VALUE")"
}

@test "the guards use the destination's config, and not the backup's cutoff" {
    ckpt-status cluster-minute >backup
    ckpt-set -f cluster-minute now-1h 2>/dev/null
    use_zookeeper_store .cluster.aggregator.minute.checkpointCutOffMultiplier=50
    refuses 1 '*lose 12 windows*' <backup
    try ckpt-set -f -o cutoff,assumed <backup
    gives 0 '50 -'
}

@test "no cut of a backup writes a wrong value, or restores fewer in silence" {
    use_file_store
    ckpt-set all "$VALUE"
    ckpt-status host-minute host-hourly >backup
    local size length path
    size=$(wc -c <backup)
    rm files/*
    for ((length = 1; length < size; length++)); do
        head -c "$length" backup >part
        if ckpt-set <part >/dev/null 2>errors; then
            [[ $(<errors) == *'cluster-daily: left with no checkpoint'* ]]
            for path in files/*; do same "$(<"$path")" "$VALUE"; done
            rm files/*
        else
            [[ -s errors && $(echo files/*) == 'files/*' ]]
        fi
    done
}

@test "a cut is found in an absent record, in a typed time, and by the tools before ckpt-set" {
    refuses 2 '*line 1: the input stops in the middle of a record*' -f \
        < <(printf 'name=%s\tcheckpoint=-1' "${ZNODE##*/}")
    refuses 2 '*cut short*' -f < <(printf 'cluster-minute %s' "${VALUE%0}")
    refuses 2 '*the input is incomplete*' < <(ckpt-status | head -c -9 | ckpt-window 2>/dev/null)
}

@test "a whole line needs no line end" {
    local line
    for line in "$(ckpt-status cluster-minute)" "$(ckpt-status cluster-minute | cut -f1,2)" \
        "$(ckpt-status --format json cluster-minute)" "cluster-minute $VALUE" 'cluster-minute now'; do
        try ckpt-set -o alias < <(printf %s "$line")
        gives 0 cluster-minute
    done
}

@test "a restore names the enabled aggregators that it leaves with no checkpoint" {
    use_zookeeper_store .cluster.aggregator.daily.disabled=true
    ckpt-status | head -n 4 >backup
    znode remove "$ROOT"
    try ckpt-set --create -o state <backup
    gives 0 "$(repeated 4 ok)" 'ckpt-set: cluster-minute, cluster-hourly: left with no checkpoint*'
}

@test "a backup has whole paths, and an old one with relative paths needs --dir" {
    use_file_store
    unset CKPT_DIR
    ckpt-set -d files all "$VALUE"
    (cd files && ckpt-status -d . >../backup)
    rm files/*
    mkdir elsewhere
    (cd elsewhere && ckpt-set <../backup)
    same "$(ls elsewhere)" ''
    same "$(stored -d files)" "$(repeated 7 "$VALUE")"
    sed -i "s|file=$PWD/files|file=.|" backup
    refuses 1 '*saved with the relative path .*give --dir' -f <backup
    try ckpt-set -d elsewhere -o state <backup
    gives 0 "$(repeated 7 ok)"
}

@test "-e passes only what can be restored" {
    try ckpt-status -e
    gives 0 'name=*'
    ckpt-set -f host-minute now+1h
    ckpt-set -f <<<'host-hourly checkpoint=1700000100' 2>/dev/null
    ckpt-set --delete cluster-daily
    try ckpt-status -e
    gives 1 'name=*' '*host-minute: *in the future*host-hourly: *seconds*cluster-daily: *no checkpoint*'
    use_zookeeper_store .cluster.aggregator.daily.disabled=true
    try ckpt-status -e -o state cluster-daily
    gives 0 absent
}

@test "a move is refused while the collector at its origin runs" {
    local new=$CKPT_ZK/new
    znode make /new
    printf %s "$VALUE" >"$FILE"
    echo $$ >"$CKPT_PIDFILE"
    refuses 1 "*a collector is running (pid $$, *" --store zk < <(ckpt-fallback --trust cluster-minute)
    rm "$CKPT_PIDFILE"
    start_collectors
    ckpt-status >backup
    refuses 1 '*a collector is running (c1.example.com_12001)*' --store file <backup
    refuses 1 '*a collector is running (c1.example.com_12001)*' --zk "$new" --create <backup
    znode remove "$ROOT"
    try ckpt-set --zk "$new" --create -o state <backup
    gives 0 "$(repeated 7 ok)"
}

@test "the records of every release restore whole" {
    local path store count=0
    for path in "$BATS_TEST_DIRNAME"/released/*.records; do
        znode remove "$ROOT"
        rm -f files/*
        store=(-z "$CKPT_ZK")
        [[ $path != *-file.records ]] || store=(-d files)
        try ckpt-set "${store[@]}" --create -o checkpoint <"$path"
        gives 0 "$(repeated 7 "$VALUE")"
        same "$(CKPT_ZK='' stored "${store[@]}")" "$(repeated 7 "$VALUE")"
        same "$(ckpt-window <"$path" | grep -c site=prod)" "$(grep -c site=prod "$path")"
        count=$((count + 1))
    done
    same "$count" 8
}

@test "a saved tag whose name is now a field's is kept, with a prefix" {
    try ckpt-window -o alias,tag_alias,tag_health,tag_since < <(head -n 1 "$BATS_TEST_DIRNAME/released/3f29864-zk.records" |
        sed 's/site=prod/alias=prod\thealth=good\tsince=ever/')
    gives 0 'host-minute prod good ever'
    try ckpt-window -o health,tag_reason,tag_severity < <(head -qn 1 "$BATS_TEST_DIRNAME"/released/d463709-{zk,json}.records |
        sed 's/site=prod/reason=restart\tseverity=warning/; s/"alias"/"reason":"upgrade","severity":"ok",&/')
    gives 0 "$(lines 'stopped restart warning' 'stopped upgrade ok')"
}

@test "a restore says in one line that windows will be dropped, and leaves the cutoffs to a dry run" {
    ckpt-status >backup
    export CKPT_NOW=$((SOON + 2 * 3600000))
    try ckpt-set -n -o state <backup
    gives 0 '*' '*CutOffMultiplier*'
    znode remove "$ROOT"
    local dry
    for dry in -n -u; do
        try ckpt-set "$dry" --create -o state <backup
        gives 0 "$(repeated 7 ok)" '*will drop some windows*ckpt-log | ckpt-mend'
        said_once
    done
}
