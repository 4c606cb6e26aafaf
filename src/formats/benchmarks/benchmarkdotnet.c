/* BenchmarkDotNet's JSON. A value is one iteration, in nanoseconds an operation, after the tool has
 * taken off its overhead and dropped its outliers. */
#include "formats/common/benchmark.h"

static const struct metric_form TIME = {.name = "time", .unit = "ns", .better = BETTER_LOWER};
static const struct metric_form ALLOCATED = {
    .name = "allocated", .unit = "B", .better = BETTER_LOWER, .exactness = EXACT_WHEN_CONSTANT};

struct dotnet_case {
    struct reading *reading;
    const struct json *benchmark;
    const char *name, *job;
};

static bool detect(const struct reading *reading)
{
    return json_at(reading->document, "HostEnvironmentInfo.BenchmarkDotNetVersion") &&
           json_is_array(json_at(reading->document, "Benchmarks"));
}

/* DisplayInfo is "Type.Method: JOB(SETTINGS) [PARAMETERS]". A job that has no name is given one
 * such as Job-QWERTY, which may differ between runs, so its settings stand for it. */
static const char *job_of(const struct json *benchmark, struct arena *arena)
{
    struct span display = tool_span(benchmark, "DisplayInfo");
    const char *title = tool_find(display, tool_span(benchmark, "MethodTitle").text);
    const char *job = title ? title + tool_span(benchmark, "MethodTitle").length : display.text;
    if (!(job = strstr(job, ": ")))
        return "";
    job += strlen(": ");
    const char *end = strstr(job, " ["), *settings = strchr(job, '(');
    end = end ? end : job + strlen(job);
    if (settings && settings < end - 1 && span_starts(span_of(job), "Job-"))
        return arena_text(arena, settings + 1, (size_t)(end - settings - 2));
    return arena_text(arena, job, (size_t)((settings && settings < end ? settings : end) - job));
}

static bool end_row(const struct dotnet_case *one, bool success)
{
    static const char *const columns[] = {"Namespace", "Type", "Method", "Parameters"};
    struct table_builder *builder = one->reading->builder;
    builder_put_string(builder, BENCHMARK_COLUMN, one->name);
    builder_put_string(builder, "job", one->job);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        builder_put_string(builder, columns[i], tool_text(one->benchmark, columns[i]));
    benchmark_put_success(builder, success);
    return builder_row(builder, 0);
}

/* The measurements of the stage Result are the statistics' values, in the same order. */
static const struct json *next_result(const struct json *measurements, size_t *index)
{
    const struct json *measurement;
    while ((measurement = json_item(measurements, (*index)++)))
        if (span_is(tool_span(measurement, "IterationStage"), "Result"))
            break;
    return measurement;
}

/* A benchmark that threw has no statistics, and older versions write only a summary. */
static bool read_case(const struct dotnet_case *one)
{
    struct table_builder *builder = one->reading->builder;
    const struct json *statistics = json_at(one->benchmark, "Statistics");
    const struct json *values = json_at(statistics, "OriginalValues");
    const struct json *bytes = json_at(one->benchmark, "Memory.BytesAllocatedPerOperation");
    if (!json_is_object(statistics))
        return end_row(one, false);
    if (json_is_number(bytes))
        tool_put(builder_metric(builder, &ALLOCATED), bytes);
    if (!json_item_count(values)) {
        struct json_summary summary = {json_at(statistics, "N"), json_at(statistics, "Mean"),
                                       json_at(statistics, "StandardDeviation")};
        benchmark_put_summary(builder, TIME, TIME.unit, summary);
        return end_row(one, true);
    }
    for (size_t i = 0, next = 0; i < json_item_count(values); i++) {
        const struct json *result = next_result(json_at(one->benchmark, "Measurements"), &next);
        json_flatten(builder, "launch", json_at(result, "LaunchIndex"));
        tool_put(builder_metric(builder, &TIME), json_item(values, i));
        if (!end_row(one, true))
            return false;
    }
    return true;
}

/* FullName has the parameters but not the job. `counts` says how often the file has each. */
static bool read_benchmark(struct reading *reading, const struct json *benchmark, json_t *counts,
                           json_t *seen)
{
    struct dotnet_case one = {reading, benchmark, tool_text(benchmark, "FullName"),
                              job_of(benchmark, reading->arena)};
    if (!one.name)
        return reading_fail(reading, 0,
                            "a benchmark has no 'FullName'; write the file with --exporters json");
    const char *in_job = arena_printf(reading->arena, "%s/job=%s", one.name, one.job);
    if (json_integer_value(json_object_get(counts, one.name)) > 1)
        one.name = in_job;
    const char *number = benchmark_number_namesake(seen, in_job, reading->arena) + strlen(in_job);
    if (tool_splits_by(reading->builder, "", span_of("job")))
        one.name = tool_text(benchmark, "FullName");
    one.name = arena_printf(reading->arena, "%s%s", one.name, number);
    return read_case(&one);
}

static bool read_benchmarkdotnet(struct reading *reading)
{
    const struct json *benchmarks = tool_array(reading, "Benchmarks", "BenchmarkDotNet");
    json_t *counts = json_object(), *seen = json_object();
    bool sound = benchmarks != NULL;
    benchmark_start(reading->builder);
    for (size_t i = 0; i < json_item_count(benchmarks); i++)
        benchmark_number_namesake(counts, tool_span(json_item(benchmarks, i), "FullName").text,
                                  reading->arena);
    for (size_t i = 0; sound && i < json_item_count(benchmarks); i++)
        sound = read_benchmark(reading, json_item(benchmarks, i), counts, seen);
    json_decref(counts);
    json_decref(seen);
    return sound;
}

const struct format benchmarkdotnet_format = {.name = "benchmarkdotnet",
                                              .sitting = SITTING_OF_TOOL,
                                              .detect = detect,
                                              .read = read_benchmarkdotnet};
