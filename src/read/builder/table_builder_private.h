/* The inside of a builder, and its life from first shard to finished table. Not for formats. */
#ifndef STOCHGATE_READ_BUILDER_TABLE_BUILDER_PRIVATE_H
#define STOCHGATE_READ_BUILDER_TABLE_BUILDER_PRIVATE_H

#include "formats/input.h"
#include "formats/run/run_shards.h"
#include "read/builder/row_filter.h"
#include "read/builder/table_builder.h"
#include "read/stream/text_window.h"

struct fields {
    struct field **items;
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
    struct destination destinations[SIDE_COUNT];
    struct row_filter filter;
    struct error *error;
    bool failed;

    struct dictionary names;
    struct fields by_name; /* by code in `names`; two spellings may share a field */
    struct fields all, wanted;
    struct field *file_field; /* NULL unless `file` is needed */
    struct field ignored;     /* stands for every column past the limit */
    struct table_defaults defaults;

    size_t file_count;
    struct builder_file file;
    struct run_shards run_shards;

    size_t observed_side; /* SIDE_COUNT if none */
    struct field **observed_fields;
    struct cell *observed_cells;
    struct dictionary notes;
};

/* The builder fills whichever tables are not NULL, and splits rows between them if both are given.
 * Release it whatever the outcome. */
bool builder_start(struct table_builder *builder, const struct input_options *options,
                   const struct request *request, struct table *const tables[SIDE_COUNT],
                   struct error *error);

/* Rows from now on are from this file. `label` must outlive the reading of it. */
void builder_add_file(struct table_builder *builder, const char *path, const char *format,
                      const char *label);

/* The field of this name if the input has it, else NULL. */
struct field *builder_find(const struct table_builder *builder, const char *name);

/* Makes sure that a field's cells are looked at, and kept as `keep` says. */
void builder_want(struct table_builder *builder, struct field *field, unsigned keep);

/* Makes the reading fail, for a column past the limit that would have been looked at. */
void builder_refuse_column(struct table_builder *builder);

/* The rows that have gone into either table. */
static inline size_t builder_rows_kept(const struct table_builder *builder)
{
    return builder->destinations[0].row + builder->destinations[1].row;
}

/* Moves the columns into the tables. */
bool builder_finish(struct table_builder *builder);

void builder_release(struct table_builder *builder);

#endif
