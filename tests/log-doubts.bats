#!/usr/bin/env bats
# What ckpt-log cannot judge costs its own windows, and never the run.

load support/helpers
load support/logs

# A healthy day of the recorded log, and the time at which it ends.
healthy_day() { sed '/^2026-12-22 10:/,$d' one; }
WELL_ENDS=2026-12-22T02:00Z

make_own_folder() {
    site
    mkdir logs
    echo "export AMS_COLLECTOR_LOG_DIR=$PWD/logs" >ams-env.sh
}

# between FROM TO: those hours of Dec 22, by the log's own clock.
between() { sed -n "/^2026-12-22 $1/,\$p" one | sed "/^2026-12-22 $2/,\$d"; }

# The ways of spoiling the file `well`, each with its cause. None leaves anything to judge.
spoilers() {
    cat <<END
cat $ODD/level-warn.log.gz^level WARN
grep -E 'Start agg|End agg' well^no whole cycle
grep Started well^no whole cycle
fold -w 80 well^folded
fold -sw 160 well^folded
cut -c 1-120 well^folded or cut
tar -c well^tar file
tar -cz well^tar file
xz -0 <well^neither text in UTF-8 nor gzip
END
}

@test "a file that is named, and cannot be judged at all, is status 2, also beside one that can" {
    local make cause
    healthy_day >well
    while IFS='^' read -r make cause; do
        bash -c "$make" >odd
        try ckpt-log odd
        fails 2 "ckpt-log: cannot judge odd: *$cause*"
        try ckpt-log well odd
        gives 2 '*# incomplete: *' "ckpt-log: cannot judge odd: *$cause*"
    done < <(spoilers)
}

@test "stray files in the folder change nothing, and are not mentioned" {
    local make whole number=0
    mkdir logs "logs/$LOG.d"
    rotate 1 4 "logs/$LOG" <one
    whole=$(windows logs)
    cp one well
    while IFS='^' read -r make _; do
        number=$((number + 1))
        bash -c "$make" >"logs/$LOG.x$number"
    done < <(spoilers)
    xz -0 <one >"logs/$LOG.4.xz"
    mkfifo "logs/$LOG.fifo"
    grep -v 'Exception during' one >"logs/$LOG.info"
    grep -E 'too old|Exception' one >"logs/$LOG.errors"
    grep -C 3 Hourly one >"logs/$LOG.hourly"
    sed 's/:08 CST/:28 CST/g' one >"logs/$LOG.other"
    same "$(windows logs)" "$whole"
}

@test "a rotation that cannot be judged leaves its own span unknown, and is mentioned" {
    local make cause
    mkdir logs
    healthy_day | sed '/^2026-12-22 02:/,$d' >"logs/$LOG.2"
    between 02: 05: >well
    between 05: 10: >"logs/$LOG"
    while IFS='^' read -r make cause; do
        [[ $make != cat* ]] || continue
        bash -c "$make" >"logs/$LOG.1"
        try_pipe "ckpt-log -o alias,fate,start logs | grep host-minute | sed -n '1p; \$p'"
        gives 0 $'host-minute unknown 1797875700000\nhost-minute unknown 1797886200000' \
            "ckpt-log: cannot judge logs/$LOG.1: *$cause*"
    done < <(spoilers)
}

@test "a file whose end cannot be judged is judged up to there, and is no all-clear" {
    local make cause
    healthy_day >well
    while IFS='^' read -r make cause; do
        bash -c "$make" >odd
        try ckpt-log --all -o fate odd
        gives 1 'done*unknown*' "ckpt-log: cannot judge odd: *$cause*"
    done <<END
cat well && grep -m 1 -F 'is too old' one^level WARN
cat well && gzip <well^gzip joined to it
gzip <well && cat well^plain text joined to it
gzip -1 <well | head -c 30000^gzip stream is cut short
gzip -1 <well | head -c -8 && echo checksum^gzip stream is broken
END
}

@test "a folder with nothing to judge is status 2, with each cause" {
    make_own_folder
    xz -0 <one >"logs/$LOG.1.xz"
    : >"logs/$LOG"
    try ckpt-log -c .
    gives 2 '' "*cannot judge */$LOG.1.xz*logs has no log that can be judged*"
}

@test "a live log at the level WARN is unknown up to now, also if it has no warning" {
    make_own_folder
    zcat "$ODD/level-warn.log.gz" >"logs/$LOG"
    try_pipe "ckpt-log -c . --now 2027-03-13T00:00Z -o alias,fate,start | grep host-hourly | sed -n '1p; \$p'"
    gives 0 $'host-hourly unknown 1804698000000\nhost-hourly unknown 1804888800000' '*cannot judge *level WARN*'
    echo '2027-03-10 17:25:46,615 WARN Other: hello' >"logs/$LOG"
    try_pipe "ckpt-log -c . --now 2027-03-13T00:00Z -o alias,fate | grep host-hourly | uniq -c"
    gives 0 '     23 host-hourly unknown' '*check that its level is INFO'
}

@test "a time at the level WARN between two starts is unknown, and no outage" {
    sed -E '/^2026-12-22 (1[6-9]|2)|^2026-12-23|^2026-12-24 0[0-4]/{/ INFO /d}' one >odd
    try_pipe 'ckpt-log -o alias,fate,start odd | grep -P "host-minute\t.*\t1797984000000"'
    gives 0 'host-minute unknown 1797984000000' '*cannot judge odd: *level WARN*'
}

@test "cycles that stall and fail together are judged, in any order and with a rotation anywhere" {
    local whole first line seed
    export CKPT_NOW=2027-06-01T06:23Z
    zcat "$ODD/stall.log.gz" >stall
    try ckpt-log -o fate stall
    gives 1 'dropped*'
    never_shows unknown
    whole=$(windows stall)
    first=$(grep -n -m 1 '^2027-06-01 04:23:30,570' stall | cut -d: -f1)
    mkdir logs
    for ((line = first - 1; line < first + 30; line++)); do
        head -n "$line" stall >"logs/$LOG.1"
        tail -n "+$((line + 1))" stall >"logs/$LOG"
        same "$(windows logs)" "$whole"
    done
    grep -v '^java' stall >plain
    whole=$(windows plain)
    for seed in 1 2 3 4; do
        {
            sed '/04:23:30,570/,$d' plain
            grep '04:23:30,570 ERROR' plain | shuf --random-source=<(yes "$seed")
            grep '04:23:30,570 INFO' plain | shuf --random-source=<(yes "1$seed")
            sed -n '/04:23:30,576/,$p' plain
        } >shuffled
        same "$(windows shuffled)" "$whole"
    done
}

@test "a stall that is still going on asks for no restart" {
    make_own_folder
    zcat "$ODD/stall.log.gz" | sed '/^2027-06-01 04:23/,$d' >"logs/$LOG"
    try ckpt-log -c . --now 2027-06-01T04:20Z -o fate
    gives 1 '*dropped*' '*taking very long, or hangs; check HBase'
    never_shows restart
}

@test "a live file that is too new to hold a whole cycle is no excerpt" {
    make_own_folder
    healthy_day | sed '/^2026-12-22 09:55.*Start aggregation/q' >all
    head -n -3 all >"logs/$LOG.2026-12-21"
    tail -n 3 all >"logs/$LOG"
    try ckpt-log -c . --now 2026-12-22T01:56Z -o fate
    gives 0 'pending*'
}

@test "a boot with the clock years or months behind costs only its own windows" {
    local date
    for date in 'Jan 01/2010' 'Jan 01/1970' 'Jan 01/1900' 'Oct 01/2026'; do
        {
            healthy_day | sed '/^2026-12-22 03:/,$d'
            between 03:00 03:12 | sed -E "/Start agg|Last check point|End agg|row|Saving|Aggregated/d
                s/Last Checkpoint read.*/&\n&/; s/read (.*)\n(.*): Last Checkpoint read.*/read \1\n\2: Last checkpoint too recent for aggregation./
                s/thread @ Tue Dec 22 (.*) 2026/thread @ Tue ${date%/*} \1 ${date#*/}/"
            between 03:12 10:
        } >boot
        try_pipe "ckpt-log -o alias,fate boot | grep host-minute | uniq -c"
        gives 0 '      3 host-minute unknown'
        try ckpt-log --format table boot
        gives 1 'AGGREGATOR *Dec 21 * to Dec 22 *'
    done
}

@test "windows of 1900 and 1970 draw a timeline" {
    try_pipe 'echo "host-daily checkpoint=-172800000" | ckpt-window --each --now 1970-01-03T00:00Z --format table'
    gives 0 'AGGREGATOR      -172800000 to *host-daily     *!*'
}

@test "a clock that ran 8 hours ahead for two days is one cluster, and those hours are not done" {
    local step=$((1809302400000 + 3 * 86400000)) moved
    for moved in '' --moved; do
        "$PYTHON" "$SUPPORT/stepped.py" "$step" $moved >log
        try_pipe "ckpt-log --now $((step + 4 * 3600000)) --all -o alias,fate,start log | awk '\$3 >= $step + 600000' |
            grep host-minute | cut -f2 | uniq -c"
        if [[ -n $moved ]]; then gives 0 '     4? done' ''; else gives 0 '     45 dropped'; fi
    done
}

@test "lines in a zone whose offset no cycle has shown yet still count" {
    site .{host,cluster}.aggregator.daily.checkpointCutOffMultiplier=2
    try_pipe "ckpt-log -c . --now 2027-04-03T23:20Z -o alias,fate,start $ODD/down-over-dst.log.gz | grep daily"
    gives 0 "$(lines {host,cluster}'-daily dropped 1806624000000')"
}

@test "a minute of lost lines around the daily cycle asks for no restart" {
    local lost
    site .{host,cluster}.aggregator.daily.checkpointCutOffMultiplier=2
    zcat "$ODD/healthy-but-short.log.gz" >healthy
    for lost in '00:0[12]:' '00:02:(0[1-9]|[1-5])' '00:02:00.*Daily'; do
        grep -Ev "^2027-06-03 $lost" healthy >lossy
        try ckpt-log -c . --now 2027-06-03T03:03Z --format table lossy
        gives '[01]' '*host-daily*'
        never_shows restart
    done
}

@test "a setting that the config does not give is said, and what depends on it is unknown" {
    sed '/Exception during/{n;n;n;n;n;q}' one >early
    site .{host,cluster}.aggregator.{minute,hourly}.checkpointCutOffMultiplier='{{cutoff}}'
    try ckpt-log -c . -o fate,reason early
    gives 1 '*unknown bad-config*' '*checkpointCutOffMultiplier*unfilled template*'
}

@test "a log may have a name that ends in .json" {
    healthy_day >collector.json
    try ckpt-log --now "$WELL_ENDS" collector.json
    gives 0 '# no records*'
}

@test "a checkpoint that a clock of 2010 has stored costs no window of the years since" {
    "$PYTHON" "$SUPPORT/play.py" 6:host-minute:-8900000:ok 11:host-minute:5:ok >played
    try_pipe 'ckpt-log --now 2026-12-21T00:12Z --all -o alias,fate played | grep host-minute | uniq -c'
    gives 0 '      2 host-minute done'
}

@test "a day that a restart in a gap would have lost is unknown" {
    site .{host,cluster}.aggregator.daily.checkpointCutOffMultiplier=2
    "$PYTHON" "$SUPPORT/outage.py" 1700050000000 >whole
    # The cycles are at 12:06, so the day of Nov 14 is waiting until then.
    sed '/^2023-11-15 11:/,$d' whole >early
    try ckpt-log -c . --now 2023-11-15T11:00Z -o alias early
    gives 0 '*'
    never_shows daily
    sed -i '/^2023-11-15 08:/d' early
    try ckpt-log -c . --now 2023-11-15T11:00Z -o alias,fate,start early
    gives 1 '*host-daily unknown 1699920000000*'
}

@test "in the collector's own files, time that goes back is a step of the clock, even with no other sign" {
    mkdir logs
    "$PYTHON" "$SUPPORT/play.py" {6:host-minute:0,11:host-minute:5,16:host-minute:10,21:host-minute:15}:ok \
        12:cluster-minute:5:head >"logs/$LOG"
    try_pipe 'ckpt-log --now 2026-12-21T00:22Z --all -o alias,fate logs | grep -c host-minute.done'
    gives 0 1 '*'
}

@test "a log that begins with a start in 2010 is judged from when its clock came right" {
    {
        "$PYTHON" "$SUPPORT/play.py" -8900000:host-minute:0:skipped
        between 03: 10:
    } >boot
    try_pipe 'ckpt-log boot | head -n 1'
    gives 0 '# no records*'
}
