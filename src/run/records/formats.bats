# shellcheck disable=SC2016 # The commands are for the shell that stochgate starts.
load ../testing

setup() {
    common_setup
    cp "$TESTDATA/tapes/suite.sh" .
}

# subjects: what the JSON report in $output compares.
subjects() {
    jq -c '[.checks[] | select(.kind == "change") | [.metric, .slice, .unit, .better]] | unique' \
        <<<"$output"
}

@test "each tool's output gives the metrics, units, directions and slices of its file" {
    local old expected
    for old in "$TESTDATA"/tools/*/old.*; do
        gate_json compare "$old" "${old/old./new.}"
        expected=$(subjects)
        [ "$expected" != "[]" ]
        gate_json run -n 2 "cat '$old'" "cp '${old/old./new.}' \"\$STOCHGATE_OUT\""
        assert_equal "$old $(subjects)" "$old $expected"
    done
}

@test "a slower benchmark fails by name, with a run as the unit, and an unchanged suite passes" {
    gate_json run -n 6 'sh suite.sh' 'sh suite.sh 1200'
    assert_status 1
    assert_json '[.checks[] | select(.status == "fail") | .slice.benchmark] == ["Sort-2"]' \
        '.checks[0] | .candidate.n == 6 and (.candidate.value | near(1215; 0.015))'
    refute_output sittings
    gate run -n 6 'sh suite.sh' 'sh suite.sh'
    assert_status 0
}

@test "a benchmark that is added or removed is reported" {
    gate run -n 6 'sh suite.sh' 'sh suite.sh 1000 none'
    assert_status 3
    assert_output Hash-2
    gate run -n 6 'sh suite.sh 1000 none' 'sh suite.sh'
    assert_output Hash-2
}

@test "runs that lack a benchmark, print nothing or change their format do not pass" {
    local some='[ $((STOCHGATE_SEED % 3)) = 0 ]'
    gate run -n 12 'sh suite.sh' "if $some; then sh suite.sh 1000 none; else sh suite.sh; fi"
    assert_status 3
    assert_output "the candidate's runs gave no ns/op for 'Hash-2'"
    gate run -n 12 "$some || sh suite.sh" 'sh suite.sh'
    assert_status 3
    assert_output "some of the baseline's runs gave" "plain records or nothing"
    gate run -n 12 'sh suite.sh' "if $some; then echo 4; else sh suite.sh; fi"
    assert_status 3
    gate run -n 12 'sh suite.sh' "sh suite.sh; ! $some"
    assert_status 1
    gate run -n 6 'sh suite.sh' "head -c 900 '$TESTDATA/tools/pytest-benchmark/new.json'"
    assert_status 1
    assert_stderr "ends too soon"
    gate run -n 6 'sh suite.sh' true
    [ "$status" -ne 0 ]
    gate run -n 6 'sh suite.sh' 'sh suite.sh | sed s/ns.op/ms\\/op/'
    [ "$status" -ne 0 ]
}

@test "the policy can allow a share of failed runs, over all benchmarks" {
    printf 'metrics:\n  ok: {min: 20%%}\n  ns/op: {}\n' >policy.yaml
    gate run -n 18 -p policy.yaml 'sh suite.sh' 'sh suite.sh; [ $((STOCHGATE_SEED % 5)) != 0 ]'
    assert_status 0
    assert_stderr "the candidate failed"
}

@test "a unit that changes between runs is converted" {
    printf 'name,time\na,%s\n' '2 s' >seconds
    printf 'name,time\na,%s\n' '2000 ms' >milliseconds
    gate_json run -n 8 'cat seconds' 'if [ $((STOCHGATE_SEED % 2)) = 0 ]; then cat seconds; else cat milliseconds; fi'
    assert_status 0
    assert_json '.checks[0] | .candidate.value == .baseline.value'
}

@test "STOCHGATE_OUT may be a file or a directory, comes before what is printed, and is removed" {
    mkdir temporary
    TMPDIR=$PWD/temporary gate_json run -n 6 -j 3 'echo noise; sh suite.sh >"$STOCHGATE_OUT"' \
        'mkdir "$STOCHGATE_OUT"; sh suite.sh 1200 | split -l 2 - "$STOCHGATE_OUT"/part'
    assert_status 1
    assert_json '[.checks[] | select(.status == "fail") | .slice.benchmark] == ["Sort-2"]' \
        '.run.replay | startswith("STOCHGATE_OUT=")'
    assert_equal "$(ls -A temporary)" ""
    gate run -q -n 1 'echo words; echo 7 >"$STOCHGATE_OUT"'
    assert_json '.value == 7'
}

@test "rows, shards and a tape give the checks of the run itself" {
    local expected commands=('sh suite.sh' 'sh suite.sh 1200')
    gate_json run -n 6 -o rows --tape tape "${commands[@]}"
    expected=$(checks)
    gate_json compare rows
    assert_equal "$(checks)" "$expected"
    mkdir shards
    gate run -n 6 --shard 1/2 -o shards/1 "${commands[@]}"
    gate run -n 6 --shard 2/2 -o shards/2 "${commands[@]}"
    gate_json compare shards
    assert_equal "$(checks)" "$expected"
    rm suite.sh
    gate_json run -n 6 --tape tape --tape-mode replay "${commands[@]}"
    assert_equal "$(checks)" "$expected"
    sed 1d rows >headless
    gate compare headless
    assert_refused "headless:1" "stochgate_form"
}

@test "rows can be recorded, gated against and added to a history" {
    gate run -n 6 -o rows 'sh suite.sh'
    gate record rows -o baseline.json
    gate run -n 6 --seed 2 --looks 2 -b baseline.json 'sh suite.sh'
    assert_status 0
    gate run -n 6 --seed 2 -b rows 'sh suite.sh 1200'
    assert_status 1
    assert_output Sort-2
    gate history add history.jsonl rows
    assert_status 0
    grep -q Hash-2 history.jsonl
}

@test "a tape and rows of version 2 are read for ever" {
    gate run -n 2 --tape "$TESTDATA/tapes/version-2.yaml" --tape-mode replay -o rows 'sh suite.sh'
    cmp rows "$TESTDATA/tapes/version-2.jsonl"
    gate_json check "$TESTDATA/tapes/version-2.jsonl" -m ns/op --max 1.5us --judge observed
    assert_json '[.checks[] | select(.status == "fail") | .slice.benchmark] == ["Hash-2"]'
}

@test "a long series is kept short, with its mean" {
    jq -n '{machine_info: {}, benchmarks: [{fullname: "a", stats: {data: [range(1; 1235) | . * .]}}]}' >out
    gate run -q -n 1 -o rows 'cat out'
    rows rows 'length == 500' 'map(.time) | add / length | near(1235 * 2469 / 6; 1e-12)'
}

@test "output that is never understood is exit 2, and names the ways out" {
    gate run -n 2 'echo all is well; echo really' 'echo all is well'
    assert_refused "--input-format none" "--input-format text"
    gate run -n 2 'printf "Benchmark   Time   CPU   Iterations\n"'
    assert_stderr "Google Benchmark's console output" "--input-format none"
    assert_status 2
    gate run --input-format goo 'touch ran'
    assert_refused "'goo'"
    [ ! -e ran ]
}

@test "none gates the exit status alone, and text gives the words to rules" {
    gate run -n 20 --input-format none 'echo fine' 'echo fine'
    assert_status 0
    gate run -n 20 --input-format none 'echo fine' 'echo fine; [ $((STOCHGATE_SEED % 4)) = 0 ]'
    assert_status 1
    printf 'rules:\n  - {name: modest, column: output, not_matches: guaranteed}\n' >policy.yaml
    gate run -n 2 --input-format text -p policy.yaml 'echo It may; echo work.'
    assert_status 0
    gate run -n 2 --input-format text -p policy.yaml 'echo It is; echo guaranteed.'
    assert_status 1
}

@test "a secret in a tool's output reaches neither the rows nor the tape" {
    gate run -n 2 -o rows --tape tape 'echo "owner: someone@$(echo example.com)"; sh suite.sh'
    assert_status 0
    run grep -c someone@example.com rows tape
    assert_equal "$output" $'rows:0\ntape:0'
}
