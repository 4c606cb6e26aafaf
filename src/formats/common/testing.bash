# shellcheck shell=bash
# What the tests of tools' formats load.

load ../../cli/testing

export TOOLS=$TESTDATA/tools

# gate_pair TOOL ENDING [ARGUMENT...]: the JSON report on a tool's old and new fixtures.
gate_pair() {
    gate_json "$TOOLS/$1/old.$2" "$TOOLS/$1/new.$2" "${@:3}"
}

# edit FIXTURE FILTER: prints the fixture as a jq filter changes it.
edit() {
    jq -c "$2" "$TOOLS/$1"
}

# assert_change METRIC FILTER...: each filter is true of every change check of the metric.
assert_change() {
    local filter
    for filter in "${@:2}"; do
        assert_json ".checks[] | select(.kind == \"change\" and .metric == \"$1\") | $filter" ||
            return
    done
}

# assert_slices COLUMN JSON: the values that the column has in the report's slices, sorted.
assert_slices() {
    assert_json "[.checks[].slice[\"$1\"] | values] | unique == $2"
}
