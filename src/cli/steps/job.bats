#!/usr/bin/env bats
# shellcheck disable=SC2016 # Inner shells expand $STOCHGATE.

load ../testing

@test "a slow, large input shows progress on a terminal only" {
    numbers old 98 99 100 101 102
    local pipeline='{ seq 400000; sleep 1; seq 1500000; } | "$STOCHGATE" old - --test t'
    on_terminal "$pipeline"
    assert_output $'\r\e[Kreading: '
    run bash -c "$pipeline"
    assert_status 1
    refute_output "reading: "
}

@test "the number of threads changes no report" {
    local example=$TESTDATA/examples/latency
    gate_json "$example/baseline.csv" "$example/candidate.csv" --slice-by region --threads 1
    assert_status 1
    local first=$output
    gate_json "$example/baseline.csv" "$example/candidate.csv" --slice-by region --threads 4
    assert_equal "$output" "$first"
}
