/* The builder's columns and rows. What formats say about them is in declarations.c. */
#include "read/builder/table_builder.h"
#include "read/builder/table_builder_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/stream/limits.h"

enum { FIRST_CAPACITY = 64 };

struct table *builder_table(const struct table_builder *builder)
{
    return builder->tables[1] ? builder->tables[1] : builder->tables[0];
}

size_t builder_file_rows(const struct table_builder *builder)
{
    return builder->file.rows;
}

size_t builder_rows_kept(const struct table_builder *builder)
{
    return builder->cursors[0].row + builder->cursors[1].row;
}

bool builder_is_observed(const struct table_builder *builder)
{
    return builder->observed_side < SIDE_COUNT;
}

bool builder_has_failed(const struct table_builder *builder)
{
    return builder->failed;
}

void builder_fail(struct table_builder *builder, size_t line, const char *format, ...)
{
    if (builder->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    error_format(builder->error, (struct place){builder->cursors->place.file, line, 0}, "%s",
                 arena_vprintf(&builder_table(builder)->arena, format, arguments));
    va_end(arguments);
    builder->failed = true;
}

void builder_want(struct table_builder *builder, struct field *field, unsigned keep)
{
    if (field == &builder->ignored.field)
        return;
    if (!field->wanted || column_of(field)->only_glimpsed)
        *ARRAY_APPEND(builder->wanted.items, builder->wanted.count) = column_of(field);
    column_of(field)->only_glimpsed = false;
    field->wanted = true;
    field->keep |= keep;
    column_of(field)->discovery.sole_use = false;
    if (strcmp(field->name, FILE_COLUMN) == 0)
        builder->file_field = field;
}

bool builder_needs(const struct table_builder *builder, const char *name)
{
    struct positions alike = name_index_find(&builder->requested, name);
    for (size_t i = 0; i < alike.count; i++)
        if (name_same(builder->request->columns[alike.items[i]].name, name))
            return true;
    for (size_t i = 0; i < builder->filter.filter_count; i++)
        if (name_same(builder->filter.filters[i].column, name))
            return true;
    return builder_splits_by(builder, name);
}

static void apply_request(struct table_builder *builder, struct field *field)
{
    const struct request *request = builder->request;
    struct positions alike = name_index_find(&builder->requested, field->name);
    for (size_t next = 0; next < alike.count; next++) {
        size_t i = alike.items[next];
        if (!name_same(request->columns[i].name, field->name))
            continue;
        builder_want(builder, field, request->columns[i].keep);
        field->observed = builder_is_observed(builder);
        if (!builder->observed_fields[i] || strcmp(request->columns[i].name, field->name) == 0)
            builder->observed_fields[i] = field;
    }
    field->selects = row_filter_bind(&builder->filter, field);
    struct discovery *discovery = &column_of(field)->discovery;
    discovery->undecided =
        builder->file.discovers && !field->selects && !(field->keep & KEEP_LABELS);
    bool needed = field->wanted || field->selects || request->survey;
    if (needed || discovery->undecided)
        builder_want(builder, field, 0);
    discovery->sole_use = !needed;
}

static struct column_builder *add_column(struct table_builder *builder, const char *name)
{
    struct column_builder *column = arena_array(&builder->arena, 1, sizeof *column);
    *column = (struct column_builder){
        .field.name = name, .scale = 1, .discovery.identifier = name_is_identifier(name)};
    name_index_add(&builder->all_by_name, name, builder->all.count);
    *ARRAY_APPEND(builder->all.items, builder->all.count) = column;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (builder->cursors[side].row)
            column->kept[side].types = 1U << CELL_ABSENT;
    apply_request(builder, &column->field);
    inner_keys_bind(builder, &column->field);
    glimpse_watch(builder, column);
    return column;
}

/* Shards may spell a header differently, while one file may have both `n` and `N`. So a new
 * spelling joins only a column that this file has not named. */
static struct column_builder *find_respelt(const struct table_builder *builder, const char *name)
{
    struct positions alike = name_index_find(&builder->all_by_name, name);
    for (size_t i = 0; i < alike.count; i++) {
        struct column_builder *column = builder->all.items[alike.items[i]];
        if (column->last_file != builder->file_count && name_same(column->field.name, name))
            return column;
    }
    return NULL;
}

void builder_refuse_column(struct table_builder *builder)
{
    builder_fail(builder, 0,
                 "the limit is %d columns, with names of up to %d bytes; name the metrics with "
                 "--metric, or write fewer keys",
                 MOST_COLUMNS, LONGEST_NAME);
}

/* Past a limit, only a column that is asked for by name is added. To leave out any other is an
 * error if all columns were to be looked at. */
static bool may_add(struct table_builder *builder, struct span name)
{
    if (builder->names.count < MOST_COLUMNS && name.length <= LONGEST_NAME)
        return true;
    struct buffer *copy = &builder->ignored.field.copy;
    buffer_truncate(copy, 0);
    buffer_add(copy, name.text, name.length);
    if (builder_needs(builder, buffer_string(copy)))
        return true;
    if (builder->file.discovers || builder->request->survey)
        builder_refuse_column(builder);
    return false;
}

struct field *builder_field(struct table_builder *builder, struct span name)
{
    uint32_t code = dictionary_find(&builder->names, name.text, name.length);
    if (code == NO_CODE) {
        if (!may_add(builder, name))
            return &builder->ignored.field;
        code = dictionary_add(&builder->names, name.text, name.length);
        const char *copy = arena_text(&builder_table(builder)->arena, name.text, name.length);
        struct column_builder *column = find_respelt(builder, copy);
        *ARRAY_APPEND(builder->by_name.items, builder->by_name.count) =
            column ? column : add_column(builder, copy);
    }
    builder->by_name.items[code]->last_file = builder->file_count;
    return &builder->by_name.items[code]->field;
}

struct field *builder_find(const struct table_builder *builder, const char *name)
{
    uint32_t code = dictionary_find(&builder->names, name, strlen(name));
    if (code != NO_CODE)
        return &builder->by_name.items[code]->field;
    struct positions alike = name_index_find(&builder->all_by_name, name);
    for (size_t i = 0; i < alike.count; i++)
        if (name_same(builder->all.items[alike.items[i]]->field.name, name))
            return &builder->all.items[alike.items[i]]->field;
    return NULL;
}

struct field *builder_ignored_field(struct table_builder *builder)
{
    return &builder->ignored.field;
}

void builder_put_number(struct table_builder *builder, const char *name, double number)
{
    field_put_number(builder_field(builder, span_of(name)), number);
}

void builder_put_string(struct table_builder *builder, const char *name, const char *string)
{
    struct cell cell = string ? cell_of_text(span_of(string)) : (struct cell){.type = CELL_MISSING};
    field_put_copy(builder_field(builder, span_of(name)), cell);
}

void builder_meet_filters(struct table_builder *builder)
{
    for (size_t i = 0; i < builder->filter.filter_count; i++) {
        const struct row_condition *filter = &builder->filter.filters[i];
        if (!filter->negated && filter->field && filter->field != builder->file_field)
            field_put_untyped(filter->field, span_of(filter->value));
    }
}

struct table_builder *builder_create(const struct request *request,
                                     struct table *const tables[SIDE_COUNT], struct error *error)
{
    struct table_builder *builder = memory_array(1, sizeof *builder);
    bool splits = tables[0] && tables[1];
    *builder = (struct table_builder){
        .request = request,
        .tables = {tables[0] ? tables[0] : tables[1], splits ? tables[1] : NULL},
        .cursors = {{.side = 0}, {.side = 1}},
        .error = error,
        .ignored.field.name = "",
        .observed_side = tables[1] && request->observer.see ? splits : SIDE_COUNT,
    };
    size_t count = request->column_count;
    builder->observed_fields = arena_array(&builder->arena, count, sizeof(struct field *));
    builder->observed_cells = arena_array(&builder->arena, count, sizeof(struct cell));
    for (size_t i = 0; i < count; i++) {
        name_index_add(&builder->requested, request->columns[i].name, i);
        inner_keys_index(&builder->requested, request->columns[i].name, i);
    }
    return builder;
}

void builder_add_file(struct table_builder *builder, const char *path, const char *format,
                      const char *label)
{
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        struct table *table = builder->tables[side];
        table_add_file(table, path, format);
        builder->cursors[side].place.file = table->files[table->file_count - 1].path;
        builder->cursors[side].unset = NAN;
    }
    for (size_t i = 0; i < builder->all.count; i++) {
        builder->all.items[i]->scale = 1;
        builder->all.items[i]->field.mark = MARK_UNKNOWN;
    }
    builder->file_count++;
    builder->file = (struct builder_file){.label = label ? label : builder->file.label};
}

/* A file that has its own column `file` keeps its values. */
static void put_file(struct table_builder *builder)
{
    builder->file.has_file_column |= builder->file_field->cell.type != CELL_ABSENT;
    if (!builder->file.has_file_column)
        field_put(builder->file_field, cell_of_text(span_of(builder->file.label)));
}

NOT_INLINE static bool make_room(struct table_builder *builder, struct row_cursor *to)
{
    if (to->row == TABLE_MOST_ROWS)
        return error_at(builder->error, to->place, "the limit is %d rows a side; use fewer",
                        TABLE_MOST_ROWS);
    size_t capacity = to->capacity ? 2 * to->capacity : FIRST_CAPACITY;
    to->capacity = capacity < TABLE_MOST_ROWS ? capacity : TABLE_MOST_ROWS;
    for (size_t i = 0; i < builder->wanted.count; i++)
        column_resize(builder->wanted.items[i], to->side, to->capacity);
    return true;
}

NOT_INLINE static bool observe(struct table_builder *builder, struct place place)
{
    const struct request *request = builder->request;
    for (size_t i = 0; i < request->column_count; i++) {
        struct field *field = builder->observed_fields[i];
        if (field) {
            field_text(field);
            builder->observed_cells[i] = field->cell;
        }
    }
    return request->observer.see(request->observer.context, builder->observed_cells, place,
                                 builder->error);
}

static bool store_row(struct table_builder *builder, struct row_cursor *to, size_t line)
{
    to->place.line = line;
    if (to->row == to->capacity && !make_room(builder, to))
        return false;
    for (size_t i = 0; i < builder->wanted.count; i++)
        if (!column_store(builder->wanted.items[i], to, builder->error))
            return false;
    if (to->cells_stored > FREE_CELLS && to->cells_stored / SPARSEST_TABLE > to->cells_given)
        return error_at(builder->error, to->place,
                        "under 1 in %d cells has a value, which is the limit; name the metrics "
                        "with --metric, or put names that vary in values rather than keys",
                        SPARSEST_TABLE);
    table_count_row(builder->tables[to->side], line);
    to->row++;
    return to->side != builder->observed_side || observe(builder, to->place);
}

bool builder_row(struct table_builder *builder, size_t line)
{
    size_t side = 0;
    if (builder->failed)
        return false;
    if (builder->inner_key_count)
        inner_keys_fill(builder);
    if (builder->file_field)
        put_file(builder);
    if ((builder->tables[1] || builder->filter.filter_count) &&
        !row_filter_choose(builder, line, &side))
        return false;
    if (side < SIDE_COUNT && !store_row(builder, &builder->cursors[side], line))
        return false;
    if (builder->glimpsed.count)
        glimpse_row(builder, side);
    for (size_t i = 0; i < builder->wanted.count; i++)
        field_put(&builder->wanted.items[i]->field, (struct cell){.type = CELL_ABSENT});
    builder->file.rows++;
    return true;
}

static void copy_names(const struct table_builder *builder, struct table *table,
                       const struct names *from, struct names *to)
{
    for (size_t i = 0; i < from->count; i++)
        if (!builder_splits_by(builder, from->items[i]))
            names_add(to, arena_string(&table->arena, from->items[i]));
}

static void copy_defaults(const struct table_builder *builder, struct table *table)
{
    const struct table_defaults *defaults = &builder->defaults;
    if (defaults->identity && !builder_splits_by(builder, defaults->identity))
        table->defaults.identity = arena_string(&table->arena, defaults->identity);
    table->defaults.values_are_runs = defaults->values_are_runs;
    copy_names(builder, table, &defaults->slice_by, &table->defaults.slice_by);
    copy_names(builder, table, &defaults->pair_by, &table->defaults.pair_by);
    copy_names(builder, table, &defaults->cluster_by, &table->defaults.cluster_by);
}

bool builder_finish(struct table_builder *builder)
{
    for (size_t i = 0; i < builder->all.count; i++)
        if (!column_check_notations(builder->all.items[i], builder->cursors, builder->error))
            return false;
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        for (size_t i = 0; i < builder->all.count; i++)
            column_move(builder->all.items[i], &builder->cursors[side], builder->tables[side]);
        copy_defaults(builder, builder->tables[side]);
    }
    return row_filter_conclude(builder);
}

void builder_free(struct table_builder *builder)
{
    for (size_t i = 0; i < builder->all.count; i++)
        column_release(builder->all.items[i]);
    column_release(&builder->ignored);
    free(builder->all.items);
    free(builder->by_name.items);
    free(builder->wanted.items);
    free(builder->glimpsed.items);
    free(builder->inner_keys);
    names_release(&builder->defaults.slice_by);
    names_release(&builder->defaults.pair_by);
    names_release(&builder->defaults.cluster_by);
    multimap_release(&builder->requested);
    multimap_release(&builder->all_by_name);
    dictionary_release(&builder->names);
    dictionary_release(&builder->notes);
    buffer_release(&builder->filter.scratch);
    buffer_release(&builder->filter.composed);
    arena_release(&builder->arena);
    free(builder);
}
