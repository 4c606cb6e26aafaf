#!/usr/bin/env bats
# A plain table's unlike rows are never pooled in silence.

load ../../cli/testing

# list HEADER LABEL [FACTOR]: twelve rows of unlike sizes, with the third times FACTOR. LABEL is a
# format for the row's number, modulo 12, 3 and 4.
list() {
    awk -v header="$1" -v label="$2" -v factor="${3:-1}" 'BEGIN {
        print header
        for (i = 0; i < 12; i++) {
            name = label
            sub(/%12/, i, name); sub(/%3/, i % 3, name); sub(/%4/, i % 4, name)
            print name "," 2 ^ i * (i == 2 ? factor : 1)
        } }'
}

# training FIRST_SEED: five trained models' answers to the same 40 cases.
training() {
    awk -v first="$1" 'BEGIN {
        print "id,seed,right"
        for (seed = first; seed < first + 5; seed++)
            for (id = 0; id < 40; id++) print id "," seed "," ((id + seed) % 7 > 0) }'
}

@test "a list of benchmarks warns, and the flags that it names find the one that tripled" {
    list name,time task%12 >old
    list name,time task%12 3 >new
    gate record old -o recorded
    local options
    for options in "old new" "old new -m time" "recorded new"; do
        # shellcheck disable=SC2086 # These are several words.
        gate_json $options
        assert_status 3
        assert_output "--slice-by 'name' --overall false --judge observed"
    done
    gate_json old new --slice-by name --overall false --judge observed
    assert_json '[.checks[] | select(.status != "pass") | [.slice.name, .status]] == [["task2", "fail"]]'
}

@test "a list is known by several columns, in several files, and as both sides of one" {
    list suite,name,time s%3,n%4 >old
    list suite,name,time s%3,n%4 3 >new
    gate_json old new
    assert_output "--slice-by 'suite,name'"
    mkdir runs
    list name,time task%12 >runs/1
    list name,time task%12 1.01 >runs/2
    mkdir later
    list name,time task%12 3 >later/1
    cp runs/2 later
    gate_json runs later
    assert_output "--slice-by 'name' --overall false,"
    { list side,name,time old,task%12 && list '#' new,task%12 3; } >both
    gate_json both --split-by side
    assert_output "--slice-by 'name'"
}

@test "ids make a list only where the values follow them" {
    list id,time task%12 >old
    list id,time task%12 3 >new
    gate old new
    assert_status 3
    { echo id,time && paste -d, <(printf 'task%d\n' {0..11}) <(printf '%d\n' 10{1..6}{,}); } >old
    { echo id,time && paste -d, <(printf 'task%d\n' {0..11}) <(printf '%d\n' 10{6..1}{,}); } >new
    gate old new
    assert_status 0
}

@test "a copy, cases, rates, repeated labels and names that differ are a sample" {
    list name,time task%12 >old
    list name,time task%12 1.01 >new
    gate old old
    assert_status 0
    gate old new --pair-by name
    assert_status 0
    gate old new --pair-by ''
    assert_status 0
    list name,time other%12 >new
    gate old new
    assert_status 0
    list region,time r%3 >old
    list region,time r%3 1.01 >new
    gate old new
    assert_status 0
    numbers old name,passed {a..l},true
    numbers new name,passed {a..k},true l,false
    gate old new
    assert_status 0
}

@test "in a long file, unique text is no list, and seeds are still named" {
    awk 'BEGIN { print "trace,seed,time"
        for (i = 0; i < 10000; i++) print "t" i "," int(i / 5000) "," 100 + i * 7 % 11 }' >old
    gate_json old old -m time
    assert_status 0
    assert_output "cluster_by: seed"
}

@test "init slices a list by its names" {
    list name,time task%12 >old
    list name,time task%12 3 >new
    "$STOCHGATE" init old >policy.yaml
    gate old new -p policy.yaml -q
    assert_equal "$output" "FAIL: 1 failed, 13 passed (14 checks); worst: time name=task2 +200%"
}

@test "the report and init name a column of seeds that the policy ignores" {
    training 0 >old
    training 5 >new
    gate_json old new --pair-by id
    assert_output "cluster_by: seed"
    sed 1s/seed/train_seed/ old >renamed
    gate_json renamed renamed -m right
    assert_output "cluster_by: train_seed"
    gate_json old new --pair-by id --cluster-by seed
    refute_output "cluster_by"
    gate init old
    assert_output "cluster_by: seed" "pair_by: id"
}

@test "a seed or run with one row in each slice is not named" {
    numbers old seed,time {1..8},100
    gate old old
    refute_output cluster_by
    numbers old part,run,time {a,b},{1..8},100
    gate old old --slice-by part
    refute_output cluster_by
}

# suite NAMES REPEATS NOISE [FACTOR]: rows of unlike sizes, of which the third name's are times FACTOR.
suite() {
    awk -v names="$1" -v repeats="$2" -v noise="$3" -v factor="${4:-1}" 'BEGIN {
        print "name,time"
        for (round = 0; round < repeats; round++)
            for (i = 0; i < names; i++)
                print "task" i "," (i % 97 + 1) / 500 * (1 + (round + noise) / 200) * (i == 2 ? factor : 1) }'
}

@test "a list warns though it is long, is under a second, gained a row or has a name twice" {
    local names old
    for names in 12 6000; do
        suite $names 1 0 >old
        { suite $names 1 1 3 && echo task1,0.004; } >new
        gate record old -o recorded --update
        for old in old recorded; do
            gate_json $old new
            assert_status 3
            assert_output "--slice-by 'name'"
        done
    done
}

@test "repeated names warn if one's rows all got worse unseen, and the flag that is named fails it" {
    suite 12 5 0 >old
    suite 12 5 1 >same
    suite 12 5 1 1.5 >new
    gate record old -o recorded
    gate record old -o summary --summary
    local old
    for old in old recorded; do
        gate_json $old new --better lower
        assert_status 3
        assert_output "is 'task2'" "--slice-by 'name'"
        gate $old new --better higher
        assert_status 0
        gate $old new --fail 100%
        assert_status 0
    done
    for old in old recorded summary; do
        gate $old same
        assert_status 0
    done
    gate old new --slice-by name
    assert_status 1
}

@test "numbered requests and times of day are a sample, if the values do not follow them" {
    local label
    for label in req-%d 00:00:%02d; do
        awk -v f="$label" 'BEGIN { print "at,time"; for (i = 0; i < 30; i++) printf f ",%d\n", i, 1000 + i * 7 % 11 }' >old
        awk -v f="$label" 'BEGIN { print "at,time"; for (i = 0; i < 30; i++) printf f ",%d\n", i, 1000 + i * 5 % 13 }' >new
        gate old new
        assert_status 0
    done
}
