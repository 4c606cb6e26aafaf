/* pyperf's JSON. A run is one process, whose values are already divided by its loops. */
#include "formats/common/benchmark.h"

static bool detect(const struct reading *reading)
{
    const struct json *run = json_at(reading->document, "benchmarks.0.runs.0");
    return json_at(reading->document, "version") &&
           (json_at(reading->document, "metadata") || json_at(run, "metadata") ||
            json_at(reading->document, "benchmarks.0.metadata")) &&
           (json_at(run, "values") || json_at(run, "warmups") || json_at(run, "samples"));
}

/* A run inherits the metadata of the file and of its benchmark. */
enum { LEVEL_COUNT = 3 };

static const char *inherited(const struct json *const levels[LEVEL_COUNT], const char *path)
{
    const char *text = NULL;
    for (size_t i = LEVEL_COUNT; i > 0 && !text; i--)
        text = tool_text(levels[i - 1], path);
    return text;
}

static struct field *declare_metric(struct table_builder *builder, const char *unit)
{
    if (!unit || strcmp(unit, "second") == 0)
        return tool_declare(builder, "time", "s", BETTER_LOWER);
    if (strcmp(unit, "byte") == 0)
        return tool_declare(builder, "memory", "B", BETTER_LOWER);
    return tool_declare(builder, VALUE_COLUMN, NULL, BETTER_SAME);
}

static bool read_run(struct reading *reading, const struct json *benchmark, const struct json *run,
                     size_t number)
{
    const struct json *levels[LEVEL_COUNT] = {reading->document, benchmark, run};
    struct table_builder *builder = reading->builder;
    /* Before version 0.9.6 of the format, values were called samples. */
    const struct json *values = json_at(run, json_at(run, "values") ? "values" : "samples");
    const char *name = inherited(levels, "metadata.name");
    if (!name)
        return reading_fail(reading, 0,
                            "a benchmark has no name; use the file as pyperf --output writes it");
    if (json_item_count(json_at(run, "warmups")))
        builder_note(builder, "warm-ups and calibration runs are left out");
    for (size_t i = 0; i < json_item_count(values); i++) {
        builder_put_string(builder, BENCHMARK_COLUMN, name);
        builder_put_number(builder, "run", (double)number);
        for (size_t level = 0; level < LEVEL_COUNT; level++)
            json_flatten(builder, "metadata", json_at(levels[level], "metadata"));
        tool_put(declare_metric(builder, inherited(levels, "metadata.unit")), json_item(values, i));
        if (!builder_row(builder, 0))
            return false;
    }
    return true;
}

static bool read_benchmark(struct reading *reading, const struct json *benchmark)
{
    const struct json *runs = json_at(benchmark, "runs");
    size_t before = builder_file_rows(reading->builder);
    for (size_t i = 0; i < json_item_count(runs); i++)
        if (!read_run(reading, benchmark, json_item(runs, i), i + 1))
            return false;
    if (builder_file_rows(reading->builder) == before)
        return reading_fail(reading, 0,
                            "a benchmark has no values beyond its warm-ups; run it again with "
                            "pyperf's --processes 20");
    return true;
}

static bool read_pyperf(struct reading *reading)
{
    const struct json *benchmarks = tool_array(reading, "benchmarks", "pyperf");
    benchmark_start(reading->builder);
    builder_cluster_by(reading->builder, FILE_COLUMN);
    builder_cluster_by(reading->builder, "run");
    for (size_t i = 0; i < json_item_count(benchmarks); i++)
        if (!read_benchmark(reading, json_item(benchmarks, i)))
            return false;
    return benchmarks != NULL;
}

static const struct refusal refusals[] = {
    {ANY_LINE, {"Mean +- std dev: "}, "pyperf's summary", "run pyperf with --output FILE"}, {0}};

const struct format pyperf_format = {.name = "pyperf",
                                     .sitting = SITTING_OF_TOOL,
                                     .detect = detect,
                                     .read = read_pyperf,
                                     .refusals = refusals};
