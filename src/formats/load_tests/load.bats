#!/usr/bin/env bats

load ../common/testing

@test "k6: JSON and CSV give each endpoint's latency and failure rate" {
    for ending in json csv; do
        gate_pair k6 $ending --where region=eu
        assert_status 1
        assert_change http_req_duration '.unit == "ms" and .baseline.n == 10 and .baseline.mean == 100' \
            '(.status == "fail") == (.slice.endpoint == "GET https://shop.example/search")'
        assert_change http_req_failed '.better == "lower" and .stat == "rate"'
        gate_pair k6 $ending --metric http_req_waiting
        assert_change http_req_waiting '.better == "lower" and .baseline.mean == 99'
    done
}

@test "k6: requests that fail fast raise the failure rate and are no improvement" {
    edit k6/old.json 'if .type == "Point" then .data.tags.expected_response = "false"
        | .data.value = 1 else . end' >new.json
    gate_json "$TOOLS/k6/old.json" new.json
    assert_change http_req_failed '.status == "fail"'
    assert_json 'all(.checks[]; .status != "improved")'
    assert_output "20 of 20 requests"
}

@test "k6: a URL's query and password are no part of its endpoint" {
    sed -e 's|/home|/home?key=hunter2|' -e 's|://|://me:hunter2@|g' "$TOOLS/k6/old.json" >new.json
    gate_json "$TOOLS/k6/old.json" new.json
    assert_status 0
    refute_output hunter2
}

@test "k6: a misspelt metric and a last line cut short are refused" {
    gate_pair k6 json --metric http_req_wating
    assert_refused http_req_waiting
    { cat "$TOOLS/k6/old.json" && printf '{"metric":"http_req_waiting","type":"Po'; } >cut.json
    gate cut.json cut.json
    assert_refused cut.json:62
}

@test "JMeter: each label has its latency and failure rate, with a header or without" {
    tail -n +2 "$TOOLS/jmeter/old.jtl" >bare.jtl
    tr , '\t' <"$TOOLS/jmeter/old.jtl" >tabs.jtl
    for baseline in "$TOOLS/jmeter/old.jtl" bare.jtl tabs.jtl; do
        gate_json "$baseline" "$TOOLS/jmeter/new.jtl"
        assert_change elapsed '.baseline.mean == 100 and .baseline.n == 10' \
            '(.status == "fail") == (.slice.label == "/search")'
        assert_change failed '.candidate.mean == 0'
    done
}

@test "JMeter: a sample that failed with code 200 counts as failed" {
    sed '2,13s/true/false/' "$TOOLS/jmeter/old.jtl" >new.jtl
    gate_json "$TOOLS/jmeter/old.jtl" new.jtl
    assert_change failed '.candidate.mean == 0.6 and .status == "fail"'
    assert_change elapsed '.candidate.n == 4'
}

@test "JMeter: runs appended to one file are read, and a short row is refused" {
    cat "$TOOLS/jmeter/old.jtl" "$TOOLS/jmeter/old.jtl" >twice.jtl
    gate_json twice.jtl twice.jtl
    assert_change elapsed '.baseline.n == 20'
    echo 1700000000000,12 >>twice.jtl
    gate twice.jtl twice.jtl
    assert_refused twice.jtl:43
}
