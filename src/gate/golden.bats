#!/usr/bin/env bats
# Golden sets and rates: `cases`, `repeats`, rare failures, and too few cases for an exact test.

load ../cli/testing

PAIRED=(--metric passed --better higher --pair-by id)

# golden FILE COUNT:REPEATS...: that many cases with those outcomes, as in 55:11111 5:00000.
golden() {
    printf '%s\n' "${@:2}" | awk -F: 'BEGIN { print "id,passed" }
        { for (i = 0; i < $1; i++) { id++
            for (j = 1; j <= length($2); j++) print "c" id "," substr($2, j, 1) } }' >"$1"
}

# outcomes FILE ROWS FAILURES
outcomes() {
    awk -v rows="$2" -v failures="$3" \
        'BEGIN { print "ok"; for (i = 0; i < rows; i++) print (i >= failures) }' >"$1"
}

@test "5 of 60 cases that break are unsure as a sample, and the sentence names the key" {
    golden old.csv 60:11111
    golden new.csv 55:11111 5:00000
    gate_json old.csv new.csv "${PAIRED[@]}" --fail 2pp
    assert_json '.checks[0] | .status == "unsure" and (.message | contains("cases: fixed"))'
    gate_json old.csv new.csv "${PAIRED[@]}" --fail 2pp --cases sampled
    assert_json '.checks[0].message | contains("cases: fixed") | not'
}

@test "as fixed cases they fail, against samples or a recorded baseline" {
    golden old.csv 60:11111
    golden new.csv 55:11111 5:00000
    echo '{pair_by: id, cases: fixed, metrics: {passed: {better: higher, fail: 2pp}}}' >policy.yaml
    "$STOCHGATE" record old.csv -p policy.yaml -o old.json -q
    for baseline in old.csv old.json; do
        gate_json "$baseline" new.csv -p policy.yaml
        assert_status 1
        # By hand: the excess is 5 - 60 * 0.02, and its variance (5 * 0.98^2 + 55 * 0.02^2) / 9.
        assert_json '.checks[0].statistic | near(-3.8 / (4.824 / 9 | sqrt); 1e-9)' \
            '.checks[0] | .change.high < -0.02 and .candidate.n == 300 and .pairing.matched == 60'
    done
}

@test "fixed cases that all agree pass, with an interval that is not empty" {
    golden old.csv 60:11111
    gate_json old.csv old.csv "${PAIRED[@]}" --fail 2pp --cases fixed
    # Wilson's bound for no failure in 300, to first order: 1.96^2 / 300.
    assert_json '.checks[0].status == "pass"' '.checks[0].change.low | near(-0.0128; 0.01)'
}

@test "flaky fixed cases are no alarm, and the advice is in repeats" {
    golden old.csv 17:1111 3:1100
    golden new.csv 17:1111 3:1000
    gate_json old.csv new.csv "${PAIRED[@]}" --fail 2pp --cases fixed
    assert_status 0
    assert_json '.checks[0].message | test("four times as many repeats")'
    gate_json old.csv new.csv "${PAIRED[@]}" --fail 12pp --cases fixed
    assert_json '.checks[0].message | test("about [0-9]+ repeats of each case")'
}

@test "one fixed case can be judged by its repeats, and scores as well as outcomes" {
    golden old.csv 1:111111111111
    golden new.csv 1:000000000000
    gate old.csv new.csv "${PAIRED[@]}" --cases fixed
    assert_status 1
    golden old.csv 20:89898
    golden new.csv 17:89898 3:12121
    gate old.csv new.csv "${PAIRED[@]}" --fail 2%
    assert_status 0
    gate old.csv new.csv "${PAIRED[@]}" --fail 2% --cases fixed
    assert_status 1
}

@test "fixed cases with no repeats are taken as a sample, and a note says what to do" {
    golden old.csv 60:1
    golden new.csv 57:1 3:0
    gate_json old.csv new.csv "${PAIRED[@]}" --fail 2pp --cases fixed
    assert_json '.checks[0] | .status == "unsure" and .test == "exact"' \
        '.notes | any(contains("judge: observed"))'
    gate_json old.csv new.csv "${PAIRED[@]}" --cases fixed --stat median
    assert_json '.notes | any(contains("does not apply to passed"))'
}

@test "repeats: all sees cases turn flaky while the mean holds, and any sees the reverse" {
    golden steady.csv 30:1111 10:0000
    golden flaky.csv 40:1110
    gate_json steady.csv flaky.csv "${PAIRED[@]}"
    assert_json '.verdict == "pass"' '.checks[0].change.estimate == 0'
    for cases in sampled fixed; do
        gate_json steady.csv flaky.csv "${PAIRED[@]}" --repeats all --cases "$cases"
        assert_status 1
        assert_json '.checks[0] | [.baseline.value, .candidate.value] == [0.75, 0]' \
            '.checks[0].candidate | .n == 40 and .rows == 160'
        gate_json flaky.csv steady.csv "${PAIRED[@]}" --repeats any --cases "$cases"
        assert_status 1
        assert_json '.checks[0] | [.baseline.value, .candidate.value] == [1, 0.75]'
    done
}

@test "repeats: all reads promptfoo's repeats, and leaves its other scores averaged" {
    for side in old new; do
        jq --arg side "$side" '.results.results[0] as $row | .results.results = [range(40) as $id |
            range(4) as $repeat | $row | .vars = {id: $id} | .testCase.vars = .vars | .testIdx = $id |
            .success = (if $side == "old" then $id < 30 else $repeat > 0 end) | .score = 0.5 |
            .namedScores = {} | .failureReason = 0 | del(.error)]' \
            "$TESTDATA/tools/promptfoo/old.json" >"$side.json"
    done
    gate_json old.json new.json --repeats all
    assert_status 1
    assert_json '.checks[0] | [.metric, .baseline.value, .candidate.value] == ["success", 0.75, 0]' \
        '.notes | any(test("score is not.*averaged"))'
}

@test "more repeats on one side do not make all of them look worse" {
    golden old.csv 20:11 20:10
    golden new.csv 40:1110
    gate_json old.csv new.csv "${PAIRED[@]}" --repeats all
    assert_status 0
    # Three of the six pairs among 1, 1, 1 and 0 are both 1.
    assert_json '.checks[0] | [.baseline.value, .candidate.value] == [0.5, 0.5]' \
        '.notes | any(contains("more repeats on one side"))'
}

@test "a limit goes by repeats, also in clusters, and by fixed cases where it is proven" {
    golden new.csv 30:1111 10:1110
    gate check new.csv --metric passed --pair-by id --min 90%
    assert_status 0
    gate_json check new.csv --metric passed --pair-by id --min 90% --repeats all
    assert_json '.verdict == "fail"' '.checks[0].change.estimate == 0.75'
    awk -F, '{ print $0 "," (NR > 1 ? int((NR - 2) / 20) : "passage") }' new.csv >passages.csv
    gate_json check passages.csv -m passed --pair-by id --cluster-by passage --min 90% --repeats all
    assert_json '.checks[0] | .change.estimate == 0.75 and .candidate.n == 8'
    golden new.csv 55:11111 5:00000
    gate check new.csv --metric passed --pair-by id --min 95% --judge proven
    assert_status 0
    gate check new.csv --metric passed --pair-by id --min 95% --judge proven --cases fixed
    assert_status 1
}

@test "the keys are refused where they could mean nothing" {
    golden old.csv 10:11
    gate old.csv old.csv --metric passed --cases fixed
    assert_refused "--cases" "--pair-by"
    gate old.csv old.csv --metric passed --repeats all
    assert_refused "--repeats" "--pair-by"
    golden scores.csv 10:35
    gate scores.csv scores.csv "${PAIRED[@]}" --repeats any
    assert_refused "needs 0/1"
    awk '{ print $0 "," (NR > 1 ? NR % 2 : "run") }' old.csv >runs.csv
    gate runs.csv runs.csv "${PAIRED[@]}" --cluster-by run --repeats all
    assert_refused "--cluster-by ''"
    golden once.csv 10:1
    gate calibrate once.csv "${PAIRED[@]}" --cases fixed
    assert_refused "at least 4 repeats"
}

@test "run takes --cases both as its file and as the key" {
    printf '{"id": "c%d"}\n' {1..8} >cases.jsonl
    local good='echo "{\"passed\": true}"'
    local bad='if grep -q "c[12]"; then echo "{\"passed\": false}"; else '"$good; fi"
    local flags=(run -n 5 --cases cases.jsonl --metric passed --better higher)
    gate "${flags[@]}" "$good" "$bad"
    assert_status 0
    gate "${flags[@]}" --cases fixed "$good" "$bad"
    assert_status 1
    mv cases.jsonl fixed
    gate_json run --cases fixed --metric passed "$good" "$good"
    assert_json '.run.cases == "fixed"'
}

@test "calibrate sizes fixed cases by their repeats" {
    golden same.csv 40:11111111 15:00000000 5:11110000
    gate_json calibrate same.csv "${PAIRED[@]}" --fail 2pp --cases fixed
    assert_json '.false_alarms.rate <= 0.05' '.checks[0] | .n == 240 and .counted == "value"' \
        '.checks[0] | .proven_at > 0.02 and .proven_at < 0.1 and .n_needed > 240'
    gate_json calibrate same.csv "${PAIRED[@]}" --cases fixed --repeats all
    assert_json '.false_alarms.rate <= 0.05' '.checks[0] | .n == 60 and .fails_at < 0.5'
}

@test "with no tolerance set, a proven multiple of a rare failure warns" {
    outcomes old.csv 5000 5
    outcomes new.csv 5000 100
    for better in higher same; do
        gate_json old.csv new.csv --better "$better"
        assert_status 3
        assert_json '.checks[0].message | contains("failures rose 20-fold, from 0.1% to 2%")'
    done
    for key in --fail --warn; do
        gate old.csv new.csv --better higher "$key" 5%
        assert_status 0
    done
    outcomes none.csv 5000 0
    outcomes new.csv 5000 20
    gate none.csv new.csv --better higher
    assert_status 3
}

@test "a multiple that is not proven, or a proven rise that is no multiple, passes" {
    outcomes old.csv 5000 1
    outcomes new.csv 5000 4
    gate old.csv new.csv --better higher
    assert_status 0
    outcomes old.csv 50000 500
    outcomes new.csv 50000 800
    gate old.csv new.csv --better higher
    assert_status 0
}

@test "5 cases that all break are too few, but one of 5 is merely unsure" {
    golden old.csv 5:1
    golden new.csv 5:0
    gate_json old.csv new.csv "${PAIRED[@]}"
    assert_status 3
    # 2^-6 is the first power of two under the level of 0.02.
    assert_json '.checks[0] | .raised_by == "too_few" and .samples_needed == 6'
    gate_json old.csv new.csv "${PAIRED[@]}" --alpha 0.005
    assert_json '.checks[0] | .raised_by == "too_few" and .samples_needed == 9'
    gate_json old.csv new.csv --metric passed --better higher --alpha 0.005
    assert_json '.checks[0] | .raised_by == "too_few" and .samples_needed == 6'
    gate new.csv old.csv "${PAIRED[@]}"
    assert_status 0
    golden new.csv 4:1 1:0
    gate old.csv new.csv "${PAIRED[@]}"
    assert_status 0
    golden old.csv 5:8
    golden new.csv 5:4
    gate old.csv new.csv "${PAIRED[@]}"
    assert_status 3
}
