#include "read/json/flatten.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/table_builder_private.h"
#include "read/fast/json_scanner.h"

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

/* One record on its way into a builder. */
struct putting {
    struct table_builder *builder;
    size_t line;
    struct buffer name;
    struct dictionary filled; /* the wanted columns that it has put */
};

/* {"a.b": 1, "a": {"b": 2}} has two values for one column. */
static void put_member(struct putting *putting, const json_t *member)
{
    struct table_builder *builder = putting->builder;
    struct span name = {buffer_string(&putting->name), putting->name.length};
    struct field *field = builder_field(builder, name);
    size_t count = putting->filled.count;
    if (field->wanted && !builder->failed && strchr(name.text, '.') &&
        dictionary_add(&putting->filled, name.text, name.length) < count) {
        error_format(builder->error,
                     (struct place){builder->destinations->place.file, putting->line, 0},
                     "'%s' is both a key with a dot and a key inside an object; rename one",
                     cell_excerpt(name).text);
        builder->failed = true;
    }
    field_put_json(field, member);
}

static void put_members(struct putting *putting, const json_t *object)
{
    struct buffer *name = &putting->name;
    size_t length = name->length;
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)object, key, member)
    {
        buffer_add_string(name, key);
        put_member(putting, member);
        if (json_is_object(member)) {
            buffer_add_string(name, ".");
            put_members(putting, member);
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
    struct putting putting = {.builder = builder, .line = line};
    if (*name)
        buffer_printf(&putting.name, "%s.", name);
    put_members(&putting, value);
    buffer_release(&putting.name);
    dictionary_release(&putting.filled);
}

void json_flatten(struct table_builder *builder, const char *name, const json_t *value)
{
    put_record(builder, name, value, 0);
}

size_t flattener_scan(struct flattener *reader, struct span text)
{
    if (!reader->scanner)
        reader->scanner = json_scanner_create(reader->builder);
    return json_scanner_read(reader->scanner, text);
}

bool flattener_read(struct flattener *reader, struct span text, struct place place,
                    struct error *error)
{
    struct span trimmed = span_trim(text);
    if (trimmed.length && flattener_scan(reader, trimmed) == trimmed.length)
        return true;
    json_t *value = json_parse(text, place, error);
    if (!value)
        return false;
    put_record(reader->builder, "", value, place.line);
    json_decref(value);
    return true;
}

struct field *record_watch(struct flattener *reader, const char *name)
{
    struct field *field = builder_field(reader->builder, span_of(name));
    builder_want(reader->builder, field, 0);
    return field;
}

void flattener_release(struct flattener *reader)
{
    json_scanner_free(reader->scanner);
    reader->scanner = NULL;
}
