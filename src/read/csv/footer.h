/* The totals and means that spreadsheets add under a table, which are no samples. */
#ifndef STOCHGATE_READ_CSV_FOOTER_H
#define STOCHGATE_READ_CSV_FOOTER_H

#include "read/builder/table_builder.h"
#include "read/csv/csv.h"

/* Rows at the end, of which the first starts with a summary word that no row above starts with. */
struct footer {
    size_t line, word; /* of the first; `line` is 0 if there is none */
    const char *column;
    uint32_t words_seen;
};

/* Call it for each row that the builder has kept. `fields` are the row's, by column. */
void footer_watch(struct footer *footer, const struct csv *row, struct field *const *fields,
                  const struct table_builder *builder);

/* After the file's last row: fails on a footer. */
bool footer_check(const struct footer *footer, const char *path, struct error *error);

#endif
