#!/usr/bin/env bats
# shellcheck disable=SC2016 # The commands are for the shell that stochgate starts.
# run --against: which trees are compared, and what becomes of them.

load testing

@test "a slowed branch fails against the merge base, whatever main has done since" {
    git checkout -q main
    costs 300
    git checkout -q slow
    against main ./bench
    assert_status 1
    assert_costs 100 150
    assert_json ".run.trees == {against: \"main\", baseline: \"$(git rev-parse main~1)\",
        candidate: \"$(git rev-parse slow)\", working_tree: true, modified: false,
        identical: false, build: null}"
    assert_nothing_left
}

@test "with a tool's output, a slowed, a removed and an added benchmark are named" {
    local command='sh "$TESTDATA/tapes/suite.sh" $(cat cost) >"$STOCHGATE_OUT"'
    git checkout -q main && costs '1000 2000'
    git checkout -q -b change && costs '1500 2000'
    gate run -n 6 --against main "$command"
    assert_status 1
    assert_output "FAIL ns/op Sort"
    refute_output "FAIL ns/op Hash" "one sitting"
    costs '1000 none'
    gate run -n 6 --against main "$command"
    assert_status 3
    assert_output "Hash-2: the candidate lacks"
    costs '1000 2000'
    gate run -n 6 --against HEAD~1 "$command"
    assert_status 0
    assert_output "Hash-2: only the candidate has"
}

@test "every report names both commits" {
    local format
    for format in text json markdown junit github html; do
        gate run -n 3 --against main ./bench --format "$format"
        assert_output "$(git rev-parse --short=12 main)" "$(git rev-parse --short=12 slow)"
    done
}

@test "the candidate is the working tree as it is, or else --commit" {
    echo 100 >cost
    against main ./bench
    assert_status 0
    assert_json '.run.trees | .modified and .working_tree'
    against main --commit HEAD ./bench
    assert_costs 100 150
    assert_json '.run.trees | (.modified or .working_tree) | not'
}

@test "the user's files and repository stay as they were, and no hook runs" {
    local hook before
    echo 1 >cost && git stash -q
    echo 160 >cost && git add cost && echo 170 >cost && echo new >untracked
    git config core.splitIndex true
    touch -t 200001010000 bench
    mkdir "$HOME/hooks"
    for hook in post-checkout post-index-change reference-transaction; do
        printf '#!/bin/sh\ntouch "$HOME/fired"\n' >"$HOME/hooks/$hook"
        chmod +x "$HOME/hooks/$hook"
    done
    git config --global core.hooksPath "$HOME/hooks"
    before=$(snapshot)
    against main ./bench --tape ../tape.yaml
    assert_costs 100 170
    against main --commit slow ./bench
    assert_costs 100 150
    assert_equal "$(snapshot)" "$before"
    [ ! -e "$HOME/fired" ]
}

@test "the build runs once in each tree, and can ask git for its version" {
    git tag -a -m One v1 main
    against main --build 'cp cost built; git describe --dirty >>"$HOME/builds"' './bench built'
    assert_costs 100 150
    assert_equal "$(cat "$HOME/builds")" "v1"$'\n'"$(git describe)"
}

@test "a failed build is exit 2, names its tree and shows what it printed" {
    against main --build 'echo to stdout; echo to stderr >&2; exit 7' ./bench
    assert_refused "--build" "the baseline (commit $(git rev-parse --short=12 main))" "status 7" \
        "| to stdout" "| to stderr"
    against main --build 'grep -q 100 cost' ./bench
    assert_refused "failed in the working tree"
    assert_nothing_left
}

@test "it works from a subdirectory, with PWD set, and with --shell none" {
    git checkout -q main
    mkdir "sub dir" && cp bench "sub dir/own" && commit "Add"
    git checkout -q slow && git merge -q --no-edit main
    cd "sub dir"
    against main --shell none './own ../cost'
    assert_costs 100 150
    against main --shell none "awk 'BEGIN { getline n <(ENVIRON[\"PWD\"] \"/../cost\"); print n }'"
    assert_costs 100 150
}

@test "a subdirectory that the base lacks is refused" {
    mkdir new && cd new
    against main 'echo 1'
    assert_refused "has no directory 'new/'"
    assert_nothing_left
}

@test "git's variables in a hook mislead neither stochgate nor the commands" {
    git worktree add -q --detach ../linked slow
    cd ../linked
    mkdir sub && touch sub/keep && commit "Add"
    git branch start && costs 200
    cat >../work/.git/hooks/pre-commit <<'END'
#!/bin/sh
cd sub && "$STOCHGATE" run -n 6 --against start --report "json=$HOME/report.json" \
    'cd "$(git rev-parse --show-toplevel)" && git show :cost'
END
    chmod +x ../work/.git/hooks/pre-commit
    echo 200 >other && git add other
    run ! git commit -q -a -m "Gated"
    output=$(cat "$HOME/report.json")
    assert_costs 150 200
}

@test "a sparse checkout and the repository's filters do not change the base's files" {
    git checkout -q main
    git config filter.swap.clean 'tr 12 21' && git config filter.swap.smudge 'tr 12 21'
    echo 'hidden filter=swap' >.gitattributes
    echo 120 >hidden && commit "Filter"
    git checkout -q slow && git merge -q --no-edit main
    git sparse-checkout set --no-cone '/*' '!/hidden'
    against main --commit slow './bench hidden'
    assert_costs 120 120
}

@test "during a merge, what is being merged in counts as the base" {
    git checkout -q main
    costs 50
    git checkout -q slow
    run ! git merge main
    against main ./bench
    assert_refused "has conflicts"
    echo 75 >cost && git add cost
    against main ./bench
    assert_costs 50 75
}

@test "a repository of SHA-256 works too" {
    rm -rf .git
    git init -q --object-format=sha256
    costs 100 && costs 150
    against HEAD~1 --build 'git status' ./bench
    assert_costs 100 150
}

@test "a ref that is unknown, unrelated or an option is refused with the cure" {
    against mian ./bench
    assert_refused "--against: 'mian' names no commit" "git branch"
    git update-ref refs/remotes/origin/trunk main
    against trunk ./bench
    assert_refused "did you mean 'origin/trunk'?"
    gate run --against=--all ./bench
    assert_refused "'--all' names no commit"
    against main --commit nowhere ./bench
    assert_refused "--commit: 'nowhere' names no commit"
    against "$(git commit-tree -m Other 'main^{tree}')" ./bench
    assert_refused "no history in common"
}

@test "a clone is refused while it is too shallow, and the cure works" {
    git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow
    cd ../shallow
    against origin/main ./bench
    assert_refused "too shallow" "git fetch --unshallow"
    costs 200
    against origin/slow --build 'git log' ./bench
    assert_costs 150 200
    git fetch -q --unshallow
    against origin/main ./bench
    assert_costs 100 200
}

@test "options that contradict --against, no repository and no git are refused" {
    gate run --build make ./bench
    assert_refused "add --against"
    against main ./bench ./bench
    assert_refused "one command"
    against main -b cost ./bench
    assert_refused "no -b"
    run --separate-stderr env PATH=/nowhere "$STOCHGATE" run --against main ./bench
    assert_refused "cannot start git"
    rm -rf .git
    GIT_CEILING_DIRECTORIES=$HOME against main ./bench
    assert_refused "git working tree"
}

# The submodule lib holds the submodule deep, whose `cost` is 100 on main and 150 on slow.
add_submodules() {
    git init -q ../deep && (cd ../deep && costs 100 && costs 150)
    git init -q ../lib && (cd ../lib && git submodule -q add ../deep deep &&
        git -C deep checkout -q HEAD~1 && commit Old && git -C deep checkout -q main && commit New)
    git checkout -q main
    git submodule -q add --name other ../lib lib
    git -C lib checkout -q HEAD~1 && commit "Add"
    git checkout -q -B slow
    git -C lib checkout -q main && commit "Update"
    git submodule -q update --init --recursive
    rm -rf ../lib ../deep
}

@test "nested submodules are at the base's commits, with their origins gone" {
    local before
    add_submodules
    before=$(snapshot)
    against main './bench lib/deep/cost'
    assert_costs 100 150
    assert_equal "$(snapshot)" "$before"
    git rm -q lib && commit "Remove"
    against main --commit HEAD~1 './bench lib/deep/cost'
    assert_costs 100 150
    rm -rf .git/modules
    against main ./bench
    assert_refused "never fetched" "git submodule update"
}

@test "a submodule that a switch of branches left at the base's commit is refused" {
    add_submodules
    git checkout -q main && git submodule -q update --recursive && git checkout -q slow
    against main './bench lib/deep/cost'
    assert_refused "still at the baseline's commit" "git submodule update --recursive"
    git submodule -q update --recursive
    against main './bench lib/deep/cost'
    assert_costs 100 150
}

@test "a submodule that the user left empty is empty on both sides" {
    add_submodules
    git submodule -q deinit -f lib
    against main --build '[ -z "$(ls lib)" ]' ./bench
    assert_status 0
}

@test "a tape is stale when either tree or the build changes, and else builds nothing" {
    local taped=(./bench --tape tape.yaml --build 'echo >>"$HOME/builds"' -o rows.jsonl) change
    add_submodules
    against main "${taped[@]}"
    against main "${taped[@]}" --tape-mode replay
    assert_json '.run.tape.replayed == 12'
    assert_equal "$(grep -c '' "$HOME/builds")" 2
    for change in 'echo 160 >cost' 'echo 170 >cost' 'echo >untracked' 'echo 1 >lib/deep/cost' \
        'echo 2 >lib/deep/cost' 'git branch -f main HEAD' 'taped[4]=true'; do
        eval "$change"
        against main "${taped[@]}" --tape-mode replay
        assert_refused "the tape is stale: a tree or its build has changed"
        against main "${taped[@]}"
        assert_json '.run.tape.replayed == 0'
        assert_equal "$(grep -c '^- command' tape.yaml)" 12
    done
    assert_costs 100 170
}

@test "the replay line repeats a run of a commit, once its tree is gone" {
    echo 999 >cost
    against main --commit slow --build 'cp cost built' './bench built'
    run -0 sh -c "$(json .run.replay)"
    [ "$output" -ge 150 ] && [ "$output" -le 152 ]
}

@test "read-only folders that a build leaves are removed, and no link is followed" {
    mkdir "$HOME/kept" && touch "$HOME/kept/file"
    local as_user=()
    # Root can remove anything, unless it gives that up.
    [ "$(id -u)" -ne 0 ] || as_user=(setpriv --bounding-set '-dac_override,-dac_read_search')
    "${as_user[@]}" true || skip "cannot give up root's rights"
    run "${as_user[@]}" "$STOCHGATE" run -n 6 --against main --commit slow ./bench --build \
        'mkdir -p a/b && touch a/b/c && ln -s "$HOME/kept" a/link && chmod 0 a/b && chmod 500 a .'
    assert_status 1
    assert_nothing_left
    [ -e "$HOME/kept/file" ]
}

WAIT='echo $$ >>"$HOME/ids"; until [ -e "$HOME/go" ]; do sleep 0.05; done'

# start_waiting ARGUMENT...: starts a gate in the background, and returns once it has got to $WAIT.
start_waiting() {
    rm -f "$HOME/ids"
    "$STOCHGATE" run -n 6 --against main "$@" >"$HOME/out" 2>&1 3>&- &
    gate_id=$!
    eventually has_lines "$HOME/ids" 1
}

assert_interrupted() {
    local status=0
    kill -INT "$gate_id"
    wait "$gate_id" || status=$?
    assert_equal "$status" 130
    assert_equal "$(grep -v building "$HOME/out")" "stochgate: interrupted after 0 runs; no verdict"
    assert_all_dead "$HOME/ids"
    assert_nothing_left
}

@test "Ctrl-C leaves nothing behind, during the runs, the build or the checkout" {
    start_waiting "$WAIT"
    assert_interrupted
    start_waiting --build "$WAIT" ./bench
    assert_interrupted
    echo 'cost filter=slow' >.git/info/attributes
    git config filter.slow.smudge "$WAIT"
    start_waiting ./bench
    assert_interrupted
}

@test "the next run clears what a kill left, but no live run's tree and no other folder" {
    local status=0
    start_waiting --build "$WAIT" ./bench
    kill -KILL "$gate_id" "$(cat "$HOME/ids")"
    wait "$gate_id" || true
    [ -n "$(ls "$TMPDIR")" ]
    start_waiting --build "$WAIT" ./bench
    mkdir "$TMPDIR/stochgate-trees.backup"
    against main ./bench
    touch "$HOME/go"
    wait "$gate_id" || status=$?
    assert_equal "$status" 1
    rmdir "$TMPDIR/stochgate-trees.backup"
    assert_nothing_left
}
