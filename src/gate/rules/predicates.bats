#!/usr/bin/env bats

load testing

@test "a column alone must be present in every row, unless it is optional" {
    rows a.jsonl '{"x": 1}' '{"x": null}' '{"y": 1}' '{"x": ""}' '{"x": 0}'
    check_rule a.jsonl '{column: x}'
    assert_broken_lines 2 3 4
    assert_json '.checks[0] | .layer == "schema" and .kind == "rule" and .name == "x: present"'
    check_rule a.jsonl '{column: x, optional: true, min: 0}'
    assert_status 0
    assert_output "3 with no value"
}

@test "types are those of JSON" {
    rows a.jsonl '{"x": 1}' '{"x": 1.5}' '{"x": "2"}' '{"x": true}' '{"x": [1]}'
    check_rule a.jsonl '{column: x, type: number}'
    assert_broken_lines 3 4 5
    check_rule a.jsonl '{column: x, type: integer}'
    assert_broken_lines 2 3 4 5
    check_rule a.jsonl '{column: x, type: string}'
    assert_broken_lines 1 2 4 5
    check_rule a.jsonl '{column: x, type: boolean}'
    assert_broken_lines 1 2 3 5
}

@test "type json takes standard JSON and nothing near it" {
    # shellcheck disable=SC2016 # The backticks are a code fence.
    rows a.jsonl '{"x": "{\"a\": [1, 2]}"}' '{"x": "{\"a\": 1,}"}' '{"x": "```json\n{}\n```"}' \
        '{"x": "{\"a\": NaN}"}' '{"x": "{} and more"}' '{"x": {"a": 1}}' \
        '{"x": "[123456789012345678901234567890]"}'
    check_rule a.jsonl '{column: x, type: json}'
    assert_broken_lines 2 3 4 5
}

@test "min and max include their bounds, and text is not within them" {
    rows a.csv id,x 1,0 2,1 3,-0.001 4,1.001 5,high 6,inf
    check_rule a.csv '{column: x, min: 0, max: 1}'
    assert_broken_lines 4 5 6 7
    assert_output "'high' is not a number" '"layer": "invariant"'
}

@test "a rule of both layers says which one broke" {
    rows a.csv id,x 1,0.5 2,7
    check_rule a.csv '{column: x, type: number, max: 1}'
    assert_json '.checks[0].layer == "invariant"'
    rows a.csv id,x 1,0.5 2,7 3,high
    check_rule a.csv '{column: x, type: number, max: 1}'
    assert_json '.checks[0].layer == "schema"'
    assert_output "(max: 1, type: 1)"
}

@test "a percentage against a scale of 0 to 100 is refused" {
    rows a.csv id,x 1,50 2,97
    check_rule a.csv '{column: x, min: 95%}'
    assert_refused "a.csv:2" "without the % sign"
    rows a.csv id,x a,50% b,97% c,120%
    check_rule a.csv '{column: x, min: 95%}'
    assert_broken_lines 2
}

@test "numbers in mixed units are refused, not compared bare" {
    rows a.csv id,x '1,700 ms' '2,1.2 s'
    check_rule a.csv '{column: x, max: 800}'
    assert_refused "a.csv:3" "different units"
}

@test "listed values match numbers and booleans by value, and text as written" {
    rows a.csv id,x 1,ok 2,OK 3,1.0 4,TRUE 5,2.50 6,2.5
    check_rule a.csv "{column: x, one_of: [ok, 1, '2.5']}"
    assert_broken_lines 3 6
    check_rule a.csv '{column: x, none_of: [OK, 2.5]}'
    assert_broken_lines 3 6 7
}

@test "a listed value is found wherever it stands in a long list, however it is spelt" {
    local others
    others=$(seq -f 'code%g,' 300 | tr -d '\n')
    rows a.jsonl '{"x": 2.50}' '{"x": -0.0}' '{"x": true}' '{"x": [1,2]}' '{"x": "code7"}' \
        '{"x": "y", "y": "y"}' '{"x": "code0"}' '{"x": 3}' '{"x": ["z", 2.5]}'
    check_rule a.jsonl "{column: x, one_of: [2.5, 0, True, '[1, 2]', {column: y}, $others last]}"
    assert_broken_lines 7 8 9
    check_rule a.jsonl "{column: x, none_of: [2.5, 0, '[1, 2]', $others last]}"
    assert_broken_lines 1 2 4 5 9
}

@test "NA is a value to a rule that names it" {
    rows a.csv id,x 1,EU 2,NA 3,
    check_rule a.csv '{column: x, one_of: [EU, NA]}'
    assert_broken_lines 4
    check_rule a.csv '{column: x, optional: true, none_of: [NA]}'
    assert_broken_lines 3
}

@test "lengths count characters, or an array's items" {
    rows a.jsonl '{"x": "été"}' '{"x": "four"}' '{"x": "a"}' '{"x": ["long text", "more"]}' '{"x": []}'
    check_rule a.jsonl '{column: x, min_length: 2, max_length: 3}'
    assert_broken_lines 2 3 5
}

@test "contains needs every text, and not_contains bans each" {
    rows a.csv id,x '1,red fox' '2,red hen' '3,Red fox'
    check_rule a.csv '{column: x, contains: [red, fox]}'
    assert_broken_lines 3 4
    check_rule a.csv '{column: x, not_contains: [hen, Red]}'
    assert_broken_lines 3 4
}

@test "patterns know UTF-8, and a dollar does not pass over a final newline" {
    rows a.jsonl '{"x": "ÉTÉ"}' '{"x": "été\n"}' '{"x": "ete"}'
    check_rule a.jsonl "{column: x, matches: '(?i)^é\\wé\$'}"
    assert_broken_lines 2 3
}

@test "a byte that is not UTF-8, or a NUL, hides nothing from a pattern" {
    printf 'id,x\n1,caf\351 guaranteed\n2,fine\n' >a.csv
    check_rule a.csv '{column: x, not_matches: guaranteed}'
    assert_broken_lines 2
    rows a.jsonl '{"x": "a\u0000 guaranteed"}' '{"x": "fine"}'
    check_rule a.jsonl '{column: x, not_contains: guaranteed}'
    assert_broken_lines 1
}

@test "a pattern that reaches the match limit gives no verdict" {
    rows a.csv id,x "1,$(printf 'a%.0s' {1..60})!b"
    check_rule a.csv "{column: x, not_matches: '^(a|aa)+b', mostly: 1%}"
    assert_refused "a.csv:2" "policy.yaml:2" "match limit"
}

@test "a repeated group can run over a long text" {
    rows a.csv id,x "1,$(head -c 200000 /dev/zero | tr '\0' a)"
    check_rule a.csv "{column: x, matches: '^(a|bc)+\$'}"
    assert_status 0
}

@test "sums_to adds columns, or the numbers of an array or object" {
    rows a.csv a,b,c 0.1,0.2,0.7 0.333333,0.333333,0.333333 0.5,0.4,0.09 0.5,x,0.5
    check_rule a.csv '{column: [a, b, c], sums_to: 1}'
    assert_broken_lines 4 5
    assert_output "sums to 0.99, not 1" "b: 'x' is not a number"
    check_rule a.csv '{column: [a, b, c], sums_to: 1, within: 0.01}'
    assert_broken_lines 5
    rows a.jsonl '{"p": [0.5, 0.5]}' '{"p": {"cat": 0.9, "dog": 0.2}}' '{"p": [1, null]}'
    check_rule a.jsonl '{column: p, sums_to: 1}'
    assert_broken_lines 2 3
}

@test "large counts must add up exactly" {
    rows a.csv a,b,total 4000000,6000000,10000000 4000000,6000001,10000000
    check_rule a.csv '{column: [a, b], sums_to: {column: total}}'
    assert_broken_lines 3
}

@test "equals is exact unless within says otherwise" {
    rows a.csv x,y 1.1,1.0 1.0,1 1.11,1 9007199254740993,9007199254740992 cat,cat cat,
    check_rule a.csv '{column: x, equals: {column: y}}'
    assert_broken_lines 2 4 5 7
    check_rule a.csv '{column: x, equals: {column: y}, within: 0.1}'
    assert_broken_lines 4 7
    check_rule a.csv '{column: x, equals: {column: y}, within: 12%}'
    assert_broken_lines 7
}

@test "equals compares arrays and objects by structure" {
    rows a.jsonl '{"x": {"a": 1, "b": [2.0]}, "y": {"b": [2.001], "a": 1}}' \
        '{"x": [1, 2], "y": [1, 2, 3]}' '{"x": ["a"], "y": ["b"]}' '{"x": [1], "y": [1.1]}'
    check_rule a.jsonl '{column: x, equals: {column: y}, within: 0.01}'
    assert_broken_lines 2 3 4
}

@test "optional columns that must be equal are missing together" {
    rows a.csv id,x,y 1,, 2,,5 3,5,
    check_rule a.csv '{column: x, optional: true, equals: {column: y}}'
    assert_broken_lines 3 4
}

@test "another column can be the bound" {
    rows a.csv risk,risk_with_more_debt 0.2,0.3 0.5,0.5 0.5,0.495 0.5,0.4
    check_rule a.csv '{column: risk_with_more_debt, min: {column: risk}, within: 0.01}'
    assert_broken_lines 5
}

@test "similar_to measures by token F1, or by ROUGE-L" {
    rows a.csv x,y 'Dog bites man,man bites dog.' 'a b c d,a b x y'
    check_rule a.csv '{column: x, similar_to: {column: y}, at_least: 0.5}'
    assert_status 0
    check_rule a.csv '{column: x, similar_to: {column: y}, at_least: 0.5, overlap: rouge_l}'
    assert_broken_lines 2
    assert_output "similarity 0.333"
}

@test "unique takes its columns together, and within the groups of by" {
    rows a.csv a,b 1,23 12,3 1,4 1,23
    check_rule a.csv '{column: [a, b], unique: true}'
    assert_broken_lines 5
    assert_output "also on line 2"
    check_rule a.csv '{column: a, unique: true, by: b}'
    assert_broken_lines 5
}

@test "max_distinct counts the rows outside a group's commonest values, in any order" {
    rows a.csv id,x 1,no 1,yes 1,yes 1,yes 2,no 2,no
    check_rule a.csv '{column: x, max_distinct: 1, by: id}'
    assert_json '.checks[0].violations == 1' '.checks[0].examples[0].id == "1"'
    rows a.csv id,x 1,yes 2,no 1,yes 1,yes 2,no 1,no
    check_rule a.csv '{column: x, max_distinct: 1, by: id}'
    assert_broken_lines 7
    check_rule a.csv '{column: x, max_distinct: 2}'
    assert_status 0
}

@test "a rule or a score that could never fail is refused" {
    rows a.csv x,y a,b
    check_rule a.csv '{column: x, equals: {column: X}}'
    assert_refused "compares 'X' with itself"
    check_rule a.csv '{column: x, not_matches: /a/i}'
    assert_refused "no slashes" "(?i)word"
    check_rule a.csv $'column: x\n    none_of: a, b'
    assert_refused "put a list in [brackets]"
    echo 'metrics: {m: {score: f1, label: x, prediction: x, min: 0.9}}' >policy.yaml
    gate check -p policy.yaml a.csv
    assert_refused "are both 'x'"
}

@test "a path is a pattern, and a quoted comma part of a value" {
    rows a.csv x,y /tmp/a,1 '"a, b",2' c,3
    check_rule a.csv '{column: x, not_matches: /tmp/, none_of: "a, b"}'
    assert_broken_lines 2 3
}

@test "banned text is found after a line break, or with its quotes, inside an array" {
    rows a.jsonl '{"x": ["so\nguaranteed"]}' '{"x": ["say \"no\""]}' '{"x": ["C:\\nguaranteed"]}'
    check_rule a.jsonl "{column: x, not_matches: '\\bguaranteed', not_contains: 'say \"no'}"
    assert_broken_lines 1 2
}

@test "none_of looks at the items of an array" {
    rows a.jsonl '{"x": ["a", "unknown"]}' '{"x": ["unknowns", 4]}' '{"x": [3.0]}'
    check_rule a.jsonl '{column: x, none_of: [unknown, 3]}'
    assert_broken_lines 1 3
}

@test "a word for false is no number to a bound outside 0 to 1" {
    rows a.jsonl '{"x": 12}' '{"x": "fail"}' '{"x": false}'
    check_rule a.jsonl '{column: x, max: 500}'
    assert_broken_lines 2 3
    assert_output "'fail' is not a number"
    rows a.csv x,y yes,no no,no no,yes
    check_rule a.csv '{column: x, min: {column: y}}'
    assert_broken_lines 4
}

@test "an object's other keys, and a key that a ban on its object finds, are not quoted" {
    rows a.jsonl '{"m": {"api_key": "hunter2"}, "a": {"b": "sk-1234"}, "n": [{"k": "hunter2"}]}' '{}'
    check_rule a.jsonl '{column: m, type: string}' '{column: n, type: string}' \
        '{column: a, not_contains: sk-}' '{column: a.b, max_length: 2}'
    assert_json '.checks | map(.status) == ["fail", "fail", "fail", "fail"]'
    refute_output hunter2 sk-1234
}

@test "a length may be held to another column's length, or to the number in it" {
    rows lengths.jsonl '{"summary": "short", "source": "a much longer text", "room": 4}' \
        '{"summary": "not so short", "source": "yes", "room": 12}'
    check_rule lengths.jsonl '{column: summary, max_length: {column: source}}'
    assert_json '.checks[0] | [.examples[].line] == [2]'
    check_rule lengths.jsonl '{column: summary, min_length: {column: source}}'
    assert_json '.checks[0] | [.examples[].line] == [1]'
    check_rule lengths.jsonl '{column: summary, max_length: {column: room}}'
    assert_json '.checks[0] | [.examples[].line] == [1]'
}
