/* JSON as tools write it, through jansson. Beyond the standard: bare NaN is null; Infinity, and
 * numbers too large for jansson, are numbers to json_cell() and json_to_number(), though not to
 * jansson's own getters; half a surrogate pair is U+FFFD. A key may not come twice in an object. */
#ifndef STOCHGATE_READ_JSON_JSON_H
#define STOCHGATE_READ_JSON_JSON_H

#include <jansson.h>

#include "read/stream/text_window.h"
#include "table/request.h"

/* Parses one value, which starts at `place`. The caller frees it with json_decref(). NULL on
 * failure, with a message that quotes nothing of the text. */
json_t *json_parse(struct span text, struct place place, struct error *error);

/* NULL unless the text is standard JSON, so without NaN, and has no key twice. */
json_t *json_parse_standard(struct span text);

/* The same for all that is left of a window, of which it takes nothing. */
json_t *json_parse_window(struct text_window *window, struct error *error);

/* The same for a file beside the one being read. */
json_t *json_parse_file(const char *path, struct error *error);

/* The value at a dotted path such as "results.0.times", whose keys may hold dots themselves; NULL
 * if there is none. `value` may be NULL. */
json_t *json_at(const json_t *value, const char *path);

/* A value as a cell, which borrows its text. NULL is CELL_ABSENT. CELL_NESTED has no text. */
struct cell json_cell(const json_t *value);

/* A number, which may be infinite; a boolean; or a string such as "1.5". Anything else is NaN. */
double json_to_number(const json_t *value);

/* The length of the value that starts `text`, judged by its brackets and quotes alone; 0 if it
 * may run past the end. */
size_t json_extent(struct span text);

#endif
