#!/usr/bin/env bats

load ../common/testing

NPY=$TOOLS/npy

# assert_means FILE JSON: each metric's name, count and mean.
assert_means() {
    gate_json "$1" "$1"
    assert_json "[.checks[] | select(.kind == \"change\") | [.metric, .candidate.n, .candidate.mean]] == $2"
}

@test "NumPy: every kind of number is read in both byte orders" {
    for file in "$NPY"/kinds/*; do
        gate_json "$file" "$file"
        assert_json '.checks[0] | .metric == "value" and .candidate.n == 5 and (.candidate.mean | near(1.4; 1e-12))'
    done
    assert_means "$NPY/unsigned.npy" '[["value", 2, 32767]]'
    assert_means "$NPY/booleans.npy" '[["value", 4, 0.75]]'
    gate_json "$NPY/halves.npy" "$NPY/halves.npy"
    assert_json '.checks[0].candidate | .n == 2 and (.mean | near(0.375 + pow(2; -25); 1e-12))'
}

@test "NumPy: a row is a sample, in either order, in any version and under gzip" {
    gzip -c "$NPY/table.npy" >packed
    for file in "$NPY"/table* packed; do
        assert_means "$file" '[["column1", 3, 3], ["column2", 3, 30]]'
    done
}

@test "NumPy: pickles and other arrays are refused" {
    for pair in "pickle:never loaded" "complex:neither booleans" "records:as CSV" cube:reshape; do
        gate check "$NPY/refused/${pair%:*}.npy" --max 1
        assert_refused "${pair#*:}"
    done
}

@test "NumPy: a file must hold one whole array" {
    for size in 7 9 60 128 170; do
        head -c $size "$NPY/table-fortran.npy" >short
        gate short short
        assert_refused "cut short"
    done
    cat "$NPY/table.npy" "$NPY/table.npy" >two
    gate two two
    assert_refused "more follows"
}
