/* For memmem(), which Linux and macOS both have. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "gate/rules/value.h"

#include <float.h>
#include <jansson.h>

#include "base/text/text.h"
#include "read/builder/cell_text.h"

/* From here on, neighbouring whole numbers share a double. */
#define FIRST_INEXACT_INTEGER 0x1p53
/* 1.1 - 1.0 is a little over 0.1 in binary, and must still be within 0.1. */
#define ROUNDING (4 * DBL_EPSILON)

/* Standard JSON alone: NaN, a trailing comma or a code fence would break its consumer too. */
static json_t *parse(const struct cell *cell)
{
    return json_loadb(cell->text, cell->length,
                      JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
}

bool value_is_truth(const struct cell *cell)
{
    return cell->type == CELL_BOOLEAN ||
           (cell->type == CELL_TEXT &&
            cell_interpret(cell_span(cell), MARK_UNKNOWN).type == CELL_BOOLEAN);
}

bool value_is_missing(const struct cell *cell)
{
    return cell->type == CELL_ABSENT || cell->type == CELL_MISSING ||
           (cell->type == CELL_TEXT && !cell->length);
}

static bool is_json(const struct cell *cell)
{
    json_t *value = parse(cell);
    bool valid = value != NULL;
    json_decref(value);
    return valid;
}

bool value_has_type(const struct cell *cell, enum value_type type)
{
    bool is_number = cell->type == CELL_NUMBER && isfinite(cell->number);
    switch (type) {
    case TYPE_NUMBER:
        return is_number;
    case TYPE_INTEGER:
        return is_number && cell->number == floor(cell->number);
    case TYPE_STRING:
        return cell->type == CELL_TEXT || cell->type == CELL_MISSING;
    case TYPE_BOOLEAN:
        return cell->type == CELL_BOOLEAN;
    case TYPE_JSON:
        return cell->type == CELL_NESTED || is_json(cell);
    default:
        return true;
    }
}

static bool is_plain_number(const struct cell *cell)
{
    return cell->type == CELL_NUMBER &&
           (!cell->length || (byte_is_digit(cell->text[cell->length - 1]) &&
                              (byte_is_digit(*cell->text) || *cell->text == '-')));
}

struct numeric value_numeric(const struct cell *cell)
{
    if (cell->type == CELL_BOOLEAN || is_plain_number(cell))
        return (struct numeric){cell->number, NULL};
    if (cell->type != CELL_NUMBER && cell->type != CELL_TEXT)
        return (struct numeric){NAN, NULL};
    if (cell->type == CELL_NUMBER)
        return (struct numeric){cell->number, cell_interpret(cell_span(cell), MARK_POINT).unit};
    struct meaning meaning = cell_interpret(cell_span(cell), MARK_UNKNOWN);
    bool numeric = meaning.type == CELL_NUMBER || meaning.type == CELL_BOOLEAN;
    return (struct numeric){numeric ? meaning.number : NAN, meaning.unit};
}

static double item_number(const json_t *item)
{
    return json_is_number(item) ? json_number_value(item) : NAN;
}

double value_sum(const struct cell *cell)
{
    if (!cell->length || (*cell->text != '[' && *cell->text != '{'))
        return value_numeric(cell).number;
    json_t *value = parse(cell);
    double sum = value ? 0 : NAN;
    for (size_t i = 0; i < json_array_size(value); i++)
        sum += item_number(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        sum += item_number(json_object_iter_value(at));
    json_decref(value);
    return sum;
}

size_t value_length(const struct cell *cell)
{
    size_t length = 0;
    json_t *value = cell->type == CELL_NESTED ? parse(cell) : NULL;
    if (value) {
        length = json_array_size(value) + json_object_size(value);
        json_decref(value);
        return length;
    }
    uint32_t code;
    for (size_t at = 0; at < cell->length; length++)
        at += text_decode(cell->text + at, cell->length - at, &code);
    return length;
}

/* An array or object is JSON text, in which a line break is \n and joins the next word. Gives that
 * text with its short escapes undone, or nothing if it has none. The caller releases it. */
static struct buffer unescape(const struct cell *cell)
{
    static const char letters[] = "\"\\bfnrt", meanings[] = "\"\\\b\f\n\r\t";
    struct buffer plain = {0};
    if (cell->type != CELL_NESTED || !cell->length || !memchr(cell->text, '\\', cell->length))
        return plain;
    for (size_t at = 0; at < cell->length; at++) {
        bool escapes = cell->text[at] == '\\' && at + 1 < cell->length;
        const char *letter = escapes ? strchr(letters, cell->text[at + 1]) : NULL;
        buffer_add(&plain, letter ? &meanings[letter - letters] : &cell->text[at], 1);
        at += letter != NULL;
    }
    return plain;
}

bool value_contains(const struct cell *cell, const struct cell *part)
{
    if (cell->length && memmem(cell->text, cell->length, part->text, part->length))
        return true;
    struct buffer plain = unescape(cell);
    bool found = plain.length && memmem(plain.bytes, plain.length, part->text, part->length);
    buffer_release(&plain);
    return found;
}

enum search_outcome value_search(const struct cell *cell, struct pattern *pattern)
{
    struct search search = pattern_search(pattern, cell->text, cell->length, 0);
    struct buffer plain = unescape(cell);
    if (search.outcome == SEARCH_ABSENT && plain.length)
        search = pattern_search(pattern, plain.bytes, plain.length, 0);
    buffer_release(&plain);
    return search.outcome;
}

static struct cell item_cell(const json_t *item)
{
    if (json_is_string(item))
        return (struct cell){
            .type = CELL_TEXT, .text = json_string_value(item), .length = json_string_length(item)};
    if (json_is_boolean(item))
        return (struct cell){.type = CELL_BOOLEAN, .number = json_is_true(item)};
    return (struct cell){.type = CELL_NUMBER, .number = item_number(item)};
}

bool value_any_item(const struct cell *cell, bool (*test)(const struct cell *item, void *context),
                    void *context)
{
    json_t *array = cell->type == CELL_NESTED ? parse(cell) : NULL;
    bool found = false;
    for (size_t i = 0; !found && i < json_array_size(array); i++) {
        struct cell item = item_cell(json_array_get(array, i));
        found = test(&item, context);
    }
    json_decref(array);
    return found;
}

static bool item_equals(const struct cell *item, void *context)
{
    const struct cell *other = context;
    return item->type == CELL_TEXT ? value_same_text(item, other)
                                   : item->type == other->type && item->number == other->number;
}

bool value_has_item(const struct cell *cell, const struct cell *item)
{
    struct cell wanted = *item;
    return value_any_item(cell, item_equals, &wanted);
}

bool value_same_text(const struct cell *left, const struct cell *right)
{
    return left->length == right->length &&
           (!left->length || memcmp(left->text, right->text, left->length) == 0);
}

double value_tolerance(const struct amount *within, double reference)
{
    if (!within->text || !isfinite(reference))
        return 0;
    double size = fmax(fmax(within->absolute, within->points), within->relative * fabs(reference));
    return size > 0 ? size + ROUNDING * (fabs(reference) + size) : 0;
}

static bool is_long_integer(const struct cell *cell)
{
    for (size_t i = 0; i < cell->length; i++)
        if (!byte_is_digit(cell->text[i]) && (i || cell->text[i] != '-'))
            return false;
    return fabs(cell->number) >= FIRST_INEXACT_INTEGER;
}

/* Arrays of numbers, such as embeddings, are compared item by item. jansson bounds the depth. */
static bool json_near(json_t *value, json_t *reference, const struct amount *within)
{
    if (json_is_number(value) && json_is_number(reference))
        return fabs(json_number_value(value) - json_number_value(reference)) <=
               value_tolerance(within, json_number_value(reference));
    if (!value || !reference || json_typeof(value) != json_typeof(reference) ||
        json_array_size(value) != json_array_size(reference) ||
        json_object_size(value) != json_object_size(reference))
        return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_near(json_array_get(value, i), json_array_get(reference, i), within))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!json_near(json_object_iter_value(at),
                       json_object_get(reference, json_object_iter_key(at)), within))
            return false;
    return !json_is_string(value) || json_equal(value, reference);
}

static bool nested_equals(const struct cell *cell, const struct cell *reference,
                          const struct amount *within)
{
    json_t *left = parse(cell), *right = parse(reference);
    bool equal = json_near(left, right, within);
    json_decref(left);
    json_decref(right);
    return equal;
}

bool value_equals(const struct cell *cell, const struct cell *reference,
                  const struct amount *within)
{
    if (value_same_text(cell, reference))
        return true;
    if (cell->type == CELL_NESTED || reference->type == CELL_NESTED)
        return cell->length && reference->length && nested_equals(cell, reference, within);
    if ((cell->type != CELL_NUMBER && cell->type != CELL_BOOLEAN) ||
        (reference->type != CELL_NUMBER && reference->type != CELL_BOOLEAN))
        return false;
    const char *unit = value_numeric(cell).unit, *reference_unit = value_numeric(reference).unit;
    if (unit && reference_unit && strcmp(unit, reference_unit) != 0)
        return false;
    double tolerance = value_tolerance(within, reference->number);
    if (tolerance == 0 && is_long_integer(cell) && is_long_integer(reference))
        return false;
    return cell->number == reference->number || fabs(cell->number - reference->number) <= tolerance;
}
