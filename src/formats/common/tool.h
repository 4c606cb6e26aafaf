/* What the readers of tools' files have in common. */
#ifndef STOCHGATE_FORMATS_COMMON_TOOL_H
#define STOCHGATE_FORMATS_COMMON_TOOL_H

#include "base/text/text.h"
#include "formats/common/sides.h"
#include "read/json/flatten.h"

/* The string at a dotted path; NULL if there is none or it is empty. */
const char *tool_text(const json_t *value, const char *path);

/* The same as a span, which is empty if there is none. */
struct span tool_span(const json_t *value, const char *path);

/* Where `part` first stands in the text, or NULL. */
const char *tool_find(struct span text, const char *part);

/* The array at a dotted path of the file's document, or the document itself for "". NULL, with an
 * error that says what `tool` would have written, if there is none. */
json_t *tool_array(struct reading *reading, const char *path, const char *tool);

/* Calls `see` for each line that is not blank, until it returns false. */
bool tool_each_line(struct text_window *window, bool (*see)(void *context, struct line line),
                    void *context);

/* One line of JSON Lines, which the caller frees; NULL with the reading's error filled. */
json_t *tool_parse_line(const struct reading *reading, struct line line);

/* Declares a metric that is held in `form.unit`, whatever the unit of the values put from now on.
 */
struct field *tool_metric(struct table_builder *builder, struct metric_form form,
                          const char *values_unit);

/* Puts a measurement. NULL is missing, and what is no number is refused when the row ends. */
void tool_put(struct field *field, const json_t *value);

/* Whether the sides are told apart by the column `prefix` + `name`. */
bool tool_splits_by(const struct table_builder *builder, const char *prefix, struct span name);

/* A short name for a JSON value that does not depend on the order of its keys. */
struct fingerprint_text {
    char text[17];
};

struct fingerprint_text tool_fingerprint(const json_t *value);

#endif
