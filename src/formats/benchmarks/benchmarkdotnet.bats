#!/usr/bin/env bats

load ../common/testing

@test "the values are the results, and the bytes are counted once" {
    gate_pair benchmarkdotnet json
    assert_change time '.baseline.n == 8' '.baseline.mean == 103.5' '.status == "fail"'
    assert_change allocated '.baseline.n == 1' '.candidate.mean == 192' '.status == "fail"'
    gate_pair benchmarkdotnet json --metric time --where launch=2
    assert_change time '.baseline.mean == 105.5'
}

@test "jobs are never pooled, whatever names they were given, and can be the sides" {
    jq -s '.[1].Benchmarks[0].DisplayInfo |= sub("LaunchCount=2"; "Jit=Llvm")
        | .[0] + {Benchmarks: map(.Benchmarks[])}' "$TOOLS"/benchmarkdotnet/{old,new}.json >both.json
    gate_json both.json <(sed s/QWERTY/ASDFGH/ both.json)
    assert_status 0
    assert_slices benchmark '(["Jit=Llvm", "LaunchCount=2"] | map("Text.Sorting.Heap(Size: 10)/job=" + .))'
    gate_json both.json --split-by job
    assert_change time '.change.estimate == 2'
}

@test "a benchmark with no statistics fails, and one with no values is a summary" {
    edit benchmarkdotnet/old.json '.Benchmarks += [{FullName: "Broken", Statistics: null}]' >broken.json
    gate_json "$TOOLS/benchmarkdotnet/old.json" broken.json
    assert_json '[.checks[] | select(.status == "fail").metric] == ["success"]'
    edit benchmarkdotnet/new.json 'del(.Benchmarks[].Statistics.OriginalValues)' >summary.json
    gate_json "$TOOLS/benchmarkdotnet/old.json" summary.json
    assert_change time '.candidate.n == 8' '.candidate.mean == 310.5' '.status == "fail"'
}

@test "it matches a data.js, and can be run" {
    printf 'window.BENCHMARK_DATA = ' >data.js
    jq -n '{entries: {Suite: [range(8) | {commit: {id: tostring}, tool: "benchmarkdotnet",
        benches: [{name: "Text.Sorting.Heap(Size: 10)", value: (103 + . % 3), unit: "ns"}]}]}}' >>data.js
    gate_json --history data.js "$TOOLS/benchmarkdotnet/new.json"
    assert_json '[.checks[] | select(.status == "fail").metric] == ["time"]'
    gate_json run -n 6 "cat '$TOOLS/benchmarkdotnet/old.json'" \
        "cat '$TOOLS/benchmarkdotnet/new.json'"
    assert_change time '.change.estimate > 1.99' '.status == "fail"'
}
