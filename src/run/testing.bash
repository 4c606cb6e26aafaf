# shellcheck shell=bash disable=SC2016,SC2034 # The commands are for the shell that stochgate starts.
#
# What the tests of `stochgate run` share.

load "$(dirname "${BASH_SOURCE[0]}")/../cli/testing"

# Noise of about 3% that follows from the seed alone.
AROUND_100='echo $((95 + STOCHGATE_SEED % 11))'
AROUND_150='echo $((145 + STOCHGATE_SEED % 11))'

# rows FILE FILTER...: each jq filter is true of the array of the file's rows.
rows() {
    local output
    output=$(jq -s . "$1")
    assert_json "${@:2}"
}

# checks: the checks of the JSON report in $output, without the places of their examples.
checks() {
    jq -S '.checks | map(del(.examples[] | .file, .line))' <<<"$output"
}

# eventually COMMAND...: waits up to 20 seconds for it to succeed.
eventually() {
    local try
    for ((try = 0; try < 400; try++)); do
        "$@" && return
        sleep 0.05
    done
    complain "never true: $*"
}

has_lines() {
    [ -e "$1" ] && [ "$(wc -l <"$1")" -ge "$2" ]
}

# A container may have nobody to reap an orphan.
is_dead() {
    case $(ps -o stat= -p "$1") in
    '' | *Z*) ;;
    *) return 1 ;;
    esac
}

# assert_all_dead FILE: of the process ids in it.
assert_all_dead() {
    local id
    [ -s "$1" ] || complain "no process was started" || return
    while read -r id; do
        eventually is_dead "$id" || return
    done <"$1"
}

# numbered_cases COUNT
numbered_cases() {
    seq "$1" | sed 's/.*/{"id": "q&", "x": &}/'
}
