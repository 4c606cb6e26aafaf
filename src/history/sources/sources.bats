#!/usr/bin/env bats
# The kinds of path that hold a history.
# shellcheck disable=SC2016 # jq expands these.

load ../testing

@test "a table, a directory and the file that either is added to give the same checks" {
    runs 1 12 'if (b == 1 && run > 9) value *= 2' >past.csv
    runs 13 13 'if (b < 3) value *= 2' >new.csv
    local run path
    for run in $(seq 12); do
        mkdir -p "past/night-$run"
        grep -e ^run -e "^$run,b[123]" past.csv >"past/night-$run/one.csv"
        grep -e ^run -e "^$run,b[456]" past.csv >"past/night-$run/two.csv"
    done
    judge
    assert_check b1 '.status == "pass"'
    assert_check b2 '.status == "fail"'
    local checks=$output
    "$STOCHGATE" history add of-table.jsonl past.csv --run-by run "${EACH[@]}"
    "$STOCHGATE" history add of-directory.jsonl past "${EACH[@]}"
    for path in past of-table.jsonl of-directory.jsonl; do
        gate_json --history "$path" new.csv "${EACH[@]}"
        assert_equal "$(json .checks)" "$(jq .checks <<<"$checks")"
    done
}

@test "a table's runs are in the order of first appearance, and each row needs one" {
    printf 'commit,ms\nb,1\nc,2\na,3\nb,5\n' >past.csv
    "$STOCHGATE" history add perf.jsonl past.csv --run-by commit
    assert_equal "$(jq -j '.run, .checks[0].values[0][0]' perf.jsonl)" b3c2a3
    gate history add other.jsonl past.csv --run-by comit
    assert_refused "did you mean 'commit'?"
    echo ,4 >>past.csv
    gate history add other.jsonl past.csv --run-by commit
    assert_refused "past.csv:6" "no 'commit'"
}

@test "an old run may lack a metric of the policy" {
    mkdir past
    printf 'a\n1\n' >past/1
    printf 'a,b\n1,2\n' | tee past/2 >new.csv
    gate_json --history past new.csv -m a -m b
    assert_json '[.checks[].baseline.n] == [2, 1]'
}

# data_js TOOL BENCHES: prints a data.js of ten runs, each with the items that the jq filter makes of
# a number near 1.
data_js() {
    echo "window.BENCHMARK_DATA = $(jq -n --arg tool "$1" '{entries: {Suite: [range(10) | {
        commit: {id: "c\(. % 9)", author: {name: "Ann Author", email: "ann@example.com"}},
        date: (1.7e12 + . * 864e5), tool: $tool, benches: [(1 + . % 3 / 1000) | '"$2"']}]}}')"
}

@test "a data.js is imported with its dates and without its people" {
    data_js customBiggerIsBetter '{name: "a", value: ., unit: "ms"}, {name: "b", value: null}' >data.js
    gate history add perf.jsonl data.js
    assert_output "added 10 runs of 1 series"
    gate history add perf.jsonl data.js
    assert_output "added 0 runs"
    output=$(jq -s . perf.jsonl)
    assert_json '.[0].time == "2023-11-14T22:13:20Z"' '.[9].run == "c0#2"' '.[].checks[0].better == "higher"'
    refute_output Ann example
}

@test "a custom tool's JSON is judged against a data.js, in the direction that it has" {
    data_js customBiggerIsBetter '{name: ("a", "b"), value: ., unit: "points"}' >data.js
    echo '[{"name": "a", "value": 0.5, "unit": "points"}]' >new.json
    gate_json --history data.js new.json -m value --slice-by name --overall false
    assert_json '[.checks[] | [.slice[], .status]] == [["a", "fail"], ["b", "warn"]]'
}

@test "Go's output is judged against a data.js, with its packages, processors and repeats" {
    data_js go '{name: "BenchmarkA (x/p)", value: (100 * .), unit: "ns/op\t 3 allocs/op"},
        {name: "BenchmarkA (x/p) - ns/op", value: (100 * .), unit: "ns/op"},
        {name: "BenchmarkA (x/p) - allocs/op", value: 3, unit: "allocs/op"},
        {name: "BenchmarkA (x/q)", value: (200 * .), unit: "ns/op"},
        {name: "BenchmarkB (x/q)", value: (100 * ., 300 * .), unit: "ns/op"} | .extra = "9 times\n4 procs"' >data.js
    printf '%s\n' 'pkg: x/p' 'BenchmarkA-4 9 100 ns/op 4 allocs/op' 'pkg: x/q' 'BenchmarkA-4 9 200 ns/op' \
        'BenchmarkB-4 9 200 ns/op' >new.txt
    gate_json --history data.js new.txt
    assert_json '.checks[0] | .status == "fail" and .metric == "allocs/op"' '.checks[1:][].status == "pass"'
    sed s/-4/-8/ new.txt >other.txt
    gate --history data.js other.txt --ignore-procs -m ns/op
    assert_status 0
}

# same_tool DIRECTORY METRIC: that tool's old.json passes against data.js, with nothing left over.
same_tool() {
    gate_json --history data.js "$TESTDATA/tools/$1/old.json" -m "$2"
    assert_json '.checks[].status == "pass"' '.checks[] | .candidate.value as $new | .baseline.value | near($new; 0.01)'
}

@test "the JSON of pytest-benchmark, Google Benchmark and JMH is judged against a data.js" {
    local tools=$TESTDATA/tools scale='. as $by | '
    data_js pytest "$scale$(jq -c '[.benchmarks[] | {name: .fullname, value: .stats.ops, unit: "iter/sec"}]' \
        "$tools/pytest-benchmark/old.json")[] | .value *= \$by" >data.js
    same_tool pytest-benchmark time
    data_js googlecpp "$scale$(jq -c '[.benchmarks[] | {name, value: .real_time, unit: "\(.time_unit)/iter"}]' \
        "$tools/google-benchmark/old.json")[] | .value *= \$by" >data.js
    same_tool google-benchmark real_time
    data_js jmh "$scale$(jq -c '[.[] | select(.mode == "avgt") | {value: (.primaryMetric.rawData | flatten | add / length),
        unit: .primaryMetric.scoreUnit,
        name: (.benchmark + if .params then " ( \(.params | tojson) )" else "" end), extra: "threads: \(.threads)"}]' \
        "$tools/jmh/old.json")[] | .value *= \$by" >data.js
    gate_json --history data.js "$tools/jmh/old.json" -m time --where mode=avgt
    assert_json '.checks[].status == "pass"'
}

@test "a data.js of several suites needs one to be chosen, and a broken one is refused" {
    data_js cargo '{name: "a", value: ., unit: "ns/iter"}' | sed 's/"Suite": \[/"Other": [], &/' >data.js
    gate history add perf.jsonl data.js
    assert_refused "--suite" "Other, Suite"
    gate history add perf.jsonl data.js --suite Suite
    assert_output "10 runs"
    head -n 20 data.js >cut.js
    gate history add perf.jsonl cut.js
    assert_refused "cut.js:20"
}
