/* The custom JSON of github-action-benchmark: [{"name": "sort", "unit": "ms", "value": 1}]. Each
 * row has its own unit, and the direction is in the workflow rather than the file. */
#include "formats/common/benchmark.h"

/* Whoever groups the rows by `name` takes the file for a plain table. */
static bool detect(const struct reading *reading)
{
    const struct json *row = reading->first;
    size_t optional = (size_t) !!json_at(row, "range") + !!json_at(row, "extra");
    return reading->is_array && tool_text(row, "name") && json_is_string(json_at(row, "unit")) &&
           json_at(row, "value") && json_member_count(row) - optional == 3 &&
           !tool_requested(reading->request, "name");
}

/* A column has one unit, so it has none unless the rows agree. */
static struct metric_form form_of(const struct json *rows)
{
    struct metric_form form = {.name = VALUE_COLUMN, .unit = tool_text(rows, "0.unit")};
    for (size_t i = 0; form.unit && i < json_item_count(rows); i++)
        if (!span_is(tool_span(json_item(rows, i), "unit"), form.unit))
            form.unit = NULL;
    if (form.unit)
        benchmark_read_unit(&form, form.unit);
    form.better = BETTER_SAME;
    return form;
}

static bool read_action_benchmark(struct reading *reading)
{
    struct table_builder *builder = reading->builder;
    const struct json *rows = tool_array(reading, "", "github-action-benchmark");
    struct metric_form form = form_of(rows);
    benchmark_start(builder);
    builder_values_are_runs(builder);
    builder_keep_labels(builder, UNIT_COLUMN);
    for (size_t i = 0; i < json_item_count(rows); i++) {
        const struct json *row = json_item(rows, i);
        if (!tool_text(row, "name") || !json_at(row, "value"))
            return reading_fail(reading, 0, "item %zu needs a 'name' and a 'value'", i + 1);
        builder_put_string(builder, BENCHMARK_COLUMN, tool_text(row, "name"));
        builder_put_string(builder, "name", tool_text(row, "name"));
        builder_put_string(builder, UNIT_COLUMN, tool_text(row, "unit"));
        json_flatten(builder, "extra", json_at(row, "extra"));
        tool_put(builder_metric(builder, &form), json_at(row, "value"));
        if (!builder_row(builder, 0))
            return false;
    }
    return rows != NULL;
}

/* `known` has each benchmark's unit so far. */
static bool check_units(const struct table *table, json_t *known, struct error *error)
{
    const struct column *names = labels_find(table, BENCHMARK_COLUMN);
    const struct column *units = labels_find(table, UNIT_COLUMN);
    for (size_t row = 0; names && units && row < table->row_count; row++) {
        const char *name = table_label(names, row), *unit = table_label(units, row);
        if (!name || !unit)
            continue;
        const char *before = json_string_value(json_object_get(known, name));
        if (before && strcmp(before, unit) != 0)
            return error_at(error, table_place(table, row),
                            "'%s' is in %s here and in %s elsewhere; write it in one unit, or give "
                            "each measure its own name",
                            cell_excerpt(span_of(name)).text, cell_excerpt(span_of(unit)).text,
                            cell_excerpt(span_of(before)).text);
        json_object_set_new(known, name, json_string(unit));
    }
    return true;
}

/* Where each side has one unit, the gate converts it. */
static bool reconcile(const struct sides *sides)
{
    json_t *known = json_object();
    bool sound = sides_have_one_label(sides, UNIT_COLUMN) ||
                 (check_units(sides->tables[BASELINE], known, sides->error) &&
                  check_units(sides->tables[CANDIDATE], known, sides->error));
    json_decref(known);
    return sound;
}

const struct format action_benchmark_format = {.name = "github-action-benchmark",
                                               .sitting = SITTING_OF_TOOL,
                                               .detect = detect,
                                               .read = read_action_benchmark,
                                               .reconcile = reconcile};
