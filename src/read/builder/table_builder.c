/* The builder's columns and rows. What formats declare is in builder_defaults.c. */
#include "read/builder/table_builder_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/find_metrics.h"
#include "read/stream/limits.h"

enum { FIRST_CAPACITY = 64 };

static const char file_column[] = "file";

static struct arena *arena_of(const struct table_builder *builder)
{
    return &builder_table(builder)->arena;
}

struct table *builder_table(const struct table_builder *builder)
{
    return builder->tables[1] ? builder->tables[1] : builder->tables[0];
}

size_t builder_file_rows(const struct table_builder *builder)
{
    return builder->file.rows;
}

void builder_want(struct table_builder *builder, struct field *field, unsigned keep)
{
    if (field == &builder->ignored)
        return;
    if (!field->wanted)
        *ARRAY_APPEND(builder->wanted.items, builder->wanted.count) = field;
    field->wanted = true;
    field->only_on_trial = false;
    field->keep |= keep;
    if (strcmp(field->name, file_column) == 0)
        builder->file_field = field;
}

static bool is_needed(const struct table_builder *builder, const char *name)
{
    const struct row_filter *filter = &builder->filter;
    for (size_t i = 0; i < builder->request->column_count; i++)
        if (name_same(builder->request->columns[i].name, name))
            return true;
    for (size_t i = 0; i < filter->filter_count; i++)
        if (name_same(filter->filters[i].column, name))
            return true;
    return filter->sides->column && name_same(filter->sides->column, name);
}

static void apply_request(struct table_builder *builder, struct field *field)
{
    const struct request *request = builder->request;
    for (size_t i = 0; i < request->column_count; i++) {
        if (!name_same(request->columns[i].name, field->name))
            continue;
        builder_want(builder, field, request->columns[i].keep);
        field->observed = builder->observed_side < SIDE_COUNT;
        if (!builder->observed_fields[i] || strcmp(request->columns[i].name, field->name) == 0)
            builder->observed_fields[i] = field;
    }
    field->selects = row_filter_bind(&builder->filter, field);
    field->on_trial = builder->file.discovers && !field->selects && !(field->keep & KEEP_LABELS);
    bool needed = field->wanted || field->selects || request->survey;
    if (needed || field->on_trial)
        builder_want(builder, field, 0);
    field->only_on_trial = !needed;
}

static struct field *add_field(struct table_builder *builder, const char *name)
{
    struct field *field = memory_array(1, sizeof *field);
    *field = (struct field){.name = name, .scale = 1, .identifier = name_is_identifier(name)};
    *ARRAY_APPEND(builder->all.items, builder->all.count) = field;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (builder->destinations[side].row)
            field->kept[side].types = 1U << CELL_ABSENT;
    apply_request(builder, field);
    return field;
}

/* Shards may spell a header differently, while one file may have both `n` and `N`. */
static struct field *find_respelt(const struct table_builder *builder, const char *name)
{
    for (size_t i = 0; i < builder->all.count; i++) {
        struct field *field = builder->all.items[i];
        if (field->last_file == builder->file_count)
            continue;
        if (name_same(field->name, name))
            return field;
    }
    return NULL;
}

void builder_refuse_column(struct table_builder *builder)
{
    if (!builder->failed)
        error_format(builder->error, (struct place){.file = builder->destinations->place.file},
                     "the limit is %d columns, with names of up to %d bytes; name the metrics "
                     "with --metric, or write fewer keys",
                     MOST_COLUMNS, LONGEST_NAME);
    builder->failed = true;
}

/* Past a limit, a column can be passed over only if nothing would have looked at it. */
static bool admits(struct table_builder *builder, struct span name)
{
    if (builder->names.count < MOST_COLUMNS && name.length <= LONGEST_NAME)
        return true;
    struct buffer *copy = &builder->ignored.copy;
    buffer_truncate(copy, 0);
    buffer_add(copy, name.text, name.length);
    if (is_needed(builder, buffer_string(copy)))
        return true;
    if (builder->file.discovers || builder->request->survey)
        builder_refuse_column(builder);
    return false;
}

struct field *builder_field(struct table_builder *builder, struct span name)
{
    uint32_t code = dictionary_find(&builder->names, name.text, name.length);
    if (code == NO_CODE) {
        if (!admits(builder, name))
            return &builder->ignored;
        code = dictionary_add(&builder->names, name.text, name.length);
        const char *copy = arena_text(arena_of(builder), name.text, name.length);
        struct field *field = find_respelt(builder, copy);
        if (!field)
            field = add_field(builder, copy);
        *ARRAY_APPEND(builder->by_name.items, builder->by_name.count) = field;
    }
    builder->by_name.items[code]->last_file = builder->file_count;
    return builder->by_name.items[code];
}

struct field *builder_find(const struct table_builder *builder, const char *name)
{
    uint32_t code = dictionary_find(&builder->names, name, strlen(name));
    if (code != NO_CODE)
        return builder->by_name.items[code];
    for (size_t i = 0; i < builder->all.count; i++)
        if (name_same(builder->all.items[i]->name, name))
            return builder->all.items[i];
    return NULL;
}

void builder_put_number(struct table_builder *builder, const char *name, double number)
{
    field_put_number(builder_field(builder, span_of(name)), number);
}

void builder_put_boolean(struct table_builder *builder, const char *name, bool truth)
{
    field_put_boolean(builder_field(builder, span_of(name)), truth);
}

void builder_put_string(struct table_builder *builder, const char *name, const char *string)
{
    struct cell cell = {.type = CELL_MISSING};
    if (string)
        cell = (struct cell){.type = CELL_TEXT, .text = string, .length = strlen(string)};
    field_put_copy(builder_field(builder, span_of(name)), cell);
}

bool builder_start(struct table_builder *builder, const struct input_options *options,
                   const struct request *request, struct table *const tables[SIDE_COUNT],
                   struct error *error)
{
    bool splits = tables[0] && tables[1];
    *builder = (struct table_builder){
        .request = request,
        .tables = {tables[0] ? tables[0] : tables[1], splits ? tables[1] : NULL},
        .destinations = {{.side = 0}, {.side = 1}},
        .error = error,
        .ignored = {.name = ""},
        .observed_side = tables[1] && request->observer.see ? splits : SIDE_COUNT,
        .observed_fields = memory_zeroed(request->column_count, sizeof(struct field *)),
        .observed_cells = memory_zeroed(request->column_count, sizeof(struct cell)),
    };
    for (size_t i = 0; i < options->where.count; i++)
        if (!row_filter_add_filter(&builder->filter, options->where.items[i], error))
            return false;
    if (splits && options->split_by &&
        !row_filter_split(&builder->filter, options->split_by, error))
        return false;
    if (is_needed(builder, file_column))
        builder_field(builder, span_of(file_column));
    return true;
}

void builder_add_file(struct table_builder *builder, const char *path, const char *format,
                      const char *label)
{
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        struct table *table = builder->tables[side];
        table_add_file(table, path, format);
        builder->destinations[side].place.file = table->files[table->file_count - 1].path;
        builder->destinations[side].unset = NAN;
    }
    for (size_t i = 0; i < builder->all.count; i++) {
        builder->all.items[i]->scale = 1;
        builder->all.items[i]->mark = MARK_UNKNOWN;
    }
    builder->file_count++;
    builder->file = (struct builder_file){.label = label};
}

/* An input's own column `file` comes first. */
static void put_file(struct table_builder *builder)
{
    builder->file.has_file_column |= builder->file_field->cell.type != CELL_ABSENT;
    if (!builder->file.has_file_column)
        field_put(builder->file_field, (struct cell){.type = CELL_TEXT,
                                                     .text = builder->file.label,
                                                     .length = strlen(builder->file.label)});
}

NOT_INLINE static bool make_room(struct table_builder *builder, struct destination *to)
{
    if (to->row == TABLE_MOST_ROWS)
        return error_at(builder->error, to->place, "the limit is %d rows a side; use fewer",
                        TABLE_MOST_ROWS);
    size_t capacity = to->capacity ? 2 * to->capacity : FIRST_CAPACITY;
    to->capacity = capacity < TABLE_MOST_ROWS ? capacity : TABLE_MOST_ROWS;
    for (size_t i = 0; i < builder->wanted.count; i++)
        field_resize(builder->wanted.items[i], to->side, to->capacity);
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

static bool store_row(struct table_builder *builder, struct destination *to, size_t line)
{
    to->place.line = line;
    if (to->row == to->capacity && !make_room(builder, to))
        return false;
    for (size_t i = 0; i < builder->wanted.count; i++)
        if (!field_store(builder->wanted.items[i], to, builder->error))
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

NOT_INLINE static bool choose_side(struct table_builder *builder, size_t line, size_t *side)
{
    struct place place = {.file = builder->destinations->place.file};
    if (builder->tables[1] && !builder->filter.sides->column)
        return error_at(builder->error, place,
                        "this is one sample, and two are needed; give a baseline and a candidate, "
                        "or name the column that tells them apart with --split-by");
    place.line = line;
    return row_filter_choose(&builder->filter, place, side, builder->error);
}

bool builder_row(struct table_builder *builder, size_t line)
{
    size_t side = 0;
    if (builder->failed)
        return false;
    if (builder->file_field)
        put_file(builder);
    if ((builder->tables[1] || builder->filter.filter_count) && !choose_side(builder, line, &side))
        return false;
    if (side < SIDE_COUNT && !store_row(builder, &builder->destinations[side], line))
        return false;
    for (size_t i = 0; i < builder->wanted.count; i++)
        field_put(builder->wanted.items[i], (struct cell){.type = CELL_ABSENT});
    builder->file.rows++;
    return true;
}

void builder_release(struct table_builder *builder)
{
    run_shards_release(&builder->run_shards);
    for (size_t i = 0; i < builder->all.count; i++) {
        field_release(builder->all.items[i]);
        free(builder->all.items[i]);
    }
    field_release(&builder->ignored);
    free(builder->all.items);
    free(builder->by_name.items);
    free(builder->wanted.items);
    free(builder->observed_fields);
    free(builder->observed_cells);
    names_release(&builder->defaults.slice_by);
    names_release(&builder->defaults.pair_by);
    names_release(&builder->defaults.cluster_by);
    dictionary_release(&builder->names);
    dictionary_release(&builder->notes);
    row_filter_release(&builder->filter);
}
