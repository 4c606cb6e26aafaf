/* The JSON of `vitest bench --outputJson`: a summary of each benchmark, in milliseconds. */
#include "formats/common/benchmark.h"

/* A file whose benchmarks were all skipped has no groups. */
static bool detect(const struct reading *reading)
{
    const struct json *file = json_at(reading->document, "files.0");
    const struct json *groups = json_at(file, "groups");
    return tool_text(file, "filepath") && json_is_array(groups) &&
           (!json_item_count(groups) ||
            (json_at(groups, "0.fullName") && json_is_array(json_at(groups, "0.benchmarks"))));
}

/* A group's name starts with its file's path in the project, which `filepath` gives in full. A
 * benchmark that threw is listed with no figures. */
static bool read_benchmark(struct reading *reading, json_t *seen, const struct json *group,
                           const struct json *benchmark)
{
    struct table_builder *builder = reading->builder;
    const char *group_name = tool_text(group, "fullName"), *own_name = tool_text(benchmark, "name");
    if (!group_name || !own_name)
        return reading_fail(reading, 0,
                            "a benchmark has no name; give it one, and write the file with vitest "
                            "bench --outputJson FILE");
    const char *name = benchmark_number_namesake(
        seen, arena_printf(reading->arena, "%s > %s", group_name, own_name), reading->arena);
    struct json_summary summary = {json_at(benchmark, "sampleCount"), json_at(benchmark, "mean"),
                                   json_at(benchmark, "sd")};
    if (summary.mean && (!summary.count || !summary.sd))
        return reading_fail(reading, 0, "'%s' lacks 'sampleCount' or 'sd'; use a newer vitest",
                            cell_excerpt(span_of(name)).text);
    struct metric_form form = {.name = "time", .unit = "ms", .better = BETTER_LOWER};
    if (summary.mean)
        benchmark_put_summary(builder, form, "ms", summary);
    builder_put_string(builder, BENCHMARK_COLUMN, name);
    builder_put_string(builder, "group", group_name);
    builder_put_string(builder, "name", own_name);
    benchmark_put_success(builder, summary.mean != NULL);
    return builder_row(builder, 0);
}

static bool read_groups(struct reading *reading, json_t *seen, const struct json *groups)
{
    for (size_t i = 0; i < json_item_count(groups); i++) {
        const struct json *group = json_item(groups, i), *benchmarks = json_at(group, "benchmarks");
        for (size_t j = 0; j < json_item_count(benchmarks); j++)
            if (!read_benchmark(reading, seen, group, json_item(benchmarks, j)))
                return false;
    }
    return true;
}

static bool read_vitest(struct reading *reading)
{
    const struct json *files = tool_array(reading, "files", "vitest bench");
    json_t *seen = json_object();
    bool sound = files != NULL;
    benchmark_start(reading->builder);
    for (size_t i = 0; sound && i < json_item_count(files); i++)
        sound = read_groups(reading, seen, json_at(json_item(files, i), "groups"));
    json_decref(seen);
    if (sound && !builder_file_rows(reading->builder))
        return reading_fail(reading, 0, "no benchmark ran; see what vitest bench printed");
    return sound;
}

const struct format vitest_format = {
    .name = "vitest", .sitting = SITTING_OF_TOOL, .detect = detect, .read = read_vitest};
