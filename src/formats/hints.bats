#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr.
# Each refusal here is checked by taking the step that it prints.

load ../cli/testing

FOREIGN=$TESTDATA/foreign

# hinted FROM TO: prints the part of the refusal from the first text up to the second.
hinted() {
    local rest=${stderr#*"$1"}
    echo "$1${rest%%"$2"*}"
}

# assert_step_gives COMMAND FILE MEAN: the command, on this FILE, prints samples of that mean.
assert_step_gives() {
    eval "${1/FILE/$2}" >samples
    gate_json samples samples
    assert_json ".checks[] | select(.kind == \"change\") | .candidate.mean == $3"
}

@test "another tool's JSON, XML or text is not a format that stochgate reads" {
    for file in "$FOREIGN"/*; do
        gate "$file" "$file"
        assert_refused "$file" "not a format that stochgate reads"
    done
}

@test "the --rows that is offered for another tool's JSON reads its samples, even against a baseline" {
    gate "$FOREIGN/benchmarks.json" "$FOREIGN/benchmarks.json"
    local path=${stderr#*"--rows '"}
    path=${path%%"'"*}
    gate record "$FOREIGN/benchmarks.json" --rows "$path" -o baseline.json
    gate_json baseline.json "$FOREIGN/benchmarks.json" --rows "$path"
    assert_json '.checks[0] | .baseline.mean == 12 and .candidate.mean == 12'
}

@test "a recorded baseline is read whatever --input-format says of the samples" {
    numbers commas 1,5 2,5 3,5
    gate commas commas
    assert_refused "--input-format numbers"
    gate record commas --input-format numbers -o baseline.json
    gate_json baseline.json commas --input-format numbers
    assert_json '.checks[0] | .baseline.mean == 2.5 and .candidate.mean == 2.5'
}

@test "the step that is offered for XML works" {
    require xmllint
    gate "$FOREIGN/times.xml" "$FOREIGN/times.xml"
    assert_step_gives "$(hinted xmllint ' gives')" "$FOREIGN/times.xml" 12
}

@test "the step that is offered for a console's text works" {
    gate "$FOREIGN/load.txt" "$FOREIGN/load.txt"
    assert_step_gives "$(hinted awk ' gives')" "$FOREIGN/load.txt" 12
}

@test "the pipe that is offered for Parquet works" {
    python3 -c 'import pandas; pandas.DataFrame({"ms": [11, 13]}).to_parquet("rows")' 2>/dev/null ||
        skip "pandas with pyarrow is not installed"
    gate rows rows
    assert_step_gives "$(hinted python3 '`')" rows 12
}

@test "--rows on JSON Lines, and arrays of unlike lengths, name a jq filter that works" {
    printf '{"PATH": [%s]}\n' 11,12 13 >lines
    gate lines lines --rows PATH
    assert_step_gives "$(hinted jq $'\n') FILE" lines 12
    echo '[[11, 12], [13]]' >arrays
    gate arrays arrays
    assert_step_gives "$(hinted 'jq add' $'\n') FILE" arrays 12
}

@test "a bad value in JSON is to be marked null, as NA is no JSON" {
    echo '[11, "slow", 13]' >values
    gate values values
    assert_refused "missing with null"
}

@test "a table with one slip is still told its cell count, and sentences are read for a rule" {
    printf '%s\n' id,ms 1,10 2 3,30 >table
    gate table table
    assert_refused "table:3: this row has 1 cell"
    printf '%s\n' text,ms a,1 b,c,2 d,e,f,3 g,4 >table
    gate table table
    assert_refused "table:3:" "quote any cell"
    printf '%s\n' answer 'It is so' 'I cannot say that it is' 'It is not' >answers
    echo 'rules: [{column: answer, not_matches: cannot}]' >policy.yaml
    gate check -p policy.yaml answers
    assert_status 1
    printf '%s\n' '<DATE>,<CLOSE>' a,1 b,3 >prices
    gate_json prices prices
    assert_json '.checks[0].candidate.mean == 2'
}

@test "a --where that drops one summary row does not let in the others" {
    printf '%s\n' run,ms 1,11 2,12 3,13 Mean,12 Total,36 >table
    gate table table --where 'run!=Mean'
    assert_refused "table:6: this row looks like the total"
    gate_json table table --where 'run=[0-9]*'
    assert_json '.checks[0].candidate.mean == 12'
}

@test "a header with no rows is no sample, though a column is named passed" {
    echo case,route,passed >table
    gate check table --min 0.9
    assert_refused "no rows of data"
}

@test "a last number that was cut short warns, in a list, a row, a table and a split table" {
    numbers whole 1200 1201 1199 1198 1203 1202
    { echo value && cat whole; } >column
    printf '1200 1201 1199 1198 1203 1202\n' >row
    { echo build,value && sed s/^/a,/ whole && sed s/^/b,/ whole; } >table
    for file in whole column row table; do
        printf '%s' "$(<$file)" >unended
        gate check unended --max 2000
        assert_status 0
        refute_output "cut short"
        printf '%s' "$(sed '$s/202$//' $file)" >short
        gate check short --max 2000
        assert_status 3
        assert_output "short may be cut short"
        echo >>short
        gate check short --max 2000
        assert_status 0
    done
    printf '%s' "$(sed '$s/202$//' table)" >short
    gate short --split-by build
    assert_output "short may be cut short"
}

@test "without a final line end, a high last value gets only a note, and an outcome nothing" {
    printf '10\n11\n12\n900' >high
    gate check high --max 2000
    assert_status 0
    assert_output "may be cut short"
    printf '1\n1\n1\n0' >outcomes
    gate check outcomes --min 0.5
    refute_output "cut short"
}

@test "the shell's time is named, and the step that is offered works" {
    { time true && time true; } 2>spent
    gate spent spent
    assert_refused "the shell's time" "run --time"
    { cat spent "$TESTDATA/tools/go/old.txt"; } >log
    "$STOCHGATE" log log
    bash -c "$(hinted TIMEFORMAT ' in'); time true; time true" 2>spent
    gate_json check spent --max 1000
    assert_json '.checks[0].candidate.n == 2'
}

@test "Go's results far into a log are refused with the option that reads them" {
    { printf 'go: downloading example.com/module%d v1.0.0\n' {1..3000} &&
        printf 'BenchmarkA-2 \t100\t%d ns/op\n' 11 12 13; } >log
    gate log log
    assert_refused "--input-format go"
    gate_json log log --input-format go
    assert_json '.checks[0].candidate.mean == 12'
}
