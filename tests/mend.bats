#!/usr/bin/env bats
# What ckpt-mend fills, what it records, and what ckpt-log and ckpt-check then say.

load support/helpers
load support/mend

@test "the pipe fills the holes in silence, and then has nothing to do and starts no Java" {
    try_pipe 'ckpt-log | ckpt-check'
    gives 1 'CKPT WARNING - * windows dropped*'
    mend
    gives 0 ''
    same "$(filled | paste -sd' ')" "$(echo RECORD_MINUTE\ 10:{15,20,25} RECORD_HOURLY\ 10:00)"
    try_pipe 'ckpt-log --all -o alias,fate,reason,start | grep -m 1 filled'
    gives 0 'host-minute done filled 1811844900000'
    try_pipe 'ckpt-log | ckpt-check'
    gives 0 'CKPT OK - 0 windows dropped, 0 unknown | *'
    try ckpt-log --format table
    gives 0 '*host-minute *=+*+ filled*There is no hole that can be filled from here.'
    mend
    gives 0 ''
    same "$(wc -l <log/calls)" 1
}

@test "a row that a slow cycle overwrites afterwards is filled again, and once" {
    local hour
    for hour in 11 12 13 14; do
        log_until slow-overwrite "2027-06-01 $hour:17"
        install -m 666 /dev/null log/ran.sql
        mend
        gives 0 '' '*'
        echo "$hour $(filled | grep -c 'HOURLY 10:00')"
    done >counts
    same "$(paste -sd' ' counts)" '11 1 12 0 13 1 14 0'
}

@test "another collector's turn is no alarm and is left to it, but for its last two hours once it ends" {
    log_until partner-died '2027-06-01 13:17'
    try_pipe 'ckpt-log | ckpt-mend && ckpt-log | ckpt-check'
    gives 0 'CKPT OK*'
    [[ ! -e log/calls ]]
    log_until partner-died '2027-06-01 14:17'
    mend
    gives 0 ''
    same "$(filled | grep RECORD_MINUTE | cut -d' ' -f2 | paste -sd' ')" "$(echo 1{2,3}:{00..55..5} 14:00)"
    log_until partner-died '2027-06-01 15:17'
    mend
    same "$(wc -l <log/calls)" 1
}

@test "the other collector's hour is made again here, if a run ended between its minutes and it" {
    log_until partner-died '2027-06-01 13:17'
    lines 5 fail >log/script
    try ckpt-mend host-minute 2027-06-01T09:00Z 2027-06-01T09:05Z
    rm log/script log/ran.sql
    mend
    same "$(filled)" 'RECORD_HOURLY 09:00'
}

@test "it fills what is dropped or unknown, and a failed window only if its next try is far off" {
    local fields count
    while read -r count fields; do
        try ckpt-mend -n <<<"cluster-hourly start=1811836800000 end=1811840400000 $fields"
        gives 0 '*'
        same "$fields: $(grep -c '^Would fill 1 window of cluster-hourly' <<<"$output")" "$fields: $count"
    done <<'END'
1 fate=dropped
1 fate=unknown reason=handover
0 fate=unknown reason=other-collector
1 fate=pending reason=failed due=now+16m
0 fate=pending reason=failed due=now+14m
0 fate=pending reason=behind due=now+1h
0 fate=done
END
    same "$(ls log)" "$(lines "$LOG" bin phoenix)"
}

@test "ckpt-log says when a failed window is tried again, so that a day's is filled now" {
    site .host.aggregator.daily.checkpointCutOffMultiplier=3
    "$PYTHON" "$SUPPORT/play.py" 1441:host-daily:0:failed >"log/$LOG"
    CKPT_NOW=2026-12-22T00:02Z mend
    gives 0 ''
    same "$(filled | tail -n 1)" 'RECORD_DAILY 00:00'
}

@test "an expired window is not filled, and does not have what it feeds filled again and again" {
    try ckpt-mend -n <<<'host-minute start=1811700000000 end=1811700300000 fate=dropped'
    gives 0 $'There is nothing to fill.\nPast saving: 1 window of host-minute, *input has*expired.'
}

@test "the minutes of both kinds go before the hours, and those before the days" {
    try ckpt-mend all 2027-05-31T23:55Z 2027-06-01T00:00Z
    same "$(filled | cut -d' ' -f1 | paste -sd' ')" "$(echo {RECORD,AGGREGATE}_MINUTE {RECORD,AGGREGATE}_HOURLY {RECORD,AGGREGATE}_DAILY)"
}

@test "a terminal gets progress, and then the rows, the empty windows and those past saving" {
    log_until stall '2027-06-01 06:17'
    lines 7 0 0 1 >log/script
    try_terminal 80 'ckpt-log | ckpt-mend'
    gives 0 '*Filling 2 of 2?: host-minute, Jun 01 03:25 to 03:30 UTC*Filled * of host-minute*rows.*Still empty: *Past saving: 29 windows of cluster-second*'
    (($(tr '\r' '\n' <<<"${output//$'\e[K'/}" | wc -L) <= 80))
    try ckpt-log --format table
    gives 1 '*host-minute     Jun 01 03:25    10m  0 its fill found no input*'
}

@test "what is lost for good is counted, and warns for an hour only" {
    local time
    for time in 04:40 05:20 05:30; do
        log_until stall "2027-06-01 $time"
        mend
        ckpt-log | ckpt-check | cut -d'|' -f1
    done >results
    [[ $(<results) == $'CKPT WARNING - '*$'29 lost for good \nCKPT OK - 0 windows dropped, 0 unknown; 29 lost for good ' ]]
}

@test "a run that is cut short at any statement loses nothing, and the next repeats nothing needlessly" {
    local whole ended how
    log_until slow-overwrite '2027-06-01 13:17'
    mend
    whole=$(filled | sort)
    for how in fail die kill-mend quit; do
        for ((ended = 0; ended < $(wc -l <<<"$whole"); ended++)); do
            rm -f log/{ran.sql,ckpt-mend.fills}
            { repeated "$ended" 5 && echo "$how"; } >log/script
            mend
            ((status != 0))
            repeated 9 5 >log/script
            wait_for flock -n log/ckpt-mend.lock true
            CKPT_NOW=$CKPT_NOW:01 mend
            gives 0 ''
            same "$(filled | sort -u)" "$whole"
            [[ $how == kill-mend ]] || same "$(filled | grep -c 'MINUTE 10:[12]')" 3
        done
    done
}

@test "a record that is lost or damaged costs only another fill" {
    local damage whole
    mend
    whole=$(filled)
    cp log/ckpt-mend.fills good
    while read -r damage; do
        bash -c "$damage" <good >log/ckpt-mend.fills
        try ckpt-log -o fate
        gives 1 'dropped*'
        same "$(ckpt-log --all -o reason,start | grep -c 'filled.1811841300000')" 0
        mend
        gives 0 ''
        mend
        try ckpt-log -o fate
        gives 0 '*'
    done <<'END'
true
sed 's/1811844900000\t1811845200000/1811841300000\t1811841600000/'
head -c 40
gzip
head -c 5M /dev/zero
chmod 444 log/ckpt-mend.fills
END
}

@test "the record stays in bounded space, and keeps its newest windows" {
    site .cluster.aggregator.second.ttl=99999999
    # shellcheck disable=SC2016 # it is a script's text
    lines '#!/bin/sh' 'for file; do :; done; sed "s/.*/2 rows upserted/" "$file"' >log/bin/java
    try ckpt-mend cluster-minute now-300d now
    gives 0 ''
    (($(stat -c %s log/ckpt-mend.fills) <= 2100000))
    try_pipe 'ckpt-log --all -o alias,reason | grep cluster-minute | sort -u'
    gives 0 'cluster-minute filled'
}

@test "a fill counts only from its own time on, and not if its clock had run ahead" {
    CKPT_NOW=2027-06-01T12:17 mend
    try ckpt-log -o fate
    gives 1 'dropped*'
    local step=$((1809302400000 + 3 * 86400000)) window
    window="host-minute $((step + 3600000)) $((step + 3900000))"
    "$PYTHON" "$SUPPORT/stepped.py" "$step" >"log/$LOG"
    # shellcheck disable=SC2086 # it is three words
    CKPT_NOW=$((step + 2 * 3600000)) ckpt-mend $window
    CKPT_NOW=$((step + 4 * 3600000))
    fate() { ckpt-log --all -o alias,start,end,fate | tr '\t' ' ' | sed -n "s/^$window //p"; }
    same "$(fate)" dropped
    mend
    same "$(fate)" 'done'
}

@test "a live log at the level WARN is filled up to now" {
    zcat "$ODD/level-warn.log.gz" >"log/$LOG"
    export CKPT_NOW=2027-03-11T06:17
    mend
    gives 0 '' '*level WARN*'
    same "$(filled | grep RECORD_MINUTE | sed -n '1p; $p' | paste -sd' ')" 'RECORD_MINUTE 06:30 RECORD_MINUTE 06:05'
    mend
    same "$(wc -l <log/calls)" 1
}

@test "input that is not whole starts nothing" {
    try_pipe 'ckpt-log log missing | ckpt-mend'
    gives 2 '' '*cannot read missing*the input is incomplete*'
    [[ ! -e log/calls ]]
}

@test "once an old trouble is filled or past saving, the bare pipe is silent again" {
    zcat "$ODD/healthy-but-short.log.gz" | sed '/^2027-06-02 03:.*HostAggregatorMinute/s/: 1 row/: 0 row/' >whole
    sed '/^2027-06-01 10:/,$d' whole >"log/$LOG.2"
    echo junk | xz -0 >"log/$LOG.1.xz"
    sed -n '/^2027-06-01 12:/,$p' whole >"log/$LOG"
    export CKPT_NOW=2027-06-03T03:03
    mend
    gives 0 '' 'ckpt-log: cannot judge *.1.xz*'
    mend
    gives 0 ''
    try ckpt-log --format table
    gives 1 '*nothing was collected*cannot judge *.1.xz*'
}

@test "an hour is a hole once even its last minute has been filled" {
    log_until slow-overwrite '2027-06-01 10:17'
    lines 5 fail >log/script
    try ckpt-mend host-minute 2027-06-01T08:55Z 2027-06-01T09:00Z
    try ckpt-log -o alias,fate,reason,start
    gives 1 'host-hourly dropped before-input 1811836800000*'
}

@test "a slow cycle that wrote no row has not spoiled the fill that came meanwhile" {
    mend
    log_until slow-overwrite '2027-06-01 13:17'
    sed -i '/^2027-06-01 12:24.*HostAggregatorHourly/s/: [0-9]* row/: 0 row/' "log/$LOG"
    try_pipe 'ckpt-log --all -o alias,start,reason | grep "host-hourly.1811844000000"'
    gives 0 'host-hourly 1811844000000 filled' '*'
}

@test "a statement is recorded from before it began, and not at all if its time ran out meanwhile" {
    unset CKPT_NOW
    local start=$(((EPOCHSECONDS / 300 - 12) * 300))
    site ".cluster.aggregator.second.ttl=$((EPOCHSECONDS + 3 - start + 600))"
    lines '#!/bin/sh' "sleep 3.1; echo 'no rows upserted'; sleep 0.3; echo 'no rows upserted'" >log/bin/java
    try ckpt-mend cluster-minute "@$start" "@$((start + 600))"
    gives 0 ''
    same "$(awk '{ print $2, ($5 - $4 >= 200) }' log/ckpt-mend.fills)" "$((start + 300))000 1"
}
