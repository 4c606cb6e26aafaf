/* For the test and the fuzzer of json_read(). */
#ifndef STOCHGATE_READ_JSON_TESTING_H
#define STOCHGATE_READ_JSON_TESTING_H

#include <stdlib.h>

#include "read/json/extent.h"
#include "read/json/json.h"
#include "read/json/library.h"

/* Whether the getters find in `value` all that the tree has, in its order, and nothing else. */
static inline bool value_matches(const struct json *value, json_t *tree)
{
    bool same = value && value->type == json_typeof(tree) &&
                json_item_count(value) == json_array_size(tree) &&
                json_member_count(value) == json_object_size(tree) &&
                json_whole(value) == json_integer_value(tree) &&
                json_number(value) == json_number_value(tree) &&
                !signbit(json_number(value)) == !signbit(json_number_value(tree)) &&
                json_span(value).length == json_string_length(tree) &&
                !json_item(value, json_array_size(tree)) &&
                !json_member(value, "absent") == !json_object_get(tree, "absent");
    if (same && json_is_string(tree))
        return !memcmp(json_text(value), json_string_value(tree), json_string_length(tree) + 1);
    for (size_t i = 0; same && i < json_array_size(tree); i++)
        same = value_matches(json_item(value, i), json_array_get(tree, i));
    const char *key, *own = json_first_key(value);
    json_t *member;
    json_object_foreach(tree, key, member) {
        if (!same || !own || strcmp(own, key) != 0)
            return false;
        same = json_member(value, key) == json_key_value(own) &&
               value_matches(json_key_value(own), member);
        own = json_next_key(own);
    }
    return same && !own;
}

static inline bool standard_agrees(struct span text)
{
    struct json *value = json_read_standard(text);
    json_t *tree = json_loadb(
        text.text, text.length,
        JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    bool same = !value == (!tree || json_too_deep(span_trim(text)));
    free(value);
    json_decref(tree);
    return same;
}

/* Whether json_read() gives what jansson does for the whole text: the value, or the place and the
 * words of the error. jansson passes over a NUL after a number, so a text with one is only read. */
static inline bool reader_agrees(struct span text, bool *accepted)
{
    struct error own, expected;
    struct place place = {"trial", 1, 1};
    struct json *value = json_read(text, place, &own);
    json_t *tree = json_library_parse(text, (struct json_excerpt){0}, place, &expected);
    json_t *copy = json_tree(value);
    bool holds = span_count(text, '\0') ? !value
                 : tree                 ? value_matches(value, tree) && json_equal(copy, tree)
                                        : !value && strcmp(own.message, expected.message) == 0;
    holds = holds && (span_count(text, '\0') || standard_agrees(text));
    *accepted = value != NULL;
    free(value);
    json_decref(tree);
    json_decref(copy);
    return holds;
}

#endif
