/* Inspect's log, as JSON or .eval, with a sample for each id and epoch, or a directory of such
 * logs. */
#include "base/system/folder.h"
#include "formats/evals/corpus_scores.h"
#include "formats/evals/inspect_archive.h"
#include "formats/evals/inspect_reducers.h"
#include "formats/evals/inspect_scores.h"

static bool detect(const struct reading *reading)
{
    const struct json *log = reading->document;
    return tool_text(log, "status") && tool_text(log, "eval.task") && tool_text(log, "eval.model");
}

static struct setup task_of(const struct json *log, struct arena *arena)
{
    json_t *settings = json_object();
    settings_add(settings, "dataset", json_at(log, "eval.dataset.name"));
    settings_add(settings, "file", json_at(log, "eval.task_file"));
    settings_add(settings, "version", json_at(log, "eval.task_version"));
    settings_add(settings, "", json_at(log, "eval.task_args"));
    return setup_make("task", tool_text(log, "eval.task"), settings, arena);
}

/* All else by which `inspect eval-set` tells one log of a task from another. */
static struct setup model_of(const struct json *log, struct arena *arena)
{
    static const char *const groups[] = {"eval.model_args", "eval.model_generate_config",
                                         "plan.config"};
    static const char *const keys[] = {"solver",      "solver_args",   "model_roles",
                                       "token_limit", "message_limit", "turn_limit",
                                       "time_limit",  "working_limit", "cost_limit"};
    json_t *settings = json_object();
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        settings_add(settings, "", json_at(log, groups[i]));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        settings_add(settings, keys[i], json_at(json_at(log, "eval"), keys[i]));
        settings_add(settings, keys[i], json_at(json_at(log, "eval.config"), keys[i]));
    }
    const struct json *steps = json_at(log, "plan.steps");
    for (size_t i = 0; i < json_item_count(steps); i++) {
        const char *step = arena_printf(arena, "step%zu", i + 1);
        settings_add(settings, step, json_at(json_item(steps, i), "solver"));
        settings_add(settings, step, json_at(json_item(steps, i), "params"));
    }
    return setup_make("model", tool_text(log, "eval.model"), settings, arena);
}

static struct eval_run run_of(const struct json *log, struct arena *arena)
{
    const struct json *seeds[] = {
        json_at(log, "plan.config.seed"), json_at(log, "eval.model_generate_config.seed"),
        json_at(log, "eval.task_args.seed"), json_at(log, "eval.model_args.seed")};
    struct eval_run run = {
        task_of(log, arena), model_of(log, arena), tool_fingerprint_items(seeds, COUNT_OF(seeds)),
        runs_time(tool_text(log, "eval.created")), .id = tool_text(log, "eval.eval_id")};
    return run;
}

static void put_columns(const struct reading *reading, const struct eval_run *run,
                        const struct json *sample)
{
    static const char *const columns[] = {"id", "epoch", "target", "metadata", "output.completion"};
    static const char *const times[] = {"total_time", "working_time"};
    struct table_builder *builder = reading->builder;
    runs_put(builder, run);
    json_flatten(builder, "task_args", json_at(reading->document, "eval.task_args"));
    if (!reading->stream && builder_find(builder, FILE_COLUMN))
        builder_put_string(builder, FILE_COLUMN, reading->label);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        json_flatten(builder, columns[i], json_at(sample, columns[i]));
    /* A sample that fails is often quick, which would pass for an improvement. */
    bool failed = json_is_object(json_at(sample, "error"));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct metric_form form = {
            .name = times[i], .unit = "s", .better = BETTER_LOWER, .on_request = true};
        if (json_at(sample, form.name))
            tool_put(builder_metric(builder, &form), failed ? NULL : json_at(sample, form.name));
    }
}

static bool is_outdated(const struct reading *reading, const struct eval_run *run)
{
    const struct json *samples = json_at(reading->document, "samples");
    for (size_t i = 0; i < json_item_count(samples); i++)
        if (runs_is_outdated(reading, run, json_at(json_item(samples, i), "id")))
            return true;
    return !json_item_count(samples) && runs_is_outdated(reading, run, NULL);
}

static bool check_finished(struct reading *reading)
{
    const char *status = tool_text(reading->document, "status");
    if (strcmp(status, "success") != 0)
        return reading_fail(reading, 0,
                            "the evaluation did not finish (its status is '%s'); finish it with "
                            "`inspect eval-retry`, and gate the new log",
                            cell_excerpt(span_of(status)).text);
    if (!json_item_count(json_at(reading->document, "samples")))
        return reading_fail(reading, 0,
                            "the log has no samples; run inspect eval without --no-log-samples");
    return true;
}

static void count_samples(const struct reading *reading, struct eval_run *run)
{
    const struct json *samples = json_at(reading->document, "samples");
    struct dictionary ids = {0};
    for (size_t i = 0; i < json_item_count(samples); i++) {
        const struct json *id = json_at(json_item(samples, i), "id");
        struct fingerprint_text key = tool_fingerprint(id);
        size_t known = ids.count;
        if (dictionary_add(&ids, key.text, sizeof key.text) == known)
            runs_remember(reading, run, id);
    }
    double planned = json_to_number(json_at(reading->document, "results.total_samples"));
    double available = json_to_number(json_at(reading->document, "eval.dataset.samples"));
    if ((double)json_item_count(samples) < planned)
        table_omit(builder_table(reading->builder), NULL,
                   "%s holds %zu of the %.0f samples that were to run; run it again, without early "
                   "stopping",
                   reading->path, json_item_count(samples), planned);
    else if ((double)ids.count < available)
        run->portion = arena_printf(reading->arena, "%zu of %.0f", ids.count, available);
    dictionary_release(&ids);
}

static bool read_inspect(struct reading *reading)
{
    builder_slice_by(reading->builder, "task");
    builder_pair_by(reading->builder, "task");
    builder_pair_by(reading->builder, "id");
    builder_sparse(reading->builder);
    if (!reading_document(reading))
        return false;
    if (!detect(reading))
        return reading_fail(reading, 0,
                            "Inspect writes 'status', 'eval.task' and 'eval.model', and this file "
                            "lacks one; check --input-format");
    struct eval_run run = run_of(reading->document, reading->arena);
    if (is_outdated(reading, &run))
        return true;
    if (!check_finished(reading))
        return false;
    count_samples(reading, &run);
    return inspect_scores_read(reading, &run, put_columns);
}

static bool read_archive(struct reading *reading)
{
    reading->document = inspect_archive_log(reading->stream, reading->path, reading->error);
    return reading->document && read_inspect(reading);
}

/* The first string under a quoted key in JSON text, which may be cut short; or NULL. */
static const char *first_string(const char *text, const char *key, struct arena *arena)
{
    const char *at = strstr(text, key);
    if (!at)
        return NULL;
    at += strlen(key) + strspn(at + strlen(key), ": \t\r\n");
    return *at == '"' ? arena_text(arena, at + 1, strcspn(at + 1, "\"")) : NULL;
}

/* An index of the logs, or a log whose JSON form lies beside it. */
static bool is_redundant(const char *path, struct arena *arena)
{
    static const char *const indexes[] = {"logs.json", "eval-set.json", "listing.json"};
    const char *name = folder_leaf(path), *ending = strrchr(name, '.');
    return span_among(span_of(name), indexes, COUNT_OF(indexes)) ||
           (ending && strcmp(ending, ".eval") == 0 &&
            folder_find(folder_of(path, arena),
                        arena_printf(arena, "%.*s.json", (int)(ending - name), name), arena));
}

struct log_file {
    const char *path, *task; /* `task` is NULL if the file is no log */
    double time;
    bool is_archive;
};

/* NULL unless the path is that of an ordinary file that starts like a .eval log. */
static struct byte_stream *open_archive(const char *path, struct arena *arena)
{
    struct error ignored;
    struct span head;
    if (!folder_find(folder_of(path, arena), folder_leaf(path), arena))
        return NULL;
    struct byte_stream *stream = stream_open(path, path, (struct stream_watcher){0}, &ignored);
    if (!stream || (stream_peek(stream, &head, &ignored) && inspect_archive_detect(head)))
        return stream;
    stream_close(stream);
    return NULL;
}

static struct log_file peek_archive(struct byte_stream *stream, const char *path,
                                    struct arena *arena)
{
    struct error ignored;
    struct json *log = inspect_archive_header(stream, path, &ignored);
    const char *task = tool_text(log, "eval.task");
    struct log_file file = {path, task ? arena_string(arena, task) : NULL,
                            runs_time(tool_text(log, "eval.created")), .is_archive = true};
    free(log);
    stream_close(stream);
    return file;
}

static struct log_file peek_log(const char *path, struct arena *arena)
{
    struct byte_stream *archive = open_archive(path, arena);
    if (archive)
        return peek_archive(archive, path, arena);
    struct log_file file = {.path = path};
    struct arena scratch = {0};
    const char *head = runs_peek(path, &scratch), *eval = strstr(head, "\"eval\"");
    if (eval && first_string(head, "\"status\"", &scratch) && strstr(head, "\"version\"")) {
        file.task = first_string(eval, "\"task\"", arena);
        file.time = runs_time(first_string(eval, "\"created\"", &scratch));
    }
    arena_release(&scratch);
    return file;
}

struct log_directory {
    struct log_file *logs;
    size_t count;
    bool has_others;   /* files that are no logs, and not redundant */
    bool needs_choice; /* some file is redundant, or a task has several logs */
};

static struct log_directory list_logs(const char *path, struct arena *arena)
{
    struct log_directory found = {0};
    struct names entries = {0};
    struct dictionary tasks = {0};
    struct error ignored;
    folder_list(path, &entries, arena, &ignored);
    for (size_t i = 0; i < entries.count && !found.has_others; i++) {
        if (is_redundant(entries.items[i], arena)) {
            found.needs_choice = true;
            continue;
        }
        struct log_file log = peek_log(entries.items[i], arena);
        found.has_others = !log.task;
        if (log.task) {
            size_t known = tasks.count;
            found.needs_choice |= dictionary_add(&tasks, log.task, strlen(log.task)) < known;
            log.time = isnan(log.time) ? 0 : log.time;
            *ARRAY_APPEND(found.logs, found.count) = log;
        }
    }
    dictionary_release(&tasks);
    names_release(&entries);
    return found;
}

/* Any other directory of logs is read as shards, like one of any files. */
static bool claims_directory(const char *path, struct arena *scratch)
{
    struct log_directory found = list_logs(path, scratch);
    free(found.logs);
    return found.count && found.needs_choice && !found.has_others;
}

static int compare_newest_first(const void *left_item, const void *right_item)
{
    const struct log_file *left = left_item, *right = right_item;
    if (left->time != right->time)
        return left->time < right->time ? 1 : -1;
    return strcmp(left->path, right->path);
}

/* Like runs_read_member(), it leaves the reading without a stream. */
static bool read_archive_member(struct reading member, const char *path)
{
    struct byte_stream *stream = stream_open(path, path, (struct stream_watcher){0}, member.error);
    if (!stream)
        return false;
    member.path = path;
    member.document = inspect_archive_log(stream, path, member.error);
    stream_close(stream);
    bool sound = member.document && read_inspect(&member);
    free(member.document);
    return sound;
}

static bool read_directory(struct reading *reading)
{
    struct log_directory found = list_logs(reading->path, reading->arena);
    bool is_side = builder_table(reading->builder)->file_count == 1 &&
                   strcmp(reading->label, reading->path) == 0;
    if (found.count)
        qsort(found.logs, found.count, sizeof *found.logs, compare_newest_first);
    bool sound = true;
    for (size_t i = 0; sound && i < found.count; i++) {
        struct reading member = *reading;
        const char *name = folder_leaf(found.logs[i].path);
        member.label = is_side ? name : arena_printf(reading->arena, "%s/%s", reading->label, name);
        sound = found.logs[i].is_archive
                    ? read_archive_member(member, found.logs[i].path)
                    : runs_read_member(&member, found.logs[i].path, read_inspect);
    }
    free(found.logs);
    return sound;
}

static bool reconcile(const struct sides *sides)
{
    runs_reconcile(sides);
    reducers_resolve(sides);
    corpus_resolve(sides);
    return true;
}

static const struct refusal refusals[] = {
    {JSON_KEYS,
     {"eval_set_id", "tasks"},
     "the index of an Inspect eval set",
     "give its directory, with nothing in it but the indexes and logs"},
    {0}};

const struct format inspect_format = {.name = "inspect",
                                      .sitting = SITTING_OF_TIMES,
                                      .detect = detect,
                                      .read = read_inspect,
                                      .detect_bytes = inspect_archive_detect,
                                      .read_bytes = read_archive,
                                      .claims_directory = claims_directory,
                                      .read_directory = read_directory,
                                      .refusals = refusals,
                                      .side_state_size = sizeof(struct side_runs),
                                      .check_side = runs_check,
                                      .release_side = runs_release,
                                      .reconcile = reconcile};
