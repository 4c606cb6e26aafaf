#!/usr/bin/env bats
# shellcheck disable=SC2016 # The dollars are jq's.

load ../common/testing

# points FILTER: prints the points of a jq filter, which may use these functions.
points() {
    jq -nc 'def point($metric; $at; $value; $tags): {metric: $metric, type: "Point",
            data: {time: (1700000000 + $at | floor | todate), value: $value, tags: $tags}};
        def get: {method: "GET", name: "http://shop.example/", status: "200",
            expected_response: "true"};
        def request($at; $ms; $tags): (get + $tags) as $all
            | point("http_reqs"; $at; 1; $all), point("http_req_duration"; $at; $ms; $all),
              point("http_req_failed"; $at; if $all.expected_response == "false" then 1 else 0 end; $all);
        def steady($a_second): range(20 * $a_second) | request(. / $a_second; 98 + . % 5; {});
        def counter($name): {type: "Metric", metric: $name, data: {type: "counter"}};
        '"$1"
}

as_csv() {
    echo metric_name,timestamp,metric_value,expected_response,method,name,scenario,status,extra_tags
    jq -r 'select(.type == "Point") | [.metric, (.data.time | fromdate * 1000), .data.value,
        (.data.tags | .expected_response, .method, .name, .scenario, .status), ""] | join(",")' "$1"
}

@test "gRPC calls that fail raise a failure rate, and their times do not count" {
    calls() {
        points "range(40) | point(\"grpc_req_duration\"; .; $1; {name: \"/t.S/Do\", status: ($2)})"
    }
    calls '98 + . % 5' '"0"' >old.json
    calls 2 '"13"' >all.json
    calls 'if . < 20 then 2 else 98 + . % 5 end' 'if . < 20 then "4" else "0" end' >half.json
    as_csv half.json >half.csv
    gate old.json all.json
    assert_status 1
    refute_output improved
    for half in half.json half.csv; do
        gate_json old.json $half
        assert_change grpc_req_failed '.status == "fail" and .candidate.mean == 0.5'
        assert_change grpc_req_duration '.candidate.mean == 100'
    done
    gate all.json all.json -q
    assert_status 3
}

@test "failures reach the status when only a time is gated, or when k6 gives no failure rate" {
    points 'steady(2)' >old.json
    points 'steady(1), (range(20) | request(.; 1; {expected_response: "false"}))' >new.json
    gate old.json new.json --metric http_req_duration
    assert_status 3
    points 'range(40) | point("http_req_duration"; .; if . < 20 then 1 else 98 + . % 5 end;
        get + {status: (if . < 20 then "503" else "200" end)} | del(.expected_response))' >bare.json
    gate_json old.json bare.json --metric http_req_duration
    assert_status 3
    assert_change http_req_duration '.candidate.mean == 100'
}

@test "sockets and web vitals are gated, and a refused socket is no improvement" {
    sockets() {
        points "range(10) | point(\"ws_connecting\"; .; $1 + . % 5;
            {url: \"wss://chat.example/?token=hunter2\", status: \"$2\"}),
            point(\"browser_web_vital_lcp\"; .; $3 + . % 5; {name: \"home\"})"
    }
    sockets 98 101 98 >old.json
    sockets 1 503 98 >refused.json
    sockets 98 101 198 >slow.json
    gate old.json refused.json
    assert_status 1
    refute_output improved hunter2
    gate_json old.json slow.json
    assert_change browser_web_vital_lcp '.status == "fail" and .better == "lower"'
}

@test "dropped iterations warn, unless they are gated" {
    points 'steady(5)' >old.json
    points 'steady(3), (range(20) | point("dropped_iterations"; .; 2; {}))' >new.json
    as_csv new.json >new.csv
    for new in new.json new.csv; do
        gate old.json $new
        assert_status 3
        assert_output "dropped 40 iterations"
        gate check $new --metric dropped_iterations --max 1
        assert_status 1
        gate check $new --metric dropped_iterations --max 3
        assert_status 0
    done
}

@test "a counter that a healthy run omits is 0" {
    points 'steady(1)' >healthy.json
    points 'steady(1), counter("oops"), (range(20) | point("oops", "dropped_iterations"; .; 3; {}))' >sick.json
    gate_json check healthy.json --metric dropped_iterations --max 0
    assert_status 0
    assert_json '.checks[0].candidate.mean == 0'
    for counter in dropped_iterations oops; do
        gate_json healthy.json sick.json --metric $counter --better lower
        assert_change $counter '.status == "fail" and .baseline.mean == 0 and .candidate.mean == 3'
        gate_json sick.json healthy.json --metric $counter --better lower
        assert_change $counter '.status == "improved"'
    done
    gate_json -b healthy.json -b sick.json -c sick.json --metric oops
    assert_change oops '.baseline.mean == 1.5'
    gate healthy.json sick.json --metric opps
    assert_refused "did you mean 'oops'"
}

@test "a counter is a rate a second, whatever the format of its times" {
    points 'steady(5)' >old.json
    points 'steady(3)' >new.json
    as_csv new.json >new.csv
    jq -c 'if .data.time > "2023-11-14T22:13:30Z"
        then .data.time |= (fromdate - 5400 | todate | sub("Z"; "-01:30")) else . end' new.json >zones.json
    for new in new.json new.csv zones.json; do
        gate_json old.json $new --metric http_reqs --better higher
        assert_status 1
        assert_change http_reqs '.baseline.mean == 5 and .candidate.mean == 3 and .candidate.n == 20'
    done
}

@test "a counter sums the points that --where keeps, and counts the seconds without any" {
    points 'range(20) | request(.; 100; {status: "200", scenario: "a"}),
        (select(. < 10) | request(.; 100; {status: ("201", "500"), scenario: "b"}))' >run.json
    gate_json run.json run.json --metric http_reqs --where 'status!=500'
    assert_change http_reqs '.candidate.mean == 1.5'
    gate_json run.json run.json --metric http_reqs --where scenario=b --slice-by scenario
    assert_change http_reqs '.candidate.mean == 1'
    gate check run.json --metric http_reqs --where status=404 --max 0
    assert_status 0
}

@test "a script's metric that may be a counter does not pass from the CSV" {
    points 'range(20) | point("orders"; .; 1; {})' >run.json
    as_csv run.json >run.csv
    gate run.csv run.csv --metric orders
    assert_status 3
    assert_output "--out json"
}

@test "one endpoint in two scenarios, groups or tags is checked in each" {
    for tag in scenario group operation endpoint; do
        mix() {
            points "(range(200) | request(.; 900 + . % 5 * 50; {$tag: \"bulk\"})),
                (range(10) | request(.; $1 + . % 5; {$tag: \"quick\"}))"
        }
        mix 98 >old.json
        mix 198 >new.json
        gate record old.json -o "$tag.json"
        for old in old.json "$tag.json"; do
            gate_json "$old" new.json
            assert_status 1
            assert_json '.checks[] | select(.status == "fail") | any(.slice[]; . == "quick")'
        done
    done
}

@test "a tag that names each request is no slice, and is not stored" {
    points 'range(60) | request(.; 98 + . % 5; {user: "user\(.)"})' >run.json
    gate_json run.json run.json
    assert_status 0
    assert_json '.checks | length == 2'
    assert_output "--slice-by 'user'"
    gate record run.json -o baseline.json
    run -1 grep user7 baseline.json
}

@test "a setup's one call, and an endpoint of one scenario, get no second check" {
    points 'request(0; 100; {group: "::setup"}),
        (range(10) | request(.; 98 + . % 5; {scenario: ("a", "b")}, {scenario: "a", name: "other"}))' >run.json
    gate_json run.json run.json --metric http_req_duration
    assert_status 0
    assert_json '[.checks[].slice.scenario] | sort == [null, null, "a", "b"]'
}

@test "a version 1 baseline without sockets or gRPC failures opens, and hides no failed call" {
    points 'range(10) | point("ws_connecting"; .; 100; {url: "ws://a/", status: "101"}),
        point("grpc_req_duration"; .; 98 + . % 5; {name: "/t.S/Do", status: "0"})' >new.json
    gate "$TESTDATA/baselines/version-1-k6.json" new.json
    assert_status 0
    points 'point("grpc_req_duration"; 0; 1; {name: "/t.S/Do", status: "13"})' >>new.json
    gate "$TESTDATA/baselines/version-1-k6.json" new.json
    assert_status 3
    assert_output "record it again"
}

@test "a counter's seconds are limited only where it is gated" {
    points 'range(30) | request(. * 100000; 100; {name: "page\(.)"})' >long.json
    gate record long.json -o baseline.json
    assert_status 0
    gate long.json long.json --metric http_reqs
    assert_refused "the limit"
}
