/* What the search for a table's footer asks of the builder. */
#ifndef STOCHGATE_READ_BUILDER_TOTALS_H
#define STOCHGATE_READ_BUILDER_TOTALS_H

#include "read/builder/table_builder.h"

/* After a file's last row: adds a note if that row is the sum of those above. */
void builder_note_bare_sum(struct table_builder *builder, const char *path);

/* Whether --where or --split-by names the column. */
bool field_selects_rows(const struct field *field);

#endif
