#!/usr/bin/env bats

load ../common/testing

# results NAME UNIT VALUE...
results() {
    local value
    for value in "${@:3}"; do
        printf 'Benchmark%s \t 1000\t %s %s\n' "$1" "$value" "$2"
    done
}

reference() {
    results "$1" "${2:-ns/op}" 98 99 100 101 102
}

@test "each unit of real output is a metric with its direction" {
    gate_pair go txt
    assert_status 1
    assert_change ns/op '.better == "lower" and .unit == "ns" and .baseline.n == 8'
    assert_change MB/s '.better == "higher"'
    assert_change B/op '.baseline.mean == 4096 and .candidate.mean == 12288 and .test == "none"'
    assert_slices benchmark '["Repeat/size=4096-2"]'
}

@test "throughput that halves fails, and improves when the sides are swapped" {
    reference X-8 MB/s >old
    results X-8 MB/s 48 49 50 51 52 >new
    gate old new
    assert_status 1
    gate_json new old
    assert_status 0
    assert_change MB/s '.status == "improved"'
}

@test "a benchmark on one side only is reported, and the other is compared" {
    { reference A-8 && reference B-8; } >old
    reference A-8 >new
    gate_json old new
    assert_status 3
    assert_change ns/op '.slice.benchmark == "A-8"'
    assert_json '.checks[] | select(.kind == "missing") | .slice.benchmark == "B-8"'
}

@test "a CPU suffix that differs names the near match and the option that joins them" {
    reference X-4 >old
    results X-8 ns/op 148 149 150 151 152 >new
    gate old new
    assert_refused X-4 X-8 --ignore-procs
    gate_json old new --ignore-procs
    assert_status 1
    assert_slices benchmark '["X"]'
}

@test "--ignore-procs never pools names that end in different numbers" {
    { reference Sort/n-10 && reference Sort/n-20; } >old
    { reference Sort/n-10-8 && reference Sort/n-20-8; } >new
    gate_json old new --ignore-procs
    assert_status 0
    assert_slices benchmark '["Sort/n-10", "Sort/n-20"]'
}

@test "one allocation added among 30 benchmarks fails" {
    for i in $(seq 30); do
        results "B$i-8" 'ns/op 1 allocs/op' 98 99 100 101 102
    done >old
    sed '/^BenchmarkB7-8/s/1 allocs/2 allocs/' old >new
    gate_json old new
    assert_status 1
    assert_json '[.checks[] | select(.status == "fail") | .metric, .slice.benchmark]
        == ["allocs/op", "B7-8"]'
}

@test "a benchmark that fails is a failure, and one that prints keeps its results" {
    gate_json "$TOOLS/go/broken.txt" "$TOOLS/go/broken.txt"
    assert_status 1
    assert_json '.checks[] | select(.status == "fail") | .metric == "success"'
    assert_change ns/op '.candidate.n == 3'
    assert_slices benchmark '["Chatty-2", "Repeat/size=4096-2"]'
    assert_output "BenchmarkBroken failed"
}

@test "a run that was cut short or did not build does not pass" {
    reference X-8 >old
    { reference X-8 && printf 'BenchmarkX-8 \t 1000\t 1'; } >new
    gate old new
    assert_status 1
    assert_output new:6
    printf 'FAIL\texample.com/x [build failed]\n' >new
    gate old new
    assert_status 1
}

@test "output in which no benchmark ran says so" {
    reference X-8 >old
    printf 'PASS\nok  \texample.com/x\t0.002s\n' >new
    gate old new
    assert_refused "no benchmark ran"
    printf -- '--- FAIL: TestX (0.00s)\nFAIL\nexit status 1\nFAIL\texample.com/x\t0.1s\n' >new
    gate old new
    assert_status 1
    assert_output "TestX failed"
}

@test "a metric past the limit on columns is refused rather than lost" {
    { reference X-8 && seq -f 'key%g: value' 10000 && reference X-8 B/op; } >old
    gate old old
    assert_refused "limit is 10000 columns"
}

@test "text inside a result is refused with its line" {
    reference X-8 >old
    { reference X-8 && printf 'BenchmarkX-8 \tready    1000\t 100 ns/op\n'; } >new
    gate old new
    assert_refused new:6 b.Log
}

@test "one name in two packages is two benchmarks" {
    { echo 'pkg: a' && reference X-8 && echo 'pkg: b' && results X-8 ns/op 1 2 3 4 5; } >old
    gate_json old old
    assert_slices benchmark '["X-8 (a)", "X-8 (b)"]'
}

@test "Unit lines give directions and exact counts, wherever they stand" {
    { results X-8 hits 100 && echo 'Unit hits better=higher assume=exact'; } >old
    sed 's/100 hits/90 hits/' old >new
    gate_json old new
    assert_change hits '.status == "fail" and .better == "higher"'
}

@test "a setting or a part of the name tells the sides apart" {
    { echo 'commit: a' && reference X/k=1-8 && echo 'commit: b' &&
        results X/k=2-8 ns/op 198 199 200 201 202; } >both
    gate_json both --split-by k
    assert_change ns/op '.slice.benchmark == "X-8" and .candidate.mean == 200'
    sed 's/k=2/k=1/' both >commits
    gate_json commits --split-by commit=b,a
    assert_change ns/op '.status == "improved"'
}

@test "sides from different CPUs are pointed out" {
    { echo 'cpu: one' && reference X-8; } >old
    { echo 'cpu: two' && reference X-8; } >new
    gate old new
    assert_output "different CPUs"
}

@test "a result behind other text is refused, not dropped" {
    reference X-8 >old
    sed '2s/^/connected /' old >new
    gate old new
    assert_refused "new:2: other text is mixed"
}

@test "a panic between results is a failed run, even with no FAIL after it" {
    reference X-8 >old
    { cat old && echo 'panic: boom'; } >new
    gate old new
    assert_status 1
    assert_output "new:6: the run failed"
}

@test "a unit that Go does not know has no direction, even in a baseline that gave it one" {
    for unit in errors/s alloc-MB/s saved-bytes; do
        reference X-8 "$unit" >low
        results X-8 "$unit" 198 199 200 201 202 >high
        gate low high
        assert_status 1
        gate high low
        assert_status 1
    done
    { echo 'Unit saved-bytes better=higher' && cat low; } >directed
    gate record directed -o baseline.json
    gate baseline.json high
    assert_status 1
}

# in_log MARGIN: puts the margin before each line, with N as the line's number.
in_log() {
    awk -v margin="$1" '{ own = margin; gsub(/N/, NR, own); print own $0 }'
}

@test "output that is indented, or stands in a CI log, gives the same checks" {
    gate_pair go txt
    plain=$(json '[.checks[] | .metric, .slice, .status, .candidate.mean] | tojson')
    for margin in '    ' '\t' '2026-01-02T03:04:05.NZ ' 'Benchmark\tRun Benchmarks\t2026-01-02T03:04:NZ ' \
        '[2026-01-02T03:04:05.NZ] ' '10:00:N  ' '#12 N.5 ' 'bench-1  | '; do
        { printf 'Benchmark\tSet up job\tready\n' | grep -F "${margin:0:9}" || true; } >new
        in_log "$margin" <"$TOOLS/go/new.txt" >>new
        gate_json "$TOOLS/go/old.txt" new
        assert_equal "$(json '[.checks[] | .metric, .slice, .status, .candidate.mean] | tojson')" "$plain"
    done
}

@test "a failure in a CI log is seen, before the results or after, with tabs or spaces" {
    reference X-8 >old
    for failure in 'FAIL\tx [build failed]' 'FAIL    x [build failed]' '--- FAIL: TestX' FAIL 'panic: boom'; do
        { printf '%b\n' "$failure" && cat old; } | in_log '10:00:N ' >before
        { cat old && printf '%b\n' "$failure"; } | in_log '10:00:N ' >after
        for new in before after; do
            gate old $new
            assert_status 1
        done
    done
}

@test "one name under two values of a setting is checked under each, if the sides share them" {
    { echo 'db: disk' && results X-8 ns/op 9000 9500 10000 10500 11000 &&
        echo 'db: memory' && reference X-8; } >old
    sed -E 's/\t (98|99|10[012]) ns/\t 1\1 ns/' old >new
    gate_json old new
    assert_json '.checks[] | select(.status == "fail") | .slice.db == "memory"'
    sed 's/db: /db: other-/' old >new
    gate old new
    assert_status 0
    assert_output "--slice-by 'db'"
}
