# shellcheck shell=bash
# What the history's bats files load.

load "$(dirname "${BASH_SOURCE[0]}")/../cli/testing"

# The options that check each benchmark of runs() apart.
EACH=(--slice-by benchmark --overall false --better lower)

# runs FIRST LAST [CHANGE]: prints a table of those runs of the benchmarks b1 to b6, of which bN
# takes about 100 N. Each value has noise of up to 1%, the same for the same run. CHANGE is awk that
# may alter `value`, or empty it to leave the row out; it sees `run`, `b`, and `luck`, which lies
# between -1 and 1 and is common to the run.
runs() {
    awk -v first="$1" -v last="$2" '
        function draw() { seed = seed * 16807 % 2147483647; return 2 * seed / 2147483647 - 1 }
        BEGIN {
            print "run,benchmark,value"
            seed = 20260131
            for (run = 1; run <= last; run++) {
                luck = draw()
                for (b = 1; b <= 6; b++) {
                    value = 100 * b * (1 + 0.01 * draw())
                    '"${3-}"'
                    if (run >= first && value != "")
                        print run ",b" b "," value
                }
            }
        }'
}

# judge [OPTION...]: gates new.csv against past.csv, with the JSON report in $output.
judge() {
    gate_json --history past.csv --run-by run new.csv "${EACH[@]}" "$@"
}

# assert_check BENCHMARK FILTER...: the filters hold of its one check; "whole" is the whole run's.
assert_check() {
    local filter check='[.checks[] | select((.slice.benchmark // "whole") == "'$1'")]'
    assert_json "$check | length == 1"
    for filter in "${@:2}"; do
        assert_json "${check}[0] | $filter"
    done
}
