#include "history/sources/data_js.h"

#include "history/sources/data_js_tools.h"
#include "stats/numeric/sample.h"

static const char PREFIX[] = "window.BENCHMARK_DATA";

/* The start of the year 10000, in milliseconds. */
static const double LATEST_DATE = 253402300800000;

/* As in Go's own output, a name has its package only if several packages use it. */
static void add_packages(struct bench *benches, size_t count, struct arena *arena)
{
    struct dictionary names = {0};
    const char **packages = arena_array(arena, count, sizeof *packages); /* NULL for several */
    for (size_t i = 0; i < count; i++) {
        size_t known = names.count;
        uint32_t code = dictionary_add(&names, benches[i].name, strlen(benches[i].name));
        bool alone =
            code == known || (packages[code] && !strcmp(packages[code], benches[i].package));
        packages[code] = alone ? benches[i].package : NULL;
    }
    for (size_t i = 0; i < count; i++)
        if (!packages[dictionary_find(&names, benches[i].name, strlen(benches[i].name))])
            benches[i].name = arena_printf(arena, "%s%s", benches[i].name, benches[i].package);
    dictionary_release(&names);
}

/* The repeats of a benchmark are averaged. `repeats` counts them so far, by series. */
static bool put_bench(struct history *history, struct bench *bench, size_t run, double *repeats,
                      struct error *error)
{
    struct series form = {.metric = bench->form.name,
                          .stat = "mean",
                          .slice = {(const char *[]){BENCHMARK_COLUMN}, &bench->name, 1},
                          .unit = bench->form.unit,
                          .better = bench->form.better,
                          .exact = bench->form.exactness == EXACT_ALWAYS};
    const struct series *series = history_find(history, &form);
    double count = ++repeats[series ? (size_t)(series - history->series) : history->series_count];
    double value = bench->value, factor;
    if (count > 1 && series && series_unit_factor(series->unit, form.unit, &factor))
        value += (factor * series->values[run] - value) * (count - 1) / count;
    return history_put(history, &form, run, value, error);
}

/* An item with no number is a hole. */
static bool load_entry(const struct json *entry, size_t run, bool ignore_procs,
                       struct history *history, struct error *error)
{
    const struct json *items = json_member(entry, "benches");
    if (!json_is_array(items))
        return error_at(error, (struct place){.file = history->path},
                        "the run %s has no list of 'benches'; remove it", history->runs[run].name);
    struct arena arena = {0};
    size_t count = json_item_count(items);
    struct bench *benches = arena_array(&arena, count, sizeof *benches);
    for (size_t i = 0; i < count; i++) {
        benches[i] = (struct bench){.ignore_procs = ignore_procs, .arena = &arena};
        bench_read(&benches[i], json_item(items, i), tool_text(entry, "tool"));
    }
    add_packages(benches, count, &arena);
    double *repeats = arena_array(&arena, history->series_count + count, sizeof *repeats);
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        if (fabs(benches[i].value) <= SAMPLE_LARGEST_VALUE)
            sound = put_bench(history, &benches[i], run, repeats, error);
    arena_release(&arena);
    return sound;
}

/* A commit that was measured again is ID#2, and so on. */
static void add_runs(const struct json *entries, size_t first, struct history *history)
{
    struct dictionary ids = {0};
    size_t *counts = memory_zeroed(json_item_count(entries), sizeof *counts);
    for (size_t i = 0; i < json_item_count(entries); i++) {
        const char *id = tool_text(json_item(entries, i), "commit.id");
        id = id ? id : "";
        size_t count = ++counts[dictionary_add(&ids, id, strlen(id))];
        double date = json_to_number(json_member(json_item(entries, i), "date"));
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

static const struct json *find_suite(const struct json *suites, const char *name, const char *path,
                                     struct error *error)
{
    struct names names = tool_sorted_keys(suites);
    struct place place = {.file = path};
    const char *chosen = !name && names.count == 1 ? names.items[0] : name;
    const struct json *entries = chosen ? json_member(suites, chosen) : NULL;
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
static struct json *parse_script(struct span text, const char *path, struct error *error)
{
    struct buffer json = {0};
    buffer_add(&json, text.text,
               (size_t)(span_trim(text).text - text.text) + span_trim(text).length);
    for (char *byte = json.bytes; *byte && *byte != '{'; byte++)
        *byte = *byte == '\n' ? '\n' : ' ';
    json.length -= json.bytes[json.length - 1] == ';';
    struct json *document = json_read(span_of_buffer(&json), (struct place){path, 1, 1}, error);
    buffer_release(&json);
    return document;
}

bool data_js_load(struct span text, const struct data_js_choice *choice, struct history *history,
                  struct error *error)
{
    history->format = "data.js";
    struct json *document = parse_script(text, history->path, error);
    const struct json *entries =
        document ? find_suite(json_member(document, "entries"), choice->suite, history->path, error)
                 : NULL;
    size_t count = json_item_count(entries), most = choice->most_runs;
    size_t first = most && count > most ? count - most : 0;
    add_runs(entries, first, history);
    bool sound = entries != NULL;
    for (size_t run = 0; sound && run < history->run_count; run++)
        sound =
            load_entry(json_item(entries, first + run), run, choice->ignore_procs, history, error);
    free(document);
    return sound;
}
