#!/usr/bin/env bats

load ../common/testing

# save_run DIRECTORY TASK FILTER: lm-eval's own layout, from the old fixture as a filter changes it.
save_run() {
    mkdir -p "$1"
    edit lm-eval/old.jsonl ".doc_hash += \"$2\" | $3" >"$1/samples_$2_2030-01-01T00-00-00.1.jsonl"
    echo '{"results": {}, "configs": {}, "n-shot": {}, "higher_is_better": {"sums": {"slips": false}}}' \
        >"$1/results_2030-01-01T00-00-00.1.json"
}

@test "lm-eval: documents are paired, and their fields are columns" {
    gate_pair lm-eval jsonl
    assert_status 1
    assert_change exact_match '.slice == {} and .pairing.matched == 20 and .better == "higher"' \
        '.baseline.mean == 0.9 and .candidate.mean == 0.3'
    gate_pair lm-eval jsonl --slice-by doc.level
    assert_slices doc.level '["0", "1"]'
}

@test "lm-eval: filters are never pooled" {
    edit lm-eval/old.jsonl '., (.filter = "strict" | .exact_match = 0)' >old.jsonl
    gate_json old.jsonl old.jsonl
    assert_change exact_match '.baseline.mean == {none: 0.9, strict: 0}[.slice.filter]'
}

@test "lm-eval: a document that changed is not paired with its old self" {
    edit lm-eval/old.jsonl 'if .doc_id == 3 then .doc_hash = "other" else . end' >new.jsonl
    gate_json "$TOOLS/lm-eval/old.jsonl" new.jsonl
    assert_status 3
    assert_change exact_match '.pairing.matched == 19'
}

@test "lm-eval: a directory has a slice for each task, and directions from its results" {
    save_run old sums '.metrics = ["slips"] | .slips = 0'
    save_run new sums '.metrics = ["slips"] | .slips = 1'
    save_run old word_problems .
    save_run new word_problems .
    gate_json old new
    assert_slices task '["sums", "word_problems"]'
    assert_change slips '.better == "lower" and .status == "fail"'
}

@test "lm-eval: log-likelihoods, lists and old logs become scores or are pointed out" {
    edit lm-eval/old.jsonl 'del(.metrics, .filter, .doc_hash) | .perplexity = -2
        | .word_perplexity = [-30, 10] | .bleu = ["a", "b"]
        | .inst_level_strict_acc = [true, false]' >old.jsonl
    gate_json old.jsonl old.jsonl
    assert_change log_perplexity '.baseline.mean == 2 and .better == "lower"'
    assert_change word_perplexity '.baseline.mean | near(3 | exp; 1e-12)'
    assert_change inst_level_strict_acc '.baseline.mean == 0.5'
    assert_output "bleu has no score"
}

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

@test "Inspect: samples are paired by id, and epochs are averaged" {
    gate_pair inspect json
    assert_status 1
    assert_change match '.slice == {} and .baseline.n == 20 and .baseline.rows == 40' \
        '.baseline.mean == 0.9 and .better == "higher"'
    gate_pair inspect json --slice-by metadata.level
    assert_slices metadata.level '["0", "1"]'
}

@test "Inspect: each key of a dictionary is a metric" {
    edit inspect/old.json '.samples[].scores.match.value = {part: "P", polite: "yes"}' >old.json
    gate_json old.json old.json
    assert_change match.part '.baseline.mean == 0.5'
    assert_change match.polite '.baseline.mean == 1'
}

@test "Inspect: errors and unknown grades are missing values" {
    edit inspect/old.json '.samples[0] |= (del(.scores) | .error = {})
        | .samples[1].scores.match.value = "maybe"' >new.json
    gate_json "$TOOLS/inspect/old.json" new.json
    assert_status 3
    assert_change match '.candidate.missing == 2'
}

@test "Inspect: a log that is unfinished, or has no samples, says what to do" {
    edit inspect/old.json '.status = "error"' >log.json
    gate log.json log.json
    assert_refused eval-retry
    edit inspect/old.json 'del(.samples)' >log.json
    gate log.json log.json
    assert_refused --no-log-samples
}
