#!/usr/bin/env bats

load ../scores/testing

# check_gap LIMIT [OPTION...]: the gap in x between the groups g of new.csv.
check_gap() {
    metric "column: x, max_gap: {by: g, limit: $1}"
    gate_json check -p policy.yaml new.csv "${@:2}"
}

@test "a gap names the highest group and the lowest" {
    tally new.csv g,x 90 a,1 10 a,0 80 b,1 20 b,0 50 c,1 50 c,0
    check_gap 5pp
    assert_status 1
    assert_json '.checks[0] | .kind == "gap" and .threshold.source == "policy.yaml:2"' \
        '.checks[0].change | (.estimate | near(0.4; 1e-12)) and .low > 0.05 and .high > 0.4'
    assert_output "between 'a' (90%, n = 100) and 'c' (50%, n = 100)"
    check_gap 60pp
    assert_json '.checks[0].status == "pass"'
}

@test "the p of a gap allows for every pair" {
    tally new.csv g,x 90 a,1 10 a,0 70 b,1 30 b,0
    check_gap 0
    local two
    two=$(json '.checks[0].p')
    tally new.csv g,x 90 a,1 10 a,0 70 b,1 30 b,0 80 c,1 20 c,0 80 d,1 20 d,0
    check_gap 0
    assert_json ".checks[0].p | near(6 * $two; 1e-9)"
}

@test "a gap within noise is unsure, and fails as observed" {
    tally new.csv g,x 18 a,1 2 a,0 15 b,1 5 b,0
    check_gap 5pp
    assert_status 0
    assert_output 'is not ruled out'
    check_gap 5pp --judge observed
    assert_status 1
    check_gap 15pp --judge observed
    assert_status 0
}

@test "a percentage is of the higher group" {
    tally new.csv g,x 500 a,1 500 a,0 300 b,1 700 b,0
    check_gap 25%
    assert_status 1
    assert_json '.checks[0].change | .relative and (.estimate | near(0.4; 1e-12))'
    check_gap 25pp
    assert_status 0
}

@test "a tiny group is named, and fails nothing" {
    tally new.csv g,x 900 a,1 100 a,0 900 b,1 100 b,0 2 rare,0
    check_gap 5pp
    assert_status 3
    assert_output "leaves out 'rare' (0%, n = 2)"
    assert_json '.checks[1] | .status == "pass" and .change.estimate == 0'
}

@test "a small extreme group does not hide a gap between large ones" {
    tally new.csv g,x 950 a,1 50 a,0 800 b,1 200 b,0 4 c,1 2 c,0
    check_gap 5pp
    assert_status 1
    assert_output "and 'c' (66.67%, n = 6), and is clearest between 'a' (95%, n = 1000) and 'b'"
}

@test "a gap in a score reports the groups where it is undefined" {
    tally new.csv g,y,p 95 a,1,1 5 a,1,0 50 b,1,1 50 b,1,0 30 c,0,0
    check_score 'recall, max_gap: {by: g, limit: 10pp}'
    assert_status 1
    assert_json '.checks[0] | .test == "bootstrap" and (.change.estimate | near(0.45; 1e-12))'
    assert_output "leaves out 'c' (undefined, n = 30)"
}

@test "a gap follows the pinned statistic" {
    tally new.csv g,x 20 a,10 20 b,10 5 b,1000
    check_gap 1 --judge observed --stat median
    assert_status 0
    check_gap 1 --judge observed
    assert_json '.checks[0].change.estimate | near(198; 1e-12)'
}

@test "a gap that cannot be judged never passes" {
    tally new.csv g,x 20 a,1
    check_gap 5pp
    assert_status 3
    assert_output "there is only 'a'"
    check_gap 5pp --slice-by g --overall false
    assert_refused "no gap can be judged"
    tally new.csv h,x 20 a,1
    check_gap 5pp
    assert_refused "max_gap needs the column 'g'"
    tally new.csv g,x 20 a,70 20 b,80
    check_gap 5pp
    assert_refused "write 'limit: 5'"
}

@test "a small group whose errors are low by luck proves no gap in RMSE" {
    # Five standard normal errors have squares that sum to 1 or less in 3.7% of samples (chi-square).
    errors() {
        awk -v scale="$1" 'BEGIN { print "group,label,prediction"
            for (i = 0; i < 200; i++) print "large,0," (i % 2 ? 0.2 : -1.4)
            split("0.1 0.3 0.4 0.5 0.7", small); for (i = 1; i <= 5; i++) print "small,0," scale * small[i] }'
    }
    echo 'metrics: {e: {score: rmse, label: label, prediction: prediction, max_gap: {by: group, limit: 0}}}' >p.yaml
    errors 1 >lucky.csv
    gate_json check lucky.csv -p p.yaml
    assert_json '.checks[0] | .kind == "gap" and .p > 0.05'
    errors 0.2 >low.csv
    gate check low.csv -p p.yaml
    assert_status 1
}
