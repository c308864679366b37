#!/usr/bin/env bats
# From a log to whole tables: the real collector's incidents, and seeded ones on the model.

load support/helpers

@test "each of the eight recorded incidents replays to whole tables, and none does unaided" {
    local name version cutoff made count=0
    while read -r name version _ cutoff made _; do
        echo "$name"
        site .{host,cluster}.aggregator.{{minute,daily}.checkpointCutOffMultiplier=2,hourly.checkpointCutOffMultiplier="$cutoff"}
        export CKPT_CONFIG=$PWD CKPT_NOW=$made
        try_pipe "ckpt-log $RECORDED/incidents/$name.log.gz | ckpt-sql --ambari $version >mend.sql"
        gives 0 '' '*PhoenixRuntime*'
        same "$(replay incident "$name" mend.sql)" ''
        [[ -n $(replay incident "$name" /dev/null) ]]
        count=$((count + 1))
    done < <(tail -n +2 "$RECORDED/incidents/incidents.tsv")
    same "$count" 8
}

# holds PROPERTY SEEDS: see incidents.py. The variable SEEDS asks for another number of them.
holds() {
    local last=${SEEDS-$2}
    ! is_sanitized || last=$((last / 20 + 1))
    # The tools become another user, who could not write a sanitizer's report where we look for it.
    ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS='' try "$PYTHON" "$SUPPORT/incidents.py" "$1" 1 "$last"
    gives 0 "seeds 1 to $last done"
}

@test "property: the runbook makes the tables whole, harms no row, and gives no false all-clear" {
    holds runbook 100
}

@test "property: through a week of incidents, alone and with a partner, cron leaves no hole" {
    holds cron 4
}

@test "property: a healthy week prints nothing, raises no alarm, and runs no statement after its first day" {
    ! is_sanitized || skip "the other tests reach the same code"
    holds healthy 2
}

@test "property: a healthy collector has no hole, at any phase of its start" {
    holds phase 40
}
