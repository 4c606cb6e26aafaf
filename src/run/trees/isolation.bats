#!/usr/bin/env bats
# shellcheck disable=SC2016 # The commands are for the shell that stochgate starts.
# run --against: the ways in which both sides could run the same code, and so pass anything.

load testing

@test "a commit against itself warns, and the cure finds the regression" {
    git checkout -q main && git merge -q slow
    git update-ref refs/remotes/origin/main main
    for ref in main origin/main HEAD; do
        gate run -n 6 --against "$ref" ./bench
        assert_status 3
        assert_output "compared with itself" "HEAD~1" "no tracked file differs"
    done
    against HEAD~1 ./bench
    assert_status 1
}

@test "a branch that changes nothing passes, and the last line says why" {
    git checkout -q -b fresh main
    gate run -q -n 6 --against main ./bench
    assert_status 0
    assert_output "PASS" "no tracked file differs"
    commit "Nothing"
    against main ./bench
    assert_json '.verdict == "pass"' '.run.trees.identical'
}

@test "a working tree that changes during the runs warns" {
    against main 'echo 100 >cost; ./bench'
    assert_status 3
    assert_output "tracked files changed"
}

@test "an absolute path into the working tree is refused by any name, and a variable is not" {
    local command
    ln -s work ../link
    # shellcheck disable=SC2088 # The tilde is for the command's shell.
    for command in "$PWD/bench" "cd '$PWD' && ./bench" "./bench $HOME/link/cost" '~/work/bench' \
        '"$HOME/work/bench"' "cc -I$PWD/include"; do
        against main "$command"
        assert_refused "absolute path into the working tree"
    done
    against main --build "make -C $PWD" ./bench
    assert_refused "absolute path into the working tree"
    SCRIPT=$PWD/bench against main ": $PWD-other; \$SCRIPT"
    assert_costs 100 150
}

@test "search paths into the working tree lead into each side's own" {
    git checkout -q main
    printf '#!/bin/sh\n"${0%%/*}/bench" "${0%%/*}/cost"\n' >tool && chmod +x tool && commit "Add"
    git checkout -q slow && git merge -q --no-edit main
    PATH=$PWD:$PATH against main --shell none tool
    assert_costs 100 150
    PYTHONPATH=/elsewhere:$PWD against main './bench "${PYTHONPATH#/elsewhere:}/cost"'
    assert_costs 100 150
    CARGO_TARGET_DIR=$HOME/target against main './bench "$CARGO_TARGET_DIR/cost"' \
        --build 'mkdir -p "$CARGO_TARGET_DIR" && cp cost "$CARGO_TARGET_DIR"'
    assert_costs 100 150
}

@test "a program that only the working tree has is refused, not shared" {
    cp bench built
    against main ./built
    assert_refused "has no './built'" "--build"
    ORIGINAL=$PWD/bench against main --build '[ -e built ] || ln -s "$ORIGINAL" built' ./built
    assert_refused "a link into the working tree"
}

@test "a build into a place that both sides share is refused" {
    mkdir ../shared
    against main --build "cp bench $HOME/shared/program" "$HOME/shared/program"
    assert_refused "outside the tree"
    PATH=$HOME/shared:$PATH against main --build "cp bench $HOME/shared/program" program
    assert_refused "outside the tree"
    against main --build "cp bench ../program" ../program
    assert_costs 100 150
}

@test "a Python that has the project installed is refused until PYTHONPATH is set" {
    local packages=.venv/lib/python3.11/site-packages
    mkdir -p .venv/bin "$packages/project-1.dist-info"
    touch .venv/pyvenv.cfg
    cp bench .venv/bin/python
    PATH=$PWD/.venv/bin:$PATH
    echo "$HOME/another/src" >"$packages/another.pth"
    against main python
    assert_costs 100 150
    echo "$PWD/src" >"$packages/project.pth"
    against main python
    assert_refused "project.pth" "PYTHONPATH=src"
    mv .venv ../venv
    against main "$HOME/venv/bin/python"
    assert_refused "project.pth"
    mv ../venv .venv
    rm "$packages/project.pth"
    echo "{\"url\": \"file://$PWD\"}" >"$packages/project-1.dist-info/direct_url.json"
    against main python
    assert_refused "direct_url.json"
    against main 'PYTHONPATH=src python'
    assert_refused "whichever folder holds the package"
    PYTHONPATH=. against main python
    assert_costs 100 150
    against main 'PYTHONPATH=. python'
    assert_costs 100 150
    rm "$packages/project-1.dist-info/direct_url.json"
    PACKAGES=$PWD/$packages against main --commit slow --build 'pwd >"$PACKAGES/project.pth"' python
    assert_refused "project.pth"
}

@test "a command that the base cannot run is no pass" {
    cp bench new.sh
    against main 'sh new.sh'
    assert_refused "the baseline failed" "new.sh"
}

@test "a TMPDIR inside the working tree is refused" {
    mkdir inside
    TMPDIR=$PWD/inside against main ./bench
    assert_refused "TMPDIR is inside the working tree"
    rmdir inside
}
