/* A column of promptfoo's table is one provider with one prompt. Rows name both, but two providers
 * may share an id, and two prompts a label; then only the row's `promptIdx` tells them apart. */
#ifndef STOCHGATE_FORMATS_EVALS_PROMPTFOO_COLUMNS_H
#define STOCHGATE_FORMATS_EVALS_PROMPTFOO_COLUMNS_H

#include "formats/evals/setups.h"

/* The setups are by column, and live in the reading's arena. A zeroed struct has none. */
struct promptfoo_columns {
    struct dictionary keys;
    const struct json **first_rows;
    size_t count;
    struct setup *providers, *prompts;
};

/* The index of the row's column, which is added if it is new. Rows must come by `promptIdx`. */
size_t promptfoo_column_of(struct promptfoo_columns *columns, const struct json *row);

/* Once all are added, describes each column's provider and prompt. */
void promptfoo_columns_describe(struct promptfoo_columns *columns, const struct reading *reading);

void promptfoo_columns_release(struct promptfoo_columns *columns);

#endif
