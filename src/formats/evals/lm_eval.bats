#!/usr/bin/env bats

load ../common/testing

# save_run DIRECTORY TASK FILTER: lm-eval's own layout, from the old fixture as a filter changes it.
save_run() {
    mkdir -p "$1"
    edit lm-eval/old.jsonl ".doc_hash += \"$2\" | $3" >"$1/samples_$2_2030-01-01T00-00-00.1.jsonl"
    echo '{"results": {}, "configs": {}, "n-shot": {}, "higher_is_better": {"sums": {"slips": false}}}' \
        >"$1/results_2030-01-01T00-00-00.1.json"
}

# save_day DIRECTORY FIXTURE DAY [FILTER]: a run of one task, whose results the filter changes.
save_day() {
    mkdir -p "$1"
    cp "$TOOLS/lm-eval/$2.jsonl" "$1/samples_sums_2030-01-$3T00-00-00.1.jsonl"
    jq -n "{model_name: \"m\", configs: {sums: {}}} | ${4:-.}" >"$1/results_2030-01-$3T00-00-00.1.json"
}

# scored METRIC EXPRESSION: prints the old fixture with only that metric.
scored() {
    edit lm-eval/old.jsonl ".metrics = [\"$1\"] | .[\"$1\"] = ($2)"
}

@test "lm-eval: documents are paired, and their fields are columns" {
    gate_pair lm-eval jsonl
    assert_status 1
    assert_change exact_match '.slice == {} and .pairing.matched == 20 and .better == "higher"' \
        '.baseline.mean == 0.9 and .candidate.mean == 0.3'
    gate_pair lm-eval jsonl --slice-by doc.level
    assert_slices doc.level '["0", "1"]'
}

@test "lm-eval: filters are never pooled" {
    edit lm-eval/old.jsonl '., (.filter = "strict" | .exact_match = 0)' >old.jsonl
    gate_json old.jsonl old.jsonl
    assert_change exact_match '.baseline.mean == {none: 0.9, strict: 0}[.slice.filter]'
}

@test "lm-eval: a document that changed is not paired with its old self" {
    edit lm-eval/old.jsonl 'if .doc_id == 3 then .doc_hash = "other" else . end' >new.jsonl
    gate_json "$TOOLS/lm-eval/old.jsonl" new.jsonl
    assert_status 3
    assert_change exact_match '.pairing.matched == 19'
}

@test "lm-eval: a directory has a slice for each task, and directions from its results" {
    save_run old sums '.metrics = ["slips"] | .slips = 0'
    save_run new sums '.metrics = ["slips"] | .slips = 1'
    save_run old word_problems .
    save_run new word_problems .
    gate_json old new
    assert_slices task '["sums", "word_problems"]'
    assert_change slips '.better == "lower" and .status == "fail"'
}

@test "lm-eval: log-likelihoods, lists and old logs become scores or are pointed out" {
    edit lm-eval/old.jsonl 'del(.metrics, .filter, .doc_hash) | .perplexity = -2
        | .word_perplexity = [-30, 10] | .bleu = ["a", "b"]
        | .inst_level_strict_acc = [true, false]' >old.jsonl
    gate_json old.jsonl old.jsonl
    assert_change log_perplexity '.baseline.mean == 2 and .better == "lower"'
    assert_change word_perplexity '.baseline.mean | near(3 | exp; 1e-12)'
    assert_change inst_level_strict_acc '.baseline.mean == 0.5'
    assert_status 3
    assert_output "bleu has no score"
    gate old.jsonl old.jsonl -m exact_match
    assert_status 0
}

@test "lm-eval: a perplexity is the harness's figure for the whole task" {
    scored perplexity '-2 - 2 * (.doc_id % 2)' >log.jsonl
    gate_json check log.jsonl -m perplexity --max 10
    assert_status 1
    assert_json '.checks[0].candidate.mean | near(3 | exp; 1e-12)'
    scored word_perplexity '[[-10, 10], [-90, 30]][.doc_id % 2]' >log.jsonl
    gate_json log.jsonl log.jsonl
    assert_change word_perplexity '.baseline.mean | near(2.5 | exp; 1e-12)'
    scored bits_per_byte '[[-10, 10], [-90, 30]][.doc_id % 2]' >log.jsonl
    gate_json log.jsonl log.jsonl
    assert_change bits_per_byte '.baseline.mean | near(2.5 / (2 | log); 1e-12)'
    scored inst_level_loose_acc '[[true], [false, false, false]][.doc_id % 2]' >log.jsonl
    gate_json log.jsonl log.jsonl
    assert_change inst_level_loose_acc '.baseline.mean | near(0.25; 1e-12)'
}

@test "lm-eval: mcc, f1 and brier_score come from the logged classes" {
    # 8 true and 4 false positives, 2 false and 6 true negatives.
    pairs='[[1, 1], [1, 1], [1, 1], [1, 1], [1, 0], [0, 1], [0, 1], [0, 0], [0, 0], [0, 0]][.doc_id % 10]'
    scored mcc "$pairs" >log.jsonl
    gate_json log.jsonl log.jsonl
    assert_change mcc '.baseline.mean | near((8 * 6 - 4 * 2) / (12 * 10 * 10 * 8 | sqrt); 1e-12)'
    scored f1 "$pairs" >log.jsonl
    gate_json log.jsonl log.jsonl
    assert_change f1 '.baseline.mean | near(16 / 22; 1e-12)'
    scored brier_score '[1, [0.25, 0.75]]' >log.jsonl
    gate_json log.jsonl log.jsonl
    assert_change brier_score '.baseline.mean == 0.125 and .better == "lower"'
}

@test "lm-eval: a score of the whole task is judged by its mean, and has no tail" {
    # One more wrong document of 400 moves the value of every other a little.
    for wrong in 40 41; do
        jq -cn "range(400) | {doc_id: ., doc: {}, filtered_resps: [], metrics: [\"f1\"],
            f1: [. % 2, if . < $wrong then 1 - . % 2 else . % 2 end]}" >$wrong.jsonl
    done
    for order in "40.jsonl 41.jsonl" "41.jsonl 40.jsonl"; do
        gate_json "${order% *}" "${order#* }" --fail 0%
        assert_status 0
        assert_change f1 '.stat == "mean"'
    done
}

@test "lm-eval: a task whose only metric is mcc is gated" {
    save_run old arc .
    save_run new arc .
    save_run old cola '.metrics = ["mcc"] | .mcc = [.doc_id % 2, .doc_id % 2]'
    save_run new cola '.metrics = ["mcc"] | .mcc = [.doc_id % 2, 1 - .doc_id % 2]'
    "$STOCHGATE" record old -o base.json
    for baseline in old base.json; do
        gate_json $baseline new
        assert_change mcc '.status == "fail"' '.baseline.mean | near(1; 1e-9)' \
            '.candidate.mean | near(-1; 1e-9)'
    done
}

@test "lm-eval: a task's own aggregation of pairs is not taken for the harness's" {
    save_day logs old 01 '.configs.sums.metric_list = [{metric: "f1", aggregation: "def macro"}]'
    edit lm-eval/old.jsonl '.metrics += ["f1"] | .f1 = [1, 1]' >logs/samples_sums_2030-01-01T00-00-00.1.jsonl
    gate logs logs
    assert_status 3
    assert_output "f1 has no score"
}

@test "lm-eval: a metric has no direction if tasks disagree on it, and pass@k rises" {
    save_run logs sums '.metrics = ["acc", "pass@1"] | .acc = 1 | .["pass@1"] = 1'
    save_run logs words '.metrics = ["acc"] | .acc = 1'
    echo '{"higher_is_better": {"sums": {"acc": false}}}' >logs/results_2030-01-01T00-00-00.1.json
    gate_json logs logs
    assert_change acc '.better == "same"'
    assert_change pass@1 '.better == "higher"'
}

@test "lm-eval: the results may have the name that --output_path gave" {
    for side in old new; do
        save_day $side $side 01 '.higher_is_better.sums.exact_match = false'
        mv $side/{results,my_run}_2030-01-01T00-00-00.1.json
    done
    gate_json old new
    assert_change exact_match '.status == "improved"'
}

@test "lm-eval: models and their settings are never pooled, and one against one is compared" {
    for setting in '.model_name = "n"' '.config.model_args = "dtype=half"' '.["n-shot"].sums = 5' \
        '.config.gen_kwargs = {temperature: 1}'; do
        save_day old/a old 01
        save_day old/b new 01 "$setting"
        save_day new/a new 02
        save_day new/b old 02 "$setting"
        gate_json old new
        assert_change exact_match '.status == if .slice.model == "m" then "fail" else "improved" end'
        gate_json old/a old/b
        assert_change exact_match '.slice == {} and .status == "fail"'
    done
}

@test "lm-eval: the newest run counts, beside those of other seeds" {
    save_day new old 01
    save_day new new 02
    gate_json "$TOOLS/lm-eval/old.jsonl" new
    assert_change exact_match '.candidate.mean == 0.3'
    save_day new old 03 '.config.random_seed = 7'
    gate_json "$TOOLS/lm-eval/old.jsonl" new
    assert_change exact_match '.candidate.rows == 40'
}

@test "lm-eval: samples that are stale, absent or cut short warn" {
    save_day old old 01 '.date = 1.5'
    save_day reused/first old 01 '.date = 1.5'
    save_day reused/second old 02 '.date = 2.5'
    save_day stale old 01
    save_day stale new 02
    rm stale/samples_*-02T*
    save_day absent old 01 '.configs.words = {}'
    save_day short old 01 '.["n-samples"].sums = {original: 30, effective: 30}'
    save_day nested old 01
    save_day nested/model new 02
    for new in reused stale absent short nested; do
        gate old $new
        assert_status 3
    done
    save_day limited old 01 '.["n-samples"].sums = {original: 30, effective: 20}'
    gate check limited -m exact_match --min 0.5
    assert_status 3
}

@test "lm-eval: a directory is not claimed for its names alone" {
    mkdir side
    printf '{"ms": %s}\n' 1 2 3 >side/samples_web_1.jsonl
    echo '[{"ms": 4}]' >side/results_1.json
    gate_json side side
    assert_change ms '.baseline.n == 4'
}

@test "lm-eval: a baseline of each document's own perplexity is compared with the like" {
    edit lm-eval/old.jsonl '.metrics += ["word_perplexity", "perplexity"] | .perplexity = -2
        | .word_perplexity = [[-10, 10], [-90, 30]][.doc_id % 2]' >new.jsonl
    gate_json "$TESTDATA/baselines/lm-eval.json" new.jsonl -m word_perplexity -m perplexity
    assert_status 0
    assert_change word_perplexity '.candidate.mean | near(((1 | exp) + (3 | exp)) / 2; 1e-12)'
    assert_change perplexity '.baseline.mean | near(2 | exp; 1e-12)'
}

@test "lm-eval: --slice-by does not pool models, though filters are kept apart too" {
    save_day old/a old 01
    save_day old/b new 01 '.model_name = "n"'
    save_day new/a new 02
    save_day new/b old 02 '.model_name = "n"'
    for file in {old,new}/*/samples*; do
        jq -c '., (.filter = "strict")' "$file" >both && mv both "$file"
    done
    gate_json old new --slice-by doc.level
    assert_json '[.checks[] | select(.status == "fail") | .slice.model] == ["m", "m"]'
}
