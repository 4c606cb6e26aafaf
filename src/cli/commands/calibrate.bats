#!/usr/bin/env bats
# The accuracy of the sizes is tested in src/calibrate/calibrate_test.c.

load ../testing

# runs COUNT: runs whose means differ far more than their 20 values do.
runs() {
    awk -v count="$1" 'BEGIN { srand(1); print "run,value"
        for (i = 0; i < count * 20; i++) print int(i / 20) "," 80 + int(i / 20) * 7 % 40 + rand() }'
}

# cases REPEATS: cases that differ far more than their repeats do.
cases() {
    awk -v repeats="$1" 'BEGIN { srand(1); print "id,value"
        for (i = 0; i < 50 * repeats; i++) print i % 50 "," 50 + 2 * (i % 50) + rand() }'
}

@test "an even spread gives the textbook size and n" {
    seq 901 1100 >even
    gate_json calibrate even --better lower --fail 1%
    assert_status 0
    # The sd is 5.79% of the mean. At alpha 0.05, 2.80 sd sqrt(2 / n) is 1.62%; and it is 1% at
    # n = 525, or 8% more at the warnings' share of alpha.
    assert_json '.checks[0] | .n == 200, .tolerance == 0.01, (.fails_at - 0.01 | near(0.0162; 0.1)),
        (.n_needed | near(560; 0.15)), .rough == false' '.false_alarms | .splits == 1000, .rate < 0.05'
}

@test "a policy that judges noise as observed is shown to cry wolf" {
    seq 10 29 >noisy
    gate calibrate noisy --judge observed
    assert_status 0
    assert_output "That is too many"
}

@test "clusters stay whole, and are what is counted" {
    runs 12 >runs.csv
    gate_json calibrate runs.csv --cluster-by run
    assert_json '.checks[0] | .n == 12, .counted == "cluster", .rough, .warns_at > 0.1'
    gate_json calibrate runs.csv --cluster-by run --judge observed --fail 2%
    assert_json '.false_alarms.rate > 0.7'
    gate_json calibrate runs.csv
    assert_json '.checks[0].warns_at < 0.05' 'any(.notes[]; contains("drift between runs"))'
}

@test "pairs gain from their repeats, and without repeats it says so" {
    cases 2 >twice.csv
    cases 1 >once.csv
    gate_json calibrate twice.csv --pair-by id
    assert_json '.checks[0] | .n == 50, .counted == "pair", .proven_at < 0.005' '.false_alarms.findings == 0'
    gate_json calibrate once.csv --pair-by id
    assert_json '.checks[0] | .counted == "value", .proven_at > 0.1' 'any(.notes[]; contains("not repeated"))'
}

@test "a warm-up is left out of both halves" {
    { repeated 3 5000 && seq 990 1010; } >warm
    gate_json calibrate warm --warmup 3 --judge observed
    assert_json '.checks[0].n == 21' '.false_alarms.rate == 0'
}

@test "too few samples are refused, or marked where other slices have enough" {
    numbers three 1 2 3
    gate calibrate three
    assert_refused "too few samples to calibrate" "3 values"
    numbers four 100 101 150 151
    gate calibrate four
    assert_output "splits in so few ways"
    refute_output "too many"
    { echo kind,value && seq -f 'common,%g' 100 140 && echo rare,120; } >slices.csv
    gate calibrate slices.csv --slice-by kind
    assert_status 0
    assert_output "too few to say" "a reason that is no test"
}

@test "all passes, all failures and constants give no NaN" {
    repeated 40 1 >ones
    gate_json calibrate ones --better higher
    # 40 of 40 against 34 of 40 is the first table that Fisher's test finds at 0.02.
    assert_json '.checks[0].warns_at | . > 0.1 and . < 0.25'
    gate calibrate ones --better lower
    assert_output never
    repeated 40 7 >sevens
    gate_json calibrate sevens
    assert_json '.checks[0] | .warns_at == 0.025, .fails_at == 0.05'
}

@test "the seed alone decides the output" {
    runs 12 >runs.csv
    gate_json calibrate runs.csv --slice-by run --stat median --threads 1
    local first=$output
    gate_json calibrate runs.csv --slice-by run --stat median --threads 3
    assert_equal "$output" "$first"
    gate_json calibrate runs.csv --slice-by run --stat median --seed 2
    [ "$(json .checks)" != "$(jq .checks <<<"$first")" ]
}

@test "a large input is thinned for the splits, and sized at its own n" {
    seq 100000 >large
    gate_json calibrate large --better lower
    assert_json '.checks[0] | .n == 100000, (.fails_at - 0.05 | near(0.0074; 0.2))' \
        '.false_alarms.rows | near(20000; 0.05)'
}

@test "what cannot be calibrated is refused" {
    gate calibrate "$TESTDATA/policies/answers.jsonl" -p "$TESTDATA/policies/answers.yaml"
    assert_refused "rules are counted, not tested"
    gate calibrate "$TESTDATA/baselines/version-1-summary.json" -m latency --cluster-by run
    assert_refused "summary"
    gate calibrate
    assert_refused "no samples"
}

@test "a score that is no mean is split too, and sized" {
    awk 'BEGIN { print "truth,guess"; for (i = 0; i < 60; i++) print i % 2 "," (i % 7 ? i : i + 1) % 2 }' >labels.csv
    echo 'metrics: {f1: {score: f1, label: truth, prediction: guess}}' >policy.yaml
    gate_json calibrate labels.csv -p policy.yaml
    assert_json '.checks[0] | .n == 60 and .fails_at > .proven_at and .n_needed > 60' \
        '.false_alarms | .findings == 0, .rate < 0.05'
}

@test "recall is sized as the rate of the positive rows would be" {
    awk 'BEGIN { print "truth,guess"; for (i = 0; i < 1600; i++) print i % 2 "," (i % 5 ? i : i + 1) % 2 }' >labels.csv
    gate_json calibrate labels.csv --score recall --label truth --prediction guess --fail 1pp
    # Two proportions: 80% of 800 against 74.1% has a power of 80%, and against 79% takes 25,600.
    assert_json '.checks[0].proven_at | near(0.059; 0.08)' '.checks[0].n_needed | near(2 * 25600; 0.15)'
}

@test "alarms that only a tiny slice raises are told apart" {
    { echo kind,ms; printf 'rare,%s\n' 100 100.1 120 120.1; seq -f 'usual,50.%g' 10 49; } >tiny.csv
    gate_json calibrate tiny.csv --slice-by kind --overall false --better lower
    # One of the six ways to split four values puts both high ones in the candidate.
    assert_json '.false_alarms | (.rate | near(1 / 6; 0.2)), .small == .warned + .failed'
    gate calibrate tiny.csv --slice-by kind --overall false --better lower
    assert_output "only from checks with an n under 10" "Without them: 0.0%"
    refute_output "too many"
}

@test "accuracy is sized as its column of right and wrong would be, beside F1" {
    awk 'BEGIN { print "truth,guess,right"
        for (i = 0; i < 400; i++) print i % 2 "," (i % 5 ? i : i + 1) % 2 "," (i % 5 > 0) }' >rows.csv
    local expected f1='f1: {score: f1, label: truth, prediction: guess}'
    echo "metrics: {m: {column: right, better: higher}, $f1}" >plain.yaml
    echo "metrics: {m: {score: accuracy, label: truth, prediction: guess}, $f1}" >scored.yaml
    gate_json calibrate rows.csv -p plain.yaml
    expected=$(json .checks)
    gate_json calibrate rows.csv -p scored.yaml
    assert_equal "$(json .checks)" "$expected"
    assert_json '.checks[0].fails_at > 0.05' '.checks[1].metric == "f1"'
}

@test "past a second, a terminal is shown progress, and a pipe is not" {
    runs 12 >runs.csv
    for command in calibrate init; do
        on_terminal "(sleep 1.2; cat runs.csv) | '$STOCHGATE' $command - >/dev/null"
        assert_status 0
        [[ $output == *$'\e[K'[a-z]* ]]
    done
    gate calibrate <(sleep 1.2 && cat runs.csv)
    assert_equal "${stderr?}" ""
}

@test "of many checks the weakest are shown, and JSON has them all" {
    awk 'BEGIN { print "name,ms"; for (name = 0; name < 400; name++) for (i = 0; i < 10; i++)
        print "n" name "," 100 + i * (name == 123 ? 5 : 0.5) }' >many.csv
    gate calibrate many.csv --slice-by name --overall false
    assert_output "10 weakest of 400 checks"
    [[ $(grep -m 1 'name=' <<<"$output") == *name=n123* ]]
    gate_json calibrate many.csv --slice-by name --overall false
    assert_json '.checks | length == 400' 'all(.checks[]; .fails_at > 0.05)'
}
