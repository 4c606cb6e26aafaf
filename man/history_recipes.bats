#!/usr/bin/env bats
# Runs the recipes of stochgate-history(7), taken from the page itself, and the action with a history.

load ../src/cli/testing

# save_recipe HEADING: saves the first code block under that heading as ./job.
save_recipe() {
    code_block stochgate-history.7 "$1" >job
    chmod +x job
}

# night TIME: commits a ./bench that prints that time.
night() {
    printf '#!/bin/sh\necho time\necho %s\n' "$1" >bench
    chmod +x bench
    git add bench
    git commit -q --allow-empty -m Change
}

setup() {
    common_setup
    put_stochgate_on_path
    export HOME=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1
    unset XDG_CONFIG_HOME GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    git config --global user.name Tests
    git config --global user.email tests@example.invalid
    printf 'metrics:\n  time: {better: lower, fail: 10%%}\n' >policy.yaml
    git init -q .
    git init -q --bare ../origin.git
    git remote add origin "$BATS_TEST_TMPDIR/origin.git"
}

# Eight nights warn and are kept. Then a slow branch fails twice, as it adds nothing.
live_through_ten_nights() {
    local time
    for time in 100 101 99 100.5 99.5 100.2 100.8 99.7; do
        night "$time"
        run -3 ./job add
    done
    night 150
    run -1 ./job
    run -1 ./job
    night 100.1
    run -0 ./job add
    run -0 ./job add
    night '100; exit 3'
    run -2 ./job add
}

@test "the history is kept in a cache" {
    save_recipe "In a CI cache"
    live_through_ten_nights
    assert_equal "$(grep -c . cache/perf.jsonl)" 9
}

@test "the history is kept on a branch, and an origin that is gone is no empty history" {
    save_recipe "On a branch"
    live_through_ten_nights
    assert_equal "$(git -C ../origin.git show perf:perf.jsonl | grep -c .)" 9
    night 100
    mv ../origin.git ../gone.git
    run -2 ./job
}

@test "a job that loses the race to push adds its run after the winner's" {
    save_recipe "On a branch"
    night 100
    run -3 ./job add
    git clone -q -b perf ../origin.git ../rival
    stochgate history add ../rival/perf.jsonl candidate.csv --name rival
    git -C ../rival commit -qam Rival
    mkdir ../hooks
    printf '#!/bin/sh\nunset GIT_DIR GIT_INDEX_FILE; git -C %s push -q || true\n' "$PWD/../rival" >../hooks/post-commit
    chmod +x ../hooks/post-commit
    night 101
    git config --global core.hooksPath "$PWD/../hooks"
    run -3 ./job add
    assert_output rejected
    assert_equal "$(git -C ../origin.git show perf:perf.jsonl | jq -r .run | tail -n 2)" "rival
$(git rev-parse HEAD)"
}

action() {
    env GATE_CANDIDATE="$TESTDATA/examples/nightly/tonight.txt" GATE_HISTORY="$1" GATE_BASELINE= \
        GATE_RUN= GATE_BUILD= GATE_AGAINST= GATE_POLICY= GATE_COMMAND=compare GATE_ARGS= \
        GATE_FAIL_ON_WARN=false RUNNER_TEMP="$BATS_TEST_TMPDIR" GITHUB_STEP_SUMMARY=summary \
        GITHUB_OUTPUT=outputs "$ROOT/.github/actions/gate/gate.sh"
}

@test "the action judges against a history, and goes on without one" {
    run -1 action "$TESTDATA/examples/nightly/perf.jsonl"
    grep -q Parse summary
    run -0 action absent.jsonl
    grep -qx verdict=warn outputs
}
