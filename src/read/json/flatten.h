/* JSON records to cells. The keys of nested objects join with dots; an array is one cell. None of
 * these ends the row, so a format can add or replace cells before it calls builder_row(). */
#ifndef STOCHGATE_READ_JSON_FLATTEN_H
#define STOCHGATE_READ_JSON_FLATTEN_H

#include "read/fast/json_scanner.h"
#include "read/json/json.h"

/* Puts any value in one cell, copying what it needs. NULL leaves the cell as it is. */
void field_put_json(struct field *field, const struct json *value);

/* An inner_key_reader, for builder_reach_inside(). */
bool field_put_json_at(struct field *field, struct span text, const char *path);

/* Puts a value under `name`, and an object's members under `name.key`. With the name "", members
 * go under their own keys, and anything but an object under VALUE_COLUMN. */
void json_flatten(struct table_builder *builder, const char *name, const struct json *value);

/* A scanner for json_flatten_text() or json_scanner_read(), which the caller frees. */
struct json_scanner *json_flatten_scanner(struct table_builder *builder);

/* The same as json_read() and json_flatten() with the name "", but far faster for many records.
 * `text` must lie in a text window, and stay there until the row ends. */
bool json_flatten_text(struct json_scanner *scanner, struct table_builder *builder,
                       struct span text, struct place place, struct error *error);

#endif
