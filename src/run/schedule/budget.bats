# shellcheck disable=SC2016 # The commands are for the shell that stochgate starts.
load ../testing

setup() {
    common_setup
    cp "$TESTDATA/tapes/suite.sh" .
}

@test "a clear failure ends the sampling at the first look, at 8% of alpha" {
    gate_json run --budget 1h 'sh suite.sh' 'sh suite.sh 2000'
    assert_status 1
    assert_json '.run.budget == {seconds: 3600, rounds: 5, spent: false}' '.run.runs == 10' \
        '.alpha | near(0.004; 1e-9)' '.checks[0].slice.benchmark == "Sort-2"'
}

@test "the sampling goes on until every check is settled, and its rows give the same checks" {
    local expected alpha
    gate_json run --budget 1h --better lower -o rows "$AROUND_100" "$AROUND_100"
    assert_status 0
    assert_json '.run.look > 1' '.run.budget.spent == false' '.checks[].status == "pass"' \
        '.run.budget.rounds == [5, 8, 12, 18, 27, 41, 62][.run.look - 1]'
    expected=$(checks) alpha=$(json .alpha)
    gate_json compare rows --better lower --alpha "$alpha"
    assert_equal "$(checks)" "$expected"
}

@test "a spent budget says what stayed open, and -n rounds are taken however long they last" {
    gate run --budget 0.001ms -n 6 --fail 0.5% "$AROUND_100" "$AROUND_100"
    output=$(tr -s '\n ' ' ' <<<"$output")
    assert_output "was spent after 6 rounds, with 1 open: value" "at alpha 0.05,"
}

@test "a budget too short for a test does not pass, and never ends half way through a round" {
    gate_json run --budget 0.001ms -j 2 "$AROUND_100" "$AROUND_150"
    assert_status 3
    assert_json '.run.runs == 2' '.run.budget.spent'
}

@test "pairing the rounds sees through drift" {
    local drift='echo >>count; round=$((($(wc -l <count) + 1) / 2)); echo'
    gate_json run --budget 0.001ms -n 10 --better lower "$drift \$((round * 100))" \
        "$drift \$((round * 120 + STOCHGATE_SEED % 5))"
    assert_status 1
}

@test "a pinned statistic is that of each run, though the runs are paired" {
    gate_json run --budget 1h --stat p90 --better lower 'seq 1 101' 'seq 1 80; seq 181 201'
    assert_status 1
    assert_json '.checks[0].baseline.value | near(91; 0.01)' '.checks[0].candidate.value | near(191; 0.01)'
}

@test "one side of paired rows is a baseline like any other" {
    gate run --budget 1h -o rows 'sh suite.sh' 'sh suite.sh'
    gate record rows --where side=candidate -o baseline.json
    gate run --budget 1h --seed 2 -b baseline.json 'sh suite.sh 2000'
    assert_status 1
}

@test "--same-seeds gives both sides the candidate's seeds, and pairs them" {
    local wide='echo $((1000 + STOCHGATE_SEED % 2000'
    gate run -n 8 --better lower -o apart "$wide))" "$wide + 300 + STOCHGATE_SEED % 7))"
    assert_status 0
    gate run -n 8 --better lower -o rows --same-seeds "$wide))" "$wide + 300 + STOCHGATE_SEED % 7))"
    assert_status 1
    rows rows 'group_by(.seed) | length == 8 and all(map(.side) | sort == ["baseline", "candidate"])'
    assert_equal "$(jq 'select(.side == "candidate").seed' rows)" \
        "$(jq 'select(.side == "candidate").seed' apart)"
    gate compare rows --better lower
    assert_status 1
}

@test "options that contradict a budget or shared seeds are refused" {
    gate run --budget 1m --looks 2 true true
    assert_refused "--budget" "--looks"
    gate run --budget 1m --tape tape true true
    assert_refused "--budget" "--tape"
    gate run --budget soon true true
    assert_refused "--budget" "'soon'"
    gate run --budget 1m true
    assert_refused "--budget" "nothing is gated"
    gate run --same-seeds true
    assert_refused "--same-seeds" "no baseline"
    gate run --same-seeds --tape tape true true
    assert_refused "--same-seeds" "--tape"
}

@test "--against has a budget of five minutes, unless the runs are counted" {
    require git
    git init -q . && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first
    echo >>suite.sh
    gate_json run --against HEAD 'sh suite.sh'
    assert_json '.run.budget.seconds == 300'
    gate_json run --against HEAD -n 5 'sh suite.sh'
    assert_json '.run.budget == null'
}

@test "progress shows the round, the time left and what is open" {
    on_terminal "'$STOCHGATE' run --budget 3s -n 1 --fail 0.1% 'sleep 0.1; sh suite.sh' 'sh suite.sh'"
    assert_output "round " " s left" " open: "
}
