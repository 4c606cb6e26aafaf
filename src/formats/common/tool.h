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

typedef bool tool_line_test(void *context, struct span line);
typedef bool tool_record_reader(void *context, json_t *record, size_t line);

/* Parses each line of JSON Lines and lends it to `see`, until that fails. `skips`, unless it is
 * NULL, looks at the text first, and may save the parsing. */
bool tool_each_record(const struct reading *reading, tool_line_test *skips, tool_record_reader *see,
                      void *context);

/* Declares a metric that is held in `form.unit`, and whose values are put in `values_unit`. */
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
