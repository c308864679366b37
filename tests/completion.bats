#!/usr/bin/env bats
# Completion, by pressing the tab key in the three real shells.

load support/helpers

# completes SHELL SETUP_COMMAND
completes() {
    touch site.xml fig
    local typed=() wanted=() before after
    while IFS=^ read -r before after; do
        typed+=("$before")
        wanted+=("$before$after")
    done <<'END'
ckpt-get --wa^tch
ckpt-set --dry^-run
ckpt-check --prom^etheus
ckpt-fallback --wa^
ckpt-status host-h^ourly
true | ckpt-window TimelineClusterAggregatorS^econd
ckpt-set -f METRIC_RECORD_D^AILY
ckpt-path timeline-metrics-host-aggregator-d^aily-checkpoint
ckpt-status -o verd^ict
ckpt-status -o name,skip^ped
ckpt-status --format j^son
ckpt-status --format=t^able
ckpt-set --store z^k
ckpt-path -c si^te.xml
ckpt-path --config=si^te.xml
ckpt-path -d fi^les/
ckpt-path -t si^
ckpt-set host-hourly now-1d^
ckpt-set host-hourly ho^
ckpt-set --delete host-hourly host-d^aily
ckpt-window host-hourly now host-d^aily
ckpt-window host-hourly now-10^m
ckpt-sql host-hourly now-1d now-10^m
ckpt-sql --ambari 2^.7
ckpt-mend --dr^y-run
ckpt-mend -t 5m all now-1h now-10^m
ckpt-status --at r^estart
ckpt-log --from now-10^m
ckpt-log si^te.xml
END
    try "$PYTHON" "$SUPPORT/press_tab.py" "$1" "$2" "${typed[@]}" 'ckpt-get CLUSTER-S'
    gives 0 "$(lines "${wanted[@]}" 'ckpt-get cluster-second')"
}

@test "bash completes options, names, fields, formats and paths" {
    completes bash "source $PROJECT/completions/ckpt.bash"
}

@test "zsh completes options, names, fields, formats and paths" {
    completes zsh "fpath=($PROJECT/completions \$fpath); autoload compinit; compinit -u -D"
}

@test "fish completes options, names, fields, formats and paths" {
    completes fish "source $PROJECT/completions/ckpt.fish"
}

@test "every tool offers the options of its --help, and each shell knows every tool" {
    local tool
    for tool in "$PROJECT"/bin/*.c; do
        tool=$(basename "$tool" .c)
        same "$("$tool" --complete '' -- | cut -f1)" "$("$tool" --help | grep -oP '^  (-., |    )\K--[a-z-]+')"
        bash -c "source $PROJECT/completions/ckpt.bash && complete -p $tool"
        head -n 1 "$PROJECT/completions/_ckpt" | grep -qw "$tool"
        fish --no-config -c "source $PROJECT/completions/ckpt.fish; complete $tool" | grep -q __ckpt
    done
}

@test "completion opens no socket and reads no config" {
    ! is_sanitized || skip "the sanitizers open files of their own"
    CKPT_CONFIG=/none try strace -qq -o calls -e trace=%network,openat ckpt-get --complete -e host-h
    gives 0 'host-hourly TimelineMetricHostAggregatorHourly'
    run ! grep -v '\.so[."]' calls
}
