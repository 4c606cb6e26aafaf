/* The one JSON writer. It writes as it goes, with no tree in memory. jansson's is not used because
 * it has one precision for a whole document: 0.1 would be 0.10000000000000001, or else other
 * numbers would not read back exactly.
 *
 * `key` is NULL for an item of an array, and for the document itself. */
#ifndef STOCHGATE_BASE_JSON_WRITER_H
#define STOCHGATE_BASE_JSON_WRITER_H

#include <stdint.h>

#include "base/text/span.h"

/* json_parse() keeps a number that jansson cannot hold as a string: this, then the number. */
#define JSON_OVERSIZED_PREFIX "\0#"
#define JSON_OVERSIZED_PREFIX_ESCAPED "\\u0000#"

struct json_t;

/* Appends what is to be written in place of a key or a string. `key` is set only for a string that
 * is the value of an object's key. */
struct json_filter {
    void (*add)(void *context, struct buffer *out, struct span text, const char *key);
    void *context;
};

/* Set `out`, and the next two if they are wanted, and zero the rest. */
struct json_writer {
    struct buffer *out;
    bool compact;              /* no spaces or line ends, and UTF-8 where others write only ASCII */
    struct json_filter filter; /* for json_put_value() alone */
    size_t depth;
    size_t line_depth; /* of the outermost open container that stays on one line; else 0 */
    bool has_items;    /* the innermost open container is not empty */
};

enum json_layout { LAYOUT_INDENTED, LAYOUT_ONE_LINE };

void json_open_object(struct json_writer *writer, const char *key, enum json_layout layout);
void json_close_object(struct json_writer *writer);
void json_open_array(struct json_writer *writer, const char *key, enum json_layout layout);
void json_close_array(struct json_writer *writer);

/* NULL gives null. In keys and values alike, a byte that is not UTF-8 is spelt out, as \xff. */
void json_put_string(struct json_writer *writer, const char *key, const char *text);

/* The same, but NULL leaves the key out. */
void json_put_if_set(struct json_writer *writer, const char *key, const char *text);

/* NaN and the infinities give null. */
void json_put_number(struct json_writer *writer, const char *key, double value);
void json_put_count(struct json_writer *writer, const char *key, uint64_t count);
void json_put_boolean(struct json_writer *writer, const char *key, bool value);
void json_put_null(struct json_writer *writer, const char *key);

/* `literal` is JSON already. */
void json_put_literal(struct json_writer *writer, const char *key, const char *literal);

/* A value from json_parse(), with its numbers as they were read. */
void json_put_value(struct json_writer *writer, const char *key, const struct json_t *value);

/* The text of an oversized number, without its prefix; of any other value, an empty span. */
struct span json_oversized_text(const struct json_t *value);

#endif
