#!/usr/bin/env bats

load ../common/testing

@test "hyperfine: one command a side is compared though its text differs" {
    gate_pair hyperfine json
    assert_status 1
    assert_change time ".baseline.mean | near($(edit hyperfine/old.json '.results[0].mean'); 1e-12)"
    assert_output "'sleep 0.02' is compared with"
}

@test "hyperfine: two commands in one file are the two sides" {
    gate "$TOOLS/hyperfine/both.json"
    assert_status 1
    gate_json "$TOOLS/hyperfine/both.json" --split-by parameters.delay=0.06,0.02
    assert_change time '.status == "improved" and .slice.benchmark == "sleep {delay}"'
}

@test "hyperfine: a command timed twice is two benchmarks, and a third must be chosen" {
    edit hyperfine/both.json '.results[].command = "make"' >twice.json
    gate twice.json
    assert_status 1
    edit hyperfine/both.json '.results += [.results[0]]' >three.json
    gate three.json
    assert_refused --split-by
    gate three.json --split-by position=3,2
    assert_status 1
}

@test "hyperfine: failed runs fail the gate and their times do not count" {
    gate_json "$TOOLS/hyperfine/old.json" "$TOOLS/hyperfine/flaky.json"
    assert_status 1
    assert_change time '.candidate.n == 4 and .candidate.missing == 4'
    assert_json '.checks[] | select(.status == "fail") | .metric == "success"'
}

@test "hyperfine: a command that always exits 1 is gated as the note says" {
    edit hyperfine/old.json '.results[0].exit_codes[] = 1' >grep.json
    gate_json grep.json grep.json
    assert_status 1
    assert_output "--where exit_code=1"
    gate grep.json grep.json --where exit_code=1
    assert_status 0
}

@test "Google Benchmark: repetitions are the samples, and agree with its own mean" {
    gate_pair google-benchmark json
    assert_status 1
    mean=$(edit google-benchmark/old.json '.benchmarks[] | select(.aggregate_name == "mean").cpu_time')
    assert_change cpu_time '.baseline.n == 8' ".baseline.mean | near($mean * 1000; 1e-12)"
    assert_json '[.checks[].metric] | unique == ["cpu_time", "real_time"]'
    gate_pair google-benchmark json --metric steps --where size=4096
    assert_change steps '.candidate.mean == 12288'
}

@test "Google Benchmark: units that differ are converted" {
    rows() {
        jq -n "{context: {}, benchmarks: [$1 | {name: \"X\", real_time: ., time_unit: \"$2\"}]}"
    }
    rows '0.998, 0.999, 1, 1.001, 1.002' us >old.json
    rows '988, 989, 990, 991, 992' ns >new.json
    gate_json old.json new.json
    assert_status 0
    assert_change real_time '.status == "pass"' '.change.estimate | near(-0.01; 1e-3)'
}

@test "Google Benchmark: aggregates are known by their suffix in old files" {
    edit google-benchmark/old.json 'del(.benchmarks[] | .run_type, .run_name)' >old.json
    gate_json old.json old.json
    assert_change real_time '.baseline.n == 8 and .slice.benchmark == "Sum/size:4096"'
}

@test "Google Benchmark: aggregates alone are compared by t, or refused without a deviation" {
    gate_json "$TOOLS/google-benchmark/old.json" "$TOOLS/google-benchmark/aggregates.json"
    assert_status 1
    sd=$(edit google-benchmark/aggregates.json '.benchmarks[] | select(.aggregate_name == "stddev").cpu_time')
    assert_change cpu_time '.test == "t" and .candidate.n == 8' ".candidate.sd | near($sd * 1000; 1e-12)"
    edit google-benchmark/aggregates.json '.benchmarks |= .[:1]' >mean.json
    gate mean.json mean.json
    assert_refused --benchmark_report_aggregates_only=false
}

@test "Google Benchmark: an error fails the gate, and its times do not count" {
    gate_json "$TOOLS/google-benchmark/old.json" "$TOOLS/google-benchmark/broken.json"
    assert_status 1
    assert_output "Broken failed"
    assert_slices benchmark '["Sum/size:4096"]'
}

@test "pytest-benchmark: rounds are the samples, and parameters are columns" {
    gate_pair pytest-benchmark json --where params.delay=0.01
    assert_status 1
    mean=$(edit pytest-benchmark/old.json '.benchmarks[0].stats.mean')
    assert_change time '.baseline.n == 8' ".baseline.mean | near($mean; 1e-12)"
    gate_json "$TOOLS/pytest-benchmark/new.json" --split-by params.delay
    assert_change time '.status == "fail" and .slice.benchmark == "test_wait.py::test_wait"'
}

@test "pytest-benchmark: a saved summary is compared by t, and the report names the option" {
    gate_json "$TOOLS/pytest-benchmark/old.json" "$TOOLS/pytest-benchmark/summary.json"
    assert_change time '.status == "fail" and .test == "t" and .candidate.n == 8'
    assert_output --benchmark-save-data "cannot see"
}

@test "pyperf: a process is one value, and warm-ups are left out" {
    gate_pair pyperf json
    assert_status 1
    assert_change time '.baseline.n == 5 and .baseline.rows == 15' '.baseline.mean | near(0.1; 1e-12)'
}

@test "pyperf: time against bytes has no verdict" {
    edit pyperf/new.json '.metadata.unit = "byte"' >memory.json
    gate "$TOOLS/pyperf/old.json" memory.json
    assert_refused time memory
}

@test "JMH: a fork is one value, and each mode has its unit and direction" {
    gate_pair jmh json
    assert_change time '.status == "fail" and .baseline.n == 5 and .baseline.mean == 100000'
    assert_change throughput '.status == "fail" and .unit == "ops/s" and .candidate.mean == 100000'
    assert_slices benchmark '["demo.Codec.decode/size=64", "demo.Codec.encode/size=64"]'
}

@test "JMH: the forks of two files are different forks" {
    cp "$TOOLS/jmh/old.json" again.json
    gate_json -b "$TOOLS/jmh/old.json" -b again.json -c "$TOOLS/jmh/new.json"
    assert_change time '.baseline.n == 10'
}

@test "JMH: one fork is too few, and the report says how to go on" {
    edit jmh/old.json '.[].primaryMetric.rawData |= .[:1]' >old.json
    edit jmh/new.json '.[].primaryMetric.rawData |= .[:1]' >new.json
    gate_json old.json new.json
    assert_status 3
    assert_output "-f 5" "--cluster-by ''"
    gate old.json new.json --cluster-by ''
    assert_status 1
}

@test "JMH: secondary metrics are gated on request" {
    gate_pair jmh json --metric gc.alloc.rate.norm
    assert_status 0
    assert_change gc.alloc.rate.norm '.unit == "B" and .better == "lower" and .baseline.mean == 100'
}

@test "JMH: a histogram keeps its mean and its tail, however many calls it counts" {
    edit jmh/old.json '.[:1] | .[0].mode = "sample" | .[0].primaryMetric |= {scoreUnit: "ns/op",
        rawDataHistogram: [range(5) | [[[10, 97e10], [1000, 3e10 - 1e6], [1e6, 1e6]]]]}' >old.json
    gate_json old.json old.json
    assert_change time '.baseline.mean | near(40.699; 1e-9)' '.baseline.rows == 5000'
    gate_json old.json old.json --stat p99
    assert_change time '.baseline.value | near(1000; 1e-9)'
}

@test "JMH: a file without raw data names the property that keeps it" {
    edit jmh/old.json '.[].primaryMetric.rawData = []' >old.json
    gate old.json old.json
    assert_refused jmh.json.rawData=true
}

@test "criterion: a value is a batch's time over its size, in each of its formats" {
    saved=$TOOLS/criterion/sort/100
    jq -c '[.iters, .times]' "$saved/main/sample.json" >arrays.json
    jq -r '"group,function,value,sample_measured_value,unit,iteration_count",
        ([.times, .iters] | transpose[] | "sort,,100,\(.[0]),ns,\(.[1])")' \
        "$saved/main/sample.json" >raw.csv
    for baseline in "$saved/main" "$saved/main/sample.json" arrays.json raw.csv; do
        gate_json "$baseline" "$saved/new/sample.json"
        assert_status 1
        assert_change time '.baseline.mean == 100 and .candidate.mean == 300 and .baseline.n == 10'
        assert_slices benchmark '["sort/100"]'
    done
}

@test "criterion: a tree gives its latest run, or the baselines that are named" {
    gate_json "$TOOLS/criterion/sort/100/main" "$TOOLS/criterion"
    assert_change time '.candidate.n == 10 and .candidate.mean == 300'
    gate "$TOOLS/criterion" --split-by baseline=main,new
    assert_status 1
    gate "$TOOLS/criterion"
    assert_refused "--split-by baseline=main,new"
}

@test "criterion: a recorded baseline passes its own source, with a note" {
    gate record "$TOOLS/criterion/sort/100/new" -o baseline.json
    gate baseline.json "$TOOLS/criterion/sort/100/new"
    assert_status 0
    assert_output "the same samples on both sides"
}

@test "criterion: base against new, which is its copy, has no verdict" {
    gate "$TOOLS/criterion/sort/100/base" "$TOOLS/criterion/sort/100/new"
    assert_refused --save-baseline
    gate "$TOOLS/criterion" --split-by baseline=base,new
    assert_refused --save-baseline
}

@test "criterion: a benchmark that did not run again is missing" {
    cp -R "$TOOLS/criterion" tree
    mkdir tree/crashes
    for baseline in main new; do
        mkdir tree/crashes/$baseline
        cp tree/sort/100/main/sample.json tree/crashes/$baseline
        echo '{"group_id": "crashes"}' >tree/crashes/$baseline/benchmark.json
    done
    gate_json tree --split-by baseline=new,main
    assert_status 3
    assert_json '[.checks[] | select(.slice.benchmark == "crashes") | .kind] == ["missing"]'
    gate record tree -o recorded.json
    cp tree/sort/100/main/sample.json tree/sort/100/new
    gate recorded.json tree
    assert_status 3
}

@test "criterion: trees in one directory are checked apart, or are the runs of --cluster-by file" {
    mkdir old new
    for tree in old/a old/b new/a new/b; do
        cp -R "$TOOLS/criterion" $tree
    done
    edit criterion/sort/100/new/sample.json '.times[] *= 100' >old/a/sort/100/new/sample.json
    edit criterion/sort/100/new/sample.json '.times[] *= 99' >new/a/sort/100/new/sample.json
    edit criterion/sort/100/new/sample.json '.times[] *= 1.5' >new/b/sort/100/new/sample.json
    gate_json old new
    assert_json '.checks[] | select(.status == "fail") | .slice.directory == "b/sort/100"'
    gate_json old new --cluster-by file
    assert_change time '.baseline.n == 2'
}

@test "hyperfine: memory, the peak of all children so far, never passes cleanly" {
    edit hyperfine/old.json '.results[0] |= (.memory_usage_byte = (.times | map(1e8)))' >old.json
    gate old.json old.json
    assert_status 0
    gate old.json old.json --metric memory
    assert_status 3
    assert_output peak_memory
}

@test "hyperfine: a parameter that the command does not use is not pooled" {
    edit hyperfine/both.json '.results += .results' >four.json
    gate_json four.json --split-by parameters.delay
    assert_slices benchmark '["sleep {delay}", "sleep {delay} #2"]'
}

@test "JMH: a counter in average mode is a time for each event, and has no direction" {
    counted() {
        edit jmh/old.json ".[:1] | .[0].secondaryMetrics = {errors: {scoreUnit: \"us/op\",
            rawData: [range(5) | [$1 + .]]}}"
    }
    counted 1000 >rare.json
    counted 10 >frequent.json
    gate rare.json frequent.json --metric errors
    assert_status 1
}

@test "JMH: a fork that ended early warns, and entries from two JDKs are checked apart" {
    edit jmh/old.json '.[].measurementIterations = 3 | .[0].primaryMetric.rawData[4] |= .[:1]' >cut.json
    gate "$TOOLS/jmh/old.json" cut.json
    assert_status 3
    assert_output "13 of its 15"
    edit jmh/old.json '[.[0] + {jdkVersion: ("17", "21")}]' >old.json
    jq '.[0].primaryMetric.rawData[][] *= 1.5 | .[1].primaryMetric.rawData[][] *= 0.5' old.json >new.json
    gate_json old.json new.json
    assert_json '.checks[] | select(.status == "fail") | .slice.jdkVersion == "17"'
}

@test "another tool's JSON with the key benchmarks is not claimed" {
    for document in '{"context": {"build": {}}, "benchmarks": [{"name": "a", "metrics": {}}]}' \
        '{"machine_info": {}, "benchmarks": [{"name": "a"}]}' \
        '{"benchmarks": [{"name": "a", "run_type": "cold"}]}' \
        '{"version": 2, "benchmarks": [{"runs": [{"values": [1]}]}]}'; do
        echo "$document" >other.json
        gate other.json other.json
        assert_refused --rows
    done
}

@test "a tool's summary is refused with the option that writes its samples" {
    while IFS='|' read -r advice content; do
        echo "$content" >summary
        gate summary summary
        assert_refused "$advice"
    done <<'END'
--export-json|Benchmark #1: make
--output FILE|Mean +- std dev: 2.1 ms +- 0.1 ms
--benchmark-json|Name (time in us)   Min   Max
--benchmark-json|name,min,max,mean,stddev,median,iqr,outliers,ops,rounds,iterations
cargo bench|{"reason": "benchmark-complete", "iteration_count": [1], "measured_values": [1]}
--out json|{"metadata": {"k6Version": "1.5.0"}, "results": {"metrics": []}}
-l FILE|summary =     10 in 00:00:01 =   10.0/s Avg:   100 Min:  98 Max:  102 Err:  0 (0.00%)
END
}
