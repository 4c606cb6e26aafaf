#!/usr/bin/env bats
# Commands that behave badly. Each `sleep 300` would outlast the tests if it were waited for.
# shellcheck disable=SC2016,SC2154 # The commands are for the shell that stochgate starts.

load ../testing

@test "a timeout is a row, and ends grandchildren that ignore SIGTERM" {
    gate run -n 2 -j 2 --timeout 500ms -o rows 'trap "" TERM; sleep 300 & echo $! >>ids; wait'
    assert_status 1
    rows rows 'length == 2' 'all(.ok == false and .stochgate_run.error == "timed out")'
    assert_all_dead ids
}

@test "a command that times out may clean up, and has failed whatever it then says" {
    gate run -n 1 --timeout 0.5 'trap "touch cleaned; echo 1; exit 0" TERM; sleep 300 & wait'
    assert_status 1
    [ -e cleaned ]
}

@test "a background process that holds the pipe is not waited for, and does not outlive its run" {
    gate run -n 2 -o rows 'sleep 300 & echo $! >>ids; echo 1'
    rows rows 'map(.value) == [1, 1]'
    assert_all_dead ids
}

@test "a flood of output fails the run, and a flood of diagnostics is cut" {
    gate run -n 1 'yes 1'
    assert_status 1
    assert_stderr "printed over 16 MiB"
    gate run -n 1 'yes 1 | head -n 1000001'
    assert_stderr "over 1000000 records"
    gate run -n 1 'yes noise | head -n 1000000 >&2; echo last words >&2; exit 1'
    assert_stderr "last words"
    [ "${#stderr}" -lt 4000 ]
}

@test "a large case need not be read, and may be echoed" {
    printf '{"id": 1, "text": "%s"}\n' "$(head -c 2000000 /dev/zero | tr '\0' x)" >cases
    gate run --cases cases -n 2 -o rows 'echo 1'
    rows rows 'map(.value) == [1, 1]'
    gate run --cases cases -o rows cat
    rows rows '.[0].text | length == 2000000'
}

@test "a command gets neither our input nor our other files" {
    gate run -n 2 -o rows 'wc -c' <<<"for stochgate alone"
    rows rows 'map(.value) == [0, 0]'
    [ -d /proc/self/fd ] || skip "needs /proc"
    gate run -n 4 -j 2 -o rows 'ls /proc/self/fd | wc -l'
    rows rows 'map(.value) | unique | length == 1'
}

@test "a failed run's diagnostics cannot drive the terminal or a CI runner" {
    gate run -n 1 -o rows 'printf "\033[2J\377\n::error::x ##[error]y" >&2; exit 1'
    assert_stderr '| \x1b[2J\xff' '| ::error::x'
    refute_output $'\033' '##[error]y ' $'\n::error'
    rows rows 'length == 1'
}

interrupt() {
    "$STOCHGATE" run -n 9 -j 2 -o rows --tape tape --max 5 \
        'if mkdir 1 || mkdir 2 || mkdir 3; then echo 1; else sleep 300 & echo $! >>ids; wait; fi' \
        >report 2>said 3>&- &
    local id=$!
    eventually has_lines ids 2
    eventually has_lines rows 3
    kill "-$1" "$id"
    status=0
    wait "$id" || status=$?
    rows rows 'map(.value) == [1, 1, 1]'
    assert_equal "$(grep -c seed: tape)" 3
    assert_all_dead ids
    grep -q "interrupted after 3 runs, kept in rows; no verdict" said
    [ ! -s report ]
}

@test "Ctrl-C ends the children, keeps what was taken, and gives no verdict" {
    interrupt INT
    assert_status 130
}

@test "so does SIGTERM" {
    interrupt TERM
    assert_status 143
}

@test "rows that cannot be written end the run with no verdict" {
    [ -w /dev/full ] || skip "needs /dev/full"
    gate run -n 5 -o /dev/full --max 5 'echo >>count; echo 1'
    assert_refused "/dev/full" "cannot write"
    assert_equal "$(grep -c '' count)" 1
}

@test "a terminal shows progress and the time left" {
    on_terminal "'$STOCHGATE' run -n 8 --max 5 'sleep 0.1; echo 1'"
    assert_output "of 8 runs" "s left" PASS
}

@test "a command that asks the terminal for input fails rather than hangs" {
    on_terminal "'$STOCHGATE' run -n 1 --timeout 20 'read -r answer </dev/tty'"
    assert_output "stopped to use the terminal"
}
