#!/usr/bin/env bash
# The action's one step. It builds stochgate from the action's own sources unless one is on PATH.
set -euo pipefail

refuse() {
    echo "::error::$1"
    exit 2
}

case $GATE_FAIL_ON_WARN in
true | false) ;;
*) refuse "fail-on-warn takes true or false" ;;
esac

if [ -z "$GATE_RUN" ]; then
    [ -n "$GATE_CANDIDATE" ] || refuse "give run or candidate"
    arguments=("$GATE_COMMAND" "--candidate=$GATE_CANDIDATE")
else
    [ "$GATE_CANDIDATE$GATE_COMMAND" = compare ] || refuse "run takes no candidate and no command"
    [ -z "${GATE_HISTORY-}" ] || refuse "history judges a candidate, and takes no run"
    if [ -z "$GATE_AGAINST$GATE_BASELINE" ]; then
        [ -n "${GITHUB_BASE_REF-}" ] || refuse "outside a pull request, run needs against or baseline"
        GATE_AGAINST=origin/$GITHUB_BASE_REF
    fi
    arguments=(run "$GATE_RUN")
fi

if ! program=$(command -v stochgate); then
    root=$(cd "$(dirname "$0")/../../.." && pwd)
    "$root/scripts/deps" build
    make -s -C "$root" -j "$(getconf _NPROCESSORS_ONLN)"
    program=$root/stochgate
fi

reports=$(mktemp -d "$RUNNER_TEMP/stochgate.XXXXXX")
[ -z "$GATE_AGAINST" ] || arguments+=("--against=$GATE_AGAINST")
[ -z "$GATE_BUILD" ] || arguments+=("--build=$GATE_BUILD")
[ -z "$GATE_BASELINE" ] || arguments+=("--baseline=$GATE_BASELINE")
[ -z "${GATE_HISTORY-}" ] || arguments+=("--history=$GATE_HISTORY")
[ -z "$GATE_POLICY" ] || arguments+=("--policy=$GATE_POLICY")

# xargs splits at spaces and honours quotes, without a shell.
xargs printf '%s\0' <<<"$GATE_ARGS" >"$reports/args"
while IFS= read -r -d '' argument; do
    [ -z "$argument" ] || arguments+=("$argument")
done <"$reports/args"

status=0
"$program" "${arguments[@]}" --fail-exit 1 --warn-exit 3 --format text --report github=- \
    --report "markdown=$reports/summary.md" --report "json=$reports/report.json" || status=$?
[ ! -f "$reports/summary.md" ] || cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"

verdicts=(pass fail none warn)
printf 'verdict=%s\nreport=%s\n' "${verdicts[status]:-none}" "$reports/report.json" >>"$GITHUB_OUTPUT"
if [ "$status" -eq 3 ] && [ "$GATE_FAIL_ON_WARN" = false ]; then
    status=0
fi
exit "$status"
