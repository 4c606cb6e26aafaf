/* The action renames and converts what a tool wrote. That is undone here, so that the tool's own
 * output can be the candidate. */
#include "history/sources/data_js.h"

#include "base/text/unit.h"
#include "formats/common/benchmark.h"
#include "stats/numeric/sample.h"

static const char PREFIX[] = "window.BENCHMARK_DATA";

/* The start of the year 10000, in milliseconds. */
static const double LATEST_DATE = 253402300800000;

/* One item of `benches`, on its way to a series. */
struct bench {
    const char *name, *label, *extra; /* `label` is the unit as written */
    struct metric_form form;
    double value;
    struct arena *arena;
};

/* "BenchmarkSort - B/op", with "8 procs" in `extra`, was BenchmarkSort-8. Older versions leave all
 * the other measurements in the first one's unit. */
static void restore_go(struct bench *bench)
{
    const char *unit = arena_text(bench->arena, bench->label, strcspn(bench->label, " \t"));
    const char *name = bench->name, *line = strchr(bench->extra, '\n');
    name += span_starts(span_of(name), "Benchmark") ? strlen("Benchmark") : 0;
    const char *procs = line ? arena_text(bench->arena, line + 1, strcspn(line + 1, " ")) : "";
    bench->name = arena_printf(bench->arena, "%.*s%s%s", (int)strcspn(name, " "), name,
                               *procs ? "-" : "", procs);
    bench->form = (struct metric_form){.name = unit};
    benchmark_read_unit(&bench->form, unit);
    if (strcmp(unit, "allocs/op") == 0)
        bench->form = (struct metric_form){unit, .better = BETTER_LOWER, .exactness = EXACT_ALWAYS};
}

static void restore_pytest(struct bench *bench)
{
    bench->form = (struct metric_form){.name = "time", .unit = "s", .better = BETTER_LOWER};
    bench->value = 1 / bench->value;
}

/* Each repetition is an item, and so is each aggregate of them. */
static void restore_google(struct bench *bench)
{
    static const char *const aggregates[] = {"_mean", "_median", "_stddev", "_cv"};
    const char *suffix = strrchr(bench->name, '_');
    if (suffix && span_among(span_of(suffix), aggregates, COUNT_OF(aggregates))) {
        bench->value = strcmp(suffix, "_mean") == 0 ? bench->value : NAN;
        bench->name = arena_text(bench->arena, bench->name, (size_t)(suffix - bench->name));
    }
}

/* `Sort ( {"size":"10"} )` is Sort/size=10. */
static void restore_jmh_name(struct bench *bench)
{
    const char *start = strstr(bench->name, " ( {");
    json_t *parameters =
        start ? json_loads(strchr(start, '{'), JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    struct buffer name = {0};
    buffer_add(&name, bench->name,
               parameters ? (size_t)(start - bench->name) : strlen(bench->name));
    struct names keys = tool_sorted_keys(parameters);
    for (size_t i = 0; i < keys.count; i++) {
        const char *value = json_string_value(json_object_get(parameters, keys.items[i]));
        buffer_printf(&name, "/%s=%s", keys.items[i], value ? value : "");
    }
    const char *threads = strstr(bench->extra, "threads: ");
    if (threads && strcmp(threads, "threads: 1") != 0)
        buffer_printf(&name, "/threads=%s", strchr(threads, ' ') + 1);
    bench->name = arena_take_buffer(bench->arena, &name);
    names_release(&keys);
    json_decref(parameters);
}

static void restore_jmh(struct bench *bench)
{
    restore_jmh_name(bench);
    double factor;
    if (span_starts(span_of(bench->label), "ops/") &&
        unit_factor("s", strchr(bench->label, '/') + 1, &factor)) {
        bench->form = (struct metric_form){"throughput", .unit = "ops/s", .better = BETTER_HIGHER};
        bench->value *= factor;
    }
}

static const struct tool {
    const char *name, *metric;
    enum better better;
    void (*restore)(struct bench *bench);
} tools[] = {
    {"go", NULL, BETTER_LOWER, restore_go},
    {"pytest", NULL, BETTER_LOWER, restore_pytest},
    {"googlecpp", "real_time", BETTER_LOWER, restore_google},
    {"jmh", "time", BETTER_LOWER, restore_jmh},
    {"cargo", "time", BETTER_LOWER, NULL},
    {"catch2", "time", BETTER_LOWER, NULL},
    {"julia", "time", BETTER_LOWER, NULL},
    {"benchmarkdotnet", "time", BETTER_LOWER, NULL},
    {"benchmarkluau", "time", BETTER_LOWER, NULL},
    {"benchmarkjs", "throughput", BETTER_HIGHER, NULL},
    {"customBiggerIsBetter", VALUE_COLUMN, BETTER_HIGHER, NULL},
    {"customSmallerIsBetter", VALUE_COLUMN, BETTER_LOWER, NULL},
    {NULL, VALUE_COLUMN, BETTER_SAME, NULL},
};

static const char *text_or_empty(const json_t *value, const char *path)
{
    const char *text = tool_text(value, path);
    return text ? text : "";
}

static struct bench read_bench(const json_t *item, const struct tool *tool, struct arena *arena)
{
    struct bench bench = {.name = text_or_empty(item, "name"),
                          .label = text_or_empty(item, "unit"),
                          .extra = text_or_empty(item, "extra"),
                          .form = {.name = tool->metric, .unit = tool_text(item, "unit")},
                          .value = json_to_number(json_object_get(item, "value")),
                          .arena = arena};
    benchmark_read_unit(&bench.form, bench.label);
    bench.form.better = tool->better;
    if (tool->restore)
        tool->restore(&bench);
    return bench;
}

/* An item with no number is a hole. */
static bool load_entry(const json_t *entry, size_t run, struct history *history,
                       struct error *error)
{
    const json_t *items = json_object_get(entry, "benches");
    const struct tool *tool = tools;
    while (tool->name && strcmp(tool->name, text_or_empty(entry, "tool")) != 0)
        tool++;
    struct arena arena = {0};
    bool sound = json_is_array(items) || error_at(error, (struct place){.file = history->path},
                                                  "the run %s has no list of 'benches'; remove it",
                                                  history->runs[run].name);
    for (size_t i = 0; sound && i < json_array_size(items); i++) {
        struct bench bench = read_bench(json_array_get(items, i), tool, &arena);
        struct series form = {.metric = bench.form.name,
                              .stat = "mean",
                              .slice = {(const char *[]){BENCHMARK_COLUMN}, &bench.name, 1},
                              .unit = bench.form.unit,
                              .better = bench.form.better,
                              .exact = bench.form.exactness == EXACT_ALWAYS};
        if (fabs(bench.value) <= SAMPLE_LARGEST_VALUE)
            sound = history_put(history, &form, run, bench.value, error);
    }
    arena_release(&arena);
    return sound;
}

/* A commit that was measured again is ID#2, and so on. */
static void add_runs(const json_t *entries, size_t first, struct history *history)
{
    struct dictionary ids = {0};
    size_t *counts = memory_zeroed(json_array_size(entries), sizeof *counts);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *id = text_or_empty(json_array_get(entries, i), "commit.id");
        size_t count = ++counts[dictionary_add(&ids, id, strlen(id))];
        double date = json_to_number(json_object_get(json_array_get(entries, i), "date"));
        bool dated = date >= 0 && date < LATEST_DATE;
        if (i >= first)
            history_add_run(history,
                            count > 1 || !*id ? arena_printf(&history->arena, "%s#%zu", id, count)
                                              : id,
                            dated ? history_time((time_t)(date / 1000)).text : NULL);
    }
    free(counts);
    dictionary_release(&ids);
}

static const json_t *find_suite(const json_t *suites, const char *name, const char *path,
                                struct error *error)
{
    struct names names = tool_sorted_keys(suites);
    struct place place = {.file = path};
    const char *chosen = !name && names.count == 1 ? names.items[0] : name;
    const json_t *entries = chosen ? json_object_get(suites, chosen) : NULL;
    if (!json_is_array(entries)) {
        if (chosen)
            error_format(error, place, "it has no suite '%s'", chosen);
        else
            error_format(error, place, "it has %zu suites, and --suite must choose one",
                         names.count);
        error_suggest(error, name ? name : "", "suites", names.items, names.count);
    }
    names_release(&names);
    return json_is_array(entries) ? entries : NULL;
}

bool data_js_detect(struct span head)
{
    return span_starts(span_trim(head), PREFIX);
}

/* Spaces take the prefix's place, so that an error has the right line and column. */
static json_t *parse_script(struct span text, const char *path, struct error *error)
{
    struct buffer json = {0};
    buffer_add(&json, text.text,
               (size_t)(span_trim(text).text - text.text) + span_trim(text).length);
    for (char *byte = json.bytes; *byte && *byte != '{'; byte++)
        *byte = *byte == '\n' ? '\n' : ' ';
    json.length -= json.bytes[json.length - 1] == ';';
    json_t *document = json_parse(span_of_buffer(&json), (struct place){path, 1, 1}, error);
    buffer_release(&json);
    return document;
}

bool data_js_load(struct span text, const char *suite, size_t most, struct history *history,
                  struct error *error)
{
    history->format = "data.js";
    json_t *document = parse_script(text, history->path, error);
    const json_t *entries =
        document ? find_suite(json_object_get(document, "entries"), suite, history->path, error)
                 : NULL;
    size_t count = json_array_size(entries), first = most && count > most ? count - most : 0;
    add_runs(entries, first, history);
    bool sound = entries != NULL;
    for (size_t run = 0; sound && run < history->run_count; run++)
        sound = load_entry(json_array_get(entries, first + run), run, history, error);
    json_decref(document);
    return sound;
}
