/* Which columns of a plain table are metrics, when nobody names any. */
#ifndef STOCHGATE_READ_BUILDER_FIND_METRICS_H
#define STOCHGATE_READ_BUILDER_FIND_METRICS_H

#include <stdbool.h>

struct table_builder;

/* Whether numbers under this name plainly measure nothing: id, seed, timestamp and the like. */
bool name_is_identifier(const char *name);

/* Gives each column on trial its role, once all rows are in. A column is judged together with its
 * namesake in `other`, the other side's builder or NULL, so that the sides agree. */
bool find_metrics(struct table_builder *builder, const struct table_builder *other);

#endif
