#!/usr/bin/env bats
# shellcheck disable=SC2016 # Inner shells and jq expand these.

load ../testing

setup() {
    common_setup
    cp "$TESTDATA"/baselines/* .
}

# The one check that points into the baseline names another file.
checks() {
    json '[.verdict, (.checks[] | if .why == "failed runs" then del(.examples) else . end),
        .skipped, .geomeans]'
}

# assert_same_checks SAMPLES CANDIDATE OPTION...
assert_same_checks() {
    gate_json "$@"
    [ "$status" -ne 2 ] || complain "the samples give no verdict" || return
    local expected
    expected=$(checks)
    rm -f same.json
    gate record "$1" "${@:3}" -o same.json
    assert_status 0 || return
    gate_json same.json "${@:2}"
    diff <(echo "$expected") <(checks) || complain "the checks differ for: $*"
}

# noisy SEED ROWS: CSV with 17-digit numbers, gaps, a slow start and an unused secret.
noisy() {
    awk -v seed="$1" -v rows="$2" 'BEGIN {
        srand(seed); print "id,kind,time,ok,truth,guess,api_key"
        for (i = 0; i < rows; i++) printf "%03d,%s,%s,%d,%d,%d,sk-canary\n", i % 40,
            i % 3 ? (i % 2 ? "a" : "NA") : "", i % 17 == 9 ? "" : sprintf("%.17g", (i < 3 ? 9 : 1) / rand()),
            rand() < 0.8, i % 2, rand() < 0.9 ? i % 2 : 1 - i % 2 }'
}

@test "a baseline gives the checks of its samples, under any design" {
    noisy 1 120 >old.csv
    noisy 2 120 >new.csv
    assert_same_checks old.csv new.csv
    assert_same_checks old.csv new.csv -m time --slice-by kind --stat p90
    assert_same_checks old.csv new.csv --pair-by id --slice-by kind
    assert_same_checks old.csv new.csv -m time -m ok --cluster-by id --warmup 1
    assert_same_checks old.csv new.csv -m ok --slice-by ok --where 'kind!=a'
    assert_same_checks samples.csv slower.csv -p policy.yaml --fail 20ms -m latency
}

@test "scores and rules that look at the baseline get the columns that they need" {
    noisy 1 120 >old.csv
    noisy 2 120 >new.csv
    printf '%s\n' 'pair_by: id' 'metrics: {f1: {score: f1, label: truth, prediction: guess}}' \
        'rules: [{column: guess, equals: {baseline: guess}, mostly: 95%}]' >scores.yaml
    assert_same_checks old.csv new.csv -p scores.yaml
    assert_json '[.checks[] | select(.kind == "rule") | .violations > 0] == [true]'
}

@test "shards keep their warm-ups and stay clusters" {
    mkdir old new
    for i in 1 2 3 4; do
        noisy "$i" 20 >"old/$i.csv"
        noisy "1$i" 20 >"new/$i.csv"
    done
    assert_same_checks old new -m time --warmup 3
    gate same.json new -m time --cluster-by file
    assert_refused "'file', which were not recorded"
    assert_same_checks old new -m time --cluster-by file --shape fail
    gate_json same.json new -m time --shape fail
    assert_json '[.checks[] | select(.kind == "shape") | .status] == ["pass"]'
}

@test "every format's fixture gives the same checks once recorded" {
    local file count=0
    mkdir copy
    while read -r file; do
        cp "$file" "copy/${file##*/}"
        "$STOCHGATE" "$file" "copy/${file##*/}" -q >/dev/null 2>&1 || [ $? -ne 2 ] || continue
        assert_same_checks "$file" "copy/${file##*/}" --shape fail
        count=$((count + 1))
    done < <(find "$TESTDATA" -type f -size -200k ! -path '*/baselines/*' ! -name '*.py')
    [ "$count" -ge 25 ]
}

@test "Go's packages and units survive, to meet a candidate that has more of them" {
    printf 'pkg: a\ncpu: old\n' >old.txt
    printf 'BenchmarkX-4 100 %s ns/op 1 allocs/op\n' 98 99 100 101 102 >>old.txt
    { sed 's/1 allocs/2 allocs/; s/cpu: old/cpu: new/' old.txt && sed 's/pkg: a/pkg: b/' old.txt; } >new.txt
    assert_same_checks old.txt new.txt
    assert_status 1
    assert_json 'any(.checks[]; .slice.benchmark == "X-4 (a)" and .status == "fail")'
}

@test "the shape of columns that are not stored is still checked" {
    sed 's/sk-canary-//' samples.csv >retyped.csv
    cut -d, -f1-5 samples.csv >narrow.csv
    assert_same_checks samples.csv narrow.csv -p policy.yaml
    assert_status 1
    assert_same_checks samples.csv retyped.csv -p policy.yaml
    assert_status 1
    sed '2s/sk-canary-//' samples.csv >mixed.csv
    assert_same_checks samples.csv mixed.csv -p policy.yaml
    assert_status 0
}

@test "no value of an unused column is stored or printed" {
    for flags in "" "--summary" "-p policy.yaml" "-p policy.yaml --summary"; do
        # shellcheck disable=SC2086
        gate record samples.csv $flags -o -
        assert_status 0
        assert_json '.columns[-1] == {"name": "api_key", "types": ["text"]}'
        refute_output canary
    done
}

@test "a column that was not recorded is refused, not taken for a new metric" {
    "$STOCHGATE" record samples.csv -m latency -o one.json
    gate one.json samples.csv -m passed
    assert_refused "values of 'passed', which were not recorded" "record the baseline again"
    gate one.json samples.csv
    assert_refused "'passed'" "not recorded"
    gate one.json samples.csv -m latency --where region=eu
    assert_refused "labels of 'region'"
    "$STOCHGATE" record samples.csv --slice-by passed -o sliced.json
    gate sliced.json samples.csv
    assert_refused "the metric 'passed'" "not recorded"
}

@test "a metric that the samples never had is new" {
    cut -d, -f1-4 samples.csv >narrow.csv
    assert_same_checks narrow.csv samples.csv
    assert_json 'any(.checks[]; .metric == "passed" and .why == "new metric")'
}

@test "the summary for people describes what the test counts" {
    numbers five 98 99 100 101 102
    gate record five -o -
    # The sd is sqrt(2.5), and t for 4 degrees of freedom is 2.7764.
    assert_json '.summary[0] | .n == 5, .mean == 100, .p25 == 99, (.sd | near(1.58114; 1e-5)),
        (.interval[1] | near(101.963; 1e-5))'
    gate record samples.csv -p policy.yaml -o -
    assert_json '.summary[].n == 6'
}

@test "the same samples give the same bytes, and one new value changes few lines" {
    "$STOCHGATE" record samples.csv -o first.json
    cp samples.csv renamed.csv
    "$STOCHGATE" record renamed.csv -o second.json --threads 3
    cmp first.json second.json
    sed '2s/98.5 ms/99 ms/' samples.csv | "$STOCHGATE" record - -o third.json
    assert_equal "$(diff first.json third.json | grep -c '^>')" 3
}

@test "a summary keeps clusters, slices and missing values" {
    local view='[.checks[] | [.metric, .slice, .status, .test, .baseline.n, .baseline.missing,
        (.baseline.value, .p | (. // 0) * 1e9 | round)]]'
    gate_json samples.csv slower.csv -p policy.yaml
    local expected
    expected=$(json "$view")
    "$STOCHGATE" record samples.csv -p policy.yaml --summary -o summary.json
    gate_json summary.json slower.csv -p policy.yaml
    assert_equal "$(json "$view")" "$expected"
}

@test "without clusters, a summary gives the t-test of the samples and the same rates" {
    local view='[.checks[] | select(.kind != "envelope") |
        [.slice, .status, .test, .baseline.n, (.baseline.sd, .p | (. // 0) * 1e9 | round)]]' expected
    noisy 1 300 >old.csv
    noisy 2 300 >new.csv
    "$STOCHGATE" record old.csv --slice-by kind --summary -o summary.json
    gate_json old.csv new.csv -m time --slice-by kind --test t
    expected=$(json "$view")
    gate_json summary.json new.csv -m time --slice-by kind
    assert_equal "$(json "$view")" "$expected"
    gate_json old.csv new.csv -m ok --slice-by kind
    expected=$(json "$view")
    gate_json summary.json new.csv -m ok --slice-by kind
    assert_equal "$(json "$view")" "$expected"
    [ "$(wc -l <summary.json)" -lt 60 ]
}

@test "what a summary cannot answer is refused, in recording and in gating" {
    for flags in "--pair-by run" "--stat p99" "--test ks" "--warmup 1"; do
        # shellcheck disable=SC2086
        gate record samples.csv -m latency --summary $flags -o never.json
        assert_refused "needs the baseline's values" "drop --summary"
        # shellcheck disable=SC2086
        gate version-1-summary.json samples.csv -m latency --cluster-by run $flags
        assert_refused "without --summary"
    done
    [ ! -e never.json ]
    gate samples.csv version-1-summary.json -m latency
    assert_refused "can only be a baseline"
}

@test "version 1 stays readable" {
    for file in version-1-values.json version-1-summary.json; do
        gate_json "$TESTDATA/baselines/$file" slower.csv -p policy.yaml
        assert_status 1
        # The run means in Zurich are 201 to 206 ms, and then half as much again.
        assert_json '.checks[] | select(.metric == "latency" and .slice.region == "zürich") |
            .status == "fail", .baseline.n == 6, (.baseline.mean | near(203.5; 1e-12)),
            (.change.estimate | near(0.5; 1e-9))' \
            '.checks[] | select(.kind == "stale") | .status == "pass"'
    done
}

@test "a newer version is refused by name" {
    jq '.stochgate_baseline = 2 | del(.files)' version-1-values.json >newer.json
    gate newer.json samples.csv
    assert_refused "format version 2" "upgrade stochgate"
}

@test "a baseline that is cut short, edited or merged is refused" {
    local size cut edit
    size=$(wc -c <version-1-values.json)
    for cut in 1 10 30 300 $((size / 2)) $((size - 90)) $((size - 2)); do
        head -c "$cut" version-1-values.json >cut.json
        gate cut.json samples.csv -p policy.yaml
        assert_refused cut.json
    done
    for edit in 's/, 98.5,/, 985,/' '/, 98.5,/d' '/prompt.txt/d' 's/"ms"/"s"/' '/"rows"/s/^/<<<<<<< HEAD /'; do
        sed "$edit" version-1-values.json >edited.json
        gate edited.json samples.csv -p policy.yaml
        assert_refused edited.json "record it again with --update"
    done
}

@test "a formatter, CRLF and a new note do no damage" {
    jq -S '.note = "reworded"' version-1-values.json | sed $'s/$/\r/' >formatted.json
    gate formatted.json samples.csv -p policy.yaml
    assert_status 0
    assert_output reworded
}

@test "only --update replaces a baseline, and it says what moved" {
    cp version-1-values.json kept.json
    gate record slower.csv -p policy.yaml -o kept.json
    assert_refused "add --update"
    cmp kept.json version-1-values.json
    gate record slower.csv -p policy.yaml -o kept.json --update
    assert_status 0
    assert_output "updated kept.json" "(+50%)" "no longer has the note"
    refute_output "region=eu"
    gate record slower.csv -p policy.yaml -o kept.json --update
    assert_output "no metric moved"
}

@test "--update replaces a damaged baseline, but no other kind of file" {
    head -c 300 version-1-values.json >cut.json
    gate record samples.csv -o cut.json --update
    assert_status 0
    assert_output "what moved is not known" "depends on no file"
    gate record samples.csv -o slower.csv --update
    assert_refused "no recorded baseline"
    gate record samples.csv -o samples.csv --update
    assert_refused "would change the input"
}

@test "a full disk leaves the old baseline whole" {
    mkdir store
    cp version-1-values.json prompt.txt store
    seq 5000 >many
    run --separate-stderr bash -c 'ulimit -f 8; "$STOCHGATE" record many -o store/version-1-values.json --update'
    assert_refused "cannot write"
    cmp store/version-1-values.json version-1-values.json
    assert_equal "$(find store -type f | wc -l | tr -d ' ')" 2
}

@test "a changed or lost dependency is stale, from any directory and in another checkout" {
    mkdir -p one/gate one/prompts
    cp prompt.txt one/prompts
    (cd one && "$STOCHGATE" record ../samples.csv -o gate/b.json --depends "$PWD/prompts/prompt.txt")
    mv one two
    gate two/gate/b.json samples.csv
    assert_status 0
    echo more >>two/prompts/prompt.txt
    gate two/gate/b.json samples.csv
    assert_status 1
    assert_output "two/prompts/prompt.txt has changed"
    gate two/gate/b.json samples.csv --stale warn
    assert_status 3
    gate record samples.csv -o two/gate/b.json --update
    assert_output "new digest of two/prompts/prompt.txt"
    gate two/gate/b.json samples.csv
    assert_status 0
    rm two/prompts/prompt.txt
    gate_json two/gate/b.json samples.csv
    assert_json '.checks[0] | .kind == "stale", .status == "fail", .why == "gone"'
}

@test "a dependency has its SHA-256, and a path that keeps a linked directory" {
    mkdir elsewhere work
    printf abc >elsewhere/data
    cd work
    ln -s ../elsewhere linked
    gate record ../samples.csv -o - --depends ./linked/data --depends linked/data
    # The first example of FIPS 180.
    assert_json '.depends == [{"path": "linked/data",
        "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}]'
    gate record ../samples.csv -o b.json --depends linked
    assert_refused "not a regular file"
    gate record ../samples.csv -o b.json --depends nowhere
    assert_refused "nowhere: cannot depend on it"
}

@test "samples that break their own policy are recorded, with a word of warning" {
    gate record samples.csv -m passed --min 99% -o poor.json
    assert_status 0
    assert_stderr "even these samples would fail"
}

@test "bad usage writes nothing" {
    gate record samples.csv
    assert_refused "-o FILE"
    gate record -o b.json
    assert_refused "no samples"
    gate record samples.csv -m latncy -o b.json
    assert_refused "did you mean 'latency'"
    [ ! -e b.json ]
}

@test "a baseline that was recorded from several files is one input" {
    mkdir shards
    seq 10 >shards/a
    seq 2 12 >shards/b
    gate record shards -o baseline.json
    gate_json baseline.json shards
    assert_json '.inputs.baseline | length == 1, .[0].rows == 21' '.inputs.candidate | length == 2'
}

@test "a baseline that is recorded from another stays as stale as that one" {
    seq 100 120 >samples
    echo old >prompt
    mkdir elsewhere
    gate record samples -o first.json --depends prompt
    echo new >prompt
    gate record first.json --summary -o elsewhere/second.json
    gate elsewhere/second.json samples
    assert_status 1
    assert_output "prompt has changed"
    echo old >prompt
    gate elsewhere/second.json samples
    assert_status 0
}

# parts FILE NAME=TIME...: six rows of each part, within 1% of its time.
parts() {
    local entry
    for entry in "${@:2}"; do
        awk -v name="${entry%=*}" -v time="${entry#*=}" 'BEGIN {
            for (i = 0; i < 6; i++) print name "," time * (1 + i / 600) }'
    done | cat <(echo part,time) - >"$1"
}

@test "an update with --where replaces only the rows that it chooses" {
    parts old hash1=100 hash2=100 hash3=100 sort=100
    parts new hash1=200 hash2=200 hash4=200 sort=1000
    parts wanted hash1=200 hash2=200 hash4=200 sort=100
    local summary
    for summary in --verbose --summary; do
        rm -f recorded
        gate record old --slice-by part -o recorded "$summary"
        gate record new --slice-by part -o recorded "$summary" --update --where 'part=hash*'
        assert_output "kept 6 rows" "part=hash3: gone"
        refute_output sort
        gate_json recorded wanted --slice-by part
        assert_json '.counts.pass + .counts.unsure == 5' '.checks[].change.estimate | fabs < 1e-12'
        gate_json recorded new --slice-by part --overall false
        assert_json '[.checks[] | select(.status != "pass") | [.slice.part, .status]] == [["sort", "fail"]]'
    done
    gate record new --slice-by part -o recorded --update --where 'part=hash*'
    assert_refused "add --summary"
}

@test "an update with --where keeps other benchmarks' metrics, and what they depend on" {
    numbers old "BenchmarkHash 10 "10{0..5}" ns/op" "BenchmarkSort 10 "10{0..5}" ns/op 7 allocs/op"
    numbers new "BenchmarkNew 10 "20{0..5}" ns/op"
    gate record old -o recorded --depends prompt.txt
    echo changed >prompt.txt
    gate record new -o recorded --update --where benchmark=New
    cat old new >both
    gate_json recorded both
    assert_json '.counts.pass == 4 and .counts.fail == 1' '.checks[0].kind == "stale"'
}

@test "an update with --where is refused if the old baseline cannot tell which rows it chooses" {
    parts old hash=100 sort=100
    gate record old -o recorded
    cp recorded before
    gate record old -o recorded --update --where part=hash
    assert_refused "'part'" "remove the baseline first"
    cmp recorded before
}
