#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # The commands are for the shell that stochgate starts.

load ../testing

# Never the same twice, and it counts its calls.
LIVE='echo >>calls; grep -c "" calls'

assert_calls() {
    assert_equal "$(grep -c '' calls)" "$1"
}

@test "a replay calls nothing and gates the same data, failures included" {
    local flaky="$LIVE; echo why >&2; [ \$((STOCHGATE_SEED % 3)) -ne 0 ]"
    gate_json run -n 8 --tape tape --note "first take" -o rows "$flaky" "$flaky"
    assert_json '.run.failed > 0' '.run.tape | .recorded == 16 and .replayed == 0'
    local expected
    expected=$(json .checks)
    cp rows recorded
    cp tape before
    gate_json run -n 8 --tape tape --tape-mode replay --warmup-runs 2 -o rows "$flaky" "$flaky"
    assert_calls 16
    assert_equal "$(json .checks)" "$expected"
    assert_json '.run.tape | .recorded == 0 and .replayed == 16 and .note == "first take"'
    cmp rows recorded
    cmp tape before
    gate run -n 8 --tape tape --tape-mode replay "$flaky" "$flaky"
    assert_output "replayed from the tape"
}

@test "once records only what is missing, and record starts afresh" {
    numbered_cases 3 | tail -n 2 >cases
    gate run --cases cases --tape tape "$LIVE"
    numbered_cases 3 >cases
    gate run --cases cases --tape tape -o rows "$LIVE"
    rows rows 'map(.value) == [3, 1, 2]'
    numbered_cases 1 >cases
    gate run --cases cases --tape tape --tape-mode record "$LIVE"
    assert_calls 4
    assert_equal "$(grep -c seed: tape)" 1
}

@test "a tape's order depends on neither -j nor the order of the cases" {
    numbered_cases 9 >cases
    gate run --cases cases -n 2 --tape one "$AROUND_100"
    numbered_cases 9 | sort -r >cases
    gate run --cases cases -n 2 -j 6 --tape two "$AROUND_100"
    cmp one two
}

# misses TEXT ARGUMENT...
misses() {
    gate run --tape tape --tape-mode replay "${@:2}"
    assert_refused "tape: " "$1"
}

@test "a miss in a replay says what changed" {
    numbered_cases 2 >cases
    misses "no such tape" "$LIVE"
    gate run --cases cases --tape tape "$LIVE"
    misses "the command has changed" --cases cases "$LIVE "
    misses "-n, --seed" --cases cases --seed 2 "$LIVE"
    misses "recorded with --cases" "$LIVE"
    numbered_cases 3 >cases
    misses "the case 'q3' is new" --cases cases "$LIVE"
    numbered_cases 2 | sed 's/: 2/: 20/' >cases
    misses "the case 'q2' has changed" --cases cases "$LIVE"
    assert_calls 2
}

@test "an edited prompt makes a tape stale, even if --depends is not given again" {
    echo one >prompt
    gate run -n 2 --tape tape --depends prompt "$LIVE"
    echo two >prompt
    misses "'prompt' has changed" -n 2 "$LIVE"
    gate run -n 2 --tape tape -o rows "$LIVE"
    assert_stderr "stale"
    rows rows 'map(.value) == [3, 4]'
    gate run -n 2 --tape tape --tape-mode replay --depends prompt "$LIVE"
    assert_status 0
    misses "'rows' was not among" -n 2 --depends rows "$LIVE"
    rm prompt
    misses "'prompt' is gone" -n 2 "$LIVE"
    assert_calls 4
}

@test "secrets reach no tape, row, report or message" {
    local key=sk-0123456789abcdefghij
    printf '%s\n' "redact: ['ORDER-\d+']" 'metrics: {n: {max: 0}}' >policy.yaml
    printf '{"id": "%s@example.com"}\n' ann bob >cases
    cat >answer <<EOF
{"n": 1, "api_key": "hunter2", "text": "a\\n$key ORDER-4711 eve\\u0040example.com",
 "by": {"ann@example.com": 1, "bob@example.com": 2}}
EOF
    gate run --cases cases -p policy.yaml --tape tape --note "$key" -o rows --report html=page \
        --report json=report "echo $key >&2; grep -q ann && cat answer" "KEY=$key cat answer"
    assert_status 1
    assert_output "KEY=[redacted] cat"
    printf '%s\n' "$output" "$stderr" >said
    run grep -E 'sk-0|hunter2|4711|example\.com' tape rows page report said
    assert_status 1
    rows rows 'map(.case) | unique | length == 2' \
        'map(select(.ok)) | all((.text | test("^a\n( ?\\[redacted-.{5}]){3}$")) and (.by | length) == 2)'
    gate run --shell none "KEY=$key cat"
    assert_refused "cannot start 'KEY=[redacted]'"
}

@test "a rule that bans a secret still sees that it was there, live and replayed" {
    cat >policy.yaml <<'EOF'
rules:
  - {name: address, column: text, not_matches: '\w@\w'}
  - {name: key, column: api_key, not_contains: 'a\E('}
  - {name: other, column: text, not_matches: 'guaranteed'}
EOF
    printf '%s\n' '{"text": "ask eve@example.com", "api_key": "a\\E(1"}' >answer
    local mode
    for mode in once replay; do
        gate_json run -n 2 -p policy.yaml --tape tape --tape-mode "$mode" -o rows 'cat answer'
        assert_json '[.checks[] | [.name, .violations]] == [["address", 2], ["key", 2], ["other", 0]]'
    done
    gate check rows -p policy.yaml
    assert_status 1
}

@test "a pattern that is added later also applies to what is replayed" {
    gate run -n 1 --tape tape 'echo "{\"a\": \"xyz\"}" | tr x w'
    echo 'redact: [wyz]' >policy.yaml
    gate run -n 1 --tape tape --tape-mode replay -p policy.yaml -o rows 'echo "{\"a\": \"xyz\"}" | tr x w'
    rows rows '.[0].a | startswith("[redacted-")'
}

@test "any text comes back from a tape as it went in" {
    printf '%s\n' '{"a": " \u0000\t\u0085\u2028\ufeff é 😀 \ud800: #", "b": NaN, "c": -0.0, "d": 1e999}' >answer
    local command=$'cat answer # \377\n\t# \'"  '
    gate run -n 1 --tape tape -o recorded "$command"
    assert_status 0
    rm answer
    gate run -n 1 --tape tape --tape-mode replay -o rows "$command"
    cmp rows recorded
}

@test "a tape of version 1 is replayed for ever, from anywhere, and a newer one is refused" {
    gate run -n 2 --cases "$TESTDATA/tapes/cases.jsonl" --tape "$TESTDATA/tapes/version-1.yaml" \
        --tape-mode replay -o rows 'sh answer.sh'
    cmp rows "$TESTDATA/tapes/version-1.jsonl"
    printf 'stochgate_tape: 3\nreels: {}\n' >tape
    gate run --tape tape --tape-mode record true
    assert_refused "tape:1" "version 3" "upgrade"
}

# refuses_tape TEXT CONTENT
refuses_tape() {
    printf '%b' "$2" | tee before >tape
    gate run --tape tape "$LIVE"
    assert_refused "$1" && cmp tape before
}

@test "a file that is no sound tape is refused and left alone" {
    local head='stochgate_tape: 1\nresponses:\n' take='- {command: a, seed: 1, output: "1"}\n'
    refuses_tape "not a tape" 'metrics: {}\n'
    refuses_tape "not a tape" '1\n2\n'
    refuses_tape "tape:3: a response needs" "$head- command: a\n  seed: 1\n"
    refuses_tape "tape:4: line 3 has the same" "$head$take$take"
    refuses_tape "tape:3: this output" "$head"'- {command: a, seed: 1, output: "{"}\n'
    refuses_tape "not valid YAML" "$head$take<<<<<<< HEAD\n$take"
    refuses_tape "shape" "$head- [[[[[[[[\n"
    [ ! -e calls ]
}

@test "a tape that cannot be written keeps what it had, and what there was room for" {
    gate run -n 1 --tape tape "$AROUND_100"
    run sh -c 'ulimit -f 1; exec "$0" run -n 40 --tape tape --max 200 "$1"' "$STOCHGATE" "$AROUND_100"
    assert_status 2
    gate run -n 2 --tape tape --tape-mode replay --max 200 "$AROUND_100"
    assert_output "no command ran"
}

@test "a replay says that it cannot see into a redacted part of the command" {
    gate run -n 2 --tape tape --max 2 'echo 1 # API_KEY=old-key'
    refute_output "cannot see"
    gate run -n 2 --tape tape --max 2 'echo 1 # API_KEY=new-key'
    assert_output "no command ran" "cannot see a change in the redacted part"
}

@test "another address or phone number makes another command" {
    gate run -n 2 --tape tape --max 2 'echo 1 # ann@example.com 415-555-0132'
    misses "the command has changed" -n 2 'echo 1 # bob@example.com 415-555-0132'
    misses "the command has changed" -n 2 'echo 1 # ann@example.com 415-555-0133'
    gate run -n 2 --tape tape --max 2 'echo 1 # ann@example.com 415-555-0132'
    assert_output "no command ran"
    refute_output "cannot see"
}

@test "a failure from the tape says so, and how to take it again" {
    gate run -n 2 --tape tape false
    refute_output "on the tape"
    gate run -n 2 --tape tape --tape-mode replay false
    assert_stderr "the candidate failed on the tape with seed" "--tape-mode once"
}

@test "once takes a failed run again, and replay replays it" {
    local command='echo >>calls; [ -e up ] && echo 1'
    gate run -n 3 --tape tape "$command"
    touch up
    gate run -n 3 --tape tape --tape-mode replay "$command"
    assert_status 1
    gate run -n 3 --tape tape "$command"
    assert_status 0
    gate run -n 3 --tape tape "$command"
    assert_calls 6
}

@test "a kill loses no finished response, even in the middle of a line" {
    local command="$LIVE"'; [ "$(grep -c "" calls)" -ne 6 ] || kill -9 $PPID'
    gate run -n 9 --tape tape "$command"
    assert_status 137
    printf '#+ [1, "cut sh' >>tape
    gate run -n 5 --tape tape --tape-mode replay -o rows "$command"
    rows rows 'map(.value) == [1, 2, 3, 4, 5]'
    gate run -n 9 --tape tape "$command"
    assert_calls 10
    assert_equal "$(grep -c seed: tape) $(grep -c '^#' tape)" "9 0"
}

@test "two runs that share a tape lose nothing of each other's" {
    # Neither ends its first run until both have read the tape.
    local command='touch "began$PART"; until [ -e began1 ] && [ -e began2 ]; do sleep 0.05; done; echo 1'
    local mode part ids
    for mode in once record; do
        ids=()
        rm -f began?
        for part in 1 2; do
            PART=$part "$STOCHGATE" run -n 20 --timeout 20 --shard "$part/2" --tape tape \
                --tape-mode "$mode" "$command" >/dev/null 2>&1 &
            ids+=($!)
        done
        wait "${ids[@]}"
        assert_equal "$(grep -c seed: tape)" 20
    done
}

@test "a tape that is too long names the limit" {
    dd if=/dev/null of=tape bs=1 seek=1100000000 2>/dev/null
    gate run --tape tape true
    assert_refused "1024 MiB"
}
