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

@test "layers refuses an upward include, a private header, an unlisted folder and a circle" {
    mkdir -p man src/high src/low src/unlisted
    printf '| `src/%s` | |\n' high low >man/contributing.md
    echo '#include "low/a.h"' >src/high/b.c
    "$ROOT/scripts/layers" .
    local fault file header words
    for fault in 'low/a.c high/b.h listed above' 'high/c.c low/a_private.h is private' \
        'unlisted/d.c low/a.h does not list' 'high/e.h high/b.h loop'; do
        read -r file header words <<<"$fault"
        echo '#include "high/e.h"' >>src/high/b.c
        echo "#include \"$header\"" >"src/$file"
        run "$ROOT/scripts/layers" .
        assert_status 1
        assert_output "$words"
        rm "src/$file"
    done
}

@test "compatibility fails on a changed exit code or field, and allows a new field" {
    run python3 -B - "$ROOT/scripts/compatibility/run" <<'PYTHON'
import runpy, sys
script = runpy.run_path(sys.argv[1])
old = script["Outcome"](0, {"checks": [{"p": 0.5}]}, "")
for new in (old._replace(status=1), old._replace(report={"checks": [{"p": 0.4}]}),
            old._replace(report={"checks": [{}]}), old._replace(report={**old.report, "more": 1})):
    print(script["judge"]({"case": [old, new]}, [], False),
          script["judge"]({"case": [old, new]}, [("checks.*", "ca*")], False))
print(script["judge"]({"case": [old, old._replace(status=1)]}, [("exit:0>1", "ca*")], False))
PYTHON
    assert_output "exit 0 became 1" "checks.p was 0.5, and is 0.4" "p is gone"
    assert_equal "$(grep '^True\|^False' <<<"$output" | xargs)" \
        "False False False True False False True True True"
}

@test "the test runner fails when nothing ran" {
    run "$ROOT/scripts/test" no-such-test
    assert_status 1
    assert_output "0 passed, 0 failed, 0 skipped"
}
