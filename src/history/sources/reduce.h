/* Samples to series: each check of each run is reduced to one value. */
#ifndef STOCHGATE_HISTORY_SOURCES_REDUCE_H
#define STOCHGATE_HISTORY_SOURCES_REDUCE_H

#include "gate/plan/plan.h"
#include "history/series/series.h"

/* Which of a history's runs each row of a table belongs to. */
struct row_runs {
    uint32_t *of_row; /* NO_CODE leaves a row out; NULL if all rows are of `only` */
    size_t only;
};

/* Adds a run for each of the column's last `most` labels, or for all if that is 0, in the order of
 * first appearance. The caller frees `of_row`, whatever the outcome. */
bool runs_by_column(struct row_runs *runs, const struct table *table, const char *column,
                    size_t most, struct history *history, struct error *error);

/* What a task's series is called. It has no values. */
struct series reduce_form(const struct task *task, const struct settings *settings,
                          struct arena *arena);

/* Puts the values of a plan's candidate. The history must have the runs already. */
bool reduce_plan(const struct plan *plan, struct row_runs runs, struct history *history,
                 struct error *error);

/* The same for a table. With `tolerant`, a metric of the policy that it lacks is no error. */
bool reduce_table(const struct table *table, const struct policy *policy, bool tolerant,
                  struct row_runs runs, struct history *history, struct error *error);

#endif
