#!/usr/bin/env bats
# Real reports, read by the kinds of program that they are for.

load ../cli/testing
load browser

# awkward_side FACTOR NAME...: twelve cases for each name, as CSV.
awkward_side() {
    local factor=$1 name id=0 i
    shift
    echo id,name,time,ok
    for name; do
        for ((i = 0; i < 12; i++)); do
            printf '%d,"%s",%d,%d\n' $((id += 1)) "${name//\"/\"\"}" \
                $(((100 + i) * factor + id * factor % 3)) $((i > 0))
        done
    done
}

# gate_awkward ARGUMENT...: every slice is twice as slow and oddly named, and one is gone.
gate_awkward() {
    local names=('<script>alert(1)</script>' '"><img src=x>' "a|b \`c\` @octocat ]]>"
        $'x\n::error::y' $'\033[2J##[error]z' 'größe')
    awkward_side 1 "${names[@]}" gone >old.csv
    awkward_side 2 "${names[@]}" >new.csv
    gate old.csv new.csv -p "$TESTDATA/reports/policy.yaml" "$@"
    assert_status 1
}

# many_slices COUNT: writes old.csv and new.csv, in which one slice is three times slower.
many_slices() {
    awk -v count="$1" 'BEGIN {
        print "name,time" >"old.csv"; print "name,time" >"new.csv"
        for (s = 0; s < count; s++) for (i = 0; i < 10; i++) {
            print "s" s "," 1000 + i >"old.csv"
            print "s" s "," (s ? 1000 : 3000) + i >"new.csv"
        }
    }'
}

# The published schema lets later versions add keys; here a key that it lacks is an error.
assert_fits_schema() {
    /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip "python3-jsonschema is not installed"
    jq 'walk(if type == "object" and has("required") then .additionalProperties = false else . end)' \
        "$ROOT/man/report.schema.json" >strict.json
    printf '%s\n' "$output" >report.json
    /usr/bin/python3 -W ignore -m jsonschema -i report.json strict.json
}

# probe FILE OPTION...: puts what the browser makes of a page in $output. The page's own ban on
# scripts is lifted, so that only its escaping protects it.
probe() {
    require "$CHROMIUM"
    sed /Content-Security-Policy/d "$1" | cat - "$TESTDATA/reports/probe.html" >probed.html
    output=$(browse probed.html --dump-dom "${@:2}" | grep '^{')
}

@test "the JSON report of a comparison fits the schema" {
    gate_awkward --format json
    assert_json '[.checks[].kind] | contains(["change", "limit", "rule", "missing"])' \
        'any(.checks[]; .slice.name == "x\n::error::y")'
    assert_fits_schema
}

@test "the JSON reports of a check and of single values fit the schema" {
    numbers old 1
    numbers new 2
    gate_json check new --max 1
    assert_json '.inputs.baseline == []' '.checks[0].baseline == null'
    assert_fits_schema
    gate_json old new
    assert_fits_schema
}

@test "the manual names every key of the schema" {
    local key
    for key in $(jq -r '[.. | .required? // empty | .[]] | unique[]' "$ROOT/man/report.schema.json"); do
        grep -qF "\`$key\`" "$ROOT/man/stochgate-report.5.md" || complain "no word of $key"
    done
}

@test "JUnit is well formed, with one distinct case for each check" {
    require xmllint
    gate_awkward --format json --report junit=junit.xml
    assert_equal "$(xmllint --xpath 'count(//testcase[not(@name = preceding::testcase/@name)])' junit.xml)" \
        "$(json '.checks | length')"
    assert_equal "$(xmllint --xpath 'count(//failure)' junit.xml)" "$(json .counts.fail)"
    assert_equal "$(xmllint --xpath 'string(//testsuite/@failures)' junit.xml)" "$(json .counts.fail)"
    xmllint --xpath "//testcase[@name = 'time name=<script>alert(1)</script>']/failure" junit.xml
}

@test "rendered Markdown shows names as text, in whole rows" {
    require lowdown
    gate_awkward --format markdown
    run lowdown --html-no-skiphtml --html-no-escapehtml <<<"$output"
    assert_output '<code>time name=&#60;script&#62;alert' '@octocat ]]&#62;</code></td>'
    refute_output '<script' '<img'
}

@test "a name cannot add a line or a command to a log" {
    gate_awkward -v
    refute_output $'\033' $'\n::' '##['
    gate_awkward --format github
    refute_output $'\033' $'\n::error::' '##['
    assert_output "policy.yaml,line=5,title="
}

@test "in a browser, names are text and nothing is loaded or cut off" {
    gate_awkward --format json --report html=report.html
    local count
    count=$(json '.checks | length')
    probe report.html --window-size=500,900
    assert_json ".checks == $count" '.scripts == 0' '.links == 0' '.clipped == 0' '.dark == false' \
        '.tags | index("img") == null' 'any(.labels[]; . == "time name=<script>alert(1)</script>")'
}

@test "in a browser, the worst of 2,000 checks have figures, and the rest are folded, in the dark" {
    many_slices 2000
    gate old.csv new.csv --slice-by name --overall false --better lower --report html=report.html
    assert_status 1
    probe report.html --window-size=1280,900 --blink-settings=preferredColorScheme=0
    assert_json '.checks == 200' '.figures == 400' '.shown < 60' '.clipped == 0' '.dark' \
        '.labels[0] == "time name=s0"'
    assert_equal "$(grep -c '^<li>name=' report.html)" 1800
}

@test "in HTML, a limit's value is no change, and a score has no empty columns" {
    cd "$TESTDATA/examples/classifier"
    gate baseline.csv candidate.csv -p policy.yaml --format html
    assert_output '<span>62%</span></span><span class="number"><b></b>' '<th>missing<tr>'
    refute_output '<td>-<td>-<td>-'
}

@test "in HTML, a score that is a mean has its limit drawn by quantile" {
    cd "$TESTDATA/examples/llm-feature"
    gate baseline.jsonl candidate.jsonl -p policy.yaml --format html
    assert_output "beyond the limit"
}
