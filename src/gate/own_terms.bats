#!/usr/bin/env bats
# A slice's own tolerance, or `ignore`, holds inside all rows and the other slices too.

load ../cli/testing

# timings FILE MAIN SMALL: 1,100 rows of route=main and 60 of route=small, with an sd of 2% about
# those means. Every third row is on a phone.
timings() {
    awk -v main="$2" -v small="$3" 'BEGIN { print "route,device,ms"; state = 1
        for (i = 0; i < 1160; i++) {
            noise = -6
            for (j = 0; j < 12; j++) { state = state * 16807 % 2147483647; noise += state / 2147483647 }
            printf "%s,%s,%.3f\n", i < 60 ? "small" : "main", i % 3 ? "desk" : "phone",
                (i < 60 ? small : main) * (1 + 0.02 * noise) } }' >"$1"
}

# policy ITEMS [SETTINGS]
policy() {
    echo "{slice_by: [route, device], slices: [$1], metrics: {ms: {better: lower, ${2-}}}}" >p.yaml
}

WIDER='{where: {route: small}, fail: 30%, warn: 20%}'
ALL_ROWS='.checks[] | select(.kind == "change" and .slice == {})'

setup() {
    common_setup
    timings old.csv 100 100
}

@test "a rise within a slice's own tolerance does not come back as the tail of other checks" {
    timings new.csv 100 112
    policy '{where: {route: small}, min_samples: 5}' 'fail: 5%'
    gate_json old.csv new.csv -p p.yaml
    assert_json '.checks | any(.kind == "envelope" and .slice == {})'
    for item in "$WIDER" '{where: {route: small}, fail: 40}' \
        '{where: {route: small}, fail: off, warn: off}'; do
        policy "$item"
        gate_json old.csv new.csv -p p.yaml
        assert_status 0
        assert_json "$ALL_ROWS | .candidate.n == 1100" '.notes | any(contains("wider tolerance"))'
    done
}

@test "the slice still fails past its own tolerance, and the other rows past theirs" {
    policy "$WIDER"
    timings new.csv 100 140
    gate_json old.csv new.csv -p p.yaml
    assert_json '[.checks[] | select(.status == "fail") | .slice] == [{route: "small"}]'
    timings new.csv 107 100
    gate_json old.csv new.csv -p p.yaml
    assert_json "$ALL_ROWS | .status == \"fail\""
}

@test "a narrower tolerance leaves the rows in, and so does a flag that overrides a wider one" {
    policy '{where: {route: small}, fail: 1}'
    gate_json old.csv old.csv -p p.yaml
    assert_json "$ALL_ROWS | .candidate.n == 1160"
    policy "$WIDER"
    gate_json old.csv old.csv -p p.yaml --fail 5% --warn 2%
    assert_json "$ALL_ROWS | .candidate.n == 1160"
}

@test "a limit on all rows counts tolerated rows, but not ignored ones" {
    timings new.csv 100 115
    policy '{where: {route: small}, fail: 30%, warn: 20%, max: off}' 'max: 100.5'
    gate_json old.csv new.csv -p p.yaml
    assert_json '.checks | any(.kind == "limit" and .slice == {} and .status == "fail")'
    timings new.csv 100 900
    echo 'small,desk,' >>new.csv
    policy '{where: {route: small}, ignore: true}' 'max: 100.5'
    gate old.csv new.csv -p p.yaml
    assert_status 0
    gate check new.csv -p p.yaml
    assert_status 0
}

@test "where two slices with their own tolerances cross, each keeps its rows" {
    policy "$WIDER, {where: {device: phone}, fail: 8%}"
    gate_json old.csv old.csv -p p.yaml
    assert_json '.checks[] | select(.slice == {device: "phone"}) | .candidate.n == 387' \
        '.checks[] | select(.slice == {route: "small"}) | .candidate.n == 60'
}

@test "if every slice has a wider tolerance, all rows is judged at the widest" {
    policy "$WIDER, {where: {route: main}, fail: 10%}"
    gate_json old.csv old.csv -p p.yaml
    assert_json "$ALL_ROWS | .candidate.n == 1160 and .threshold.fail == \"30%\""
}
