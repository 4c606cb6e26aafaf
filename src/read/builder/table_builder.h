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

/* The column of values that have no name, and the column of each row's file. */
#define VALUE_COLUMN "value"
#define FILE_COLUMN "file"

struct table_builder;

/* The column of this name, which is added if it is new. The field lives as long as the builder. */
struct field *builder_field(struct table_builder *builder, struct span name);

/* The field of this name if the input has had it so far, else NULL. */
struct field *builder_find(const struct table_builder *builder, const char *name);

/* Whether the request, --where or --split-by names the column. */
bool builder_needs(const struct table_builder *builder, const char *name);

/* A field of no column, whose cells go nowhere. */
struct field *builder_ignored_field(struct table_builder *builder);

/* Shorthands that look the field up by name. A string is copied, and NULL is a missing value. */
void builder_put_number(struct table_builder *builder, const char *name, double number);
void builder_put_string(struct table_builder *builder, const char *name, const char *string);

/* Ends the row, which is at `line` of the file, or 0 if that is unknown. On failure it has filled
 * the reading's error. */
bool builder_row(struct table_builder *builder, size_t line);

/* For code that cannot return an error: makes the next builder_row() fail with this one. */
void builder_fail(struct table_builder *builder, size_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Starts the row with cells that meet each --where COLUMN=VALUE. Cells put later replace them. */
void builder_meet_filters(struct table_builder *builder);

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

/* The grouping that the format implies, as in struct table_defaults. Each is kept as labels.
 * The column that splits the sides is left out, and `file` may be named. */
void builder_identity(struct table_builder *builder, const char *name);
void builder_slice_by(struct table_builder *builder, const char *name);
void builder_pair_by(struct table_builder *builder, const char *name);
void builder_cluster_by(struct table_builder *builder, const char *name);
void builder_values_are_runs(struct table_builder *builder);

/* Makes sure that a field's cells are looked at, and kept as `keep` says. */
void builder_want(struct table_builder *builder, struct field *field, unsigned keep);

/* Keeps a column as labels, and as no metric, whether or not it was requested. Gives its name as
 * the table has it. */
const char *builder_keep_labels(struct table_builder *builder, const char *name);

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

/* Undoes builder_discover(), for the columns first seen from now on. */
void builder_stop_discovery(struct table_builder *builder);

/* The rows of this file were first read in another format, whose name the tables are to give. */
void builder_restate_format(struct table_builder *builder, const char *format);

/* If it is left to discovery whether the field is a metric, it is one. */
void builder_expect_numbers(struct table_builder *builder, struct field *field);

/* For a format that restores a finished table: a column's `types`, as in struct column, which it
 * may overwrite. */
unsigned *builder_types(struct field *field, size_t side);

/* Gives a column ROLE_IDENTIFIER, whatever its name. */
void builder_mark_identifier(struct field *field);

/* A sentence for the report, without a full stop. The same sentence is kept once. A note changes no
 * status, so what could not be compared goes to table_omit(builder_table(builder), ...) instead. */
void builder_note(struct table_builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

/* The table of this builder's side, or the candidate's if it splits, for what a format has to say
 * beyond rows. Its columns exist only once the reading is over. */
struct table *builder_table(const struct table_builder *builder);

/* The rows that builder_row() has taken from this file, whether or not --where kept them. */
size_t builder_file_rows(const struct table_builder *builder);

/* The rows of all files that have gone into either table. */
size_t builder_rows_kept(const struct table_builder *builder);

/* Whether the request's observer sees rows of this builder. */
bool builder_is_observed(const struct table_builder *builder);

/* Rows from now on are from this file. `label` is its value in FILE_COLUMN, and must outlive the
 * reading of it; NULL keeps the last. A format calls this only if its file stands for several. */
void builder_add_file(struct table_builder *builder, const char *path, const char *format,
                      const char *label);

/* Formats use nothing below here. It is for formats/input.c, in the order of use. */

/* The builder fills whichever tables are not NULL, and splits rows between them if both are given.
 * Every failure fills `error`. */
NEVER_NULL struct table_builder *builder_create(const struct request *request,
                                                struct table *const tables[SIDE_COUNT],
                                                struct error *error);

/* Takes the arguments of --where, and of --split-by or NULL. It must come before any file. */
bool builder_select(struct table_builder *builder, const struct names *where, const char *split_by);

/* Whether builder_fail() was called. Ask after each file, as no row may have followed the call. */
bool builder_has_failed(const struct table_builder *builder);

/* Once all rows are in, decides which columns of plain tables are metrics. A column is judged with
 * its namesake in `other`, the other side's builder or NULL, so that the sides agree. */
bool builder_find_metrics(struct table_builder *builder, const struct table_builder *other);

/* Moves the columns into the tables. */
bool builder_finish(struct table_builder *builder);

void builder_free(struct table_builder *builder);

/* Lets a dotted name that a row lacks reach into a column of text. Call it before any column. */
void builder_reach_inside(struct table_builder *builder, inner_key_reader *read);

#endif
