#!/usr/bin/env bats

load ../cli/testing

setup() {
    common_setup
    numbers before 98 99 100 101 102
    numbers after 148 149 150 151 152
}

assert_half_again() {
    assert_status 1
    assert_json '.checks[0].candidate.n == 5' '.checks[0].baseline.mean == 100' \
        '.checks[0].candidate.mean == 150'
}

@test "UTF-16 from PowerShell gives the same result" {
    { printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE after; } >wide
    gate_json before wide
    assert_half_again
}

@test "gzip is read from a file, a pipe and standard input, in several members" {
    { head -n 2 after | gzip && tail -n 3 after | gzip; } >packed
    gate_json before packed
    assert_half_again
    gate_json <(gzip <before) - <packed
    assert_half_again
}

@test "gzip that is cut short is refused, not read in part" {
    seq 100000 | gzip >packed
    head -c 100000 packed >short
    gate before short
    assert_refused "short: the gzip data is cut short"
}

@test "a gzip bomb is refused" {
    yes '# a comment, so that no row is kept' | head -c 70000000 | gzip >bomb
    gate before bomb
    assert_refused "expands more than 300 times"
}

@test "a line without end is refused" {
    gate before <(yes 1234567890 | tr -d '\n')
    assert_refused "longer than the limit of 64 MiB"
}

@test "binary files are named for what they are" {
    printf '1\n2\n3\0' >junk
    gate before junk
    assert_refused "junk:3: this is binary data"
    printf 'PK\3\4rest' >book.xlsx
    gate before book.xlsx
    assert_refused "ZIP archive" "as CSV"
}

@test "a directory's files are shards, but for hidden ones" {
    mkdir -p shards/deeper
    head -n 2 after >shards/a
    tail -n 3 after >shards/deeper/b
    echo junk >shards/.DS_Store
    gate_json before shards
    assert_half_again
    assert_json '[.inputs.candidate[].rows] == [2, 3]'
}

@test "an empty directory, a shard given twice and a loop of links are refused" {
    mkdir shards
    gate before shards
    assert_refused "has no files"
    gate -b before -c after -c ./after
    assert_refused "./after: this is the same as after"
    ln -s . shards/loop
    gate before shards
    assert_refused "shards/loop: this is the same as shards"
}

@test "standard input cannot be both sides" {
    gate - - <before
    assert_refused "once"
}

@test "files are runs under --cluster-by file" {
    mkdir nights
    for night in 1 2 3; do
        numbers "nights/$night" "10$night" "11$night"
    done
    gate_json nights nights --cluster-by file
    assert_json '.checks[0].baseline.n == 3'
}

@test "a spreadsheet's export is read with its units and decimal commas" {
    gate_json "$TESTDATA/inputs/spreadsheet.csv" "$TESTDATA/inputs/spreadsheet.csv"
    assert_json '[.checks[] | select(.kind == "change") | {(.metric): .baseline.mean}] | add
        | (.Latency | near(1000; 1e-12)) and (.Passed | near(0.8; 1e-12))'
}

@test "a Markdown table and nested JSON records are read" {
    gate_json "$TESTDATA/inputs/table.md" "$TESTDATA/inputs/table.md" -m p99_ms
    assert_json '.checks[0].baseline.mean == 13'
    gate_json "$TESTDATA/inputs/records.jsonl" "$TESTDATA/inputs/records.jsonl" -m usage.tokens
    assert_json '.checks[0].baseline.mean == 130'
}

@test "a message quotes the cell at fault and nothing beside it" {
    printf 'api_key,ms\nsk-secret,1\nsk-secret,2\nsk-secret,slow\n' >rows.csv
    gate rows.csv rows.csv
    assert_refused "rows.csv:4: 'slow' in column 'ms'"
    refute_output sk-secret
}

@test "a word for false among measurements is refused, not read as 0" {
    numbers mixed 98 fail 100 101 102
    gate before mixed
    assert_refused "mixed:2: column 'value' has a word for true or false"
    gate before mixed --metric value
    assert_refused "mixed:2:"
    printf '{"x": %s}\n' true 0.5 false 0.5 >grades
    gate_json grades grades
    assert_json '.checks[0].candidate.mean == 0.5'
}

@test "a bound above a list is a bad value, not its name" {
    numbers bounded '<5' 6 7 8
    gate bounded bounded
    assert_refused "bounded:1: '<5'"
}

@test "a dotted key and a nested one of the same name are refused only in one record" {
    printf '%s\n' '{"a.b": 1}' '{"a": {"b": 3}}' '{"a.b": 5}' >spelt
    gate_json spelt spelt
    assert_json '.checks[0].candidate.mean == 3'
    echo '{"a.b": 1, "a": {"b": 2}}' >>spelt
    gate spelt spelt
    assert_refused "spelt:4: 'a.b' is both"
}

@test "summary rows are found with a unit or a stop, and above percentiles and remarks" {
    for footer in 'Mean (ms),2' 'Std. dev.,1' $'Mean,2\np95,3\nn,3' $'Total,6\nSource: us,'; do
        printf '%s\n' k,x a,1 b,2 c,3 "$footer" >table
        gate table table
        assert_refused "table:5: this row looks like"
    done
    printf '%s\n' k,x a,1 b,2 sum,3 'max(x),4' >table
    gate_json table table
    assert_json '.checks[0].candidate.n == 4'
}

@test "a total without a label gets a note" {
    { cat before && echo 500; } >summed
    gate summed before
    assert_output "the last 'value' of summed is the sum"
    printf '%s\n' k,x a,1 b,2 c,3 d,4 Gesamt,10 >table
    gate table table
    assert_output "the last 'x' of table is the sum"
    gate before after
    refute_output "is the sum"
}

@test "one record that holds objects names the option that reads it as a row" {
    echo '{"x": 5, "turns": [{"role": "user"}]}' >one
    gate check --max 9 one
    assert_refused "--input-format jsonl reads it as one row"
    echo 'rules: [{column: x, max: 1}]' >policy.yaml
    gate_json check -p policy.yaml --input-format jsonl one
    assert_json '.checks[0].examples[0].line == 1'
}
