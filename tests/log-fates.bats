#!/usr/bin/env bats
# The fate that ckpt-log gives a window, after each kind of incident.

load support/helpers
load support/logs

@test "a window is dropped by one failed cycle, unless the cutoff lets the next one take it" {
    sed '/Exception during/{n;n;n;n;n;q}' one >early
    try ckpt-log -o fate,reason,error early
    gives 1 '*dropped failed java.sql.SQLTimeoutException*'
    site .{host,cluster}.aggregator.{minute,hourly}.checkpointCutOffMultiplier=3
    try ckpt-log -c . -o fate,reason early
    gives 0 '*pending failed*'
}

# incident NAME: each aggregator's last hole, with its fate and reason.
incident() { ckpt-log -o alias,fate,reason "$RECORDED/incidents/$1.log.gz" | tac | sort -su -k1,1 | tr '\t' ' '; }

@test "a thread that died or hangs drops its windows, and asks for a restart" {
    try incident thread-died
    gives 0 '*cluster-hourly dropped stuck*' '*cluster-hourly: *needs a restart*'
    try ckpt-log -o alias,fate,reason "$RECORDED/incidents/hung.log.gz"
    gives 1 'host-minute dropped stuck*' '*needs a restart*'
    # This thread dies between two cycles, and the other hangs for less than its interval.
    sed -E '/^2026-12-22 (0[5-9]|1).*ClusterAggregatorHourly/d; /^2026-12-22 09:0.*HostAggregatorHourly: (End|[0-9]+ row)/d
        /^2026-12-22 09:4/,$d' one >early
    try ckpt-log -o alias,fate,reason early
    gives 1 $'host-hourly pending slow\ncluster-hourly dropped stuck*' '*host-hourly: *hangs*cluster-hourly: *needs a restart'
}

@test "a restart drops the window that was due, before any cycle has said so" {
    try incident restart
    gives 0 '*host-daily dropped restart*'
}

@test "a cycle that is at work has lost nothing" {
    sed '/^2026-12-22 09:00.*Hourly: Start aggregation/q' one >early
    try ckpt-log -o fate,reason early
    gives 0 'pending at-work'
}

@test "a failed cycle is not done when its ERROR line is lost, nor one whose checkpoint stayed" {
    same "$(grep -v 'Exception during' one | dropped -)" "$(lost one-collector)"
    same "$(sed 's/ERROR \(.*\): Exception during.*/INFO \1: Saving 2 metric aggregates./' one | dropped -)" "$(lost one-collector)"
    sed '/Exception during/{n;n;n;n;n;q}' one | grep -v 'Exception during' >early
    try ckpt-log -o fate early
    gives 1 '*unknown*'
}

@test "a checkpoint that was moved forward drops the windows between, but only in an unbroken log" {
    try ckpt-log --now 1804732500000 -o alias,fate,reason,start,end "$ODD/clock-jump.log.gz"
    gives 1 '*' '*'
    same "$(grep '^host-minute' <<<"$output" | cut -f2-4)" "$(seq -f $'dropped\tmoved\t%.0f' 1804699200000 300000 1804721100000)"
    same "$(awk '$5 > 1804732500000' <<<"$output")" ''
    same "$(dropped --now 2027-04-01 "$ODD/clock-jump.log.gz" | grep -c Hourly)" 0
    sed '/^2026-12-22 03:/,/^2026-12-22 05:/d' one >broken
    same "$(dropped broken)" "$(lost one-collector)"
    same "$(windows broken | grep -c 'Hourly.*unknown')" 4
}

# fates ALIAS CYCLE...: the fate of each of its windows, in order. See play.py.
# EDIT, if set, is a sed script that is first run on the log.
fates() {
    "$PYTHON" "$SUPPORT/play.py" "${@:2}" | sed -E "${EDIT-}" >played
    { ckpt-log --now 2026-12-21T12:00Z --all -o alias,fate played || (($? == 1)); } | sed -n "s/^$1\t//p" | xargs
}

@test "across a gap, a checkpoint proves a drop only if it was neither moved back nor refused" {
    local before=(6:host-minute:0:ok 11:host-minute:5:ok)
    same "$(fates host-minute "${before[@]}" 41:host-minute:10:ok)" "done done $(repeated 5 dropped | xargs) done"
    same "$(fates host-minute "${before[@]}" 41:host-minute:0:ok)" "done done $(repeated 5 unknown | xargs) done"
    same "$(fates host-minute "${before[@]}" 41:host-minute:10:refused)" "done done $(repeated 5 unknown | xargs) done"
}

@test "a window is not done by a failed cycle whose checkpoint was moved on, or by the end of a later cycle" {
    same "$(fates host-minute 6:host-minute:0:ok 11:host-minute:5:failed 16:host-minute:10:ok)" 'done dropped done'
    [[ $(fates host-minute 6:host-minute:0:ok 11:host-minute:5:head 61:host-minute:55:tail) == 'done unknown'* ]]
}

@test "a restart drops the window that was due only where no other collector can take over" {
    local restart=(125:{host-minute,host-hourly,host-daily,cluster-minute}:0:skipped) minute log=()
    for ((minute = 66; minute < 125; minute += 5)); do
        log+=("$minute:host-minute:$((minute - 6)):ok")
    done
    same "$(fates host-hourly 66:host-hourly:0:ok "${log[@]}" "${restart[@]}")" 'done dropped'
    same "$(fates host-hourly 66:host-hourly:0:ok "${log[@]}" 122:cluster-minute:0:skipped "${restart[@]}")" 'done unknown'
}

@test "a checkpoint that was moved into the middle of a window does not pass for a higher cutoff" {
    same "$(fates host-hourly 123:host-hourly:34:ok)" 'done dropped'
}

@test "a log that falls silent because all the frequent cycles hang asks for a restart" {
    "$PYTHON" "$SUPPORT/play.py" 6:host-minute:0:ok 11:host-minute:5:head {61:host-hourly:0,121:host-hourly:60,181:host-hourly:120}:ok >played
    try ckpt-log --now 2026-12-21T12:00Z played
    gives 1 '*' 'ckpt-log: host-minute: *the collector needs a restart'
}

@test "an aggregator with no cycle has a row, and is unknown once it has missed one" {
    sed '/^2026-12-22 10:/,$d' one | grep -v HostAggregatorHourly >well
    try ckpt-log --format table well
    gives 1 '*host-hourly * \?\?\?*host-daily *no cycle*Read 1 file, from Dec 21 14:00:08 to *'
    site .host.aggregator.hourly.disabled=true
    try ckpt-log -c . well
    gives 0 '# no records*'
}

@test "this host's own log has to reach the present" {
    site
    sed '/^2026-12-22 10:/,$d' one >"$LOG"
    echo "export AMS_COLLECTOR_LOG_DIR=$PWD" >ams-env.sh
    try ckpt-log -c . --now 2026-12-22T02:00Z
    gives 0 '# no records*'
    try ckpt-log -c . --now 2026-12-22T02:30Z -o fate,reason
    gives 1 'unknown not-logged*'
}

@test "the cause is the innermost exception, or how long a cycle took, and 0 rows are said" {
    export CKPT_NOW=2026-12-29T02:00Z
    local change
    for change in cat "grep -Hn ''" "sed -z 's/\\n\\([^2]\\)/#012\\1/g'"; do
        try ckpt-log -o error - < <(zcat "$ODD/nested-cause.log.gz" | bash -c "$change")
        gives 1 'java.net.ConnectException: Connection refused: c1.example.com/192.0.2.1:61320*'
    done
    try ckpt-log -o error "$RECORDED/incidents/commits-fail.log.gz"
    gives 1 'org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException: *'
    try ckpt-log --format table "$ODD/slow-cycles.log.gz"
    gives 1 '*cluster-second  Dec 29 00:14 * x a cycle took 5m30s*'
    never_shows '  ! '
    try ckpt-log --format table "$ODD/zero-rows.log.gz"
    gives 1 '*cluster-minute  Dec 29 00:10  1h45m  0 *nothing was collected*'
}

@test "a window whose input was never made is marked, in an outage and where cluster-second failed" {
    site .{host.aggregator,cluster.aggregator.second}.ttl=864000
    try_pipe 'ckpt-log -c . -o alias,reason,fillable one | grep -E "minute.restart|cluster-minute.failed" | LC_ALL=C sort | uniq -c'
    gives 0 "$(lines '* 36 cluster-minute failed yes' '* 59 cluster-minute restart no-input' '* 4 cluster-minute restart yes' \
        '* 59 host-minute restart no-input' '* 4 host-minute restart yes')"
}

@test "after a change of interval, ckpt-sql fills what fits the config, and names the rest" {
    site .{host,cluster}.aggregator.minute.interval=420
    try_pipe "ckpt-log -c . $ODD/interval-changed.log.gz 2>/dev/null | ckpt-sql -c . --ambari 3 --all --now 2027-03-11T04:45Z"
    gives 0 '*UPSERT INTO METRIC_RECORD_MINUTE*' '*left out * of host-minute*change of interval*'
    same "$(sed -nE 's/.*INTO METRIC_[A-Z]*_MINUTE.*>= ([0-9]+) AND SERVER_TIME < ([0-9]+) .*/\1 \2/p' <<<"$output" |
        awk '$1 % 420000 || $2 - $1 != 420000')" ''
}

# mended NOW CYCLE...: the host tables that the mend file for these cycles writes to, in order.
mended() {
    "$PYTHON" "$SUPPORT/play.py" "${@:2}" >played
    { ckpt-log -c . --now "2026-12-21T$1Z" --from 2026-12-21T01:00Z played || true; } 2>/dev/null | grep fate=dropped |
        { ckpt-sql -c . --now "2026-12-21T$1Z" --ambari 3 2>messages || true; } |
        grep -oP 'INTO METRIC_RECORD_\K[A-Z]+' | uniq | xargs
}

@test "the windows that are added to a hole never overlap the rows of an earlier interval" {
    local cutoffs=(.host.aggregator.{minute,hourly}.checkpointCutOffMultiplier=2)
    local lost_hour=(46:host-minute:40:ok 51:host-minute:45:ok 56:host-minute:50:ok 61:host-minute:55:ok
        61:host-hourly:0:failed)
    local lost_minute=(51:host-minute:45:ok 56:host-minute:50:failed 61:host-minute:50:ok 61:host-hourly:0:ok)
    site "${cutoffs[@]}"
    same "$(mended 01:02 "${lost_hour[@]}")" 'MINUTE HOURLY DAILY'
    same "$(mended 09:00 "${lost_minute[@]}")" 'MINUTE HOURLY DAILY'
    site "${cutoffs[@]}" .host.aggregator.minute.interval=600
    same "$(mended 01:02 "${lost_hour[@]}")" 'HOURLY DAILY'
    grep -q 'left out 3 windows of host-minute.*change of interval' messages
    site "${cutoffs[@]}" .host.aggregator.hourly.interval=7200
    same "$(mended 09:00 "${lost_minute[@]}")" MINUTE
    grep -q 'left out 1 window of host-hourly.*change of interval' messages
}

@test "each record names the changes of interval in its partition, while their input is kept" {
    local changed=$ODD/interval-changed.log.gz
    try_pipe "ckpt-log --now 2027-03-11T04:45Z -o partition,changed $changed | sort -u"
    gives 0 $'*_0 cluster-minute:1804+([0-9])\n*_1 host-minute:1804+([0-9])' '*'
    try_pipe "ckpt-log --now 2027-03-21T04:45Z -o changed $changed | sort -u"
    gives 0 - '*'
}

@test "a rewind that does the windows again takes their loss back" {
    export CKPT_NOW=$NOW
    seed
    collector --clock $((VALUE + 3600000)) --cycles 2 >log
    same "$(dropped log | wc -l)" $((7 * 12))
    ckpt-set -f all "$VALUE" >/dev/null 2>&1
    export CKPT_NOW=$((VALUE + 5700000))
    collector --cutoff 99 --clock $((VALUE + 4200000)) --cycles 6 >>log
    try_pipe "ckpt-log --all -o alias,fate log | grep host-minute | uniq -c"
    gives 0 $'*5 host-minute done\n*7 host-minute pending\n*1 host-minute done\n*pending'
}

@test "restarts that keep an aggregator from running are said" {
    export CKPT_NOW=$NOW
    seed
    local start
    for start in 0 200000 400000; do collector --clock $((SOON + start)) --cycles 1; done >log
    try ckpt-log log
    gives 1 '*reason=restarts*fate=dropped*' 'ckpt-log: host-minute, host-hourly, *: restarts keep it from running*'
}

@test "a store that refuses the collector's writes is said, and its windows are not called dropped" {
    export CKPT_NOW=$NOW
    seed
    znode protect "$ZNODE" anyone=r
    collector --clock "$SOON" --cycles 30 >log
    try ckpt-log --all -o alias,fate log
    gives 0 '*cluster-minute done*' "ckpt-log: cluster-minute: the store refused the collector's writes*"
    sed -i 300,900d log
    same "$(dropped log)" ''
}

@test "a window that is tried again after each restart is no sign of a second cluster" {
    same "$(fates host-hourly {61,66,71,76}:host-hourly:0:head 81:host-hourly:0:ok)" 'done'
}

# fates_without LINES CYCLE...: host-minute's fates, once sed has deleted those lines of the log.
fates_without() { EDIT=${1}d fates host-minute 6:host-minute:0:ok "${@:2}"; }

@test "a cycle that lost the line with its window leaves that window unknown, and no other" {
    local window='/00:11:00.*Start aggregation/' well=(11:host-minute:5:ok 16:host-minute:10:ok)
    same "$(fates_without "$window" "${well[@]}")" 'done unknown done'
    same "$(fates_without '/00:11:00.*(Start|End) aggregation/' "${well[@]}")" 'done unknown done'
    same "$(fates_without "$window" 11:host-minute:5:ok)" 'done unknown'
    same "$(fates_without "$window" 11:host-minute:-10:failed 21:host-minute:5:ok)" 'done dropped dropped done'
}

@test "no run of lost lines makes a failed cycle look done" {
    local cycles=(11:host-minute:5:failed 16:host-minute:5:ok 21:host-minute:15:ok)
    same "$(fates_without '/Exception during/,/00:16:00.*Start aggregation/' "${cycles[@]}")" \
        'done dropped dropped done'
    same "$(fates_without '/Exception during/,/00:16:00.*Last check point/' "${cycles[@]}")" 'done dropped done done'
    same "$(fates_without '/Exception during|00:16:00.*Last Checkpoint/' "${cycles[@]}")" 'done dropped done done'
}

@test "the End line of a later cycle is no evidence for one that failed" {
    same "$(fates_without '/00:11:00.*Exception/,/00:16:00.*Exception/' \
        11:host-minute:5:failed 16:host-minute:5:failed 21:host-minute:10:ok)" 'done dropped dropped done'
}

# odd NAME NOW OPTION...: what ckpt-log prints for a recorded log, at Ambari's cutoffs.
odd() { ckpt-log --now "$2" "${@:3}" "$ODD/$1.log.gz" || (($? == 1)); }

@test "a cycle that ran before its input was written left a hole, and the monitors are not blamed" {
    try odd input-came-late 2027-06-01T20:00Z -o alias,fate,reason,fillable,start
    gives 0 '*'
    same "$(grep -v cluster-second <<<"$output")" \
        "$(seq -f $'cluster-minute\tdropped\tbefore-input\tyes\t%.0f' 1811858400000 300000 1811872500000)"
}

@test "the slightly short rows of a healthy collector are no hole" {
    try_pipe "ckpt-log --now 2027-06-03T03:03Z -o fate $ODD/healthy-but-short.log.gz | sort -u"
    gives 0 pending
}

@test "an hour is a hole if it was made before minutes that are two intervals older than its end" {
    same "$(EDIT='/HostAggregatorMinute: End/s/00:59:00 UTC/01:02:00 UTC/' fates host-hourly 59:host-minute:50:ok 61:host-hourly:0:ok)" 'done'
    same "$(EDIT='/HostAggregatorMinute: End/s/00:54:00 UTC/01:02:00 UTC/' fates host-hourly 54:host-minute:45:ok 61:host-hourly:0:ok)" 'dropped'
}

@test "0 rows for want of input that was lost are not blamed on the monitors" {
    try odd stall 2027-06-01T06:23Z --all -o alias,fate,reason
    gives 0 '*host-minute done input-lost*cluster-minute done input-lost*'
    never_shows no-rows
}

@test "an hour whose minutes are all lost for good cannot be filled" {
    try_pipe 'ckpt-log -o alias,start,fillable one | grep -m 3 host-hourly | cut -f2-'
    gives 0 "$(lines '1797930000000 yes' {1797933600000,1797937200000}' no-input')"
}

@test "a cycle that was killed is not done" {
    same "$(odd killed-cycle 2027-04-02T10:20Z --all -o alias,start,fate | grep -P 'host-minute\t180665(40|76)00000' | cut -f3)" \
        "$(lines 'done' unknown)"
}

@test "the overdue cycles that begin within one second keep their order" {
    local slow='/HostAggregatorMinute: End/s/00:06:00 UTC/00:14:00 UTC/'
    same "$(EDIT=$slow fates host-minute 6:host-minute:0:ok 14:host-minute:{5,10}:ok 16:host-minute:10:ok)" 'done done done'
    same "$(EDIT=$slow fates host-minute 6:host-minute:0:ok 14:host-minute:{5:failed,5:ok,10:ok})" 'done done'
}

@test "a window that got 0 rows is unknown if a cycle that we do not see may have written its input" {
    local cycles=(12:cluster-second:10:ok 16:cluster-minute:10:ok {18,20}:cluster-second:0:skipped 22:cluster-second:20:ok)
    same "$(fates cluster-minute "${cycles[@]}")" 'done'
    same "$(EDIT='s/2 row/0 row/' fates cluster-minute "${cycles[@]}")" unknown
}

@test "a cycle that hangs on one collector is still its turn, though the other has restarted since" {
    local minute first=() second=()
    for ((minute = 6; minute < 60; minute += 5)); do first+=("$minute:cluster-minute:$((minute - 6)):ok"); done
    for ((minute = 27; minute < 60; minute += 5)); do second+=("$minute:host-minute:0:skipped"); done
    "$PYTHON" "$SUPPORT/play.py" 6:host-minute:0:head "${first[@]}" >first
    "$PYTHON" "$SUPPORT/play.py" 22:{host,cluster}-{minute,hourly,daily}:0:skipped "${second[@]}" >second
    try_pipe 'ckpt-log --now 2026-12-21T01:00Z -o alias,reason first second | grep host-minute'
    gives 0 'host-minute *' '*'
    never_shows other-collector
}

@test "the windows before a future checkpoint are dropped, also once the clock has reached it" {
    same "$(fates host-hourly 61:host-hourly:0:ok 121:host-hourly:180:ok 181:host-minute:175:ok)" 'done dropped dropped'
}

@test "a cycle whose end is missing is unknown, if its thread went on from a later checkpoint" {
    same "$(fates host-minute 6:host-minute:0:ok 11:host-minute:5:head 18:host-minute:15:ok)" 'done unknown unknown'
}
