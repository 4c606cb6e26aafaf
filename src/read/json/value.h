/* A JSON value that has been read, and cannot change. It is one block of bytes about as large as
 * its text, where jansson's tree takes 9 to 20 times that. A value inside it is a pointer into the
 * block, and lasts as long.
 *
 * Each getter takes NULL or a value of another type, and then gives NULL or 0. jansson's macros
 * json_is_array(), json_is_true() and so on work on these values too, as they only read `type`. */
#ifndef STOCHGATE_READ_JSON_VALUE_H
#define STOCHGATE_READ_JSON_VALUE_H

#include "base/text/span.h"
#include "read/json/tag.h"
#include "table/request.h"

extern const struct json JSON_NULL_VALUE;

/* Finding an item or a member takes a time that does not depend on how many there are. */
size_t json_item_count(const struct json *array);
const struct json *json_item(const struct json *array, size_t index);
size_t json_member_count(const struct json *object);
const struct json *json_member(const struct json *object, const char *key);

/* An object's keys, in the order of the file; NULL after the last. */
const char *json_first_key(const struct json *object);
const char *json_next_key(const char *key);

/* `key` is from one of those two. */
const struct json *json_key_value(const char *key);

/* Sets the variables `key` and `value` for each member in turn. */
#define JSON_EACH_MEMBER(object, key, value)                                                       \
    for ((key) = json_first_key(object); ((value) = json_key_value(key));                          \
         (key) = json_next_key(key))

/* The value at a dotted path such as "results.0.times", whose keys may hold dots themselves. */
const struct json *json_at(const struct json *value, const char *path);

/* A string's text. Only the span goes on past a \u0000. */
const char *json_text(const struct json *string);
struct span json_span(const struct json *string);

double json_number(const struct json *number);
json_int_t json_whole(const struct json *integer);

/* A value as a cell, which borrows its text. NULL is CELL_ABSENT. CELL_NESTED has no text. An
 * integer has its digits, since a double would round a long id. */
struct cell json_cell(const struct json *value);

/* A number, which may be infinite; a boolean; or a string such as "1.5". Anything else is NaN. */
double json_to_number(const struct json *value);

#endif
