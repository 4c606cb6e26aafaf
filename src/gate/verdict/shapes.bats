#!/usr/bin/env bats
# Spikes, tails and spreads: what is proven, and which statistic tells it.

load ../../cli/testing

# values FILE COUNT EXPRESSION: row i is the awk expression, in which u is a seeded draw from -1 to 1.
values() {
    awk -v count="$2" -v state="$(cksum <<<"$1$2" | cut -c1-6)" "BEGIN {
        for (i = 1; i <= count; i++) {
            state = state * 16807 % 2147483647
            u = 2 * state / 2147483647 - 1
            print ($3)
        }
    }" >"$1"
}

# suite FILE COUNT SIZE EXPRESSION: benchmarks s of SIZE values j each.
suite() {
    values "$1" $(($2 * $3)) "(s = int((i - 1) / $3)) \",\" ((j = (i - 1) % $3) < 0 ? 0 : $4)"
    { echo s,v && cat "$1"; } >"$1.csv"
}

lower() {
    gate_json baseline candidate --better lower "$@"
}

lower_suite() {
    gate_json baseline.csv candidate.csv -m v --slice-by s --overall false --better lower "$@"
}

@test "making the worst of five values far worse does not silence a failure" {
    numbers baseline 89 96 97 100 107
    for worst in 126 600; do
        numbers candidate 106 112 114 126 $worst
        lower
        assert_status 1
        assert_json '.checks[0] | .stat == "mean" and .change.low > 0.05'
    done
}

@test "one doubled benchmark of twenty fails, though its baseline has a spike" {
    suite baseline 20 8 '(s == 0 && j == 2 ? 460 : 100 + 2 * u)'
    suite candidate 20 8 '(s == 0 ? 2 : 1) * (100 + 2 * u)'
    for better in lower same; do
        lower_suite --better $better
        assert_status 1
        # Two sides of 8 with one value out of place: 16 of the 12,870 orders.
        assert_json '.checks[0] | .slice.s == "0" and .stat == "median"' \
            '.checks[0].p | near(2 * 16 / 12870; 1e-9)'
    done
}

@test "five values in a hundred that explode are named, with a bound of their own" {
    values baseline 100 '100 + u'
    values candidate 100 '(i % 20 ? 100 + u : 30000)'
    lower
    # All five fall on one side in under 1 of 32 splits, which proves less than 5%.
    assert_json '.checks[0] | .stat == "mean" and .status != "pass" and .status != "fail"' \
        '.checks[0].change | (.estimate | near(14.95; 0.01)) and .low < 0.04 and .high > 20'
}

@test "three zeros among thirty are no plain pass, whichever statistic is shown" {
    values candidate 30 '(i % 10 ? 1000 + 10 * u : 0)'
    for spike in 1000 1100; do
        values baseline 30 "(i == 5 ? $spike : 1000 + 10 * u)"
        gate_json baseline candidate --better higher
        assert_json '.checks[0] | .stat == "mean" and .status != "pass" and .change.estimate < -0.09'
    done
    assert_json '.checks[1] | .stat == "median" and .status == "pass"'
}

@test "a mean that fails beside a calm median has its own check, which is not counted twice" {
    values baseline 100 '(i % 25 ? 100 + u : 300)'
    values candidate 100 '(i % 5 ? 100 + u : 3000)'
    lower
    assert_status 1
    assert_json '[.checks[] | [.stat, .status]] == [["mean", "fail"], ["median", "pass"]]' \
        '.checks[0] | .change.low > 0.05 and .p_adjusted == .p' \
        '.checks[0] | (.message | test("the tail that grew")) and (.why | test("permutation"))'
}

@test "one far value that holds the mean up does not hide that the others halved" {
    values baseline 30 '1000 + 10 * u'
    values candidate 30 '(i == 4 ? 1000000 : 500 + 5 * u)'
    gate_json baseline candidate --better higher
    assert_status 1
    assert_json '.checks[0] | .stat == "median" and .change.high < -0.45'
}

@test "a mean that says no more than its median is not listed" {
    values baseline 100 '(i % 25 ? 100 + u : 300)'
    values candidate 100 '(i % 25 ? 100 + u : 410)'
    lower
    assert_json '[.checks[] | [.stat, .status]] == [["median", "pass"]]'
}

@test "an unsure check's interval holds zero if its estimate is past warn" {
    numbers baseline 96 99 102 105 106
    numbers candidate 101 207 211 212 217
    lower
    assert_status 1
    # t = 2.385 on 8 degrees of freedom: p = 0.022, which is under alpha / 2 but too much for a warning.
    numbers baseline 98 99 100 101 102
    numbers candidate 100.385 101.385 102.385 103.385 104.385
    lower --test t --fail 4%
    assert_json '.checks[0] | .status == "unsure" and .change.low < 0 and .change.low > -0.002'
}

@test "a wider spread about the same mean is called that" {
    values baseline 200 '100 + 3 * u'
    numbers candidate 88 112 95 105 82 118 99 101 91 109
    lower
    assert_json '.checks[] | select(.kind == "change") | .stat == "mean" and (.message | test("the spread grew"))'
    lower --fail 50%
    assert_json '.verdict == "pass"' '.notes | any(test("the spread grew"))'
    values candidate 200 '3 * (100 + 3 * u)'
    lower
    assert_json '.checks[0].message | test("spread") | not'
}

@test "a baseline shows the same statistic whatever the candidate" {
    for spike in 100 400; do
        values baseline 10 "(i == 3 ? $spike : 100 + 9 * u)"
        for candidate in '100 + 9 * u' '(i % 4 ? 80 + u : 900)' '200 + 2 * u' 0; do
            values candidate 10 "$candidate"
            lower --fail 5000%
            json '.checks[0] | [.stat, .baseline.value]' | tr -d '\n' && echo
        done | sort -u >shown
        assert_equal "$(grep -c "$( ((spike == 100)) && echo mean || echo median)" shown)" 1
        assert_equal "$(grep -c . shown)" 1
    done
}

@test "a pinned KS that the median does not bear out shows no interval, and says why" {
    values baseline 400 '100 + 50 * u'
    values candidate 400 '95 + 5 * u'
    lower --test ks
    assert_status 1
    assert_json '.checks[0] | .change.low == null and (.message | test("another part"))'
}

@test "a benchmark that is quiet by chance among noisy ones proves less" {
    suite baseline 20 5 '(s ? 100 + 20 * u : 99 + j / 2)'
    suite candidate 20 5 '(s ? 100 + 20 * u : 103 + j / 2)'
    lower_suite --fail 0
    assert_status 0
    assert_json '.checks[] | select(.slice.s == "0") | .p < 0.0001 and .p_adjusted > 0.05'
}

@test "benchmarks too quiet to need their share of alpha leave it to a noisy one" {
    suite baseline 20 5 '(s ? 100 + u / 10 : 90 + 5 * j)'
    suite candidate 20 5 '(s ? 100 + u / 10 : 105 + 5 * j)'
    # t is about 3 on 8 degrees of freedom: a p of 0.02, where an equal share is 0.002.
    lower_suite
    assert_status 3
}
