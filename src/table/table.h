/* One side's samples, by column. Every reader fills this, and the gate reads nothing else.
 * A zeroed table is empty. Its strings live in its arena. */
#ifndef STOCHGATE_TABLE_TABLE_H
#define STOCHGATE_TABLE_TABLE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/better.h"
#include "base/error.h"
#include "base/memory/arena.h"
#include "base/memory/dictionary.h"
#include "base/text/names.h"

/* Rows are numbered in 32 bits. */
#define TABLE_MOST_ROWS 2000000000

enum side_index { BASELINE, CANDIDATE, SIDE_COUNT };

enum cell_type {
    CELL_ABSENT,  /* the row has no such key */
    CELL_MISSING, /* empty, NA, null or NaN */
    CELL_NUMBER,
    CELL_BOOLEAN,
    CELL_TEXT,
    CELL_NESTED, /* a JSON array or object */
};

/* In `column.numbers`, NaN is a missing value, except for this NaN: it marks a row that is not
 * about the column at all, as when only some benchmarks report a throughput. */
#define NOT_APPLICABLE_BITS UINT64_C(0x7ff80000000000a0)

static inline double table_not_applicable(void)
{
    uint64_t bits = NOT_APPLICABLE_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool table_applies(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits != NOT_APPLICABLE_BITS;
}

enum column_role {
    ROLE_NONE,
    ROLE_METRIC,     /* gated when neither the policy nor a flag names any metric */
    ROLE_IDENTIFIER, /* numeric, but plainly no measurement: the report lists it as skipped */
    ROLE_SUCCESS,    /* true or false, always gated: all must be true unless the policy names it */
};

enum exactness {
    EXACT_NEVER,
    EXACT_ALWAYS,        /* a count without noise, judged as observed */
    EXACT_WHEN_CONSTANT, /* the same, in a slice where neither side varies */
};

/* A column that the input has. Only those that were asked for hold values. */
struct column {
    const char *name;
    unsigned types; /* 1 << cell_type for each type seen; complete if kept or surveyed */

    double *numbers;  /* one a row, finite or NaN; true is 1. NULL unless kept as numbers */
    uint32_t *labels; /* one a row: a code in `texts`, or NO_CODE. NULL unless kept as labels */
    struct dictionary texts;
    const struct column *titles; /* labels to show in place of ids that say nothing; or NULL */

    /* What the format knows. A policy overrides it. */
    enum column_role role;
    enum better better;
    enum exactness exactness;
    bool only_mean;   /* the values stand for one score of them all, so their tails say nothing */
    bool has_skips;   /* a value is missing only where the user chose to skip it */
    const char *unit; /* of `numbers`; NULL if the input declares none */

    /* In a summary-only input each row is a group of values: `numbers` holds the group's mean,
     * and the columns of these names hold its size and standard deviation. Else NULL. */
    const char *count_column, *sd_column;
};

/* The design that a format implies. A policy overrides it. Each column named is kept as labels. */
struct table_defaults {
    const char *identity;   /* rows that differ in this column are never pooled: "benchmark" */
    struct names slice_by;  /* each is a slicing of its own, beside all rows */
    const char *firm_slice; /* one of those, which stays beside a policy's slices; or NULL */
    struct names pair_by, cluster_by;
    const char *join_hint; /* advice for identities that differ slightly, or NULL */
    bool values_are_runs;  /* no process gave two values of one identity, so no sitting shows */
};

/* What a format shows of when its values were taken. */
enum sitting {
    SITTING_UNKNOWN,     /* a file may hold any number of runs */
    SITTING_OF_TOOL,     /* a file is one sitting of a benchmark */
    SITTING_OF_SERVER,   /* the same, of a load test, whose target is in no git tree */
    SITTING_OF_COMMANDS, /* the same, of commands that `run --time` could time as well */
    SITTING_OF_TIMES,    /* the same, but the machine's drift moves only the times in it */
};

struct table_file {
    const char *path, *format;
    size_t rows;
};

/* Rows from `first_row` on come from one file, at `line`, `line + stride`, and so on. */
struct table_span {
    size_t line;
    uint32_t first_row, file, stride;
};

/* Something that the input should have held and does not, or holds in a form that cannot be
 * compared. Unlike a note it becomes a check, which warns unless `missing_slice` says otherwise. */
struct omission {
    const char *metric;  /* it counts only where this metric is gated; NULL if it always counts */
    const char *message; /* "what was left out; what to do", with no final stop */
    bool only_alone;     /* it counts only where there is no baseline, and is never recorded */
};

struct table {
    size_t row_count;
    struct column **columns;
    size_t column_count;
    struct multimap column_index; /* of their names */
    struct table_defaults defaults;
    enum sitting sitting;
    struct table_file *files;
    size_t file_count;
    struct table_span *spans;
    size_t span_count;
    struct names notes; /* sentences for the report, such as which rows were left out and why */
    struct omission *omissions;
    size_t omission_count;
    bool redacted; /* it was stored by stochgate, so a marker in it stands for a secret */
    /* Of a plain table: its first rows, with the labels of the columns that nobody asked for and
     * that hold text or name runs. NULL if there are none. A column given up on has no labels. */
    struct table *glimpse;
    /* What a stored file brings to the gate; both are NULL for plain samples. */
    const struct check_kind *check;
    const char *source_format;   /* of the samples that it was made from */
    struct recording *recording; /* NULL unless it was read from a recorded baseline */
    struct arena arena;
};

/* The column of exactly this name, else the first that is name_same(), else NULL. */
struct column *table_find(const struct table *table, const char *name);

/* Its place among the columns; `column_count` if there is none. */
size_t table_position(const struct table *table, const char *name);

/* Adds a column that holds no values yet. Its address never changes. */
struct column *table_add_column(struct table *table, const char *name);

/* Must follow any change to the columns' names or order, other than by table_add_column(). */
void table_index_columns(struct table *table);

/* Rows counted after this belong to the file. */
void table_add_file(struct table *table, const char *path, const char *format);

/* Counts a row of the newest file, whose values the caller has stored. `line` is 0 if unknown. */
void table_count_row(struct table *table, size_t line);

/* Where a row was read. */
struct place table_place(const struct table *table, size_t row);

/* A row's label in a column kept as labels, or NULL if it has none. */
const char *table_label(const struct column *column, size_t row);

void table_note(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds an omission. Its strings are copied, and the gate tells equal ones once. */
void table_omit(struct table *table, const char *metric, const char *format, ...) PRINTF_LIKE(3, 4);
/* Has the redactor learn the secrets in the names and labels. */
struct redactor;
void table_learn_secrets(const struct table *table, struct redactor *redactor);

void table_release(struct table *table);

#endif
