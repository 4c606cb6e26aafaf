/* lm-evaluation-harness's --log_samples: samples_TASK_TIME.jsonl, with a row for each document and
 * filter, or a directory of them. results_TIME.json beside it says which way each metric is better.
 */
#include "base/system/folder.h"
#include "formats/common/tool.h"

static const char SAMPLES_PREFIX[] = "samples_", SAMPLES_ENDING[] = ".jsonl";

static const char *const higher_metrics[] = {"acc",
                                             "acc_norm",
                                             "acc_mutual_info",
                                             "acc_bytes",
                                             "exact_match",
                                             "em",
                                             "f1",
                                             "math_verify",
                                             "prompt_level_strict_acc",
                                             "prompt_level_loose_acc",
                                             "inst_level_strict_acc",
                                             "inst_level_loose_acc"};

/* These are logged as [log-likelihood, length]. */
static const char *const weighted_metrics[] = {"word_perplexity", "byte_perplexity",
                                               "bits_per_byte"};

struct samples_log {
    struct reading *reading; /* of the samples; it has no stream if they are in a directory */
    const char *task;
    json_t *results;          /* or NULL */
    const json_t *directions; /* in `results` */
};

static bool detect(const struct reading *reading)
{
    return !reading->is_array && json_at(reading->first, "doc_id") &&
           json_at(reading->first, "doc") && json_at(reading->first, "filtered_resps");
}

static bool is_samples_name(const char *name)
{
    return span_starts(span_of(name), SAMPLES_PREFIX) && strstr(name, SAMPLES_ENDING) &&
           strrchr(name, '_') > name + strlen(SAMPLES_PREFIX) &&
           byte_is_digit(strrchr(name, '_')[1]);
}

static bool find_task(struct samples_log *log)
{
    struct arena *arena = log->reading->arena;
    const char *name = folder_leaf(log->reading->path);
    if (!is_samples_name(name))
        return true;
    const char *task = name + strlen(SAMPLES_PREFIX), *time = strrchr(name, '_');
    const char *ending = strstr(time, SAMPLES_ENDING);
    log->task = arena_text(arena, task, (size_t)(time - task));
    const char *results = folder_find(
        folder_of(log->reading->path, arena),
        arena_printf(arena, "results%.*s.json", ending ? (int)(ending - time) : 0, time), arena);
    log->results = results ? json_parse_file(results, log->reading->error) : NULL;
    log->directions = json_object_get(json_at(log->results, "higher_is_better"), log->task);
    return !results || log->results;
}

static enum better direction_of(const struct samples_log *log, const char *name)
{
    const json_t *higher = json_object_get(log->directions, name);
    if (json_is_boolean(higher))
        return json_is_true(higher) ? BETTER_HIGHER : BETTER_LOWER;
    return span_among(span_of(name), higher_metrics, COUNT_OF(higher_metrics)) ? BETTER_HIGHER
                                                                               : BETTER_SAME;
}

static void put_weighted(struct table_builder *builder, const char *name, const json_t *pair)
{
    double nats =
        -json_to_number(json_array_get(pair, 0)) / json_to_number(json_array_get(pair, 1));
    double cost = strcmp(name, "bits_per_byte") == 0 ? nats / M_LN2 : exp(nats);
    builder_note(builder,
                 "perplexities are taken for each document, so their mean is not the harness's "
                 "figure for the whole corpus");
    field_put_number(tool_declare(builder, name, NULL, BETTER_LOWER), isfinite(cost) ? cost : NAN);
}

/* The share of a list of checks that passed; NaN for any other list. */
static double share_true(const json_t *list)
{
    double count = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        count += json_is_boolean(item) ? (double)json_is_true(item) : NAN;
    }
    return json_array_size(list) ? count / (double)json_array_size(list) : NAN;
}

/* Under `perplexity` the harness logs a log-likelihood, which rises as perplexity falls. */
static void put_score(const struct samples_log *log, const char *name, const json_t *score)
{
    struct table_builder *builder = log->reading->builder;
    struct metric_form form = {.name = name, .better = direction_of(log, name)};
    if (span_among(span_of(name), weighted_metrics, COUNT_OF(weighted_metrics)))
        put_weighted(builder, name, score);
    else if (strcmp(name, "perplexity") == 0)
        field_put_number(tool_declare(builder, "log_perplexity", NULL, BETTER_LOWER),
                         -json_to_number(score));
    else if (json_cell(score).type != CELL_NESTED)
        tool_put(builder_metric(builder, &form), score);
    else if (!isnan(share_true(score)))
        field_put_number(builder_metric(builder, &form), share_true(score));
    else
        builder_note(builder, "%s has no score for each document, so it is not gated",
                     cell_excerpt(span_of(name)).text);
}

/* Logs from before the key `metrics` have their scores after all other keys. */
static void put_scores(const struct samples_log *log, const json_t *record)
{
    static const char *const other_keys[] = {
        "doc_id",         "doc",    "target",   "arguments",   "resps",
        "filtered_resps", "filter", "doc_hash", "prompt_hash", "target_hash"};
    const json_t *listed = json_object_get(record, "metrics");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const char *name = json_string_value(json_array_get(listed, i));
        if (name)
            put_score(log, name, json_object_get(record, name));
    }
    const char *key;
    json_t *value;
    json_object_foreach(listed ? NULL : (json_t *)record, key, value) {
        if (!json_is_string(value) && !span_among(span_of(key), other_keys, COUNT_OF(other_keys)))
            put_score(log, key, value);
    }
}

static bool read_record(void *context, json_t *record, size_t line)
{
    struct samples_log *log = context;
    struct table_builder *builder = log->reading->builder;
    if (!json_object_get(record, "doc_id"))
        return reading_fail(log->reading, line,
                            "this row has no 'doc_id'; use the file as lm_eval --log_samples "
                            "writes it");
    json_flatten(builder, "", record);
    builder_put_string(builder, "task", log->task);
    if (!tool_text(record, "filter"))
        builder_put_string(builder, "filter", "none");
    if (!tool_text(record, "doc_hash"))
        builder_put_string(builder, "doc_hash",
                           tool_fingerprint(json_object_get(record, "doc")).text);
    put_scores(log, record);
    return builder_row(builder, log->reading->stream ? line : 0);
}

/* The hash keeps apart the documents of different tasks, and those that a data set has changed. */
static bool read_lm_eval(struct reading *reading)
{
    struct samples_log log = {.reading = reading};
    struct table_builder *builder = reading->builder;
    builder_identity(builder, "filter");
    builder_slice_by(builder, "task");
    builder_pair_by(builder, "doc_id");
    builder_pair_by(builder, "doc_hash");
    builder_sparse(builder);
    bool sound = find_task(&log) && tool_each_record(reading, NULL, read_record, &log);
    json_decref(log.results);
    return sound;
}

static bool read_member(const struct reading *directory, const char *path)
{
    struct text_window window;
    if (!window_open(&window, path, directory->error))
        return false;
    struct reading file = *directory;
    file.path = path;
    file.window = &window;
    bool sound = read_lm_eval(&file) && !window.failed;
    if (window.failed)
        *directory->error = window.error;
    window_close(&window);
    return sound;
}

/* A results file tells the harness's directory from any other with such names. */
static bool claims_directory(const char *path, struct arena *scratch)
{
    struct names entries = {0};
    struct error ignored;
    bool has_samples = false, has_results = false;
    folder_list(path, &entries, scratch, &ignored);
    for (size_t i = 0; i < entries.count; i++) {
        has_samples |= is_samples_name(folder_leaf(entries.items[i]));
        has_results |= span_starts(span_of(folder_leaf(entries.items[i])), "results_");
    }
    names_release(&entries);
    return has_samples && has_results;
}

static bool read_directory(struct reading *reading)
{
    struct names entries = {0};
    struct dictionary tasks = {0};
    bool sound = folder_list(reading->path, &entries, reading->arena, reading->error);
    for (size_t i = 0; sound && i < entries.count; i++) {
        const char *name = folder_leaf(entries.items[i]);
        size_t count = tasks.count;
        if (!is_samples_name(name))
            continue;
        if (dictionary_add(&tasks, name, (size_t)(strrchr(name, '_') - name)) < count)
            builder_note(reading->builder, "%s holds several runs of a task, which are averaged",
                         reading->path);
        sound = read_member(reading, entries.items[i]);
    }
    dictionary_release(&tasks);
    names_release(&entries);
    return sound;
}

/* Filters need to be kept apart only if there are several, or the sides have different ones. */
static bool reconcile(const struct sides *sides)
{
    if (sides_have_one_label(sides, "filter") && !sides_lone_label(sides, 0, "filter"))
        sides->tables[0]->defaults.identity = sides->tables[1]->defaults.identity = NULL;
    return sides_drop_single_slices(sides);
}

static const struct refusal refusals[] = {
    {JSON_KEYS,
     {"results", "configs", "n-shot"},
     "lm-evaluation-harness's summary",
     "run lm_eval with --log_samples, and give a samples_*.jsonl or its directory"},
    {0}};

const struct format lm_eval_format = {.name = "lm-eval",
                                      .detect = detect,
                                      .read = read_lm_eval,
                                      .claims_directory = claims_directory,
                                      .read_directory = read_directory,
                                      .refusals = refusals,
                                      .reconcile = reconcile};
