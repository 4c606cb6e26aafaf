#!/usr/bin/env bats
# shellcheck disable=SC2016 # The dollars are jq's.

load ../common/testing

# suite FILTER: prints a file whose rows come from a jq filter, which may use these functions.
suite() {
    jq -n 'def runs($name; $real; $cpu): range(5) | {name: $name, run_name: $name,
            run_type: "iteration", family_index: 0, repetitions: 5, threads: 1,
            real_time: ($real - 2 + .), cpu_time: ($cpu - 2 + .), time_unit: "ns"};
        def aggregates($used): ["mean", 100], ["stddev", 1] | {name: "X_\(.[0])", run_name: "X",
            run_type: "aggregate", repetitions: 10, iterations: $used, real_time: .[1],
            cpu_time: .[1], time_unit: "ns"};
        {context: {mhz_per_cpu: 1000}, benchmarks: ['"$1"']}'
}

@test "under /real_time or /manual_time the main thread's time is gated only on request" {
    for name in X/real_time X/manual_time/threads:2; do
        suite "runs(\"$name\"; 400; 100), runs(\"Y\"; 100; 100)" >old.json
        suite "runs(\"$name\"; 200; 200), runs(\"Y\"; 100; 100)" >new.json
        rm -f values.json summary.json
        gate record old.json -o values.json
        gate record old.json -o summary.json --summary
        for old in old.json values.json summary.json; do
            gate_json $old new.json
            assert_status 0
            assert_change cpu_time '.slice.benchmark == "Y"'
            gate $old new.json --metric cpu_time
            assert_status 1
        done
    done
    suite 'runs("X/process_time/real_time"; 400; 100)' >old.json
    suite 'runs("X/process_time/real_time"; 400; 200)' >new.json
    gate old.json new.json
    assert_status 1
}

@test "aggregates count the repetitions that gave a time, and say what they can hide" {
    suite 'aggregates(10)' >old.json
    suite 'aggregates(3)' >new.json
    gate old.json old.json
    assert_status 0
    assert_output "can hide"
    gate_json old.json new.json
    assert_status 3
    assert_change real_time '.candidate.n == 3'
    assert_output "only 3 of the 10"
}

@test "skipped repetitions and benchmarks do not pass" {
    suite 'runs("X"; 100; 100)' >old.json
    suite 'runs("X"; 100; 100), (runs("X"; 0; 0) | .skipped = true)' >new.json
    gate old.json new.json
    assert_status 3
    suite 'runs("X"; 100; 100), (runs("Y"; 0; 0) | .skipped = true)' >new.json
    gate check new.json --max 200
    assert_status 3
}

@test "a counter may have the name of one of the library's keys" {
    suite 'runs("X"; 100; 100) | .rms = 1' >plain.json
    sed 's/"time_unit": "ns"/&, "threads": 4.0, "real_time": 7/' plain.json >counters.json
    gate_json plain.json counters.json
    assert_status 0
    assert_change real_time '.candidate.mean == 100'
    gate_json counters.json counters.json --metric counters.threads
    assert_change counters.threads '.candidate.mean == 4'
    suite 'aggregates(10) | .n = 4096' >sized.json
    gate_json sized.json sized.json --metric real_time --metric counters.n
    assert_change real_time '.candidate.n == 10'
}

@test "two families of one name are two benchmarks, in any order of rows" {
    suite 'runs("X/k:1"; 9000; 100), (runs("X/k:1"; 100; 100) | .family_index = 1)' >old.json
    suite '(runs("X/k:1"; 200; 100) | .family_index = 7), (runs("X/k:1"; 9000; 100) | .family_index = 3)' >new.json
    gate_json old.json new.json --where k=1
    assert_json '[.checks[] | select(.status != "pass") | .slice.benchmark, .status] == ["X/k:1 #2", "fail"]'
}

@test "a file that was cut short says so" {
    suite 'runs("X"; 100; 100)' | head -n 30 >cut.json
    gate cut.json cut.json
    assert_refused "ends too soon"
}
