#!/usr/bin/env bats
# What stands beside the verdict: an alarm from one sitting a side, and a large unproven change.

load ../cli/testing

CONFIRM="one sitting a side: confirm with stochgate run --time 'OLD' 'NEW'"

# sitting FILE MILLISECONDS: hyperfine's export of 30 runs, within 1% of that time.
sitting() {
    jq -n --argjson ms "$2" '{results: [{command: "work", mean: 0,
        times: [range(30) | $ms / 1000 * (1 + (. * 7 % 11) / 1000)]}]}' >"$1"
}

@test "an alarm from one sitting a side says so in every report, and shows people no p" {
    sitting old.json 6
    sitting new.json 8
    gate old.json new.json -q
    assert_status 1
    assert_equal "$output" "FAIL: 1 failed (1 check); worst: time work +33.3%; $CONFIRM"
    for format in text markdown junit github html; do
        gate old.json new.json --format "$format" -v
        assert_status 1
        assert_output "one sitting a side:" "stochgate run --time" "compares two sittings"
        refute_output "adjusted" "p = "
    done
    gate_json old.json new.json
    assert_json '.one_sitting.alarms == 1' '.checks[0].p < 1e-6' \
        '.one_sitting.confirm_with | startswith("stochgate run --time")'
}

@test "a warning has the caveat too, but a pass and an exact count have none" {
    sitting old.json 6
    sitting new.json 6.2
    gate old.json new.json -q
    assert_status 3
    assert_output "$CONFIRM"
    gate_json old.json old.json
    assert_json '.one_sitting == null'
    gate_json "$TESTDATA"/tools/go/{old,new}.txt --metric allocs/op
    assert_json '.verdict == "fail"' '.one_sitting == null'
}

@test "each tool that measures in one sitting says so, and names the run that confirms it" {
    for file in go/old.txt google-benchmark/old.json pytest-benchmark/old.json; do
        gate "$TESTDATA/tools/$file" "$TESTDATA/tools/${file/old/new}" -q
        assert_output "one sitting a side: confirm with stochgate run --against REF 'COMMAND'"
    done
    for file in k6/old.json jmeter/old.jtl; do
        gate "$TESTDATA/tools/$file" "$TESTDATA/tools/${file/old/new}" -q
        assert_output "one sitting a side: confirm with stochgate run 'OLD' 'NEW'"
    done
}

@test "forks and processes count as runs, unless their values are pooled" {
    for tool in jmh pyperf; do
        gate_json "$TESTDATA/tools/$tool"/{old,new}.json --fail 0 --better same
        assert_json '.verdict != "pass"' '.one_sitting == null'
        gate_json "$TESTDATA/tools/$tool"/{old,new}.json --fail 0 --better same --cluster-by ''
        assert_json '.one_sitting.alarms > 0'
    done
}

@test "several files a side lose the caveat once they are clusters" {
    mkdir old new
    for run in 1 2 3 4 5; do
        sitting "old/$run.json" "6.$run"
        sitting "new/$run.json" "9.$run"
    done
    gate old new --warn 0
    assert_output "one sitting a side" "if each file is a"
    gate old new --cluster-by file -v
    assert_status 1
    assert_output "adjusted"
    refute_output "sitting"
}

@test "Go results that each come from a process of their own are several runs" {
    for run in 1 2 3 4 5 6; do
        printf 'BenchmarkSort-2\t100\t%s ns/op\nPASS\n' "10$run" >>old.txt
        printf 'BenchmarkSort-2\t100\t%s ns/op\nPASS\n' "20$run" >>new.txt
    done
    gate old.txt new.txt -q
    assert_equal "$output" "FAIL: 1 failed (1 check); worst: ns/op Sort-2 +96.6%"
    gate old.txt <(grep -v PASS new.txt) -q
    assert_output "one sitting a side"
}

@test "a recorded baseline keeps its sitting, and plain numbers show none" {
    sitting old.json 6
    sitting new.json 8
    "$STOCHGATE" record old.json -o old.recorded.json -q
    "$STOCHGATE" record new.json -o new.recorded.json -q
    gate old.recorded.json new.recorded.json -q
    assert_output "$CONFIRM"
    jq '.results[0].times[]' old.json >old.txt
    jq '.results[0].times[]' new.json >new.txt
    gate old.txt new.txt -q
    assert_equal "$output" "FAIL: 1 failed (1 check); worst: value +33.3%"
}

@test "calibrate gives no false-alarm rate for one sitting as if it held for two" {
    sitting old.json 6
    gate calibrate old.json
    [[ ${lines[0]} == "False alarms: unknown."* && ${lines[0]} != *%* ]]
    assert_output "--cluster-by file" "Within the sitting: "
    gate_json calibrate old.json
    assert_json '.false_alarms.one_sitting'
    jq '.results[0].times[]' old.json >old.txt
    gate calibrate old.txt
    [[ ${lines[0]} == "False alarms, but for drift between runs: "* ]]
}

@test "the last line names the largest change that is past its limit but unproven" {
    {
        echo 'small,@large'
        printf '%s\n' 90,90 95,95 100,100 105,105 110,110
    } >old.csv
    {
        echo 'small,@large'
        printf '%s\n' 90,90 95,95 100,100 105,105 160,7575
    } >new.csv
    local flags=(--better lower --stat mean)
    gate old.csv new.csv "${flags[@]}" -q
    assert_status 0
    assert_equal "$output" \
        "PASS: 2 unsure (2 checks); past the limit but unproven: @large +1493%, and 1 more"
    for format in junit github html; do
        gate old.csv new.csv "${flags[@]}" --format "$format"
        assert_output "unproven: @large +1493%"
    done
    gate old.csv new.csv "${flags[@]}" --format markdown
    # shellcheck disable=SC2016 # These are Markdown's backticks.
    [[ ${lines[0]} == *'unproven: `@large` +1493%'* ]]
    gate old.csv new.csv "${flags[@]}" --metric small --fail 11% -q
    assert_equal "$output" "PASS: 1 unsure (1 check)"
}

@test "the last line names a limit that is broken but unproven" {
    numbers new.txt 90 95 100 105 210
    gate check new.txt --max 110 --judge proven -q
    assert_status 0
    assert_output "past the limit but unproven: value at 120"
}
