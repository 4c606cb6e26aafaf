#include "formats/common/tool.h"

#include <inttypes.h>
#include <stdio.h>

/* The constants of the 64-bit FNV-1a hash. */
#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

const char *tool_text(const struct json *value, const char *path)
{
    const char *text = json_text(json_at(value, path));
    return text && *text ? text : NULL;
}

struct span tool_span(const struct json *value, const char *path)
{
    const char *text = tool_text(value, path);
    return span_of(text ? text : "");
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct names tool_sorted_keys(const struct json *object)
{
    struct names keys = {0};
    for (const char *key = json_first_key(object); key; key = json_next_key(key))
        names_add(&keys, key);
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

const struct json *tool_array(struct reading *reading, const char *path, const char *tool)
{
    const struct json *document = reading_document(reading);
    const struct json *array = *path ? json_at(document, path) : document;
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
        struct json *record =
            json_read(line.span, (struct place){reading->path, line.number, 1}, reading->error);
        sound = record && see(context, record, line.number);
        free(record);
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

void tool_put(struct field *field, const struct json *value)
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

struct fingerprint_text tool_fingerprint_tree(const json_t *tree)
{
    uint64_t hash = FNV_OFFSET;
    if (tree)
        json_dump_callback(tree, hash_bytes, &hash,
                           JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    struct fingerprint_text fingerprint;
    (void)snprintf(fingerprint.text, sizeof fingerprint.text, "%016" PRIx64, hash);
    return fingerprint;
}

struct fingerprint_text tool_fingerprint(const struct json *value)
{
    json_t *tree = json_tree(value);
    struct fingerprint_text fingerprint = tool_fingerprint_tree(tree);
    json_decref(tree);
    return fingerprint;
}

struct fingerprint_text tool_fingerprint_items(const struct json *const *items, size_t count)
{
    struct json *array = json_of_items(items, count);
    struct fingerprint_text fingerprint = tool_fingerprint(array);
    free(array);
    return fingerprint;
}
