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
    gives 0 'AGGREGATOR*'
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

@test "--each prints nothing where no window is due, and keeps the status" {
    try ckpt-window --each cluster-minute now
    gives 0 ''
    try ckpt-window --each <<<'cluster-minute state=unreachable'
    gives 3 ''
}

@test "--each refuses more than a million windows" {
    try ckpt-window --each <<<'cluster-second checkpoint=0'
    fails 2 '*cluster-second: 14166670 windows are over the limit*'
}

@test "the timeline gives the key, and the least value that saves every window" {
    try ckpt-window --each --format table cluster-minute now-1h
    gives 0 '*cluster-minute *!!!!!!!!!!!= * 12 * 11 * 0*timeline.metrics.cluster.aggregator.minute.checkpointCutOffMultiplier to 13 *'
    try ckpt-window -o skipped <<<$'cluster-minute 1699996800000 cutoff=13\ncluster-minute 1699996800000 cutoff=12'
    gives 0 "$(lines 0 11)"
}
