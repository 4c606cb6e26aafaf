#!/usr/bin/env bats
# The gate against a history.

load ../testing

@test "an unchanged run passes, with a check for each benchmark" {
    runs 1 40 >past.csv
    runs 41 41 >new.csv
    judge
    assert_status 0
    assert_json '[.checks[] | select(.slice.benchmark)] | length == 6' '.checks[].status == "pass"' \
        '.checks[].kind == "change"' '.checks[].test == "history"' '.inputs.baseline[0].rows == 240'
    assert_check b3 '.baseline.n == 40' '.candidate.n == 1' '.baseline.value | near(300; 0.01)'
}

@test "beyond noise a change warns past warn, fails past fail, and may be an improvement" {
    runs 1 40 >past.csv
    runs 41 41 'value *= b == 2 ? 1.2 : b == 3 ? 1.05 : b == 4 ? 0.8 : 1' >new.csv
    judge
    assert_status 1
    assert_check b2 '.status == "fail"' '.change.estimate | near(0.2; 0.1)' '.change.low > 0.05' \
        '.message | contains("a second run would confirm it")'
    assert_check b3 '.status == "warn"' '.change.low > 0 and .change.low < 0.05'
    assert_check b4 '.status == "improved"' '.change.high < 0'
    judge --fail 30%
    assert_status 3
    judge --fail 30% --warn off
    assert_status 0
    judge --better higher
    assert_check b2 '.status == "improved"'
    assert_check b4 '.status == "fail"'
    judge --better same
    assert_check b2 '.status == "fail"'
    assert_check b4 '.status == "fail"' '.change.high < -0.05'
    judge --fail 100 --warn 30
    assert_check b2 '.status == "warn"' '.change.relative == false' '.change.estimate | near(40; 0.1)'
}

@test "a slow runner is taken out and shown, and hides no slower benchmark" {
    runs 1 60 'if (b < 6) value *= 1 + 0.2 * luck' >past.csv
    runs 61 61 'if (b < 6) value *= 1.15' >new.csv
    judge
    assert_status 0
    assert_json 'any(.notes[]; test("this runner was .*% slower, which is usual here"))'
    assert_check b1 '.status == "pass"'
    assert_check b6 '.status == "pass"'
    assert_check whole '.status == "unsure"'
    runs 61 61 'if (b < 6) value *= 1.1; if (b == 2) value *= 1.15' >new.csv
    judge
    assert_check b2 '.status == "fail"' '.message | contains("as measured")'
    assert_json '.counts.fail == 1'
}

@test "a slowdown of everything is not taken for the runner's" {
    runs 1 60 'value *= 1 + 0.2 * luck' >past.csv
    runs 61 61 'value *= 2' >new.csv
    judge
    assert_status 1
    assert_check whole '.status == "fail"'
    assert_check b1 '.status == "fail"' '.candidate.value | near(200; 0.01)'
}

@test "after a step in everything, each benchmark stands at its new level" {
    runs 1 40 'value *= (1 + 0.05 * luck) * (run >= 39 ? 0.5 : 1)' >past.csv
    runs 41 41 'value *= 0.5' >new.csv
    judge
    assert_check b2 '.status == "pass"' '.baseline.value | near(100; 0.06)'
    runs 41 41 >new.csv
    judge
    assert_json '.checks[].status == "fail"'
    runs 1 40 'value *= (1 + 0.05 * luck) * (run == 40 ? 2 : 1)' >past.csv
    runs 41 41 'value *= b == 3 ? 2.4 : 2' >new.csv
    judge
    assert_check whole '.status == "unsure"'
    assert_check b2 '.status == "pass"' '.baseline.value | near(400; 0.06)'
    assert_check b3 '.status == "fail"'
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}"
    "$STOCHGATE" history accept perf.jsonl
    gate_json --history perf.jsonl new.csv "${EACH[@]}"
    assert_check whole '.change.estimate | fabs < 0.06'
}

@test "making most benchmarks faster, or one of two, does not fail the others" {
    runs 1 60 'value *= 1 + 0.03 * luck' >past.csv
    runs 61 61 'if (b > 2) value *= 0.5' >new.csv
    judge
    assert_status 0
    assert_check b3 '.status == "improved"'
    runs 1 60 'value = b > 2 ? "" : value * (1 + 0.2 * luck)' >past.csv
    runs 61 61 'value = b > 2 ? "" : value * (b == 1 ? 0.65 : 0.85)' >new.csv
    judge
    assert_status 0
    assert_check b2 '.status == "unsure"' '.message | contains("only against the other series")'
    runs 61 61 'value = b > 2 ? "" : value * (b == 1 ? 0.8 : 1)' >new.csv
    judge
    assert_check b2 '.status == "warn"' '.message | contains("may be the other series")'
    runs 61 61 'value = b > 2 ? "" : value * (b == 1 ? 0.85 : 1.4)' >new.csv
    judge
    assert_check b2 '.status == "fail"'
    runs 1 60 'value = b > 3 ? "" : value * (1 + 0.2 * luck)' >past.csv
    runs 61 61 'value = b > 3 ? "" : value * (b == 1 ? 0.7 : 1)' >new.csv
    judge
    assert_status 0
}

@test "wherever a step lies in the window, it is not blamed and hides no further change" {
    local step factor
    for factor in 2 0.5; do
        for step in 2 3 4 5 8 20 35 38 39; do
            runs 1 40 "if (b == 2 && run >= $step) value *= $factor" >past.csv
            runs 41 41 "if (b == 2) value *= $factor" >new.csv
            judge
            assert_check b2 '.status == "pass"'
            runs 41 41 "if (b == 2) value *= $factor * 1.15" >new.csv
            judge
            assert_check b2 '.status == "fail"'
        done
    done
}

@test "a step in the very last run is not blamed either, but stays unsure until it is accepted" {
    runs 1 40 'if (b == 2 && run == 40) value *= 1.5' >past.csv
    runs 41 41 'if (b == 2) value *= 1.5' >new.csv
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}"
    gate_json --history perf.jsonl new.csv "${EACH[@]}"
    assert_status 0
    assert_check b2 '.status == "unsure"' '.message | contains("the run 40 had moved already")'
    gate history accept perf.jsonl --where 'benchmark=*2' --note 'a stronger hash'
    assert_output "1 series at the run 40"
    gate_json --history perf.jsonl new.csv "${EACH[@]}"
    assert_check b2 '.status == "pass"' '.baseline.value | near(300; 0.02)'
    runs 41 41 'if (b == 2) value *= 1.8' >new.csv
    gate_json --history perf.jsonl new.csv "${EACH[@]}"
    assert_check b2 '.status == "fail"' '.change.estimate | near(0.2; 0.1)'
}

@test "an accepted improvement holds from its first run" {
    runs 1 40 'if (b == 2 && run == 40) value *= 0.5' >past.csv
    runs 41 41 >new.csv
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}"
    gate --history perf.jsonl new.csv "${EACH[@]}"
    assert_status 0
    "$STOCHGATE" history accept perf.jsonl
    gate_json --history perf.jsonl new.csv "${EACH[@]}"
    assert_check b2 '.status == "fail"'
    assert_json '.counts.fail == 1'
}

@test "one broken run blinds neither its benchmark nor the others" {
    runs 1 40 'if (b == 2 && run == 20) value = 999999' >past.csv
    runs 41 41 'if (b == 2 || b == 3) value *= 1.2' >new.csv
    judge
    assert_check b2 '.status == "fail"'
    assert_check b3 '.status == "fail"'
}

@test "a candidate that was added first is not excused by itself" {
    runs 1 41 'if (b == 2 && run == 41) value *= 1.5' >past.csv
    runs 41 41 'if (b == 2) value *= 1.5' >new.csv
    judge
    assert_status 1
    assert_json 'any(.notes[]; contains("run 41 has the candidate"))'
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}"
    "$STOCHGATE" history accept perf.jsonl
    gate --history perf.jsonl new.csv "${EACH[@]}"
    assert_status 0
}

@test "a second run confirms a change, or shows that it was a spike" {
    runs 1 40 >past.csv
    runs 41 42 'if (b == 2 || b == 3 && run == 41) value *= 1.3' >new.csv
    judge
    assert_check b2 '.status == "fail"' '.candidate.n == 2' '.message | contains("each of the 2 runs")'
    assert_check b3 '.status == "unsure"'
    local table=$output
    grep -v '^42' new.csv | cut -d, -f2- >one.csv
    grep -v '^41' new.csv | cut -d, -f2- >two.csv
    gate_json --history past.csv --run-by run one.csv two.csv "${EACH[@]}"
    assert_equal "$(json .checks)" "$(jq .checks <<<"$table")"
    gate_json --history past.csv --run-by run -c one.csv -c two.csv "${EACH[@]}"
    assert_check b2 '.candidate.n == 1'
}

@test "a benchmark too noisy for its limit is named, and is no pass" {
    runs 1 40 'if (b == 2) value *= 1 + 0.3 * luck' >past.csv
    runs 41 41 'if (b == 2) value *= 1.1' >new.csv
    judge
    assert_status 0
    assert_check b2 '.status == "unsure"' '.message | contains("too noisy for its limit of 5%")'
    judge --unsure fail
    assert_status 1
}

@test "eight runs are enough and say what they can detect; seven are too few" {
    runs 9 9 'if (b == 2) value *= 1.3' >new.csv
    runs 1 8 >past.csv
    judge
    assert_status 1
    assert_json 'any(.notes[]; test("8 past runs.*can detect a worsening of over"))'
    runs 1 7 >past.csv
    judge
    assert_status 3
    assert_json '.checks[].raised_by == "too_few"'
    judge --too-few pass
    assert_status 0
    assert_json '.counts.pass == 0'
    judge --judge observed
    assert_status 1
}

@test "a history that is empty or not there yet warns, and limits still apply" {
    runs 1 1 >new.csv
    touch empty.jsonl
    mkdir none
    local path
    for path in empty.jsonl none cache/absent.jsonl; do
        gate_json --history "$path" new.csv "${EACH[@]}"
        assert_status 3
        assert_json '.counts.pass == 0' '.checks[].message | contains("nothing was compared")'
        gate --history "$path" new.csv "${EACH[@]}" --max 550
        assert_status 1
    done
}

@test "rules apply to the candidate, and not to the past" {
    printf 'metrics: [value]\nrules: [{column: value, max: 1000}]\n' >policy.yaml
    runs 1 40 'if (run == 3) value = 5000' >past.csv
    runs 41 41 >new.csv
    judge -p policy.yaml
    assert_status 0
    sed -i.old 's/1000/500/' policy.yaml
    judge -p policy.yaml
    assert_json '[.checks[] | select(.status == "fail") | .kind] == ["rule"]'
}

@test "the window is the newest runs" {
    runs 1 100 'if (run <= 80) value *= 1 + 0.4 * draw()' >past.csv
    runs 101 101 'if (b == 2) value *= 1.1' >new.csv
    judge
    assert_check b2 '.baseline.n == 60' '.status == "unsure"'
    judge --window 12
    assert_check b2 '.baseline.n == 12' '.status == "fail"'
    judge --window 7
    assert_refused "from 8 to"
}

@test "a benchmark that is new, young, missing or gone is never a pass" {
    runs 1 40 'if (b == 1 || b == 2 && run < 38 || b == 4 && run == 40) value = ""' >past.csv
    runs 41 41 'if (b == 3 || b == 4) value = ""' >new.csv
    judge
    assert_status 3
    assert_check b1 '.status == "skipped"'
    assert_check b2 '.status == "unsure"'
    assert_check b3 '.status == "warn"' '.raised_by == "missing_slice"'
    assert_json 'any(.notes[]; contains("benchmark=b4"))'
    judge --missing-slice pass
    assert_status 0
    assert_check b3 '.status == "skipped"'
    judge --missing-slice pass --new-slice fail
    assert_status 1
    runs 41 41 'if (b == 2) value *= 2' >new.csv
    judge
    assert_check b2 '.status == "warn"' '.raised_by == "too_few"'
}

@test "holes are passed over" {
    runs 1 60 'value = (run + b) % 3 ? value * (1 + 0.2 * luck) : ""' >past.csv
    runs 61 61 'value *= b == 2 ? 1.3 : 1.1' >new.csv
    judge
    assert_check b2 '.status == "fail"' '.baseline.n == 40'
    assert_json '.counts.fail + .counts.warn == 1'
}

@test "--where and --metric narrow a stored history too, and a lost metric fails" {
    runs 1 20 | sed '1s/$/,size/; 2,$s/$/,7/' >past.csv
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}"
    runs 21 21 >new.csv
    gate_json --history perf.jsonl new.csv "${EACH[@]}"
    assert_status 1
    assert_json '.checks[0] | .metric == "size" and .why == "missing metric"'
    gate_json --history perf.jsonl new.csv "${EACH[@]}" -m value --where 'benchmark=b[12]' --where benchmark=b4
    assert_status 0
    assert_json '[.checks[].slice.benchmark | values] == ["b1", "b2", "b4"]'
}

@test "a renamed benchmark keeps its past" {
    runs 1 40 | awk -F, -v OFS=, '$1 > 37 && $2 == "b2" { $2 = "two" } 1' >past.csv
    runs 41 41 'if (b == 2) value *= 1.2' | sed s/b2/two/ >new.csv
    judge --rename b2=two
    assert_check two '.status == "fail"' '.baseline.n == 40'
    judge --rename b1=two
    assert_refused "would both be"
}

@test "zeros and negative values" {
    local change='value = b == 1 ? 0 : b == 2 ? -value : b == 3 ? value - 300 : value'
    runs 1 40 "$change" >past.csv
    runs 41 41 "$change" >new.csv
    judge
    assert_status 0
    assert_check b1 '.status == "pass"'
    assert_check b2 '.status == "pass"'
    runs 41 41 "$change"'; value += b == 1 ? 1 : b == 2 ? 40 : b == 3 ? 30 : b == 4 ? -value : 0' >new.csv
    judge
    assert_check b1 '.status == "fail"' '.change.relative == false' '.change.estimate == 1'
    assert_check b2 '.status == "fail"' '.change.estimate | near(0.2; 0.1)'
    assert_check b3 '.status == "fail"' '.change.relative == false'
    assert_check b4 '.status == "improved"' '.change.estimate == -1'
}

@test "counts that are now and then not zero do not blind the times" {
    runs 1 60 'if (b > 3) value = draw() > 0.8' >past.csv
    runs 61 61 'value = b > 3 ? 1 : b == 2 ? 1.15 * value : value' >new.csv
    judge
    assert_check b2 '.status == "fail"'
    assert_json '.counts.fail + .counts.warn == 1'
}

# cases FIRST LAST PASSES: 50 cases a run, of which the awk expression PASSES pass.
cases() {
    awk -v first="$1" -v last="$2" 'BEGIN {
        print "run,passed,truth"
        for (run = first; run <= last; run++)
            for (i = 0; i < 50; i++)
                print run "," (i < '"$3"') ",1"
    }'
}

@test "a rate and a score are reduced run by run" {
    printf 'metrics:\n  passed: {better: higher, fail: 5pp}\n' >policy.yaml
    printf '  f1: {score: f1, label: truth, prediction: passed, fail: 5pp}\n' >>policy.yaml
    cases 1 30 '44 + run % 3' >past.csv
    cases 31 31 45 >new.csv
    gate_json --history past.csv --run-by run new.csv -p policy.yaml
    assert_status 0
    cases 31 31 30 >new.csv
    gate_json --history past.csv --run-by run new.csv -p policy.yaml
    # With every label positive, F1 is 2 x 30 / (30 + 50).
    assert_json '.counts.fail == 2' \
        '.checks[] | select(.metric == "passed") | .unit == "rate" and (.change.estimate | near(-0.3; 1e-9))' \
        '.checks[] | select(.metric == "f1") | .stat == "f1" and (.candidate.value | near(0.75; 1e-9))'
}

@test "a pinned statistic is what each run is reduced to, and another is not compared with it" {
    awk 'BEGIN { print "run,ms"; for (i = 0; i < 110; i++) print int(i / 11) "," 100 + i % 11 }' >past.csv
    { echo ms && seq 100 109 && echo 500; } >new.csv
    gate_json --history past.csv --run-by run new.csv --better lower --stat median
    assert_json '.checks[0] | .status == "pass" and .baseline.value == 105'
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run --better lower --stat p90
    gate --history perf.jsonl new.csv
    assert_refused "it has the p90 of 'ms', and the candidate the mean of 'ms'"
}

@test "a unit that changes is converted, or else is not compared" {
    local run
    mkdir past
    for run in 1 2 3 4 5; do
        printf 'time\n%s ms\n' "1.00$run" >"past/$run"
        printf 'time\n%s us\n' "100$run.5" >"past/1$run"
    done
    printf 'time\n0.0012 s\n' >new
    gate_json --history past new --better lower --fail 0.1ms
    assert_json '.checks[0] | .status == "fail" and .unit == "s" and (.baseline.value | near(0.001; 0.01))'
    printf 'time\n1 MB\n' >new
    gate --history past new --better lower
    assert_status 3
    assert_output "the history has this in us and the candidate in MB"
    cp new past/99
    gate history add perf.jsonl past
    assert_output "went from us to MB at the run 99"
}

@test "an exact count is compared with the last run, from the first run on" {
    echo 'BenchmarkSort 100 50 ns/op 10 allocs/op' >old.txt
    echo 'BenchmarkSort 100 50 ns/op 11 allocs/op' >new.txt
    "$STOCHGATE" history add perf.jsonl old.txt
    gate_json --history perf.jsonl new.txt
    assert_json '.checks[0] | .metric == "allocs/op" and .status == "fail"'
    "$STOCHGATE" history add perf.jsonl new.txt
    gate --history perf.jsonl new.txt -m allocs/op
    assert_status 0
}

@test "bytes an operation are exact only while they have never blipped" {
    local bytes night=0
    mkdir past
    for bytes in 10 10 20 20 20 20 20 20 20 20 20 20; do
        night=$((night + 1))
        echo "BenchmarkSort 100 50 ns/op $bytes B/op" >"past/$night"
    done
    gate_json --history past past/1 -m B/op
    assert_json '.checks[0].why | contains("exact")'
    cp past/1 past/4
    gate_json --history past past/1 -m B/op
    assert_json '.checks[0].test == "history"'
}

@test "a run's value goes by ignore and by repeats" {
    printf 'slice_by: region\nslices: [{where: {region: test}, ignore: true}]\n' >policy.yaml
    printf 'id,region,passed\n' >run.csv
    printf '%s\n' a,eu,1 a,eu,1 b,eu,1 b,eu,0 c,test,0 c,test,0 >>run.csv
    "$STOCHGATE" history add perf.jsonl run.csv -p policy.yaml --name mean
    "$STOCHGATE" history add perf.jsonl run.csv -p policy.yaml --name all --pair-by id --repeats all
    assert_equal "$(jq -c '.checks[0] | [.stat, .values]' perf.jsonl)" '["mean",[[0.75]]]
["rate in all repeats",[[0.5]]]'
}

@test "a list of benchmarks is not pooled in silence" {
    runs 1 20 >past.csv
    runs 21 21 >new.csv
    gate --history past.csv --run-by run new.csv --better lower
    assert_status 3
    assert_output "--slice-by 'benchmark'"
}

@test "what a history cannot judge is refused" {
    runs 1 20 >past.csv
    runs 21 21 >new.csv
    judge --max-distance 0.1
    assert_refused "--max-distance off"
    printf 'metrics:\n  mix: {score: categories, column: benchmark}\n' >policy.yaml
    judge -p policy.yaml
    assert_refused "categories"
    judge -b past.csv
    assert_refused "takes the baseline's place"
    judge --report json=past.csv
    assert_refused "would change the input"
    gate --history past.csv new.csv
    assert_refused "--run-by"
    gate past.csv new.csv --run-by run
    assert_refused "--run-by is for a history"
}

@test "every report has the finding and the notes" {
    runs 1 40 >past.csv
    runs 41 41 'if (b == 2) value *= 1.2' >new.csv
    local format
    for format in text markdown junit github html; do
        gate --history past.csv --run-by run new.csv "${EACH[@]}" --format "$format"
        assert_status 1
        output=$(tr -s ' \n' ' ' <<<"$output")
        assert_output "noise between runs explains" "a second run would confirm it" "40 past runs"
    done
}
