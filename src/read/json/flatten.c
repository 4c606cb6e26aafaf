#include "read/json/flatten.h"

#include <stdlib.h>

void field_put_json(struct field *field, const struct json *value)
{
    if (!value || !field->wanted)
        return;
    struct cell cell = json_cell(value);
    if (cell.type == CELL_NESTED && field_needs_text(field)) {
        char *text = json_written(value, JSON_COMPACT);
        field_put_copy(field,
                       (struct cell){.type = cell.type, .text = text, .length = strlen(text)});
        free(text);
    } else {
        field_put_copy(field, cell);
    }
}

bool field_put_json_at(struct field *field, struct span text, const char *path)
{
    struct json *value = json_read_standard(text);
    field_put_json(field, json_at(value, path));
    bool sound = value != NULL;
    free(value);
    return sound;
}

/* One record on its way into a builder. */
struct flat_record {
    struct table_builder *builder;
    size_t line;
    struct buffer name;
    struct dictionary filled; /* the wanted columns that it has put */
};

/* {"a.b": 1, "a": {"b": 2}} has two values for one column. */
static void put_member(struct flat_record *record, const struct json *member)
{
    struct span name = span_of_buffer(&record->name);
    struct field *field = builder_field(record->builder, name);
    size_t count = record->filled.count;
    if (field->wanted && strchr(name.text, '.') &&
        dictionary_add(&record->filled, name.text, name.length) < count)
        builder_fail(record->builder, record->line,
                     "'%s' is both a key with a dot and a key inside an object; rename one",
                     cell_excerpt(name).text);
    field_put_json(field, member);
}

static void put_members(struct flat_record *record, const struct json *object)
{
    struct buffer *name = &record->name;
    size_t length = name->length;
    const char *key;
    const struct json *member;
    JSON_EACH_MEMBER(object, key, member) {
        buffer_add_string(name, key);
        put_member(record, member);
        if (json_is_object(member)) {
            buffer_add_string(name, ".");
            put_members(record, member);
        }
        buffer_truncate(name, length);
    }
}

static void put_record(struct table_builder *builder, const char *name, const struct json *value,
                       size_t line)
{
    if (value && (*name || !json_is_object(value)))
        field_put_json(builder_field(builder, span_of(*name ? name : VALUE_COLUMN)), value);
    if (!json_is_object(value))
        return;
    struct flat_record record = {.builder = builder, .line = line};
    if (*name)
        buffer_printf(&record.name, "%s.", name);
    put_members(&record, value);
    buffer_release(&record.name);
    dictionary_release(&record.filled);
}

void json_flatten(struct table_builder *builder, const char *name, const struct json *value)
{
    put_record(builder, name, value, 0);
}

static bool parse_and_put(struct field *field, struct span text)
{
    struct json *value = json_read(text, (struct place){0}, NULL);
    field_put_json(field, value);
    bool sound = value != NULL;
    free(value);
    return sound;
}

struct json_scanner *json_flatten_scanner(struct table_builder *builder)
{
    return json_scanner_create(builder, parse_and_put);
}

bool json_flatten_text(struct json_scanner *scanner, struct table_builder *builder,
                       struct span text, struct place place, struct error *error)
{
    struct span trimmed = span_trim(text);
    if (trimmed.length && json_scanner_read(scanner, trimmed) == trimmed.length)
        return true;
    struct json *value = json_read(text, place, error);
    if (!value)
        return false;
    put_record(builder, "", value, place.line);
    free(value);
    return true;
}
