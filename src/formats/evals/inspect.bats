#!/usr/bin/env bats

load ../common/testing

# save_log PATH FIXTURE DAY [FILTER]: a log that was made on that day of January.
save_log() {
    mkdir -p "$(dirname "$1")"
    edit "inspect/$2.json" ".eval.created = \"2030-01-$3T10:00:00+00:00\" | ${4:-.}" >"$1"
}

# reduced REDUCERS VALUE...: prints a log in which each of 20 samples has those epochs.
reduced() {
    jq -n --arg reducers "$1" --arg values "${*:2}" '{version: 2, status: "success",
        eval: {task: "t", model: "m", config: {epochs_reducer: ($reducers / ",")}},
        samples: [range(20) as $id | $values / " " | to_entries[]
            | {id: $id, epoch: (.key + 1), scores: {match: {value}}}]}'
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

@test "Inspect: two models are never pooled, and one old against one new is compared" {
    save_log old/a.json old 01 '.eval.model = "a"'
    save_log old/b.json new 01 '.eval.model = "b"'
    save_log new/a.json new 02 '.eval.model = "a"'
    save_log new/b.json old 02 '.eval.model = "b"'
    gate_json old new --slice-by metadata.level
    assert_status 1
    assert_json '.checks[] | select(.slice == {model: "a"}) | .status == "fail"'
    gate_json old/a.json old/b.json
    assert_change match '.slice == {} and .status == "fail"'
    gate_json old --split-by model=a,b
    assert_change match '.slice == {} and .status == "fail"'
    save_log new/a.json new 02 '.eval.model = "c"'
    gate_json old new
    assert_json '.checks[] | select(.slice == {model: "c"}) | .status == "fail"'
}

@test "Inspect: logs that differ in any setting are kept apart, on either side alone too" {
    for setting in .eval.task_args.x .eval.task_version .eval.solver .eval.solver_args.x \
        .eval.model_args.x .plan.config.temperature '.plan.steps[0].params.x' \
        .eval.config.token_limit .eval.model_roles.grader.model; do
        save_log old/a.json old 01 "$setting = 1"
        save_log old/b.json new 02 "$setting = 2"
        save_log new/a.json new 03 "$setting = 1"
        save_log new/b.json old 04 "$setting = 2"
        gate_json old new
        assert_json '[.checks[] | select(.status == "fail") | .slice[] | endswith("=1)")] == [true]'
        gate old new/a.json
        assert_status 1
        gate_json old/a.json old/b.json
        assert_change match '.slice == {} and .status == "fail"'
    done
}

@test "Inspect: the newest log of a task counts, unless the files are named or clustered" {
    save_log new/a.json new 09 '.eval.created = "2030-01-09T09:00:00-05:00"'
    save_log new/b.json old 09 '.plan.config.max_connections = 4'
    save_log new/c.json old 01 '.status = "error" | del(.samples)'
    gate_json "$TOOLS/inspect/old.json" new
    assert_change match '.candidate.mean | near(0.3; 1e-12)'
    assert_output "only the newest counts"
    gate_json -b "$TOOLS/inspect/old.json" -c new/a.json -c new/b.json
    assert_change match '.candidate.mean | near(0.6; 1e-12)'
    assert_output "are averaged"
    rm new/c.json
    gate_json new --split-by file=b.json,a.json
    assert_change match '.status == "fail"'
    save_log new/d.json old 10 '.status = "cancelled"'
    gate "$TOOLS/inspect/old.json" new
    assert_refused d.json cancelled
}

@test "Inspect: a stale log that matches the baseline does not stand for a changed one" {
    save_log new/a.json old 01
    for change in '.eval.model = "next"' '.plan.config.temperature = 1' '.eval.task_args.x = 1'; do
        save_log new/b.json new 02 "$change"
        gate "$TOOLS/inspect/old.json" new
        assert_status 3
    done
}

@test "Inspect: a task that was not run again warns" {
    save_log old/a.json old 01 '.eval += {task: "a", eval_id: "1"}'
    save_log old/b.json old 01 '.eval += {task: "b", eval_id: "2"}'
    cp -R old new
    save_log new/a2.json old 02 '.eval += {task: "a", eval_id: "3"}'
    gate old new
    assert_status 3
    assert_output "a run of 'b'"
    save_log new/b2.json old 02 '.eval += {task: "b", eval_id: "4"}'
    gate old new
    assert_status 0
}

@test "Inspect: each task has its own reducer" {
    mkdir logs
    reduced mean C I | jq '.eval.task = "a"' >logs/a.json
    reduced max C I | jq '.eval.task = "b"' >logs/b.json
    reduced mean C I | jq '.eval.task = "c"' >logs/c.json
    gate_json logs logs --overall false
    assert_change match '.candidate.mean == {a: 0.5, b: 1, c: 0.5}[.slice.task]'
}

@test "Inspect: logs of other samples, or of another seed, all count" {
    save_log new/a.json old 01 '.samples |= map(select(.id < 10))'
    save_log new/b.json old 02 '.samples |= map(select(.id >= 10))'
    save_log new/c.json old 03 '.plan.config.seed = 7'
    gate_json "$TOOLS/inspect/old.json" new
    assert_change match '.slice == {} and .candidate.rows == 80'
}

@test "Inspect: the directory of an eval set is read without its indexes" {
    for side in old new; do
        save_log $side/log.json $side 01
        jq '{"log.json": del(.samples)}' $side/log.json >$side/logs.json
        echo '{"eval_set_id": "x", "tasks": []}' >$side/eval-set.json
        printf 'PK\x03\x04' >$side/log.eval
    done
    gate old new
    assert_status 1
    printf 'PK\x03\x04' >new/another.eval
    gate old new
    assert_refused "this is a ZIP archive"
}

@test "Inspect: each built-in reducer gives its own score" {
    # By hand: of the 10 pairs among five epochs, 1 has both correct ones and 3 have neither.
    for expected in mean=0.5 median=0.5 mode=0 max=1 at_least_2=1 at_least_3=0 pass_at_2=0.7 \
        pass_k_2=0.1 collect=0.5; do
        reduced "${expected%=*}" I C P C I >log.json
        gate_json log.json log.json
        assert_change match ".candidate.mean | near(${expected#*=}; 1e-12)"
    done
}

@test "Inspect: a fall in a reduced score fails although the mean holds" {
    reduced pass_k_2 C I >new.json
    jq '.samples[] |= (.scores.match.value = if .id < 10 then "C" else "I" end)' new.json >old.json
    gate_json old.json new.json
    assert_change match '.baseline.mean == 0.5 and .candidate.mean == 0 and .status == "fail"'
    "$STOCHGATE" record old.json -o base.json
    gate base.json new.json
    assert_status 1
    gate base.json old.json
    assert_status 0
}

@test "Inspect: further reducers are metrics, and the log's reductions come first" {
    reduced own,mean C I | jq '.reductions = [{scorer: "match", reducer: "own",
        samples: [range(20) | {sample_id: ., value: 0.25}]}]' >log.json
    gate_json log.json log.json
    assert_change match '.candidate.mean == 0.5'
    assert_change match.own '.candidate.mean == 0.25'
    reduced own,mean C I >log.json
    gate log.json log.json
    assert_status 3
    assert_output "reduced by own"
}

@test "Inspect: sides with different reducers warn" {
    reduced max C I >old.json
    reduced pass_k_2 C I >new.json
    gate old.json new.json
    assert_status 3
    assert_output pass_k_2
}

@test "Inspect: a negative log-likelihood is better lower, and gives the perplexity" {
    for loss in 3 2; do
        edit inspect/old.json ".results.scores = [{name: \"loss\", metrics: {perplexity_per_token: {}}}]
            | .samples[] |= (.scores = {loss: {value: ($loss + .id % 2),
                metadata: {num_tokens: (1 + 2 * (.id % 2))}}})" >$loss.json
    done
    gate_json 3.json 2.json
    assert_change loss '.better == "lower" and .status == "improved"'
    gate_json 3.json 2.json -m perplexity_per_token -m perplexity_per_seq
    assert_change perplexity_per_token '.candidate.mean | near(2.75 | exp; 1e-12)'
    assert_change perplexity_per_seq '.candidate.mean | near(2.5 | exp; 1e-12)'
}

@test "Inspect: what was cut short, unscored or marked invalid warns" {
    for change in '.results.total_samples = 60' '.samples[].scores.topic.value = "maths"' \
        '.samples[].scores.parts.value = [1, 0]' '.results.scores = [{name: "x", scorer: "x"}]' \
        '.samples[0].invalidation = {}' '.samples |= map(select(.id < 18))'; do
        edit inspect/old.json "$change" >new.json
        gate "$TOOLS/inspect/old.json" new.json
        assert_status 3
    done
}

@test "Inspect: a limited run warns, unless its baseline had the same limit" {
    edit inspect/old.json '.eval.dataset.samples = 500' >log.json
    gate check log.json -m match --min 0.5
    assert_status 3
    assert_output "20 of 500"
    gate record log.json -o base.json
    refute_output limited
    gate base.json log.json
    assert_status 0
}

@test "Inspect: a failed sample has no time, and an unscored one no metric of its own" {
    edit inspect/old.json '.samples[] |= (.total_time = 9 | .scores.match.value |= {part: .})
        | .samples[0] += {error: {}, total_time: 0, scores: {match: {value: null}}}' >log.json
    gate_json log.json log.json -m total_time
    assert_change total_time '.candidate.mean == 9'
    gate_json log.json log.json
    assert_json '[.checks[].metric] == ["match.part"]'
}

@test "Inspect: a baseline without models or reducers still matches, and says what it hides" {
    base=$TESTDATA/baselines/inspect.json
    gate_json "$base" "$TOOLS/inspect/new.json"
    assert_change match '.pairing.matched == 20 and .status == "fail"'
    edit inspect/old.json '.eval.model = "other"' >other.json
    gate -b "$base" -c "$TOOLS/inspect/old.json" -c other.json
    assert_status 3
    edit inspect/old.json '.eval.config.epochs_reducer = ["pass_k_2"]' >new.json
    gate "$base" new.json
    assert_status 3
}
