/* pytest-benchmark's JSON. A value is one round, in seconds an iteration. */
#include "formats/common/benchmark.h"

static bool detect(const struct reading *reading)
{
    const struct json *document = reading->document;
    return json_is_object(json_at(document, "machine_info")) &&
           json_is_array(json_at(document, "benchmarks")) &&
           (json_at(document, "commit_info") || json_at(document, "benchmarks.0.fullname"));
}

/* The [id] that ends a name spells its parameters, one of which may tell the sides apart. */
static const char *name_of(const struct reading *reading, const struct json *benchmark)
{
    const char *full = tool_text(benchmark, "fullname");
    const char *column = builder_split_column(reading->builder);
    if (!full || !column ||
        !(span_starts(span_of(column), "params.") || name_same(column, "param")))
        return full;
    struct buffer name = {0};
    buffer_add(&name, full, strcspn(full, "["));
    if (!name_same(column, "param"))
        benchmark_add_parameters(&name, reading->builder, "params.", json_at(benchmark, "params"));
    return arena_take_buffer(reading->arena, &name);
}

static bool end_row(struct table_builder *builder, const struct json *benchmark, const char *name)
{
    static const char *const columns[] = {"group", "name", "param", "params", "extra_info"};
    builder_put_string(builder, BENCHMARK_COLUMN, name);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        json_flatten(builder, columns[i], json_member(benchmark, columns[i]));
    return builder_row(builder, 0);
}

static bool read_benchmark(struct reading *reading, const struct json *benchmark)
{
    const char *name = name_of(reading, benchmark);
    if (!name)
        return reading_fail(reading, 0,
                            "a benchmark has no 'fullname'; write the file with pytest "
                            "--benchmark-json=FILE");
    struct table_builder *builder = reading->builder;
    const struct json *stats = json_at(benchmark, "stats"), *data = json_at(stats, "data");
    struct metric_form form = {.name = "time", .unit = "s", .better = BETTER_LOWER};
    struct field *time = builder_metric(builder, &form);
    for (size_t i = 0; i < json_item_count(data); i++) {
        tool_put(time, json_item(data, i));
        if (!end_row(builder, benchmark, name))
            return false;
    }
    if (json_item_count(data))
        return true;
    struct json_summary summary = {json_at(stats, "rounds"), json_at(stats, "mean"),
                                   json_at(stats, "stddev")};
    if (!summary.count || !summary.mean || !summary.sd)
        return reading_fail(reading, 0,
                            "'%s' has no timings; write the file with pytest --benchmark-json=FILE",
                            cell_excerpt(span_of(name)).text);
    builder_note(builder, "to keep each round rather than a summary, run pytest with "
                          "--benchmark-save-data or --benchmark-json");
    form.name = time->name;
    benchmark_put_summary(builder, form, "s", summary);
    return end_row(builder, benchmark, name);
}

static bool read_pytest_benchmark(struct reading *reading)
{
    const struct json *benchmarks = tool_array(reading, "benchmarks", "pytest-benchmark");
    benchmark_start(reading->builder);
    for (size_t i = 0; i < json_item_count(benchmarks); i++)
        if (!read_benchmark(reading, json_item(benchmarks, i)))
            return false;
    return benchmarks != NULL;
}

static const char ADVICE[] = "run pytest with --benchmark-json=FILE";
static const struct refusal refusals[] = {
    {ANY_LINE, {"Name (time in "}, "pytest-benchmark's table", ADVICE},
    {FIRST_LINE, {"name,", ",iqr,outliers,", ",rounds"}, "pytest-benchmark's table", ADVICE},
    {0}};

const struct format pytest_benchmark_format = {.name = "pytest-benchmark",
                                               .sitting = SITTING_OF_TOOL,
                                               .detect = detect,
                                               .read = read_pytest_benchmark,
                                               .refusals = refusals};
