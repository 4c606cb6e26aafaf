#!/usr/bin/env bats

load testing

@test "every score matches scikit-learn, on all rows and on each slice" {
    gate_json check -p "$TESTDATA/scores/policy.yaml" "$TESTDATA/scores/samples.csv"
    assert_status 0
    assert_json "$(<"$TESTDATA/scores/expected.json") as \$all |
        (.checks | length) == (\$all | length) and all(.checks[];
            .candidate.value - \$all[\"\(.metric) \(.slice.part // \"all\")\"] | fabs < 1e-9)"
}

@test "neither the order of the rows nor the threads change a number" {
    awk 'NR < 200' "$TESTDATA/scores/samples.csv" >old.csv
    awk 'NR == 1 || NR > 40' "$TESTDATA/scores/samples.csv" >new.csv
    local design numbers='[.checks[] | [.metric, .slice, .kind, .change, .p]] | sort' first
    for design in --pair-by= --cluster-by=animal; do
        gate_json -p "$TESTDATA/scores/policy.yaml" old.csv new.csv --threads 1 "$design"
        assert_json '.checks | length > 100'
        first=$(json "$numbers")
        reverse_rows old.csv new.csv
        gate_json -p "$TESTDATA/scores/policy.yaml" old.csv new.csv --threads 3 "$design"
        assert_equal "$(json "$numbers")" "$first"
    done
}

@test "1, 1.0, true and yes are one class" {
    tally new.csv y,p 1 1,1.0 1 TRUE,1 1 yes,true 1 0,false 1 0.0,1e0
    check_score 'precision, min: 0'
    assert_json '.checks[0] | .stat == "precision" and .candidate.value == 0.75'
}

@test "none is a class among words, and NA is a missing value" {
    tally new.csv y,p 6 none,none 2 mild,none 2 mild,NA
    check_score 'accuracy, min: 0'
    assert_status 3
    assert_json '.checks[0] | .kind == "missing" and .violations == 2' \
        '.checks[1].candidate.value == 0.75'
}

@test "a perfect small sample has an interval wider than zero" {
    tally old.csv y,p 10 1,1 10 0,0
    add_ids old.csv
    cp old.csv new.csv
    local score
    for score in accuracy precision recall f1 auc 'f1, average: macro'; do
        compare_score "$score, min: 0.9" --pair-by id
        assert_status 0
        assert_json '.checks | length == 2' '.checks[].change | .high - .low > 0.1'
    done
}

@test "a large regression has no floor under its p-value" {
    tally old.csv y,p 950 1,1 50 1,0 1000 0,0
    tally new.csv y,p 600 1,1 400 1,0 1000 0,0
    compare_score 'f1, fail: 1pp'
    assert_status 1
    assert_json '.checks[0] | .test == "bootstrap" and .p < 1e-30 and .change.high < -0.01'
    gate_json -p policy.yaml new.csv old.csv
    assert_json '.checks[0].status == "improved"'
}

@test "p reaches alpha where the interval reaches the tolerance" {
    tally old.csv y,p 90 1,1 10 1,0 100 0,0
    tally new.csv y,p 60 1,1 40 1,0 100 0,0
    compare_score 'f1, fail: 1pp'
    compare_score "f1, fail: $(json '-.checks[0].change.high')"
    assert_json '.checks[0].p | near(0.05; 1e-4)'
}

@test "pairs prove what independent sides cannot, and repeats add nothing" {
    tally old.csv y,p 80 1,1 20 1,0
    tally new.csv y,p 70 1,1 30 1,0
    add_ids old.csv new.csv
    compare_score 'recall, fail: 0'
    assert_status 0
    compare_score 'recall, fail: 0' --pair-by id
    assert_status 1
    local once
    once=$(json '.checks[0].p')
    awk 'NR > 1 { print; print; print } 1' new.csv >more.csv
    gate_json -p policy.yaml old.csv more.csv --pair-by id
    assert_json ".checks[0] | .candidate.n == 100 and (.p | near($once; 0.5))"
}

@test "lost cases are reported, and left out of both sides" {
    tally old.csv y,p 20 1,1 5 1,0
    tally new.csv y,p 20 1,1
    add_ids old.csv new.csv
    compare_score recall --pair-by id
    assert_status 3
    assert_json '.checks[0].why == "lost cases"' '.checks[1].baseline.value == 1'
}

@test "clusters are counted, and not their rows" {
    tally old.csv y,p,run 100 1,1,a 100 1,1,b 50 1,1,c 50 1,0,c
    tally new.csv y,p,run 100 1,1,a 50 1,1,b 50 1,0,b 50 1,1,c 50 1,0,c
    compare_score recall
    assert_status 1
    compare_score recall --cluster-by run
    assert_json '.checks[0] | .unsure and .candidate.n == 3 and .candidate.rows == 300'
}

@test "a limit is judged as observed, or by proof" {
    tally new.csv y,p 17 1,1 3 1,0
    check_score 'recall, min: 90%'
    assert_status 1
    check_score 'recall, min: 90%, judge: proven'
    assert_json '.checks[0].status == "unsure"'
    check_score 'recall, min: 99.9%, judge: proven'
    assert_status 1
}

@test "an undefined score warns, and is no number" {
    tally new.csv y,p,part 10 1,1,a 10 0,0,a 10 0,0,b
    local score
    for score in precision recall f1 auc 'f1, average: macro'; do
        check_score "$score, min: 0.5" --slice-by part
        assert_status 3
        assert_json '.checks[0] | .slice.part == "b" and .candidate.value == null' \
            '.checks[0].message | contains("is undefined")'
    done
    tally old.csv y,p 10 1,1 10 0,0
    tally new.csv y,p 10 1,0 10 0,0
    compare_score 'precision, judge: observed'
    assert_status 3
    assert_output 'the candidate predicts no positive, though 10 rows are one'
    refute_output 'add rows'
}

@test "a model that predicts no positive does not meet a floor on its precision" {
    tally old.csv y,p 10 1,1 10 0,0
    tally new.csv y,p 10 1,0 10 0,0
    local judge
    for judge in observed proven; do
        compare_score "precision, min: 0.9, judge: $judge"
        assert_status 1
        assert_json '.checks[0] | .kind == "limit" and (.message | contains("0.9 is not met"))'
    done
    tally new.csv y,p 2 1,0 10 0,0
    check_score 'precision, min: 0.9, judge: proven'
    assert_status 3
}

@test "recall, sliced by the true label, is each class's own" {
    tally new.csv y,p 19 cat,cat 1 cat,dog 20 dog,dog 15 fox,fox 3 fox,cat 2 fox,dog
    local recalls='[.checks[] | select(.slice.y) | [.slice.y, .candidate.value, .status]] | sort'
    check_score 'recall, min: 0.9' --slice-by y
    assert_status 1
    assert_json "$recalls"' == [["cat", 0.95, "pass"], ["dog", 1, "pass"], ["fox", 0.75, "fail"]]'
    tally new.csv y,p 19 1,1 1 1,0 15 0,0 5 0,1
    check_score 'recall, min: 0.9' --slice-by y
    assert_json "$recalls"' == [["0", 0.75, "fail"], ["1", 0.95, "pass"]]'
}

@test "true labels that differ between paired sides warn, whatever the score" {
    tally old.csv y,p 20 1,1 6 0,1 20 0,0
    tally new.csv y,p 20 1,1 6 1,1 20 0,0
    add_ids old.csv new.csv
    local score
    for score in accuracy f1 auc mae similarity; do
        compare_score "$score" --pair-by id
        assert_status 3
        assert_json '.checks[] | select(.why == "changed labels") |
            .violations == 6 and .examples[0].id == "21" and (.message | contains("test set differs"))'
    done
}

@test "a case's several labels may come in any order" {
    tally old.csv y,p,id 1 1,1,a 1 0,0,a 1 1,1,b 1 0,0,b
    cp old.csv new.csv
    reverse_rows new.csv
    compare_score accuracy --pair-by id
    assert_json '.counts.warn == 1' '.checks[].why != "changed labels"'
}

@test "flags name a score, and give what the policy's keys do" {
    tally new.csv y,p 6 cat,cat 2 cat,dog 1 dog,cat 3 dog,dog
    gate_json check new.csv --score recall,precision --score mcc --label y --prediction p \
        --positive cat --min 0.8
    assert_status 1
    assert_json '.checks | length == 3' \
        '.checks[] | select(.metric == "recall") | .candidate.value == 0.75' \
        '.checks[] | select(.metric == "mcc") | .candidate.value | near(16 / (1120 | sqrt); 1e-12)'
    gate check new.csv --score f1 --label y --min 0
    assert_refused --score --prediction
    gate check new.csv --label y --prediction p --min 0
    assert_refused 'add one, as in --score f1'
    gate check new.csv --score f2 --label y --prediction p --min 0
    assert_refused --score f2
}

@test "a worse model fails on every score, and a better one does not" {
    tally old.csv y,p 90 1,0.9 10 1,0.3 10 0,0.7 90 0,0.1
    tally new.csv y,p 30 1,0.9 70 1,0.3 70 0,0.95 30 0,0.1
    local score
    for score in log_loss average_precision mcc r2 false_positive_rate; do
        compare_score "$score"
        assert_status 1
        gate_json -p policy.yaml new.csv old.csv
        assert_json '.checks[0].status == "improved"'
    done
}

@test "a model with one answer has an MCC of 0, and equal labels have no R2" {
    tally new.csv y,p 20 1,0 20 0,0
    check_score 'mcc, min: 0.5'
    assert_status 1
    assert_json '.checks[0].candidate.value == 0'
    tally new.csv y,p 7 0.1,0.1 7 0.1,0.3
    check_score 'r2, min: 0.5'
    assert_status 3
    assert_output 'the labels are all equal'
}

# By hand: (c s - sum p t) / sqrt((s^2 - sum p^2) (s^2 - sum t^2)) = 6000 / sqrt(23200 * 20000).
@test "MCC takes a prediction that is no label as a class of its own" {
    tally old.csv y,p 80 1,1 20 1,0 20 0,1 80 0,0
    tally new.csv y,p 80 1,1 20 1,0 100 0,error
    compare_score mcc
    assert_status 1
    assert_json '.checks[0].candidate.value | near(6000 / (23200 * 20000 | sqrt); 1e-12)'
}

@test "predictions that are no label do not pass for right answers on the negative rows" {
    tally old.csv y,p 80 spam,spam 20 spam,ham 20 ham,spam 80 ham,ham
    tally new.csv y,p 80 spam,spam 20 spam,ham 50 ham,Spam 50 ham,ham
    local score
    for score in accuracy precision f1 mcc false_positive_rate; do
        compare_score "$score, positive: spam"
        assert_status 3
        assert_json '.checks[0] | .violations == 50 and .examples[0].line == 102'
    done
    check_score 'false_positive_rate, positive: spam, max: 5%'
    assert_status 3
    compare_score 'f1, positive: spam, missing_values: pass'
    assert_status 0
    tally old.csv y,p 80 spam,spam 20 spam,ham 45 ham,Spam 55 ham,ham
    compare_score 'f1, positive: spam'
    assert_status 0
}

@test "among many classes, predictions that are no label warn only if they grew beyond chance" {
    tally old.csv y,p 50 cat,cat 50 dog,dog 50 eel,eel
    tally new.csv y,p 50 cat,cat 50 dog,dog 48 eel,eel 2 eel,fox
    compare_score 'false_positive_rate, positive: dog'
    assert_status 0
    tally new.csv y,p 50 cat,cat 50 dog,dog 20 eel,eel 30 eel,Dog
    compare_score 'false_positive_rate, positive: dog'
    assert_status 3
}

@test "R2 keeps its digits far from zero, and may be negative" {
    tally new.csv y,p 10 1000000001,1000000003 10 1000000003,1000000001
    check_score 'r2, min: -1'
    assert_status 1
    assert_json '.checks[0] | .candidate.value == -3 and .change.low < -3'
}

@test "gaps in recall and in the false positive rate are told apart" {
    tally new.csv y,p,g 90 1,1,a 10 1,0,a 5 0,1,a 95 0,0,a 90 1,1,b 10 1,0,b 45 0,1,b 55 0,0,b
    check_score 'recall, max_gap: {by: g, limit: 10pp}'
    assert_status 0
    check_score 'false_positive_rate, max_gap: {by: g, limit: 10pp}'
    assert_status 1
    assert_json '.checks[0].change.estimate | near(0.4; 1e-12)'
}

@test "a case that got worse shows its label and predictions" {
    tally old.csv y,p 1 0,0 1 1,1 1 0,1 20 1,1 20 0,0
    tally new.csv y,p 1 0,1 1 1,0 1 0,0 20 1,1 20 0,0
    add_ids old.csv new.csv
    local score
    for score in false_positive_rate:1 recall:2 accuracy:1,2 r2:1,2; do
        compare_score "${score%:*}" --pair-by id
        assert_json "[.checks[0].examples[].id] | join(\",\") == \"${score#*:}\""
    done
    assert_json '.checks[0].examples[0].text == "labelled 0, predicted 0 and now 1"'
    compare_score recall --pair-by id
    assert_output "labelled '1', predicted '1' and now '0'"
    echo 'rules: [{column: p, not_contains: secret}]' >>policy.yaml
    gate_json -p policy.yaml old.csv new.csv --pair-by id
    refute_output labelled
}

@test "a score that does not exist gets the list of scores, and no lookalike" {
    tally new.csv y,p 5 1,1
    local score
    for score in pr_auc mape; do
        check_score "$score, min: 0"
        assert_refused "accuracy, precision, recall, f1, auc, brier, ece, mae, rmse"
        refute_output "did you mean"
    done
}

@test "predictions that cannot match the labels are refused" {
    tally new.csv y,p 5 cat,1 5 dog,0
    check_score 'accuracy, min: 0'
    assert_refused policy.yaml:2 "no value of 'p'"
    tally new.csv y,p 5 cat,0.9 5 dog,0.2
    check_score 'f1, min: 0'
    assert_refused "say of which class with 'positive'" 'cat, dog'
    check_score 'f1, min: 0, positive: cats'
    assert_refused "did you mean 'cat'?"
    check_score 'f1, min: 1, positive: cat'
    assert_status 0
    tally new.csv y,p 1 1,0.5 1 0,-2.5
    check_score 'f1, min: 0'
    assert_refused new.csv:3 "'-2.5' in 'p' is no probability"
    check_score 'brier, max: 1'
    assert_refused new.csv:3 'no probability'
    check_score 'auc, min: 100%'
    assert_status 0
}

@test "a column that the candidate lost fails, and one that no side has is an error" {
    tally old.csv y,p 5 1,1 5 0,0
    tally new.csv y,q 5 1,1 5 0,0
    compare_score f1
    assert_status 1
    assert_output "the candidate has no column 'p'"
    check_score 'f1, min: 0'
    assert_refused "needs the column 'p', which new.csv lacks"
}

@test "a setting that a score cannot follow is refused" {
    tally new.csv y,p 5 1,1 5 0,0
    check_score 'f1, min: 0, stat: median'
    assert_refused "'stat: auto'"
    check_score 'f1, min: 0' --test t
    assert_refused --test "'test: auto'"
}

@test "similarity is the mean overlap with the golden answer" {
    tally new.csv y,p 1 'a b c d,d c b a' 1 'a b c d,a b'
    check_score 'similarity, min: 0'
    assert_json '.checks[0].candidate.value | near((1 + 4 / 6) / 2; 1e-12)'
    check_score 'similarity, min: 0, overlap: rouge_l'
    assert_json '.checks[0].candidate.value | near((2 / 8 + 4 / 6) / 2; 1e-12)'
}

@test "categories gives the share of rows that moved, and names the class that moved most" {
    tally old.csv c 500 ok 300 retry 200 reject
    tally new.csv c 400 ok 250 retry 350 reject
    metric 'score: categories, column: c'
    gate_json -p policy.yaml old.csv new.csv
    assert_status 1
    assert_json '.checks[0].change | (.relative | not) and (.estimate | near(0.15; 1e-12))'
    assert_output "'reject' moved most, from 20% to 35%"
    gate -p policy.yaml old.csv new.csv --fail 40%
    assert_status 0
    gate -p policy.yaml old.csv new.csv --max 0.1
    assert_refused "takes no 'max'"
}

@test "many rare categories look shifted by chance, and raise no alarm" {
    seq 1 200 | awk 'BEGIN { print "c" } { print "x" $1 }' >old.csv
    seq 101 300 | awk 'BEGIN { print "c" } { print "x" $1 }' >new.csv
    metric 'score: categories, column: c'
    gate_json -p policy.yaml old.csv new.csv
    assert_status 0
    assert_json '.checks[0] | .status == "unsure" and (.change.estimate | near(0.5; 1e-9))'
}
