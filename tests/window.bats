#!/usr/bin/env bats
# ckpt-window, beyond the recorded cycles, and --each.

load support/helpers

@test "too-old counts the windows that are dropped" {
    try ckpt-window -o verdict,start,end,next,lag,skipped cluster-minute now-1h
    gives 0 'too-old 1700000100000 1700000400000 1700000400000 3600000 11'
}

@test "at cutoff 1 a healthy cycle is too-old and drops nothing" {
    try ckpt-window -o verdict,start,skipped <<<"cluster-minute $VALUE cutoff=1"
    gives 0 "too-old $VALUE 0"
}

@test "a future checkpoint has a negative lag" {
    try ckpt-window -o verdict,next,lag cluster-minute now+1m
    gives 0 'too-young 1700000520000 -60000'
}

@test "every mix of extreme values has a verdict, in every format" {
    local extremes=(-9223372036854775808 -2 0 1 9223372036854775807) checkpoint interval cutoff
    for checkpoint in "${extremes[@]}"; do for cutoff in "${extremes[@]}"; do
        for interval in 1 300000 9223372036854775807; do
            echo "host-minute checkpoint=$checkpoint interval=$interval cutoff=$cutoff ttl=$cutoff"
        done
    done; done >input
    try ckpt-window -o verdict <input
    gives 0 '+(normal|too-old|too-young|'$'\n)'
    same "${#lines[@]}" 75
    try ckpt-window --format table <input
    gives 0 'AGGREGATOR*'
    try ckpt-window --each --format table <input
    gives 2 'AGGREGATOR*' '*over the limit*'
}

@test "an interval that is not positive is an error" {
    try ckpt-window <<<"host-minute $VALUE interval=0"
    fails 2 "ckpt-window: line 1: bad interval '0': it is not positive; *"
    site .host.aggregator.minute.interval=-5
    try ckpt-window -c . host-minute "$VALUE"
    fails 2 '*host.aggregator.minute.interval is -5, which is not positive*'
}

@test "a record with no checkpoint is an error" {
    try ckpt-window host-minute
    fails 2 'ckpt-window: host-minute has no TIME; *'
    try_pipe 'ckpt-path host-minute | ckpt-window -o verdict'
    gives 2 unknown '*put ckpt-get first'
}

@test "--each gives every complete window with its fate and its input" {
    try ckpt-window --each -o start,end,fate,input <<<'cluster-minute 1699999260000 ttl=960000'
    gives 0 "$(lines '1699999200000 1699999500000 dropped expired' \
        '1699999500000 1699999800000 dropped kept' '1699999800000 1700000100000 dropped kept' \
        '1700000100000 1700000400000 pending kept')"
}

@test "--each finds all windows pending under a cutoff that is high enough" {
    try ckpt-window --each -o fate <<<'cluster-minute 1699999200000 cutoff=5'
    gives 0 "$(repeated 4 pending)"
}

@test "--each says so where no window is due, but not where the store failed" {
    try ckpt-window --each cluster-minute now
    gives 0 '# no records: *'
    try ckpt-window --each <<<'cluster-minute state=unreachable'
    gives 3 ''
}

@test "--each refuses more than a million windows" {
    try ckpt-window --each <<<'cluster-second checkpoint=0'
    fails 2 '*cluster-second: 14166670 windows are over the limit*'
}

@test "--each plays the cycles forward, and the second can drop what the first allowed" {
    try ckpt-window --now 2027-01-02T06:10:00Z host-hourly now-90m --each -o start,fate,due
    gives 0 "$(lines '1798862400000 pending 1798870200000' '1798866000000 dropped 1798873800000')"
}

@test "--each works on ckpt-status too" {
    seed
    ckpt-set -f cluster-minute now-1h 2>/dev/null
    try ckpt-status --each
    gives 0 '*fate=dropped*'
    same "$output" "$(ckpt-status | ckpt-window --each)"
}

@test "the timeline sums the windows up, and gives no cutoff" {
    try ckpt-window --each --format table cluster-minute now-1h
    gives 0 '*DROPPED PENDING?cluster-minute  +(!)+(.) * 11 * 1?=*'
    never_shows CutOff
}

@test "a value with no mtime and no owner is judged at now, and so is one from a clock far ahead" {
    try ckpt-window -o due,verdict < <(lines "cluster-minute $VALUE" "cluster-minute $VALUE mtime=now+1d owner=none")
    gives 0 "$(repeated 2 "$NOW normal")"
}

@test "with no owner, the next cycle is the first real one of a collector started now" {
    try ckpt-window -o health,due,verdict,skipped,lag < <(lines "cluster-minute $VALUE owner=none store="{zk,file})
    gives 0 "$(lines 'stopped 1700000760000 too-old 1 360000' "stopped $NOW normal 0 360000")"
}

@test "--at judges another cycle, and leaves the lag" {
    local record="cluster-minute $VALUE mtime=$((VALUE + 130000)) owner=c1 store=zk" at wanted
    while read -r at wanted; do
        try ckpt-window -o health,due,verdict,skipped,lag ${at:+--at "$at"} <<<"$record"
        gives 0 "$wanted 360000"
    done <<END
now ok $NOW normal 0
restart dropping 1700000760000 too-old 1
now+1h dropping 1700004060000 too-old 12
END
    try ckpt-window -o due <<<"$record"
    gives 0 1700000530000
    try ckpt-window --at soon <<<"$record"
    fails 2 "ckpt-window: --at: bad time 'soon'*"
}

@test "--at restart gives the span in which a restart is safe, and that is so" {
    local record='host-daily 2023-11-13 mtime=2023-11-13T23:00Z owner=c1 store=zk' now
    try ckpt-window --at restart -o skipped,safe_from,safe_until <<<"$record"
    gives 0 '1 1700002800000 1700006400000'
    try ckpt-window --at restart --format table <<<"$record"
    gives 0 '*host-daily  Nov 14 23:00   Nov 15 00:00 * 1 *'
    record='host-daily 2023-11-14 mtime=2023-11-14T23:00Z owner=c1 store=zk'
    try ckpt-window --at restart --format table --now 2023-11-14T23:57Z <<<"$record"
    gives 0 '*host-daily  now            Nov 15 00:00 *wait for the cycles at Nov 15 23:00*'
    never_shows nothing
    for now in 00:00:00=0 00:00:01=1; do
        try ckpt-window --at restart -o skipped --now "2023-11-15T${now%=*}Z" <<<"$record"
        gives 0 "${now#*=}"
    done
}

@test "--at restart has one answer for the hourly and daily aggregators together" {
    # answer NOW HOURLY DAILY [OWNER]: each cycle runs at 41 minutes past, and the daily one at 14:41.
    answer() {
        COLUMNS=100 try ckpt-window --at restart --format table --now "2023-11-14T$1Z" < <(lines \
            "host-hourly 2023-11-14T$2:00Z mtime=2023-11-14T$2:41Z owner=c1 store=zk" \
            "cluster-daily 2023-11-$3 mtime=2023-11-$3T14:41Z owner=${4-c1} store=zk")
        unwrapped
    }
    answer 16:45 16 14
    gives 0 '*A restart now keeps*up again by Nov 14 17:00 UTC*'
    never_shows both
    answer 16:58 16 14
    gives 0 '*wait for the cycles at Nov 14 17:41 *up again by Nov 14 18:00 UTC*'
    answer 09:45 09 13 c2
    gives 0 '*wait for the cycles at Nov 14 14:41 *up again by Nov 14 15:00 UTC*both collectors at once*'
    answer 09:45 09 13 none
    gives 0 '*No time is safe*'
}

@test "what the second cycle drops counts, in the record as in the table" {
    try ckpt-window --now 2023-11-14T22:20Z --at restart -o health,skipped <<<'host-hourly now-30m store=zk'
    gives 0 'dropping 1'
}

@test "a cycle that is overdue has failed, and its window is dropped at once" {
    local record='host-daily checkpoint=1804723200000 state=ok source=zk store=zk owner=a mtime=1804775023366'
    try ckpt-window --now 1804866720000 -o health,reason,due,skipped <<<"$record"
    gives 0 'dropping failing 1804947823366 1'
    try ckpt-window --now 1804866720000 --each -o start,fate <<<"$record"
    gives 0 '1804723200000 dropped'
    try ckpt-window --now 1804866720000 -o health,reason,skipped <<<"$record cutoff=3"
    gives 0 'late behind 0'
}

@test "a drop that comes only from a restart is a warning, until the first cycle is overdue" {
    local record='host-daily 2023-11-12 state=ok mtime=2023-11-12T14:41Z since=2023-11-13T09:00Z owner=c1 store=zk'
    try ckpt-window --now 2023-11-14T09:10Z -o health,reason <<<"$record"
    gives 0 'dropping restart'
    try ckpt-check --now 2023-11-14T09:10Z <<<"$record"
    gives 1 'CKPT WARNING*'
    try ckpt-check --now 2023-11-14T09:20Z <<<"$record"
    gives 2 'CKPT CRITICAL*'
    # That first cycle is too-old, and stores the start of its window before its work.
    try ckpt-window --now 2023-11-14T09:10Z -o health <<<"${record/2023-11-12 state=ok mtime=2023-11-12T14:41Z/2023-11-13 mtime=2023-11-14T09:00:01Z}"
    gives 0 ok
}

@test "--at TIME blames no cycle of a healthy cluster" {
    try ckpt-window --at now+1h -o health,reason <<<"cluster-minute $VALUE state=ok mtime=$((VALUE + 130000)) owner=c1 store=zk"
    gives 0 'dropping past-cutoff'
}

@test "Ambari 2.5 and 2.6 run a real cycle a minute after the start" {
    local keys=(cluster.zookeeper.quorum=a .sink.collection.period=10 .service.checkpointDelay=60)
    site "${keys[@]}"
    try_pipe "echo cluster-minute $VALUE owner=none | ckpt-path -c . - | ckpt-window -o due,skipped,start_delay"
    gives 0 "$((NOW + 60000)) 0 60000"
    try ckpt-window -c . -o due <<<'host-daily 2023-11-14 mtime=2023-11-14T01:00Z since=2023-11-14T02:00Z owner=c1'
    gives 0 1700013660000
    site "${keys[@]}" .transient.metric.patterns=x
    try ckpt-window -c . -o due,skipped,start_delay <<<"cluster-minute $VALUE owner=none"
    gives 0 "$((NOW + 300000)) 1 -"
}

@test "each health has its word, its reason and its severity, whatever the error says" {
    local record wanted
    while IFS='|' read -r record wanted; do
        try ckpt-window -o health,reason,severity <<<"cluster-minute $record"
        same "${output//$'\t'/ }" "$wanted"
    done <<'END'
now|ok - ok
now error=anything|ok - ok
now reason=failing|ok - ok
now-1h cutoff=20|late behind warning
now reason=file-mode|late file-mode warning
now-1h|dropping past-cutoff critical
now-1h state=ok|dropping failing critical
checkpoint=1700000100|dropping seconds critical
now owner=none|stopped stopped critical
now+1h|future future critical
checkpoint=1700000100000000|future microseconds critical
now reason=partial-root owner=none|partial partial-root critical
now health=partial|partial partial-root critical
now reason=owner-unknown|denied owner-unknown unknown
now-1h enabled=no|disabled - ok
-1|absent no-checkpoint warning
-1 owner=none|absent no-checkpoint critical
now state=leftover|leftover leftover warning
state=denied|denied denied unknown
END
}

@test "--at restart answers for each site of a fleet, but for none with an unknown checkpoint" {
    COLUMNS=120 try ckpt-window --at restart --format table < <(lines 'all now-1m site=a store=zk' \
        'host-hourly state=unreachable site=b' 'host-daily now site=b' 'host-daily now site=c')
    gives 3 '*'
    same "$(grep -oP '^site=\w(?=.*A restart now keeps)' <<<"$output" | xargs)" 'site=a site=c'
}

@test "--each calls a window fillable only where ckpt-sql fills it, also further down a pipe" {
    local setting age wanted
    while read -r setting age wanted; do
        site "$setting"
        try_pipe "ckpt-window -c . cluster-minute now-$age | ckpt-window --each -o fillable | head -n 1"
        gives 0 "$wanted"
    done <<'END'
.service.use.groupBy.aggregators=false 1h no-sql
.host.aggregator.ttl=86400 4d expired
.cluster.aggregator.second.ttl=604800 4d yes
END
}

@test "ckpt-set advises filling only where that can be done" {
    use_file_store
    local setting age wanted
    while read -r setting age wanted; do
        site "$setting"
        try_pipe "ckpt-set -c . -n -f cluster-minute now-$age 2>&1 | grep 'last resort' | grep -c 'can fill them'"
        same "$output" "$wanted"
    done <<'END'
.service.use.groupBy.aggregators=false 1h 0
.host.aggregator.ttl=86400 4d 0
.cluster.aggregator.second.ttl=604800 4d 1
END
}

@test "--each passes on an aggregator that is unwell and has no complete window" {
    try_pipe 'ckpt-window --each host-hourly now+1d | ckpt-check'
    gives 2 'CKPT CRITICAL*in the future*'
    try_pipe 'echo host-hourly now owner=none | ckpt-window --each | ckpt-check'
    gives 2 'CKPT CRITICAL*no live collector*'
    try_pipe 'echo host-hourly state=absent | ckpt-window --each | ckpt-check'
    gives 1 'CKPT WARNING*no checkpoint*'
    site
    try_pipe 'ckpt-window --each host-hourly now+1d | ckpt-sql -c . --ambari 3'
    gives 0 '-- 0 statements*'
}

@test "an upgraded 2.7 whose transient patterns are empty is not taken for 2.6" {
    site cluster.zookeeper.quorum=a .sink.collection.period=10 .transient.metric.patterns=
    try ckpt-window -c . --at restart -o skipped,start_delay <<<"cluster-minute $VALUE owner=c1"
    gives 0 '1 -'
}

@test "--at restart gives the span of each day, and of each hour, in which not to be down" {
    COLUMNS=120 try ckpt-window --at restart --format table --now 2023-11-14T15:00Z < <(lines \
        {host,cluster}'-daily 2023-11-14 store=zk owner=c1 mtime=2023-11-14T13:59Z' \
        'host-hourly 2023-11-14T14:00Z store=zk owner=c1 mtime=2023-11-14T14:59Z')
    gives 0 '*host-daily, cluster-daily: each day, do not be down from 00:00 UTC until the cycle of 13:59 UTC has ended.
host-hourly: each hour, do not be down from :00 until the cycle of :59 has ended.*'
    local time
    for time in 23:59:59=0 24:00:01=1 37:58:59=1; do
        try ckpt-window --at restart -o skipped --now "@$(IFS=':=' read -r h m s _ <<<"$time" && echo $((1699920000 + h * 3600 + 10#$m * 60 + 10#$s)))" \
            <<<'host-daily 2023-11-14 store=zk owner=c1 mtime=2023-11-14T13:59Z'
        gives 0 "${time#*=}"
    done
    try ckpt-window --at restart --format table <<<'host-daily 2023-11-14 store=file mtime=2023-11-14T13:59Z'
    never_shows 'do not be down'
}

@test "a restart that is planned for another day finds a healthy collector still healthy" {
    local today=$((EPOCHSECONDS / 86400 * 86400)) hours
    for hours in 0 1; do
        try ckpt-window --at restart -o reason,skipped --now "@$((today + 5 * 86400 + (hours == 0 ? 1 : 3600)))" \
            <<<"host-daily ${today}000 store=zk owner=c1 mtime=$((today + 60))000"
        if ((hours == 0)); then gives 0 'past-cutoff 1'; else gives 0 '- 0'; fi
    done
}
