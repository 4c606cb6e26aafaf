#!/usr/bin/env bats

load testing

@test "mostly and max_violations hold at their very limit" {
    { echo x && repeated 19 good && echo bad; } >a.csv
    check_rule a.csv '{column: x, equals: good, mostly: 95%}' \
        '{column: x, equals: good, max_violations: 1}'
    assert_status 0
    assert_json '.checks[].violations == 1'
    echo bad >>a.csv
    check_rule a.csv '{column: x, equals: good, mostly: 95%}' \
        '{column: x, equals: good, max_violations: 1}'
    assert_json '.checks[].status == "fail"'
}

@test "severity warn exits 3" {
    rows a.csv id,x 1,5
    check_rule a.csv '{column: x, max: 1, severity: warn}'
    assert_status 3
}

@test "where picks rows by globs, lists and truth" {
    rows a.csv region,live,x eu-1,TRUE,5 eu-2,FALSE,5 us,TRUE,5 asia,TRUE,5
    check_rule a.csv '{column: x, max: 1, where: {region: [eu-*, us], live: true}}'
    assert_broken_lines 2 4
}

@test "a rule that meets no rows never passes" {
    rows a.csv region,x eu,0
    policy '{column: x, max: 1, where: {region: EU}}'
    gate check -p policy.yaml a.csv --missing-slice pass
    assert_status 3
    assert_output "met no rows"
    gate check -p policy.yaml a.csv --missing-slice fail
    assert_status 1
}

@test "a column that no side has is refused, wherever the rule names it" {
    rows a.csv region,score eu,0
    local rule
    for rule in '{column: scroe, optional: true, min: 0}' '{column: region, equals: {column: scroe}}' \
        '{column: region, where: {scroe: 0}}' '{column: region, max_distinct: 1, by: scroe}'; do
        check_rule a.csv "$rule"
        assert_refused "policy.yaml:2" "did you mean 'score'?"
    done
}

@test "a column that only the candidate lacks breaks the schema" {
    rows old.csv id,x 1,0
    rows new.csv id,y 1,0
    compare_rule '{column: x, min: 0}'
    assert_broken_lines 2
    assert_json '.checks[0].layer == "schema"'
}

@test "rules judge the candidate alone, and gate no metric by themselves" {
    rows old.csv id,x,time 1,9,1 2,9,1
    rows new.csv id,x,time 1,0,100 2,0,100
    compare_rule '{column: x, max: 1}'
    assert_status 0
    assert_json '.checks | length == 1'
}

@test "the first five rows are shown with file, line, id and seed, and all are counted" {
    seq 8 | sed 's/.*/{"id": "case-&", "seed": 1234567890123456789&, "x": 5}/' >a.jsonl
    check_rule a.jsonl '{name: small, column: x, max: 1}'
    assert_json '.checks[0] | .violations == 8 and (.examples | length) == 5' \
        '.checks[0].threshold.source == "policy.yaml:2"' \
        '.checks[0].examples[1] | [.file, .line, .id, .seed] == ["a.jsonl", 2, "case-2", "12345678901234567892"]'
}

@test "banned text is never shown, not even by another rule on its column" {
    rows a.csv id,x,api_key '1,my key is sk-hunter2,topsecret' '2,it is guaranteed,topsecret'
    check_rule a.csv "{column: x, not_matches: 'sk-\\w+'}" '{column: x, not_contains: guaranteed}' \
        '{column: x, max_length: 3}' '{column: x, equals: {column: api_key}}'
    assert_status 1
    assert_output "(withheld)"
    refute_output hunter2 guaranteed topsecret
}

@test "a value that redact matches is not shown, and a long one is cut" {
    rows a.csv id,x 'ann@example.com,token-123' "2,$(printf 'long%.0s' {1..50})end"
    policy '{column: x, max_length: 3}'
    echo "redact: ['token-\\d+', '@']" >>policy.yaml
    gate_json check -p policy.yaml a.csv
    assert_broken_lines 2 3
    assert_output "..."
    refute_output token-123 ann@ longend
}

@test "a baseline operand meets the row of the same id, in any order" {
    rows old.csv id,x a,1.0 b,2.0 c,3.0
    rows new.csv id,x c,3.0000000001 a,1 b,2.5
    compare_rule '{column: x, equals: {baseline: x}, within: 1e-9}'
    assert_broken_lines 4
    assert_output "2.5 differs from the baseline's 2.0"
    assert_json '.checks[0].examples[0].id == "b"'
}

@test "a baseline operand reads decimal commas and JSON alike" {
    rows old.csv 'id;x' 'a;1,250' 'b;0,5'
    rows new.csv '{"id": "a", "x": 1.25}' '{"id": "b", "x": 0.4}'
    compare_rule '{column: x, min: {baseline: x}}'
    assert_broken_lines 2
}

@test "repeats of an id meet in order, so a file equals itself" {
    rows old.csv id,x a,1 b,5 a,2 a,3
    rows new.csv id,x a,1 a,2 a,3 b,5 b,5
    compare_rule '{column: x, equals: {baseline: x}}'
    assert_status 0
    assert_output "in file order"
}

@test "lost ids warn, and new ones do not help a rule to hold" {
    rows old.csv id,x a,1 b,2
    rows new.csv id,x a,1
    compare_rule '{column: x, equals: {baseline: x}}'
    assert_status 3
    assert_output "lacks 1 of the baseline's ids"
    rows new.csv id,x a,1 b,9 c,1 d,1 e,1
    compare_rule '{column: x, equals: {baseline: x}, mostly: 75%}'
    assert_broken_lines 3
}

@test "a baseline operand with no id in common never passes" {
    rows old.csv id,x a,1
    rows new.csv id,x b,1
    compare_rule '{column: x, equals: {baseline: x}}' --missing-values pass
    assert_refused "no 'id' is on both sides"
    rows old.csv id,x a,1 c,0
    rows new.csv id,x b,1 c,0
    compare_rule '{column: x, equals: {baseline: x}, where: {x: 1}}' --missing-values pass
    assert_status 3
    assert_output "met no rows"
}

@test "a baseline operand needs a baseline, its column, and pairs" {
    rows old.csv id,x a,1
    rows new.csv id,x,y a,1,1
    check_rule new.csv '{column: x, equals: {baseline: x}}'
    assert_refused "policy.yaml:2" "needs a baseline"
    gate -p policy.yaml old.csv new.csv
    assert_refused "set 'pair_by'"
    compare_rule '{column: y, optional: true, min: {baseline: y}}'
    assert_refused "the baseline has no column 'y'"
}

@test "with both sides in one file, rules see the candidate's rows" {
    rows a.csv side,id,x old,a,9 new,a,1 old,b,1 new,b,2
    policy '{column: x, max: 5}' '{column: x, max: {baseline: x}}'
    gate_json -p policy.yaml --split-by side=old,new --pair-by id a.csv
    assert_broken_lines 5
    assert_json '.checks[1].status == "pass"'
}

@test "among many rules, each still sees just the rows that its where picks" {
    local many=() i
    for i in $(seq 30); do
        many+=("{name: r$i, column: x, max: 0, where: {route: r$i}}")
    done
    rows a.csv 'route,ok,reply,x' 'r1,yes,{},1' 'r12,no,{},1' 'r12,no,oops,1' 'other,yes,"{""s"": 1}",1' ',yes,{},1'
    check_rule a.csv "${many[@]}" '{name: all, column: x, max: 0}' \
        "{name: glob, column: x, max: 0, where: {route: 'r1*', ok: false}}" \
        '{name: reply, column: x, max: 0, where: {reply.s: 1}}'
    assert_equal "$(json '[.checks[] | select(.violations > 0) | "\(.name)=\(.violations)"] | sort | join(" ")')" \
        "all=5 glob=2 r12=2 r1=1 reply=2"
}
