#!/usr/bin/env bats
# The manual's two examples of `run`, from a first sample to the replay of a regression.

load ../testing

@test "Monte Carlo: the starter policy passes other seeds, and fails fewer darts" {
    cp "$TESTDATA"/examples/monte-carlo/* .
    "$STOCHGATE" run -n 40 -o samples.jsonl './pi.sh 4000'
    "$STOCHGATE" init samples.jsonl >starter.yaml
    "$STOCHGATE" record samples.jsonl -p starter.yaml -o baseline.json
    gate_json run -n 40 --seed 2 -b baseline.json -p starter.yaml './pi.sh 4000'
    assert_status 0
    # The error of a share p of n darts has the sd sqrt(p (1 - p) / n), and the estimate four times it.
    assert_json '.checks[] | select(.kind == "change" and .metric == "estimate").candidate |
        (.mean | near(3.14159; 0.005)) and (.sd | near(0.026; 0.35))'
    gate_json run -n 40 -b baseline.json -p starter.yaml -o rows './pi.sh 250'
    assert_status 1
    assert_json '.checks[0].metric == "error"'
    assert_equal "$(sh -c "$(json .run.replay)" | jq '.error + 0')" "$(jq -s 'map(.error) | max' rows)"
}

ask() {
    gate run -n 5 --cases cases.jsonl --tape tape.yaml --depends prompt.txt "$@" ./ask.sh
}

@test "a fake model: its tape replays, goes stale with the prompt, and then shows the regression" {
    cp "$TESTDATA"/examples/fake-llm/* .
    ask -o samples.jsonl
    "$STOCHGATE" init samples.jsonl --slice-by topic >starter.yaml
    "$STOCHGATE" record samples.jsonl -p starter.yaml -o baseline.json
    chmod -x ask.sh
    ask -b baseline.json -p starter.yaml --tape-mode replay
    assert_status 0
    chmod +x ask.sh
    echo 'Answer the question.' >prompt.txt
    ask -b baseline.json -p policy.yaml --tape-mode replay
    assert_refused stale prompt.txt
    ask -b baseline.json -p policy.yaml --format json
    assert_status 1
    assert_json '[.checks[] | select(.status == "fail").slice] == [{topic: "arithmetic"}]'
    output=$(sh -c "$(json .run.replay)")
    assert_json '.topic == "arithmetic" and .correct == false'
}
