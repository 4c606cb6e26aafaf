#!/usr/bin/env bats
# The history file, and the commands that change it.

load ../testing

add() {
    echo "$2" >"$1.txt"
    "$STOCHGATE" history add perf.jsonl "$1.txt" --name "$1" --better lower "${@:3}"
}

# Prints the number of runs that count, and their level.
standing() {
    echo 1000 >probe.txt
    "$STOCHGATE" --history "${1-perf.jsonl}" probe.txt --format json |
        jq -r '.checks[0].baseline | "\(.n) \(.value)"'
}

@test "a file of version 1 opens whole" {
    printf 'region,device,ms,errors\neu,"p""c",0.3 s,3\n' >new.csv
    gate_json --history "$TESTDATA/histories/version-1.jsonl" new.csv --slice-by device,region
    # Of ten runs, one is dropped and one replaced. The last is accepted, and is in ms after us.
    assert_json '.checks[] | select(.metric == "ms" and .slice.region == "eu")
        | .baseline.n == 9 and (.baseline.value | near(0.2; 1e-9)) and .better == "lower" and .status == "fail"' \
        '.checks[] | select(.metric == "ms" and .slice.region == "eu") | .baseline.mean | near(0.1 * 10 / 9; 1e-9)'
}

@test "a line has the run's name, its time and one value a check, and no row" {
    printf 'user,ms\nalice,1\nbob,2\ncarol,6\n' >new.csv
    gate history add perf.jsonl new.csv --name abc --better lower
    assert_output "added the run abc to perf.jsonl: 1 check"
    output=$(cat perf.jsonl)
    assert_json '.time | fromdate > 1.7e9' 'del(.time) == {stochgate_history: 1, run: "abc", checks:
        [{metric: "ms", stat: "mean", better: "lower", by: [], values: [[3]]}]}'
}

@test "adding a run twice is noticed" {
    add a 1
    cp perf.jsonl before
    run -0 add a 1
    assert_output "already"
    run -2 add a 2
    assert_output "--update"
    cmp perf.jsonl before
    run -0 add b 1
    assert_output "every value is that of the run a"
    add a 5 --update
    assert_equal "$(standing)" "2 3"
}

@test "a dropped run does not count, is not imported again, and can be added again" {
    mkdir past
    echo 1 >past/abc1 && echo 3 >past/abc2 && echo 100 >past/bad
    "$STOCHGATE" history add perf.jsonl past
    gate history drop perf.jsonl abc
    assert_refused "2 runs start with 'abc'"
    gate history drop perf.jsonl ba none
    assert_refused "no run 'none'"
    assert_equal "$(standing)" "3 3"
    "$STOCHGATE" history drop perf.jsonl ba
    "$STOCHGATE" history add perf.jsonl past
    assert_equal "$(standing)" "2 2"
    add bad 2
    assert_equal "$(standing)" "3 2"
}

@test "writers at the same time lose nothing" {
    local i writers=()
    for i in $(seq 21); do
        add "run$i" "$i" -q &
        writers+=($!)
    done
    wait "${writers[@]}"
    assert_equal "$(jq -r .run perf.jsonl | sort -u | grep -c run)" 21
}

@test "a full disk leaves the file as it was" {
    runs 1 3 >past.csv
    "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}"
    cp perf.jsonl before
    runs 4 99 >past.csv
    run -2 bash -c 'ulimit -f 2 && "$@"' - "$STOCHGATE" history add perf.jsonl past.csv --run-by run
    assert_output "cannot write"
    cmp perf.jsonl before
    assert_equal "$(echo .stochgate*)" ".stochgate*"
}

@test "a writer that is killed leaves a whole file, and no lock" {
    runs 1 2000 >past.csv
    add first 1
    local pause
    for pause in 0 0.01 0.02 0.04 0.08; do
        "$STOCHGATE" history add perf.jsonl past.csv --run-by run "${EACH[@]}" &
        sleep "$pause"
        kill -9 $! 2>/dev/null || true
        wait $! || true
        [[ $(jq -r .run perf.jsonl | wc -l) =~ ^\ *(1|2001)$ ]]
    done
    add last 2
}

@test "two branches merge in git, and a conflict says how" {
    export HOME=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1
    unset XDG_CONFIG_HOME GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    git init -q .
    git config user.name Tests && git config user.email tests@example.invalid
    add a 1 && add bad 100
    git add perf.jsonl && git commit -qm Start && git checkout -qb other
    add b 2 && "$STOCHGATE" history drop perf.jsonl bad
    git commit -qam Theirs && git checkout -q -
    add c 3 && add b 2
    git commit -qam Ours
    run ! git merge other
    gate --history perf.jsonl a.txt
    assert_refused "perf.jsonl:" "merge=union"
    git merge --abort
    echo 'perf.jsonl merge=union' >.gitattributes
    git merge --no-edit other
    assert_equal "$(standing)" "3 2"
}

@test "runs count in the order of their times, and a new one is never the older" {
    local day
    for day in 9 1 2 3 4 5 6 7 8; do
        printf '{"stochgate_history":1,"run":"%s","time":"2999-01-0%sT00:00:00Z","checks":%s}\n' "$day" \
            "$day" "[{\"metric\":\"value\",\"stat\":\"mean\",\"by\":[],\"values\":[[$day]]}]"
    done >perf.jsonl
    gate history accept perf.jsonl
    assert_output "at the run 9"
    add new 1
    gate history accept perf.jsonl
    assert_output "at the run new"
}

@test "a file as editors and tools save it is the same history" {
    add a 1 && add b 3
    { printf '\357\273\277' && jq -cS . perf.jsonl | sed 's/":/": /g; s/$/\r/' && echo; } >saved.jsonl
    gzip <perf.jsonl >perf.gz
    assert_equal "$(standing saved.jsonl)" "2 2"
    assert_equal "$(standing perf.gz)" "2 2"
    assert_equal "$(standing <(cat perf.jsonl))" "2 2"
    printf %s "$(cat saved.jsonl)" >perf.jsonl
    add c 5
    assert_equal "$(standing)" "3 3"
}

@test "a damaged or newer line is refused with its number" {
    add a 1 && add b 2
    local edit
    for edit in 's/..$//' 's/y":1/y":2/' 's/\[\[2/[["x",2/' 's/"stat":"mean",//' 's/T..:/ /' 's/.*/{}/'; do
        sed "2$edit" perf.jsonl >bad.jsonl
        gate --history bad.jsonl a.txt
        assert_refused "bad.jsonl:2"
    done
}

@test "no other kind of file is changed" {
    add a 1
    gate history add a.txt a.txt --name b
    assert_refused "no history file"
    assert_equal "$(cat a.txt)" 1
    gate history add new.jsonl perf.jsonl
    assert_refused "a history file itself"
    gate history drop new.jsonl a
    assert_refused "new.jsonl"
    [ ! -e new.jsonl ]
}

@test "secrets are not stored, and their slices still match" {
    echo "redact: ['Project-[A-Z]+']" >policy.yaml
    local hide='s/b1/ann@example.com/; s/b2/bob@example.com/; s/b3/Project-X/'
    runs 1 20 | sed "$hide" >past.csv
    runs 21 21 'if (b == 2) value *= 1.2' | sed "$hide" >new.csv
    gate history add perf.jsonl past.csv --run-by run "${EACH[@]}" -p policy.yaml --note 'ask ann@example.com'
    gate history add perf.jsonl new.csv --name Project-Y "${EACH[@]}" -p policy.yaml
    refute_output Project-
    gate history drop perf.jsonl Project-Y -p policy.yaml
    assert_status 0
    run ! grep -e @example -e Project- perf.jsonl
    gate_json --history perf.jsonl new.csv "${EACH[@]}" -p policy.yaml
    assert_json '.counts.fail == 1 and .counts.warn + .counts.skipped == 0' '.checks[0].baseline.value | near(200; 0.01)'
    refute_output @example Project-
}

@test "bad usage says what is wanted" {
    add a 1
    gate history acept perf.jsonl
    assert_refused "did you mean 'accept'?"
    gate history add perf.jsonl
    assert_refused "and then the samples"
    gate history add perf.jsonl - <a.txt
    assert_refused "give --name"
    gate history drop perf.jsonl a --update
    assert_refused "takes no --update"
    gate history accept perf.jsonl --where benchmark=none
    assert_refused "nothing to accept"
}
