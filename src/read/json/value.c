#include "read/json/value.h"

#include <stdlib.h>

#include "base/json/writer.h"
#include "base/text/number.h"
#include "read/builder/cell_text.h"
#include "read/json/layout.h"

const struct json JSON_NULL_VALUE = {JSON_NULL};

size_t json_item_count(const struct json *array)
{
    return json_is_array(array) ? layout_word(array, COUNT_OFFSET) : 0;
}

const struct json *json_item(const struct json *array, size_t index)
{
    if (index >= json_item_count(array))
        return NULL;
    size_t back = index / ITEM_STRIDE * LAYOUT_WORD;
    const struct json *item =
        layout_at(array, back ? layout_word(array, layout_size(array) - back) : CONTENT_OFFSET);
    for (size_t left = index % ITEM_STRIDE; left; left--)
        item = layout_next(item);
    return item;
}

size_t json_member_count(const struct json *object)
{
    return json_is_object(object) ? layout_word(object, COUNT_OFFSET) : 0;
}

const struct json *json_member(const struct json *object, const char *key)
{
    return key ? layout_find(object, span_of(key)) : NULL;
}

const char *json_first_key(const struct json *object)
{
    return json_is_object(object) ? json_text(layout_at(object, CONTENT_OFFSET)) : NULL;
}

const char *json_next_key(const char *key)
{
    return json_text(layout_next(json_key_value(key)));
}

const struct json *json_key_value(const char *key)
{
    return key ? (const struct json *)(key + strlen(key) + 1) : NULL;
}

static const struct json *find_child(const struct json *value, struct span key)
{
    if (!json_is_array(value))
        return layout_find(value, key);
    char *end;
    size_t index = strtoul(key.text, &end, 10);
    return byte_is_digit(*key.text) && end == key.text + key.length ? json_item(value, index)
                                                                    : NULL;
}

const struct json *json_at(const struct json *value, const char *path)
{
    for (const char *end = path; value; end++) {
        while (*end && *end != '.')
            end++;
        const struct json *inner = find_child(value, span_between(path, end));
        if (!*end)
            return inner;
        const struct json *found = json_at(inner, end + 1);
        if (found)
            return found;
    }
    return NULL;
}

const char *json_text(const struct json *string)
{
    return json_is_string(string) ? layout_text(string).text : NULL;
}

struct span json_span(const struct json *string)
{
    return json_is_string(string) ? layout_text(string) : span_of("");
}

double json_number(const struct json *number)
{
    double value = 0;
    if (json_is_number(number))
        number_scan(layout_text(number).text, layout_text(number).length, &value);
    return value;
}

json_int_t json_whole(const struct json *integer)
{
    if (!json_is_integer(integer))
        return 0;
    struct span text = layout_text(integer);
    json_int_t value = 0, sign = *text.text == '-' ? -1 : 1;
    for (size_t i = sign < 0; i < text.length; i++)
        value = 10 * value + sign * (text.text[i] - '0');
    return value;
}

static struct cell string_cell(struct span text)
{
    const size_t size = sizeof JSON_OVERSIZED_PREFIX - 1;
    if (text.length <= size || memcmp(text.text, JSON_OVERSIZED_PREFIX, size) != 0)
        return (struct cell){.type = CELL_TEXT, .text = text.text, .length = text.length};
    text = span_after(text, size);
    struct meaning meaning = cell_interpret(text, MARK_POINT);
    return (struct cell){meaning.type, meaning.number, text.text, text.length};
}

struct cell json_cell(const struct json *value)
{
    if (json_is_string(value))
        return string_cell(layout_text(value));
    if (json_is_number(value)) {
        struct span text = json_is_integer(value) ? layout_text(value) : (struct span){0};
        return (struct cell){CELL_NUMBER, json_number(value), text.text, text.length};
    }
    if (json_is_boolean(value))
        return (struct cell){.type = CELL_BOOLEAN, .number = json_is_true(value)};
    return (struct cell){.type = !value                ? CELL_ABSENT
                                 : json_is_null(value) ? CELL_MISSING
                                                       : CELL_NESTED};
}

double json_to_number(const struct json *value)
{
    struct cell cell = json_cell(value);
    if (cell.type == CELL_TEXT) {
        struct meaning meaning = cell_interpret(cell_span(&cell), MARK_UNKNOWN);
        cell = (struct cell){.type = meaning.type, .number = meaning.number};
    }
    return cell.type == CELL_NUMBER || cell.type == CELL_BOOLEAN ? cell.number : NAN;
}
