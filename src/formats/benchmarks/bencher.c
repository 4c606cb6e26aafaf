/* Bencher's metric format: {BENCHMARK: {MEASURE: {"value": 1, "lower_value": 0, "upper_value":
 * 2}}}. The bounds mean something else for each tool, and are left out. */
#include "formats/common/benchmark.h"

static const struct metric_form built_in_measures[] = {
    {.name = "latency", .unit = "ns", .better = BETTER_LOWER},
    {.name = "throughput", .unit = "ops/s", .better = BETTER_HIGHER},
    {.name = "build-time", .unit = "s", .better = BETTER_LOWER},
    {.name = "file-size", .unit = "B", .better = BETTER_LOWER, .exactness = EXACT_WHEN_CONSTANT},
};

static struct metric_form form_of(const char *measure)
{
    for (size_t i = 0; i < COUNT_OF(built_in_measures); i++)
        if (name_same(measure, built_in_measures[i].name))
            return built_in_measures[i];
    return (struct metric_form){.name = measure};
}

/* Whoever names a cell, such as sort.latency.value, takes the file for one nested record. */
static bool names_a_cell(const struct reading *reading)
{
    for (size_t i = 0; i < reading->request->column_count; i++)
        if (json_is_number(json_at(reading->document, reading->request->columns[i].name)))
            return true;
    return false;
}

/* The shape alone could be anyone's, so a bound or a built-in measure must be there too. */
static bool detect(const struct reading *reading)
{
    const char *name, *measure;
    const struct json *measures, *metric;
    bool particular = false;
    JSON_EACH_MEMBER(reading->document, name, measures) {
        if (!json_is_object(measures))
            return false;
        JSON_EACH_MEMBER(measures, measure, metric) {
            size_t bounds = (size_t) !!json_member(metric, "lower_value") +
                            !!json_member(metric, "upper_value");
            if (!json_member(metric, "value") || json_member_count(metric) != 1 + bounds)
                return false;
            particular |= bounds || form_of(measure).unit;
        }
    }
    return particular && !names_a_cell(reading);
}

static bool read_benchmark(struct reading *reading, const char *name, const struct json *measures)
{
    const char *measure;
    const struct json *metric;
    bool sound = json_is_object(measures);
    JSON_EACH_MEMBER(measures, measure, metric) {
        struct metric_form form = form_of(measure);
        const struct json *value = json_member(metric, "value");
        sound = sound && value;
        tool_put(builder_metric(reading->builder, &form), value);
    }
    if (!sound)
        return reading_fail(reading, 0,
                            "'%s' is not {MEASURE: {\"value\": NUMBER}}; check --input-format",
                            cell_excerpt(span_of(name)).text);
    builder_put_string(reading->builder, BENCHMARK_COLUMN, name);
    return builder_row(reading->builder, 0);
}

static bool read_bencher(struct reading *reading)
{
    const char *name;
    const struct json *document = reading_document(reading), *measures;
    benchmark_start(reading->builder);
    builder_values_are_runs(reading->builder);
    JSON_EACH_MEMBER(document, name, measures) {
        if (!read_benchmark(reading, name, measures))
            return false;
    }
    return document != NULL;
}

const struct format bencher_format = {
    .name = "bencher", .sitting = SITTING_OF_TOOL, .detect = detect, .read = read_bencher};
