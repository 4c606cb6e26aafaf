#!/usr/bin/env bats

load ../common/testing

JUNIT=$TOOLS/junit

# runs DIRECTORY COUNT FAILS: that many runs of 500 tests, of which `t7` fails in the first FAILS.
runs() {
    mkdir "$1"
    awk -v folder="$1" -v count="$2" -v fails="$3" 'BEGIN {
        for (run = 0; run < count; run++) {
            file = folder "/" run ".xml"
            print "<testsuite timestamp=\"" run "\">" >file
            for (test = 0; test < 500; test++)
                print "<testcase name=\"t" test "\">" (test == 7 && run < fails ? "<failure/>" : "") "</testcase>" >file
            print "</testsuite>" >file
            close(file)
        }
    }'
}

# assert_rates FILE JSON: the pass rate of each test that ran.
assert_rates() {
    gate_json "$1" "$1"
    assert_json "[.checks[] | select(.kind == \"change\" and .candidate.n > 0)
        | {(.slice.test): .candidate.mean}] | add == $2"
}

@test "JUnit: a healthy suite of 500 tests is a short pass, with one run or many" {
    for count in 1 3 20; do
        runs "$count" "$count" 0
        gate "$count" "$count"
        assert_status 0
        assert_output "PASS: 500 passed"
        [ "${#lines[@]}" -le 4 ] || complain "the report is long"
    done
}

@test "JUnit: a test among 500 that now often fails is caught, and one failure is not" {
    runs old 20 0 && runs often 20 10 && runs once 20 1
    gate record old -o baseline.json
    for baseline in old baseline.json; do
        gate_json $baseline often
        assert_status 1
        assert_json '[.checks[] | select(.status != "pass") | [.slice.test, .candidate.mean]] == [["t7", 0.5]]'
        gate $baseline once
        assert_status 0
        assert_output "from 100% to 95%"
    done
    gate old/0.xml once/0.xml
    assert_status 1
}

@test "JUnit: pytest's errors and retries fail, and its skips are missing" {
    assert_rates "$JUNIT/retried.xml" '{"test_shop::test_basket": 1, "test_shop::test_checkout": 1,
        "test_shop::test_payment": 0, "test_shop::test_stock": 0}'
    assert_status 0
    gate "$JUNIT/old/1.xml" "$JUNIT/retried.xml"
    assert_status 3
    assert_output "the new test 'test_shop::test_payment' failed"
}

@test "JUnit: nested suites keep tests apart, and tests of one name fail together" {
    cat >run.xml <<'END'

<?xml version="1.0" encoding="ISO-8859-1"?><!-- a comment -->
<testsuites name="all"><testsuite name="a">
  <testsuite name="b"><testcase classname="b" name="é"/></testsuite>
  <testsuite name="c"><testcase name="é"><flakyFailure/></testcase></testsuite>
  <testcase name="twice"><error/></testcase><testcase name="twice"/>
  <testcase name="off" status="notrun"/><testcase name="status" status="fail"/>
  <testcase name="chatty"><system-out><![CDATA[<failure/>]]></system-out></testcase>
</testsuite></testsuites>
END
    assert_rates run.xml '{"a::b::é": 1, "a::c::é": 0, "a::twice": 0, "a::status": 0, "a::chatty": 1}'
    assert_output "tests of one name"
}

@test "JUnit: a newly skipped test warns, and so does a failure outside the tests" {
    echo '<testsuite><testcase name="a"/><testcase name="b"/></testsuite>' >old.xml
    for change in 's|"b"/>|"b"><skipped/></testcase>|' 's|<testsuite>|&<error/>|' \
        's|<testsuite>|<testsuite errors="1">|'; do
        sed "$change" old.xml >new.xml
        gate old.xml new.xml
        assert_status 3
    done
}

@test "JUnit: a test that is always skipped is no alarm, with any baseline or none" {
    runs past 10 0
    sed -i.old 's|"t3">|&<skipped/>|' past/*.xml && rm past/*.old
    for options in "past" "--history past" "check --min 1"; do
        # shellcheck disable=SC2086 # The options are several words.
        gate_json $options past/0.xml
        assert_status 0
        assert_json '[.checks[] | select(.status != "pass") | [.slice.test, .status]] == [["t3", "skipped"]]'
    done
    sed 's|"t4">|&<skipped/>|' past/0.xml >skips.xml
    sed 's|<skipped/>|<failure/>|' past/0.xml >fails.xml
    sed 's|<skipped/>||' past/0.xml >passes.xml
    for baseline in "" --history; do
        for pair in skips:3 fails:3 passes:0; do
            gate $baseline past "${pair%:*}.xml"
            assert_status "${pair#*:}"
        done
    done
}

@test "JUnit: tests that some runs never reached warn, and a run in several files does not" {
    runs old 4 0 && runs new 4 0
    { head -n 101 old/0.xml && echo '</testsuite>'; } >new/3.xml
    gate record old -o baseline.json
    for options in old baseline.json "--history old" "check --min 1"; do
        # shellcheck disable=SC2086 # The options are several words.
        gate_json $options new
        assert_status 3
        assert_json 'any(.checks[].message; contains("lack 400 tests"))'
    done
    { echo '<testsuite>' && tail -n +102 old/0.xml; } >new/3-rest.xml
    gate old new
    assert_status 0
    echo '<testsuite><testcase name="of another suite"/></testsuite>' >new/other.xml
    gate check new --min 1
    assert_status 0
}

# By Fisher's test, 0 of 4 against 18 of 20 has p = 15/10626, and 0 of 1 has p = 3/21.
@test "JUnit: against a history, a flaky test may fail now and then, but not in every run" {
    runs past 20 0 && runs broken 4 4 && runs once 20 1
    gate --history past once
    assert_status 0
    cp broken/0.xml past/5.xml && cp broken/0.xml past/12.xml
    gate --history past broken/0.xml
    assert_status 0
    for candidate in broken "broken/*"; do
        # shellcheck disable=SC2086 # Each file is an operand.
        gate_json --history past $candidate
        assert_status 1
        assert_json '.checks[] | select(.status != "pass")
            | .slice.test == "t7" and .baseline.value == 0.9 and .change.low == -1'
    done
}

@test "JUnit: time is on request, and is that of tests that passed" {
    echo '<testsuite><testcase name="a" time="1,234.5"/></testsuite>' >1.xml
    echo '<testsuite><testcase name="a" time="0.1"><failure/></testcase></testsuite>' >2.xml
    gate_json check -c 1.xml -c 2.xml -m time --max 2000
    assert_json '.checks[] | select(.kind == "limit").candidate | .n == 1 and .mean == 1234.5'
}

@test "JUnit: a suite is gated under run" {
    gate run -n 10 "cat '$JUNIT/old/1.xml'" "cat '$JUNIT/new/2.xml'"
    assert_status 1
    assert_output "FAIL passed test=test_shop::test_checkout"
}

@test "JUnit: entities, deep nesting, a cut file and an empty suite are refused" {
    echo '<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>' >entity.xml
    repeated 101 '<testsuite>' >deep.xml
    head -c 300 "$JUNIT/retried.xml" >cut.xml
    echo '<testsuites/>' >empty.xml
    for pair in entity:entities "deep:limit of 100" "cut:cut short" "empty:no rows"; do
        gate "${pair%:*}.xml" "${pair%:*}.xml"
        assert_refused "${pair#*:}"
    done
}
