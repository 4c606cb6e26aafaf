/* Inspect's JSON log: a sample for each id and epoch. Each scorer is a metric, or each key of one
 * whose value is a dictionary. */
#include "formats/common/tool.h"

/* Correct, partly correct, incorrect and no answer, as Inspect's own metrics count them. */
static const struct {
    const char *letter;
    double score;
} grades[] = {{"C", 1}, {"P", 0.5}, {"I", 0}, {"N", 0}};

struct inspect_log {
    struct reading *reading;
    struct dictionary metrics;
};

static bool detect(const struct reading *reading)
{
    return tool_text(reading->document, "status") && tool_text(reading->document, "eval.task");
}

static double grade_of(const json_t *value)
{
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(grades); i++)
        if (strcmp(json_string_value(value), grades[i].letter) == 0)
            return grades[i].score;
    return NAN;
}

/* A log does not give directions, but a scorer that is summed up as an accuracy has one. */
static bool measures_accuracy(const json_t *document, const char *scorer)
{
    static const char *const built_in[] = {"f1", "exact"};
    const json_t *scores = json_at(document, "results.scores");
    for (size_t i = 0; i < json_array_size(scores); i++) {
        const json_t *score = json_array_get(scores, i);
        const char *name = tool_text(score, "name");
        if (name && strcmp(name, scorer) == 0 && json_at(score, "metrics.accuracy"))
            return true;
    }
    return span_among(span_of(scorer), built_in, COUNT_OF(built_in));
}

/* `source` is the scorer, or the key in a scorer's dictionary. */
struct sample_score {
    const char *name, *source;
    const json_t *value;
};

static void declare_score(struct inspect_log *log, struct sample_score score)
{
    size_t count = log->metrics.count;
    bool graded = !isnan(grade_of(score.value));
    if (dictionary_add(&log->metrics, score.name, strlen(score.name)) < count && !graded)
        return;
    bool rises = graded || measures_accuracy(log->reading->document, score.source);
    tool_declare(log->reading->builder, score.name, NULL, rises ? BETTER_HIGHER : BETTER_SAME);
}

/* Inspect counts a value that it cannot read as 0, which would hide a broken scorer. */
static void put_score(struct inspect_log *log, struct sample_score score)
{
    double grade = grade_of(score.value);
    double number = isnan(grade) ? json_to_number(score.value) : grade;
    struct field *field = builder_field(log->reading->builder, span_of(score.name));
    field_put_number(field, number);
    if (isnan(number) && field->wanted && !json_is_null(score.value))
        builder_note(
            log->reading->builder,
            "%s has values other than numbers, C, P, I, N, yes and no, which count as missing",
            cell_excerpt(span_of(field->name)).text);
}

static void visit_scores(struct inspect_log *log, const json_t *sample,
                         void (*visit)(struct inspect_log *log, struct sample_score score))
{
    const char *scorer, *key;
    json_t *entry, *member;
    json_object_foreach(json_at(sample, "scores"), scorer, entry) {
        json_t *value = json_at(entry, "value");
        if (!json_is_object(value))
            visit(log, (struct sample_score){scorer, scorer, value});
        json_object_foreach(value, key, member) {
            const char *name = arena_printf(log->reading->arena, "%s.%s", scorer, key);
            visit(log, (struct sample_score){name, key, member});
        }
    }
}

static void put_columns(struct table_builder *builder, const json_t *document, const json_t *sample)
{
    static const char *const columns[] = {"id", "epoch", "target", "metadata", "output.completion"};
    static const char *const times[] = {"total_time", "working_time"};
    builder_put_string(builder, "task", tool_text(document, "eval.task"));
    builder_put_string(builder, "model", tool_text(document, "eval.model"));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        json_flatten(builder, columns[i], json_at(sample, columns[i]));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct metric_form form = {
            .name = times[i], .unit = "s", .better = BETTER_LOWER, .on_request = true};
        if (json_at(sample, form.name))
            tool_put(builder_metric(builder, &form), json_at(sample, form.name));
    }
}

/* A sample that ended in an error has no scores, so each starts as missing. */
static bool read_samples(struct inspect_log *log, const json_t *samples)
{
    struct reading *reading = log->reading;
    for (size_t i = 0; i < json_array_size(samples); i++)
        visit_scores(log, json_array_get(samples, i), declare_score);
    if (!log->metrics.count)
        return reading_fail(reading, 0,
                            "no sample has a score; see whether they ended in errors, or score "
                            "them with `inspect score`");
    for (size_t i = 0; i < json_array_size(samples); i++) {
        put_columns(reading->builder, reading->document, json_array_get(samples, i));
        for (size_t j = 0; j < log->metrics.count; j++)
            field_put_missing(
                builder_field(reading->builder, span_of(log->metrics.entries[j].text)));
        visit_scores(log, json_array_get(samples, i), put_score);
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

static bool check_complete(struct reading *reading)
{
    const char *status = tool_text(reading->document, "status");
    if (!detect(reading))
        return reading_fail(reading, 0,
                            "Inspect writes 'status' and 'eval', and this file lacks them; check "
                            "--input-format");
    if (strcmp(status, "success") != 0)
        return reading_fail(reading, 0,
                            "the evaluation did not finish (its status is '%s'); finish it with "
                            "`inspect eval-retry`, and gate the new log",
                            cell_excerpt(span_of(status)).text);
    if (!json_array_size(json_at(reading->document, "samples")))
        return reading_fail(reading, 0,
                            "the log has no samples; run inspect eval without --no-log-samples");
    return true;
}

static bool read_inspect(struct reading *reading)
{
    struct inspect_log log = {.reading = reading};
    builder_slice_by(reading->builder, "task");
    builder_pair_by(reading->builder, "task");
    builder_pair_by(reading->builder, "id");
    builder_sparse(reading->builder);
    bool sound = reading_document(reading) && check_complete(reading) &&
                 read_samples(&log, json_at(reading->document, "samples"));
    dictionary_release(&log.metrics);
    return sound;
}

const struct format inspect_format = {.name = "inspect",
                                      .sitting = SITTING_OF_TIMES,
                                      .detect = detect,
                                      .read = read_inspect,
                                      .reconcile = sides_drop_single_slices};
