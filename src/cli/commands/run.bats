#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # The commands are for the shell that stochgate starts.

load ../../run/testing

@test "two commands are the baseline and the candidate" {
    gate_json run -n 10 --better lower "$AROUND_100" "$AROUND_150"
    assert_status 1
    assert_json '.checks | length == 1' '.checks[0] | .metric == "value" and .baseline.n == 10' \
        '.checks[0].change.estimate | near(0.5; 0.15)'
    gate run -n 10 --better lower "$AROUND_150" "$AROUND_100"
    assert_status 0
}

@test "one command is gated against -b, checked against limits, or only sampled" {
    seq 95 105 >old
    gate run -n 10 -b old "$AROUND_150"
    assert_status 1
    gate run -n 10 --max 140 "$AROUND_150"
    assert_status 1
    gate run -n 10 --max 160 "$AROUND_150"
    assert_status 0
    gate run "$AROUND_100"
    assert_status 0
    assert_equal "${#lines[@]}" 30
    assert_stderr "only sampled"
}

@test "a policy that needs a baseline never passes without one" {
    echo 'metrics: {value: {better: lower}}' >policy.yaml
    gate run -p policy.yaml 'touch ran'
    assert_refused "nothing to check"
    [ ! -e ran ]
    gate run -n 2 -p policy.yaml -o rows "$AROUND_100"
    assert_status 0
    assert_stderr "only sampled"
}

@test "seeds are distinct, fit 31 bits, reach the command and follow --seed" {
    STOCHGATE_SEED=5 gate run -n 100 -j 4 -o rows 'echo $STOCHGATE_SEED' 'echo $STOCHGATE_SEED'
    rows rows 'map(.seed) | unique | length == 200' \
        'all(.seed == .value and .seed > 0 and .seed < 2147483647)'
    gate run -n 20 -o alone true
    gate run -n 20 -o other --seed 2 true
    assert_equal "$(jq .seed alone)" "$(jq 'select(.side == "candidate").seed' rows | head -n 20)"
    assert_equal "$(jq .seed alone other | sort -u | grep -c .)" 40
}

@test "the commands are interleaved, each going first about as often" {
    gate run -n 60 'printf a >>order; echo 1' 'printf b >>order; echo 1'
    assert_equal "$(fold -w 2 order | sort -u | tr -d '\n')" abba
    local first
    first=$(fold -w 2 order | grep -c ab)
    [ "$first" -gt 15 ] && [ "$first" -lt 45 ]
}

@test "-j changes neither the file nor the report, though runs finish out of turn" {
    local slow="sleep 0.0\$((STOCHGATE_SEED % 4)); $AROUND_100"
    gate_json run -n 12 -o rows "$slow" "$AROUND_150"
    local report=$output
    mv rows serial
    gate_json run -n 12 -j 8 -o rows "$slow" "$AROUND_150"
    cmp rows serial
    assert_equal "$(json 'del(.run.jobs)')" "$(jq 'del(.run.jobs)' <<<"$report")"
}

@test "-j runs that many at once" {
    gate run -n 3 -j 3 --timeout 20 'echo >>started; until [ $(wc -l <started) -eq 3 ]; do :; done'
    assert_status 0
}

@test "the file of -o gives the checks of the run, with failures, clusters and cases" {
    local flaky='[ $((STOCHGATE_SEED % 3)) -ne 0 ] &&' extra expected
    numbered_cases 12 >cases
    for extra in -n20 --cases=cases; do
        gate_json run "$extra" -o rows "$flaky $AROUND_100 && seq 3" "$flaky $AROUND_150 && seq 3"
        assert_json '.run.failed > 0'
        expected=$(json .checks)
        gate_json rows
        assert_equal "$(json .checks)" "$expected"
    done
    gate_json run --max 120 -o rows "$flaky $AROUND_150"
    expected=$(json .checks)
    gate_json check --max 120 rows
    assert_equal "$(json .checks)" "$expected"
}

@test "the rows of two commands are never pooled into one side" {
    gate run -n 5 -o rows "$AROUND_100" "$AROUND_150"
    gate check rows --max 130
    assert_refused "rows:1" "two commands" "--where side=candidate"
    gate check rows --max 130 --where side=candidate
    assert_status 1
    sort -r rows >reversed
    gate_json reversed
    assert_json '.checks[0].change.estimate > 0.4'
}

@test "a run may print numbers as people write them, JSON records, or nothing" {
    gate run -n 1 -o rows 'printf "\357\273\277 .5\r\n1e3\n\nnan\nTrue\n[1, {\"a\":\n 0.1}]\n"'
    rows rows 'map(.value) == [0.5, 1000, null, true, 1, null]' '.[5].a == 0.1' 'all(.ok)'
    gate run -n 1 'echo "{\"big\": 123456789012345678901, \"tenth\": 0.1}"'
    assert_output '"big":123456789012345678901,"tenth":0.1,'
    gate run -n 1 -o rows true
    rows rows 'length == 1 and .[0].ok'
}

@test "log text among the numbers fails the run, naming the line" {
    gate run -n 1 --max 5 'echo 1; echo 10INFO start'
    assert_status 2
    assert_stderr "line 2 of its output, '10INFO start'" "stderr"
}

@test "a record cannot displace the seed, nor make a failure a success" {
    gate run -n 1 -o rows 'echo "{\"seed\": 7, \"side\": \"left\", \"ok\": false, \"error\": 2}"'
    assert_status 1
    rows rows '.[0] | .printed_seed == 7 and .seed != 7 and .printed_side == "left" and .error == 2'
    gate run -n 1 -o rows 'echo "{\"ok\": true, \"x\": 1}"; exit 1'
    rows rows '.[0] | .ok == false and .x == null'
}

@test "the records of one run are a cluster, and count once in the pass rate" {
    gate_json run -n 4 'seq 50' 'seq 50'
    assert_json '.checks[0].candidate | .n == 4 and .rows == 200'
    gate_json run -n 10 -m ok --min 90% 'if [ -e once ]; then seq 100; else touch once; exit 1; fi'
    assert_json '.checks[0].candidate.value | near(0.9; 1e-9)'
}

@test "rules can be kept to the runs that are ok, and then see all their records" {
    cat >policy.yaml <<'EOF'
metrics: {ok: {min: 50%}}
rules:
  - {name: small, column: value, max: 2, where: {ok: true}}
  - {name: ran, column: ok, equals: true}
EOF
    gate_json run -n 3 -p policy.yaml 'if [ -e once ]; then seq 4; else touch once; exit 1; fi'
    assert_json '[.checks[] | select(.name) | [.name, .violations]] == [["small", 4], ["ran", 1]]'
}

@test "failed runs are rows, and fail the gate unless the policy allows them" {
    local fails_first='echo >>count; [ $(wc -l <count) -gt 2 ] || exit 7; echo 1'
    gate run -n 10 -o rows --max 5 "$fails_first"
    assert_status 1
    assert_stderr "exit status 7"
    rows rows 'map(.ok) == [false, false] + [range(8) | true]'
    echo 'metrics: {ok: {min: 80%}, value: {max: 5}}' >policy.yaml
    gate check rows -p policy.yaml
    assert_status 0
    mkdir shards
    head -n 2 rows >shards/1
    tail -n 8 rows >shards/2
    gate check shards -p policy.yaml
    assert_status 0
    rm count
    gate run -n 9 -p policy.yaml "$fails_first"
    assert_status 1
}

@test "--where does not hide a run that failed before it could print the column" {
    echo '{"kind": "a", "x": 1}' >answer
    gate run -n 4 --where kind=a --max 5 'test -e once || { touch once; exit 1; }; cat answer'
    assert_status 1
    assert_output "rate is 75%"
}

@test "a command that always fails is a failure, not a misspelt metric" {
    gate run -n 2 -m score --min 1 'kill -9 $$'
    assert_status 1
    assert_stderr "killed by signal 9"
}

@test "a baseline command that fails does not pass in silence" {
    gate run -n 10 'test -e once || { touch once; exit 1; }; echo 1' 'echo 1'
    assert_status 3
    assert_output "1 of the baseline's 10 runs failed"
    gate run -n 3 false 'echo 1'
    assert_refused "3 of the baseline's 3 runs failed"
    echo 'metrics: {ok: {min: 80%}, value: {}}' >policy.yaml
    gate run -n 6 -p policy.yaml false 'echo 1'
    assert_status 3
}

@test "--time measures the command, in units, and lower is better" {
    gate_json run --time -n 5 -o rows 'sleep 0.02' 'echo not a number'
    assert_json '[.checks[] | select(.kind == "change") | [.metric, .unit, .better]] | sort ==
        [["cpu_time", "s", "lower"], ["peak_memory", "B", "lower"], ["wall_time", "s", "lower"]]'
    rows rows 'all(.ok)' 'map(select(.side == "baseline")) | all(.wall_time >= 0.02)'
    gate run --time -n 1 -o rows 'dd if=/dev/zero of=/dev/null bs=60000000 count=1'
    rows rows '.[0] | .peak_memory > 6e7 and .peak_memory < 6e8 and .cpu_time > 0'
}

@test "warm-up runs are taken and not kept" {
    gate run -n 2 --warmup-runs 3 -o rows 'echo >>count; grep -c "" count'
    rows rows 'map(.value) == [4, 5]'
}

@test "cases come on standard input, are never run, and are paired" {
    printf '%s\n' '{"id": "$(touch run)", "x": 1}' '' '{"id": 7, "x": 2}' '"bare `touch run`"' >cases
    gate run --cases cases -n 2 -o rows 'cat >>seen'
    [ ! -e run ]
    assert_equal "$(cat seen)" "$(grep . cases; grep . cases)"
    rows rows 'map(.case)[:2] == ["$(touch run)", 7]' 'map(.seed) | unique | length == 6'
    numbered_cases 20 >cases
    gate_json run --cases cases -n 2 -j 2 --better lower 'cut -d " " -f 4 | tr -d }' \
        'cut -d " " -f 4 | sed "s/}/.9/"'
    assert_status 1
    assert_json '.checks[0] | .pairing.matched == 20 and .candidate.n == 20'
}

@test "only the members of a case that the policy names become columns" {
    echo '{"id": 1, "topic": "maths", "hint": "private"}' >cases
    gate_json run --cases cases -o rows --slice-by topic --max 0 'echo 1'
    assert_json 'any(.checks[]; .slice.topic == "maths")'
    refute_output private
    rows rows '.[0] | has("hint") | not'
}

@test "bad cases are refused before anything runs" {
    printf '{"id": 1}\n{"id": 1}\n' >cases
    gate run --cases cases 'touch ran'
    assert_refused "cases:2" "already on line 1"
    printf '{"id": 1}\n{"id": \n' >cases
    gate run --cases cases 'touch ran'
    assert_refused "cases:2"
    : >cases
    gate run --cases cases 'touch ran'
    assert_refused "no cases"
    [ ! -e ran ]
}

@test "the replay command repeats the worst run, whatever the command holds" {
    local command
    for command in "$AROUND_150 # it's ##[a] \"b\" [[ATTACHMENT|c]]" $'# \033[1m 100% \\n é\n'"$AROUND_150"; do
        gate run -n 20 -o rows --better lower "$AROUND_100" "$command"
        run sh -c "$(grep -A 1 '^replay' <<<"$output" | tail -n 1)"
        assert_equal "$output" "$(jq -s 'map(.value) | max' rows)"
    done
    gate_json run -n 20 -o rows --min 200 "$AROUND_150"
    assert_equal "$(sh -c "$(json .run.replay)")" "$(jq -s 'map(.value) | min' rows)"
}

@test "the replay command feeds the case that broke a rule" {
    numbered_cases 5 >"my cases"
    echo 'rules: [{column: x, none_of: [4]}]' >policy.yaml
    gate_json run --cases "my cases" -p policy.yaml cat
    assert_equal "$(sh -c "$(json .run.replay)")" '{"id": "q4", "x": 4}'
}

@test "every report shows the replay command, and none the environment" {
    local format
    for format in text json markdown junit github html; do
        UNRELATED=kept-to-itself gate run -n 1 --max 0 --format "$format" 'echo 1'
        assert_output "STOCHGATE_SEED=" "echo 1"
        refute_output kept-to-itself
    done
    gate_json run -n 5 --seed 9 'echo 1' 'echo  1'
    assert_json '.seed == 9' '.run.commands == {baseline: "echo 1", candidate: "echo  1"}' \
        ".run.platform == \"$(uname -srm)\"" '.run.replay == null'
}

@test "the JSON report of a run fits the schema" {
    /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip "python3-jsonschema is not installed"
    gate run -n 5 --tape tape --report json=report.json "$AROUND_100" "$AROUND_150"
    /usr/bin/python3 -W ignore -m jsonschema -i report.json "$ROOT/man/report.schema.json"
    assert_equal "$(jq -c '.run | keys' report.json)" \
        "$(jq -c '.properties.run.required | sort' "$ROOT/man/report.schema.json")"
}

@test "--looks takes more only while unsure, and spends alpha" {
    gate_json run -n 10 --looks 3 --alpha 0.06 "$AROUND_100" "$AROUND_150"
    assert_status 1
    assert_json '.run | .look == 1 and .runs == 20 and .total_alpha == 0.06' '.alpha | near(0.01; 1e-9)'
    gate_json run -n 6 --looks 3 --alpha 0.06 --fail 0.01% -o rows "$AROUND_100" "$AROUND_100"
    assert_json '.run | .look == 3 and .runs == 36' '.alpha | near(0.03; 1e-9)' '.counts.unsure == 1'
    local expected
    expected=$(json .checks)
    gate_json rows --fail 0.01% --alpha "$(json .alpha)"
    assert_equal "$(json .checks)" "$expected"
    gate run -n 2 --looks 20 --unsure fail --fail 10% "$AROUND_100" "$AROUND_100"
    assert_status 0
    assert_output "ended at look"
}

@test "shards run by GNU parallel are the whole run, and give its checks" {
    parallel --version 2>/dev/null | grep -q GNU || skip "GNU parallel is not installed"
    local flaky="[ \$((STOCHGATE_SEED % 7)) -ne 0 ] && $AROUND_150" extra expected
    numbered_cases 7 >cases
    for extra in --seed=5 --cases=cases; do
        rm -rf shards && mkdir shards
        HOME=$PWD parallel -q -j 2 "$STOCHGATE" run -n 10 "$extra" --shard {}/3 -o shards/{} \
            "$AROUND_100" "$flaky" ::: 1 2 3
        gate_json run -n 10 "$extra" -o whole "$AROUND_100" "$flaky"
        assert_equal "$(jq -c 'del(.stochgate_run)' shards/* | sort)" \
            "$(jq -c 'del(.stochgate_run)' whole | sort)"
        expected=$(checks)
        gate_json shards "${extra/--cases=cases/--seed=1}"
        assert_equal "$(checks)" "$expected"
    done
}

@test "shards get no verdict if one is missing, cut short, repeated or of another run" {
    local part
    take() { "$STOCHGATE" run -q -n 6 --warmup-runs 1 "$@" 'echo 1; echo 2' 'echo 1; echo 2'; }
    mkdir shards
    for part in 1 2 3; do take --shard "$part/3" -o "shards/$part"; done
    gate shards
    assert_status 0
    mv shards/2 second
    gate shards
    assert_refused "shard 2/3 is missing"
    gate record shards --where side=baseline -o baseline.json
    assert_refused "shard 2/3 is missing"
    head -n 6 second >shards/2
    gate shards
    assert_refused "shards/2: shard 2/3 has only 3 of its 4 runs"
    cat second second >shards/2
    gate shards
    assert_refused "shard 2/3 is there more than once"
    take --shard 2/3 --seed 2 -o shards/2
    gate shards
    assert_refused "shard 2/3 is missing" "the same -n, --seed and cases"
    cat shards/1 second shards/3 >joined
    gate joined
    assert_status 0
}

@test "--shell picks the shell, or none" {
    gate run -n 1 --shell none "printf '%s\n' \"1\" \\2"
    assert_output '"value":1' '"value":2'
    gate run -n 1 --shell 'sh -e' 'false; echo 1'
    assert_status 1
    gate run --shell none ./absent
    assert_refused "cannot start './absent'"
}

# refuses TEXT ARGUMENT...
refuses() {
    gate run "${@:2}"
    assert_refused "$1"
}

@test "options that cannot work are refused before anything runs or is written" {
    seq 5 >old
    echo '{}' >cases
    echo kept >rows
    refuses "no command"
    refuses "quotes" touch ran now
    refuses "two baselines" -b old 'touch ran' true
    refuses "cannot open" -o rows -b absent 'touch ran'
    refuses "cannot open" -o rows --time -b absent 'touch ran'
    refuses "--timeout" --timeout 0 'touch ran'
    refuses "--timeout" --timeout 5x 'touch ran'
    refuses "I from 1 to N" --shard 0/2 'touch ran'
    refuses "I from 1 to N" --shard 3/2 'touch ran'
    refuses "would be empty" -n 2 --shard 1/3 'touch ran'
    refuses "no verdict" --shard 1/2 -b old 'touch ran'
    refuses "--looks" --shard 1/2 --looks 2 'touch ran' true
    refuses "nothing is gated" --looks 2 'touch ran'
    refuses "pipe" --looks 2 -b <(seq 5) 'touch ran'
    refuses "limit" -n 1000000 --looks 2 'touch ran' true
    refuses "never replayed" --time --tape tape 'touch ran'
    refuses "add --tape" --depends old 'touch ran'
    refuses "would change" -b old -o old 'touch ran'
    refuses "also the file of --cases" --cases cases -o cases 'touch ran'
    refuses "also the file of" --tape rows -o rows 'touch ran'
    refuses "for the report" -o - --max 1 'touch ran'
    refuses "directory" -o absent/rows 'touch ran'
    refuses "open quote" --shell none "touch 'ran"
    [ ! -e ran ]
    assert_equal "$(cat rows)" kept
}

@test "rows of version 1 are read for ever, and newer ones refused" {
    gate_json check "$TESTDATA/tapes/version-1.jsonl" -m ok --min 50%
    assert_status 0
    assert_json '.inputs.candidate[0].format == "run"' '.checks[0].candidate.value == 0.5'
    sed 's/"version":1/"version":3/' "$TESTDATA/tapes/version-1.jsonl" >rows
    gate check rows --min 0
    assert_refused "rows:1" "version 3" "upgrade"
}

@test "two commands that print nothing are told what could be compared" {
    gate run -n 2 true true
    assert_refused "nothing to compare" "--time" "--metric ok"
    gate run -n 6 --metric ok true true
    assert_status 0
}

@test "a file that lacks some of its runs says so" {
    gate run -n 6 -o whole 'echo 2; echo 3'
    gate check whole --max 4
    refute_output "has only"
    head -n 8 whole >part
    gate check part --max 4
    assert_status 3
    assert_output "part has only 4 of its 6 runs"
}
