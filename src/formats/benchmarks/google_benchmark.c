/* Google Benchmark's JSON. A row is one repetition, or an aggregate of them. Aggregates are used
 * only for a benchmark that has nothing else. */
#include "formats/common/benchmark.h"

static const struct metric_form metrics[] = {
    {.name = "real_time", .unit = "ns", .better = BETTER_LOWER},
    {.name = "cpu_time", .unit = "ns", .better = BETTER_LOWER},
    {.name = "bytes_per_second", .unit = "B/s", .better = BETTER_HIGHER},
    {.name = "items_per_second", .unit = "items/s", .better = BETTER_HIGHER},
};

/* Any other number in a row is a user's counter. */
static const char *const bookkeeping[] = {"family_index", "per_family_instance_index",
                                          "repetitions",  "repetition_index",
                                          "threads",      "iterations"};

struct suite_reader {
    struct reading *reading;
    json_t *by_name;           /* each row, under its `name` */
    struct dictionary settled; /* benchmarks that have given a row */
};

static bool detect(const struct reading *reading)
{
    return (json_is_object(json_at(reading->document, "context")) ||
            json_at(reading->document, "benchmarks.0.run_type")) &&
           json_is_array(json_at(reading->document, "benchmarks"));
}

static const json_t *find_aggregate(struct suite_reader *suite, struct span benchmark,
                                    const char *kind)
{
    const char *key =
        arena_printf(suite->reading->arena, "%.*s_%s", (int)benchmark.length, benchmark.text, kind);
    return json_object_get(suite->by_name, key);
}

static struct span without_suffix(const char *name)
{
    const char *mark = strrchr(name, '_');
    return mark ? span_between(name, mark) : span_of(name);
}

/* Versions without `run_type` mark an aggregate only by a suffix, and always write a _stddev. */
static bool is_aggregate(struct suite_reader *suite, const json_t *row)
{
    const char *type = tool_text(row, "run_type"), *name = tool_text(row, "name");
    if (type)
        return strcmp(type, "aggregate") == 0;
    return !find_aggregate(suite, span_of(name), "stddev") &&
           find_aggregate(suite, without_suffix(name), "stddev");
}

static bool is_complexity(const json_t *row)
{
    return json_at(row, "big_o") || json_at(row, "rms");
}

static struct span benchmark_of(const json_t *row, bool aggregate)
{
    const char *name = tool_text(row, "name"), *run_name = tool_text(row, "run_name");
    return run_name ? span_of(run_name) : aggregate ? without_suffix(name) : span_of(name);
}

static struct metric_form form_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (strcmp(key, metrics[i].name) == 0)
            return metrics[i];
    return (struct metric_form){.name = key, .on_request = true};
}

/* `deviations` is NULL unless `row` holds means. */
static void put_numbers(struct table_builder *builder, const json_t *row, const json_t *deviations)
{
    const char *key, *time_unit = tool_text(row, "time_unit");
    json_t *value;
    json_object_foreach((json_t *)row, key, value) {
        struct metric_form form = form_of(key);
        if (span_among(span_of(key), bookkeeping, COUNT_OF(bookkeeping)) ||
            (form.on_request && !json_is_number(value) && !json_is_null(value)))
            continue;
        const char *unit = form.better == BETTER_LOWER && time_unit ? time_unit : form.unit;
        struct json_summary summary = {json_at(row, "repetitions"), value,
                                       json_object_get(deviations, key)};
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
    benchmark_put_path(builder, benchmark, ':', span_of(""));
    benchmark_put_success(builder, success);
    return builder_row(builder, 0);
}

/* A run that failed or was skipped still carries times, which mean nothing. */
static bool read_repetition(struct suite_reader *suite, const json_t *row)
{
    struct reading *reading = suite->reading;
    struct span benchmark = benchmark_of(row, false);
    bool failed = json_is_true(json_at(row, "error_occurred"));
    if (failed || json_is_true(json_at(row, "skipped"))) {
        builder_note(reading->builder, "in %s, %s %s", reading->path, cell_excerpt(benchmark).text,
                     failed ? "failed" : "was skipped");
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

static bool read_aggregate(struct suite_reader *suite, const json_t *row)
{
    struct reading *reading = suite->reading;
    struct span benchmark = benchmark_of(row, true);
    if (is_complexity(row) ||
        dictionary_find(&suite->settled, benchmark.text, benchmark.length) != NO_CODE)
        return true;
    const json_t *means = find_aggregate(suite, benchmark, "mean");
    const json_t *deviations = find_aggregate(suite, benchmark, "stddev");
    if (!deviations || !(json_to_number(json_at(means, "repetitions")) >= 1))
        return reading_fail(reading, 0,
                            "'%s' has only aggregates, and not its mean, stddev and repetitions; "
                            "run it again with --benchmark_report_aggregates_only=false",
                            cell_excerpt(benchmark).text);
    builder_note(reading->builder, "to keep each repetition rather than aggregates alone, run with "
                                   "--benchmark_report_aggregates_only=false");
    json_flatten(reading->builder, "label", json_at(means, "label"));
    put_numbers(reading->builder, means, deviations);
    return end_row(suite, benchmark, true);
}

static bool index_rows(struct suite_reader *suite, const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (!tool_text(row, "name"))
            return reading_fail(suite->reading, 0,
                                "benchmark %zu has no 'name'; use the file as --benchmark_out "
                                "writes it",
                                i + 1);
        if (json_object_set(suite->by_name, tool_text(row, "name"), row) != 0)
            memory_exhausted();
    }
    return true;
}

static bool read_rows(struct suite_reader *suite, const json_t *rows)
{
    struct table_builder *builder = suite->reading->builder;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!is_complexity(row) && !is_aggregate(suite, row) && !read_repetition(suite, row))
            return false;
    }
    size_t repetitions = builder_file_rows(builder), benchmarks = suite->settled.count;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (is_aggregate(suite, row) && !read_aggregate(suite, row))
            return false;
    }
    if (repetitions && repetitions < json_array_size(rows))
        builder_note(builder, "aggregate rows are left out where the repetitions are there");
    if (repetitions && repetitions == benchmarks)
        builder_note(builder, "a file has one repetition of each benchmark; "
                              "--benchmark_repetitions=10 gives enough to test");
    return true;
}

static bool read_google_benchmark(struct reading *reading)
{
    const json_t *rows = tool_array(reading, "benchmarks", "Google Benchmark");
    struct suite_reader suite = {.reading = reading, .by_name = json_object()};
    benchmark_start(reading->builder);
    bool sound = rows && index_rows(&suite, rows) && read_rows(&suite, rows);
    json_decref(suite.by_name);
    dictionary_release(&suite.settled);
    return sound;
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
                                               .refusals = refusals};
