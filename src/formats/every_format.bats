#!/usr/bin/env bats
# What must hold of every input format. A new one needs a row in testdata/tools/every-format.jq.
# shellcheck disable=SC2016 # jq expands these.

load ../cli/testing

# Prints a line of shell for each file of each row, and for the row's format and options.
WRITER='to_entries[] | "\(.key)" as $row | .value as [$format, $options, $files]
    | @sh "echo \($format) \($options) >\($row).row",
      ($files | to_entries[] | "\($row).\($side)/\(.key)" as $path
        | (if $path | endswith(".npy") then "%b" else "%s\\n" end) as $form
        | @sh "mkdir -p \($path | sub("/[^/]*$"; "")); printf \($form) \(.value) >\($path)")'

# write_side SIDE JITTER SLICES: makes the directory ROW.SIDE for each row.
write_side() {
    jq -n --argjson jitter "$2" --argjson slices "$3" -f "$TESTDATA/tools/every-format.jq" |
        jq -rs --arg side "$1" "$WRITER" | sh -e
    local row
    while read -r row; do
        row=${row%.row}.$1
        "$STOCHGATE" record -q "$row" -o recorded
        mv recorded "$row/file"
    done < <(grep -l '^baseline' ./*.row)
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    write_side old 0 '{"Alpha": 1, "Beta": 1, "Gamma": 1}'
    write_side worse 0.01 '{"Alpha": 1, "Beta": 1.7, "Gamma": 1}'
    write_side traded 0.02 '{"Alpha": 0.3, "Beta": 1.7, "Gamma": 1}'
    write_side fewer 0.03 '{"Alpha": 1, "Gamma": 1}'
}

# each_row BASELINE CANDIDATE EXITS FILTER...: gates those sides of every row. The filters may use
# `named(STATUS)`, the names in the slices of the checks that have that status.
each_row() {
    local named='def named($status): [.checks[] | select(.status == $status) | .slice[]
        | match("Alpha|Beta|Gamma").string] | unique;'
    local row format options filter
    for row in "$BATS_FILE_TMPDIR"/*.row; do
        read -r format options <"$row"
        echo "row ${row##*/}, in the format $format"
        # shellcheck disable=SC2086 # The options are several words.
        gate_json "${row%.row}.$1" "${row%.row}.$2" $options
        [[ $status =~ ^($3)$ ]] || complain "expected exit $3"
        filter=$(printf ', (%s)' "${@:4}")
        assert_json "$named (.inputs[][].format == \"$format\") $filter"
    done
}

@test "every format that the program reads has a row" {
    local formats
    formats=$("$STOCHGATE" --completions bash | sed -n "s/.*compare:--input-format) words='\(.*\)'.*/\1/p")
    assert_equal "$(cut -d' ' -f1 "$BATS_FILE_TMPDIR"/*.row | sort -u)" "$(tr ' ' '\n' <<<"$formats" | sort)"
}

@test "unlike things are not pooled: a slice that got worse fails, though another made up for it" {
    each_row old traded 1 'named("fail") == ["Beta"]' 'named("improved") == ["Alpha"]'
}

@test "a number means what its tool means: a worse slice fails, and a better one is improved" {
    each_row old worse 1 'named("fail") == ["Beta"]' '.counts.improved == 0'
    each_row worse old 0 'named("improved") == ["Beta"]'
}

@test "what was not compared is no pass: a lost slice warns, and a new one is skipped" {
    each_row old fewer 3 'named("warn") == ["Beta"]' 'named("pass") | index("Beta") == null'
    each_row fewer old '0|3' 'named("skipped") == ["Beta"]' 'named("pass") | index("Beta") == null'
}

@test "a run in any format is stored in a history, and judged against it" {
    local row format options
    for row in "$BATS_FILE_TMPDIR"/*.row; do
        read -r format options <"$row"
        echo "row ${row##*/}, in the format $format"
        # shellcheck disable=SC2086 # The options are several words.
        "$STOCHGATE" history add "${row##*/}" "${row%.row}.old" --name old $options
        jq -c '.run = (range(8) | tostring)' "${row##*/}" >perf.jsonl
        # shellcheck disable=SC2086
        gate_json --history perf.jsonl "${row%.row}.traded" $options
        assert_json '[.checks[] | select(.status == "fail") | .slice[] | match("Alpha|Beta|Gamma").string]
            | unique == ["Beta"]'
    done
}
