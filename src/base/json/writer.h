/* JSON written as it goes, with no tree in memory. jansson encodes the strings. Numbers are written
 * here, because jansson has one precision for a whole document: 0.1 would be 0.10000000000000001,
 * or else other numbers would not read back exactly.
 *
 * `key` is NULL for an item of an array, and for the document itself. */
#ifndef STOCHGATE_BASE_JSON_WRITER_H
#define STOCHGATE_BASE_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory/buffer.h"

/* Set `out` and zero the rest. */
struct json_writer {
    struct buffer *out;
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

/* NaN and the infinities give null. */
void json_put_number(struct json_writer *writer, const char *key, double value);
void json_put_count(struct json_writer *writer, const char *key, uint64_t count);
void json_put_boolean(struct json_writer *writer, const char *key, bool value);
void json_put_null(struct json_writer *writer, const char *key);

#endif
