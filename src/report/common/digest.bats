#!/usr/bin/env bats
# What the reports for people tell once, fold away, and never leave out.

load ../../cli/testing

# go_lines NAME NANOSECONDS [BYTES]: ten results within 1% of that time, with their throughput.
go_lines() {
    awk -v name="$1" -v ns="$2" -v bytes="${3:-64}" 'BEGIN { for (i = 0; i < 10; i++) {
        time = ns * (1 + (i * 7 % 10) / 1000)
        printf "Benchmark%s-2\t1000\t%.1f ns/op\t%.2f MB/s\t%d B/op\t2 allocs/op\n",
            name, time, 1e6 / time, bytes } }'
}

# go_suite HASH_NANOSECONDS [HASH_BYTES]: six benchmarks, of which only Hash ever changes.
go_suite() {
    go_lines Hash "$@"
    for name in Sort Join Map Scan Parse; do
        go_lines "$name" 2000
    done
}

# google REAL CPU: ten repetitions of one benchmark, within 1% of those times.
google() {
    jq -n --argjson real "$1" --argjson cpu "$2" '{context: {num_cpus: 2}, benchmarks: [range(10) |
        (1 + (. * 7 % 10) / 1000) as $noise | {name: "BM_Copy", run_name: "BM_Copy",
        run_type: "iteration", repetitions: 10, repetition_index: ., threads: 1, iterations: 100,
        real_time: ($real * $noise), cpu_time: ($cpu * $noise), time_unit: "ns",
        bytes_per_second: (1e12 / $cpu / $noise), items_per_second: (1e9 / $cpu / $noise)}]}'
}

assert_fits() {
    [ "$(wc -l <<<"$output")" -le "$1" ] || complain "it has over $1 lines" || return
    ! grep -q '.\{101\}' <<<"$output" || complain "a line has over 100 columns"
}

@test "a suite that did not move folds into a line, and -v still lists it" {
    go_suite 1000 >old.txt
    gate old.txt old.txt
    assert_status 0
    assert_fits 3
    assert_output "for each benchmark (6)" "PASS: 18 passed (18 checks)"
    gate old.txt old.txt -v
    assert_equal "$(grep -c '^pass  ' <<<"$output")" 24
}

@test "a time and its throughput are told once, and JSON and JUnit keep both" {
    go_suite 1000 >old.txt
    go_suite 1300 >new.txt
    for format in text markdown html github; do
        gate old.txt new.txt --format "$format"
        assert_status 1
        assert_output "1 failed, 17 passed (18 checks)" "The same shows in"
    done
    gate old.txt new.txt
    assert_fits 20
    [[ ${lines[-1]} == "FAIL: "*"ns/op Hash-2 +30%"* ]]
    refute_output "L-kurtosis" "p = "
    gate_json old.txt new.txt
    assert_json '.counts.fail == 2' '.checks | length == 24'
    gate old.txt new.txt --format junit
    assert_equal "$(grep -c '<failure' <<<"$output")" 2
}

@test "memory that grows is told beside a time that grows as much" {
    go_suite 1000 100 >old.txt
    go_suite 1300 130 >new.txt
    gate old.txt new.txt
    assert_output "FAIL: 2 failed" "FAIL ns/op Hash-2" "FAIL B/op Hash-2"
}

@test "real and CPU time are one finding where they agree, and else each has its row" {
    google 100 100 >old.json
    google 130 130 >new.json
    gate old.json new.json
    assert_output "FAIL: 1 failed (1 check)"
    google 130 100 >waits.json
    gate old.json waits.json
    assert_output "FAIL: 1 failed, 1 passed (2 checks)"
    grep -q '^FAIL  *real_time' <<<"$output"
    grep -q '^pass  *cpu_time' <<<"$output"
}

@test "long names take one line a row, and stay apart" {
    local long=Codec/implementation=reference/compression=none/encoding=utf8/indentation=tabs
    for size in 1 2 3 4; do
        go_lines "$long/size=$size/validation=strict/order=sorted" 1000 >>old.txt
        go_lines "$long/size=$size/validation=strict/order=sorted" "1${size}50" >>new.txt
    done
    gate old.txt new.txt
    output=$(sed '/^$/,$d' <<<"$output")
    assert_fits 6
    assert_equal "$(grep '^FAIL   ' <<<"$output" | grep -o '+[0-9]5%' | tr '\n' ' ')" \
        "+45% +35% +25% +15% "
    assert_equal "$(grep '^FAIL   ' <<<"$output" | awk '{ print $2 }' | sort -u | grep -c .)" 4
}

@test "the sides have enough digits to be told apart" {
    numbers old.txt 100 100 100 100 100
    numbers new.txt 100.03 100.03 100.03 100.03 100.03
    gate old.txt new.txt --fail 0 --better lower
    assert_output "rose 0.03%, from 100 to 100.03"
    numbers new.txt 105.004 105.004 105.004 105.004 105.004
    gate old.txt new.txt --better lower --judge observed
    assert_status 1
    assert_output "rose 5.004%"
}

@test "an improvement between single sittings is not announced as proven" {
    go_suite 1300 >old.txt
    go_suite 1000 >new.txt
    for format in text markdown html; do
        gate old.txt new.txt --format "$format"
        assert_status 0
        assert_output "better?" "one sitting a side"
    done
    gate_json old.txt new.txt
    assert_json '.counts.improved == 2' '.one_sitting == null'
}

@test "unsure checks share one sentence, with what is ruled out and one step" {
    awk 'BEGIN { print "name,ms"
        for (name = 0; name < 30; name++) for (i = 0; i < 10; i++) print "n" name "," 90 + 2 * i }' >a.csv
    gate a.csv a.csv --slice-by name --overall false --better lower
    assert_status 0
    assert_fits 8
    assert_output "unsure 30 checks: too noisy for the limit of 5%" "rule out only" "values a side"
}

@test "the last line says what is missing, even beside a worse finding" {
    go_suite 1000 >old.txt
    go_suite 1300 | grep -v Sort >new.txt
    gate old.txt new.txt
    [[ ${lines[-1]} == "FAIL: "*"Hash-2 +30%"*"1 missing"* ]]
    go_suite 1000 | grep -v -e Sort -e Join >new.txt
    gate old.txt new.txt
    [[ ${lines[-1]} == *"Sort-2 (missing); 1 more missing" ]]
}
