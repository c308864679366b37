# shellcheck shell=bash disable=SC2034 # the tests use the variables
# What the tests of ckpt-mend share: a collector whose host-minute failed from 10:20 to 10:35.

ODD=$RECORDED/odd-logs
LOG=ambari-metrics-collector.log

setup() {
    common_setup
    site .host.aggregator.minute.checkpointCutOffMultiplier=2 .{host,cluster}.aggregator.daily.checkpointCutOffMultiplier=2
    lays_out_collector log
    export CKPT_CONFIG=$PWD CKPT_AMBARI=3
    log_until slow-overwrite '2027-06-01 11:17'
}

# log_until NAME TIME: the recorded log as it stood at that time, which it now is.
log_until() {
    zcat "$ODD/$1.log.gz" | awk -v time="$2" '/^2027/ && $0 >= time { done = 1 } !done' >"log/$LOG"
    export CKPT_NOW=$2
}

mend() { try_pipe "ckpt-log | ckpt-mend $*"; }

# The table and the time of day of each statement that the runner ran.
filled() {
    sed -nE 's/^UPSERT INTO METRIC_([A-Z_]+)_UUID .*SERVER_TIME >= ([0-9]+) .*;$/\1 \2/p' log/ran.sql |
        awk '{ printf "%s %02d:%02d\n", $1, $2 / 3600000 % 24, $2 / 60000 % 60 }'
}
