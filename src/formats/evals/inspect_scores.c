#include "formats/evals/inspect_scores.h"

#include "formats/evals/corpus_scores.h"
#include "formats/evals/inspect_reducers.h"

/* Correct, partly correct, incorrect and no answer, as Inspect's own metrics count them. */
static const struct {
    const char *letter;
    double score;
} grades[] = {{"C", 1}, {"P", 0.5}, {"I", 0}, {"N", 0}};

struct log_metric {
    const char *name, *scorer;
    const char *key; /* in the scorer's dictionary, or NULL */
    bool graded, has_numbers;
    bool is_loss; /* a negative log-likelihood for each token */
    enum better better;
    json_t *epochs;  /* by sample: its numbers */
    json_t *reduced; /* by reducer and sample: a number, or null */
};

struct log_scores {
    struct reading *reading;
    struct dictionary names; /* a metric's code is its index */
    struct log_metric *metrics;
    size_t count;
    struct names reducers;
};

static double grade_of(const struct json *value)
{
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(grades); i++)
        if (strcmp(json_text(value), grades[i].letter) == 0)
            return grades[i].score;
    return NAN;
}

/* Inspect counts a value that it cannot read as 0, which would hide a broken scorer. */
static double number_of(const struct json *value)
{
    double grade = grade_of(value);
    return isnan(grade) ? json_to_number(value) : grade;
}

/* `score` is an object with a `value`. */
static const struct json *value_of(const struct log_metric *metric, const struct json *score)
{
    const struct json *value = json_member(score, "value");
    return metric->key ? json_member(value, metric->key) : value;
}

/* A sample that someone has marked as invalid has none. */
static const struct json *scores_of(const struct json *sample)
{
    return json_is_object(json_at(sample, "invalidation")) ? NULL : json_at(sample, "scores");
}

static struct log_metric *find_metric(struct log_scores *log, const char *scorer, const char *key)
{
    struct buffer name = {0};
    buffer_printf(&name, "%s%s%s", scorer, key ? "." : "", key ? key : "");
    uint32_t code = dictionary_add(&log->names, buffer_string(&name), name.length);
    buffer_release(&name);
    if (code == log->count)
        *ARRAY_APPEND(log->metrics, log->count) =
            (struct log_metric){log->names.entries[code].text, scorer, key, .epochs = json_object(),
                                .reduced = json_object()};
    return &log->metrics[code];
}

static void see_value(struct log_metric *metric, const struct json *sample,
                      const struct json *value)
{
    double number = number_of(value);
    metric->graded |= !isnan(grade_of(value));
    if (!isfinite(number))
        return;
    metric->has_numbers = true;
    struct fingerprint_text id = tool_fingerprint(json_at(sample, "id"));
    if (!json_object_get(metric->epochs, id.text))
        json_object_set_new(metric->epochs, id.text, json_array());
    json_array_append_new(json_object_get(metric->epochs, id.text), json_real(number));
}

/* A null value means unscored, also where the scorer's other values are dictionaries. */
static void see_sample(struct log_scores *log, const struct json *sample)
{
    const char *scorer, *key;
    const struct json *score, *member;
    JSON_EACH_MEMBER(scores_of(sample), scorer, score) {
        const struct json *value = json_at(score, "value");
        if (value && !json_is_object(value) && !json_is_null(value))
            see_value(find_metric(log, scorer, NULL), sample, value);
        JSON_EACH_MEMBER(value, key, member) {
            see_value(find_metric(log, scorer, key), sample, member);
        }
    }
}

/* A scorer that the results list, but that scored nothing, is still a metric. */
static void add_silent_scorers(struct log_scores *log)
{
    struct names known = {0};
    for (size_t i = 0; i < log->count; i++)
        names_add(&known, log->metrics[i].scorer);
    const struct json *results = json_at(log->reading->document, "results.scores");
    for (size_t i = 0; i < json_item_count(results); i++) {
        const char *scorer = tool_text(json_item(results, i), "scorer");
        if (scorer && !names_contain(&known, scorer))
            find_metric(log, scorer, NULL);
    }
    names_release(&known);
}

/* Whether the log's results have this figure for the metric; with NULL, any. */
static bool is_summed_up(const struct log_scores *log, const struct log_metric *metric,
                         const char *figure)
{
    const struct json *results = json_at(log->reading->document, "results.scores");
    for (size_t i = 0; i < json_item_count(results); i++) {
        const struct json *result = json_item(results, i);
        const char *scorer = tool_text(result, "scorer");
        if (span_is(tool_span(result, "name"), metric->key ? metric->key : metric->scorer) &&
            (!scorer || strcmp(scorer, metric->scorer) == 0) &&
            (!figure || json_member(json_at(result, "metrics"), figure)))
            return true;
    }
    return false;
}

/* A log does not give directions, but the figures that sum a scorer up may imply one. */
static void find_direction(const struct log_scores *log, struct log_metric *metric)
{
    static const char *const built_in[] = {"f1", "exact"};
    struct span name = span_of(metric->key ? metric->key : metric->scorer);
    metric->is_loss = is_summed_up(log, metric, "perplexity_per_token") ||
                      is_summed_up(log, metric, "perplexity_per_seq");
    bool rises = metric->graded || is_summed_up(log, metric, "accuracy") ||
                 span_among(name, built_in, COUNT_OF(built_in));
    metric->better = metric->is_loss ? BETTER_LOWER : rises ? BETTER_HIGHER : BETTER_SAME;
}

static struct field *declare(const struct log_scores *log, const struct log_metric *metric,
                             const char *name)
{
    return runs_declare(log->reading, (struct metric_form){.name = name, .better = metric->better});
}

/* Text in a dictionary that the results do not sum up, such as a reason, is no lost score. */
static void describe(const struct log_scores *log, const struct log_metric *metric)
{
    struct table_builder *builder = log->reading->builder;
    if (!declare(log, metric, metric->name)->wanted)
        return;
    if (!metric->has_numbers && (!metric->key || is_summed_up(log, metric, NULL)))
        runs_omit_metric(log->reading, metric->name, "has no number or grade in some log");
    if (metric->is_loss)
        builder_note(builder,
                     "%s is a negative log-likelihood; for a limit on the perplexity itself, name "
                     "perplexity_per_token or perplexity_per_seq",
                     cell_excerpt(span_of(metric->name)).text);
}

static json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

/* The log's own reductions hold for any reducer and its options. A sole reducer may go unnamed. */
static json_t *reduce(const struct log_scores *log, const struct log_metric *metric,
                      const char *reducer)
{
    json_t *by_sample = json_object(), *epochs;
    const char *id;
    json_object_foreach(metric->epochs, id, epochs) {
        json_object_set_new(by_sample, id, number_or_null(reducers_apply(reducer, epochs)));
    }
    const struct json *reductions = reducers_reductions(log->reading->document);
    for (size_t i = 0; i < json_item_count(reductions); i++) {
        const struct json *reduction = json_item(reductions, i);
        const struct json *samples = json_at(reduction, "samples");
        const char *name = tool_text(reduction, "reducer");
        if (!span_is(tool_span(reduction, "scorer"), metric->scorer) ||
            (name ? strcmp(name, reducer) != 0 : log->reducers.count > 1))
            continue;
        for (size_t j = 0; j < json_item_count(samples); j++) {
            const struct json *sample = json_item(samples, j);
            json_object_set_new(by_sample, tool_fingerprint(json_at(sample, "sample_id")).text,
                                number_or_null(number_of(value_of(metric, sample))));
        }
    }
    return by_sample;
}

static void prepare(const struct log_scores *log, struct log_metric *metric)
{
    find_direction(log, metric);
    describe(log, metric);
    for (size_t i = 0; i < log->reducers.count; i++) {
        const char *reducer = log->reducers.items[i];
        if (strcmp(reducer, MEAN_REDUCER) == 0)
            continue;
        json_t *by_sample = reduce(log, metric, reducer), *value;
        const char *id;
        bool defined = !metric->has_numbers;
        json_object_foreach(by_sample, id, value) {
            defined |= json_is_number(value);
        }
        if (!defined)
            table_omit(builder_table(log->reading->builder), NULL,
                       "the log has no scores reduced by %s, so they are not gated; score it "
                       "again with `inspect score`",
                       cell_excerpt(span_of(reducer)).text);
        json_object_set_new(metric->reduced, reducer, by_sample);
    }
}

/* Each epoch that has a score gets its sample's reduced one, which their mean then is too. */
static void put_reduced(const struct log_scores *log, const struct log_metric *metric,
                        const struct json *sample, const struct field *field)
{
    struct buffer name = {0};
    for (size_t i = 0; i < log->reducers.count; i++) {
        json_t *by_sample = json_object_get(metric->reduced, log->reducers.items[i]);
        if (!by_sample)
            continue;
        const json_t *value =
            json_object_get(by_sample, tool_fingerprint(json_at(sample, "id")).text);
        double reduced =
            isnan(field->cell.number) || !json_is_number(value) ? NAN : json_number_value(value);
        buffer_truncate(&name, 0);
        buffer_printf(&name, "%s.%s", metric->name, log->reducers.items[i]);
        if (i)
            field_put_number(declare(log, metric, buffer_string(&name)), reduced);
        else
            reducers_put(log->reading->builder, field, reduced);
    }
    buffer_release(&name);
}

static void put_perplexity(const struct reading *reading, const char *name,
                           struct corpus_terms terms)
{
    struct metric_form form = {.name = name, .better = BETTER_LOWER, .on_request = true};
    corpus_put(reading, form, terms);
}

/* A sample that ended in an error has no scores, so its values are missing. */
static void put_score(const struct log_scores *log, const struct log_metric *metric,
                      const struct json *sample)
{
    struct table_builder *builder = log->reading->builder;
    const struct json *score = json_member(scores_of(sample), metric->scorer);
    const struct json *value = value_of(metric, score);
    struct field *field = builder_field(builder, span_of(metric->name));
    double number = number_of(value),
           tokens = json_to_number(json_at(score, "metadata.num_tokens"));
    field_put_number(field, number);
    if (isnan(number) && field->wanted && value && !json_is_null(value))
        builder_note(
            builder,
            "%s has values other than numbers, C, P, I, N, yes and no, which count as missing",
            cell_excerpt(span_of(field->name)).text);
    put_reduced(log, metric, sample, field);
    if (!metric->is_loss)
        return;
    put_perplexity(log->reading, "perplexity_per_seq", (struct corpus_terms){-number, 1});
    put_perplexity(log->reading, "perplexity_per_token",
                   (struct corpus_terms){-number * tokens, tokens});
}

static bool find_metrics(struct log_scores *log, const struct json *samples)
{
    for (size_t i = 0; i < json_item_count(samples); i++)
        see_sample(log, json_item(samples, i));
    if (!log->count)
        return reading_fail(log->reading, 0,
                            "no sample has a score; see whether they ended in errors, or score "
                            "them with `inspect score`");
    add_silent_scorers(log);
    for (size_t i = 0; i < log->count; i++)
        prepare(log, &log->metrics[i]);
    return true;
}

bool inspect_scores_read(struct reading *reading, const struct eval_run *run,
                         void (*put_columns)(const struct reading *reading,
                                             const struct eval_run *run, const struct json *sample))
{
    struct log_scores log = {.reading = reading, .reducers = reducers_list(reading->document)};
    struct table_builder *builder = reading->builder;
    const struct json *samples = json_at(reading->document, "samples");
    bool sound = find_metrics(&log, samples);
    for (size_t i = 0; sound && i < json_item_count(samples); i++) {
        put_columns(reading, run, json_item(samples, i));
        builder_put_string(builder, builder_keep_labels(builder, REDUCER_COLUMN),
                           log.reducers.items[0]);
        for (size_t j = 0; j < log.count; j++)
            put_score(&log, &log.metrics[j], json_item(samples, i));
        sound = builder_row(builder, 0);
    }
    for (size_t i = 0; i < log.count; i++) {
        json_decref(log.metrics[i].epochs);
        json_decref(log.metrics[i].reduced);
    }
    free(log.metrics);
    dictionary_release(&log.names);
    names_release(&log.reducers);
    return sound;
}
