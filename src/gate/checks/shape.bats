#!/usr/bin/env bats

load ../rules/testing

# compare_shape ACTION BASELINE CANDIDATE
compare_shape() {
    policy '{column: id}'
    gate_json -p policy.yaml --shape "$@"
}

changed_columns() {
    json '[.checks[] | select(.kind == "shape") | .metric // empty] | join(" ")'
}

@test "a column that is gone or has another type breaks the shape, and a new one does not" {
    rows old.jsonl '{"id": 1, "gone": 1, "usage": {"tokens": 5, "cost": 1}, "meta": {"a": 1}, "n": 1}'
    rows new.jsonl '{"id": 1, "extra": 1, "usage": {"tokens": "5", "cost": 1.5}, "n": null}'
    compare_shape fail old.jsonl new.jsonl
    assert_status 1
    assert_equal "$(changed_columns)" "gone usage.tokens meta n"
    assert_output "the baseline has numbers here, and the candidate text"
    assert_json '.checks[].layer == "schema"'
    compare_shape warn old.jsonl new.jsonl
    assert_status 3
    compare_shape pass old.jsonl new.jsonl
    assert_status 0
    assert_equal "$(changed_columns)" "gone usage.tokens meta n"
}

@test "a column that was sometimes empty may be always empty" {
    rows old.jsonl '{"id": 1, "error": null}' '{"id": 2, "error": "timeout"}'
    rows new.jsonl '{"id": 1, "error": null}'
    compare_shape fail old.jsonl new.jsonl
    assert_status 0
    assert_output "keeps the baseline's 2 columns"
}

@test "free text in a table may look like a number, but numbers may not become text" {
    rows old.csv id,answer,score 1,Paris,0.5 2,Rome,0.5
    rows new.csv Score,id,answer 0.5,1,Paris high,2,42
    compare_shape fail old.csv new.csv
    assert_equal "$(changed_columns)" "score"
}

@test "the shape is compared between the sides of one file" {
    rows a.jsonl '{"side": "old", "id": 1, "x": 1}' '{"side": "new", "id": 1, "y": 1}'
    compare_shape fail --split-by side=old,new a.jsonl
    assert_equal "$(changed_columns)" "x"
}

@test "without a baseline the shape is passed over" {
    rows a.csv id,x 1,1
    policy '{column: id}'
    echo 'shape: fail' >>policy.yaml
    gate check -p policy.yaml a.csv
    assert_status 0
}
