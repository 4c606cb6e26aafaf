#include "baseline/read/reader.h"

#include "base/memory/memory.h"

/* Marks a metric as summarized. It holds ones, since each row stands for one value. */
static const char weight_column[] = "(n)";

/* The index of `word`; 0 if it is NULL, and -1 if it is unknown. */
static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return word ? -1 : 0;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static unsigned read_types(const json_t *list)
{
    unsigned types = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        int type = find_word(stored_types, json_string_value(json_array_get(list, i)));
        types |= type < 0 ? 0 : 1U << type;
    }
    return types;
}

static bool declare_metric(struct baseline_reader *reader, struct stored_column *column,
                           const json_t *entry, enum column_role role)
{
    const char *const directions[] = {better_name(BETTER_SAME), better_name(BETTER_LOWER),
                                      better_name(BETTER_HIGHER), NULL};
    int better = find_word(directions, text_at(entry, "better"));
    int exactness = find_word(stored_exactness, text_at(entry, "exact"));
    if (better < 0 || exactness < 0)
        return baseline_refuse_damage(reader, "columns");
    struct table_builder *builder = reader->reading->builder;
    column->binary = json_is_true(json_object_get(entry, "binary"));
    bool weighted = reader->recording->summary && !column->binary;
    builder_metric(builder,
                   &(struct metric_form){
                       .name = text_at(entry, "name"),
                       .unit = text_at(entry, "unit"),
                       .better = (enum better)better,
                       .exactness = (enum exactness)exactness,
                       .on_request = role != ROLE_METRIC,
                       .success = role == ROLE_SUCCESS,
                       .count_column = weighted ? weight_column : text_at(entry, "count_column"),
                       .sd_column = text_at(entry, "sd_column"),
                   });
    if (weighted)
        reader->weight = builder_field(builder, span_of(weight_column));
    return true;
}

static bool refuse_unstored(const struct baseline_reader *reader, const char *name, unsigned keep)
{
    return reading_fail(reader->reading, 0,
                        "the policy and options need the %s of '%s', which were not recorded; "
                        "record the baseline again with the same policy and options%s",
                        keep & KEEP_NUMBERS ? "values" : "labels", name,
                        reader->recording->summary ? ", if need be without --summary" : "");
}

static unsigned needs_of(const struct field *field)
{
    return field->keep | (field->selects ? KEEP_LABELS : 0);
}

static bool check_stored(const struct baseline_reader *reader, const struct stored_column *column,
                         enum column_role role)
{
    const struct field *field = column->field;
    unsigned lacking = needs_of(field) & ~column->keep;
    if (lacking)
        return refuse_unstored(reader, field->name, lacking);
    if (role != ROLE_METRIC || needs_of(field) || !reader->reading->request->discover)
        return true;
    return reading_fail(reader->reading, 0,
                        "no metric is named, so '%s' is one, but its values were not recorded; "
                        "give the policy or --metric that the baseline was recorded with, or "
                        "record it again without",
                        field->name);
}

static bool read_column(struct baseline_reader *reader, const json_t *entry)
{
    struct table_builder *builder = reader->reading->builder;
    const char *name = text_at(entry, "name");
    int keep = find_word(stored_keeps, text_at(entry, "stored"));
    int role = find_word(stored_roles, text_at(entry, "role"));
    if (!name || keep < 0 || role < 0)
        return baseline_refuse_damage(reader, "columns");
    struct stored_column *column = ARRAY_APPEND(reader->columns, reader->column_count);
    column->keep = (unsigned)keep;
    reader->width += keep != 0;
    /* A column that the samples never had must not become part of their shape. */
    if (json_is_true(json_object_get(entry, "implied")) && !builder_find(builder, name))
        column->field = builder_ignored_field(builder);
    else
        column->field = builder_field(builder, span_of(name));
    for (size_t side = 0; side < SIDE_COUNT; side++)
        column->types[side] =
            *builder_types(column->field, side) | read_types(json_object_get(entry, "types"));
    if (keep & KEEP_NUMBERS && !declare_metric(reader, column, entry, (enum column_role)role))
        return false;
    if (role == ROLE_IDENTIFIER && !needs_of(column->field))
        builder_mark_identifier(column->field);
    if (!check_stored(reader, column, (enum column_role)role))
        return false;
    /* A tool's format may want these labels once it has seen both sides. */
    if (keep & KEEP_LABELS)
        builder_want(builder, column->field, KEEP_LABELS);
    return true;
}

static void read_design(struct table_builder *builder, const json_t *grouping)
{
    static const struct {
        const char *key;
        void (*declare)(struct table_builder *builder, const char *name);
    } parts[] = {{"identity", builder_identity},
                 {"slice_by", builder_slice_by},
                 {"pair_by", builder_pair_by},
                 {"cluster_by", builder_cluster_by}};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        const json_t *names = json_object_get(grouping, parts[part].key);
        for (size_t i = 0; i < json_array_size(names); i++)
            if (json_is_string(json_array_get(names, i)))
                parts[part].declare(builder, json_string_value(json_array_get(names, i)));
    }
}

/* If the column `file` was not recorded, the baseline's own path fills it. That is right for the
 * values of one file, but would merge several. */
static bool check_file_column(const struct baseline_reader *reader)
{
    const struct field *file = builder_find(reader->reading->builder, FILE_COLUMN);
    if (!file || strcmp(file->name, FILE_COLUMN) != 0 || !needs_of(file) ||
        (!reader->recording->summary &&
         json_array_size(json_object_get(reader->document, "files")) == 1))
        return true;
    for (size_t i = 0; i < reader->column_count; i++)
        if (reader->columns[i].field == file)
            return true;
    return refuse_unstored(reader, file->name, KEEP_LABELS);
}

/* The design comes first, so that an implied column is known to be wanted; then the columns of
 * the design lead the table, as they do when a tool's format declares them. */
bool baseline_read_columns(struct baseline_reader *reader)
{
    const json_t *columns = json_object_get(reader->document, "columns");
    read_design(reader->reading->builder, json_object_get(reader->document, "design"));
    for (size_t i = 0; i < json_array_size(columns); i++)
        if (!read_column(reader, json_array_get(columns, i)))
            return false;
    return check_file_column(reader);
}

void baseline_restore_types(const struct baseline_reader *reader)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < reader->column_count; i++)
            *builder_types(reader->columns[i].field, side) = reader->columns[i].types[side];
        if (reader->weight)
            *builder_types(reader->weight, side) = 0;
    }
}
