/* promptfoo's --output, as JSON or JSON Lines: a row for each test, prompt, provider and repeat. */
#include "formats/evals/promptfoo_columns.h"
#include "formats/evals/runs.h"

enum {
    FAILURE_REASON_ERROR = 2, /* rather than an assertion */
    LONGEST_TITLE = 60,
};

static const char TITLE_COLUMN[] = "case.title";

struct promptfoo_row {
    const struct json *row;
    size_t order, line, column;
};

struct promptfoo_reader {
    struct reading *reading;
    struct promptfoo_row *results;
    size_t count;
    struct promptfoo_columns columns;
    struct dictionary named_scores; /* the columns of all that the file has */
};

static bool is_result(const struct json *row)
{
    return json_is_boolean(json_at(row, "success")) && json_is_object(json_at(row, "prompt")) &&
           (json_at(row, "vars") || json_at(row, "testCase"));
}

static const char *results_path(const struct json *document)
{
    return json_is_array(json_at(document, "results")) ? "results" : "results.results";
}

static bool detect(const struct reading *reading)
{
    const struct json *document = reading->document;
    return is_result(json_item(json_at(document, results_path(document)), 0)) ||
           (json_at(document, "evalId") && json_is_array(json_at(document, "results.results"))) ||
           (!reading->is_array && is_result(reading->first) && json_at(reading->first, "testIdx"));
}

static const struct json *vars_of(const struct json *row)
{
    const struct json *vars = json_at(row, "testCase.vars");
    return json_member_count(vars) ? vars : json_at(row, "vars");
}

/* A long one is cut between words, since the half of an address would not be redacted. */
static void add_title(struct buffer *title, const char *whole)
{
    text_add_shortened(title, whole, strlen(whole), LONGEST_TITLE);
    const char *text = buffer_string(title), *space = strrchr(text, ' ');
    if (!space || strcmp(text, whole) == 0)
        return;
    buffer_truncate(title, (size_t)(space - text));
    buffer_add_string(title, "...");
}

/* A test's description, or else its variables; NULL if it has neither. */
static const char *title_of(const struct json *row, struct arena *arena)
{
    const char *description = tool_text(row, "testCase.description"), *key;
    struct buffer whole = {0}, title = {0};
    const struct json *value;
    buffer_add_string(&whole, description ? description : "");
    JSON_EACH_MEMBER(description ? NULL : vars_of(row), key, value) {
        if (setting_is_credential(key, value))
            continue;
        char *text = json_is_string(value) ? NULL : json_written(value, 0);
        buffer_printf(&whole, "%s%s=%s", whole.length ? ", " : "", key,
                      text ? text : json_text(value));
        free(text);
    }
    add_title(&title, buffer_string(&whole));
    buffer_release(&whole);
    const char *text = arena_take_buffer(arena, &title);
    return *text ? text : NULL;
}

/* A row's id is random and its index changes with --repeat, so a test is known by its variables.
 * The rest of it counts only among tests that share them. */
static void put_case(struct table_builder *builder, const struct json *row)
{
    static const char *const keys[] = {"description", "assert",   "threshold",
                                       "options",     "provider", "providerOutput"};
    struct arena scratch = {0};
    const struct json *test = json_at(row, "testCase"), *vars = vars_of(row);
    json_t *settings = json_object();
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct json *part = json_member(test, keys[i]);
        if (part && (!json_is_object(part) || json_member_count(part)))
            json_object_set_new(settings, keys[i],
                                json_sprintf("#%.8s", tool_fingerprint(part).text));
    }
    struct fingerprint_text name = tool_fingerprint(json_member_count(vars) ? vars : test);
    struct setup setup = setup_make("case", name.text, settings, &scratch);
    setup_put(builder, &setup);
    builder_put_string(builder, builder_keep_labels(builder, TITLE_COLUMN),
                       title_of(row, &scratch));
    arena_release(&scratch);
}

/* Tells an error from a failed assertion, which fills `error` too. In versions without
 * `failureReason`, an error is the one that has no grade and no output. A reply without output is
 * a failure to promptfoo. */
static bool is_error(const struct json *row)
{
    double reason = json_to_number(json_at(row, "failureReason"));
    if (reason > 0)
        return reason == FAILURE_REASON_ERROR;
    return tool_text(row, "error") && !span_is(tool_span(row, "error"), "No output") &&
           !json_is_object(json_at(row, "gradingResult")) && !json_at(row, "response.output");
}

/* Whether an assertion that counts towards the test's score may give this one. A metric's name may
 * be a template. */
static bool is_weighed(const struct json *assertions, const char *name)
{
    for (size_t i = 0; i < json_item_count(assertions); i++) {
        const struct json *assertion = json_item(assertions, i);
        const char *metric = tool_text(assertion, "metric");
        if (json_to_number(json_at(assertion, "weight")) != 0 &&
            ((metric && (strcmp(metric, name) == 0 || strstr(metric, "{{"))) ||
             is_weighed(json_at(assertion, "assert"), name)))
            return true;
    }
    return false;
}

/* One that has no weight, or that a script returns, may as well count faults. */
static void declare_named_scores(struct promptfoo_reader *evaluation, const struct json *row)
{
    const struct json *assertions = json_at(row, "testCase.assert");
    struct buffer name = {0};
    const char *key;
    const struct json *score;
    JSON_EACH_MEMBER(json_at(row, "namedScores"), key, score) {
        buffer_truncate(&name, 0);
        buffer_printf(&name, "namedScores.%s", key);
        dictionary_add(&evaluation->named_scores, buffer_string(&name), name.length);
        bool rises = !assertions || is_weighed(assertions, key);
        runs_declare(evaluation->reading,
                     (struct metric_form){.name = buffer_string(&name),
                                          .better = rises ? BETTER_HIGHER : BETTER_SAME});
    }
    buffer_release(&name);
}

/* An error's row does not say which named scores it would have had, so it lacks them all. */
static void put_scores(const struct promptfoo_reader *evaluation, const struct json *row)
{
    struct table_builder *builder = evaluation->reading->builder;
    bool graded = !is_error(row);
    tool_put(tool_declare(builder, "success", NULL, BETTER_HIGHER),
             graded ? json_at(row, "success") : NULL);
    if (json_at(row, "score"))
        tool_put(tool_declare(builder, "score", NULL, BETTER_HIGHER),
                 graded ? json_at(row, "score") : NULL);
    for (size_t i = 0; !graded && i < evaluation->named_scores.count; i++)
        field_put_missing(
            builder_field(builder, span_of(evaluation->named_scores.entries[i].text)));
}

/* An error or a cached reply is quick and often free, which would pass for an improvement. */
static void put_costs(struct table_builder *builder, const struct json *row)
{
    static const struct metric_form forms[] = {
        {.name = "cost", .better = BETTER_LOWER, .on_request = true},
        {.name = "latencyMs", .unit = "ms", .better = BETTER_LOWER, .on_request = true}};
    bool cached = json_is_true(json_at(row, "response.cached"));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct json *value = json_at(row, forms[i].name);
        if (!value)
            continue;
        struct field *field = builder_metric(builder, &forms[i]);
        bool unmeasured = cached && (forms[i].unit || json_to_number(value) == 0);
        if (unmeasured || is_error(row))
            field_put_missing(field);
        if (unmeasured && field->wanted)
            builder_note(builder, "cached replies have no %s; run promptfoo eval with --no-cache",
                         forms[i].unit ? "latency" : "cost");
    }
}

static bool read_result(const struct promptfoo_reader *evaluation,
                        const struct promptfoo_row *result)
{
    struct table_builder *builder = evaluation->reading->builder;
    json_flatten(builder, "", result->row);
    put_case(builder, result->row);
    setup_put(builder, &evaluation->columns.providers[result->column]);
    setup_put(builder, &evaluation->columns.prompts[result->column]);
    put_scores(evaluation, result->row);
    put_costs(builder, result->row);
    return builder_row(builder, result->line);
}

/* Rows are written as they finish. In the order of the configuration, the first is the baseline. */
static int compare_results(const void *left_item, const void *right_item)
{
    const struct promptfoo_row *left = left_item, *right = right_item;
    double first = json_number(json_member(left->row, "promptIdx"));
    double second = json_number(json_member(right->row, "promptIdx"));
    if (first != second)
        return first > second ? 1 : -1;
    return (left->order > right->order) - (left->order < right->order);
}

static bool has_several_providers(const struct promptfoo_columns *columns)
{
    for (size_t i = 1; i < columns->count; i++)
        if (strcmp(columns->providers[i].text, columns->providers->text) != 0)
            return true;
    return false;
}

/* The totals tell of rows that the file has lost, and of metrics that no row has. */
static void check_totals(const struct promptfoo_reader *evaluation)
{
    const struct reading *reading = evaluation->reading;
    const struct json *stats = json_at(reading->document, "results.stats");
    double counted = json_number(json_at(stats, "successes")) +
                     json_number(json_at(stats, "failures")) +
                     json_number(json_at(stats, "errors"));
    if ((double)evaluation->count < counted)
        table_omit(builder_table(reading->builder), NULL,
                   "%s holds %zu of the %.0f results that its totals count; export the evaluation "
                   "again",
                   reading->path, evaluation->count, counted);
    const struct json *derived = json_at(reading->document, "config.derivedMetrics");
    for (size_t i = 0; i < json_item_count(derived); i++)
        runs_omit_metric(reading, tool_span(json_item(derived, i), "name").text,
                         "is derived from totals, and has no value for each test");
}

static bool read_results(struct promptfoo_reader *evaluation)
{
    struct table_builder *builder = evaluation->reading->builder;
    struct promptfoo_row *results = evaluation->results;
    if (!evaluation->count)
        return true;
    qsort(results, evaluation->count, sizeof *results, compare_results);
    for (size_t i = 0; i < evaluation->count; i++)
        results[i].column = promptfoo_column_of(&evaluation->columns, results[i].row);
    promptfoo_columns_describe(&evaluation->columns, evaluation->reading);
    builder_default_split(builder,
                          has_several_providers(&evaluation->columns) ? "provider" : "prompt");
    builder_slice_by(builder, "provider");
    builder_slice_by(builder, "prompt");
    builder_pair_by(builder, "case");
    builder_sparse(builder);
    tool_declare(builder, "success", NULL, BETTER_HIGHER);
    if (json_at(results->row, "score"))
        tool_declare(builder, "score", NULL, BETTER_HIGHER);
    for (size_t i = 0; i < evaluation->count; i++)
        declare_named_scores(evaluation, results[i].row);
    check_totals(evaluation);
    for (size_t i = 0; i < evaluation->count; i++)
        if (!read_result(evaluation, &results[i]))
            return false;
    return true;
}

static bool take_row(void *context, const struct json *row, size_t line)
{
    struct promptfoo_reader *evaluation = context;
    if (!is_result(row))
        return reading_fail(evaluation->reading, line,
                            "result %zu lacks its 'success', 'prompt' or 'vars'; use the file as "
                            "promptfoo eval --output writes it",
                            evaluation->count + 1);
    /* A line is only lent, and an item of the document stays. */
    struct promptfoo_row result = {line ? json_clone_in(evaluation->reading->arena, row) : row,
                                   evaluation->count, line, 0};
    *ARRAY_APPEND(evaluation->results, evaluation->count) = result;
    return true;
}

static bool take_rows(struct promptfoo_reader *evaluation)
{
    struct reading *reading = evaluation->reading;
    if (is_result(reading->first))
        return tool_each_record(reading, NULL, take_row, evaluation);
    const struct json *rows = tool_array(reading, results_path(reading->document), "promptfoo");
    for (size_t i = 0; i < json_item_count(rows); i++)
        if (!take_row(evaluation, json_item(rows, i), 0))
            return false;
    return rows;
}

static bool read_promptfoo(struct reading *reading)
{
    struct promptfoo_reader evaluation = {.reading = reading};
    bool sound = take_rows(&evaluation) && read_results(&evaluation);
    free(evaluation.results);
    promptfoo_columns_release(&evaluation.columns);
    dictionary_release(&evaluation.named_scores);
    return sound;
}

/* With several providers, each of their prompts is a slice within them. */
static bool reconcile(const struct sides *sides)
{
    setups_label(sides, (struct setup_column){.name = "case"});
    setups_label(sides, (struct setup_column){.name = "prompt", .is_judged = true});
    if (setups_label(sides, (struct setup_column){.name = "provider", .is_judged = true}))
        setups_keep_apart(sides, "provider");
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        sides->tables[side]->defaults.firm_slice = "prompt";
        struct column *cases = labels_find(sides->tables[side], "case");
        if (cases)
            cases->titles = labels_find(sides->tables[side], TITLE_COLUMN);
    }
    return sides_drop_single_slices(sides);
}

const struct format promptfoo_format = {.name = "promptfoo",
                                        .sitting = SITTING_OF_TIMES,
                                        .detect = detect,
                                        .read = read_promptfoo,
                                        .side_state_size = sizeof(struct side_runs),
                                        .check_side = runs_check,
                                        .release_side = runs_release,
                                        .reconcile = reconcile,
                                        .join_hint = "to compare them, give both the same `label`"};
