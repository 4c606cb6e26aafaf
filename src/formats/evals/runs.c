#include "formats/evals/runs.h"

#include "base/system/folder.h"

static const char ID_COLUMN[] = "run_id", PORTION_COLUMN[] = "portion", WHOLE[] = "all";

bool runs_check(const void *state, struct error *error)
{
    (void)state;
    (void)error;
    return true;
}

void runs_release(void *state)
{
    struct side_runs *runs = state;
    json_decref(runs->directions);
    json_decref(runs->times);
    json_decref(runs->omitted);
}

static struct side_runs *runs_of(const struct reading *reading)
{
    struct side_runs *runs = reading->side_state;
    if (!runs->times)
        *runs = (struct side_runs){json_object(), json_object(), json_object()};
    return runs;
}

struct field *runs_declare(const struct reading *reading, struct metric_form form)
{
    json_t *directions = runs_of(reading)->directions;
    const json_t *known = json_object_get(directions, form.name);
    if (known && json_integer_value(known) != form.better)
        form.better = BETTER_SAME;
    json_object_set_new(directions, form.name, json_integer(form.better));
    return builder_metric(reading->builder, &form);
}

void runs_omit_metric(const struct reading *reading, const char *name, const char *cause)
{
    json_t *omitted = runs_of(reading)->omitted;
    if (json_object_get(omitted, name))
        return;
    json_object_set_new(omitted, name, json_true());
    table_omit(builder_table(reading->builder), name,
               "%s %s, so it is not gated; name the other metrics with --metric",
               cell_excerpt(span_of(name)).text, cause);
}

/* NaN unless the text starts with that many digits. */
static double digits_at(const char *text, size_t count)
{
    double number = 0;
    for (size_t i = 0; i < count; i++) {
        if (!byte_is_digit(text[i]))
            return NAN;
        number = 10 * number + (text[i] - '0');
    }
    return number;
}

/* Years start in March here, so that a leap day comes last. */
double runs_time(const char *text)
{
    const size_t length = strlen("2030-01-02T03:04:05");
    if (!text || strlen(text) < length)
        return NAN;
    double month = digits_at(text + 5, 2), year = digits_at(text, 4) - (month < 3);
    double days = 365 * year + floor(year / 4) - floor(year / 100) + floor(year / 400) +
                  floor((153 * fmod(month + 9, 12) + 2) / 5) + digits_at(text + 8, 2);
    double minutes = 60 * (24 * days + digits_at(text + 11, 2)) + digits_at(text + 14, 2);
    const char *zone = text + length + strspn(text + length, ".0123456789");
    if ((*zone == '+' || *zone == '-') && strlen(zone) >= strlen("+01:00"))
        minutes -= (*zone == '+' ? 1 : -1) * (60 * digits_at(zone + 1, 2) + digits_at(zone + 4, 2));
    return 60 * minutes + digits_at(text + 17, 2);
}

/* With a NULL folder, the key is that of all the side's runs with these settings. */
static struct fingerprint_text key_of(const struct eval_run *run, const struct json *id,
                                      const char *folder)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s %s %s %s %s", run->task.text, run->model.text,
                  tool_fingerprint(id).text, folder ? run->seed.text : "", folder ? folder : "");
    json_t *value = json_string_nocheck(buffer_string(&text));
    struct fingerprint_text key = tool_fingerprint_tree(value);
    json_decref(value);
    buffer_release(&text);
    return key;
}

static const char *folder_read(const struct reading *reading)
{
    return folder_of(reading->path, reading->arena);
}

/* Whoever chooses among files or splits them has kept the older runs on purpose. */
bool runs_is_outdated(const struct reading *reading, const struct eval_run *run,
                      const struct json *id)
{
    if (reading->stream || builder_split_column(reading->builder) ||
        builder_find(reading->builder, FILE_COLUMN))
        return false;
    const char *folder = folder_read(reading);
    const json_t *time = json_object_get(runs_of(reading)->times, key_of(run, id, folder).text);
    if (!json_is_real(time) || !(json_real_value(time) > run->time))
        return false;
    builder_note(reading->builder,
                 "%s holds several runs of a task, of which only the newest counts; to average "
                 "them, give each file with -b or -c",
                 folder);
    return true;
}

void runs_remember(const struct reading *reading, const struct eval_run *run, const struct json *id)
{
    json_t *times = runs_of(reading)->times;
    struct fingerprint_text anywhere = key_of(run, id, NULL);
    if (json_object_get(times, anywhere.text))
        builder_note(
            reading->builder,
            "several runs of a task are averaged; to gate one of them, give only its file");
    json_object_set_new(times, anywhere.text, json_true());
    if (reading->stream || isnan(run->time))
        return;
    const struct json *ids[] = {id, NULL};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        struct fingerprint_text here = key_of(run, ids[i], folder_read(reading));
        if (!json_object_get(times, here.text))
            json_object_set_new(times, here.text, json_real(run->time));
    }
}

void runs_put(struct table_builder *builder, const struct eval_run *run)
{
    setup_put(builder, &run->task);
    setup_put(builder, &run->model);
    builder_put_string(builder, builder_keep_labels(builder, ID_COLUMN), run->id);
    builder_put_string(builder, builder_keep_labels(builder, PORTION_COLUMN),
                       run->portion ? run->portion : WHOLE);
}

const char *runs_peek(const char *path, struct arena *arena)
{
    struct text_window window;
    struct error ignored;
    if (!folder_find(folder_of(path, arena), folder_leaf(path), arena) ||
        !window_open(&window, path, &ignored))
        return "";
    struct span head = window_peek(&window, STREAM_BLOCK);
    const char *copy = head.length ? arena_text(arena, head.text, head.length) : "";
    window_close(&window);
    return copy;
}

bool runs_read_member(const struct reading *directory, const char *path,
                      bool (*read)(struct reading *reading))
{
    struct text_window window;
    if (!window_open(&window, path, directory->error))
        return false;
    struct arena scratch = {0};
    struct reading file = *directory;
    file.path = path;
    file.window = &window;
    file.arena = &scratch;
    bool sound = read(&file) && !window.failed;
    if (window.failed)
        *directory->error = window.error;
    free(file.document);
    arena_release(&scratch);
    window_close(&window);
    return sound;
}

static const char *first_limit(const struct table *table)
{
    const struct column *portion = labels_find(table, PORTION_COLUMN);
    for (size_t i = 0; portion && i < portion->texts.count; i++)
        if (strcmp(portion->texts.entries[i].text, WHOLE) != 0)
            return portion->texts.entries[i].text;
    return NULL;
}

/* A baseline that has ids shows by itself each sample that the candidate lacks. */
static void report_limit(const struct sides *sides)
{
    const struct table *baseline = sides->tables[BASELINE];
    struct table *candidate = sides->tables[CANDIDATE];
    const char *limit = first_limit(candidate);
    if (!limit)
        return;
    if (baseline->defaults.pair_by.count || first_limit(baseline)) {
        table_note(candidate, "a task was limited to %s samples", limit);
        return;
    }
    table_omit(candidate, NULL,
               "a task was limited to %s samples, so the rest are not judged; run it without a "
               "limit, or set 'missing_slice: pass'",
               limit);
    candidate->omissions[candidate->omission_count - 1].only_alone = !baseline->row_count;
}

static size_t bare_length(const char *label)
{
    const char *settings = strstr(label, " (");
    return settings ? (size_t)(settings - label) : strlen(label);
}

/* Runs pile up in a directory, so the one that matches the baseline may be stale, and the one that
 * does not the real candidate. A task of another name is merely new. */
static void report_unmatched(const struct sides *sides, const char *name, bool any_name)
{
    const struct column *before = labels_find(sides->tables[BASELINE], name);
    const struct column *after = labels_find(sides->tables[CANDIDATE], name);
    struct dictionary bare = {0};
    for (size_t i = 0; before && i < before->texts.count; i++)
        dictionary_add(&bare, before->texts.entries[i].text,
                       bare_length(before->texts.entries[i].text));
    for (size_t i = 0; before && after && i < after->texts.count; i++) {
        const char *label = after->texts.entries[i].text;
        if (dictionary_find(&before->texts, label, strlen(label)) == NO_CODE &&
            (any_name || dictionary_find(&bare, label, bare_length(label)) != NO_CODE))
            table_omit(sides->tables[CANDIDATE], NULL,
                       "the baseline lacks the %s '%s', so it is not compared; if it replaces "
                       "another, give only its files, or else take a new baseline",
                       name, cell_excerpt(span_of(label)).text);
    }
    dictionary_release(&bare);
}

/* A run that is on both sides was not made again, and would pass as unchanged. If all are, the
 * sides may be the same on purpose. */
static void report_stale(const struct sides *sides)
{
    struct table *candidate = sides->tables[CANDIDATE];
    const struct column *before = labels_find(sides->tables[BASELINE], ID_COLUMN);
    const struct column *after = labels_find(candidate, ID_COLUMN);
    const struct column *tasks = labels_find(candidate, "task");
    size_t stale = 0;
    const char *task = NULL;
    for (size_t row = 0; before && after && tasks && row < candidate->row_count; row++) {
        const char *id = table_label(after, row);
        if (id && dictionary_find(&before->texts, id, strlen(id)) != NO_CODE && !stale++)
            task = table_label(tasks, row);
    }
    if (task && stale == candidate->row_count)
        table_note(candidate, "the candidate's runs are the baseline's own");
    else if (task)
        table_omit(candidate, NULL,
                   "a run of '%s' is the baseline's own, so it says nothing of the candidate; run "
                   "it again, or take it out of both sides",
                   cell_excerpt(span_of(task)).text);
}

void runs_reconcile(const struct sides *sides)
{
    setups_label(sides, (struct setup_column){.name = "task"});
    report_unmatched(sides, "task", false);
    sides_drop_single_slices(sides);
    if (setups_label(sides, (struct setup_column){"model", "task", .is_judged = true})) {
        setups_keep_apart(sides, "model");
        report_unmatched(sides, "model", true);
    }
    report_limit(sides);
    report_stale(sides);
}

void runs_put_aside(struct table_builder *builder, const struct field *metric, const char *part,
                    double value)
{
    if (!(metric->keep & KEEP_NUMBERS))
        return;
    struct buffer name = {0};
    buffer_printf(&name, "%s (%s)", metric->name, part);
    struct field *field = builder_field(builder, span_of(buffer_string(&name)));
    builder_want(builder, field, KEEP_NUMBERS);
    field_put_number(field, isfinite(value) ? value : NAN);
    buffer_release(&name);
}

double *runs_take_aside(struct table *table, const char *metric, const char *part)
{
    const char *name = arena_printf(&table->arena, "%s (%s)", metric, part);
    for (size_t i = 0; i < table->column_count; i++) {
        struct column *column = table->columns[i];
        if (!name_same(column->name, name) || column->labels)
            continue;
        table->column_count--;
        memmove(table->columns + i, table->columns + i + 1,
                (table->column_count - i) * sizeof(struct column *));
        table_index_columns(table);
        return column->numbers;
    }
    return NULL;
}
