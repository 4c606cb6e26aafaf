#!/bin/sh
# usage: suite.sh [SORT_NS [HASH_NS]]
# Stands in for `go test -bench`. Its noise of about 1% follows from the seed alone.
echo 'goos: linux'
echo "BenchmarkSort-2 100 $((${1:-1000} + STOCHGATE_SEED % 31)) ns/op 3 allocs/op"
[ "${2-}" = none ] || echo "BenchmarkHash-2 100 $((${2:-2000} + STOCHGATE_SEED % 61)) ns/op"
echo PASS
