/* What pandas' to_json() writes, by its `orient`. Records and values are plain JSON.
 *
 *     columns   {"ms": {"0": 12, "1": 15}}       and a Series, {"0": 12, "1": 15}
 *     index     {"0": {"ms": 12}, "1": {"ms": 15}}
 *     split     {"columns": ["ms"], "index": [0, 1], "data": [[12], [15]]}
 *     table     {"schema": {"fields": [...], ...}, "data": [{"index": 0, "ms": 12}, ...]}
 *
 * The first two have the shape of a nested record, so their keys must show which are rows. */
#include "formats/plain/pandas.h"

#include "formats/common/tool.h"

extern const struct format json_format;

#define INDEX_COLUMN "#"

enum {
    MANY_ROWS = 20,    /* more than the percentiles or status codes that a record has for keys */
    FEWEST_OFFERED = 5 /* fewer rows are too few for a test */
};

#define EACH_KEY(object, at)                                                                       \
    for (void *(at) = json_object_iter(object); (at); (at) = json_object_iter_next(object, at))

static json_t *first_member(json_t *object)
{
    return json_object_iter_value(json_object_iter(object));
}

/* Whether all members are objects with the same keys, the first of which holds no object. */
static bool is_grid(json_t *document)
{
    json_t *first = first_member(document);
    EACH_KEY(document, outer) {
        json_t *member = json_object_iter_value(outer);
        if (json_object_size(member) != json_object_size(first))
            return false;
        EACH_KEY(member, inner)
            if (!json_object_get(first, json_object_iter_key(inner)))
                return false;
    }
    return json_object_size(first) && !json_is_object(first_member(first));
}

static bool is_series(json_t *document)
{
    EACH_KEY(document, at)
        if (json_cell(json_object_iter_value(at)).type == CELL_NESTED)
            return false;
    return json_is_object(document);
}

/* Whether the keys are 0 to n - 1 in any order, or are many whole numbers. */
static bool has_row_numbers(json_t *object)
{
    size_t count = json_object_size(object);
    EACH_KEY(object, at) {
        const char *key = json_object_iter_key(at);
        if (!*key || key[strspn(key, "0123456789")] ||
            (count < MANY_ROWS && strtoull(key, NULL, 10) >= count))
            return false;
    }
    return count > 1;
}

/* Whether the keys are many, and each has a digit, as case-7 and 2024-05-01 do. */
static bool has_ids(json_t *object)
{
    EACH_KEY(object, at)
        if (!strpbrk(json_object_iter_key(at), "0123456789"))
            return false;
    return json_object_size(object) >= MANY_ROWS;
}

/* Whether the policy or a flag names a path in the object that holds a single value, or one that
 * holds an object. */
static bool is_asked_for(const struct reading *reading, const json_t *object, bool holds_object)
{
    for (size_t i = 0; i < reading->request->column_count; i++) {
        const json_t *value = json_at(object, reading->request->columns[i].name);
        if (value && json_is_object(value) == holds_object)
            return true;
    }
    return false;
}

/* Only a rule can make use of a whole object, so one that is to be kept is a column. */
static bool keeps_a_member(const struct reading *reading)
{
    for (size_t i = 0; i < reading->request->column_count; i++)
        if (reading->request->columns[i].keep &&
            json_object_get(reading->document, reading->request->columns[i].name))
            return true;
    return false;
}

static bool is_by_column(const struct reading *reading)
{
    json_t *document = reading->document, *first = first_member(document);
    return has_row_numbers(first) || has_ids(first) || keeps_a_member(reading) ||
           (json_object_size(first) >= MANY_ROWS && is_asked_for(reading, document, true));
}

static bool is_split(const json_t *document)
{
    const json_t *data = json_object_get(document, "data"),
                 *index = json_object_get(document, "index"),
                 *columns = json_object_get(document, "columns");
    if (!json_is_array(data) || json_object_size(document) != (index ? 3 : 2))
        return false;
    return columns ? json_is_array(columns) && json_is_array(json_array_get(data, 0))
                   : json_object_get(document, "name") && json_is_array(index);
}

static bool is_table(const json_t *document)
{
    return json_at(document, "schema.pandas_version") && json_is_array(json_at(document, "data"));
}

static bool detect(const struct reading *reading)
{
    json_t *document = reading->document;
    if (is_split(document) || is_table(document))
        return true;
    if (is_asked_for(reading, document, false))
        return false;
    return is_grid(document) ? is_by_column(reading)
                             : is_series(document) && has_row_numbers(document);
}

static bool detect_by_index(const struct reading *reading)
{
    json_t *document = reading->document;
    if (!is_grid(document) || is_asked_for(reading, document, false) || is_by_column(reading))
        return false;
    return has_row_numbers(document) || (json_object_size(document) >= MANY_ROWS &&
                                         is_asked_for(reading, first_member(document), false));
}

void pandas_offer(const struct reading *reading)
{
    json_t *document = reading->document;
    bool is_long = json_object_size(first_member(document)) >= FEWEST_OFFERED;
    if (is_grid(document) && (is_long || json_object_size(document) >= FEWEST_OFFERED))
        builder_note(reading->builder,
                     "read %s as one row; if it is a table, --input-format pandas takes its outer "
                     "keys for columns, and pandas-index for rows",
                     reading->path);
}

static struct field *index_field(struct reading *reading)
{
    builder_discover(reading->builder);
    return builder_field(reading->builder, span_of(INDEX_COLUMN));
}

static bool refuse_shape(struct reading *reading)
{
    return reading_fail(reading, 0,
                        "this is not a table as pandas' to_json() writes it; check --input-format");
}

/* Each member is a row: a record, or a Series' value. */
static bool read_by_index(struct reading *reading)
{
    json_t *document = reading_document(reading);
    if (!document)
        return false;
    if (!is_grid(document) && !is_series(document))
        return refuse_shape(reading);
    struct field *index = index_field(reading);
    EACH_KEY(document, row) {
        field_put_untyped(index, span_of(json_object_iter_key(row)));
        json_flatten(reading->builder, "", json_object_iter_value(row));
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

static bool read_by_column(struct reading *reading)
{
    json_t *document = reading->document, *first = first_member(document);
    struct field *index = index_field(reading);
    if (!reading->named && has_row_numbers(document))
        builder_note(reading->builder,
                     "took the outer keys of %s for columns, as pandas does by default; "
                     "--input-format pandas-index takes them for rows",
                     reading->path);
    EACH_KEY(first, row) {
        const char *label = json_object_iter_key(row);
        field_put_untyped(index, span_of(label));
        EACH_KEY(document, column)
            json_flatten(reading->builder, json_object_iter_key(column),
                         json_object_get(json_object_iter_value(column), label));
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

/* A column may be named by a number, or by a list of levels. */
static const char *column_name(struct reading *reading, const json_t *name)
{
    if (json_is_string(name) || json_is_null(name))
        return json_is_null(name) ? VALUE_COLUMN : json_string_value(name);
    char *text = json_dumps(name, JSON_COMPACT | JSON_ENCODE_ANY);
    if (!text)
        memory_exhausted();
    const char *copy = arena_string(reading->arena, text);
    free(text);
    return copy;
}

static bool name_columns(struct reading *reading, const json_t *columns, const char **names)
{
    struct dictionary seen = {0};
    size_t i = 0;
    for (; i < json_array_size(columns); i++) {
        names[i] = column_name(reading, json_array_get(columns, i));
        if (dictionary_add(&seen, names[i], strlen(names[i])) != i)
            break;
    }
    dictionary_release(&seen);
    return i == json_array_size(columns) ||
           reading_fail(reading, 0, "two columns are named '%s'; rename one",
                        cell_excerpt(span_of(names[i])).text);
}

static bool read_split(struct reading *reading)
{
    const json_t *document = reading->document, *data = json_at(document, "data"),
                 *labels = json_at(document, "index"), *columns = json_at(document, "columns");
    size_t width = columns ? json_array_size(columns) : 1;
    const char **names = arena_array(reading->arena, width, sizeof *names);
    if (!columns)
        names[0] = column_name(reading, json_at(document, "name"));
    if (!name_columns(reading, columns, names))
        return false;
    builder_discover(reading->builder);
    struct field *index = labels ? index_field(reading) : builder_ignored_field(reading->builder);
    for (size_t row = 0; row < json_array_size(data); row++) {
        const json_t *cells = json_array_get(data, row);
        if (columns && json_array_size(cells) != width)
            return reading_fail(reading, 0,
                                "row %zu of 'data' does not have a value for each of the %zu "
                                "'columns'; write the file again",
                                row + 1, width);
        field_put_json(index, json_array_get(labels, row));
        for (size_t i = 0; i < width; i++)
            json_flatten(reading->builder, names[i], columns ? json_array_get(cells, i) : cells);
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

/* pandas calls an index that has no name `index`. */
static bool read_table(struct reading *reading)
{
    const json_t *data = json_at(reading->document, "data");
    bool is_unnamed = span_is(tool_span(reading->document, "schema.primaryKey.0"), "index");
    builder_discover(reading->builder);
    for (size_t i = 0; i < json_array_size(data); i++) {
        json_t *row = json_array_get(data, i);
        if (is_unnamed)
            field_put_json(index_field(reading), json_object_get(row, "index"));
        if (is_unnamed && !builder_needs(reading->builder, "index"))
            json_object_del(row, "index");
        json_flatten(reading->builder, "", row);
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

static bool read_pandas(struct reading *reading)
{
    if (reading->is_array)
        return json_format.read(reading);
    json_t *document = reading_document(reading);
    if (!document)
        return false;
    if (is_table(document))
        return read_table(reading);
    if (is_split(document))
        return read_split(reading);
    return is_grid(document) ? read_by_column(reading) : read_by_index(reading);
}

const struct format pandas_format = {.name = "pandas", .detect = detect, .read = read_pandas};
const struct format pandas_index_format = {
    .name = "pandas-index", .detect = detect_by_index, .read = read_by_index};
