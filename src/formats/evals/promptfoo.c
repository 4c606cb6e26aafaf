/* promptfoo's --output, as JSON or JSON Lines: a row for each test, prompt, provider and repeat. */
#include "formats/common/tool.h"

enum {
    FAILURE_REASON_ERROR = 2, /* rather than an assertion */
    LONGEST_LABEL = 60,       /* a prompt's label may be all of its text */
};

struct promptfoo_row {
    json_t *row;
    size_t order, line;
};

struct promptfoo_reader {
    struct reading *reading;
    struct promptfoo_row *results;
    size_t count;
};

static bool is_result(const json_t *row)
{
    return json_is_boolean(json_at(row, "success")) && json_is_object(json_at(row, "prompt")) &&
           (json_at(row, "vars") || json_at(row, "testCase"));
}

static const char *results_path(const json_t *document)
{
    return json_is_array(json_at(document, "results")) ? "results" : "results.results";
}

static bool detect(const struct reading *reading)
{
    const json_t *document = reading->document;
    return is_result(json_array_get(json_at(document, results_path(document)), 0)) ||
           (!reading->is_array && is_result(reading->first) && json_at(reading->first, "testIdx"));
}

static const char *provider_of(const json_t *row)
{
    const char *label = tool_text(row, "provider.label");
    return label ? label : tool_text(row, "provider.id");
}

static const char *prompt_of(const json_t *row, struct arena *arena)
{
    const char *path = tool_text(row, "prompt.label") ? "prompt.label" : "prompt.display";
    const char *label = tool_text(row, path);
    if (!label)
        return NULL;
    struct buffer prompt = {0};
    text_add_shortened(&prompt, label, strlen(label), LONGEST_LABEL);
    if (strcmp(buffer_string(&prompt), label) != 0)
        buffer_printf(&prompt, " #%.8s", tool_fingerprint(json_at(row, path)).text);
    return arena_take_buffer(arena, &prompt);
}

/* A row's id is random and its index changes with --repeat, so a test is known by its content. */
static struct fingerprint_text case_of(const json_t *row)
{
    const json_t *vars = json_at(row, "testCase.vars");
    vars = json_object_size(vars) ? vars : json_at(row, "vars");
    return tool_fingerprint(json_object_size(vars) ? vars : json_at(row, "testCase"));
}

/* Tells an error from a failed assertion, which fills `error` too. In versions without
 * `failureReason`, an error is the one that has no grade and no output. */
static bool is_error(const json_t *row)
{
    double reason = json_to_number(json_at(row, "failureReason"));
    if (reason > 0)
        return reason == FAILURE_REASON_ERROR;
    return tool_text(row, "error") && !json_is_object(json_at(row, "gradingResult")) &&
           !json_at(row, "response.output");
}

static void put_scores(struct reading *reading, const json_t *row)
{
    struct table_builder *builder = reading->builder;
    bool graded = !is_error(row);
    tool_put(tool_declare(builder, "success", NULL, BETTER_HIGHER),
             graded ? json_at(row, "success") : NULL);
    if (json_at(row, "score"))
        tool_put(tool_declare(builder, "score", NULL, BETTER_HIGHER),
                 graded ? json_at(row, "score") : NULL);
    const char *key;
    json_t *score;
    json_object_foreach(json_at(row, "namedScores"), key, score) {
        const char *name = arena_printf(reading->arena, "namedScores.%s", key);
        tool_put(tool_declare(builder, name, NULL, BETTER_HIGHER), graded ? score : NULL);
    }
}

static void put_costs(struct table_builder *builder, const json_t *row)
{
    struct metric_form form = {.name = "cost", .better = BETTER_LOWER, .on_request = true};
    if (json_at(row, form.name))
        builder_metric(builder, &form);
    form.name = "latencyMs";
    form.unit = "ms";
    if (!json_at(row, form.name))
        return;
    struct field *latency = builder_metric(builder, &form);
    bool cached = json_is_true(json_at(row, "response.cached"));
    if (cached || is_error(row))
        field_put_missing(latency);
    if (cached && latency->wanted)
        builder_note(builder, "cached replies have no latency; run promptfoo eval with --no-cache");
}

static bool read_result(struct reading *reading, const struct promptfoo_row *result)
{
    struct table_builder *builder = reading->builder;
    if (!is_result(result->row))
        return reading_fail(reading, result->line,
                            "result %zu lacks its 'success', 'prompt' or 'vars'; use the file as "
                            "promptfoo eval --output writes it",
                            result->order + 1);
    json_flatten(builder, "", result->row);
    builder_put_string(builder, "case", case_of(result->row).text);
    builder_put_string(builder, "provider", provider_of(result->row));
    builder_put_string(builder, "prompt", prompt_of(result->row, reading->arena));
    put_scores(reading, result->row);
    put_costs(builder, result->row);
    return builder_row(builder, result->line);
}

/* Rows are written as they finish. In the order of the configuration, the first is the baseline. */
static int compare_results(const void *left_item, const void *right_item)
{
    const struct promptfoo_row *left = left_item, *right = right_item;
    double first = json_number_value(json_object_get(left->row, "promptIdx"));
    double second = json_number_value(json_object_get(right->row, "promptIdx"));
    if (first != second)
        return first > second ? 1 : -1;
    return (left->order > right->order) - (left->order < right->order);
}

static bool has_several_providers(const struct promptfoo_reader *evaluation)
{
    const char *first = evaluation->count ? provider_of(evaluation->results->row) : NULL;
    for (size_t i = 1; first && i < evaluation->count; i++) {
        const char *other = provider_of(evaluation->results[i].row);
        if (other && strcmp(first, other) != 0)
            return true;
    }
    return false;
}

static bool read_results(struct promptfoo_reader *evaluation)
{
    struct table_builder *builder = evaluation->reading->builder;
    builder_default_split(builder, has_several_providers(evaluation) ? "provider" : "prompt");
    builder_slice_by(builder, "provider");
    builder_slice_by(builder, "prompt");
    builder_pair_by(builder, "case");
    builder_sparse(builder);
    if (evaluation->count)
        qsort(evaluation->results, evaluation->count, sizeof *evaluation->results, compare_results);
    for (size_t i = 0; i < evaluation->count; i++)
        if (!read_result(evaluation->reading, &evaluation->results[i]))
            return false;
    return true;
}

static bool take_row(void *context, json_t *row, size_t line)
{
    struct promptfoo_reader *evaluation = context;
    struct promptfoo_row result = {json_incref(row), evaluation->count, line};
    *ARRAY_APPEND(evaluation->results, evaluation->count) = result;
    return true;
}

static bool read_promptfoo(struct reading *reading)
{
    struct promptfoo_reader evaluation = {.reading = reading};
    bool has_lines = is_result(reading->first);
    const json_t *rows =
        has_lines ? NULL : tool_array(reading, results_path(reading->document), "promptfoo");
    for (size_t i = 0; i < json_array_size(rows); i++)
        take_row(&evaluation, json_array_get(rows, i), 0);
    bool sound = has_lines ? tool_each_record(reading, NULL, take_row, &evaluation) : rows != NULL;
    sound = sound && read_results(&evaluation);
    for (size_t i = 0; i < evaluation.count; i++)
        json_decref(evaluation.results[i].row);
    free(evaluation.results);
    return sound;
}

static bool reconcile(const struct sides *sides)
{
    sides_drop_single_slices(sides);
    const struct names *slices = &sides->tables[1]->defaults.slice_by;
    for (size_t i = 0; i < slices->count; i++)
        sides_join_lone_labels(sides, slices->items[i]);
    return true;
}

const struct format promptfoo_format = {.name = "promptfoo",
                                        .sitting = SITTING_OF_TIMES,
                                        .detect = detect,
                                        .read = read_promptfoo,
                                        .reconcile = reconcile,
                                        .join_hint = "to compare them, give both the same `label`"};
