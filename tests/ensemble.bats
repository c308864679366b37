#!/usr/bin/env bats
# A three-node ensemble that loses its members.

load support/helpers

setup() {
    common_setup
    local id peers=()
    for id in 1 2 3; do peers+=("server.$id=127.0.0.1:$(free_port):$(free_port)"); done
    for id in 1 2 3; do
        configure_zookeeper "node$id" tickTime=500 initLimit=40 syncLimit=40 "${peers[@]}"
        echo "$id" >"servers/node$id.data/myid"
        launch_zookeeper "node$id"
    done
    FOLLOWERS=()
    for id in 1 2 3; do
        wait_for is_serving "$(address_of "node$id")"
        if [[ $(four_letters "$(address_of "node$id")" srvr) == *'Mode: leader'* ]]; then
            LEADER=node$id
        else
            FOLLOWERS+=("node$id")
        fi
    done
    CKPT_ZK=$(hosts "$LEADER" "${FOLLOWERS[@]}")
    export CKPT_ZK
    seed
}

hosts() {
    local node
    for node; do address_of "$node"; done | paste -sd,
}

@test "a first host that is stopped with SIGSTOP is passed over" {
    kill -STOP "$(pid_of "${FOLLOWERS[0]}")"
    try ckpt-status -t 2s -z "$(hosts "${FOLLOWERS[@]}")" -o checkpoint
    gives 0 "$(repeated 7 "$VALUE")"
}

@test "a leader that is killed mid-run costs no answer" {
    mkfifo input
    exec 7<>input
    background reader sh -c 'exec ckpt-get -t 20s -o checkpoint <input 7>&-'
    echo host-minute >&7
    wait_for has_lines 1 servers/reader.out
    kill -STOP "$(pid_of "$LEADER")"
    echo all >&7
    exec 7>&-
    sleep 0.1
    stop "$LEADER"
    wait_for is_gone "$(pid_of reader)"
    same "$(cat servers/reader.{out,err})" "$(repeated 8 "$VALUE")"
}

@test "a follower that lags serves no stale value" {
    # Its session is open already, so only the sync stands between the read and the old value.
    local lagging=${FOLLOWERS[0]} step
    mkfifo input
    exec 7<>input
    background reader sh -c "exec ckpt-get -z $(hosts "$lagging") -o checkpoint <input 7>&-"
    for step in {1..10}; do
        kill -STOP "$(pid_of "$lagging")"
        ckpt-set -f cluster-minute $((VALUE - step)) -o checkpoint >>wanted
        echo cluster-minute >&7
        sleep 0.02
        kill -CONT "$(pid_of "$lagging")"
        wait_for has_lines "$step" servers/reader.out
    done
    same "$(cat servers/reader.{out,err})" "$(cat wanted)"
}

@test "a lost quorum is named, on time" {
    stop "$LEADER"
    stop "${FOLLOWERS[0]}"
    has_left_service() { ! is_serving "$(address_of "${FOLLOWERS[1]}")"; }
    wait_for has_left_service
    local started
    started=$(milliseconds)
    try ckpt-status -t 500ms -o state cluster-minute
    gives 3 unreachable '*accepted and then dropped*no quorum*'
    (($(milliseconds) - started < 1500))
}
