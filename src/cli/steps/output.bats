#!/usr/bin/env bats
# shellcheck disable=SC2016 # Inner shells expand $STOCHGATE.

load ../testing

setup() {
    common_setup
    numbers old 98 99 100 101 102
    numbers slow 148 149 150 151 152
    numbers single 100
}

in_shell() {
    run --separate-stderr bash -o pipefail -c "$1"
}

@test "each verdict has its exit code, and only warn and fail can be remapped" {
    gate old old --fail 20% --warn-exit 9 --fail-exit 9
    assert_status 0
    gate old slow --warn-exit 0
    assert_status 1
    gate old single --fail-exit 0
    assert_status 3
    gate_json old single --warn-exit 0
    assert_status 0
    assert_json '.verdict == "warn"' '.exit_code == 0'
    gate_json old slow --fail-exit 42
    assert_status 42
    assert_json '.exit_code == 42'
    gate old absent --warn-exit 0 --fail-exit 0
    assert_refused absent
}

@test "several reports come from one run, and a file's is the same as standard output's" {
    gate_json old slow --report json=a=b.json --report text=report.txt --color always
    assert_status 1
    assert_equal "$(cat a=b.json)" "$output"
    gate old slow
    assert_equal "$(cat report.txt)" "$output"
}

@test "a report sent to standard output takes the place of the default one" {
    local path
    for path in - /dev/stdout; do
        gate old slow --report json=$path
        assert_json '.verdict == "fail"'
    done
    in_shell '"$STOCHGATE" old slow --report json=/dev/stderr 2>&1'
    assert_output '"verdict"' "FAIL: "
}

@test "a report to /dev/stdout or /dev/fd/N honours appending" {
    echo first >log
    in_shell '"$STOCHGATE" old slow --report json=/dev/stdout >>log'
    in_shell '"$STOCHGATE" old slow --report json=/dev/fd/7 7>>log'
    assert_equal "$(head -n 1 log)" first
    assert_equal "$(tail -n +2 log | jq -s length)" 2
}

@test "a report may go to a FIFO or through a link" {
    mkfifo fifo
    ln -s target link
    cat fifo >received 3>&- &
    gate old slow --report json=fifo --report json=link
    wait $!
    [ -p fifo ]
    [ -L link ]
    cmp received target
    jq -e '.verdict == "fail"' target
}

@test "a report never overwrites an input or the policy, under any name" {
    local path
    printf 'metrics:\n  value: {fail: 5%%}\n' >policy.yaml
    mkdir shards
    cp slow shards/one
    ln -s old link
    for path in old ./link policy.yaml shards/one shards/new; do
        gate old -c shards -p policy.yaml --report json=$path
        assert_refused "would change the input"
    done
    in_shell '"$STOCHGATE" - slow --report json=old <old'
    assert_refused "would change the input"
    assert_equal "$(head -n 1 old)" 98
}

@test "a bad --report is refused before any input is read" {
    gate old absent --report report.json
    assert_refused "FORMAT=FILE"
    gate old absent --report jsno=report.json
    assert_refused "did you mean 'json'?"
    gate old absent --report json=nowhere/report.json
    assert_refused "directory does not exist"
    gate old absent --report json=same --report text=./same
    assert_refused "two reports"
}

@test "a write that fails is exit 2, and leaves the old report whole" {
    echo old >report.json
    in_shell '(ulimit -f 0; "$STOCHGATE" old old --report json=report.json --format json 2>&1) | cat'
    assert_status 2
    assert_output "report.json: cannot write"
    assert_equal "$(tail -n +2 <<<"$output" | jq .exit_code)" 2
    assert_equal "$(cat report.json)" old
    assert_equal "$(find . -name '.stochgate*')" ""
}

@test "a closed standard output or pipe is exit 2, whatever is remapped" {
    in_shell '"$STOCHGATE" old slow --fail-exit 0 >&-'
    assert_refused "standard output: cannot write"
    # The baseline arrives only after the reader has gone.
    mkfifo late
    in_shell '"$STOCHGATE" late slow --fail-exit 0 | { exec <&-; cat old >late; }'
    assert_refused "standard output: cannot write"
}

@test "a full disk is exit 2" {
    [ -c /dev/full ] || skip "there is no /dev/full"
    in_shell '"$STOCHGATE" --help >/dev/full'
    assert_refused "No space"
    gate old old --report json=/dev/full
    assert_status 2
}

@test "colour is for terminals, unless NO_COLOR or --color says otherwise" {
    gate old slow
    refute_output $'\e'
    NO_COLOR=1 gate old slow --color always
    assert_output $'\e['
    on_terminal '"$STOCHGATE" old slow'
    assert_output $'\e['
    on_terminal 'NO_COLOR=1 "$STOCHGATE" old slow -q; TERM=dumb "$STOCHGATE" old slow
        "$STOCHGATE" old slow -q --color never'
    assert_status 1
    refute_output $'\e'
}
