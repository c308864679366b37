#!/usr/bin/env bats
# What ckpt-log reads, and how it prints what it finds.

load support/helpers
load support/logs

@test "the dropped windows are exactly the recorded ones, under any TZ, and no other is missing" {
    local zone
    for zone in UTC America/Chicago Asia/Shanghai Europe/Berlin; do
        same "$(TZ=$zone dropped "$LOGS"/one-collector/*.gz)" "$(lost one-collector)"
        same "$(TZ=$zone dropped "$LOGS"/two-collectors/*.gz)" "$(lost two-collectors)"
    done
    try ckpt-log -o fate c1 c2
    gives 1 "$(repeated 347 dropped)"
}

@test "rotations give what the whole log gives, in any order, twice, or joined" {
    local seed whole file
    for seed in {1..6}; do
        rm -f a.log* b.log*
        rotate "$seed" 40 a.log <one
        whole=$(windows one)
        same "$(windows a.log*)" "$whole"
        same "$(windows a.log.1* a.log* - <a.log.7)" "$whole"
        same "$(printf '%s\n' a.log* | sort -Vr | xargs cat | windows -)" "$whole"
        rm a.log*
        rotate "$seed" 20 a.log <c1
        rotate "$seed" 20 b.log <c2
        same "$(windows b.log* a.log*)" "$(windows c1 c2)"
    done
    rotate 7 12 piece <one
    for file in piece*; do mv "$file" "other-$RANDOM-$file-"; done
    same "$(dropped other-*)" "$(lost one-collector)"
    split -n l/9 one piece.
    same "$(cat piece.a{e,b,i,a,h,c,f,d,g} | windows -)" "$whole"
    same "$(sort -s -k1,2 -m c1 c2 | dropped -)" "$(lost two-collectors)"
}

@test "with a rotation or a collector missing, nothing more is called dropped, and nothing falsely done" {
    local file
    rotate 1 12 a.log <one
    rotate 2 12 b.log <c1
    rotate 3 12 c.log <c2
    # claims_nothing_false FOLDER FILE...
    claims_nothing_false() {
        windows "${@:2}" >got
        lost "$1" >truth
        same "$(grep -P '\tdropped\t' got | cut -f1-3 | sort | comm -23 - truth)" ''
        same "$(grep -P '\tdone\t' got | cut -f1-3 | sort | comm -12 - truth)" ''
    }
    for file in [abc].log*; do
        mv "$file" away
        if [[ $file == a* ]]; then
            claims_nothing_false one-collector a.log*
            claims_nothing_false one-collector - < <(printf '%s\n' a.log* | sort -Vr | xargs cat)
        else
            claims_nothing_false two-collectors [bc].log*
        fi
        mv away "$file"
    done
    claims_nothing_false two-collectors c2
    claims_nothing_false two-collectors c1
    same "$(ckpt-log -o alias,fate,reason c1 | grep host-hourly | cut -f2,3 | sort -u)" "$(lines unknown$'\t'{handover,other-collector})"
}

@test "no layout, prefix, colour, line end or packing changes anything" {
    local whole change stamp='^([0-9-]+) ([0-9:,]+) ([A-Z]+) ([A-Za-z]+): (.*)'
    head -n 12000 one >part
    whole=$(windows part)
    while read -r change; do
        echo "$change"
        same "$(bash -c "$change" <part | windows -)" "$whole"
    done <<END
sed -E 's/$stamp/\2  \3 [\4] \4:142 - \5/'
sed -E 's/$stamp/[\3] \1T\2 \4 (AbstractTimelineAggregator.java:run(12)) -- \5/'
sed -E 's/$stamp/\3 \5 [\4]/'
sed -E 's/$stamp/\x1b[32m\3\x1b[0m \x1b[1;36m\4\x1b[0m\x1b[K \5/'
grep --color=always -E 'Aggregator|cycle|$'
grep -Hn ''
sed 's/^/Dec 21 22:00:08 c1 ams[712]: /'
sed 's/^/    /; s/$/  /'
sed '/ Timeline/s/ /\xc2\xa0/g'
tr '\n' '\r'
sed '1s/^/\xef\xbb\xbf/; s/$/\r/' | gzip -1
split -l 5000 --filter=gzip
sed '/End aggregation/i 2026-12-22 00:00:00,000 WARN org.apache.Other: no Exception: TimelineClusterAggregatorDaily is well'
END
}

@test "with no operands it reads the directory that ams-env.sh names" {
    mkdir logs
    site
    rotate 1 11 "logs/$LOG" <one
    gzip logs/*.[2-5]
    echo 'not a log' >logs/ambari-metrics-collector.out
    try ckpt-log
    fails 2 "*cannot read /var/log/ambari-metrics-collector/$LOG: No such file*"
    echo "export AMS_COLLECTOR_LOG_DIR=$PWD/logs" >ams-env.sh
    same "$(dropped -c .)" "$(lost one-collector)"
    same "$(dropped logs)" "$(lost one-collector)"
    try_pipe 'echo host-minute now-1d state=ok | ckpt-window -c . --format table'
    follows_advice
    gives 1 'name=*fate=dropped*'
}

@test "a record has the window, its input and its cause" {
    try_pipe 'ckpt-log -o alias,start,end,interval,fate,input,fillable,reason,error one | sed -n "1p; /host-daily/{p;q}"'
    gives 0 'host-minute 1797933300000 1797933600000 300000 dropped expired expired failed java.sql.SQLTimeoutException: Operation timed out.\\tcallTimeout=300000
host-daily 1797984000000 1798070400000 86400000 dropped kept yes restarts 2 restarts kept it from running'
}

@test "--from leaves out what was settled before it, so a day that ended earlier still shows" {
    site
    try ckpt-log --from 2026-12-25T12:00Z -o alias,start one
    gives 1 '*host-daily 1798070400000*'
    never_shows 1797933300000
    local format
    for format in records json; do
        try_pipe "ckpt-log --format $format --from now-8h one | ckpt-sql -c . --ambari 3"
        gives 0 '-- 0 statements*nothing to fill.'
    done
}

@test "--from a time that the logs do not reach is status 1, also at the end of the pipe" {
    site
    sed '/^2026-12-22 10:/,$d' one >well
    try ckpt-log well
    gives 0 '# no records*'
    local from
    for from in 2026-12-21T13:00Z 2001-01-01 now-1h; do
        try_pipe "ckpt-log --from $from well | ckpt-sql -c . --ambari 3"
        gives 1 '*unknown*' '*the logs reach only from Dec 21 14:00:08 to Dec 22 01:5*'
    done
}

@test "the logs of two clusters are refused, and those of two collectors are not" {
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" >east
    "$PYTHON" "$SUPPORT/outage.py" $((SOON + 20000)) >west
    try ckpt-log east west
    fails 2 '*more than one cluster*'
}

@test "a rotation during the read loses no file" {
    mkdir logs
    rotate 1 4 "logs/$LOG" <one
    mv "logs/$LOG.3" oldest
    mkfifo "logs/$LOG.3"
    background reader ckpt-log -o name,start,end logs
    is_reading() { [[ $(cat "/proc/$(pid_of reader)/wchan") == *poll* ]]; }
    wait_for is_reading
    local age
    for age in 3 2 1; do mv "logs/$LOG.$age" "logs/$LOG.$((age + 1))"; done
    mv "logs/$LOG" "logs/$LOG.1"
    : >"logs/$LOG"
    cat oldest >"logs/$LOG.4"
    wait_for is_gone "$(pid_of reader)"
    same "$(sort servers/reader.{out,err})" "$(lost one-collector)"
}

@test "a terminal gets timelines, each hole with its cause, and a command that runs" {
    site
    try_terminal 80 'NO_COLOR=1 ckpt-log -c . one'
    gives 1 $'AGGREGATOR *DONE DROPPED\nhost-minute *=x*=!*1470 *112\n*\nhost-hourly     Dec 22 09:00     1h  ! SQLTimeoutException: Operation timed out*restart: no cycle for 6h59m*On Ambari 3*'
    (($(wc -L <<<"$output") <= 80))
    follows_advice
    grep -q '^UPSERT INTO METRIC_RECORD_DAILY_UUID' mend.sql
}

@test "log text stays text" {
    sed 's/Operation timed out/\x1b[2J\x00\xff/' one >odd
    local format
    for format in records json table; do
        try ckpt-log --format "$format" odd
        gives 1 '*SQLTimeoutException: \\@(x|u00)1b*'
        never_shows $'\e'
    done
}

@test "input with no aggregator's line is status 2" {
    try ckpt-log - <<<'2026-12-21 22:00:08,807 INFO Other: hello'
    fails 2 '*the input has no line of an aggregator*'
    try ckpt-log - < <(iconv -t UTF-16 one 2>/dev/null)
    fails 2 '*standard input: it is neither text in UTF-8 nor gzip*'
}

@test "logs of two zones with one name are refused" {
    try ckpt-log one - < <(sed 's/CES\?T/CST/g' c1)
    fails 2 "*more than one cluster*"
}

@test "memory follows the windows, not a line's length or the repeats" {
    ! is_sanitized || skip "the sanitizers reserve more than the limit"
    try bash -c '{ head -n 99 one; head -c 200M /dev/zero | tr "\0" x; echo; for _ in {1..20}; do cat one; done; } |
        (ulimit -d 8000 && ckpt-log -o fate -) | uniq -c'
    gives 0 '    388 dropped'
}

@test "the fill command runs as printed, and none is printed for input that cannot be read again" {
    site
    unset CKPT_NOW
    try ckpt-log -c . --now 2026-12-27T02:00Z --from now-1d --format table one
    follows_advice
    grep -q '^UPSERT INTO METRIC_RECORD_MINUTE_UUID' mend.sql
    local command
    for command in 'ckpt-log -c . - <one' 'ckpt-log -c . <(cat one)' 'ckpt-log -c <(cat ams-site.xml) one'; do
        try bash -c "$command --now 2026-12-27T02:00Z --format table"
        gives 1 '*pipe it into ckpt-sql*'
        same "$(advice)" ''
    done
}

@test "a log folder that we may not read is called that" {
    mkdir closed
    cp one "closed/$LOG"
    site
    echo "export AMS_COLLECTOR_LOG_DIR=$PWD/closed" >ams-env.sh
    chmod 000 closed
    try as_other_user ckpt-log -c .
    fails 2 '*Permission denied; run this as root*'
    chmod 700 closed
}

@test "a well collector gets the all-clear, with the span that it holds for" {
    "$PYTHON" "$SUPPORT/outage.py" "$SOON" >well
    try ckpt-log --now "$SOON" --format table well
    gives 0 $'*\nRead 1 file, from Nov 12 22:* to Nov 14 22:* UTC.\nNo window in that time was dropped.'
    try ckpt-log --now "$SOON" --format table well missing
    gives 2 '*Read 1 file, from * UTC.' 'ckpt-log: cannot read missing: No such file*'
}

@test "a zone that is spelled as an offset needs no cycle to show it, and a name does" {
    same "$(sed 's/ CST / GMT+08:00 /g; /Last check point time/d' one | dropped -)" "$(lost one-collector)"
    try ckpt-log <(sed '/Last check point time/d' one)
    fails 2 '*time zone is unknown*'
}

@test "a cause is not taken from the stack trace of another logger" {
    try ckpt-log -o fate,error <(sed '/Exception during/{n;q}' one && echo '2026-12-22 05:00:00,000 WARN Other: no' &&
        echo 'Caused by: java.io.IOException: of another thread')
    gives 1 '*dropped java.sql.SQLTimeoutException*'
}
