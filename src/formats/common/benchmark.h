/* What the benchmark formats have in common: rows that are named in the column `benchmark`. */
#ifndef STOCHGATE_FORMATS_COMMON_BENCHMARK_H
#define STOCHGATE_FORMATS_COMMON_BENCHMARK_H

#include "formats/common/tool.h"

#define BENCHMARK_COLUMN "benchmark"

/* Where benchmarks share a metric but not a unit, this column has the unit of each. */
#define UNIT_COLUMN "unit"

/* Declares the identity, and that a metric which a row leaves unset does not apply to it. */
void benchmark_start(struct table_builder *builder);

/* Says whether the row's run finished as it should. */
void benchmark_put_success(struct table_builder *builder, bool success);

/* Puts a name such as Sort/size=10/kind=heap, and each of its KEY `mark` VALUE parts as a column.
 * A part that tells the sides apart is left out of the name. `suffix` ends the name but is in no
 * part. */
void benchmark_put_path(struct table_builder *builder, struct span path, char mark,
                        struct span suffix);

/* Appends /KEY=VALUE for each member of `parameters`, whose columns start with `prefix`, but for
 * one that tells the sides apart. */
void benchmark_add_parameters(struct buffer *name, const struct table_builder *builder,
                              const char *prefix, const struct json *parameters);

/* The name, or "NAME #2" and so on if it has come before. `counts` is an object that counts them.
 */
const char *benchmark_number_namesake(json_t *counts, const char *name, struct arena *arena);

/* Fills the form's unit, if it has one, from a label such as ns/op, gc-bytes/op or MB/s. The
 * direction is that which Go gives the label, and for most labels none. */
void benchmark_read_unit(struct metric_form *form, const char *label);

/* A group of values that the file gives only as a summary. */
struct json_summary {
    const struct json *count, *mean, *sd;
};

/* Declares the metric as one of summaries, and puts this one. */
void benchmark_put_summary(struct table_builder *builder, struct metric_form form,
                           const char *values_unit, struct json_summary summary);

/* A reconcile(): where each side has one benchmark, the two are compared whatever their names. */
bool benchmark_join_single(const struct sides *sides);

/* For reconcile(): a recorded baseline's directions give way to those that the candidate's file
 * implies, which may be none. */
void benchmark_renew_directions(const struct sides *sides);

#endif
