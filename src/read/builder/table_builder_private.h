/* The inside of a table builder, for its own files and the fast paths. */
#ifndef STOCHGATE_READ_BUILDER_TABLE_BUILDER_PRIVATE_H
#define STOCHGATE_READ_BUILDER_TABLE_BUILDER_PRIVATE_H

#include "read/builder/column_builder_private.h"
#include "read/builder/row_filter.h"
#include "read/builder/table_builder.h"

struct column_list {
    struct column_builder **items;
    size_t count;
};

/* The file being read. */
struct builder_file {
    const char *label; /* its value in the column `file` */
    size_t rows;
    bool discovers, has_file_column;
};

struct table_builder {
    const struct request *request;
    struct table *tables[SIDE_COUNT]; /* the second is NULL unless the builder splits */
    struct row_cursor cursors[SIDE_COUNT];
    struct row_filter filter;
    struct error *error;
    bool failed;

    struct dictionary names;
    struct column_list by_name; /* by code in `names`; two spellings may share a column */
    struct column_list all, wanted;
    struct field *file_field;      /* NULL unless `file` is needed */
    struct column_builder ignored; /* stands for every column past the limit */
    struct table_defaults defaults;

    size_t file_count;
    struct builder_file file;

    size_t observed_side; /* SIDE_COUNT if none */
    struct field **observed_fields;
    struct cell *observed_cells;
    struct dictionary notes;
};

/* Makes the reading fail, for a column past the limit that would have been looked at. */
void builder_refuse_column(struct table_builder *builder);

#endif
