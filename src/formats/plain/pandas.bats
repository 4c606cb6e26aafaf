#!/usr/bin/env bats

load ../common/testing

# Each fixture has the times 30, 10, none, 20, 50 and 40, in the rows 4, 2, 5, 0, 3 and 1.
PLAIN=$TESTDATA/inputs/pandas

# grid COUNT LABEL: prints columns `truth` and `guess`, whose rows a jq string names.
grid() {
    jq -nc "[range($1) | {key: $2, value: 1}] | from_entries | {truth: ., guess: map_values(0)}"
}

@test "in every orient and in CSV the values are the one metric, and the index is none" {
    for file in "$TOOLS"/pandas*/* "$PLAIN"/*; do
        gate_json "$file" "$file"
        assert_json '[.checks[] | select(.kind == "change") | .candidate | [.n, .mean]] == [[5, 30]]'
    done
}

@test "the index is the column # in every orient that has one" {
    for file in "$TOOLS"/pandas/{columns,split,table}.json "$TOOLS/pandas-index/index.json"; do
        gate_json "$PLAIN/table.csv" "$file" -m ms --where '#=[23]' --pair-by '#'
        assert_json '.checks[] | select(.kind == "change") | .candidate | .n == 2 and .mean == 30'
    done
}

@test "a model that is always wrong fails, however its rows are labelled" {
    echo 'metrics: {a: {score: accuracy, label: truth, prediction: guess, min: 0.9}}' >policy.yaml
    for label in '"\(. * 37)"' '"case-\(.)"' '([97 + .] | implode)'; do
        grid 20 "$label" >wrong.json
        gate_json check -p policy.yaml wrong.json
        assert_status 1
        assert_json '.checks[0].candidate | .n == 20 and .value == 0'
    done
}

@test "a nested record stays one row" {
    for record in '{"ms": {"50": 1, "95": 2, "99": 3}}' '{"200": 98, "500": 2}' \
        '{"train": {"loss": 1, "f1": 2}, "test": {"loss": 3, "f1": 4}}'; do
        echo "$record" >record.json
        gate_json record.json record.json
        assert_json '.inputs.candidate[0] | .format == "json" and .rows == 1'
    done
    echo '{"recall": {"0": 0.5, "1": 0.75}}' >classes.json
    gate_json check classes.json -m recall.1 --min 0.7
    assert_json '.checks[0].candidate | .n == 1 and .mean == 0.75'
}

@test "a table whose rows are not evident names the formats that read it each way" {
    grid 5 '([97 + .] | implode)' >short.json
    gate short.json short.json
    assert_output "--input-format pandas" pandas-index
    gate_json short.json short.json --input-format pandas
    assert_json '.inputs.candidate[0].rows == 5'
    gate_json short.json short.json --input-format pandas-index
    assert_json '.inputs.candidate[0].rows == 2'
}

@test "the header of a table with no names is found with tabs, below a title and with spare commas" {
    tr , '\t' <"$PLAIN/nameless.csv" >tabbed
    { echo Times && cat "$PLAIN/nameless.csv"; } >titled
    sed 's/$/,/' "$PLAIN/nameless.csv" >spare
    for file in tabbed titled spare; do
        gate_json $file $file
        assert_json '[.checks[] | select(.kind == "change") | .candidate | [.n, .mean]] == [[5, 30]]'
    done
}

@test "a damaged table is refused" {
    edit pandas/split.json '.data[2] = [1]' >ragged.json
    gate ragged.json ragged.json
    assert_refused "row 3 of 'data'"
    edit pandas/split.json '.columns = ["ms", "ms"]' >twice.json
    gate twice.json twice.json
    assert_refused "two columns are named 'ms'"
    gate_pair hyperfine json --input-format pandas
    assert_refused "not a table as pandas"
}

@test "the header 0 above a bare list gets a note" {
    numbers list 0 98 99 100 101
    gate list list
    assert_output "header=False"
    numbers counts 0 1 3 2 4
    gate counts counts
    refute_output "header=False"
}

@test "a short table is read once a metric or a score names its columns, but not for a rule alone" {
    grid 6 '"\(. * 37)"' >short.json
    echo 'metrics: {a: {score: accuracy, label: truth, prediction: guess, min: 0.9}}' >policy.yaml
    gate_json check -p policy.yaml short.json
    assert_json '.checks[0].candidate | .n == 6 and .value == 0'
    gate_json check -m truth --min 1 short.json
    assert_json '.checks[0].candidate.n == 6'
    echo 'rules: [{column: truth, sums_to: 6}]' >policy.yaml
    gate check -p policy.yaml short.json
    assert_status 0
}
