#!/usr/bin/env bats

load ../common/testing

@test "a benchmark is its summary, under a name that is the same in another checkout" {
    edit vitest/new.json '.files[].filepath = "/elsewhere/sum.bench.js"' >new.json
    gate_json "$TOOLS/vitest/old.json" new.json
    assert_slices benchmark '["sum.bench.js > arrays > sum"]'
    assert_change time '.unit == "ms"' ".candidate | {n, mean, sd} ==
        $(edit vitest/new.json '.files[0].groups[0].benchmarks[0] | {n: .sampleCount, mean, sd}')"
}

@test "a benchmark that threw fails, and two of one name are not pooled" {
    gate_json "$TOOLS"/vitest/{old,broken}.json
    assert_json 'any(.checks[]; .metric == "success" and .status == "fail")'
    edit vitest/old.json '.files[0].groups[0].benchmarks |= . + .' >twice.json
    gate_json twice.json twice.json
    assert_slices benchmark '["sum.bench.js > arrays > sum", "sum.bench.js > arrays > sum #2"]'
}

@test "it can be run" {
    edit vitest/old.json '.files[0].groups[0].benchmarks[0].mean *= 2' >new.json
    gate_json run -n 6 "cat '$TOOLS/vitest/old.json'" 'cat new.json'
    assert_change time '.status == "fail"' '.baseline.n == 6'
}
