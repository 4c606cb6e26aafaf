#!/usr/bin/env bats
# Verdicts on small inputs whose right answer is known.

load ../cli/testing

# normal COUNT MEAN SD: the evenly spaced quantiles of a nearly normal distribution (Tukey's
# lambda 0.14), in a scrambled order: a sample with no luck in it.
normal() {
    awk -v n="$1" -v mean="$2" -v sd="$3" 'BEGIN {
        for (i = 0; i < n; i++) {
            p = (i * 7919 % n + 0.5) / n
            printf "%.6f\n", mean + sd * 4.91 * (p ^ 0.14 - (1 - p) ^ 0.14)
        }
    }'
}

# lognormal COUNT MU SIGMA
lognormal() {
    normal "$@" | awk '{ printf "%.6f\n", exp($1) }'
}

# prefixed TEXT: puts the text and a comma before each line.
prefixed() {
    sed "s/^/$1,/"
}

# table FILE HEADER: writes the header, and then standard input.
table() {
    { echo "$2" && cat; } >"$1"
}

# cases FIRST LAST VALUE: a row for each of those ids.
cases() {
    seq "$1" "$2" | sed "s/\$/,$3/"
}

lower() {
    gate_json baseline candidate --better lower "$@"
}

higher() {
    gate_json baseline candidate --better higher "$@"
}

@test "a regression exits 1, and its mirror image is an improvement" {
    numbers baseline 98 99 100 101 102
    numbers candidate 148 149 150 151 152
    lower
    assert_status 1
    assert_json '.checks[0].change.estimate | near(0.5; 0.001)' '.checks[0].change.low > 0.05'
    higher
    assert_status 0
    assert_json '.checks[0].status == "improved"'
}

@test "with no direction a change either way fails, and the report names --better" {
    numbers baseline 148 149 150 151 152
    numbers candidate 98 99 100 101 102
    gate baseline candidate
    assert_status 1
    assert_output "fell" "--better"
    refute_output "regress"
}

@test "normal, skewed and Pareto samples pick t, the bootstrap and KS" {
    normal 200 100 10 >t
    lognormal 200 0 0.3 >bootstrap
    seq 200 | awk '{ print (($1 * 7919 % 200 + 0.5) / 200) ^ (-1 / 1.5) }' >ks
    for method in t bootstrap ks; do
        awk '{ print 1.5 * $1 }' "$method" >slower
        gate_json "$method" slower --better lower
        assert_status 1
        assert_json ".checks[0].test == \"$method\"" '.checks[0].change.estimate | near(0.5; 0.001)'
        gate_json "$method" "$method" --better lower
        assert_status 0
    done
}

@test "--fail 0 --better same --test t is the textbook Welch test" {
    numbers baseline 1 2 3 4 5
    numbers candidate 3 4 5 6 7
    gate_json baseline candidate --fail 0 --better same --test t
    # t = 2 on 8 degrees of freedom.
    assert_json '.checks[0].statistic | near(2; 1e-12)' '.checks[0].p | near(0.08051624; 1e-6)'
}

@test "constant data give a verdict, never NaN" {
    repeated 6 1 >baseline
    repeated 6 2 >candidate
    lower
    assert_status 1
    assert_json '.checks[0].change.estimate == 1' '.checks[0].p == 2 / 4096'
    gate baseline baseline
    assert_status 0
    refute_output nan NaN
}

@test "a zero baseline shows its change in absolute units" {
    repeated 6 0 >baseline
    for value in 1 3; do
        repeated 6 "$value" >candidate
        lower
        assert_status 1
        assert_json ".checks[0].change | .relative == false and .estimate == $value"
    done
    gate_json baseline baseline
    assert_json '.checks[0].status == "pass"'
}

@test "a negative baseline moves by a share of its size" {
    normal 30 -100 1 >baseline
    normal 30 -110 1 >candidate
    higher
    assert_status 1
    assert_json '.checks[0].change | .relative and (.estimate | near(-0.1; 1e-6))'
    higher --fail 12%
    assert_status 3
}

@test "five noisy values do not hide a slice that is 20 times slower" {
    for slice in $(seq 50); do
        normal 5 100 30 | prefixed "s$slice"
    done | table baseline slice,time
    awk -F, -v OFS=, '$1 == "s7" { $2 *= 20 } 1' baseline >candidate
    lower --slice-by slice
    assert_status 1
    assert_json '[.checks[] | select(.status == "fail") | .slice.slice] | index("s7") != null'
}

@test "one value a side is too few, unless it is judged as observed" {
    numbers baseline 100
    numbers candidate 150
    lower
    assert_status 3
    assert_json '.checks[0].message | test("too few.*at least 5")'
    lower --judge observed
    assert_status 1
    lower --too-few pass
    assert_status 0
    assert_json '.checks[0].status == "unsure"'
}

@test "a large offset costs the sd no digits" {
    numbers baseline 999999999999 1000000000000 1000000000001
    gate_json baseline baseline
    assert_json '.checks[0].baseline.sd == 1'
}

@test "a p-value that underflows is still a failure" {
    seq 10000 >baseline
    seq 100001 110000 >candidate
    for method in auto t bootstrap ks; do
        lower --test "$method"
        assert_status 1
        assert_json '.checks[0].p < 1e-100'
    done
}

@test "a list of amounts means the larger, so a count may flip by one" {
    repeated 10 9 >baseline
    repeated 10 10 >candidate
    lower --fail '[5%, 1]'
    assert_json '.verdict != "fail"'
    lower --fail 5%
    assert_status 1
}

@test "ten of fifty values getting far worse fails on the mean" {
    normal 50 100 3 >baseline
    awk '{ print NR <= 10 ? 10 * $1 : $1 }' baseline >candidate
    lower
    assert_status 1
    assert_json '.checks[0] | .test == "ks" and .stat == "mean" and .change.low > 0.05'
}

@test "an improvement that narrows the spread passes, though plain KS fires" {
    lognormal 1000 0 1 >baseline
    lognormal 1000 -0.1 0.6 >candidate
    lower
    assert_status 0
    lower --test ks
    assert_status 1
}

@test "log text among numbers is refused with its line" {
    numbers baseline 1 2 3
    numbers candidate 1 2 "10INFO start" 3
    lower
    assert_refused "candidate:3"
}

@test "a slice's tolerance of zero is a value, and the check names its line" {
    { normal 50 100 0.1 | prefixed a && normal 50 100 0.1 | prefixed b; } | table baseline zone,time
    awk -F, -v OFS=, 'NR > 1 { $2 *= 1.02 } 1' baseline >candidate
    printf '%s\n' 'fail: 5%' 'slice_by: zone' 'slices:' '  - where: {zone: b}' '    fail: 0' >policy.yaml
    lower -p policy.yaml
    assert_status 1
    assert_json '[.checks[] | select(.status != "pass") | [.slice.zone, .threshold.source]] == [["b", "policy.yaml:5"]]'
}

@test "a misspelt metric, slice column or slice is never a pass" {
    normal 10 1 0.1 | prefixed eu | table baseline region,auc_score
    cp baseline candidate
    lower -m AUC
    assert_refused "did you mean 'auc_score'"
    lower --slice-by regoin
    assert_refused "did you mean 'region'"
    echo 'slices: [{where: {region: eu}, fail: 1%}]' >policy.yaml
    lower -p policy.yaml
    assert_refused "policy.yaml:1" "add 'region' to slice_by"
    echo 'slices: [{where: {region: eu-1}, fail: 1%}]' >policy.yaml
    lower -p policy.yaml --slice-by region
    assert_status 3
    assert_json '.checks[0].message | test("no row is in it")'
    echo 'slices: [{where: {region: EU}, fail: 1%}]' >policy.yaml
    gate baseline candidate -p policy.yaml --slice-by region
    assert_output "'eu'?"
    refute_output "?."
}

@test "settings that cannot apply to the data are refused" {
    numbers baseline 1 0 3.7 90
    cp baseline candidate
    lower --stat rate
    assert_refused "baseline:3" "3.7"
    lower --min 95%
    assert_refused "min: 95'"
    lower --fail 2pp
    assert_refused "fail: 2'"
    lower --fail 3ms
    assert_refused "declares none"
}

@test "a slice that the candidate lacks warns, and a new one is listed" {
    { normal 9 100 1 | prefixed a && normal 9 100 1 | prefixed b; } | table baseline name,time
    { normal 9 100 1 | prefixed a && normal 9 100 1 | prefixed c; } | table candidate name,time
    lower --slice-by name
    assert_status 3
    assert_json '[.checks[] | select(.kind == "missing") | [.slice.name, .status]] == [["b", "warn"], ["c", "skipped"]]'
    lower --slice-by name --missing-slice pass
    assert_status 0
    lower --slice-by name --new-slice fail
    assert_status 1
}

@test "a gated metric that only the candidate lacks is a hard fail" {
    normal 9 100 1 | prefixed 7.5 | table baseline size,time
    normal 9 100 1 | table candidate time
    lower
    assert_status 1
    assert_json '.checks[0] | .metric == "size" and .kind == "missing"'
}

@test "with no metric or slice in common there is no verdict" {
    normal 9 100 1 | prefixed a | table baseline name,time
    normal 9 100 1 | prefixed b | table candidate name,latency
    lower
    assert_refused "nothing to compare"
    normal 9 100 1 | prefixed b | table candidate name,time
    lower --slice-by name --overall false
    assert_refused "nothing to compare"
}

@test "an unsure check says how many values would settle it, and they do" {
    normal 10 100 10 >baseline
    cp baseline candidate
    lower
    assert_status 0
    assert_json '.checks[0].status == "unsure"'
    needed=$(json '.checks[0].samples_needed')
    lower --unsure fail
    assert_status 1
    normal "$needed" 100 10 | tee baseline >candidate
    lower --unsure fail
    assert_status 0
}

@test "fail: off only warns" {
    numbers baseline 98 99 100 101 102
    numbers candidate 148 149 150 151 152
    lower --fail off
    assert_status 3
    assert_json '.checks[0].threshold.warn == "2.5%"'
}

@test "a check that only Holm spared says so, and comes first" {
    for slice in $(seq 20); do
        normal 20 100 10 | prefixed "s$slice"
    done | table baseline slice,time
    awk -F, -v OFS=, '$1 == "s9" { $2 += 8 } 1' baseline >candidate
    lower --slice-by slice --overall false --fail 0
    assert_status 0
    assert_json '.checks[0] | .slice.slice == "s9" and .p < 0.05 and .p_adjusted > 0.05' \
        '.checks[0].message | test("could be chance among 20 tests")'
}

runs() {
    local mean run=0
    for mean; do
        run=$((run + 1))
        normal 100 "$mean" 0.1 | prefixed "$run"
    done
}

@test "cluster_by counts runs, and without it the report suggests the key" {
    runs 95 100 105 | table baseline run,time
    runs 98 103 108 | table candidate run,time
    lower --cluster-by run --fail 0
    assert_json '.verdict != "fail"' '.checks[0] | .baseline.n == 3 and .candidate.n == 3'
    lower --fail 0
    assert_json '.notes | any(test("cluster_by: run"))'
}

@test "a cluster reduces to the pinned statistic" {
    printf '%s\n' a,1 a,2 a,90 b,1 b,4 b,90 | table baseline run,time
    gate_json baseline baseline --cluster-by run --stat median
    assert_json '.checks[0] | .stat == "median" and .baseline.mean == 3'
}

@test "warmup leaves out the first rows of each run" {
    for run in 1 2 3 4 5; do
        printf '%s\n' 900 "10$run" "10$run" | prefixed "$run"
    done | table baseline run,time
    gate_json baseline baseline --cluster-by run --warmup 1
    assert_json '.checks[0].baseline | .mean == 103 and .n == 5 and .rows == 10'
    gate_json baseline baseline --cluster-by run --warmup 3
    assert_status 3
}

@test "pairs find eight lost cases in any row order, and name them" {
    { cases 1 80 pass && cases 81 100 fail; } | table baseline id,passed
    { cases 1 72 pass && cases 73 100 fail; } | sort -r | table candidate id,passed
    higher --pair-by id --fail 0
    assert_status 1
    assert_json '.checks[0].p | near(2 / 256; 1e-9)' '.checks[0].examples[0].id == "73"'
    higher --fail 0
    assert_status 0
}

@test "a quarter of the cases collapsing fails" {
    normal 100 0.8 0.05 | awk '{ print NR "," $1 }' | table baseline id,score
    awk -F, -v OFS=, 'NR > 76 { $2 = 0.05 } 1' baseline >candidate
    higher --pair-by id
    assert_status 1
}

@test "cached repeats do not inflate n" {
    for _ in 1 2 3 4 5; do cases 1 10 1; done | table baseline id,passed
    for _ in 1 2 3 4 5; do cases 1 6 1 && cases 7 10 0; done | table candidate id,passed
    higher --pair-by id
    assert_json '.verdict != "fail"' '.checks[0].candidate.n == 10'
}

@test "cases lost from the candidate warn, and ids may be composite" {
    { cases 1 20 0.5 | prefixed x && cases 1 20 0.7 | prefixed y; } | table baseline set,id,score
    { cases 1 20 0.5 | prefixed x && cases 4 21 0.7 | prefixed y; } | table candidate set,id,score
    higher --pair-by set,id
    assert_status 3
    assert_json '.checks[0] | .violations == 3 and .examples[0].id == "y/1"' \
        '.checks[1].pairing == {matched: 37, baseline_only: 3, candidate_only: 1}'
}

@test "ids in passages are paired and then clustered; ids in every run leave the runs" {
    for passage in 1 2 3 4 5 6; do
        cases "${passage}1" "${passage}4" "0.$passage" | prefixed "$passage"
    done | table baseline passage,id,score
    gate_json baseline baseline --pair-by id --cluster-by passage
    assert_json '.checks[0] | .baseline.n == 6 and .pairing.matched == 24'
    for run in 1 2 3; do cases 1 30 "0.$run" | prefixed "$run"; done | table baseline run,id,score
    gate_json baseline baseline --pair-by id --cluster-by run
    assert_json '.checks[0] | .baseline.n == 3 and .change.high > 0.5'
}

@test "errors that raise the score are shown" {
    { cases 1 80 1 && cases 81 100 0; } | table baseline id,passed
    { cases 1 80 1 && cases 81 90 0 && cases 91 100 null; } | table candidate id,passed
    higher
    assert_status 3
    assert_json '.checks[0] | .kind == "missing" and .candidate.missing == 10'
    gate_json check candidate --min 85%
    assert_status 3
}

@test "missing values that both sides have warn only when provably more" {
    { cases 1 95 2.5 && cases 96 100 NA; } | table baseline id,time
    { cases 1 93 2.5 && cases 94 100 NA; } | table candidate id,time
    lower
    assert_status 0
    { cases 1 70 2.5 && cases 71 100 NA; } | table candidate id,time
    lower
    assert_status 3
}

@test "a regression in the tail alone is the envelope's, and fails with stat: p99" {
    lognormal 1000 0 0.25 | sort -n >baseline
    awk '{ print (NR > 980 ? 10 * $1 : $1) }' baseline >candidate
    lower --stat median
    assert_status 3
    assert_json '.checks[0].kind == "envelope"'
    lower --stat median --envelope fail
    assert_status 1
    lower
    assert_json '.verdict != "pass"'
    lower --stat p99
    assert_status 1
}

@test "a quantile that the sample is too small for is no silent pass" {
    normal 100 100 1 >baseline
    normal 100 900 1 >candidate
    lower --stat p99
    assert_json '.verdict != "pass"'
    gate_json check baseline --stat p99 --max 200
    assert_json '.checks[0].change.high == null'
}

@test "twenty passes of twenty still have an interval" {
    repeated 20 true >baseline
    cp baseline candidate
    higher
    assert_status 0
    assert_json '.checks[0].change | .low < -0.1 and .high > 0.1'
}

@test "stat: sd sees a wider spread about the same mean" {
    normal 100 100 2 >baseline
    normal 100 100 4 >candidate
    lower --stat sd
    assert_status 1
    assert_json '.checks[0].change.estimate | near(1; 1e-5)'
}

@test "max_distance limits the KS distance itself" {
    seq 100 >baseline
    seq 21 120 >candidate
    gate_json baseline candidate --fail 90% --max-distance 0.15
    assert_status 1
    assert_json '.checks[0] | .stat == "distance" and (.statistic | near(0.2; 1e-12))'
    gate_json baseline candidate --fail 90% --max-distance 0.2
    assert_status 0
}

@test "a limit is literal, says when its breach is within noise, and can ask for proof" {
    { repeated 18 1 && repeated 2 0; } >candidate
    gate_json check candidate --min 95%
    assert_status 1
    assert_json '.checks[0].message | test("within noise")'
    gate_json check candidate --min 95% --judge proven
    assert_status 0
    assert_json '.checks[0].status == "unsure"'
    gate_json check candidate --min 90%
    assert_status 0
    gate check candidate
    assert_refused "nothing to check"
}

@test "a different mix of slices gets a note" {
    { normal 80 10 1 | prefixed fast && normal 20 100 1 | prefixed slow; } | table baseline kind,time
    { normal 20 10 1 | prefixed fast && normal 80 100 1 | prefixed slow; } | table candidate kind,time
    lower --slice-by kind
    assert_json '.notes | any(test("mix of kind"))'
    gate_json baseline baseline --slice-by kind
    assert_json '.notes | any(test("mix of kind")) | not'
}

@test "each of thousands of slices keeps its own check, on any number of threads" {
    awk 'BEGIN { print "route,ms"
                 for (i = 0; i < 60000; i++) print "r" i % 3000 "," 1000 * (i % 3000 + 1) + int(i / 3000) }' >rows.csv
    local threads
    for threads in 1 3; do
        "$STOCHGATE" rows.csv rows.csv --slice-by route --overall false --test t --threads $threads \
            --format json >"$threads.json"
    done
    cmp 1.json 3.json
    jq -e '[.checks[] | .candidate.mean - 1000 * (.slice.route[1:] | tonumber + 1)]
           | length == 3000 and unique == [9.5]' 1.json
}

@test "a rate of 100% with no direction is unsure of a fall, not of a rise" {
    repeated 8 true >passed.txt
    gate_json passed.txt passed.txt
    [[ $(jq -r '.checks[0].message' <<<"$output") == *"a fall of up to "* ]]
}
