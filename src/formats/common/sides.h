/* What the formats' reconcile() functions share: comparing and rewriting the sides' labels. */
#ifndef STOCHGATE_FORMATS_COMMON_SIDES_H
#define STOCHGATE_FORMATS_COMMON_SIDES_H

#include "formats/common/format.h"

/* The column if it is kept as labels, else NULL. */
struct column *labels_find(const struct table *table, const char *name);

/* The one label of `column` that `other` lacks; NULL if there are none or several, or if either
 * column is NULL. */
const char *labels_lone(const struct column *column, const struct column *other);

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
