/* What a format tells the builder about its columns. */
#include "read/builder/table_builder.h"
#include "read/builder/table_builder_private.h"

#include "base/text/composed.h"
#include "base/text/unit.h"

/* Gives the name as the builder keeps it. */
static const char *declare_numbers(struct table_builder *builder, struct field *field,
                                   const char *unit, unsigned keep)
{
    struct column_builder *column = column_of(field);
    if (column->discovery.undecided && column->discovery.first_fault && !builder->failed) {
        /* An earlier shard was a plain table, with a bad cell in what now proves to be a metric. */
        *builder->error = *column->discovery.first_fault;
        builder->failed = true;
    }
    column->declared = true;
    column->discovery.undecided = false;
    if (keep)
        builder_want(builder, field, keep);
    column->scale = 1;
    if (unit && !column->form.unit)
        column->form.unit = arena_string(&builder_table(builder)->arena, unit);
    if (unit && !unit_factor(unit, column->form.unit, &column->scale) && field->keep & KEEP_NUMBERS)
        builder_fail(builder, 0, "'%s' is in both %s and %s, which do not convert; gate them apart",
                     field->name, column->form.unit, unit);
    return field->name;
}

struct field *builder_metric(struct table_builder *builder, const struct metric_form *form)
{
    struct field *field = builder_field(builder, span_of(form->name));
    bool gated =
        form->success || (!form->on_request && builder->request->discover && !field->selects);
    if (gated && field == &builder->ignored.field)
        builder_refuse_column(builder);
    declare_numbers(builder, field, form->unit, gated ? KEEP_NUMBERS : 0);
    struct column *column = &column_of(field)->form;
    column->role = form->success                        ? ROLE_SUCCESS
                   : form->on_request || field->selects ? ROLE_NONE
                                                        : ROLE_METRIC;
    column->better = form->better;
    column->exactness = form->exactness;
    if (!form->count_column)
        return field;
    unsigned keep = field->keep & KEEP_NUMBERS;
    column->count_column =
        declare_numbers(builder, builder_field(builder, span_of(form->count_column)), NULL, keep);
    column->sd_column =
        form->sd_column ? declare_numbers(builder, builder_field(builder, span_of(form->sd_column)),
                                          form->unit, keep)
                        : NULL;
    return field;
}

const char *builder_keep_labels(struct table_builder *builder, const char *name)
{
    struct field *field = builder_field(builder, span_of(name));
    column_of(field)->discovery.undecided = false;
    builder_want(builder, field, KEEP_LABELS);
    return field->name;
}

static void add_default(struct table_builder *builder, struct names *names, const char *name)
{
    if (!names_contain(names, name))
        names_add(names, builder_keep_labels(builder, name));
}

void builder_identity(struct table_builder *builder, const char *name)
{
    builder->defaults.identity = builder_keep_labels(builder, name);
}

void builder_values_are_runs(struct table_builder *builder)
{
    builder->defaults.values_are_runs = true;
}

void builder_slice_by(struct table_builder *builder, const char *name)
{
    add_default(builder, &builder->defaults.slice_by, name);
}

void builder_pair_by(struct table_builder *builder, const char *name)
{
    add_default(builder, &builder->defaults.pair_by, name);
}

void builder_cluster_by(struct table_builder *builder, const char *name)
{
    add_default(builder, &builder->defaults.cluster_by, name);
}

const char *builder_split_column(const struct table_builder *builder)
{
    return builder->filter.sides->column;
}

void builder_default_split(struct table_builder *builder, const char *name)
{
    if (!builder->tables[1] || builder_split_column(builder))
        return;
    struct field *field = builder_field(builder, span_of(name));
    for (size_t side = 0; side < SIDE_COUNT; side++)
        builder->filter.sides[side] = (struct row_condition){.column = field->name, .field = field};
    field->selects = true;
    column_of(field)->discovery.undecided = false;
    builder_want(builder, field, 0);
}

void builder_default_sides(struct table_builder *builder, const char *name, const char *baseline,
                           const char *candidate)
{
    struct row_filter *filter = &builder->filter;
    builder_default_split(builder, name);
    if (!builder_splits_by(builder, name) || filter->sides->value)
        return;
    filter->sides[0].value = text_composed_string(baseline, &builder->arena);
    filter->sides[1].value = text_composed_string(candidate, &builder->arena);
    filter->sides_named = true;
}

void builder_sparse(struct table_builder *builder)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        builder->cursors[side].unset = table_not_applicable();
}

void builder_discover(struct table_builder *builder)
{
    builder->file.is_plain = true;
    builder->file.discovers = builder->request->discover;
}

void builder_stop_discovery(struct table_builder *builder)
{
    builder->file.is_plain = builder->file.discovers = false;
}

void builder_restate_format(struct table_builder *builder, const char *format)
{
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        struct table *table = builder->tables[side];
        struct table_file *file = &table->files[table->file_count - 1];
        if (strcmp(file->format, format) != 0)
            file->format = arena_string(&table->arena, format);
    }
}

void builder_expect_numbers(struct table_builder *builder, struct field *field)
{
    if (column_of(field)->discovery.undecided)
        builder_want(builder, field, KEEP_NUMBERS);
}

unsigned *builder_types(struct field *field, size_t side)
{
    return &column_of(field)->kept[side].types;
}

void builder_mark_identifier(struct field *field)
{
    column_of(field)->form.role = ROLE_IDENTIFIER;
    column_of(field)->discovery.identifier = true;
}

void builder_note(struct table_builder *builder, const char *format, ...)
{
    struct buffer note = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&note, format, arguments);
    va_end(arguments);
    size_t known = builder->notes.count;
    if (dictionary_add(&builder->notes, buffer_string(&note), note.length) == known)
        table_note(builder_table(builder), "%s", buffer_string(&note));
    buffer_release(&note);
}
