#include "read/json/flatten.h"

#include <stdlib.h>

#include "base/memory/memory.h"

void field_put_json(struct field *field, const json_t *value)
{
    if (!value || !field->wanted)
        return;
    struct cell cell = json_cell(value);
    if (json_is_integer(value)) {
        /* A double would round a long id. */
        buffer_truncate(&field->copy, 0);
        buffer_printf(&field->copy, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        field_put(field,
                  (struct cell){cell.type, cell.number, field->copy.bytes, field->copy.length});
    } else if (cell.type == CELL_NESTED && field_needs_text(field)) {
        char *text = json_dumps(value, JSON_COMPACT);
        if (!text)
            memory_exhausted();
        field_put_copy(field,
                       (struct cell){.type = cell.type, .text = text, .length = strlen(text)});
        free(text);
    } else {
        field_put_copy(field, cell);
    }
}

bool field_put_json_at(struct field *field, struct span text, const char *path)
{
    json_t *value = json_parse_standard(text);
    field_put_json(field, json_at(value, path));
    json_decref(value);
    return value != NULL;
}

/* One record on its way into a builder. */
struct flat_record {
    struct table_builder *builder;
    size_t line;
    struct buffer name;
    struct dictionary filled; /* the wanted columns that it has put */
};

/* {"a.b": 1, "a": {"b": 2}} has two values for one column. */
static void put_member(struct flat_record *record, const json_t *member)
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

static void put_members(struct flat_record *record, const json_t *object)
{
    struct buffer *name = &record->name;
    size_t length = name->length;
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)object, key, member) {
        buffer_add_string(name, key);
        put_member(record, member);
        if (json_is_object(member)) {
            buffer_add_string(name, ".");
            put_members(record, member);
        }
        buffer_truncate(name, length);
    }
}

static void put_record(struct table_builder *builder, const char *name, const json_t *value,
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

void json_flatten(struct table_builder *builder, const char *name, const json_t *value)
{
    put_record(builder, name, value, 0);
}

static bool parse_and_put(struct field *field, struct span text)
{
    struct error ignored;
    json_t *value = json_parse(text, (struct place){0}, &ignored);
    field_put_json(field, value);
    json_decref(value);
    return value != NULL;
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
    json_t *value = json_parse(text, place, error);
    if (!value)
        return false;
    put_record(builder, "", value, place.line);
    json_decref(value);
    return true;
}
