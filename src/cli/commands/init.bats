#!/usr/bin/env bats
# shellcheck disable=SC2016 # Inner shells expand $STOCHGATE.

load ../testing

# assert_starter_passes FILE: leaves the policy in $output and in starter.yaml.
assert_starter_passes() {
    "$STOCHGATE" init "$1" >starter.yaml || return
    gate "$1" "$1" -p starter.yaml
    assert_status 0 || complain "$1 against itself: $(cat starter.yaml)" || return
    if grep -q '^rules:' starter.yaml; then
        gate check "$1" -p starter.yaml
        assert_status 0 || complain "$1 alone: $(cat starter.yaml)" || return
    fi
    output=$(cat starter.yaml)
}

evaluation() {
    awk 'BEGIN { for (i = 0; i < 200; i++) printf "{\"id\": %d, \"topic\": \"%s\", \"passed\": %s, " \
        "\"latencyMs\": %d, \"tokens_per_sec\": %d, \"width\": %d, \"api_key\": \"canary%d\", " \
        "\"reply\": \"a canary in a long reply, number %d\"}\n", i, i % 2 ? "math" : "law",
        i % 5 ? "true" : "false", 100 + i % 9, 50 + i % 7, 20 + i % 3, i % 2, i % 2 }'
}

@test "the policy passes on every fixture that the gate can read" {
    local file count=0
    while read -r file; do
        ! grep -q stochgate_baseline "$file" || continue
        "$STOCHGATE" "$file" "$file" -q >/dev/null 2>&1 || [ $? -ne 2 ] || continue
        assert_starter_passes "$file"
        count=$((count + 1))
    done < <(find "$TESTDATA" -type f -size -200k ! -name 'version-*' ! -name '*.py')
    [ "$count" -ge 8 ]
}

@test "it guesses directions, slices and pairs, says so, and prints no value" {
    evaluation >rows.jsonl
    assert_starter_passes rows.jsonl
    output=$(tr -s ' \n' ' ' <starter.yaml)
    assert_output "slice_by: [topic] # guess" "pair_by: id # guess" "shape: fail" \
        "passed: better: higher # guess" "latencyMs: better: lower # guess" \
        "tokens_per_sec: better: higher # guess" "width: better: same # no guess" \
        "{column: passed, type: boolean}"
    refute_output canary math api_key
}

@test "the policy catches a regression and a lost column" {
    evaluation >rows.jsonl
    "$STOCHGATE" init rows.jsonl >starter.yaml
    jq -c '.latencyMs *= 1.2' rows.jsonl >slower.jsonl
    gate rows.jsonl slower.jsonl -p starter.yaml
    assert_status 1
    jq -c 'del(.reply)' rows.jsonl >narrow.jsonl
    gate rows.jsonl narrow.jsonl -p starter.yaml
    assert_status 1
}

@test "noisier samples get a wider tolerance" {
    seq 1000 1039 >quiet
    seq 40 79 >noisy
    gate init quiet
    assert_output "fail: 5%"
    # 2.9 sd sqrt(2 / 40) is 13% of the mean.
    gate init noisy
    assert_output "fail: 15%"
}

@test "awkward names are quoted" {
    jq -nc 'range(8) as $i | ["a: b", "#x", "null", "say \"hi\"", "back\\slash", "1.50", "é😀", "*",
        "a,b", "<<", "x\ny", "\u001b[31m", "\u2028", "- ", "{}"] | map({(.): (100 + $i)}) | add' >odd.jsonl
    assert_starter_passes odd.jsonl
    refute_output $'\e'
    gate_json odd.jsonl odd.jsonl -p starter.yaml
    assert_json '[.checks[] | select(.kind == "change")] | length == 15'
}

@test "scant or patchy samples pass, and the policy says what it lets through" {
    numbers one 100
    assert_starter_passes one
    assert_output "judge: observed"
    numbers three 50 100 200
    assert_starter_passes three
    assert_output "too_few: pass"
    { echo value,other && seq -f '%g,1' 100 180 && repeated 10 ,1; } >gaps.csv
    assert_starter_passes gaps.csv
    { echo value,other && seq -f '%g,1' 100 180 && repeated 80 ,1; } >holes.csv
    gate gaps.csv holes.csv -p starter.yaml
    assert_status 3
}

@test "runs become clusters" {
    assert_starter_passes "$TESTDATA/baselines/samples.csv"
    assert_output "cluster_by: run"
    mkdir shards
    for i in 1 2 3 4 5; do seq "10$i" 130 >"shards/$i"; done
    assert_starter_passes shards
    assert_output "cluster_by: file"
}

@test "flags replace guesses, and a pipe gets none" {
    evaluation >rows.jsonl
    gate init rows.jsonl -m passed --pair-by '' --slice-by topic,width
    assert_output "slice_by: [[topic, width]]" "pair_by: []"
    refute_output latencyMs
    run bash -c '"$STOCHGATE" init - <rows.jsonl'
    assert_status 0
    assert_output "A pipe is read once"
}

@test "samples with nothing to measure are refused" {
    printf 'name,town\nann,rome\nbo,oslo\n' >text.csv
    gate init text.csv
    assert_refused "no column holds measurements"
    gate init "$TESTDATA/baselines/samples.csv" -m latncy
    assert_refused "did you mean 'latency'"
}

@test "labels and predictions get scores, and not their means" {
    awk 'BEGIN { print "label,prediction,probability,part"; for (i = 0; i < 200; i++)
        print i % 2 "," (i % 7 ? i : i + 1) % 2 "," (i % 2 * 30 + i % 61) / 100 "," (i % 3 ? "a" : "b") }' >binary.csv
    assert_starter_passes binary.csv
    assert_output 'score: accuracy' 'score: f1' 'score: auc' 'prediction: probability' 'slice_by: [part]'
    refute_output 'better:'
    awk -F, -v OFS=, 'NR > 1 && NR % 2 { $2 = 1 - $1 } 1' binary.csv >worse.csv
    gate binary.csv worse.csv -p starter.yaml
    assert_status 1
    awk 'BEGIN { print "y_true,y_pred"; for (i = 0; i < 90; i++) print "c" i % 3 "," (i == 5 ? "" : "c" (i % 7 ? i : i + 1) % 3) }' >words.csv
    assert_starter_passes words.csv
    assert_output 'score: f1'
    refute_output slice_by
    awk 'BEGIN { print "actual,predicted"; for (i = 0; i < 90; i++) print i "," i + i % 5 / 2 }' >amounts.csv
    assert_starter_passes amounts.csv
    assert_output 'score: mae' 'score: rmse'
    gate init amounts.csv --score r2 --label actual --prediction predicted
    assert_output 'score: r2'
    refute_output 'score: mae'
}

@test "the one outcome beside a probability is its label, unless it says whether the model was right" {
    assert_starter_passes "$TESTDATA/examples/classifier/baseline.csv"
    assert_output 'score: auc' 'label: urgent'
    sed '1s/urgent/correct/' "$TESTDATA/examples/classifier/baseline.csv" >graded.csv
    assert_starter_passes graded.csv
    refute_output 'score:'
}

@test "a policy of 9,000 metrics loads, and one that would not is refused" {
    wide() {
        awk -v stem="$1" 'BEGIN { for (row = 0; row <= 5; row++) for (i = 1; i <= 9000; i++)
            printf "%s%s", row ? 100 + (row * i) % 7 : stem i, i < 9000 ? "," : "\n" }'
    }
    wide step >wide.csv
    "$STOCHGATE" init wide.csv >starter.yaml
    "$STOCHGATE" wide.csv wide.csv -p starter.yaml --format junit >report.xml
    assert_equal "$(grep -c '<testcase' report.xml)" 9001
    wide "$(printf 'long%.0s' $(seq 30))" >wide.csv
    gate init wide.csv
    assert_refused "would pass the limit" "--metric"
}
