#!/usr/bin/env bats

load ../common/testing

# columns FIXTURE...: one evaluation, in which each fixture is the next column of the table.
columns() {
    (cd "$TOOLS/promptfoo" && jq -cs '{results: {results:
        [to_entries[] | .key as $i | .value.results.results[] | .promptIdx = $i]}}' "${@/%/.json}")
}

TWINS='.config.providers = [{id: "echo", config: {temperature: 0, apiKey: "one"}},
    {id: "echo", config: {temperature: 1, apiKey: "two"}}]'
SAME_VARS='.results.results[] |= (.vars = {n: 1} | .testCase = {vars, assert: [{value: .testIdx}]})'

@test "promptfoo: tests are paired by their variables, whatever their order and repeats" {
    edit promptfoo/new.json '.results.results |= (. + . | reverse | .[].testIdx = 0)' >new.json
    gate_json "$TOOLS/promptfoo/old.json" new.json
    assert_status 1
    assert_change success '.slice == {} and .pairing.matched == 20 and .candidate.mean == 0.3'
    gate_pair promptfoo json --slice-by vars.parity
    assert_slices vars.parity '["0", "1"]'
}

@test "promptfoo: JSON Lines give the same result" {
    edit promptfoo/new.json '.results.results[]' >new.jsonl
    gate_json "$TOOLS/promptfoo/old.json" new.jsonl
    assert_change success '.pairing.matched == 20 and .candidate.mean == 0.3'
}

@test "promptfoo: an error is a missing value, not a failed test and not a pass" {
    edit promptfoo/old.json '.results.results[18, 19].failureReason = 2' >new.json
    gate_json "$TOOLS/promptfoo/old.json" new.json
    assert_status 3
    assert_change success '.candidate.missing == 2'
}

@test "promptfoo: of two prompts in one file the first configured is the baseline" {
    jq -s '.[0].results.results = (.[1].results.results | map(.promptIdx = 1 | .prompt.label = "b"))
        + .[0].results.results | .[0]' "$TOOLS"/promptfoo/{old,new}.json >both.json
    gate_json both.json
    assert_change success '.baseline.mean == 0.9 and .status == "fail"'
    jq '.results.results[0:20][].prompt.label = "reworded"' both.json >reworded.json
    gate_json both.json reworded.json
    assert_status 0
    assert_slices prompt '["Add one to {{number}}", "reworded"]'
}

@test "promptfoo: a cached reply has no latency" {
    edit promptfoo/old.json '.results.results[0:5][] |= (.response.cached = true | .latencyMs = 2)' >new.json
    gate_json "$TOOLS/promptfoo/old.json" new.json --metric latencyMs
    assert_change latencyMs '.candidate.mean == 100'
    assert_output --no-cache
}

@test "promptfoo: providers of one id are told apart by their config, in any order" {
    columns old new | jq "$TWINS" >old.json
    columns new old | jq "$TWINS" >new.json
    gate_json old.json new.json
    assert_change success \
        '.status == {"echo (temperature=0)": "fail", "echo (temperature=1)": "improved"}[.slice.provider]'
    "$STOCHGATE" record old.json -o base.json
    assert_equal "$(grep -c apiKey base.json)" 0
    gate base.json new.json --slice-by prompt
    assert_status 1
    jq '.config.providers |= reverse' new.json >reordered.json
    gate base.json reordered.json
    assert_status 0
    gate_json old.json
    assert_change success '.slice == {} and .status == "fail"'
}

@test "promptfoo: without a config, such providers are told apart by their position" {
    columns old new | jq -c '.results.results[]' >old.jsonl
    columns new old | jq -c '.results.results[]' >new.jsonl
    gate_json old.jsonl new.jsonl
    assert_status 1
    assert_slices provider '["echo", "echo (position=2)"]'
}

@test "promptfoo: prompts of one label are told apart, and each provider's prompts are checked" {
    table='.results.prompts = [{raw: "a"}, {raw: "b"}, {raw: "a"}, {raw: "b"}]
        | .results.results[] |= (.provider.id = ["x", "y"][.promptIdx / 2 | floor])'
    columns old new new old | jq "$table" >old.json
    columns new old old new | jq "$table" >new.json
    gate_json old.json new.json -m success
    assert_json '[.checks[] | select(.status == "fail") | .slice | .provider + .prompt[-3:]]
        | sort == ["x=a)", "y=b)"]'
}

@test "promptfoo: tests that share their variables are separate cases" {
    edit promptfoo/old.json "$SAME_VARS" >old.json
    edit promptfoo/new.json "$SAME_VARS | .results.results |= (. + . | reverse)" >new.json
    gate_json old.json new.json
    assert_change success '.pairing.matched == 20 and .status == "fail"'
}

@test "promptfoo: a test is the same case when its assertion changes, or it gains a twin" {
    edit promptfoo/old.json '.results.results[].testCase.assert = ["a"]' >old.json
    edit promptfoo/old.json '.results.results[].testCase.assert = ["b"]' >changed.json
    jq '.results.results |= . + [.[0] | .testCase.assert = ["b"]]' old.json >twin.json
    for new in changed.json twin.json; do
        gate_json old.json $new
        assert_change success '.pairing.matched == 20'
    done
}

@test "promptfoo: a case is shown by its description, or else its variables" {
    gate_pair promptfoo json
    assert_output '"number=' ', parity='
    edit promptfoo/new.json '.results.results[] |= (.testCase.description = "sum \(.testIdx)")' >new.json
    gate "$TOOLS/promptfoo/old.json" new.json
    assert_output "id sum "
}

@test "promptfoo: a named score has a direction only if a weighted assertion gives it" {
    edit promptfoo/old.json '.results.results[] |= (.namedScores = {right: 1, slips: 1, own: 1}
        | .testCase.assert = [{assert: [{metric: "right"}]}, {metric: "slips", weight: 0}])' >old.json
    gate_json old.json old.json
    assert_change namedScores.right '.better == "higher"'
    assert_change namedScores.slips '.better == "same"'
    assert_change namedScores.own '.better == "same"'
}

@test "promptfoo: an error lacks its named scores and cost, and no output is a failure" {
    edit promptfoo/old.json '.results.results[] += {namedScores: {right: 1}, cost: 2}' >old.json
    jq '.results.results[0] += {failureReason: 2, namedScores: {}, cost: 0}' old.json >new.json
    gate old.json new.json -m namedScores.right
    assert_status 3
    gate_json old.json new.json -m cost
    assert_change cost '.candidate.mean == 2'
    jq '.results.results[] += {success: false, error: "No output", response: {}, failureReason: 0}' \
        old.json >new.json
    gate_json old.json new.json
    assert_change success '.candidate.mean == 0'
}

@test "promptfoo: lost rows and derived metrics warn" {
    for change in '.results.stats.successes = 30' '.config.derivedMetrics = [{name: "F1"}]'; do
        edit promptfoo/old.json "$change" >new.json
        gate new.json new.json
        assert_status 3
    done
    gate new.json new.json -m success
    assert_status 0
}

@test "promptfoo: a baseline without settings still matches, and says what it hides" {
    base=$TESTDATA/baselines/promptfoo.json
    gate_json "$base" "$TOOLS/promptfoo/new.json"
    assert_change success '.pairing.matched == 20 and .status == "fail"'
    columns old old | jq "$TWINS" >new.json
    gate_json "$base" new.json
    assert_status 3
    assert_change success '.pairing.matched == 20'
}

@test "promptfoo: --slice-by does not pool prompts, unless it is empty" {
    local label='.results.results[] |= (.prompt.label = "p\(.promptIdx)")'
    columns old new | jq "$label" >old.json
    columns new old | jq "$label" >new.json
    gate_json old.json new.json -m success --slice-by vars.parity
    assert_json '[.checks[] | select(.status == "fail") | .slice] == [{prompt: "p0"}]'
    gate old.json new.json -m success --slice-by ''
    assert_status 0
}

@test "promptfoo: a baseline holds no test's title, and nothing shows a credential or half an address" {
    local change='.config.providers = [{id: "echo", config: {pwd: "canary", headers: {Cookie: "canary"}}}]
        | .results.results[] |= (.testCase.vars = .vars + {a_password: "a canary"}
        | if .testIdx % 2 == 0 then .testCase.description = "title \("x" * 40) canary.smith@example.com" else . end)'
    edit promptfoo/old.json "$change" >old.json
    edit promptfoo/new.json "$change" >new.json
    gate record old.json -o baseline
    gate_json baseline new.json
    assert_status 1
    assert_output "title x" parity=1
    refute_output canary
    output=$(cat baseline)
    refute_output canary
    refute_output "title x"
}
