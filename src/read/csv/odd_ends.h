/* A first or last value that is far from the rest of its column may be no sample. Call these after
 * the file's last row. */
#ifndef STOCHGATE_READ_CSV_ODD_ENDS_H
#define STOCHGATE_READ_CSV_ODD_ENDS_H

#include "read/builder/table_builder.h"
#include "read/stream/text_window.h"

/* A writer that was stopped may leave 1 of 1202. `field` is the last on the file's last `line`. */
void builder_check_cut_end(struct table_builder *builder, struct field *field,
                           const struct text_window *window, size_t line);

/* For a list with no header. pandas heads a column that has no name with 0. */
void builder_check_zero_start(struct table_builder *builder, struct field *field, const char *path);

#endif
