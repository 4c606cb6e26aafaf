/* Recording a baseline. It stores all that the checks need of a table, and no more. */
#ifndef STOCHGATE_BASELINE_RECORD_H
#define STOCHGATE_BASELINE_RECORD_H

#include "base/redaction/redactor.h"
#include "baseline/recording.h"
#include "gate/gate.h"

struct stored_column {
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
struct stored_group {
    size_t first_row;
    struct aggregate *aggregates; /* one for each column kept as numbers */
};

struct new_baseline {
    /* The caller sets these four, and zeroes the rest. */
    const struct table *table;
    const struct request *request; /* that the table was read with; it must survey */
    struct redactor *redactor;
    struct recording recording; /* its `path`, `note` and `summary` */

    struct stored_column *columns; /* one for each of the table's */
    size_t stored_count;           /* of those whose values or labels are kept */
    size_t kept_count;             /* rows that an update keeps of the old baseline */
    struct table_defaults defaults;
    struct stored_group *groups; /* of a summary */
    size_t group_count;
    struct arena arena;
};

/* An update that names no files keeps those of `replaced`, which may be NULL: to drop them would
 * end the `stale` check unseen. */
bool baseline_set_dependencies(struct new_baseline *stored, const struct names *named,
                               const struct recording *replaced, struct error *error);

/* Samples that come out of a baseline are as stale as it is, so its digests are kept. */
bool baseline_inherit_dependencies(struct new_baseline *stored, const struct recording *source,
                                   struct error *error);

/* The baseline that an update under --where replaces in part. Both tables keep `columns`. */
struct partial_update {
    const struct table *old;
    const struct table *chosen; /* its rows that meet --where; NULL if none does */
    struct names columns;       /* those that --where names */
};

/* Appends the other rows of the old baseline to the samples, which are `stored->table`. */
bool baseline_keep_unchosen(struct new_baseline *stored, struct table *samples,
                            const struct partial_update *update, struct error *error);

/* Chooses what to store. Release it whatever the outcome. A table that holds summaries already is
 * stored whole, and `recording.summary` is then cleared. */
bool baseline_prepare(struct new_baseline *stored, const struct policy *policy,
                      struct error *error);
void baseline_release(struct new_baseline *stored);

/* Refuses a plan that needs more than each group's n, mean and sd. `advice` ends the message. */
bool baseline_summary_fits(const struct plan *plan, const char *advice, struct error *error);

/* Fills an empty buffer. `itself` is the result of gating the table against itself. The text is
 * read back before this returns, so false means that it could not have been. */
bool baseline_write(struct buffer *out, const struct new_baseline *stored,
                    const struct result *itself, struct error *error);

/* Lines for people: what is stored; what moved, by a result against the old baseline, or why that
 * is not known; and how the dependencies, note and contents differ from the old ones. */
void baseline_describe(struct buffer *out, struct new_baseline *stored);
void baseline_describe_moves(struct buffer *out, const struct result *result, bool all);
void baseline_describe_no_moves(struct buffer *out, const struct error *error);
void baseline_describe_header(struct buffer *out, struct new_baseline *stored,
                              const struct recording *old);

#endif
