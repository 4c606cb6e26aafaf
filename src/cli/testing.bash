# shellcheck shell=bash disable=SC2154 # bats's `run` sets status, output and stderr.
#
# What every bats file loads. Each test starts in an empty directory of its own; a file that
# defines its own setup() calls common_setup first.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
TESTDATA=$ROOT/testdata
STOCHGATE=${STOCHGATE:-$ROOT/stochgate}
export ROOT TESTDATA STOCHGATE

# A sanitizer's own exit code is 1, which would pass for a hard fail.
export TSAN_OPTIONS=exitcode=99
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:halt_on_error=1:print_stacktrace=1

common_setup() {
    export LC_ALL=C
    unset NO_COLOR
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

setup() {
    common_setup
}

# gate ARGUMENT...: runs stochgate, and sets $status, $output, $lines and $stderr.
gate() {
    run --separate-stderr "$STOCHGATE" "$@"
}

# gate_json ARGUMENT...: the same, with the JSON report in $output.
gate_json() {
    gate "$@" --format json
}

# numbers FILE VALUE...: writes one value a line.
numbers() {
    printf '%s\n' "${@:2}" >"$1"
}

# repeated COUNT LINE: prints the line that many times.
repeated() {
    local i
    for ((i = 0; i < $1; i++)); do
        printf '%s\n' "$2"
    done
}

# Makes the program under test the `stochgate` that scripts and hooks find.
put_stochgate_on_path() {
    mkdir -p "$BATS_TEST_TMPDIR/bin"
    ln -sf "$STOCHGATE" "$BATS_TEST_TMPDIR/bin/stochgate"
    PATH=$BATS_TEST_TMPDIR/bin:$PATH
}

# require PROGRAM...: skips the test unless all are installed.
require() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# on_terminal COMMAND: runs a line of shell on a pseudo-terminal, with both streams in $output.
on_terminal() {
    script --version 2>/dev/null | grep -q util-linux || skip "needs util-linux's script"
    run env TERM=xterm SHELL="$BASH" script -qec "$1" /dev/null </dev/null
}

# Fails the test, showing what the last command printed.
complain() {
    printf '%s\n' "$1" "-- status: ${status-}" "-- stdout:" "${output-}" "-- stderr:" "${stderr-}" >&2
    return 1
}

assert_status() {
    [ "$status" -eq "$1" ] || complain "expected exit $1"
}

assert_equal() {
    [ "$1" = "$2" ] || complain "'$1' is not '$2'"
}

# assert_output TEXT...: standard output holds each text, literally.
assert_output() {
    local text
    for text; do
        [[ $output == *"$text"* ]] || complain "stdout lacks: $text" || return
    done
}

# refute_output TEXT...: neither stream holds any of the texts.
refute_output() {
    local text
    for text; do
        [[ $output${stderr-} != *"$text"* ]] || complain "the output holds: $text" || return
    done
}

assert_stderr() {
    local text
    for text; do
        [[ $stderr == *"$text"* ]] || complain "stderr lacks: $text" || return
    done
}

# assert_refused TEXT...: exit 2, no report, and a diagnostic that holds each text.
assert_refused() {
    assert_status 2 && assert_equal "$output" "" && assert_stderr "stochgate: " "$@"
}

# json FILTER: prints what jq finds in $output.
json() {
    jq -r "$1" <<<"$output"
}

# assert_json FILTER...: each jq filter gives true, and nothing else, on $output. A filter may use
# `near(EXPECTED; RELATIVE_TOLERANCE)`.
assert_json() {
    # shellcheck disable=SC2016 # These are jq's variables.
    local filter near='def near($to; $by): (. - $to | fabs) <= $by * ($to | fabs);'
    for filter; do
        [ "$(jq "$near [$filter] | length > 0 and all(. == true)" <<<"$output")" = true ] ||
            complain "not true of the report: $filter" || return
    done
}

# Prints the name of every command.
stochgate_commands() {
    echo compare
    "$STOCHGATE" --help | sed -n '/^Other commands/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# code_block PAGE HEADING: prints the first code block under that heading of a page of the manual.
code_block() {
    awk -v heading="### $2" '
        $0 == heading { found = 1 }
        found && /^```/ { if (inside) exit; inside = 1; next }
        inside { print }
        END { exit !inside }' "$ROOT/man/$1.md"
}
