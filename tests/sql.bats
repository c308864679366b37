#!/usr/bin/env bats
# ckpt-sql, against the collector's own statements and on SQLite.

load support/helpers

DAY=1699920000000 # 2023-11-14 00:00 UTC

setup() {
    common_setup
    site .host.aggregator.ttl=864000
    export CKPT_CONFIG=$PWD/ams-site.xml CKPT_NOW=$((DAY + 2 * 86400000 + 60000))
}

# The table and the start of each statement's window, in minutes after DAY.
summary() {
    sed -nE 's/^UPSERT INTO METRIC_([A-Z_]+)_UUID .*SERVER_TIME >=? ([0-9]+) .*;$/\1 \2/p' <<<"$output" |
        awk -v day="$DAY" '{ print $1, ($2 - day) / 60000 }'
}

# window NAME START_MINUTE MINUTES [FIELD...]
window() { echo "$1 start=$((DAY + $2 * 60000)) end=$((DAY + ($2 + $3) * 60000)) fate=dropped ${*:4}"; }

fill() { try ckpt-sql --ambari 3 "$@"; }

@test "every recorded statement is matched" {
    local version name start end statement rows=0
    while IFS=$'\t' read -r version name start end statement; do
        try ckpt-sql --ambari "$version" "$name" "$start" "$end"
        gives 0 '-- *' '*'
        same "$(grep -F " $start AND" <<<"$output" | grep -Fm 1 "${statement%% (*} " | sed -E 's/ AND TO_NUMBER.* GROUP/ GROUP/')" "$statement;"
        rows=$((rows + 1))
    done < <(tail -n +2 "$RECORDED/statements.tsv")
    same "$rows" 12
}

@test "in SQLite, tables with seeded holes are mended to equal tables with none" {
    local version name minutes end=$((DAY + 2 * 86400000))
    RANDOM=10
    for version in 2.7 3; do
        for name in host-minute:5:30 host-hourly:60:3 host-daily:1440:1 cluster-minute:5:30 cluster-hourly:60:4; do
            IFS=: read -r name minutes count <<<"$name"
            for ((; count > 0; count--)); do window "$name" $((RANDOM % (2880 / minutes) * minutes)) "$minutes"; done
        done >windows
        # The last window of a day is stamped on the next one's first instant, in 2.7.
        window host-minute 1435 5 >>windows
        sed -E 's/start=([0-9]+).*/\1/' windows >holes
        ckpt-sql --ambari "$version" <windows >mend.sql
        [[ $(replay holes "$version" "$DAY" "$end" holes /dev/null) == *cluster-daily*host-daily* ]]
        same "$(replay holes "$version" "$DAY" "$end" holes mend.sql)" ''
    done
}

@test "a dropped window takes exactly the windows that it feeds, once each and after it" {
    local start fed
    while read -r start fed; do
        fill < <(window host-minute "$start" 5 && window host-minute "$start" 5)
        same "$(summary | paste -sd' ')" "RECORD_MINUTE $start $fed"
    done <<'END'
0 RECORD_HOURLY 0 RECORD_DAILY 0
55 RECORD_HOURLY 0 RECORD_DAILY 0
60 RECORD_HOURLY 60 RECORD_DAILY 0
1435 RECORD_HOURLY 1380 RECORD_DAILY 0
END
    fill < <(window cluster-minute 0 5)
    same "$(summary)" 'AGGREGATE_MINUTE 0'
}

@test "a fed window is done also where the dropped one has expired, and where it has not ended" {
    site .host.aggregator.ttl=3600
    fill --now $((DAY + 600 * 60000)) < <(window host-minute 0 5)
    gives 0 '*-- Leaves out 1 window of host-minute*' '*left out 1 window of host-minute*expired*'
    same "$(summary)" "$(lines 'RECORD_MINUTE '{580,585,590,595} 'RECORD_HOURLY '{0,420,480,540} 'RECORD_DAILY 0')"
}

@test "the recent inputs of an hourly or daily window are done first" {
    fill --now $((DAY + 1441 * 60000)) < <(window host-daily 0 1440)
    same "$(summary)" "$(lines 'RECORD_MINUTE '{1420,1425,1430,1435} 'RECORD_HOURLY '{1260,1320,1380} 'RECORD_DAILY 0')"
}

@test "a statement is valid from its window's end until 10 minutes before its input expires" {
    site .host.aggregator.ttl=3600
    fill --now $((DAY + 50 * 60000)) < <(window host-minute 0 5)
    gives 0 "*SERVER_TIME < $((DAY + 300000)) AND TO_NUMBER(NOW()) BETWEEN $((DAY + 300000)) AND $((DAY + 3000000)) GROUP BY UUID;*" '*'
    fill --now $((DAY + 50 * 60000 + 1)) < <(window host-minute 0 5)
    [[ $(summary) != *'RECORD_MINUTE 0'* ]]
}

@test "done and pending windows are never filled, and unknown ones only under --all" {
    local fate
    for fate in 'done' pending; do
        fill --all < <(window cluster-minute 0 5 | sed "s/dropped/$fate/")
        gives 0 '-- 0 statements*nothing to fill.'
    done
    window cluster-minute 0 5 | sed s/dropped/unknown/ >unknown
    fill <unknown
    gives 1 '-- 0 statements*Leaves out 1 window*' '*left out 1 window of cluster-minute*unknown*--all'
    never_shows 'nothing to fill'
    fill --all <unknown
    gives 0 '-- 1 statement *' '*'
}

@test "a typed range takes in every window that it touches, and says that days are UTC" {
    fill cluster-minute 2023-11-14T00:01Z 2023-11-14T00:15Z
    same "$(summary)" "$(lines 'AGGREGATE_MINUTE '{0,5,10})"
    TZ=Asia/Shanghai fill cluster-daily 2023-11-14T09:00 2023-11-15
    gives 0 '-- 1 statement *' '*days are UTC*Nov 14 08:00 to Nov 15 08:00 CST*'
}

@test "where the config lacks a TTL the shorter default counts, and a record's word is believed" {
    fill --now $((DAY + 4 * 86400000)) < <(window cluster-minute 0 5)
    gives 0 '-- 0 statements*' '*expired'
    fill < <(window cluster-minute 0 5 input=expired && window cluster-minute 5 5 input=kept)
    same "$(summary)" 'AGGREGATE_MINUTE 5'
}

@test "what cannot be filled is left out and said once, and stops nothing else" {
    site .cluster.aggregator.{minute,daily}.disabled=true
    { window cluster-second 0 2 && window cluster-minute 0 5 && window cluster-hourly 0 60 && window cluster-hourly 90 30; } >windows
    fill <windows
    gives 0 '-- 1 statement*' '*cluster-second*Java*cluster-minute*disables*cluster-hourly*change of interval*'
    try_terminal 200 'ckpt-sql --ambari 3 <windows'
    same "$(grep -c cluster-second <<<"$output")" 1
}

@test "separate holes are not summed up as one, and those with no input are not claimed" {
    fill < <(window cluster-minute 0 10 | sed "s/end=[0-9]*/end=$((DAY + 300000))/" && window cluster-minute 600 5)
    gives 0 '*-- Fills 2 windows of cluster-minute, in 2 separate spans within *' '*'
    fill < <(window cluster-minute 0 5 && window cluster-minute 5 5 fillable=no-input)
    gives 0 '*-- Tries 2 windows of cluster-minute*; 1 of them will stay empty*' '*'
}

@test "it takes the windows of --each, and --each with none is no failure" {
    try_pipe 'ckpt-window --each cluster-minute now-20m | ckpt-sql --ambari 3'
    gives 0 '-- 3 statements*' '*'
    try_pipe 'ckpt-window --each cluster-minute now | ckpt-sql --ambari 3'
    gives 0 '-- 0 statements*'
}

@test "the version comes from a jar, or from a number that leaves no doubt" {
    make_jar 2.7 old.jar
    make_jar 3 new.jar
    local given wanted
    while read -r given wanted; do
        try ckpt-sql --ambari "$given" < <(window cluster-minute 0 5)
        gives 0 "-- 1 statement of Ambari $wanted,*" '*'
    done < <(lines {old.jar,2.7,2.7.0,2.7.7,2.7.5.0-72}' 2.7' {./new.jar,3,3.0.0,2.8}' 3')
    make_jar none other.jar
    head -c -30 new.jar >short.jar
    while IFS='|' read -r given wanted; do
        try ckpt-sql --ambari "$given" < <(window cluster-minute 0 5)
        fails 2 "*$wanted*"
    done < <(lines {2.7.8,2.7.10,2.7.11.0,3.0.1.0-187,3.0.0.0}'|builds differ' {2.6,3.1,27,'3;',latest}'|not known' \
        'other.jar|has neither' 'short.jar|not a whole jar' 'none.jar|No such file')
}

@test "on a collector's host its jar gives the version, and a number that contradicts it is refused" {
    make_jar 3 new.jar
    window cluster-minute 0 5 >windows
    on_collectors_host ckpt-sql <windows
    gives 0 '-- 1 statement of Ambari 3,*' '*'
    on_collectors_host ckpt-sql --ambari 2.7 <windows
    fails 2 "*does not match this host's collector*"
}

@test "it guesses nothing, and then prints no statement" {
    window host-minute 0 5 >good
    try ckpt-sql <good
    fails 2 "*does not have that collector's jar*"
    CKPT_CONFIG='' try ckpt-sql --ambari 3 <good
    fails 2 '*there is no config, and its TTLs decide*'
    local record cause
    while IFS='|' read -r record cause; do
        fill < <(cat good && echo "$record")
        fails 2 "*$cause*"
    done <<END
$(window host-minute 5 5 site=west)|another cluster
$(window host-minute 5 5 store=zk zk=other)|another cluster
host-minute fate=dropped|not a window's
host-minute now|not a window's
# incomplete: ckpt-log failed|the input is incomplete
host-minute start=1;DROP|not a 64-bit integer
END
    fill </dev/null
    fails 2 '*no records*'
    try_pipe "{ echo host-minute now-1h; echo host-daily state=unreachable; } | ckpt-window --each | ckpt-sql --ambari 3"
    fails 2 '*the input is incomplete*'
    site .service.use.groupBy.aggregators=false
    fill <good
    fails 2 '*use.groupBy.aggregators is false*'
    site '.host.aggregator.ttl={{ttl}}'
    fill <good
    fails 2 '*unfilled template*'
}

@test "records of another cluster than the config's are refused, even if they all agree" {
    unset CKPT_ZK CKPT_DIR
    site cluster.zookeeper.quorum=a,b
    local place
    for place in zk=c zk=a/other "store=file file=/x/${FILE#*/}"; do
        fill < <(window cluster-minute 0 5 "$place")
        fails 2 '*another cluster*'
    done
    for place in zk=b,a "store=file assumed=yes file=/x/${FILE#*/}"; do
        fill < <(window cluster-minute 0 5 "$place")
        gives 0 '-- 1 statement *' '*'
    done
}

@test "nothing from a record but numbers reaches the SQL" {
    try ckpt-sql --ambari 3 < <(window host-minute 0 5 'site=x\nEVIL' 'error=EVIL;')
    gives 0 '-- 3 statements*' '*'
    never_shows EVIL
}

@test "the command has the collector's Java, its address and the file's real name" {
    window cluster-minute 0 5 >windows
    lines 'export JAVA_HOME="/opt/my jdk"' 'export AMS_COLLECTOR_HEAPSIZE=2048' >ams-env.sh
    echo '<configuration><property name="hbase.zookeeper.quorum" value="a, b"/><property value="61181"
        name="hbase.zookeeper.property.clientPort"/><property name="zookeeper.znode.parent" value="/s"/></configuration>' >hbase-site.xml
    try_pipe 'ckpt-sql --ambari 3 <windows >files/today.sql'
    gives 0 '' "*by running: runuser -u ams -- '/opt/my jdk/bin/java' -Xmx2048m -cp '/etc/ams-hbase/conf:*.PhoenixRuntime a,b:61181:/s $PWD/files/today.sql"
    same "$(sed -n 's/^-- //p' files/today.sql | tail -n 1)" "$(advice)"
    sed -i 's|"/s"|"/s\&#10;EVIL;"|' hbase-site.xml
    fill <windows
    gives 0 '-- 1 statement*QUORUM:PORT:PARENT mend.sql*' '*save this as mend.sql*'
    never_shows EVIL
}

@test "a range that is not NAME FROM TO, or is over the limit, is refused" {
    fill host-minute now-1h
    fails 2 '*give NAME FROM TO*'
    fill host-second now-1h now
    fails 2 "*unknown aggregator 'host-second'*"
    fill host-minute now now-1h
    fails 2 '*FROM has to be a time before TO*'
    fill cluster-minute now now+4000d
    fails 2 '*statements are over the limit of 1000000*'
}

@test "a jar of 3 whose class is corrupt is refused, and not read as 2.7" {
    make_jar 3 new.jar
    # With a wrong size as well, the library makes no check of its own.
    "$PYTHON" - <<'END'
import struct, zipfile
name = "org/apache/ambari/metrics/core/timeline/query/PhoenixTransactSQL.class"
with zipfile.ZipFile("bad.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=0) as jar:
    jar.write(name)
size = jar.getinfo(name).file_size
data = open("bad.jar", "rb").read().replace(b">= %s AND", b">= %s ANY")
open("bad.jar", "wb").write(data.replace(struct.pack("<I", size), struct.pack("<I", size + 1)))
END
    try ckpt-sql --ambari bad.jar < <(window cluster-minute 0 5)
    fails 2 '*not a whole jar*'
}
