#!/usr/bin/env bats
# stochgate history show, on histories whose levels are known.
# shellcheck disable=SC2016 # Levels are awk's expressions.

load ../testing

OPTIONS=(--run-by run --slice-by benchmark --overall false --better lower)

# runs COUNT NAME=LEVEL...: writes runs.csv. A level is an awk expression in the run r, and in
# `runner`, which each run shares; "" is a hole. Values stray by up to NOISE, 2% by default.
runs() {
    local series program=
    for series in "${@:2}"; do
        program+="put(\"${series%%=*}\", (${series#*=}));"
    done
    awk -v count="$1" -v noise="${NOISE:-0.02}" '
        function draw() { state = state * 16807 % 2147483647; return 2 * state / 2147483647 - 1 }
        function put(name, level) {
            if (level != "") printf "r%d,%s,%.9g\n", r, name, level * (1 + noise * (draw() + draw()) / 2)
        }
        BEGIN {
            state = 20240229; print "run,benchmark,time"
            for (r = 0; r < count; r++) { runner = 1 + 0.25 * draw(); '"$program"' }
        }' >runs.csv
}

show() {
    gate history show runs.csv "${OPTIONS[@]}" "$@"
}

@test "a step has its size, interval and runs, and fails while it stands" {
    runs 100 'Sort=r < 60 ? 100 : 120' 'Hash=50'
    show --format json
    assert_status 1
    assert_json '.series[0] | .slice.benchmark == "Sort" and .status == "fail" and .finding == "steps"' \
        '.series[0].steps | length == 1 and .[0].before == "r59" and .[0].run == "r60" and .[0].stands' \
        '.series[0].steps[0] | .earliest == "r60" and .latest == "r60"' \
        '.series[0].change | (.estimate | near(0.2; 0.03)) and .low < 0.2 and 0.2 < .high' \
        '.series[1] | .status == "pass" and .steps == []'
    show --fail 30%
    assert_status 3
    show --fail 30% --warn-exit 0
    assert_status 0
    show --fail 50%
    assert_status 0
    show --where benchmark=Hash
    assert_status 0
    show --better higher --format json
    assert_json '.verdict == "pass" and .series[0].status == "improved"'
}

@test "spikes are no steps, and the newest run is unsure until it has lasted" {
    runs 100 'Old=r == 20 || r == 50 || r == 51 ? 300 : 100' 'New=r < 98 ? 100 : 150'
    show --format json
    assert_status 0
    assert_json '.changes == []' '.series[1].spikes == ["r20", "r50", "r51"]' \
        '.series[0] | .status == "unsure" and .finding == "newest" and .spikes == []'
    show --unsure fail
    assert_status 1
    runs 101 'New=r < 98 ? 100 : 150'
    show --format json
    assert_json '.verdict == "fail" and .changes[0].run == "r98"'
    runs 100 'Soaring=r < 96 ? 1 : 2 ^ (r - 95)'
    show --format json
    assert_json '.verdict == "fail" and .series[0].finding == "unsettled"'
}

@test "a worsening that was undone passes, and an earlier gain hides none" {
    runs 120 'Undone=r >= 40 && r < 80 ? 130 : 100' 'Lost=r < 40 ? 200 : r < 80 ? 100 : 120'
    show --format json
    assert_json '.series[0] | .slice.benchmark == "Lost" and .status == "fail" and .reference == 1' \
        '.series[1] | .status == "pass" and (.steps | length) == 2'
    runs 120 'Twice=r < 30 ? 100 : r >= 60 && r < 90 ? 200 : 130'
    show --format json
    assert_json '[.series[0].steps[].stands] == [true, false, false]'
}

@test "creep is found, in steps under the tolerance or as a slope" {
    runs 200 'Stairs=100 * 1.02 ^ int(r / 40)' 'Slope=100 + r / 12'
    show --format json
    assert_status 1
    assert_json '.series[] | .status == "fail" and .finding == "creep"'
    NOISE=0 runs 30 'Steep=100 + 5 * r'
    show
    assert_status 1
    runs 12 'Short=100 + 5 * r'
    show
    assert_status 1
}

@test "an acceptance clears what came before it, and no more" {
    runs 100 'Sort=r < 40 ? 100 : r < 80 ? 120 : 150'
    "$STOCHGATE" history add perf.jsonl runs.csv "${OPTIONS[@]}"
    "$STOCHGATE" history accept perf.jsonl --name r79 --note 'a stable sort'
    gate_json history show perf.jsonl
    assert_status 1
    assert_json '[.series[0].steps[] | [.accepted, .stands]] == [[true, false], [false, true]]' \
        '.series[0].change.estimate | near(0.25; 0.03)' '.series[0].accepted.note == "a stable sort"'
    "$STOCHGATE" history accept perf.jsonl
    gate history show perf.jsonl
    assert_status 0
}

@test "the runner's luck is taken out, and a slowdown of everything is not" {
    local others=('A=10 * runner' 'B=20 * runner' 'C=30 * runner' 'D=40 * runner' 'E=50 * runner')
    runs 100 'Own=(r < 70 ? 100 : 108) * runner' "${others[@]}"
    show --format json
    assert_json '[.changes[] | [.run, (.steps | length)]] == [["r70", 1]]' \
        '.series[0] | .status == "fail" and .noise.adjusted and .noise.sd < 0.02'
    runs 100 "${others[@]/%/ * (r < 70 ? 1 : 2)}"
    show --format json
    assert_json '[.changes[] | [.run, (.steps | length)]] == [["r70", 5]]' '.counts.fail == 5'
    runs 100 "${others[@]/%/ * (r < 99 ? 1 : 5)}"
    show --format json
    assert_json '.counts.unsure == 5'
}

@test "holes, zeros and values without noise" {
    NOISE=0 runs 60 'Errors=r < 30 ? 0 : 4' 'Weekly=r % 5 ? "" : r < 30 ? 10 : 20' 'Zero=0' \
        'Size=r < 50 ? 1e200 : 1.03e200' 'Gone=r > 40 ? "" : r < 20 ? 1 : 2' 'Young=r < 57 ? "" : 1'
    show --format json
    assert_json '[.series[] | {(.slice.benchmark): [.status, .finding]}] | add == {
        Errors: ["fail", "steps"], Weekly: ["fail", "steps"], Size: ["warn", "steps"],
        Zero: ["pass", "flat"], Gone: ["skipped", "gone"], Young: ["skipped", "too_few"]}' \
        '.series[0].change | .relative == false and (.estimate | near(4; 1e-9))' \
        '.series[1].steps[0] | .before == "r25" and .run == "r30"'
    show --format html
    refute_output nan inf
}

@test "an exact count steps at once" {
    mkdir nights
    echo 'BenchmarkSort-4 100 500 ns/op 10 allocs/op' | tee nights/1.txt >nights/2.txt
    echo 'BenchmarkSort-4 100 500 ns/op 11 allocs/op' >nights/3.txt
    gate_json history show nights
    assert_status 1
    assert_json '.series[0] | .metric == "allocs/op" and (.change.estimate | near(0.1; 1e-9))'
}

@test "nothing to judge is no pass" {
    runs 7 'Sort=100'
    show
    assert_status 3
    assert_output "each needs eight runs"
    gate history show absent.jsonl
    assert_refused absent.jsonl "no such history"
    gate history show "$TESTDATA/examples/nightly/perf.jsonl" --where benchmark=Nothing
    assert_refused "choose none"
    show --fail 3ms
    assert_refused "fail: 3ms"
    show --report junit=out.xml
    assert_refused "text, json, markdown or html"
    show --report html=runs.csv
    assert_refused "would change the input"
}

@test "text keeps within 100 columns, and is short for a healthy suite" {
    local long series=() i
    long=$(repeated 30 long/ | tr -d '\n')
    for ((i = 0; i < 60; i++)); do series+=("$long$i=100 * (r < 50 ? 1 : STEP)"); done
    runs 100 "${series[@]/STEP/2}"
    show
    assert_status 1
    assert_equal "$(awk 'length > 100' <<<"$output")" ""
    runs 100 "${series[@]/STEP/1}"
    show
    assert_equal "${lines[${#lines[@]} - 1]}" "PASS: 60 passed (60 series); no step in 100 runs"
    [ "${#lines[@]}" -le 13 ]
}

@test "users' text stays text, and secrets go, in each report and in the gate's chart" {
    local format
    runs 40 '<script>@x|y=r < 20 ? 1 : 2' 'ann@example.org=r < 20 ? 1 : 2'
    sed $'s/^r20,/<img>\033[2J bob@example.org,/' runs.csv >marked.csv
    mv marked.csv runs.csv
    for format in text json markdown html; do
        show --format $format
        assert_status 1
        assert_output "img"
        refute_output example.org $'\033'
        [[ $format == text || $format == json ]] || refute_output '<script>' '<img>'
    done
    printf 'benchmark,time\n<script>@x|y,5\n' >new.csv
    gate --history runs.csv new.csv "${OPTIONS[@]}" --format html
    assert_output 'class="chart' '&lt;img&gt;' '</i>candidate'
    refute_output example.org '<script>' '<img>'
}

@test "the JSON report fits its schema" {
    /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip "python3-jsonschema is not installed"
    runs 60 'Step=r < 30 ? 1 : r == 40 ? 9 : 2' 'Flat=1' 'Young=r < 57 ? "" : 1'
    "$STOCHGATE" history add perf.jsonl runs.csv "${OPTIONS[@]}"
    "$STOCHGATE" history accept perf.jsonl --where benchmark=Flat
    gate history show perf.jsonl --report json=report.json
    jq 'walk(if type == "object" and has("required") then .additionalProperties = false else . end)' \
        "$ROOT/man/history-report.schema.json" >strict.json
    /usr/bin/python3 -W ignore -m jsonschema -i report.json strict.json
}
