/* What a format declares to the builder, and how it reaches the finished tables. */
#include "read/builder/table_builder_private.h"

#include <stdarg.h>

#include "base/text/unit.h"

static const char *copy_name(struct table *table, const char *name)
{
    return name ? arena_string(&table->arena, name) : NULL;
}

static void declare_unit(struct table_builder *builder, struct field *field, const char *unit)
{
    field->scale = 1;
    if (!field->form.unit)
        field->form.unit = copy_name(builder_table(builder), unit);
    if (!unit || unit_factor(unit, field->form.unit, &field->scale) || builder->failed ||
        !(field->keep & KEEP_NUMBERS))
        return;
    builder->failed = true;
    error_format(builder->error, (struct place){.file = builder->destinations->place.file},
                 "'%s' is in both %s and %s, which do not convert; gate them apart", field->name,
                 field->form.unit, unit);
}

/* Gives the name as the builder keeps it. */
static const char *declare_companion(struct table_builder *builder, const char *name,
                                     const char *unit, unsigned keep)
{
    if (!name)
        return NULL;
    struct field *field = builder_field(builder, span_of(name));
    if (field->on_trial && field->evidence.first_fault && !builder->failed) {
        /* An earlier shard was a plain table, with a bad cell in what now proves to be a metric. */
        *builder->error = *field->evidence.first_fault;
        builder->failed = true;
    }
    field->declared = true;
    field->on_trial = false;
    if (keep)
        builder_want(builder, field, keep);
    declare_unit(builder, field, unit);
    return field->name;
}

struct field *builder_metric(struct table_builder *builder, const struct metric_form *form)
{
    struct field *field = builder_field(builder, span_of(form->name));
    bool gated =
        form->success || (!form->on_request && builder->request->discover && !field->selects);
    if (gated && field == &builder->ignored)
        builder_refuse_column(builder);
    declare_companion(builder, form->name, form->unit, gated ? KEEP_NUMBERS : 0);
    struct column *column = &field->form;
    column->role = form->success                        ? ROLE_SUCCESS
                   : form->on_request || field->selects ? ROLE_NONE
                                                        : ROLE_METRIC;
    column->better = form->better;
    column->exactness = form->exactness;
    if (form->count_column) {
        unsigned keep = field->keep & KEEP_NUMBERS;
        column->count_column = declare_companion(builder, form->count_column, NULL, keep);
        column->sd_column = declare_companion(builder, form->sd_column, form->unit, keep);
    }
    return field;
}

static const char *keep_labels(struct table_builder *builder, const char *name)
{
    struct field *field = builder_field(builder, span_of(name));
    field->on_trial = false;
    builder_want(builder, field, KEEP_LABELS);
    return field->name;
}

void builder_keep(struct table_builder *builder, const char *name, unsigned keep)
{
    struct field *field = builder_field(builder, span_of(name));
    field->on_trial &= !(keep & KEEP_LABELS);
    builder_want(builder, field, keep);
}

static void add_default(struct table_builder *builder, struct names *names, const char *name)
{
    if (!names_contain(names, name))
        names_add(names, keep_labels(builder, name));
}

void builder_identity(struct table_builder *builder, const char *name)
{
    builder->defaults.identity = keep_labels(builder, name);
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
        builder->filter.sides[side] = (struct condition){.column = field->name, .field = field};
    field->selects = true;
    field->on_trial = false;
    builder_want(builder, field, 0);
}

static bool splits_by(const struct table_builder *builder, const char *name)
{
    return builder_split_column(builder) && name_same(builder_split_column(builder), name);
}

void builder_default_sides(struct table_builder *builder, const char *name, const char *baseline,
                           const char *candidate)
{
    struct row_filter *filter = &builder->filter;
    builder_default_split(builder, name);
    if (!splits_by(builder, name) || filter->sides->value)
        return;
    filter->sides[0].value = baseline;
    filter->sides[1].value = candidate;
    filter->sides_named = true;
}

void builder_sparse(struct table_builder *builder)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        builder->destinations[side].unset = table_not_applicable();
}

void builder_discover(struct table_builder *builder)
{
    builder->file.discovers = builder->request->discover;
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

static void copy_default(const struct table_builder *builder, struct table *table,
                         const struct names *from, struct names *to)
{
    for (size_t i = 0; i < from->count; i++)
        if (!splits_by(builder, from->items[i]))
            names_add(to, copy_name(table, from->items[i]));
}

static void copy_defaults(const struct table_builder *builder, struct table *table)
{
    const struct table_defaults *defaults = &builder->defaults;
    if (defaults->identity && !splits_by(builder, defaults->identity))
        table->defaults.identity = copy_name(table, defaults->identity);
    copy_default(builder, table, &defaults->slice_by, &table->defaults.slice_by);
    copy_default(builder, table, &defaults->pair_by, &table->defaults.pair_by);
    copy_default(builder, table, &defaults->cluster_by, &table->defaults.cluster_by);
}

static void move_column(struct field *field, struct destination *to, struct table *table)
{
    field_complete(field, to);
    field_resize(field, to->side, to->row);
    struct column *column = table_add_column(table, field->name);
    const char *name = column->name;
    *column = field->kept[to->side];
    field->kept[to->side] = (struct column){0};
    column->name = name;
    column->role = field->form.role;
    column->better = field->form.better;
    column->exactness = field->form.exactness;
    column->unit = copy_name(table, field->form.unit);
    column->count_column = copy_name(table, field->form.count_column);
    column->sd_column = copy_name(table, field->form.sd_column);
}

bool builder_finish(struct table_builder *builder)
{
    if (!run_shards_conclude(&builder->run_shards, builder->error))
        return false;
    for (size_t i = 0; i < builder->all.count; i++)
        if (!field_check_percents(builder->all.items[i], builder->destinations, builder->error) ||
            !field_check_truths(builder->all.items[i], builder->destinations, builder->error))
            return false;
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        for (size_t i = 0; i < builder->all.count; i++)
            move_column(builder->all.items[i], &builder->destinations[side], builder->tables[side]);
        copy_defaults(builder, builder->tables[side]);
    }
    return row_filter_conclude(&builder->filter, builder->tables, builder->error);
}
