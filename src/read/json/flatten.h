/* JSON records to cells. The keys of nested objects join with dots; an array is one cell. None of
 * these ends the row, so a format can add or replace cells before it calls builder_row(). */
#ifndef STOCHGATE_READ_JSON_FLATTEN_H
#define STOCHGATE_READ_JSON_FLATTEN_H

#include "read/builder/table_builder.h"
#include "read/json/json.h"

/* Puts any value in one cell, copying what it needs. NULL leaves the cell as it is. */
void field_put_json(struct field *field, const json_t *value);

/* Puts a value under `name`, and an object's members under `name.key`. With the name "", members
 * go under their own keys, and anything but an object under VALUE_COLUMN. */
void json_flatten(struct table_builder *builder, const char *name, const json_t *value);

/* Reads many records from their text, far faster than jansson can. Zero it but for `builder`. */
struct flattener {
    struct table_builder *builder;
    struct json_scanner *scanner;
};

/* The same as json_parse() and json_flatten() with the name "". `text` must lie in a text
 * window, and stay there until the row ends. */
bool flattener_read(struct flattener *flattener, struct span text, struct place place,
                    struct error *error);

/* The fast path alone, for a record whose end is not known: see json_scanner_read(). */
size_t flattener_scan(struct flattener *flattener, struct span text);

void flattener_release(struct flattener *flattener);

#endif
