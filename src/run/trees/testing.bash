# shellcheck shell=bash disable=SC2016 # The commands are for the shell that stochgate starts.
#
# What the tests of --against share. Each starts in a repository whose ./bench prints about the
# number in the file `cost`: 100 on main, and 150 on the branch `slow`, which is checked out.

load "$(dirname "${BASH_SOURCE[0]}")/../testing"

commit() {
    git add -A
    git commit -q --allow-empty -m "$1"
}

# costs NUMBER: commits it.
costs() {
    echo "$1" >cost
    commit "Cost $1"
}

setup() {
    common_setup
    require git
    export HOME=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1 TMPDIR=$BATS_TEST_TMPDIR/tmp
    unset XDG_CONFIG_HOME GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE PYTHONPATH
    mkdir "$TMPDIR"
    printf '%s\n' '[user]' 'name = Tests' 'email = tests@example.invalid' '[init]' \
        'defaultBranch = main' '[protocol "file"]' 'allow = always' >"$HOME/.gitconfig"
    git init -q
    printf '#!/bin/sh\n%s\n' 'read -r cost <"${1:-cost}" && echo $((cost + STOCHGATE_SEED % 3))' >bench
    chmod +x bench
    costs 100
    git checkout -q -b slow
    costs 150
}

# against REF ARGUMENT...: gates with the JSON report in $output.
against() {
    gate_json run -n 6 --better lower --against "$@"
}

# assert_costs BASELINE CANDIDATE: what the two sides measured.
assert_costs() {
    assert_json "[.checks[] | select(.kind == \"change\")][0] |
        (.baseline.mean - $1 | . >= 0 and . <= 2) and (.candidate.mean - $2 | . >= 0 and . <= 2)"
}

assert_nothing_left() {
    assert_equal "$(ls -A "$TMPDIR")" ""
}

# Every name and every byte under this directory, the repository's included.
snapshot() {
    find . | sort
    find . -type f -exec cksum {} + | sort
}
