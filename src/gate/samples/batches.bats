#!/usr/bin/env bats
# Values whose neighbours are alike.

load ../../cli/testing

# series SEED COUNT CORRELATION EXPRESSION: row i is the awk expression, in which x is a seeded
# autoregression with an sd of about 1.
series() {
    awk -v state="$1" -v count="$2" -v r="$3" "BEGIN {
        for (i = -50; i <= count; i++) {
            state = state * 16807 % 2147483647
            x = r * x + sqrt(12 * (1 - r * r)) * (state / 2147483647 - 0.5)
            if (i > 0) print ($4)
        }
    }"
}

lower() {
    gate_json baseline candidate --better lower "$@"
}

assert_batches() {
    assert_json "any(.checks[]; .why | test(\"batches of $1\"))"
}

refute_batches() {
    assert_json 'all(.checks[]; .why | test("batches") | not)'
}

# Two stretches of one slow drift, which differ by 8%.
drift() {
    series 1 600 0.97 '100 + 10 * x' >baseline
    series 2 600 0.97 '100 + 10 * x' >candidate
    local means
    means=$(awk 'NR == FNR { b += $1; next } { c += $1 } END { print 1.08 * b / c }' baseline candidate)
    series 2 600 0.97 "$means * (100 + 10 * x)" >candidate
}

@test "drift is no regression, the report says why, and a key turns that off" {
    drift
    lower
    assert_status 0
    assert_batches
    assert_json '.notes | any(test("batches: false"))' '.checks[0].baseline.n == 600'
    lower --batches false
    assert_status 1
    echo 'metrics: {value: {batches: false}}' >policy.yaml
    lower -p policy.yaml
    assert_status 1
    assert_json '.notes | any(test("alike")) | not'
}

@test "a recorded baseline keeps its order" {
    drift
    "$STOCHGATE" record baseline -o recorded.json
    gate_json recorded.json candidate --better lower
    assert_status 0
    assert_batches
}

@test "a doubling fails in batches too, and the statistic is that of all the values" {
    series 1 30 0.9 '100 + 5 * x' >baseline
    series 2 30 0.9 '200 + 10 * x' >candidate
    lower
    assert_status 1
    assert_batches '(8|10)'
    assert_json '.checks[0].baseline | .value == .mean'
}

@test "the larger side has more batches, not longer ones" {
    series 1 160 0.5 'exp(x)' >baseline
    cat baseline baseline baseline baseline >candidate
    # The candidate's batches are then copies of the baseline's.
    lower --stat p80 --fail 0
    assert_batches
    assert_json '.checks[0].statistic | . * . < 1e-12'
}

@test "sorted files are not taken for drift" {
    series 1 200 0 '100 + 10 * x' | sort -n >baseline
    series 2 200 0 '110 + 10 * x' | sort -n >candidate
    lower
    assert_status 1
    refute_batches
}

@test "rows that are grouped by slice are not taken for drift" {
    { echo route,ms && series 1 400 0 'int((i - 1) / 100) "," 100 + 20 * int((i - 1) / 100) + x'; } >baseline
    { echo route,ms && series 3 400 0 'int((i - 1) / 100) "," 110 + 22 * int((i - 1) / 100) + x'; } >candidate
    lower -m ms --slice-by route
    assert_json '.checks[] | select(.slice == {}) | .status == "fail" and (.why | test("batches") | not)'
}

@test "a regression that fills a tenth of a load test fails" {
    for correlation in 0 0.3; do
        series 1 5000 $correlation '100 + 10 * x' >baseline
        series 2 5000 $correlation '(i > 2000 && i <= 2500 ? 3 : 1) * (100 + 10 * x)' >candidate
        lower
        assert_status 1
    done
    assert_batches
}

@test "a short burst in a candidate is not blamed on an independent baseline" {
    series 1 2000 0 '100 + 10 * x' >baseline
    series 2 2000 0 '(i > 900 && i <= 1000 ? 3 : 1) * (100 + 10 * x)' >candidate
    lower
    assert_status 1
    refute_batches
}

@test "one slow spell is no tail, but a tail in every batch is" {
    series 1 3000 0.9 '100 + x' >baseline
    series 2 3000 0.9 '(i > 900 && i <= 930 ? 120 : 100) + x' >candidate
    lower
    assert_status 0
    series 2 3000 0.9 '(i % 30 ? 100 : 120) + x' >candidate
    lower
    assert_json '.checks[0] | .kind == "envelope" and .status == "warn"'
}

@test "a pinned test, a rate and a far quantile are not batched, and a note says so" {
    drift
    for pinned in --test=t --stat=p99.9; do
        lower $pinned
        refute_batches
        assert_json '.notes | any(test("likelier than alpha"))'
    done
    series 1 600 0.9 '(x > 0)' >baseline
    series 2 600 0.9 '(x > 0)' >candidate
    lower
    refute_batches
}
