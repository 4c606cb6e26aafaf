#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # The commands are for the shell that stochgate starts.
#
# Redaction changes no verdict, and covers all that is written.

load ../run/testing

OLD=$TESTDATA/tapes/secrets
# In two pieces, so that no scanner takes this file for a leak.
KEY=sk-"0123456789abcdefghij"
SECRETS=("$KEY" ann@example.com ORDER-4711 415-555-0132 078-05-1120 4111111111111111)

# assert_clean FILE...: none holds a secret, the start of one, or more than 24 bits of its digest.
assert_clean() {
    local secret digest
    for secret in "${SECRETS[@]}"; do
        digest=$(printf %s "$secret" | { sha256sum 2>/dev/null || shasum -a 256; })
        ! grep -F -e "${secret:0:8}" -e "${digest:0:7}" "$@" || complain "$secret was written" || return
    done
}

# keep ARGUMENT...: runs stochgate, and adds both streams to the file `said`.
keep() {
    gate "$@"
    printf '%s\n' "$output" "$stderr" >>said
}

report_formats() {
    "$STOCHGATE" check /dev/null --report '?=x' 2>&1 | sed 's/.*formats are //; s/,//g'
}

# samples FACTOR: the first label's times are multiplied by it.
samples() {
    local label i factor=$1
    echo "user,id,ms,ms of ${SECRETS[1]},text"
    for label in "${SECRETS[@]}"; do
        for i in 0 1 2 3 4 5 6 7; do
            echo "by $label,$label/$i,$(((100 + i) * factor)),1$i,$(printf '%050d' 0) $label"
        done
        factor=1
    done
}

@test "no command writes a secret, in any report, message or stored file" {
    local format reports=() files=()
    for format in $(report_formats); do
        reports+=(--report "$format=report.$format")
        files+=("report.$format")
    done
    [ "${#files[@]}" -ge 6 ]
    samples 1 >old.csv
    samples 3 >"$KEY.csv"
    printf '%s\n' "redact: ['ORDER-\d+']" 'slice_by: user' 'pair_by: id' \
        "metrics: {ms: {better: lower, max: 200}, ms of ${SECRETS[1]}: {}}" \
        'rules: [{column: text, max_length: 3}]' >policy.yaml
    printf '{"id": "%s"}\n' "${SECRETS[@]}" >cases
    printf '{"ms": 300, "user": "%s", "id": 1, "text": "%s"}\n' "$KEY" "${SECRETS[*]}" >answer
    printf '%s\n' "redact: ['ORDER-\d+']" 'rules: [{column: text, max_length: 3}]' >run.yaml

    printf '%s\n' "redact: ['ORDER-\d+']" 'slice_by: user' 'metrics: {ms: {better: lower}}' >past.yaml

    local command day
    for command in $(stochgate_commands); do
        rm -f "${files[@]}"
        case $command in
        compare) keep -v old.csv "$KEY.csv" -p policy.yaml "${reports[@]}" ;;
        check) keep check -v "$KEY.csv" -p policy.yaml "${reports[@]}" ;;
        run)
            keep run -v --cases cases -p run.yaml --tape tape --note "${SECRETS[*]}" -o rows \
                "${reports[@]}" "echo ${SECRETS[*]} >&2; false" "cat answer # ${SECRETS[*]}"
            ;;
        record)
            keep record old.csv -p policy.yaml -o baseline --note "${SECRETS[*]}"
            keep record "$KEY.csv" -p policy.yaml -o baseline --update -v
            ;;
        calibrate)
            keep calibrate old.csv -p policy.yaml --format json
            keep calibrate old.csv -p policy.yaml
            ;;
        init)
            keep init old.csv
            assert_refused "looks like a secret" "--metric"
            keep init old.csv --metric ms
            ;;
        history)
            for day in 1 2 3 4 5 6; do
                samples 1 | sed "s/,107,/,11$day,/" >past.csv
                keep history add past past.csv -p past.yaml --name "$day $KEY" --note "${SECRETS[*]}"
                assert_status 0
            done
            keep -v --history past "$KEY.csv" -p past.yaml "${reports[@]}"
            assert_clean past "${files[@]}"
            assert_output "by [redacted 1]"
            ;;
        *) keep "$command" "$KEY.csv" -p policy.yaml ;;
        esac
        case $command in
        compare | check | run) assert_status 1 && assert_clean "${files[@]}" ;;
        record | calibrate | init) assert_status 0 ;;
        esac
    done
    assert_clean said tape rows baseline
}

@test "an error quotes no secret, even where it cuts a value short" {
    local secret width
    echo "redact: ['ORDER-\d+']" >policy.yaml
    for secret in "${SECRETS[@]}"; do
        for width in 1 22 27; do
            printf 'ms\n1\n%s %s and so on, at some length\n' "$(repeated "$width" x | tr -d '\n')" "$secret" >bad.csv
            keep check bad.csv -p policy.yaml -m ms --max 1
            assert_status 2
        done
    done
    keep check "$KEY" --max 1
    keep "--$KEY"
    assert_clean said
}

@test "a hyperfine command is redacted in reports and baselines, and still matched" {
    local times='[1, 1.01, 1.02, 1.03, 1.04, 1.05]'
    jq -n --arg key "$KEY" "{results: [\"ask \(\$key)\", \"b\", \"c ann@example.com\"] |
        map({command: ., mean: 1, times: $times})}" >old.json
    jq '.results[0].times |= map(. * 2)' old.json >new.json
    keep record old.json -o baseline
    keep baseline new.json
    assert_status 1
    assert_output "ask [redacted 1]"
    assert_clean said baseline
}

@test "a baseline gives the checks of its samples, though its labels are redacted" {
    samples 1 >old.csv
    samples 3 >new.csv
    printf '%s\n' "redact: ['ORDER-\d+']" 'slice_by: user' 'pair_by: id' 'metrics: {ms: {better: lower}}' \
        'slices: [{where: {user: by ann@example.com}, fail: 1%}]' \
        'rules: [{column: text, equals: {baseline: text}}]' >policy.yaml
    gate_json old.csv new.csv -p policy.yaml
    local expected key
    expected=$(checks)
    assert_json '[.checks[].slice.user | values] | unique | length == 6'
    for key in "" some-key; do
        rm -f baseline
        STOCHGATE_REDACTION_KEY=$key gate record old.csv -p policy.yaml -o baseline
        STOCHGATE_REDACTION_KEY=$key gate_json baseline new.csv -p policy.yaml
        assert_equal "$(checks)" "$expected"
        STOCHGATE_REDACTION_KEY=$key gate baseline new.csv -p policy.yaml --where "user=by $KEY"
        assert_status 1
    done
}

@test "a baseline that was recorded with another key does not pass" {
    samples 1 >old.csv
    STOCHGATE_REDACTION_KEY=one gate record old.csv -m ms --slice-by user -o baseline
    STOCHGATE_REDACTION_KEY=two gate baseline old.csv -m ms --slice-by user
    assert_status 3
    assert_output "cannot be judged" STOCHGATE_REDACTION_KEY
}

@test "a glob is not held against what was taken out" {
    samples 1 >old.csv
    gate record old.csv -m ms --slice-by user -o baseline
    gate baseline old.csv -m ms --where 'user=*@example.com'
    assert_refused "secrets were taken out of 'user'"
}

# everywhere STATUS ARGUMENT...: live, replayed, and from the rows, the checks have the same
# statuses and counts.
everywhere() {
    local summary='[.checks[] | [.name, .metric, .status, .violations, .candidate.value]]' expected
    rm -f tape
    gate_json run -p policy.yaml --tape tape -o rows "${@:2}"
    assert_status "$1"
    expected=$(json "$summary")
    gate_json run -p policy.yaml --tape tape --tape-mode replay "${@:2}"
    assert_equal "$(json "$summary")" "$expected"
    gate_json check rows -p policy.yaml
    assert_equal "$(json "$summary")" "$expected"
}

@test "a wrong address is wrong and a right one is right, live, replayed and from the rows" {
    seq 5 | sed 's/.*/{"id": "c&", "expected": "user&@example.com"}/' >cases
    printf '%s\n' 'metrics: {acc: {score: accuracy, label: expected, prediction: answer, min: 95%}}' \
        'rules: [{column: answer, equals: {column: expected}}]' >policy.yaml
    everywhere 0 --cases cases 'sed s/expected/answer/'
    everywhere 1 --cases cases 'sed s/expected/answer/ | sed s/user[12]/user3/'
    assert_json '.checks[] | select(.metric == "acc") | .candidate.value == 0.6'
    echo '{"answer": "wrong@example.org"}' >answer
    everywhere 1 --cases cases 'cat answer'
    assert_json '.checks[] | .status == "fail" and .candidate.value == 0'
    run grep example tape rows
    assert_status 1
}

@test "every kind of rule has its live outcome from a tape and from the rows" {
    cat >policy.yaml <<'EOF'
rules:
  - {name: yes 1, column: text, matches: '@example\.com$'}
  - {name: yes 2, column: text, max_length: 19, min_length: 19}
  - {name: yes 3, column: text, contains: {column: part}}
  - {name: yes 4, column: text, one_of: [ask ann@example.com, b]}
  - {name: yes 5, column: text, not_contains: redacted}
  - {name: yes 6, column: list, similar_to: {column: list2}, at_least: 0.9}
  - {name: no 1, column: text, contains: bob}
  - {name: no 2, column: text, max_length: 18}
  - {name: no 3, column: text, none_of: [ask ann@example.com]}
  - {name: no 4, column: text, unique: true}
  - {name: no 5, column: part, equals: b, where: {text: '*@example.com'}}
  - {name: no 6, column: list, not_matches: '555'}
EOF
    echo '{"text": "ask ann@example.com", "part": "ann", "list": ["415-555-0132"], "list2": "415-555-0132"}' >answer
    everywhere 1 -n 2 'cat answer'
    assert_json '.checks | length == 12' '.checks[] | .status == if .name[:2] == "no" then "fail" else "pass" end'
}

@test "a check that a tape cannot settle is named, and does not pass" {
    echo '{"text": "ask ann@example.com", "gold": "ask ann@example.org"}' >answer
    gate run -n 3 --tape tape -o rows 'cat answer'
    echo 'rules: [{name: address, column: text, not_matches: "@"}]' >policy.yaml
    gate run -n 3 --tape tape -p policy.yaml 'cat answer'
    assert_status 3
    assert_output "address" "cannot be judged on 3 of 3 rows"
    gate run -n 3 --tape tape --tape-mode record -p policy.yaml 'cat answer'
    assert_status 1
    echo 'rules: [{column: text, not_matches: "ask"}]' >policy.yaml
    gate check rows -p policy.yaml
    assert_status 1
    echo 'metrics: {near: {score: similarity, label: gold, prediction: text, min: 0.1}}' >policy.yaml
    gate check rows -p policy.yaml
    assert_status 3
    assert_output "cannot be judged"
}

@test "a secret repeats between a replayed run and a live one" {
    echo 'rules: [{column: to, unique: true}]' >policy.yaml
    echo '{"to": "ann@example.com"}' >answer
    gate run -n 1 -p policy.yaml --tape tape 'cat answer'
    assert_status 0
    gate run -n 2 -p policy.yaml --tape tape 'cat answer'
    assert_status 1
}

@test "a command that itself prints a marker is judged as it is" {
    echo 'rules: [{column: to, contains: redacted}]' >policy.yaml
    echo '{"to": "[redacted]"}' >answer
    everywhere 0 -n 2 'cat answer'
}

@test "ordinary names are kept" {
    echo '{"ms": 1, "name": "logo@2x.png sk-learn-random-forest-v2"}' >answer
    gate run -n 1 -o rows --slice-by name --max 0 'cat answer'
    assert_output "logo@2x.png sk-learn-random-forest-v2"
    rows rows '.[0].name == "logo@2x.png sk-learn-random-forest-v2"'
}

@test "the first release's tape, rows and baselines with secrets still open, and match" {
    local command='sh answer.sh logo@2x.png 415-555-0132'
    gate_json run --cases "$OLD/cases.jsonl" --tape "$OLD/version-1.yaml" --tape-mode replay \
        -p "$OLD/policy.yaml" -b "$OLD/version-1.json" "$command"
    assert_json '.run.tape.replayed == 4' '.checks[] | select(.name == "address") | .violations == 4' \
        '.checks[] | select(.kind == "change") | .pairing.matched == 4'
    gate_json run --cases "$OLD/cases.jsonl" -o rows -m score -b "$OLD/version-1.jsonl" "sh $OLD/answer.sh"
    assert_json '.checks[] | select(.kind == "change") | .pairing.matched == 4'
    gate_json "$OLD/version-1.json" rows -m score
    assert_json '.checks[] | select(.kind == "change") | .pairing.matched == 3'
    gate "$OLD/version-1-labels.json" "$OLD/labels.csv" --slice-by user
    assert_status 0
    echo 'metrics: {mix: {score: categories, column: text}}' >policy.yaml
    gate "$OLD/version-1.jsonl" "$OLD/version-1.jsonl" -p policy.yaml
    assert_status 3
    assert_output "cannot be judged"
}

@test "no report, and no file of rows, overwrites a file that a baseline or tape depends on" {
    echo one >prompt
    numbers values 1 2 3
    gate record values -o baseline --depends prompt
    gate run -n 1 --tape tape --depends prompt 'echo 1'
    gate baseline values --report json=prompt
    assert_refused "'prompt'" "baseline depends on"
    gate run -b baseline -o prompt 'echo 1'
    assert_refused "baseline depends on"
    gate run --time -n 2 -b baseline -o prompt true
    assert_refused "baseline depends on"
    gate run -n 1 --tape tape --report json=prompt 'echo 1'
    assert_refused "tape depends on"
    gate run -n 1 --tape tape -o ./prompt 'echo 1'
    assert_refused "tape depends on"
    assert_equal "$(cat prompt)" one
}
