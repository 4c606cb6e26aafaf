/* Where every format puts its rows. One builder takes all the shards of a side, or of both sides
 * when they are split by a column. It keeps the columns that are needed, applies --where, picks the
 * side, adds the column `file`, converts units and shows rows to the observer.
 *
 *     builder_identity(builder, "benchmark");
 *     struct field *time = builder_metric(builder, &(struct metric_form){
 *         .name = "time", .unit = "s", .better = BETTER_LOWER});
 *     for (each sample) {
 *         builder_put_string(builder, "benchmark", name);
 *         field_put_number(time, seconds);
 *         if (!builder_row(builder, line))
 *             return false;
 *     }
 *
 * Each row starts with nothing set. Declare a column before the first row that sets it; to declare
 * it again is harmless. Names are copied. A call that cannot return an error, such as one that
 * declares clashing units, makes the next builder_row() fail. */
#ifndef STOCHGATE_READ_BUILDER_TABLE_BUILDER_H
#define STOCHGATE_READ_BUILDER_TABLE_BUILDER_H

#include "read/builder/field.h"

struct table_builder;

/* The column of this name, which is added if it is new. The field lives as long as the builder. */
struct field *builder_field(struct table_builder *builder, struct span name);

/* Shorthands that look the field up by name. A string is copied, and NULL is a missing value. */
void builder_put_number(struct table_builder *builder, const char *name, double number);
void builder_put_string(struct table_builder *builder, const char *name, const char *string);
void builder_put_boolean(struct table_builder *builder, const char *name, bool truth);

/* Ends the row, which is at `line` of the file, or 0 if that is unknown. On failure it has filled
 * the reading's error. */
bool builder_row(struct table_builder *builder, size_t line);

/* What a format knows about a column of numbers. */
struct metric_form {
    const char *name;
    /* Of the values put from now on; NULL if none. The column has the first unit declared, and
     * values in a later one are converted to it. */
    const char *unit;
    enum better better;
    enum exactness exactness;
    bool on_request; /* not gated unless it is named: ROLE_NONE */
    bool success;    /* ROLE_SUCCESS, which is always kept */
    /* For summaries, as in struct column. Put both with each row, the sd in `unit`. */
    const char *count_column, *sd_column;
};

struct field *builder_metric(struct table_builder *builder, const struct metric_form *form);

/* The design that the format implies, as in struct table_defaults. Each column is kept as labels.
 * The column that splits the sides is left out, and `file` may be named. */
void builder_identity(struct table_builder *builder, const char *name);
void builder_slice_by(struct table_builder *builder, const char *name);
void builder_pair_by(struct table_builder *builder, const char *name);
void builder_cluster_by(struct table_builder *builder, const char *name);

/* Keeps a column whether or not it was requested: KEEP_NUMBERS, KEEP_LABELS or both. */
void builder_keep(struct table_builder *builder, const char *name, unsigned keep);

/* The column that tells the sides apart when both are in one file and --split-by names none. */
void builder_default_split(struct table_builder *builder, const char *name);

/* The same, with the value of each side fixed rather than taken in the order seen. The values are
 * not copied. They also hold when --split-by names this column and no values. */
void builder_default_sides(struct table_builder *builder, const char *name, const char *baseline,
                           const char *candidate);

/* The column that splits the sides, or NULL if this builder reads one side. */
const char *builder_split_column(const struct table_builder *builder);

/* In this file, a column of numbers that a row leaves unset is not applicable, rather than
 * missing. field_put_missing() still says missing. */
void builder_sparse(struct table_builder *builder);

/* This file is a plain table: if no metric is named, columns first seen from now on are metrics
 * when they hold numbers or true and false. Without this call only declared columns are. */
void builder_discover(struct table_builder *builder);

/* A sentence for the report, without a full stop. The same sentence is kept once. */
void builder_note(struct table_builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

/* The table of this builder's side, or the candidate's if it splits, for what a format has to say
 * beyond rows. Its columns exist only once the reading is over. */
struct table *builder_table(const struct table_builder *builder);

/* The rows that builder_row() has taken from this file, whether or not --where kept them. */
size_t builder_file_rows(const struct table_builder *builder);

#endif
