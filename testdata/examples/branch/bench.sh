#!/bin/sh
# Stands in for `go test -bench`: prints each time in costs.txt, give or take 3%.
LC_ALL=C exec awk -v state="${STOCHGATE_SEED:-1}" '
    # A Lehmer generator. Its products stay below 2^53, so every awk gives the same numbers.
    function uniform() {
        state = state * 48271 % 2147483647
        return state / 2147483647
    }
    { printf "Benchmark%s-4\t1000\t%d ns/op\n", $1, $2 * (0.97 + 0.06 * uniform()) }' costs.txt
