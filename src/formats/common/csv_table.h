/* The reader of delimited tables: a header, then rows of as many cells.
 * For a table that people made, formats/plain/text.c finds the layout and the fields itself. */
#ifndef STOCHGATE_FORMATS_COMMON_CSV_TABLE_H
#define STOCHGATE_FORMATS_COMMON_CSV_TABLE_H

#include "formats/common/tool.h"
#include "read/csv/layout.h"

struct csv_table {
    struct reading *reading;
    struct csv csv;
    struct dictionary names; /* a column's code is its position */
    struct field **fields;   /* by position; for a tool, once a record has been put */
    size_t width;
    /* NULL for a tool's table. Else the table is allowed what people do: a row may be a rule, stop
     * after `named_width` cells, or end in spare delimiters. */
    const struct layout *layout;
    size_t named_width;
    bool ended; /* soundly, at the end of the file */
};

/* The delimiter is the first comma, tab, semicolon or bar of the file. */
struct csv_table csv_table_start(const struct reading *reading);

/* For detect(): splits the first record into `table->csv`, and takes nothing from the file. */
bool csv_table_peek(struct csv_table *table);

/* For detect(): whether the first record has each of the names, which NULL ends. */
bool csv_table_has_header(const struct reading *reading, const char *const *names);

/* Takes the header, which must have each of the names. */
bool csv_table_read_header(struct csv_table *table, const char *const *names);

bool csv_table_has_column(const struct csv_table *table, const char *name);

/* Takes the next record, passing over a rule or a repeat of the header. False at the end or on a
 * fault. */
bool csv_table_next(struct csv_table *table);

/* The record's cell in a column; empty if there is no such column. */
struct span csv_table_cell(const struct csv_table *table, const char *name);

/* Puts each of the record's cells in its column. A tool's empty cells are left unset. */
void csv_table_put(struct csv_table *table);

/* Reads a tool's whole table, whose header must have the names, and shows `see` each record. */
bool csv_table_each(const struct reading *reading, const char *const *names,
                    bool (*see)(void *context, struct csv_table *table), void *context);

/* Fails for text that was only guessed to be a table. `sign` says how it is none. */
bool csv_table_refuse_guess(const struct csv_table *table, size_t line, const char *sign);

/* Releases the table, and says whether all of it was read. */
bool csv_table_finish(struct csv_table *table);

#endif
