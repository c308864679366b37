#!/usr/bin/env bats
# ckpt-check. The records are for cluster-minute: late past 15 minutes, by default.

load support/helpers

PROMTOOL=$PROJECT/.build/promtool

# check RECORD [OPTION...]
check() { try ckpt-check "${@:2}" < <(ckpt-window 2>/dev/null <<<"$1"); }

@test "a healthy cluster is one line, with performance data" {
    seed
    start_collectors
    try_pipe 'ckpt-status cluster-minute host-hourly | ckpt-check'
    gives 0 "CKPT OK - 2 on time | 'cluster-minute_lag'=360s;900 'host-hourly_lag'=360s;8100"
}

@test "a lag past two intervals and the grace is late, whatever else is known" {
    check 'cluster-minute now-15m cutoff=9'
    gives 0 'CKPT OK*'
    check 'cluster-minute now-15m1ms cutoff=9'
    gives 1 'CKPT WARNING*'
    check 'cluster-minute now-15m1ms cutoff=9' --grace 6m
    gives 0 'CKPT OK*'
    check 'cluster-minute now-10m1ms cutoff=9' --grace 0
    gives 1 'CKPT WARNING*'
}

@test "a cycle that is overdue by more than the grace has failed" {
    local record='host-hourly 2023-11-14T21:00Z mtime=2023-11-14T21:05Z owner=c1'
    check "$record" --now 2023-11-14T22:20Z
    gives 0 'CKPT OK*'
    check "$record cutoff=3" --now 2023-11-14T22:21Z
    gives 1 'CKPT WARNING*'
    check "$record" --now 2023-11-14T22:21Z
    gives 2 'CKPT CRITICAL*'
}

@test "records are judged at the check's own clock, so old ones are never OK" {
    seed
    start_collectors
    ckpt-status >saved
    try ckpt-check --now "$((NOW + 7 * 86400000))" <saved
    gives 2 'CKPT CRITICAL - 7 critical*'
}

@test "the default grace is at most 15 minutes" {
    check 'host-daily now-2d15m cutoff=9'
    gives 0 'CKPT OK*'
    check 'host-daily now-2d16m cutoff=9'
    gives 1 'CKPT WARNING*'
}

@test "CRITICAL: dropping, in the future, malformed, or stopped" {
    check 'cluster-minute now-1h'
    gives 2 $'CKPT CRITICAL - 1 critical | *\nCRITICAL cluster-minute: 1h behind, *drops 11 windows*'
    check 'cluster-minute now+1m'
    gives 2 '*CRITICAL cluster-minute: 1m ahead; *'
    check 'cluster-minute state=malformed'
    gives 2 '*CRITICAL cluster-minute: *'
    check 'cluster-minute now owner=none'
    gives 2 '*CRITICAL cluster-minute: no live collector is the owner*'
}

@test "WARNING: late with nothing dropped, absent, or leftover" {
    check 'cluster-minute now-1h cutoff=20'
    gives 1 $'CKPT WARNING - *\nWARNING cluster-minute: 1h behind; *nothing is dropped yet*'
    check 'cluster-minute -1 state=absent'
    gives 1 '*WARNING cluster-minute: *no checkpoint*'
    check 'cluster-minute now-1d state=leftover'
    gives 1 '*WARNING cluster-minute: *--trust all*'
}

@test "UNKNOWN: unreachable, denied or unverified" {
    local record
    for record in state=unreachable state=denied 'now-1d state=unverified'; do
        check "cluster-minute $record"
        gives 3 "CKPT UNKNOWN - *UNKNOWN cluster-minute: ?*"
    done
}

@test "UNKNOWN: no input, bad input or bad usage" {
    try ckpt-check </dev/null
    gives 3 'CKPT UNKNOWN - no records on standard input*' 'ckpt-check: no records*'
    try ckpt-check < <(lines 'host-minute now' nonsense)
    gives 3 'CKPT UNKNOWN - line 2: unknown aggregator*' '*line 2*'
    try_pipe 'ckpt-path | ckpt-check'
    gives 3 'CKPT UNKNOWN - *' '*put ckpt-get first'
    local usage
    for usage in --nonsense --grace=soon --grace=-1m host-minute; do
        try ckpt-check "$usage" <<<'host-minute now'
        gives 3 'CKPT UNKNOWN - *' 'ckpt-check: *'
    done
    try_terminal 100 ckpt-check
    gives 3 'Usage: *CKPT UNKNOWN - *'
}

@test "OK: a disabled aggregator, and a healthy one at cutoff 1" {
    check 'cluster-minute now-9d enabled=no owner=none'
    gives 0 'CKPT OK - 1 disabled'
    try ckpt-check <<<'cluster-minute -1 verdict=disabled'
    gives 0 'CKPT OK - 1 disabled'
    check "cluster-minute $VALUE cutoff=1"
    gives 0 'CKPT OK - 1 on time*'
}

@test "a known problem outranks an unknown one" {
    check $'host-minute state=denied\ncluster-minute now-1h'
    gives 2 'CKPT CRITICAL - 1 critical, 1 unknown*'
}

@test "a week of a healthy collector raises no alarm, at any phase and at cutoffs 1 to 3" {
    local most options week
    # By default a cycle may take 15 minutes at most. Half a day needs a grace to match.
    while read -r most options; do
        "$PYTHON" "$SUPPORT/healthy_week.py" "$most"
        for week in *.week; do
            try ckpt-check --now "${week%.week}" ${options:+"$options"} <"$week"
            gives 0 'CKPT OK - 8064 on time | *'
        done
    done < <(lines 900000 '43200000 --grace=12h')
}

@test "a fleet's headline names the worst site and its cause" {
    check "$(lines 'all now site=calm' 'host-minute now+1h site=one' 'all now owner=none site=worst' \
        'all now-9d cutoff=9999 site=late')"
    gives 2 'CKPT CRITICAL - site=worst *: all seven: no live collector is the owner; 8 critical, 7 warning, 7 on time | *'
}

@test "a fleet's labels differ in their first 19 characters" {
    check "$(seq -f 'all now site=a-very-long-name-of-a-site-%g' 20)"
    gives 0 'CKPT OK - 140 on time*site:a-very-long-name-of-a-site-1_*/host-minute_lag*'
    same "$(grep -oP " '\K[^']{19}" <<<"$output" | sort -u | wc -l)" 140
}

@test "text cannot start Nagios's performance data, or a line" {
    check $'host-minute state=denied\terror=a|b\\nc\ncluster-minute now\tsite=x\'|=y'
    gives 3 '*UNKNOWN host-minute at *: a\\x7cb\\nc'
    same "$(tr -cd '|' <<<"$output")" '|'
    same "${#lines[@]}" 2
}

@test "--prometheus prints base units with no timestamps, and exits 0 on a problem" {
    check 'cluster-minute now-1h site=prod' --prometheus
    local labels="{aggregator=\"cluster-minute\",ensemble=\"$CKPT_ZK\",helix_cluster=\"${ROOT#/}\",site=\"prod\"}"
    gives 0 "*
ckpt_severity$labels 2
*
ckpt_health${labels%\}},health=\"dropping\"} 1
*
ckpt_skipped_windows$labels 11
*
ckpt_checkpoint_timestamp_seconds$labels 1699996860
*
ckpt_lag_seconds$labels 3600
*ckpt_input_complete 1"
}

@test "--prometheus has no duplicate series across a fleet, and promtool accepts any tag" {
    check "$(lines 'all now-1m zk=a' 'all now-2m zk=b' 'all now-3m zk=b' 'all now store=file' \
        $'host-daily state=denied\t1st=a"b\\\\c\\nd\\x1b\tsite-id=1\tsite_id=2\t__name__=x\taggregator=y')" --prometheus
    gives 0 '*'
    same "$(grep -c ^ckpt_severity <<<"$output")" 22
    same "$(grep -v '^#' <<<"$output" | sed 's/ [^ ]*$//' | sort | uniq -d)" ''
    try "$PROMTOOL" check metrics <<<"$output"
    gives 0 ''
}

@test "--prometheus prints nothing where it has no record" {
    try ckpt-check --prometheus </dev/null
    fails 3 'ckpt-check: no records*'
}

@test "the example alert rules are sound, and use metrics that exist" {
    local rules=$PROJECT/docs/runbooks/alerts.yml metric
    try "$PROMTOOL" check rules "$rules"
    gives 0 '*SUCCESS: 7 rules found*'
    try ckpt-check --prometheus < <(lines 'cluster-minute now' '# no records: none')
    output+=$'\n'$(ckpt-check --prometheus <<<'# no records: none')
    while read -r metric; do
        grep -q "^${metric}[{ ]" <<<"$output"
    done < <(grep -o 'ckpt_[a-z_]*' "$rules")
}

@test "the log's windows are WARNING if dropped, UNKNOWN if only unknown, and otherwise OK" {
    try ckpt-check < <(lines 'host-minute fate='{dropped,dropped,unknown,pending})
    gives 1 "CKPT WARNING - 2 windows dropped, 1 unknown | 'dropped'=2 'unknown'=1"
    try ckpt-check < <(lines 'host-minute fate='{unknown,done})
    gives 3 'CKPT UNKNOWN - 0 windows dropped, 1 unknown | *'
    local input
    for input in 'host-minute fate=pending' '# no records: no window is missing'; do
        try ckpt-check <<<"$input"
        gives 0 'CKPT OK - 0 windows dropped, 0 unknown | *'
    done
    try_pipe "ckpt-log $RECORDED/odd-logs/level-warn.log.gz 2>/dev/null | ckpt-check"
    gives 3 'CKPT UNKNOWN - *' '*'
    CKPT_NOW=2026-12-27T02:00Z try_pipe "ckpt-log $RECORDED/logs/one-collector/collector.log.gz | ckpt-check --prometheus"
    gives 0 '*ckpt_dropped_windows{aggregator="host-minute"} 13*ckpt_unknown_windows{aggregator="cluster-daily"} 0*ckpt_lost_windows{aggregator="host-minute"} 99*'
    try "$PROMTOOL" check metrics <<<"$output"
    gives 0 ''
}

@test "a window's severity is read from its record, and not from its fate" {
    try ckpt-check < <(lines 'host-minute fate=dropped fillable=expired severity=ok' \
        'host-minute fate=unknown fillable=no-sql severity=ok' 'host-minute fate=unknown reason=other-collector')
    gives 0 "CKPT OK - 0 windows dropped, 0 unknown; 1 lost for good and 1 that may be | 'dropped'=0 'unknown'=0"
    try ckpt-check <<<'host-minute fate=pending severity=critical'
    gives 2 'CKPT CRITICAL - *'
}

@test "promtool shows an alert for each job that fails, stops or never runs, and none for healthy ones" {
    "$PYTHON" "$SUPPORT/alerts.py" "$PROJECT/docs/runbooks/alerts.yml" >cases.yml
    try "$PROMTOOL" test rules cases.yml
    gives 0 '*SUCCESS*'
}

@test "the first line fits NRPE's 1,024 bytes at any size, and the other lags follow it" {
    local count long
    long=$(printf 'é%.0s' {1..600})
    for count in 2 20 500; do
        check "$(seq -f 'all now site=prod%g' "$count" && echo "all now+1h site=$long" && echo '# incomplete: x')"
        gives 2 'CKPT CRITICAL - site=é*' '*'
        (($(head -n 1 <<<"$output" | wc -c) <= 1024))
        iconv -f UTF-8 -t UTF-8 <<<"$output" >/dev/null
        same "$(grep -oP "_lag'=-?\d+s;\d+( |$)" <<<"$output" | wc -l)" $((7 * count + 7))
    done
}
