#!/usr/bin/env bats
# ckpt-set on ZooKeeper: what it writes, and what it says when the write goes wrong.

load support/helpers

setup() {
    common_setup
    export CKPT_NOW=$SOON
}

@test "back up, delete the root, restore" {
    seed
    ckpt-set --delete host-daily
    ckpt-status >backup
    znode remove "$ROOT"
    try ckpt-set --create -o previous <backup
    gives 0 "$(repeated 7 -1)" 'ckpt-set: host-daily: left with no checkpoint*'
    same "$(ckpt-status | without mtime)" "$(without mtime <backup)"
}

@test "a dry run prints the records of the real one, and writes nothing" {
    seed
    local before preview
    before=$(snapshot)
    try ckpt-set -n --shift -10m host-hourly
    gives 0 "*checkpoint=1699999500000 previous=$VALUE *verdict=normal *start=1699999200000 *"
    same "$(snapshot)" "$before"
    preview=$output
    same "$(ckpt-set --shift -10m host-hourly)" "$preview"
    same "$(stored host-hourly)" 1699999500000
}

@test "a time with an offset is written" {
    znode make /
    try ckpt-set --now 2026-12-29T18:00Z --create -o checkpoint cluster-daily 2026-12-30T00:00:00+08:00
    gives 0 1798560000000
    same "$(stored cluster-daily)" 1798560000000
}

@test "malformed records are repaired from their own values" {
    seed
    put "$ZNODE" "$VALUE"
    try_pipe 'ckpt-status 2>/dev/null | grep state=malformed | ckpt-set -o name,checkpoint,error'
    gives 0 "${ZNODE##*/} $VALUE -"
    znode get "$ZNODE" | cmp - "$RECORDED/written/fresh-METRIC_AGGREGATE_MINUTE.bin"
}

@test "files migrate to ZooKeeper, and back" {
    znode make /
    printf %s "$VALUE" >"$FILE"
    try_pipe 'ckpt-fallback --trust all | ckpt-set --store zk --create -o store'
    gives 0 "$(repeated 7 zk)" '*left with no checkpoint*'
    rm "$FILE"
    try_pipe 'ckpt-status | ckpt-set --store file -o store'
    gives 0 "$(repeated 7 file)" '*left with no checkpoint*'
    same "$(grep -r '' files)" "$FILE:$VALUE"
}

@test "a backup moves to another ensemble" {
    seed
    ckpt-status >backup
    start_zookeeper new
    try ckpt-set --zk "$(address_of new)" --create -o zk <backup
    gives 0 "$(repeated 7 "$(address_of new)")"
    same "$(stored -z "$(address_of new)")" "$(repeated 7 "$VALUE")"
}

@test "fresh records are byte for byte the collector's" {
    seed
    local fresh count=0
    for fresh in "$RECORDED"/written/fresh-*.bin; do
        znode get "$(ckpt-path -o znode "$(basename "${fresh##*fresh-}" .bin)")" | cmp - "$fresh"
        count=$((count + 1))
    done
    same "$count" 7
}

@test "an update keeps the id, the other fields and the compression rule" {
    seed
    local before after
    for before in "$RECORDED"/written/*.before.bin; do
        after=${before/.before./.after.}
        znode put "$ZNODE" "$before"
        try ckpt-set --now "$NOW" -f -o checkpoint cluster-minute 1700000400000
        gives 0 1700000400000
        znode get "$ZNODE" >got
        same "$(zcat -f got | jq -S .)" "$(zcat -f "$after" | jq -S .)"
        cmp -n 1 got "$after"
    done
}

@test "--create builds exactly the collector's skeleton" {
    znode make /
    ckpt-set --cluster c --create cluster-minute "$VALUE"
    same "$(znode tree)" "$(lines /c{,/CONFIGS{,/CLUSTER{,/c},/PARTICIPANT,/RESOURCE}} \
        /c/CONTROLLER{,/ERRORS,/HISTORY,/MESSAGES,/STATUSUPDATES} \
        /c/{EXTERNALVIEW,IDEALSTATES,INSTANCES,LIVEINSTANCES} \
        /c/PROPERTYSTORE{,/CHECKPOINTS{,"/${ZNODE##*/}"}} /c/STATEMODELDEFS)"
    same "$(znode get /c/CONFIGS/CLUSTER/c | jq -c .)" '{"id":"c","simpleFields":{},"listFields":{},"mapFields":{}}'
    same "$(znode get /c/CONTROLLER/HISTORY | jq -c '[.id, .listFields]')" '["HISTORY",{"c":[]}]'
}

@test "an update keeps its ACL, and a new node takes its parent's" {
    seed
    ckpt-set --delete host-minute
    echo ams:secret >auth
    export ZNODE_AUTH=ams:secret
    znode protect "$ZNODE" anyone=rw
    znode protect "$CHECKPOINTS" ams:secret=crwda anyone=r
    try ckpt-set host-minute "$VALUE"
    fails 3 '*cannot copy the ACL*give --auth-file*'
    try ckpt-set --auth-file auth -o state host-minute "$VALUE" cluster-minute "$VALUE"
    gives 0 "$(lines ok ok)"
    same "$(znode acl "$ZNODE")" 'world anyone 3'
    same "$(znode acl "$CHECKPOINTS/TimelineMetricHostAggregatorMinute")" "$(znode acl "$CHECKPOINTS")"
}

@test "a new root is open whatever is above it, so the collector can write there" {
    znode make /
    znode protect / anyone=cr
    ckpt-set --create all "$VALUE"
    same "$(znode acl "$ROOT") $(znode acl "$ZNODE")" 'world anyone 31 world anyone 31'
    collector --clock "$SOON" --cycles 2
    same "$(stored cluster-minute)" 1700000400000
}

@test "a skeleton that loses a node while we complete it is not written to" {
    seed
    znode remove "$ROOT/INSTANCES"
    try ckpt-set --create --shift 1s all \
        -z "$(through_proxy --before-multi "$PYTHON $SUPPORT/znode.py $CKPT_ZK remove $ROOT/IDEALSTATES")"
    fails 1 '*nothing was written*changed after it was read*'
    same "$(stored)" "$(repeated 7 "$VALUE")"
}

@test "a transaction over 1 MiB is refused before it is sent" {
    seed
    printf '{"id":"x","simpleFields":{"checkpoint":"%s","kept":"%0600000d"}}' "$VALUE" 0 >record
    znode put_many "$ZNODE" record "$CHECKPOINTS/TimelineClusterAggregatorDaily" record
    refuses 1 "*over ZooKeeper's limit of 1 MiB*" --shift 1s all
}

@test "a collector that joins between the guard and the write is mentioned" {
    seed
    try ckpt-set --shift 1s -o owner cluster-minute \
        -z "$(through_proxy --before-multi "$PYTHON $SUPPORT/znode.py $CKPT_ZK make $ROOT/LIVEINSTANCES/c9_12001")"
    gives 0 - '*a collector (c9_12001) started during the write*'
}

@test "a change between our read and our write stops all seven" {
    seed
    try ckpt-set --shift 1s all -z "$(through_proxy --before-multi 'ckpt-set --shift 2s cluster-daily')"
    fails 1 '*nothing was written*changed after it was read*'
    same "$(stored)" "$(repeated 6 "$VALUE" && echo 1700000102000)"
}

@test "of twelve racing writers with one --expect, exactly one wins" {
    seed
    local writer
    for writer in {1..12}; do
        { ckpt-set --expect "$VALUE" -o checkpoint cluster-minute $((VALUE + writer)) >>won 2>>lost &&
            echo 0 || echo $?; } >>statuses &
    done
    wait
    same "$(sort statuses)" "$(echo 0 && repeated 11 1)"
    same "$(cat won)" "$(stored cluster-minute)"
    same "$(grep -c 'look again' lost)" 11
}

@test "a connection cut before the multi arrives is reported as not written" {
    seed
    refuses 3 '*was lost, and reading back shows that nothing was written*' \
        --shift 1s cluster-minute -z "$(through_proxy --cut before)"
}

@test "a connection cut after the multi was applied is reported as written, and shifts once" {
    seed
    try ckpt-set --shift 1s -o checkpoint,previous cluster-minute -z "$(through_proxy --cut after)"
    gives 0 "1700000101000 $VALUE" '*reading back shows the wanted values*'
    same "$(stored cluster-minute)" 1700000101000
}

@test "after a cut, another writer's equal value is not claimed as our write" {
    seed
    try ckpt-set --shift 1s -o checkpoint cluster-minute \
        -z "$(through_proxy --cut before --before-multi 'ckpt-set --shift 1s cluster-minute')"
    gives 0 1700000101000 '*stored either by this run or by another writer of the same values'
    never_shows applied
}

@test "after a cut, another writer's different value is not taken for ours" {
    seed
    try ckpt-set --shift 1s -o checkpoint cluster-minute \
        -z "$(through_proxy --cut before --before-multi 'ckpt-set --shift 2s cluster-minute')"
    fails 3 '*is unknown*another writer came after it*'
    same "$(stored cluster-minute)" 1700000102000
}

@test "a write that was reported as not made cannot arrive later" {
    seed
    try ckpt-set --shift 1s cluster-minute -z "$(through_proxy --cut late)"
    fails 3 '*reading back shows that nothing was written*'
    sleep 1.5
    same "$(stored cluster-minute)" "$VALUE"
}

@test "a cut restore is read back too" {
    znode make /
    try ckpt-set --create -o checkpoint cluster-minute "$VALUE" -z "$(through_proxy --cut after)"
    gives 0 "$VALUE" '*shows the wanted values*'
}

@test "a cut that lasts past the deadline leaves the outcome unknown" {
    seed
    try ckpt-set -t 1s --shift 1s cluster-minute -z "$(through_proxy --cut after --stay-down)"
    fails 3 '*the outcome of the write to * is unknown*'
    same "$(stored cluster-minute)" 1700000101000
}

@test "across several stores, the output shows exactly which were written" {
    seed
    local broken
    broken=$(through_proxy --cut before)
    try env -u CKPT_ZK ckpt-set -o interval,store < <(lines "host-hourly now zk=$broken" \
        "host-daily now zk=$CKPT_ZK" 'host-minute now store=file')
    gives 3 "$(lines '86400000 zk' '300000 file')" '*nothing was written*'
    same "$(stored host-hourly host-daily)" "$(lines "$VALUE" "$SOON")"
}

@test "a terminal gets a table of old and new" {
    seed
    try_terminal 100 'NO_COLOR=1 ckpt-set -n --shift -10m host-hourly'
    gives 0 'AGGREGATOR *OLD UTC *NEW UTC*host-hourly *2023-11-14 22:15:00  2023-11-14 22:05:00 *dry run*'
    try_terminal 80 'NO_COLOR=1 ckpt-set -n cluster-minute now-1h'
    gives 0 $'*\n  timeline.metrics.cluster.aggregator.minute.checkpointCutOffMultiplier to 26*'
    never_shows ckpt-set:
}

@test "a backup from a store that the collector has left is pointed out" {
    use_zookeeper_store
    try ckpt-set -o store <<<"cluster-minute $VALUE store=file"
    gives 0 file "*this config's collector does not read; *add --store zk"
    try ckpt-set -z "$CKPT_ZK" --create -o store <<<"cluster-minute $VALUE store=file"
    gives 0 file '*--zk and --create were not used; *add --store zk'
}

@test "a write whose output fails says that it was made" {
    seed
    try_pipe 'ckpt-set --shift 1s cluster-minute >/dev/full'
    fails 3 '*No space left on device; the write itself was made*'
}

@test "property: set then get, and backup, wipe, restore, are the identity" {
    znode make /
    RANDOM=20231114
    for _ in {1..12}; do
        random_checkpoints >wanted
        ckpt-set -f --create <wanted >/dev/null 2>&1
        same "$(stored)" "$(cut -d' ' -f2 wanted)"
        ckpt-status >backup
        znode remove "$ROOT"
        ckpt-set --create <backup >/dev/null 2>&1
        same "$(ckpt-status | without mtime)" "$(without mtime <backup)"
    done
}
