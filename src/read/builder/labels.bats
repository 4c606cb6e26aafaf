#!/usr/bin/env bats

load ../../cli/testing

COMPOSED=$'caf\xc3\xa9'
DECOMPOSED=$'cafe\xcc\x81'

# rows LABEL VALUE...: prints a row for each value.
rows() {
    local value
    for value in "${@:2}"; do
        echo "$1,$value"
    done
}

setup() {
    common_setup
    { echo shop,ms && rows "$DECOMPOSED" 98 99 100 101 102 && rows bar 8 9 10 11 12; } >old.csv
    { echo shop,ms && rows "$COMPOSED" 198 199 200 201 202 && rows bar 8 9 10 11 12; } >new.csv
}

assert_cafe_doubled() {
    assert_status 1
    assert_json ".checks[] | select(.kind == \"change\" and .slice.shop == \"$COMPOSED\")
        | .baseline.mean == 100 and .candidate.mean == 200"
}

@test "a label in NFC and in NFD is one slice, also when JSON escapes it" {
    gate_json old.csv new.csv --slice-by shop
    assert_cafe_doubled
    printf '{"shop": "cafe\\u0301", "ms": %s}\n' 198 199 200 201 202 >new.jsonl
    gate_json old.csv new.jsonl --slice-by shop
    assert_cafe_doubled
}

@test "both forms are one label throughout a long file" {
    { echo shop,ms && repeated 300 "$COMPOSED,1"$'\n'"$DECOMPOSED,3"; } >mixed.csv
    gate_json mixed.csv mixed.csv --slice-by shop --overall false
    assert_json '[.checks[] | select(.kind == "change") | .candidate.n] == [600]'
}

@test "--where, --split-by and a policy's slices find a label in either form" {
    for label in "$COMPOSED" "$DECOMPOSED" 'caf?' "*${DECOMPOSED#c}"; do
        gate_json old.csv new.csv --slice-by shop --where "shop=$label"
        assert_status 1
        assert_json '.checks[0] | .baseline.mean == 100 and .candidate.mean == 200'
        gate_json old.csv --split-by "shop=bar,$label"
        assert_json '.checks[0] | .baseline.mean == 10 and .candidate.mean == 100'
        printf 'slice_by: shop\nslices: [{where: {shop: "%s"}, max: 150}]\n' "$label" >policy.yaml
        gate check -p policy.yaml -m ms new.csv
        assert_status 1
    done
    tail -n +2 new.csv | cat old.csv - >both.csv
    gate_json both.csv --split-by shop
    assert_json '.checks[0].baseline.n == 10'
}

@test "ids pair, and columns are named, in either form" {
    { echo "id,$DECOMPOSED" && printf "$DECOMPOSED%s\n" 1,10 2,20 3,30 4,40 5,50 6,60; } >old.csv
    { echo "id,$COMPOSED" && printf "$COMPOSED%s\n" 1,12 2,23 3,35 4,48 5,59 6,71; } >new.csv
    gate_json old.csv new.csv --pair-by id -m "$DECOMPOSED"
    assert_status 1
    assert_json '.checks[0].candidate.n == 6'
}

@test "a positive class is found in either form" {
    { echo truth,guess && repeated 3 "$COMPOSED,$DECOMPOSED" && rows "$COMPOSED" bar &&
        rows bar bar bar; } >guesses.csv
    echo "metrics: {r: {score: recall, label: truth, prediction: guess, positive: $DECOMPOSED,
        min: 0.1}}" >policy.yaml
    gate_json check -p policy.yaml guesses.csv
    assert_json '.checks[0].candidate.value == 0.75'
}

@test "a baseline that was recorded with a label in NFD matches it in NFC" {
    gate_json "$TESTDATA/baselines/version-1-decomposed.json" new.csv --slice-by shop
    assert_cafe_doubled
}

@test "a label with a million marks on one letter is read" {
    { printf 'shop,ms\na' && yes $'\xcc\x81\xcc\xa3' | head -n 500000 | tr -d '\n' && echo ,1; } >long
    gate check long --slice-by shop --max 5 --judge observed -q
    assert_status 0
}

@test "nothing is read or matched differently in a Turkish locale" {
    require localedef
    localedef -i tr_TR -f UTF-8 "$PWD/tr_TR.UTF-8" 2>/dev/null || skip "tr_TR is not installed"
    { echo RUN_ID,shop,ok && printf "%s,$COMPOSED,%s\n" 1 FAIL 2 PASS 3 NIL 4 PASS 5 PASS; } >table
    for locale in C tr_TR.UTF-8; do
        run env LOCPATH="$PWD" LC_ALL=$locale "$STOCHGATE" \
            table table --format json
        assert_json '[.checks[] | select(.kind == "change") | .candidate.mean] == [0.75]'
    done
}
