#!/usr/bin/env bats
# The demo, which has to leave nothing behind.

load support/helpers

left_nothing() {
    same "$(ls -A temporary)" ''
    run ! pgrep -f "$PWD/temporary"
}

@test "the demo shows healthy and failing aggregators, when to restart, and a hole that is filled" {
    mkdir temporary
    chmod o+x "$BATS_RUN_TMPDIR"
    ASAN_OPTIONS+=:detect_leaks=0 TMPDIR=$PWD/temporary try "$PROJECT/tests/demo"
    gives 0 $'*$ ckpt-status\n*host-minute +( )ok *cluster-minute  dropping*CKPT CRITICAL*do not be down*$ ckpt-log*Exception*Filled*no hole that can be filled*'
    left_nothing
}

@test "the demo cleans up after Ctrl-C" {
    mkdir temporary
    background demo env --default-signal=INT TMPDIR="$PWD/temporary" "$PROJECT/tests/demo"
    wait_for pgrep -f "java.*$PWD/temporary"
    kill -INT "$(pid_of demo)"
    wait_for is_gone "$(pid_of demo)"
    [[ $(cat servers/demo.out) != *ckpt-check* ]]
    left_nothing
}
