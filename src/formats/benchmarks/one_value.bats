#!/usr/bin/env bats
# The formats that have one value a benchmark.

load ../common/testing

PAIRS=(libtest:txt bencher:json github-action-benchmark:json)

# data_js TOOL BENCHES: eight runs, in which `.` is a factor near 1.
data_js() {
    printf 'window.BENCHMARK_DATA = '
    jq -n "{entries: {Suite: [range(8) | {commit: {id: tostring}, tool: \"$1\",
        benches: [1 + . % 3 / 1000 | $2]}]}}"
}

@test "two files are too few, and each remedy that the message offers finds the regression" {
    for pair in "${PAIRS[@]}"; do
        local old=$TOOLS/${pair%:*}/old.${pair#*:} new=$TOOLS/${pair%:*}/new.${pair#*:}
        gate_json "$old" "$new"
        assert_status 3
        assert_json '.checks[] | select(.kind == "change").message
            | test("stochgate run.*--history.*judge: observed")'
        gate "$old" "$new" --judge observed
        assert_status 1
        gate run -n 6 "cat '$old'" "cat '$new'"
        assert_status 1
        "$STOCHGATE" history add "$pair" "$old" --name old
        jq -c '.run = (range(8) | tostring)' "$pair" >perf.jsonl
        gate --history perf.jsonl "$new"
        assert_status 1
    done
}

@test "libtest: commas, decimals, colour, a log's margin and text before a result" {
    printf '%b\n' 'test a b ... bench:   1,234,567.50 ns/iter (+/- 1,000.25) = 3 MB/s' \
        'test c ... Gnuplot not found' '\033[36mbench\033[0m:   12 ns/iter (+/- 0)' \
        'test d ... ignored, slow' >plain
    sed 's/^/test\t2025-01-01T10:00:00Z /' plain >log
    gate_json plain log --judge observed
    assert_status 0
    assert_json '[.checks[] | select(.metric == "time") | [.slice[], .candidate.mean]] | sort
        == [["a b", 1234567.5], ["c", 12]]'
}

@test "libtest: a benchmark that panics or is cut short fails" {
    { cat "$TOOLS/libtest/old.txt" && printf 'test late ... '; } >cut.txt
    for file in "$TOOLS/libtest/broken.txt" cut.txt; do
        gate_json "$TOOLS/libtest/old.txt" "$file"
        assert_json '[.checks[] | select(.status == "fail").metric] == ["success"]'
    done
}

@test "libtest: runs of one program are repeats, and a name in two programs is refused" {
    cat "$TOOLS"/libtest/{old,new}.txt >twice
    gate_json twice twice
    assert_change time '.baseline.n == 2'
    sed '2s/2 tests/9 tests/' twice >two
    gate two two
    assert_refused 'two programs'
}

@test "libtest and the custom JSON match a data.js, whatever unit each row has" {
    data_js cargo '{name: "sum", value: (1000 * .), unit: "ns/iter"}' >data.js
    gate_json --history data.js "$TOOLS/libtest/new.txt"
    assert_json '[.checks[] | select(.status == "fail") | .metric, .slice[]] == ["time", "sum"]'
    data_js customSmallerIsBetter '{name: "start-up", value: (20 * .), unit: "ms"},
        {name: "bundle", value: (900 * .), unit: "kB"}' >data.js
    edit github-action-benchmark/old.json '.[0] += {unit: "s", value: 1}' >new.json
    gate_json --history data.js new.json
    assert_json '[.checks[] | select(.stat == "mean") | [.slice[], .status]] | sort
        == [["bundle", "improved"], ["start-up", "fail"]]' '.checks[0].unit == "s"'
}

@test "the custom JSON: a unit that changed is converted or refused, never ignored" {
    local old=$TOOLS/github-action-benchmark/old.json
    edit github-action-benchmark/old.json '.[0].unit = "s"' >new.json
    gate "$old" new.json --judge observed
    assert_refused 'write it in one unit'
    gate run -n 6 "cat '$old'" 'cat new.json'
    assert_refused 'write it in one unit'
    "$STOCHGATE" record -q "$old" -o recorded
    gate recorded new.json --judge observed
    assert_refused 'write it in one unit'
    gate_json <(jq '.[:1]' "$old") <(jq '.[:1]' new.json) --judge observed
    assert_change value '.change.estimate == 999'
}

@test "bencher: bounds are no metrics, and each measure has its direction" {
    gate_pair bencher json --judge observed
    assert_json '[.checks[] | [.metric, .slice[], .status]] | sort == [["latency", "parse", "pass"],
        ["latency", "sort", "fail"], ["throughput", "parse", "fail"]]'
}

@test "a command that takes such a file for plain JSON still does" {
    gate_pair bencher json --metric sort.latency.value --judge observed
    assert_status 1
    gate_pair github-action-benchmark json --slice-by name --overall false --judge observed
    assert_json '.inputs.baseline[0].format == "json"' '.verdict == "fail"'
}
