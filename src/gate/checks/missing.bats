#!/usr/bin/env bats
# What was not compared never counts as passed.

load ../../cli/testing

# suite FILE NAME=TIME...: Go's output, with eight runs of each benchmark, within 1% of its time.
suite() {
    local entry
    for entry in "${@:2}"; do
        awk -v name="${entry%=*}" -v time="${entry##*=}" 'BEGIN {
            for (i = 0; i < 8; i++) print "Benchmark" name, 1000, time * (1 + i / 800), "ns/op" }'
    done >"$1"
}

@test "a new slice is counted as not compared in every report" {
    suite old Hash=100
    suite new Hash=100 Sort=100
    local format
    for format in text markdown junit github html; do
        gate old new --format "$format"
        assert_status 0
        assert_output "1 not compared, 1 passed (2 checks)"
    done
    gate_json old new
    assert_json '.counts | .skipped == 1 and .pass == 1'
}

@test "what a key lets through is still no pass" {
    suite old Hash=100 Sort=100
    suite new Hash=100
    gate old new -q --missing-slice pass
    assert_equal "$output" "PASS: 1 not compared, 1 passed (2 checks)"
    echo first >prompt
    gate record new -o recorded --depends prompt
    echo second >prompt
    gate recorded new -q --stale pass
    assert_equal "$output" "PASS: 1 not compared, 1 passed (2 checks)"
}

@test "new cases, and a slice with no value on either side, are counted as not compared" {
    numbers old id,part,time {1..6},a,100 7,b,NA
    numbers new id,part,time {1..6},a,100 7,b,NA 8,a,900
    gate_json old new --pair-by id --slice-by part
    assert_json '[.checks[] | select(.status == "skipped") | [.why, .slice.part]] ==
        [["new cases", null], ["no values", "b"]]'
}

@test "rows of neither side warn, unless the sides are named" {
    numbers both build,time old,10{0..5} new,10{0..5} ,900
    gate both --split-by build
    assert_status 3
    gate both --split-by build=old,new
    assert_status 0
}

@test "a run that was cut short warns on either side, and in a baseline recorded from it" {
    gate run -n 12 -o whole 'echo 2'
    head -n 7 whole >part
    gate record part -o recorded
    local sides
    for sides in "whole part" "part whole" "recorded whole"; do
        # shellcheck disable=SC2086 # These are two words.
        gate $sides
        assert_status 3
        assert_output "part has only 7 of its 12 runs"
    done
    gate whole part -q --missing-slice pass
    assert_equal "$output" "PASS: 1 not compared, 1 passed (2 checks)"
}

@test "a renamed benchmark's warning names the flag that joins the two" {
    suite old Hash=100 Parse/size=1=100
    suite new Hash=100 Decode/n=1=200
    gate record old -o recorded
    echo 'rename: {Parse/size=1: Decode/n=1}' >policy.yaml
    local baseline
    for baseline in old recorded; do
        gate_json "$baseline" new
        assert_status 3
        assert_output "--rename 'Parse/size=1=Decode/n=1'"
        gate_json "$baseline" new --rename Parse/size=1=Decode/n=1
        assert_json '[.checks[] | [.slice.benchmark, .status]] == [["Decode/n=1", "fail"], ["Hash", "pass"]]'
        gate "$baseline" new -p policy.yaml -q
        assert_output "FAIL: 1 failed, 1 passed (2 checks)"
    done
    gate new new -p policy.yaml
    assert_status 0
}

@test "rename takes a prefix, and never pools two benchmarks" {
    suite old Hash/1=100 Hash/2=200 Sort=100
    suite new Digest/1=100 Digest/2=400 Sort=100
    gate old new --rename 'Hash/*=Digest/*' -q
    assert_output "FAIL: 1 failed, 2 passed (3 checks)"
    gate old new --rename Hash/1=Sort
    assert_refused "would give two" "'Sort'"
    gate old new --rename Hash/1
    assert_refused "OLD=NEW"
}
