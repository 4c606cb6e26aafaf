/* What the readers of tools' files have in common. */
#ifndef STOCHGATE_FORMATS_COMMON_TOOL_H
#define STOCHGATE_FORMATS_COMMON_TOOL_H

#include "base/text/text.h"
#include "formats/common/format.h"
#include "read/json/flatten.h"

/* The string at a dotted path; NULL if there is none or it is empty. */
const char *tool_text(const struct json *value, const char *path);

/* The same as a span, which is empty if there is none. */
struct span tool_span(const struct json *value, const char *path);

/* An object's keys in byte order. The caller releases the list. */
struct names tool_sorted_keys(const struct json *object);

/* Where `part` first stands in the text, or NULL. */
const char *tool_find(struct span text, const char *part);

/* The array at a dotted path of the file's document, or the document itself for "". NULL, with an
 * error that says what `tool` would have written, if there is none. */
const struct json *tool_array(struct reading *reading, const char *path, const char *tool);

typedef bool tool_line_test(void *context, struct span line);
typedef bool tool_record_reader(void *context, const struct json *record, size_t line);

/* Parses each line of JSON Lines and lends it to `see`, until that fails. `skips`, unless it is
 * NULL, looks at the text first, and may save the parsing. */
bool tool_each_record(const struct reading *reading, tool_line_test *skips, tool_record_reader *see,
                      void *context);

/* Declares a metric that is gated by default. `unit` may be NULL. */
struct field *tool_declare(struct table_builder *builder, const char *name, const char *unit,
                           enum better better);

/* Declares a metric that is held in `form.unit`, and whose values are put in `values_unit`. */
struct field *tool_metric(struct table_builder *builder, struct metric_form form,
                          const char *values_unit);

/* Puts a measurement. NULL is missing, and what is no number is refused when the row ends. */
void tool_put(struct field *field, const struct json *value);

/* Whether the sides are told apart by the column `prefix` + `name`. */
bool tool_splits_by(const struct table_builder *builder, const char *prefix, struct span name);

/* How the gate has asked for a column to be kept: KEEP_NUMBERS, KEEP_LABELS, both or neither. */
unsigned tool_requested(const struct request *request, const char *name);

/* A short name for a JSON value that does not depend on the order of its keys. */
struct fingerprint_text {
    char text[17];
};

struct fingerprint_text tool_fingerprint(const struct json *value);
struct fingerprint_text tool_fingerprint_tree(const json_t *tree);

/* That of an array of these values, with null for NULL. */
struct fingerprint_text tool_fingerprint_items(const struct json *const *items, size_t count);

/* For reconcile(): sides.c compares and rewrites the labels of the sides. */

/* The column if it is kept as labels, else NULL. */
struct column *labels_find(const struct table *table, const char *name);

/* The one label in a side's column that the other side lacks; NULL if there are none or several,
 * or if either lacks the column. */
const char *sides_lone_label(const struct sides *sides, size_t side, const char *name);

/* Gives each row that has a label the one that `rewrite` makes of it, in place. */
void labels_rewrite(const struct table *table, struct column *column,
                    void (*rewrite)(struct buffer *label, size_t row, const void *context),
                    const void *context);

/* Whether neither side has two different labels in the column. */
bool sides_have_one_label(const struct sides *sides, const char *name);

/* Where each side has one label that the other lacks, that is the change being judged, so the
 * baseline's takes the candidate's name. */
void sides_join_lone_labels(const struct sides *sides, const char *name);

/* Drops each default slicing whose one slice would repeat the check of all rows. Gives true. */
bool sides_drop_single_slices(const struct sides *sides);

#endif
