#!/usr/bin/env bats

load ../common/testing

LOGS=$TOOLS/inspect

# rework PYTHON: copies old.eval to log.eval, as the code changes its list of `members`.
rework() {
    python3 -W ignore - "$LOGS/old.eval" <<END
import json, sys, zipfile
old = zipfile.ZipFile(sys.argv[1])
members = [(name, old.read(name)) for name in old.namelist()]
$1
with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_DEFLATED) as new:
    for name, content in members:
        new.writestr(name, content)
END
}

@test "Inspect: a .eval, deflated or in Zstandard, gives the checks of its JSON log" {
    gate_pair inspect json
    local expected
    expected=$(json '.checks | del(.[].examples[]?.file)')
    gate_pair inspect eval
    assert_status 1
    assert_equal "$(json '.checks | del(.[].examples[]?.file)')" "$expected"
    gate_json "$LOGS/old.json" <(cat "$LOGS/new.eval")
    assert_equal "$(json '.checks | del(.[].examples[]?.file)')" "$expected"
}

@test "Inspect: of a directory's .eval logs of one task the newest counts" {
    mkdir logs
    for year in 2030 2031; do
        rework "log = json.loads(members[-1][1])
log['eval']['created'] = '$year-01-01T00:00:00+00:00'
members[-1] = ('header.json', json.dumps(log))"
        mv log.eval logs/$year.eval
    done
    gate_json "$LOGS/old.json" logs
    assert_output "only the newest counts"
    assert_change match '.candidate.rows == 40'
}

@test "Inspect: a sample that ran again replaces its first try" {
    rework 'wrong = lambda text: json.dumps({**json.loads(text), "scores": {"match": {"value": "I"}}})
members += [(name, wrong(text)) for name, text in members if name.startswith("samples/")]'
    gate_json "$LOGS/old.json" log.eval
    assert_change match '.candidate.mean == 0 and .candidate.rows == .baseline.rows'
}

@test "Inspect: a .eval that is unfinished, damaged or unpacks too far is refused" {
    rework 'members.pop()'
    gate log.eval log.eval
    assert_refused "did not finish"
    rework 'members.append(("samples/0_epoch_1.json", "{"))'
    gate log.eval log.eval
    assert_refused "log.eval (samples/0_epoch_1.json)"
    rework 'members.append(("samples/0_epoch_1.json", bytes(120 << 20)))'
    gate check log.eval --min 0
    assert_refused "unpacks past the limit"
    for side in old new; do
        head -c 2000 "$LOGS/$side.eval" >cut.eval
        gate cut.eval cut.eval
        assert_refused "cut short"
        { head -c 80 "$LOGS/$side.eval" && printf '??' && tail -c +83 "$LOGS/$side.eval"; } >bad.eval
        gate bad.eval bad.eval
        assert_refused damaged
    done
}
