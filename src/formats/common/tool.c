#include "formats/common/tool.h"

#include <inttypes.h>
#include <stdio.h>

/* The constants of the 64-bit FNV-1a hash. */
#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

const char *tool_text(const json_t *value, const char *path)
{
    const char *text = json_string_value(json_at(value, path));
    return text && *text ? text : NULL;
}

struct span tool_span(const json_t *value, const char *path)
{
    const char *text = tool_text(value, path);
    return span_of(text ? text : "");
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct names tool_sorted_keys(const json_t *object)
{
    struct names keys = {0};
    json_t *members = (json_t *)object;
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
        names_add(&keys, json_object_iter_key(at));
    if (keys.count)
        qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
    return keys;
}

const char *tool_find(struct span text, const char *part)
{
    for (const char *at; text.length && (at = memchr(text.text, *part, text.length));) {
        text = span_after(text, (size_t)(at - text.text));
        if (span_starts(text, part))
            return at;
        text = span_after(text, 1);
    }
    return NULL;
}

json_t *tool_array(struct reading *reading, const char *path, const char *tool)
{
    json_t *document = reading_document(reading);
    json_t *array = *path ? json_at(document, path) : document;
    if (json_is_array(array))
        return array;
    if (document)
        error_format(reading->error, (struct place){.file = reading->path},
                     "%s writes an array%s%s%s, and this file has none; check --input-format", tool,
                     *path ? " named '" : "", path, *path ? "'" : "");
    return NULL;
}

bool tool_each_record(const struct reading *reading, tool_line_test *skips, tool_record_reader *see,
                      void *context)
{
    bool sound = true;
    for (struct line line; sound && window_line(reading->window, &line);) {
        if (!span_trim(line.span).length || (skips && skips(context, line.span)))
            continue;
        json_t *record =
            json_parse(line.span, (struct place){reading->path, line.number, 1}, reading->error);
        sound = record && see(context, record, line.number);
        json_decref(record);
    }
    return sound;
}

struct field *tool_declare(struct table_builder *builder, const char *name, const char *unit,
                           enum better better)
{
    struct metric_form form = {.name = name, .unit = unit, .better = better};
    return builder_metric(builder, &form);
}

struct field *tool_metric(struct table_builder *builder, struct metric_form form,
                          const char *values_unit)
{
    builder_metric(builder, &form);
    form.unit = values_unit;
    return builder_metric(builder, &form);
}

void tool_put(struct field *field, const json_t *value)
{
    field_put_missing(field);
    field_put_json(field, value);
}

bool tool_splits_by(const struct table_builder *builder, const char *prefix, struct span name)
{
    const char *column = builder_split_column(builder);
    size_t length = strlen(prefix);
    return column && strlen(column) == length + name.length &&
           strncasecmp(column, prefix, length) == 0 &&
           strncasecmp(column + length, name.text, name.length) == 0;
}

unsigned tool_requested(const struct request *request, const char *name)
{
    unsigned keep = 0;
    for (size_t i = 0; i < request->column_count; i++)
        if (name_same(request->columns[i].name, name))
            keep |= request->columns[i].keep;
    return keep;
}

static int hash_bytes(const char *bytes, size_t size, void *context)
{
    uint64_t *hash = context;
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ (unsigned char)bytes[i]) * FNV_PRIME;
    return 0;
}

struct fingerprint_text tool_fingerprint(const json_t *value)
{
    uint64_t hash = FNV_OFFSET;
    if (value)
        json_dump_callback(value, hash_bytes, &hash,
                           JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    struct fingerprint_text fingerprint;
    (void)snprintf(fingerprint.text, sizeof fingerprint.text, "%016" PRIx64, hash);
    return fingerprint;
}
