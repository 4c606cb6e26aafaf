#include "formats/common/benchmark.h"

#include "base/text/unit.h"

void benchmark_start(struct table_builder *builder)
{
    builder_identity(builder, BENCHMARK_COLUMN);
    builder_sparse(builder);
}

void benchmark_put_success(struct table_builder *builder, bool success)
{
    struct metric_form form = {.name = "success", .better = BETTER_HIGHER, .success = true};
    field_put_boolean(builder_metric(builder, &form), success);
}

void benchmark_put_path(struct table_builder *builder, struct span path, char mark,
                        struct span suffix)
{
    struct buffer name = {0};
    const char *end = path.text + path.length;
    for (const char *start = path.text, *next; start < end; start = next) {
        next = memchr(start + 1, '/', (size_t)(end - start - 1));
        next = next ? next : end;
        const char *at = memchr(start, mark, (size_t)(next - start));
        if (*start == '/' && at) {
            /* A cell that is set already is a measurement, which a parameter must not replace. */
            struct field *field = builder_field(builder, span_between(start + 1, at));
            if (field->cell.type == CELL_ABSENT)
                field_put_copy(field, cell_of_text(span_between(at + 1, next)));
            if (tool_splits_by(builder, "", span_between(start + 1, at)))
                continue;
        }
        buffer_add(&name, start, (size_t)(next - start));
    }
    buffer_add(&name, suffix.text, suffix.length);
    builder_put_string(builder, BENCHMARK_COLUMN, buffer_string(&name));
    buffer_release(&name);
}

void benchmark_add_parameters(struct buffer *name, const struct table_builder *builder,
                              const char *prefix, const struct json *parameters)
{
    struct names keys = tool_sorted_keys(parameters);
    for (size_t i = 0; i < keys.count; i++) {
        if (tool_splits_by(builder, prefix, span_of(keys.items[i])))
            continue;
        const struct json *value = json_member(parameters, keys.items[i]);
        char *text = json_is_string(value) ? memory_string(json_text(value))
                                           : json_written(value, JSON_COMPACT);
        buffer_printf(name, "/%s=%s", keys.items[i], text);
        free(text);
    }
    names_release(&keys);
}

const char *benchmark_number_namesake(json_t *counts, const char *name, struct arena *arena)
{
    json_int_t count = json_integer_value(json_object_get(counts, name)) + 1;
    if (json_object_set_new_nocheck(counts, name, json_integer(count)))
        memory_exhausted();
    return count > 1 ? arena_printf(arena, "%s #%zu", name, (size_t)count) : name;
}

/* No direction follows from a unit's kind: errors/s is a rate too, and saved-bytes a size. */
static enum better direction_of(struct span label)
{
    if (span_is(label, "MB/s") || span_is(label, "B/s"))
        return BETTER_HIGHER;
    bool is_cost = span_is(label, "ns/op") || span_is(label, "sec/op") || span_is(label, "B/op") ||
                   span_is(label, "allocs/op");
    return is_cost ? BETTER_LOWER : BETTER_SAME;
}

void benchmark_read_unit(struct metric_form *form, const char *label)
{
    const char *end = label + strcspn(label, "/"), *start = end;
    while (start > label && start[-1] != '-')
        start--;
    const struct unit *per = *end ? unit_find(end + 1, strlen(end + 1)) : NULL;
    const struct unit *amount = unit_find(start, (size_t)(end - start));
    if (per && per->dimension == DIMENSION_TIME)
        form->unit = start;
    else if (amount)
        form->unit = amount->name;
    form->better = direction_of(span_of(label));
}

void benchmark_put_summary(struct table_builder *builder, struct metric_form form,
                           const char *values_unit, struct json_summary summary)
{
    struct buffer sd_column = {0};
    buffer_printf(&sd_column, "%s.sd", form.name);
    form.count_column = "n";
    form.sd_column = buffer_string(&sd_column);
    tool_put(tool_metric(builder, form, values_unit), summary.mean);
    tool_put(builder_field(builder, span_of(form.count_column)), summary.count);
    tool_put(builder_field(builder, span_of(form.sd_column)), summary.sd);
    buffer_release(&sd_column);
}

void benchmark_renew_directions(const struct sides *sides)
{
    const struct table *baseline = sides->tables[0], *candidate = sides->tables[1];
    for (size_t i = 0; baseline->recording && i < baseline->column_count; i++) {
        const struct column *column = table_find(candidate, baseline->columns[i]->name);
        if (column && candidate->defaults.identity)
            baseline->columns[i]->better = column->better;
    }
}

bool benchmark_join_single(const struct sides *sides)
{
    if (sides->tables[1]->defaults.identity && sides_have_one_label(sides, BENCHMARK_COLUMN))
        sides_join_lone_labels(sides, BENCHMARK_COLUMN);
    return true;
}
