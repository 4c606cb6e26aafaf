#include "formats/evals/lm_eval_scores.h"

#include "formats/evals/corpus_scores.h"

/* The harness's own metrics. A task may give one of these names another aggregation. */
static const struct known_metric {
    const char *name;
    enum better better;
    const char *aggregation; /* NULL if the name says enough */
} known_metrics[] = {
    {"acc", BETTER_HIGHER, NULL},
    {"acc_norm", BETTER_HIGHER, NULL},
    {"acc_mutual_info", BETTER_HIGHER, NULL},
    {"acc_bytes", BETTER_HIGHER, NULL},
    {"exact_match", BETTER_HIGHER, NULL},
    {"em", BETTER_HIGHER, NULL},
    {"math_verify", BETTER_HIGHER, NULL},
    {"prompt_level_strict_acc", BETTER_HIGHER, NULL},
    {"prompt_level_loose_acc", BETTER_HIGHER, NULL},
    {"inst_level_strict_acc", BETTER_HIGHER, NULL},
    {"inst_level_loose_acc", BETTER_HIGHER, NULL},
    {"f1", BETTER_HIGHER, "f1"},
    {"mcc", BETTER_HIGHER, "matthews_corrcoef"},
    {"brier_score", BETTER_LOWER, "brier_score"},
    {"perplexity", BETTER_LOWER, "perplexity"},
    {"word_perplexity", BETTER_LOWER, "weighted_perplexity"},
    {"byte_perplexity", BETTER_LOWER, "weighted_perplexity"},
    {"bits_per_byte", BETTER_LOWER, "bits_per_byte"},
};

struct logged_score {
    const struct reading *reading;
    const struct json *value;
    struct metric_form form;
    const char *aggregation; /* as the results name it, or else the harness's default; or NULL */
    bool is_standard;        /* a known metric, aggregated in its own way */
};

static const char *aggregation_of(struct task_metrics task, const char *name)
{
    for (size_t i = 0; i < json_item_count(task.list); i++)
        if (span_is(tool_span(json_item(task.list, i), "metric"), name))
            return tool_text(json_item(task.list, i), "aggregation");
    return NULL;
}

/* The results list pass@1 and its like under the name of the function that gives them. */
static void describe(struct logged_score *score, struct task_metrics task)
{
    const char *name = score->form.name;
    score->aggregation = aggregation_of(task, name);
    if (span_starts(span_of(name), "pass@") || span_starts(span_of(name), "pass_at_"))
        score->form.better = BETTER_HIGHER;
    for (size_t i = 0; i < COUNT_OF(known_metrics); i++) {
        const struct known_metric *known = &known_metrics[i];
        if (strcmp(known->name, name) != 0)
            continue;
        score->form.better = known->better;
        score->is_standard = !known->aggregation || !score->aggregation ||
                             strcmp(known->aggregation, score->aggregation) == 0;
    }
    const struct json *higher = json_member(task.directions, name);
    if (json_is_boolean(higher))
        score->form.better = json_is_true(higher) ? BETTER_HIGHER : BETTER_LOWER;
}

/* Under `perplexity` the harness logs a log-likelihood. A test of its logarithm is the stronger. */
static void put_perplexity(struct logged_score score)
{
    struct table_builder *builder = score.reading->builder;
    double likelihood = json_to_number(score.value);
    field_put_number(tool_declare(builder, "log_perplexity", NULL, BETTER_LOWER), -likelihood);
    score.form.better = BETTER_LOWER;
    score.form.on_request = true;
    corpus_put(score.reading, score.form, (struct corpus_terms){likelihood, 1});
}

static void put_plain(const struct logged_score *score)
{
    static const char *const means[] = {"mean", "nanmean"};
    struct field *field = runs_declare(score->reading, score->form);
    tool_put(field, score->value);
    if (field->wanted && score->aggregation &&
        !span_among(span_of(score->aggregation), means, COUNT_OF(means)))
        builder_note(score->reading->builder,
                     "%s is gated by its mean over documents, which a task sums up in its own way",
                     cell_excerpt(span_of(score->form.name)).text);
}

/* It is logged as the right class, and a probability for each class. NaN for anything else. */
static double brier_score(const struct json *pair)
{
    const struct json *chances = json_item(pair, 1);
    double right = json_to_number(json_item(pair, 0)), sum = 0;
    for (size_t i = 0; i < json_item_count(chances); i++)
        sum += pow(json_to_number(json_item(chances, i)) - ((double)i == right), 2);
    return right >= 0 && right < (double)json_item_count(chances) ? sum : NAN;
}

/* How many of a list of checks passed; NaN for any other value. */
static double count_true(const struct json *list)
{
    double count = json_item_count(list) ? 0 : NAN;
    for (size_t i = 0; i < json_item_count(list); i++) {
        const struct json *item = json_item(list, i);
        count += json_is_boolean(item) ? (double)json_is_true(item) : NAN;
    }
    return count;
}

/* False if the array is no score that is understood. */
static bool put_array(const struct logged_score *score)
{
    const struct reading *reading = score->reading;
    const char *name = score->form.name;
    const struct json *array = score->value;
    struct corpus_terms pair = {json_to_number(json_item(array, 0)),
                                json_to_number(json_item(array, 1))};
    struct corpus_terms checks = {count_true(array), (double)json_item_count(array)};
    bool names_classes = strcmp(name, "f1") == 0 || strcmp(name, "mcc") == 0;
    if (!isnan(checks.first) && !names_classes) {
        if (!corpus_put(reading, score->form, checks))
            field_put_number(runs_declare(reading, score->form), checks.first / checks.second);
        return true;
    }
    if (!score->is_standard || json_item_count(array) != 2)
        return false;
    if (strcmp(name, "brier_score") != 0)
        return corpus_put(reading, score->form, pair);
    field_put_number(runs_declare(reading, score->form), brier_score(array));
    return true;
}

/* The name may be another task's metric, whose column would refuse the array. */
static void pass_over(const struct logged_score *score)
{
    struct table_builder *builder = score->reading->builder;
    struct field *field = builder_field(builder, span_of(score->form.name));
    if (field->keep & KEEP_NUMBERS)
        field_put_number(field, table_not_applicable());
    runs_omit_metric(score->reading, score->form.name,
                     "has no score for each document of some task");
}

static void put_score(const struct reading *reading, struct task_metrics task, const char *name,
                      const struct json *value)
{
    struct logged_score score = {.reading = reading, .value = value, .form.name = name};
    describe(&score, task);
    if (json_cell(value).type == CELL_NESTED) {
        if (!put_array(&score))
            pass_over(&score);
    } else if (strcmp(name, "perplexity") == 0 && score.is_standard) {
        put_perplexity(score);
    } else {
        put_plain(&score);
    }
}

/* Logs from before the key `metrics` have their scores after all other keys. */
void lm_eval_put_scores(const struct reading *reading, struct task_metrics task,
                        const struct json *record)
{
    static const char *const other_keys[] = {
        "doc_id",         "doc",    "target",   "arguments",   "resps",
        "filtered_resps", "filter", "doc_hash", "prompt_hash", "target_hash"};
    const struct json *listed = json_member(record, "metrics");
    for (size_t i = 0; i < json_item_count(listed); i++) {
        const char *name = json_text(json_item(listed, i));
        if (name)
            put_score(reading, task, name, json_member(record, name));
    }
    const char *key;
    const struct json *value;
    JSON_EACH_MEMBER(listed ? NULL : record, key, value) {
        if (!json_is_string(value) && !span_among(span_of(key), other_keys, COUNT_OF(other_keys)))
            put_score(reading, task, key, value);
    }
}
