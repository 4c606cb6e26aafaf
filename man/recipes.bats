#!/usr/bin/env bats
# Runs the recipes of stochgate-ci(7), taken from the page itself.

load ../src/cli/testing

# recipe HEADING: prints the first code block under that heading.
recipe() {
    code_block stochgate-ci.7 "$1"
}

# save_recipe HEADING FILE
save_recipe() {
    recipe "$1" >"$2"
    chmod +x "$2"
}

# bench_gives VERDICT: makes ./bench print samples that pass, warn, fail, are unsure or are
# broken. A crash exits 3, which must not be taken for the gate's warning.
bench_gives() {
    local command
    [ ! -e Makefile ] || { source_gives "$1" && return; }
    case $1 in
    pass) command='seq 98 102' ;;
    warn) command='echo 100' ;;
    fail) command='seq 148 152' ;;
    broken) command='echo 100; echo 10INFO start' ;;
    crash) command='seq 98 102; exit 3' ;;
    unsure) command='seq 70 20 150' ;;
    esac
    printf '#!/bin/sh\necho time\n%s\n' "$command" >bench
    chmod +x bench
}

# source_gives VERDICT: the same for the recipes with --against, where make builds ./bench. A broken
# one does not build.
source_gives() {
    local cost=100 spread=3 end=:
    case $1 in
    warn) cost=107 ;;
    fail) cost=150 spread=1 ;;
    broken) end='(' ;;
    crash) end='exit 3' ;;
    unsure) cost=55 spread=100 ;;
    esac
    # shellcheck disable=SC2016 # It is the script that expands this.
    printf '#!/bin/sh\necho "{\\"time\\": $((%s + ${STOCHGATE_SEED:-0} %% %s))}"\n%s\n' \
        "$cost" "$spread" "$end" >bench.sh
}

# expect VERDICT:STATUS... -- COMMAND...
expect() {
    local cases=() case
    while [ "$1" != -- ]; do
        cases+=("$1")
        shift
    done
    for case in "${cases[@]}"; do
        bench_gives "${case%:*}"
        run "${@:2}"
        assert_equal "${case%:*}:$status" "$case"
    done
}

commit() {
    git add -A
    git commit -q --allow-empty -m "$1"
}

start_repository() {
    git init -q .
    git checkout -q -b main
    commit "Start"
    git clone -q --bare . ../origin.git
    git remote add origin "$BATS_TEST_TMPDIR/origin.git"
}

start_project() {
    printf '.PHONY: bench\nbench:\n\tsh -n bench.sh && install bench.sh bench\n' >Makefile
    echo /bench >.gitignore
    rm bench
    source_gives pass
    start_repository
    git fetch -q origin
}

setup() {
    common_setup
    put_stochgate_on_path
    export HOME=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1
    unset XDG_CONFIG_HOME GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    git config --global user.name Tests
    git config --global user.email tests@example.invalid
    printf 'metrics:\n  time: {better: lower, fail: 10%%}\n' >policy.yaml
    bench_gives pass
    ./bench >baseline.csv
}

@test "the shell script goes on after a pass or a warning, and after nothing else" {
    save_recipe "A shell script" deploy
    expect fail:1 broken:2 crash:3 pass:0 warn:0 -- ./deploy
    assert_output deploying
}

@test "the GitHub workflow satisfies actionlint, with the action's real inputs" {
    require actionlint
    start_repository
    mkdir -p .github/workflows tools/stochgate
    cp -R "$ROOT/.github" tools/stochgate
    recipe "GitHub Actions" >.github/workflows/gate.yml
    actionlint
    recipe "GitHub Actions" | sed 's/policy:/polcy:/' >.github/workflows/gate.yml
    run ! actionlint
}

# Runs the action's script as a runner would, with the inputs' defaults.
run_action() {
    rm -f summary outputs
    env GATE_RUN= GATE_BUILD= GATE_AGAINST= GATE_CANDIDATE= GATE_BASELINE= GATE_POLICY=policy.yaml \
        GATE_COMMAND=compare GATE_ARGS= GATE_FAIL_ON_WARN=false RUNNER_TEMP="$BATS_TEST_TMPDIR" \
        GITHUB_STEP_SUMMARY=summary GITHUB_OUTPUT=outputs "$@" "$ROOT/.github/actions/gate/gate.sh"
}

action() {
    ./bench >candidate.csv
    run_action GATE_CANDIDATE=candidate.csv GATE_BASELINE=baseline.csv "$@"
}

@test "the action measures a pull request against its base, with the workflow's inputs" {
    local inputs=(
        "GATE_RUN=$(recipe "GitHub Actions" | sed -n 's/^ *run: //p')"
        "GATE_BUILD=$(recipe "GitHub Actions" | sed -n 's/^ *build: //p')"
    )
    start_project
    git checkout -q --detach
    commit "Change"
    expect pass:0 warn:0 broken:2 fail:1 -- run_action "${inputs[@]}" GITHUB_BASE_REF=main
    grep -q "$(git rev-parse --short=12 main)" summary
    expect fail:1 -- run_action "${inputs[@]}" GITHUB_BASE_REF= GATE_AGAINST=HEAD
    expect pass:2 -- run_action "${inputs[@]}" GITHUB_BASE_REF=
    expect pass:2 -- run_action "${inputs[@]}" GITHUB_BASE_REF=main GATE_CANDIDATE=baseline.csv
    expect pass:2 -- run_action
}

@test "the action annotates, writes the summary and sets its outputs" {
    expect pass:0 warn:0 broken:2 fail:1 -- action
    assert_output "::error "
    grep -q time summary
    grep -qx verdict=fail outputs
    jq -e '.verdict == "fail"' "$(sed -n 's/^report=//p' outputs)"
    expect warn:3 -- action GATE_FAIL_ON_WARN=true
    expect pass:2 -- action GATE_FAIL_ON_WARN=yes
    expect pass:2 -- action GATE_BASELINE=
    expect fail:1 pass:0 -- action GATE_COMMAND=check GATE_BASELINE= GATE_ARGS='--max 120'
}

@test "the action's args are split by quotes and never expanded" {
    expect fail:0 -- action GATE_ARGS="--fail 90% --report 'json=\$(a b).json'"
    [ -s "\$(a b).json" ]
}

@test "the GitLab job's script gives each exit code, and its artifact" {
    start_project
    commit "Change"
    recipe GitLab | sed -n 's/^    - //p' >job
    export CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main
    expect broken:2 pass:0 warn:3 fail:1 -- sh -e job
    grep -q '<failure' "$(recipe GitLab | sed -n 's/^ *junit: //p')"
}

# Commits ./bench as it is, and pushes with a harmless one in the working tree.
push_under_cover() {
    commit "Change"
    bench_gives pass
    git push -q origin main
}

@test "the hook judges the commit that is pushed, not the working tree" {
    start_project
    save_recipe "A pre-push hook" .git/hooks/pre-push
    expect fail:1 broken:1 crash:1 -- push_under_cover
    [ "$(git rev-parse main)" != "$(git -C ../origin.git rev-parse main)" ]
    expect warn:0 -- push_under_cover
    assert_equal "$(git -C ../origin.git rev-parse main)" "$(git rev-parse main)"
}

@test "the hook judges a branch that is not checked out, and lets a deletion through" {
    start_project
    git push -q origin main:old
    save_recipe "A pre-push hook" .git/hooks/pre-push
    git checkout -q -b slow
    bench_gives fail
    commit "Slow down"
    git checkout -q main
    run ! git push -q origin main:other slow
    assert_output "FAIL time: mean rose 4"
    git push -q origin :old
}

@test "the hook stops a merge that regresses after a conflict, and no ordinary commit" {
    start_project
    save_recipe "A pre-merge hook" .git/hooks/pre-commit
    git checkout -q -b slow
    bench_gives fail
    echo theirs >notes
    commit "Slow down"
    git checkout -q main
    echo ours >notes
    commit "Conflict"
    run ! git merge --no-edit slow
    git add notes
    bench_gives pass
    run ! git commit --no-edit
    assert_output "FAIL time: mean rose 4"
}

@test "the hook stops a merge that regresses" {
    start_project
    save_recipe "A pre-merge hook" .git/hooks/pre-merge-commit
    git checkout -q -b harmless
    commit "Change nothing"
    git checkout -q -b slow
    bench_gives fail
    commit "Slow down"
    git checkout -q main
    git merge -q --no-ff --no-edit harmless
    run ! git merge --no-ff --no-edit slow
    assert_output "FAIL time: mean rose 4"
    run ! git merge-base --is-ancestor slow main
}

@test "the pre-commit framework stops a commit that regresses" {
    require pre-commit
    git init -q ../hooks
    cp "$ROOT/.pre-commit-hooks.yaml" ../hooks
    (cd ../hooks && commit "Hooks")
    recipe "The pre-commit framework" | sed -e "s|STOCHGATE_URL|$BATS_TEST_TMPDIR/hooks|" \
        -e "s|STOCHGATE_REVISION|$(git -C ../hooks rev-parse HEAD)|" >.pre-commit-config.yaml
    printf '      - {id: stochgate-check, args: [candidate.csv, --max, "101"]}\n' \
        >>.pre-commit-config.yaml
    start_repository
    export PRE_COMMIT_HOME=$BATS_TEST_TMPDIR/cache
    pre-commit install
    local attempt='./bench >candidate.csv && git add -A && git commit -m Results'
    expect fail:1 -- sh -c "$attempt"
    assert_equal "$(grep -c 'Failed$' <<<"$output")" 2
    expect warn:0 pass:0 -- sh -c "$attempt"
}

@test "the pytest test fails, passes and warns with the gate" {
    require pytest
    recipe pytest >test_gate.py
    expect fail:1 broken:1 crash:1 pass:0 warn:0 -- pytest -q
    assert_output "1 warning"
}

@test "git bisect finds the commit that regressed, past one that cannot be measured" {
    local verdict
    start_project
    for verdict in pass pass crash pass pass fail fail; do
        bench_gives "$verdict"
        commit "$verdict"
    done
    { echo 'test: t' && cat policy.yaml; } >../policy.yaml
    save_recipe "git bisect run" ../judge
    git bisect start main main~7
    git bisect run "$BATS_TEST_TMPDIR/judge" "$(git rev-parse main~7)"
    assert_equal "$(git rev-parse bisect/bad)" "$(git rev-parse main~1)"
    expect unsure:125 warn:125 crash:125 broken:125 -- ../judge main~7
    expect pass:255 -- ../judge nowhere
}

@test "a first run warns and becomes the baseline, and later runs are gated" {
    save_recipe "A first run, with no baseline yet" job
    expect crash:2 pass:3 pass:0 fail:1 fail:1 -- ./job
}

@test "a branch cannot loosen the policy that judges it" {
    start_repository
    git checkout -q -b change
    printf 'metrics:\n  time: {better: lower, fail: 500%%}\n' >policy.yaml
    commit "Loosen"
    save_recipe "The policy from the main branch" job
    expect crash:2 pass:0 fail:1 -- ./job
    stochgate baseline.csv candidate.csv -p policy.yaml
}

@test "shards are gated together" {
    parallel --version 2>/dev/null | grep -q GNU || skip "GNU parallel is not installed"
    save_recipe "Shards on several machines" sharded
    printf '#!/bin/sh\necho %s\n' "'{\"time\": 100}'" >old
    chmod +x old
    cp old new
    run -0 ./sharded
    sed s/100/150/ old >new
    run -1 ./sharded
    assert_output "n = 12 and 12"
}
