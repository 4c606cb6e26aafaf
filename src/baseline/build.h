/* What a baseline is to store of a table: all that the checks need, and no more. */
#ifndef STOCHGATE_BASELINE_BUILD_H
#define STOCHGATE_BASELINE_BUILD_H

#include "baseline/recording.h"
#include "gate/gate.h"

struct record_column {
    const struct column *column;
    unsigned keep;         /* KEEP_NUMBERS, KEEP_LABELS, both or neither */
    enum column_role role; /* what it has, or would have, where no metric is named */
    bool implied;          /* the column `file`, where the reader made it */
    bool binary;           /* summarized, and all 0 or 1 */
};

struct aggregate {
    size_t count, missing;
    double mean, sd, least, greatest;
};

/* The rows that agree in every stored label. */
struct record_group {
    size_t first_row;
    struct aggregate *aggregates; /* one for each column kept as numbers */
};

struct record {
    /* The caller sets these three, and zeroes the rest. */
    const struct table *table;
    const struct request *request; /* that the table was read with; it must survey */
    struct recording recording;    /* all but `format` */

    struct record_column *columns; /* one for each of the table's */
    struct table_defaults defaults;
    struct record_group *groups; /* of a summary */
    size_t group_count;
    struct arena arena;
};

/* Release the record whatever the outcome. A table that holds summaries already is stored whole,
 * and `recording.summary` is then cleared. */
bool record_prepare(struct record *record, const struct policy *policy, struct error *error);
void record_release(struct record *record);

/* Sets the groups from the columns. */
void record_summarize(struct record *record);

#endif
