/* JSON as tools write it. Beyond the standard: bare NaN is null; half a surrogate pair is U+FFFD;
 * Infinity, and numbers too large for a double or a 64-bit integer, are numbers to json_cell() and
 * json_to_number(), and strings to the other getters. A key may not come twice in an object. */
#ifndef STOCHGATE_READ_JSON_JSON_H
#define STOCHGATE_READ_JSON_JSON_H

#include "read/json/copy.h"
#include "read/json/extent.h"
#include "read/stream/text_window.h"

/* Reads one value, which starts at `place`. The caller frees it with free(). NULL on failure, with
 * a message that quotes nothing of the text. `error` may be NULL, which saves wording one. */
struct json *json_read(struct span text, struct place place, struct error *error);

/* The same for all that is left of a window, of which it takes nothing. */
struct json *json_read_window(struct text_window *window, struct error *error);

/* The same for a file beside the one being read. */
struct json *json_read_file(const char *path, struct error *error);

/* NULL unless the text is standard JSON, with no key twice and no number beyond a double. */
struct json *json_read_standard(struct span text);

/* json_read() and json_tree(), for a small value that is to be changed or written. */
json_t *json_parse(struct span text, struct place place, struct error *error);

/* The way back from a tree. The caller frees the result. */
struct json *json_of_tree(const json_t *tree);

#endif
