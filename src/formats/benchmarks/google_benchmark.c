/* Google Benchmark's JSON. A row is one repetition, or an aggregate of them. Aggregates are used
 * only for a benchmark that has nothing else. */
#include "formats/common/benchmark.h"

static const struct metric_form metrics[] = {
    {.name = "real_time", .unit = "ns", .better = BETTER_LOWER},
    {.name = "cpu_time", .unit = "ns", .better = BETTER_LOWER},
    {.name = "bytes_per_second", .unit = "B/s", .better = BETTER_HIGHER},
    {.name = "items_per_second", .unit = "items/s", .better = BETTER_HIGHER},
};

/* What a memory manager reports. */
static const char *const memory_metrics[] = {"allocs_per_iter", "max_bytes_used",
                                             "total_allocated_bytes", "net_heap_growth"};

/* Starts the name of a counter whose own name is taken. */
static const char COUNTER_PREFIX[] = "counters.";

/* Any other number in a row is a user's counter. */
static const char *const bookkeeping[] = {"family_index", "per_family_instance_index",
                                          "repetitions",  "repetition_index",
                                          "threads",      "iterations"};

struct suite_reader {
    struct reading *reading;
    const struct json **rows;
    size_t row_count;
    struct dictionary names;
    const struct json **by_name; /* the last row with each `name`, by code in `names` */
    struct dictionary settled;   /* benchmarks that have given a row */
};

/* The text decides for a file that does not parse, as when it repeats a key or was cut short. */
static bool detect(const struct reading *reading)
{
    const struct json *document = reading->document, *row = json_at(document, "benchmarks.0");
    if (!reading->first)
        return span_starts(reading->first_line, "{") &&
               tool_find(reading->head, "\"mhz_per_cpu\":") &&
               tool_find(reading->head, "\"benchmarks\":");
    return json_is_array(json_at(document, "benchmarks")) &&
           (json_at(document, "context.mhz_per_cpu") ||
            (json_at(row, "name") && json_at(row, "family_index")) ||
            (json_at(row, "real_time") && (json_at(row, "time_unit") || json_at(row, "cpu_time"))));
}

/* A counter is written beside the library's own keys even if it is called `threads`. This copies
 * the text with a prefix on each key that repeats one since the last brace. */
static void rename_repeated_keys(struct span text, struct buffer *out)
{
    struct dictionary keys = {0};
    for (size_t size; text.length; text = span_after(text, size)) {
        size = *text.text == '"' ? json_extent(text) : 1;
        size = size ? size : text.length;
        if (*text.text == '{' || *text.text == '}') {
            dictionary_release(&keys);
            keys = (struct dictionary){0};
        }
        size_t count = keys.count;
        buffer_add(out, text.text, 1);
        if (size > 1 && span_starts(span_after(text, size), ":") &&
            dictionary_add(&keys, text.text, size) < count)
            buffer_add_string(out, COUNTER_PREFIX);
        buffer_add(out, text.text + 1, size - 1);
    }
    dictionary_release(&keys);
}

static const struct json *parse_rows(struct reading *reading)
{
    if (!reading_document(reading) && !reading->window->failed) {
        struct buffer text = {0};
        rename_repeated_keys(reading->window->unread, &text);
        reading->document =
            json_read(span_of_buffer(&text), (struct place){reading->path, 1, 1}, reading->error);
        buffer_release(&text);
    }
    return reading->document ? tool_array(reading, "benchmarks", "Google Benchmark") : NULL;
}

static const struct json *find_aggregate(struct suite_reader *suite, struct span benchmark,
                                         const char *kind)
{
    const char *key =
        arena_printf(suite->reading->arena, "%.*s_%s", (int)benchmark.length, benchmark.text, kind);
    uint32_t code = dictionary_find(&suite->names, key, strlen(key));
    return code == NO_CODE ? NULL : suite->by_name[code];
}

static struct span without_suffix(const char *name)
{
    const char *mark = strrchr(name, '_');
    return mark ? span_between(name, mark) : span_of(name);
}

/* Versions without `run_type` mark an aggregate only by a suffix, and always write a _stddev. */
static bool is_aggregate(struct suite_reader *suite, const struct json *row)
{
    const char *type = tool_text(row, "run_type"), *name = tool_text(row, "name");
    if (type)
        return strcmp(type, "aggregate") == 0;
    return !find_aggregate(suite, span_of(name), "stddev") &&
           find_aggregate(suite, without_suffix(name), "stddev");
}

static bool is_complexity(const struct json *row)
{
    return (json_at(row, "big_o") || json_at(row, "rms")) && !json_at(row, "real_time");
}

static struct span benchmark_of(const struct json *row, bool aggregate)
{
    const char *name = tool_text(row, "name"), *run_name = tool_text(row, "run_name");
    return run_name ? span_of(run_name) : aggregate ? without_suffix(name) : span_of(name);
}

static struct metric_form form_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (strcmp(key, metrics[i].name) == 0)
            return metrics[i];
    bool is_memory = span_among(span_of(key), memory_metrics, COUNT_OF(memory_metrics));
    return (struct metric_form){key, .better = is_memory ? BETTER_LOWER : BETTER_SAME,
                                .on_request = true};
}

/* An aggregate's `iterations` counts the repetitions that gave a value. Some versions count all. */
static const struct json *count_of(const struct json *means)
{
    const struct json *used = json_at(means, "iterations"),
                      *planned = json_at(means, "repetitions");
    return json_to_number(used) > 1 && json_to_number(used) < json_to_number(planned) ? used
                                                                                      : planned;
}

/* `deviations` is NULL unless `row` holds means. */
static void put_numbers(struct table_builder *builder, const struct json *row,
                        const struct json *deviations)
{
    const char *key, *time_unit = tool_text(row, "time_unit");
    const struct json *value;
    JSON_EACH_MEMBER(row, key, value) {
        struct metric_form form = form_of(key);
        if (span_among(span_of(key), bookkeeping, COUNT_OF(bookkeeping)) ||
            (form.on_request && !json_is_number(value) && !json_is_null(value)))
            continue;
        if (deviations && name_same(key, "n"))
            form.name = "counters.n"; /* `n` is the size of a summary */
        bool is_time = form.better == BETTER_LOWER && form.unit;
        const char *unit = is_time && time_unit ? time_unit : form.unit;
        struct json_summary summary = {count_of(row), value, json_member(deviations, key)};
        if (deviations)
            benchmark_put_summary(builder, form, unit, summary);
        else
            tool_put(tool_metric(builder, form, unit), value);
    }
}

static bool end_row(struct suite_reader *suite, struct span benchmark, bool success)
{
    struct table_builder *builder = suite->reading->builder;
    dictionary_add(&suite->settled, benchmark.text, benchmark.length);
    const char *end = benchmark.text + benchmark.length, *number = tool_find(benchmark, " #");
    number = number ? number : end;
    benchmark_put_path(builder, span_between(benchmark.text, number), ':',
                       span_between(number, end));
    benchmark_put_success(builder, success);
    return builder_row(builder, 0);
}

static void put_missing_times(const struct reading *reading)
{
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (metrics[i].better == BETTER_LOWER)
            field_put_missing(builder_metric(reading->builder, &metrics[i]));
}

/* A run that failed or was skipped still carries times, which mean nothing. */
static bool read_repetition(struct suite_reader *suite, const struct json *row)
{
    struct reading *reading = suite->reading;
    struct span benchmark = benchmark_of(row, false);
    bool failed = json_is_true(json_at(row, "error_occurred"));
    if (failed || json_is_true(json_at(row, "skipped"))) {
        builder_note(reading->builder, "in %s, %s %s", reading->path, cell_excerpt(benchmark).text,
                     failed ? "failed" : "was skipped");
        if (!failed)
            put_missing_times(reading);
    } else if (json_at(row, "real_time") || json_at(row, "cpu_time")) {
        json_flatten(reading->builder, "", row);
        put_numbers(reading->builder, row, NULL);
    } else {
        return reading_fail(reading, 0,
                            "'%s' has no times; use the file as --benchmark_out writes it",
                            cell_excerpt(benchmark).text);
    }
    return end_row(suite, benchmark, !failed);
}

static bool read_aggregate(struct suite_reader *suite, const struct json *row)
{
    struct reading *reading = suite->reading;
    struct span benchmark = benchmark_of(row, true);
    if (is_complexity(row) ||
        dictionary_find(&suite->settled, benchmark.text, benchmark.length) != NO_CODE)
        return true;
    const struct json *means = find_aggregate(suite, benchmark, "mean");
    const struct json *deviations = find_aggregate(suite, benchmark, "stddev");
    if (!deviations || !(json_to_number(json_at(means, "repetitions")) >= 1))
        return reading_fail(reading, 0,
                            "'%s' has only aggregates, and not its mean, stddev and repetitions; "
                            "run it again with --benchmark_report_aggregates_only=false",
                            cell_excerpt(benchmark).text);
    builder_note(reading->builder,
                 "aggregates alone can hide repetitions that ended in an error; to keep each, run "
                 "with --benchmark_report_aggregates_only=false and no ReportAggregatesOnly()");
    if (count_of(means) != json_at(means, "repetitions"))
        table_omit(builder_table(reading->builder), NULL,
                   "in %s, only %g of the %g repetitions of '%s' gave a time, and the others "
                   "failed or were skipped; see why with --benchmark_report_aggregates_only=false",
                   reading->path, json_to_number(count_of(means)),
                   json_to_number(json_at(means, "repetitions")), cell_excerpt(benchmark).text);
    json_flatten(reading->builder, "label", json_at(means, "label"));
    put_numbers(reading->builder, means, deviations);
    return end_row(suite, benchmark, true);
}

static int compare_numbers(const struct json *left, const struct json *right, const char *key)
{
    double a = json_number(json_at(left, key)), b = json_number(json_at(right, key));
    return (a > b) - (a < b);
}

static int compare_names(const struct json *left, const struct json *right)
{
    return strcmp(tool_span(left, "run_name").text, tool_span(right, "run_name").text);
}

static int compare_instances(const void *left, const void *right)
{
    const struct json *a = **(const struct json **const *)left,
                      *b = **(const struct json **const *)right;
    int order = compare_names(a, b);
    order = order ? order : compare_numbers(a, b, "family_index");
    return order ? order : compare_numbers(a, b, "per_family_instance_index");
}

static const struct json *with_number(const struct json *row, size_t number, struct arena *arena)
{
    struct span run_name = tool_span(row, "run_name"), name = tool_span(row, "name");
    if (!run_name.length || !span_starts(name, run_name.text))
        return row;
    const char *numbered = arena_printf(arena, "%s #%zu", run_name.text, number);
    const char *whole = arena_printf(arena, "%s%s", numbered, name.text + run_name.length);
    struct json *names[] = {json_of_text(span_of(numbered)), json_of_text(span_of(whole))};
    struct json_pair changes[] = {{"run_name", names[0]}, {"name", names[1]}};
    struct json *changed = json_changed(row, changes, COUNT_OF(changes));
    row = json_clone_in(arena, changed);
    free(changed);
    free(names[0]);
    free(names[1]);
    return row;
}

/* Benchmarks may be registered under one name. They are numbered in that order, since the indexes
 * themselves shift with a filter, and the rows with --benchmark_enable_random_interleaving. */
static void number_namesakes(struct suite_reader *suite)
{
    struct arena *arena = suite->reading->arena;
    size_t count = 0;
    const struct json ***sorted = arena_array(arena, suite->row_count + 1, sizeof *sorted);
    size_t *earlier = arena_array(arena, suite->row_count + 1, sizeof *earlier);
    for (size_t i = 0; i < suite->row_count; i++)
        if (!is_complexity(suite->rows[i]))
            sorted[count++] = &suite->rows[i];
    qsort((void *)sorted, count, sizeof *sorted, compare_instances);
    for (size_t i = 1; i < count; i++)
        if (compare_names(*sorted[i - 1], *sorted[i]) == 0)
            earlier[i] = earlier[i - 1] + (compare_instances(&sorted[i - 1], &sorted[i]) != 0);
    for (size_t i = 0; i < count; i++)
        if (earlier[i])
            *sorted[i] = with_number(*sorted[i], earlier[i] + 1, arena);
}

static bool index_rows(struct suite_reader *suite, const struct json *rows)
{
    struct arena *arena = suite->reading->arena;
    suite->row_count = json_item_count(rows);
    suite->rows = arena_array(arena, suite->row_count, sizeof(struct json *));
    suite->by_name = arena_array(arena, suite->row_count, sizeof(struct json *));
    for (size_t i = 0; i < suite->row_count; i++) {
        suite->rows[i] = json_item(rows, i);
        if (!tool_text(suite->rows[i], "name"))
            return reading_fail(suite->reading, 0,
                                "benchmark %zu has no 'name'; use the file as --benchmark_out "
                                "writes it",
                                i + 1);
    }
    number_namesakes(suite);
    for (size_t i = 0; i < suite->row_count; i++) {
        struct span name = tool_span(suite->rows[i], "name");
        suite->by_name[dictionary_add(&suite->names, name.text, name.length)] = suite->rows[i];
    }
    return true;
}

static bool read_rows(struct suite_reader *suite)
{
    struct table_builder *builder = suite->reading->builder;
    for (size_t i = 0; i < suite->row_count; i++) {
        const struct json *row = suite->rows[i];
        if (!is_complexity(row) && !is_aggregate(suite, row) && !read_repetition(suite, row))
            return false;
    }
    size_t repetitions = builder_file_rows(builder), benchmarks = suite->settled.count;
    for (size_t i = 0; i < suite->row_count; i++) {
        const struct json *row = suite->rows[i];
        if (is_aggregate(suite, row) && !read_aggregate(suite, row))
            return false;
    }
    if (repetitions && repetitions < suite->row_count)
        builder_note(builder, "aggregate rows are left out where the repetitions are there");
    if (repetitions && repetitions == benchmarks && !suite->reading->one_run)
        builder_note(builder, "a file has one repetition of each benchmark; "
                              "--benchmark_repetitions=10 gives enough to test");
    return true;
}

static bool read_google_benchmark(struct reading *reading)
{
    const struct json *rows = parse_rows(reading);
    struct suite_reader suite = {.reading = reading};
    benchmark_start(reading->builder);
    bool sound = rows && index_rows(&suite, rows) && read_rows(&suite);
    dictionary_release(&suite.names);
    dictionary_release(&suite.settled);
    return sound;
}

/* Such a benchmark works in other threads or devices, and its main thread may only wait. */
static bool ignores_cpu_time(struct span name)
{
    return (tool_find(name, "/real_time") || tool_find(name, "/manual_time")) &&
           !tool_find(name, "/process_time");
}

static void leave_out_cpu_time(struct table *table)
{
    const struct column *names = labels_find(table, BENCHMARK_COLUMN);
    struct column *times = table_find(table, "cpu_time");
    size_t left_out = 0;
    for (size_t row = 0; names && times && times->numbers && row < table->row_count; row++) {
        const char *name = table_label(names, row);
        if (name && ignores_cpu_time(span_of(name))) {
            times->numbers[row] = table_not_applicable();
            left_out++;
        }
    }
    if (!left_out)
        return;
    if (left_out == table->row_count)
        times->role = ROLE_NONE;
    table_note(table, "under /real_time or /manual_time, cpu_time is the main thread's alone, and "
                      "is gated only by --metric");
}

/* A baseline is recorded with every cpu_time, since a later policy may name it. */
static bool reconcile(const struct sides *sides)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (sides->request->discover && sides->tables[0]->row_count)
            leave_out_cpu_time(sides->tables[side]);
    return true;
}

static const char ADVICE[] = "run it with --benchmark_out=FILE --benchmark_repetitions=10";
static const struct refusal refusals[] = {
    {ANY_LINE, {"name,iterations,real_time,cpu_time,time_unit"}, "Google Benchmark's CSV", ADVICE},
    {ANY_LINE,
     {"Benchmark  ", " CPU ", " Iterations"},
     "Google Benchmark's console output",
     ADVICE},
    {0}};

const struct format google_benchmark_format = {.name = "google-benchmark",
                                               .sitting = SITTING_OF_TOOL,
                                               .detect = detect,
                                               .read = read_google_benchmark,
                                               .refusals = refusals,
                                               .reconcile = reconcile};
