#include "read/json/copy.h"

#include "base/memory/memory.h"
#include "read/json/layout.h"

static void add_value(struct buffer *out, const struct json *value)
{
    buffer_add(out, value, layout_size(value));
}

static struct json *take(struct buffer *out)
{
    return memory_resize(out->bytes, out->length, 1);
}

struct json *json_clone(const struct json *value)
{
    return value ? memcpy(memory_array(layout_size(value), 1), value, layout_size(value)) : NULL;
}

const struct json *json_clone_in(struct arena *arena, const struct json *value)
{
    return (const struct json *)arena_text(arena, (const char *)value, layout_size(value));
}

struct json *json_of_text(struct span text)
{
    struct buffer out = {0};
    layout_add_text(&out, JSON_STRING, text);
    return take(&out);
}

struct json *json_of_items(const struct json *const *items, size_t count)
{
    struct buffer out = {0};
    layout_open(&out, JSON_ARRAY);
    for (size_t i = 0; i < count; i++)
        add_value(&out, items[i] ? items[i] : &JSON_NULL_VALUE);
    layout_close(&out, 0, count);
    return take(&out);
}

/* Gives the number of members that it added. */
static size_t add_member(struct buffer *out, const char *key, const struct json *value)
{
    if (!value)
        return 0;
    layout_add_text(out, JSON_STRING, span_of(key));
    add_value(out, value);
    return 1;
}

struct json *json_changed(const struct json *object, const struct json_pair *changes, size_t count)
{
    if (object && !json_is_object(object))
        return json_clone(object);
    struct buffer out = {0};
    size_t members = 0;
    const char *key;
    const struct json *value;
    buffer_reserve(&out, object ? layout_size(object) : 0);
    layout_open(&out, JSON_OBJECT);
    JSON_EACH_MEMBER(object, key, value) {
        for (size_t i = 0; i < count; i++)
            value = strcmp(key, changes[i].key) == 0 ? changes[i].value : value;
        members += add_member(&out, key, value);
    }
    for (size_t i = 0; i < count; i++)
        if (!json_member(object, changes[i].key))
            members += add_member(&out, changes[i].key, changes[i].value);
    layout_close(&out, 0, members);
    return take(&out);
}

static json_t *bare_tree(const struct json *value)
{
    switch (value->type) {
    case JSON_OBJECT:
        return json_object();
    case JSON_ARRAY:
        return json_array();
    case JSON_STRING:
        return json_stringn_nocheck(json_text(value), json_span(value).length);
    case JSON_INTEGER:
        return json_integer(json_whole(value));
    case JSON_REAL:
        return json_real(json_number(value));
    default:
        return json_is_null(value) ? json_null() : json_boolean(json_is_true(value));
    }
}

json_t *json_tree(const struct json *value)
{
    if (!value)
        return NULL;
    json_t *tree = bare_tree(value);
    bool failed = !tree;
    const char *key;
    const struct json *member;
    JSON_EACH_MEMBER(value, key, member)
        failed |= json_object_set_new_nocheck(tree, key, json_tree(member)) != 0;
    for (size_t i = 0; i < json_item_count(value); i++)
        failed |= json_array_append_new(tree, json_tree(json_item(value, i))) != 0;
    if (failed)
        memory_exhausted();
    return tree;
}

char *json_written(const struct json *value, size_t flags)
{
    json_t *tree = json_tree(value);
    char *text = json_dumps(tree, flags | JSON_ENCODE_ANY);
    if (!text)
        memory_exhausted();
    json_decref(tree);
    return text;
}
