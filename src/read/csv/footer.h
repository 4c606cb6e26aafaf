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

/* The part of footer_watch() that few rows need. */
void footer_examine(struct footer *footer, const struct csv *row, struct field *const *fields,
                    const struct table_builder *builder);

/* Call it for each row that the builder has kept. `fields` are the row's, by column. */
static inline void footer_watch(struct footer *footer, const struct csv *row,
                                struct field *const *fields, const struct table_builder *builder)
{
    struct span first = *row->cells;
    if (footer->line || !first.length ||
        (*first.text >= 'A' && !byte_is_digit(first.text[first.length - 1])))
        footer_examine(footer, row, fields, builder);
}

/* After the file's last row: fails on a footer. */
bool footer_check(const struct footer *footer, const char *path, struct error *error);

/* After a file's last row: adds a note if that row is the sum of those above. */
void builder_note_bare_sum(struct table_builder *builder, const char *path);

#endif
