/* lm-evaluation-harness's --log_samples: samples_TASK_TIME.jsonl, with a row for each document and
 * filter, or a directory of them. The results beside it, NAME_TIME.json, say which model ran, and
 * which way each metric is better. */
#include "base/system/folder.h"
#include "formats/evals/corpus_scores.h"
#include "formats/evals/lm_eval_scores.h"

static const char SAMPLES_PREFIX[] = "samples_", SAMPLES_ENDING[] = ".jsonl";

struct samples_log {
    struct reading *reading; /* of the samples; it has no stream if they are in a directory */
    const char *task;
    struct json *results; /* or NULL */
    struct task_metrics metrics;
    struct eval_run run;
    struct dictionary documents;
    bool is_outdated;
};

static bool detect(const struct reading *reading)
{
    return !reading->is_array && json_at(reading->first, "doc_id") &&
           json_at(reading->first, "doc") && json_at(reading->first, "filtered_resps");
}

/* A file of samples or results, as its name describes it. Each part is NULL if it is neither. */
struct file_name {
    const char *stem; /* a samples file's task */
    const char *time;
};

static struct file_name split_name(const char *path, const char *prefix, const char *ending,
                                   struct arena *arena)
{
    const char *name = folder_leaf(path), *mark = strrchr(name, '_');
    const char *end = mark ? strstr(mark, ending) : NULL;
    if (!end || !span_starts(span_of(name), prefix) || mark <= name + strlen(prefix) ||
        !byte_is_digit(mark[1]) || (end[strlen(ending)] && end[strlen(ending)] != '.'))
        return (struct file_name){0};
    name += strlen(prefix);
    return (struct file_name){arena_text(arena, name, (size_t)(mark - name)),
                              arena_text(arena, mark + 1, (size_t)(end - mark - 1))};
}

static struct file_name samples_name(const char *path, struct arena *arena)
{
    return split_name(path, SAMPLES_PREFIX, SAMPLES_ENDING, arena);
}

/* The stem is `results`, or NAME under --output_path NAME.json. */
static struct file_name results_name(const char *path, struct arena *arena)
{
    return split_name(path, "", ".json", arena);
}

static const char *find_results(const char *samples, const char *time, struct arena *arena)
{
    const char *folder = folder_of(samples, arena);
    const char *found = folder_find(folder, arena_printf(arena, "results_%s.json", time), arena);
    struct names entries = {0};
    struct error ignored;
    if (!found)
        folder_list(folder, &entries, arena, &ignored);
    for (size_t i = 0; !found && i < entries.count; i++) {
        const char *other = results_name(entries.items[i], arena).time;
        found = other && strcmp(other, time) == 0 ? entries.items[i] : NULL;
    }
    names_release(&entries);
    return found;
}

static const struct json *of_task(const struct samples_log *log, const char *key)
{
    return json_member(json_member(log->results, key), log->task);
}

/* They are an object, or text such as pretrained=gpt2,dtype=float16. The caller frees the object.
 */
static struct json *parse_arguments(const struct json *arguments, struct arena *arena)
{
    if (!json_is_string(arguments))
        return json_clone(arguments);
    json_t *parsed = json_object();
    for (const char *at = json_text(arguments); *at; at += *at == ',') {
        size_t length = strcspn(at, ","), key = strcspn(at, "=,"), value = key + (key < length);
        json_object_set_new(parsed, arena_text(arena, at, key),
                            json_stringn(at + value, length - value));
        at += length;
    }
    struct json *object = json_of_tree(parsed);
    json_decref(parsed);
    return object;
}

/* The harness names its directory after the model, which serves where the results do not. */
static void describe_model(struct samples_log *log)
{
    static const char *const groups[] = {"config.model_args", "config.gen_kwargs"};
    static const char *const keys[] = {"model_source", "chat_template", "system_instruction",
                                       "fewshot_as_multiturn"};
    static const char *const seed_keys[] = {"config.random_seed", "config.numpy_seed",
                                            "config.torch_seed", "config.fewshot_seed"};
    struct arena *arena = log->reading->arena;
    json_t *settings = json_object(), *seeds = json_array();
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        struct json *arguments = parse_arguments(json_at(log->results, groups[i]), arena);
        settings_add(settings, "", arguments);
        json_array_append_new(seeds, json_tree(json_member(arguments, "seed")));
        free(arguments);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        settings_add(settings, keys[i], json_at(log->results, keys[i]));
    for (size_t i = 0; i < COUNT_OF(seed_keys); i++)
        json_array_append_new(seeds, json_tree(json_at(log->results, seed_keys[i])));
    settings_add(settings, "num_fewshot", of_task(log, "n-shot"));
    const char *name = tool_text(log->results, "model_name");
    if (!name && log->results)
        name = folder_leaf(folder_of(log->reading->path, arena));
    log->run.model = setup_make("model", name, settings, arena);
    log->run.seed = tool_fingerprint_tree(seeds);
    json_decref(seeds);
}

static bool describe_run(struct samples_log *log)
{
    struct arena *arena = log->reading->arena;
    struct file_name name = samples_name(log->reading->path, arena);
    const char *results = name.time ? find_results(log->reading->path, name.time, arena) : NULL;
    if (results && !(log->results = json_read_file(results, log->reading->error)))
        return false;
    log->task = name.stem;
    log->metrics = (struct task_metrics){of_task(log, "higher_is_better"),
                                         json_at(of_task(log, "configs"), "metric_list")};
    json_t *settings = json_object();
    settings_add(settings, "version", of_task(log, "versions"));
    log->run.task = setup_make("task", log->task, settings, arena);
    log->run.time = runs_time(name.time);
    if (json_is_number(json_at(log->results, "date")))
        log->run.id = arena_printf(arena, "%.6f", json_to_number(json_at(log->results, "date")));
    describe_model(log);
    double run = json_to_number(json_at(of_task(log, "n-samples"), "effective"));
    double available = json_to_number(json_at(of_task(log, "n-samples"), "original"));
    if (run < available)
        log->run.portion = arena_printf(arena, "%.0f of %.0f", run, available);
    return true;
}

/* Runs that start at different documents are shards, so the first tells whether one is outdated. */
static bool admit_document(struct samples_log *log, const struct json *id)
{
    if (!log->documents.count && log->task) {
        log->is_outdated = runs_is_outdated(log->reading, &log->run, id);
        if (log->is_outdated)
            return false;
        runs_remember(log->reading, &log->run, id);
    }
    struct fingerprint_text key = tool_fingerprint(id);
    dictionary_add(&log->documents, key.text, sizeof key.text);
    return true;
}

static bool read_record(void *context, const struct json *record, size_t line)
{
    struct samples_log *log = context;
    struct table_builder *builder = log->reading->builder;
    if (!json_member(record, "doc_id"))
        return reading_fail(log->reading, line,
                            "this row has no 'doc_id'; use the file as lm_eval --log_samples "
                            "writes it");
    if (!admit_document(log, json_member(record, "doc_id")))
        return false;
    json_flatten(builder, "", record);
    runs_put(builder, &log->run);
    if (!tool_text(record, "filter"))
        builder_put_string(builder, "filter", "none");
    if (!tool_text(record, "doc_hash"))
        builder_put_string(builder, "doc_hash", tool_fingerprint(json_member(record, "doc")).text);
    lm_eval_put_scores(log->reading, log->metrics, record);
    return builder_row(builder, log->reading->stream ? line : 0);
}

static void check_whole(const struct samples_log *log)
{
    double run = json_to_number(json_at(of_task(log, "n-samples"), "effective"));
    if (!log->documents.count)
        table_omit(builder_table(log->reading->builder), NULL, "%s is empty; run its task again",
                   log->reading->path);
    else if ((double)log->documents.count < run)
        table_omit(builder_table(log->reading->builder), NULL,
                   "%s holds %zu of the %.0f documents that its results count; run its task again",
                   log->reading->path, log->documents.count, run);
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
    bool sound = describe_run(&log) && tool_each_record(reading, NULL, read_record, &log);
    if (sound)
        check_whole(&log);
    dictionary_release(&log.documents);
    free(log.results);
    return sound || log.is_outdated;
}

/* It is the harness's if it holds the harness's samples, with their results or with nothing else.
 */
static bool claims_directory(const char *path, struct arena *scratch)
{
    struct names entries = {0};
    struct error ignored;
    bool has_samples = false, has_results = false, has_others = false;
    folder_list(path, &entries, scratch, &ignored);
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (!samples_name(entry, scratch).time) {
            has_results |= results_name(entry, scratch).time != NULL;
            has_others = true;
        } else if (!has_samples) {
            const char *head = runs_peek(entry, scratch);
            has_samples = strstr(head, "\"doc_id\"") && strstr(head, "\"doc\"");
        }
    }
    names_release(&entries);
    return has_samples && (has_results || !has_others);
}

/* `newest` has the time of each task's newest samples. Older ones must not stand in for a run that
 * logged none. */
static bool check_logged(const struct reading *reading, const char *path, const char *time,
                         json_t *newest)
{
    struct json *results = json_read_file(path, reading->error);
    const struct json *config;
    const char *task;
    JSON_EACH_MEMBER(json_member(results, "configs"), task, config) {
        const char *logged = json_string_value(json_object_get(newest, task));
        if (!logged || strcmp(logged, time) < 0)
            table_omit(builder_table(reading->builder), NULL,
                       "%s has results for '%s' but no samples, so that run is not gated; run "
                       "lm_eval with --log_samples",
                       path, cell_excerpt(span_of(task)).text);
    }
    bool sound = results != NULL;
    free(results);
    return sound;
}

/* In the order of names, a task's newest samples come last. */
static bool read_directory(struct reading *reading)
{
    struct names entries = {0};
    struct arena *arena = reading->arena;
    json_t *newest = json_object();
    bool sound = folder_list(reading->path, &entries, arena, reading->error);
    for (size_t first = 0, end = 0; sound && first < entries.count; first = end) {
        const char *task = samples_name(entries.items[end++], arena).stem, *next;
        if (!task)
            continue;
        while (end < entries.count && (next = samples_name(entries.items[end], arena).stem) &&
               strcmp(next, task) == 0)
            end++;
        json_object_set_new(newest, task,
                            json_string(samples_name(entries.items[end - 1], arena).time));
        for (size_t i = end; sound && i-- > first;)
            sound = runs_read_member(reading, entries.items[i], read_lm_eval);
    }
    for (size_t i = 0; sound && i < entries.count; i++) {
        const char *time = results_name(entries.items[i], arena).time;
        if (time)
            sound = check_logged(reading, entries.items[i], time, newest);
        else if (!folder_find(reading->path, folder_leaf(entries.items[i]), arena))
            table_omit(builder_table(reading->builder), NULL,
                       "%s lies among a run's own files, and is not read; move it, or give it "
                       "with -b or -c",
                       entries.items[i]);
    }
    json_decref(newest);
    names_release(&entries);
    return sound;
}

/* Filters need to be kept apart only if there are several, or the sides have different ones. */
static bool reconcile(const struct sides *sides)
{
    if (sides_have_one_label(sides, "filter") && !sides_lone_label(sides, 0, "filter"))
        sides->tables[BASELINE]->defaults.identity = sides->tables[CANDIDATE]->defaults.identity =
            NULL;
    runs_reconcile(sides);
    corpus_resolve(sides);
    return true;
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
                                      .side_state_size = sizeof(struct side_runs),
                                      .check_side = runs_check,
                                      .release_side = runs_release,
                                      .reconcile = reconcile};
