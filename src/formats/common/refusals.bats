#!/usr/bin/env bats

load testing

# refuses CONTENT ADVICE
refuses() {
    printf '%b\n' "$1" >file
    gate file file
    assert_refused "$2"
}

@test "a tool's file that cannot be gated names the option that writes one that can" {
    refuses '<?xml version="1.0"?>\n<testResults version="1.2">' output_format=csv
    refuses 'Label,# Samples,Average,Median\n/home,10,100,99' '-l FILE'
    refuses 'PK\x03\x04\x14\x00' 'unpack the archive'
    refuses '{"metrics": {}, "root_group": {}}' '--out json'
    refuses '{"results": {}, "configs": {}, "n-shot": {}}' --log_samples
    refuses 'command,mean,stddev,median,user\nls,1,0.1,1,1' --export-json
    refuses 'name,iterations,real_time,cpu_time,time_unit\nX,9,1,1,ns' --benchmark_out
    refuses '"Benchmark","Mode","Threads","Score"\n"x","avgt",1,2' '-rf json'
}

@test "--input-format reads such a file all the same" {
    printf 'command,mean,stddev,median,user\nls,1,0.1,1,1\n' >summary.csv
    gate check summary.csv --input-format csv --metric mean --max 2
    assert_status 0
}

@test "a format forced on another tool's file is refused" {
    for format in go hyperfine google-benchmark pytest-benchmark pyperf criterion k6 jmeter \
        lm-eval promptfoo inspect benchmarkdotnet vitest libtest bencher github-action-benchmark; do
        gate_pair jmh json --input-format $format
        assert_refused old.json
    done
    gate_pair pyperf json --input-format jmh
    assert_refused old.json
}

@test "a plain table with a tool's words in it stays a plain table" {
    printf 'benchmark,elapsed,label\nBenchmarkX,1,a\nBenchmarkX,2,a\n' >table.csv
    gate_json table.csv table.csv
    assert_json '.inputs.baseline[0].format == "csv"'
}
