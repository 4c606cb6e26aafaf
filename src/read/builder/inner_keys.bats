#!/usr/bin/env bats
# shellcheck disable=SC2016 # The backticks are a reply's code fence.

load ../../gate/rules/testing

@test "a rule reaches into a reply, and one that does not parse breaks it" {
    rows new.jsonl '{"answer": "Sure!"}' '{"answer": "{\"status\": \"ok\"}"}' '{"answer": {"status": "ok"}}' \
        '{"answer": "{\"status\": \"odd\"}"}' '{"answer": "{}"}' '{"answer": "{\"status\": \"ok\""}'
    check_rule new.jsonl '{column: answer.status, one_of: [ok]}'
    assert_broken_lines 1 4 5 6
    check_rule new.jsonl '{column: answer.status, one_of: [ok], optional: true}'
    assert_broken_lines 1 4 6
    assert_output 'not valid JSON'
    rows new.jsonl '{"answer": "Sure!"}' '{"answer": ""}'
    check_rule new.jsonl '{column: answer.status, type: string, optional: true}'
    assert_broken_lines 1 2
}

@test "only standard JSON parses, and a key may not come twice" {
    rows new.csv id,answer '1,"{""s"": 1, ""n"": 123456789012345678901234567890}"' '1,"{""s"": 1, ""n"": NaN}"' \
        '1,"{""s"": 1, ""m"": 123456789012345678901234567890, ""n"": Infinity}"' \
        '1,"{""s"": 2, ""s"": 1}"' '1,"```json {""s"": 1} ```"' '1,"{""s"": 1} Done."' '1,"{""s"": null}"'
    check_rule new.csv '{column: answer.s, max: 1, optional: true}'
    assert_broken_lines 3 4 5 6 7
}

@test "a reply that does not parse escapes no rule by 'where', as an operand, or beside a baseline" {
    rows old.csv id,most,answer '1,5,"{""kind"": ""sum"", ""n"": 1}"' '2,5,"{""kind"": ""sum"", ""n"": 1}"' '3,5,{}'
    rows new.csv id,most,answer '1,5,"{""kind"": ""sum"", ""n"": 1}"' '2,5,"{""kind"": ""sum"", ""n"": 9"' '3,5,{}'
    local rule
    for rule in 'column: answer.n, max: 5, where: {answer.kind: sum}' \
        'column: most, min: {column: answer.n}, optional: true' \
        'column: answer.n, max: {baseline: answer.n}, optional: true' \
        'column: answer.n, max: {baseline: answer.n}, where: {answer.kind: sum}'; do
        policy "{$rule}"
        echo 'metrics: {}' >>policy.yaml
        gate_json -p policy.yaml --pair-by id old.csv new.csv
        assert_broken_lines 3
    done
}

@test "metrics, slices and filters reach into a cell of a long CSV file" {
    awk 'BEGIN { print "n,reply"; for (i = 0; i < 9000; i++)
        printf "%d,\"{\"\"kind\"\": \"\"k%d\"\", \"\"sizes\"\": [0, %d]}\"\n", i, i % 2, i % 2 ? 30 : 10 }' >new.csv
    gate_json check new.csv -m reply.sizes.1 --slice-by reply.kind --max 25
    assert_status 1
    assert_json '[.checks[].candidate | [.value, .n]] | sort == [[10, 4500], [20, 9000], [30, 4500]]'
    gate check new.csv -m reply.sizes.1 --where reply.kind=k0 --max 15
    assert_status 0
    gate check new.csv -m n.p99 --max 15
    assert_refused "no column 'n.p99'"
}

@test "a run and its tape agree, though the replies hold a secret" {
    rows cases.jsonl '{"id": 1}' '{"id": 2}'
    policy '{column: answer.status, matches: "^ok hush[0-9]+$"}'
    echo 'redact: ["hush[0-9]+"]' >>policy.yaml
    local reply expected mode
    for reply in '0 {\"status\": \"ok hush123\"}' '1 {\"status\": \"no hush123\"}' '1 ok hush123' '1 Sure!'; do
        expected=${reply%% *}
        printf '{"answer": "%s"}\n' "${reply#* }" >reply.json
        for mode in record replay; do
            gate run --cases cases.jsonl --tape tape.yaml --tape-mode "$mode" -p policy.yaml 'cat reply.json'
            assert_status "$expected"
        done
    done
}
