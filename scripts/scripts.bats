#!/usr/bin/env bats
# The project's own scripts. A check that cannot fail would be worse than none.
# shellcheck disable=SC2016 # The pages under test hold shell code.

load ../src/cli/testing

# doctest_on LINE...: runs a page that holds one console block of these lines.
doctest_on() {
    printf '%s\n' Text '```console' "$@" '```' '```sh' '$ exit 9' '```' >page.md
    run "$ROOT/scripts/doctest" page.md
}

@test "the demo succeeds, and names the slice" {
    run "$ROOT/scripts/demo"
    assert_status 0
    assert_output ap-south
}

@test "the demo fails when the verdict is not the expected one" {
    STOCHGATE=true run "$ROOT/scripts/demo"
    assert_status 1
    assert_output "expected exit 1"
}

@test "doctest accepts gaps, continued lines, here-documents and statuses" {
    doctest_on '$ seq 5' 1 ... 4 5 ... "\$ echo a \\" '    b' 'a b' '$ cat <<EOF' x EOF x \
        '$ false' '$ echo $?' 1
    assert_status 0
    assert_output "0 of 5 commands"
}

@test "doctest refuses a wrong, missing or extra line, and an error hidden by a gap" {
    doctest_on '$ echo 1' 1.0 '$ echo 1' 1 2 '$ seq 2' 1 '$ seq 3' ... 2 '$ stochgate --oops' ...
    assert_status 1
    assert_output "page.md:3:" "5 of 5 commands"
}

@test "doctest's commands write to a copy of the project" {
    doctest_on '$ touch testdata/litter'
    assert_status 0
    [ ! -e "$TESTDATA/litter" ]
}

@test "doctest --update rewrites only what differs" {
    doctest_on '$ seq 3' ... 3 '$ echo new'
    cp page.md expected.md
    doctest_on '$ seq 3' ... 3 '$ echo new' old
    "$ROOT/scripts/doctest" --update page.md
    assert_equal "$(grep -vx new page.md)" "$(cat expected.md)"
    "$ROOT/scripts/doctest" page.md
}

@test "deps names only the missing package, as each manager spells it" {
    local pair tool
    mkdir bin
    for tool in bash cat; do
        ln -s "$(command -v $tool)" bin
    done
    for tool in cc make; do
        touch bin/$tool
    done
    printf '#!/bin/sh\n[ "$2" != yaml-0.1 ]\n' >bin/pkg-config
    chmod +x bin/cc bin/make bin/pkg-config
    for pair in apt-get:libyaml-dev dnf:libyaml-devel apk:yaml-dev brew:libyaml; do
        cp bin/cc "bin/${pair%:*}"
        run env PATH="$PWD/bin" "$ROOT/scripts/deps" --dry-run build
        assert_output "${pair%:*}" " ${pair#*:}"
        refute_output gsl
        rm "bin/${pair%:*}"
    done
    run env PATH="$PWD/bin" "$ROOT/scripts/deps" build
    assert_status 1
    assert_output "install by hand" libyaml-dev
}

@test "make names a missing library before it compiles anything" {
    run make -C "$ROOT" BUILD="$PWD" PROGRAM="$PWD/stochgate" REQUIRED="gsl:2 absent:1"
    assert_status 2
    assert_output "missing libraries: absent;"
    [ ! -e src ]
}

@test "make names a minimum version that is not met" {
    run make -C "$ROOT" BUILD="$PWD" PROGRAM="$PWD/stochgate" REQUIRED="gsl:2 jansson:99.1"
    assert_status 2
    assert_output "jansson 99.1 or later is needed, and this is 2."
    [ ! -e src ]
}

@test "the test runner fails when nothing ran" {
    run "$ROOT/scripts/test" no-such-test
    assert_status 1
    assert_output "0 passed, 0 failed, 0 skipped"
}
