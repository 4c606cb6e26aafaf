/* With flat_json.h, takes 2 x 1M JSON lines from 5.14 CPU seconds in jansson to 0.27; alone, to
 * 0.42. It checks a whole record but converts only the wanted values, and it expects each record
 * to have the keys of the one before. */
#ifndef STOCHGATE_READ_FAST_JSON_SCANNER_H
#define STOCHGATE_READ_FAST_JSON_SCANNER_H

#include "read/builder/table_builder.h"

/* Parses and puts a value that the scanner does not convert, such as a string with escapes. */
typedef bool json_fallback(struct field *field, struct span value);

NEVER_NULL struct json_scanner *json_scanner_create(struct table_builder *builder,
                                                    json_fallback *fallback);

/* Does what json_parse() and json_flatten() would for the value that starts `text`, and returns its
 * size. Returns 0 for invalid JSON and for anything unusual, such as an escape in a key; it may
 * then have put some of the cells. `text` must lie in a text window. */
size_t json_scanner_read(struct json_scanner *scanner, struct span text);

void json_scanner_free(struct json_scanner *scanner);

#endif
