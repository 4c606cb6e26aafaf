#!/usr/bin/env bats

load ../common/testing

@test "the events give what their text gives, also after the go command's own lines" {
    jq -j '.Output // empty' "$TOOLS/go/two-packages.json" >text
    { echo 'go: downloading example.com/text v1.0.0' && cat "$TOOLS/go/two-packages.json"; } >events
    gate_json text events
    assert_change ns/op '.candidate.n == 5' '.baseline.mean == .candidate.mean'
    assert_slices benchmark '["Repeat-2 (example.com/text/first)", "Repeat-2 (example.com/text/second)"]'
}

@test "a failure is a failed run, at the line of its event" {
    gate_json "$TOOLS"/go/{two-packages,broken}.json
    assert_status 1
    assert_json "tostring | contains(\"broken.json:$(grep -n -e '--- FAIL' "$TOOLS/go/broken.json" | cut -d: -f1):\")"
}

@test "an event that is cut short is refused" {
    { head -n 9 "$TOOLS/go/two-packages.json" && printf '{"Time":"20'; } >events
    gate events events
    assert_refused events:10
}
