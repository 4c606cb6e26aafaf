#!/usr/bin/env bats

load ../testing

setup() {
    common_setup
    numbers old 98 99 100 101 102
    numbers slow 148 149 150 151 152
}

@test "options may stand anywhere, with the value apart or attached" {
    gate --fail 200% old slow -q
    assert_status 0
    gate old --fail=200% slow
    assert_status 0
    gate compare -qvmvalue -b old -cslow
    assert_status 1
}

@test "after -- everything is a file" {
    cp slow ./--help
    gate -- old --help
    assert_status 1
}

@test "a misspelt option, value or command gets the nearest name" {
    gate old slow --fial 5%
    assert_refused "unknown option '--fial'; did you mean '--fail'?"
    gate old slow --slice_by region
    assert_refused "did you mean '--slice-by'?"
    gate old slow -policy p.yaml
    assert_refused "did you mean '--policy'?"
    gate old slow --format jsno
    assert_refused "did you mean 'json'?"
    gate chek slow
    assert_refused "did you mean 'check'?"
    gate -q check slow
    assert_refused "the command comes first"
}

@test "a prefix of an option is not the option" {
    gate old slow --warn-ex 0
    assert_refused "unknown option"
}

@test "a command refuses another command's option" {
    gate check slow -b old
    assert_refused "'check' takes no -b"
}

@test "an unset variable never becomes a default" {
    gate old slow --policy ""
    assert_refused "--policy: the value is empty"
    gate "" slow
    assert_refused "an argument is empty"
    gate old slow --metric --fail 5%
    assert_refused "--metric: needs a value"
    gate old slow --fail
    assert_refused "--fail: needs a value"
}

@test "a second policy is refused, as it would hide the first" {
    gate old slow -p a.yaml -p b.yaml
    assert_refused "given twice"
}

@test "a number must be whole and in range" {
    local value
    for value in 256 -1 1.5 0x1 ' 1' 99999999999999999999; do
        gate old slow --fail-exit "$value"
        assert_refused "--fail-exit: '$value' is not a whole number from 0 to 255"
    done
    gate old slow --threads 0
    assert_refused "from 1 to"
}

@test "every policy key's flag reaches the policy, which checks its value" {
    local key
    for key in better fail warn min max max-distance stat test judge alpha overall ignore warmup \
        min-samples unsure too-few missing-slice new-slice missing-values envelope shape stale; do
        gate old slow "--$key" nonsense
        assert_refused "--$key" nonsense
        refute_output "unknown option"
    done
}

@test "a diagnostic cannot drive the terminal" {
    gate old $'a\e[2J\nb'
    assert_refused 'a\x1b[2J\nb'
}

@test "a flag and an operand may each give one side" {
    gate -b old slow --better lower
    assert_status 1
    gate -c slow old --better lower
    assert_status 1
    gate -c old slow --better lower
    assert_status 0
}

@test "files that belong to no side are refused" {
    gate old slow slow
    assert_refused "too many files"
    gate -b old old slow
    assert_refused "too many files"
    gate check old slow --max 1000
    assert_refused "too many files"
    gate old slow --split-by side
    assert_refused "--split-by"
    gate -b old
    assert_refused "no candidate"
    gate
    assert_refused "--help"
}

@test "each command's help begins with examples and fits 80 by 40" {
    local command
    for command in "" $(stochgate_commands); do
        gate ${command:+"$command"} --help
        assert_status 0
        assert_equal "${lines[0]}" "Examples:"
        [ "$(wc -l <<<"$output")" -le 40 ] || complain "too long"
        gate help ${command:+"$command"} -v
        assert_output "--threads N"
        assert_equal "$(awk 'length > 80' <<<"$output")" ""
    done
}

@test "--version prints the Makefile's version" {
    gate --version
    assert_equal "$output" "stochgate $(sed -n 's/^VERSION = //p' "$ROOT/Makefile")"
}

@test "options may follow operands under POSIXLY_CORRECT, and a switch takes no value" {
    POSIXLY_CORRECT=1 gate old slow --fail 200%
    assert_status 0
    gate old slow --quiet=yes
    assert_refused "--quiet: takes no value"
}
