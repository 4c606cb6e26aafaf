/* `metrics`, with their scores and gaps. */
#include "base/memory/dictionary.h"
#include "base/text/composed.h"
#include "policy/keys_private.h"
#include "policy/policy.h"

#define DEFAULT_CUTOFF 0.5

static const char *const score_words[] = {
    [SCORE_ACCURACY] = "accuracy",
    [SCORE_PRECISION] = "precision",
    [SCORE_RECALL] = "recall",
    [SCORE_F1] = "f1",
    [SCORE_AUC] = "auc",
    [SCORE_BRIER] = "brier",
    [SCORE_ECE] = "ece",
    [SCORE_MAE] = "mae",
    [SCORE_RMSE] = "rmse",
    [SCORE_SIMILARITY] = "similarity",
    [SCORE_CATEGORIES] = "categories",
    [SCORE_LOG_LOSS] = "log_loss",
    [SCORE_AVERAGE_PRECISION] = "average_precision",
    [SCORE_MCC] = "mcc",
    [SCORE_R2] = "r2",
    [SCORE_FALSE_POSITIVE_RATE] = "false_positive_rate",
};
static const char *const average_words[] = {[AVERAGE_BINARY] = "binary", [AVERAGE_MACRO] = "macro"};
const char *const overlap_words[] = {[OVERLAP_F1] = "f1", [OVERLAP_ROUGE_L] = "rouge_l"};

/* Sets of scores, with a bit for each kind. */
enum {
    OF_ONE_COLUMN = 1 << SCORE_NONE | 1 << SCORE_CATEGORIES,
    OF_CLASSES = 1 << SCORE_PRECISION | 1 << SCORE_RECALL | 1 << SCORE_F1,
    OF_DECISIONS =
        OF_CLASSES | 1 << SCORE_ACCURACY | 1 << SCORE_MCC | 1 << SCORE_FALSE_POSITIVE_RATE,
    OF_PROBABILITIES = 1 << SCORE_AUC | 1 << SCORE_BRIER | 1 << SCORE_ECE | 1 << SCORE_LOG_LOSS |
                       1 << SCORE_AVERAGE_PRECISION,
    OF_TWO_COLUMNS = OF_DECISIONS | OF_PROBABILITIES | 1 << SCORE_MAE | 1 << SCORE_RMSE |
                     1 << SCORE_R2 | 1 << SCORE_SIMILARITY,
};

static const struct {
    const char *key;
    unsigned scores;
} key_uses[] = {
    {"column", OF_ONE_COLUMN},
    {"label", OF_TWO_COLUMNS},
    {"prediction", OF_TWO_COLUMNS},
    {"positive", OF_DECISIONS | OF_PROBABILITIES},
    {"average", OF_CLASSES},
    {"cutoff", OF_DECISIONS},
    {"overlap", 1 << SCORE_SIMILARITY},
};

const char *score_name(enum score_kind kind)
{
    return score_words[kind];
}

enum better score_better(enum score_kind kind)
{
    const unsigned rising = OF_CLASSES | 1 << SCORE_ACCURACY | 1 << SCORE_MCC | 1 << SCORE_AUC |
                            1 << SCORE_AVERAGE_PRECISION | 1 << SCORE_R2 | 1 << SCORE_SIMILARITY;
    return rising >> kind & 1 ? BETTER_HIGHER : BETTER_LOWER;
}

static const struct policy_key gap_keys[] = {
    {"by", clause_text, KEY_MEMBER(struct gap, by)},
    {"limit", clause_amount, KEY_MEMBER(struct gap, limit)},
};

const struct section gap_section = {"in 'max_gap'", gap_keys, COUNT_OF(gap_keys), 0};

static bool read_gap(const struct clause *clause, void *target)
{
    const struct gap *gap = target;
    if (clause->node->kind != NODE_MAP)
        return clause_refuse(clause, "a column and an amount, as in {by: group, limit: 5pp}");
    if (!section_read(&gap_section, clause, target))
        return false;
    if (!gap->by || !gap->limit.text)
        return error_at(clause->error, gap->place,
                        "'max_gap' lacks '%s'; write it as {by: group, limit: 5pp}",
                        gap->by ? "limit" : "by");
    return true;
}

#define METRIC(member) KEY_MEMBER(struct metric, member)
#define SOURCE(member) .source = offsetof(struct metric, member)

/* A table's labels are composed. */
static bool clause_label(const struct clause *clause, void *target)
{
    const char **label = target;
    if (!clause_text(clause, label))
        return false;
    *label = text_composed_string(*label, clause->arena);
    return true;
}

static const struct policy_key metric_keys[] = {
    {"column", clause_text, METRIC(column)},
    {"slices", clause_slices, METRIC(slices)},
    {"score", clause_choice, METRIC(score.kind), KEY_WORDS(score_words), SOURCE(score.place)},
    {"label", clause_text, METRIC(score.label)},
    {"prediction", clause_text, METRIC(score.prediction)},
    {"positive", clause_label, METRIC(score.positive)},
    {"average", clause_choice, METRIC(score.average), KEY_WORDS(average_words)},
    {"cutoff", clause_share, METRIC(score.cutoff), SOURCE(score.cutoff_source)},
    {"overlap", clause_choice, METRIC(score.overlap), KEY_WORDS(overlap_words)},
    {"max_gap", read_gap, METRIC(gap), SOURCE(gap.place)},
};

const struct section metric_section = {"in a metric", metric_keys, COUNT_OF(metric_keys),
                                       offsetof(struct metric, settings)};

static bool check_key_uses(const struct clause *clause, enum score_kind kind)
{
    for (size_t i = 0; i < COUNT_OF(key_uses); i++) {
        const struct yaml_node *value = yaml_find(clause->node, key_uses[i].key);
        if (!value || key_uses[i].scores >> kind & 1)
            continue;
        if (kind == SCORE_NONE)
            return error_at(clause->error, value->place,
                            "'%s' means nothing without a 'score'; add one, or remove it",
                            key_uses[i].key);
        return error_at(clause->error, value->place, "'score: %s' does not use '%s'; remove it",
                        score_name(kind), key_uses[i].key);
    }
    return true;
}

static bool finish_score(const struct clause *clause, struct score *score)
{
    if (!check_key_uses(clause, score->kind))
        return false;
    if (OF_TWO_COLUMNS >> score->kind & 1 && (!score->label || !score->prediction))
        return error_at(clause->error, score->place, "'score: %s' needs %s",
                        score_name(score->kind),
                        score->label ? "'prediction', the column of the model's answers"
                                     : "'label', the column of the right answers");
    if (score->label && score->prediction && strcmp(score->label, score->prediction) == 0)
        return error_at(clause->error, score->place,
                        "'label' and 'prediction' are both '%.60s', so the score is always "
                        "perfect; name two columns",
                        score->label);
    if (score->positive && score->average == AVERAGE_MACRO)
        return error_at(clause->error, score->place,
                        "'average: macro' treats every class alike; remove it or 'positive'");
    if (score->positive)
        score->average = AVERAGE_BINARY;
    return true;
}

struct metric metric_plain(const char *name, struct place place)
{
    return (struct metric){
        .name = name, .column = name, .place = place, .score.cutoff = DEFAULT_CUTOFF};
}

bool metric_read(const struct clause *metrics, struct yaml_entry entry, struct metric *metric)
{
    const struct yaml_node *name = entry.key ? entry.key : entry.value;
    struct clause clause = {metrics->key, name, metrics->arena, metrics->error};
    if (name->kind != NODE_TEXT || !*name->text)
        return clause_refuse(&clause,
                             "a list of names, or a map of names to settings with no dashes");
    *metric = metric_plain(name->text, name->place);
    if (!entry.key || entry.value->kind == NODE_NULL)
        return true;
    const struct policy_key key = {.name = name->text};
    clause.key = &key;
    clause.node = entry.value;
    if (entry.value->kind == NODE_MAP)
        return section_read(&metric_section, &clause, metric) &&
               finish_score(&clause, &metric->score) &&
               settings_check(&metric->settings, clause.error);
    if (section_find(&metric_section, name->text))
        return error_at(clause.error, name->place,
                        "'%s' stands where a metric's name should; indent it under its metric",
                        name->text);
    return clause_refuse(&clause, "settings, as in {better: lower, fail: 5%}");
}

static bool check_distinct(const struct policy *policy, struct error *error)
{
    struct dictionary names = {0};
    bool distinct = true;
    for (size_t i = 0; distinct && i < policy->metric_count; i++) {
        const struct metric *metric = &policy->metrics[i];
        if (dictionary_add(&names, metric->name, strlen(metric->name)) != i)
            distinct = error_at(error, metric->place, "'metrics' names '%.60s' twice; keep one",
                                metric->name);
    }
    dictionary_release(&names);
    return distinct;
}

bool clause_metrics(const struct clause *clause, void *policy)
{
    struct policy *whole = policy;
    const struct yaml_node *node = clause->node;
    if (node->kind == NODE_NULL || (node->kind == NODE_TEXT && strchr(node->text, ':')))
        return clause_refuse(clause, "names, each indented on a line of its own");
    whole->metric_count = node->kind == NODE_TEXT ? 1 : node->count;
    whole->metrics = arena_array(clause->arena, whole->metric_count, sizeof *whole->metrics);
    for (size_t i = 0; i < whole->metric_count; i++) {
        struct yaml_entry entry =
            node->kind == NODE_TEXT ? (struct yaml_entry){NULL, node} : node->entries[i];
        if (!metric_read(clause, entry, &whole->metrics[i]))
            return false;
    }
    return check_distinct(whole, clause->error);
}
