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

@test "JMeter: failures reach the status when only a time is gated, or only codes are saved" {
    sed '2,13s/,200,\(.*\)true/,500,\1false/' "$TOOLS/jmeter/old.jtl" >new.jtl
    gate "$TOOLS/jmeter/old.jtl" new.jtl --metric elapsed
    assert_status 3
    cut -d, -f2-4 new.jtl >codes.jtl
    gate_json "$TOOLS/jmeter/old.jtl" codes.jtl
    assert_change failed '.candidate.mean == 0.6 and .status == "fail"'
    cut -d, -f1-3 new.jtl >bare.jtl
    gate bare.jtl bare.jtl
    assert_status 3
    assert_output saveservice.successful=true
}

@test "JMeter: a row of the statistical mode holds sums" {
    { echo timeStamp,elapsed,label,success,SampleCount,ErrorCount &&
        repeated 4 1,1000,a,true,10,0 && echo 1,30,a,false,10,5; } >sums.jtl
    gate_json sums.jtl sums.jtl
    assert_change elapsed '.candidate.mean == 100'
    assert_change failed '.candidate.mean | near(0.1; 1e-12)'
}

@test "JMeter: one label in two thread groups or at two URLs is checked in each" {
    # samples TIME BULK QUICK
    samples() {
        jq -nr --arg bulk "$2" --arg quick "$3" '"timeStamp,elapsed,label,success,threadName,URL",
            (range(200) | "1,\(900 + . % 5 * 50),HTTP Request,true,\($bulk)"),
            (range(10) | "1,\('"$1"' + . % 5),HTTP Request,true,\($quick)")'
    }
    for quick in 'Quick 2-1,http://a/' 'Bulk 1-2,http://a/quick?key=hunter2'; do
        samples 98 'Bulk 1-1,http://a/' "$quick" >old.jtl
        samples 198 'Bulk 1-1,http://a/' "$quick" >new.jtl
        gate old.jtl new.jtl
        assert_status 1
        refute_output hunter2
    done
}

@test "JMeter: a run appended to yesterday's does not pass" {
    { cat "$TOOLS/jmeter/old.jtl" && sed '1d; s/^17000/17001/' "$TOOLS/jmeter/old.jtl"; } >two.jtl
    gate "$TOOLS/jmeter/old.jtl" two.jtl
    assert_status 3
    assert_output "line 22" "-f"
}

@test "JMeter: a table with no header is JMeter's only if it names threads" {
    repeated 5 '1,100,a,200,OK,web,text,true' >table.csv
    gate_json table.csv table.csv --metric column2
    assert_json '.inputs.baseline[0].format == "csv"'
}
