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

#define EACH_KEY(object, key)                                                                      \
    for (const char *(key) = json_first_key(object); (key); (key) = json_next_key(key))

static const struct json *first_member(const struct json *object)
{
    return json_key_value(json_first_key(object));
}

/* Whether all members are objects with the same keys, the first of which holds no object. */
static bool is_grid(const struct json *document)
{
    const struct json *first = first_member(document);
    EACH_KEY(document, outer) {
        const struct json *member = json_key_value(outer);
        if (json_member_count(member) != json_member_count(first))
            return false;
        EACH_KEY(member, inner)
            if (!json_member(first, inner))
                return false;
    }
    return json_member_count(first) && !json_is_object(first_member(first));
}

static bool is_series(const struct json *document)
{
    EACH_KEY(document, key)
        if (json_cell(json_key_value(key)).type == CELL_NESTED)
            return false;
    return json_is_object(document);
}

/* Whether the keys are 0 to n - 1 in any order, or are many whole numbers. */
static bool has_row_numbers(const struct json *object)
{
    size_t count = json_member_count(object);
    EACH_KEY(object, key) {
        if (!*key || key[strspn(key, "0123456789")] ||
            (count < MANY_ROWS && strtoull(key, NULL, 10) >= count))
            return false;
    }
    return count > 1;
}

/* Whether the keys are many, and each has a digit, as case-7 and 2024-05-01 do. */
static bool has_ids(const struct json *object)
{
    EACH_KEY(object, key)
        if (!strpbrk(key, "0123456789"))
            return false;
    return json_member_count(object) >= MANY_ROWS;
}

/* Whether the policy or a flag names a path in the object that holds a single value, or one that
 * holds an object. */
static bool is_asked_for(const struct reading *reading, const struct json *object,
                         bool holds_object)
{
    for (size_t i = 0; i < reading->request->column_count; i++) {
        const struct json *value = json_at(object, reading->request->columns[i].name);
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
            json_member(reading->document, reading->request->columns[i].name))
            return true;
    return false;
}

static bool is_by_column(const struct reading *reading)
{
    const struct json *document = reading->document, *first = first_member(document);
    return has_row_numbers(first) || has_ids(first) || keeps_a_member(reading) ||
           (json_member_count(first) >= MANY_ROWS && is_asked_for(reading, document, true));
}

static bool is_split(const struct json *document)
{
    const struct json *data = json_member(document, "data"),
                      *index = json_member(document, "index"),
                      *columns = json_member(document, "columns");
    if (!json_is_array(data) || json_member_count(document) != (index ? 3 : 2))
        return false;
    return columns ? json_is_array(columns) && json_is_array(json_item(data, 0))
                   : json_member(document, "name") && json_is_array(index);
}

static bool is_table(const struct json *document)
{
    return json_at(document, "schema.pandas_version") && json_is_array(json_at(document, "data"));
}

static bool detect(const struct reading *reading)
{
    const struct json *document = reading->document;
    if (is_split(document) || is_table(document))
        return true;
    if (is_asked_for(reading, document, false))
        return false;
    return is_grid(document) ? is_by_column(reading)
                             : is_series(document) && has_row_numbers(document);
}

static bool detect_by_index(const struct reading *reading)
{
    const struct json *document = reading->document;
    if (!is_grid(document) || is_asked_for(reading, document, false) || is_by_column(reading))
        return false;
    return has_row_numbers(document) || (json_member_count(document) >= MANY_ROWS &&
                                         is_asked_for(reading, first_member(document), false));
}

void pandas_offer(const struct reading *reading)
{
    const struct json *document = reading->document;
    bool is_long = json_member_count(first_member(document)) >= FEWEST_OFFERED;
    if (is_grid(document) && (is_long || json_member_count(document) >= FEWEST_OFFERED))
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
    const struct json *document = reading_document(reading);
    if (!document)
        return false;
    if (!is_grid(document) && !is_series(document))
        return refuse_shape(reading);
    struct field *index = index_field(reading);
    EACH_KEY(document, row) {
        field_put_untyped(index, span_of(row));
        json_flatten(reading->builder, "", json_key_value(row));
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

static bool read_by_column(struct reading *reading)
{
    const struct json *document = reading->document, *first = first_member(document);
    struct field *index = index_field(reading);
    if (!reading->named && has_row_numbers(document))
        builder_note(reading->builder,
                     "took the outer keys of %s for columns, as pandas does by default; "
                     "--input-format pandas-index takes them for rows",
                     reading->path);
    EACH_KEY(first, label) {
        field_put_untyped(index, span_of(label));
        EACH_KEY(document, column)
            json_flatten(reading->builder, column, json_member(json_key_value(column), label));
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

/* A column may be named by a number, or by a list of levels. */
static const char *column_name(struct reading *reading, const struct json *name)
{
    if (json_is_string(name) || json_is_null(name))
        return json_is_null(name) ? VALUE_COLUMN : json_text(name);
    char *text = json_written(name, JSON_COMPACT);
    const char *copy = arena_string(reading->arena, text);
    free(text);
    return copy;
}

static bool name_columns(struct reading *reading, const struct json *columns, const char **names)
{
    struct dictionary seen = {0};
    size_t i = 0;
    for (; i < json_item_count(columns); i++) {
        names[i] = column_name(reading, json_item(columns, i));
        if (dictionary_add(&seen, names[i], strlen(names[i])) != i)
            break;
    }
    dictionary_release(&seen);
    return i == json_item_count(columns) ||
           reading_fail(reading, 0, "two columns are named '%s'; rename one",
                        cell_excerpt(span_of(names[i])).text);
}

static bool read_split(struct reading *reading)
{
    const struct json *document = reading->document, *data = json_at(document, "data"),
                      *labels = json_at(document, "index"), *columns = json_at(document, "columns");
    size_t width = columns ? json_item_count(columns) : 1;
    const char **names = arena_array(reading->arena, width, sizeof *names);
    if (!columns)
        names[0] = column_name(reading, json_at(document, "name"));
    if (!name_columns(reading, columns, names))
        return false;
    builder_discover(reading->builder);
    struct field *index = labels ? index_field(reading) : builder_ignored_field(reading->builder);
    for (size_t row = 0; row < json_item_count(data); row++) {
        const struct json *cells = json_item(data, row);
        if (columns && json_item_count(cells) != width)
            return reading_fail(reading, 0,
                                "row %zu of 'data' does not have a value for each of the %zu "
                                "'columns'; write the file again",
                                row + 1, width);
        field_put_json(index, json_item(labels, row));
        for (size_t i = 0; i < width; i++)
            json_flatten(reading->builder, names[i], columns ? json_item(cells, i) : cells);
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

/* pandas calls an index that has no name `index`. */
static bool read_table(struct reading *reading)
{
    const struct json *data = json_at(reading->document, "data");
    bool is_unnamed = span_is(tool_span(reading->document, "schema.primaryKey.0"), "index");
    builder_discover(reading->builder);
    for (size_t i = 0; i < json_item_count(data); i++) {
        const struct json *row = json_item(data, i);
        if (is_unnamed)
            field_put_json(index_field(reading), json_member(row, "index"));
        bool drops_index = is_unnamed && !builder_needs(reading->builder, "index");
        struct json *kept = json_changed(row, &(struct json_pair){.key = "index"}, drops_index);
        json_flatten(reading->builder, "", kept);
        free(kept);
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

static bool read_pandas(struct reading *reading)
{
    if (reading->is_array)
        return json_format.read(reading);
    const struct json *document = reading_document(reading);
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
