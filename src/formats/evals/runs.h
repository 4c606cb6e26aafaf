/* What the evaluation tools' runs on one side have in common. */
#ifndef STOCHGATE_FORMATS_EVALS_RUNS_H
#define STOCHGATE_FORMATS_EVALS_RUNS_H

#include "formats/evals/setups.h"

/* A format's `side_state`, with its check_side() and release_side(). */
struct side_runs {
    json_t *directions, *times, *omitted;
};

bool runs_check(const void *state, struct error *error);
void runs_release(void *state);

/* Declares a score. One whose direction differs between tasks or tests has none. */
struct field *runs_declare(const struct reading *reading, struct metric_form form);

/* Says, once a side, that a metric is not gated. `cause` follows its name in a sentence. */
void runs_omit_metric(const struct reading *reading, const char *name, const char *cause);

/* One task, as one model ran it. */
struct eval_run {
    struct setup task, model;
    struct fingerprint_text seed;
    double time;         /* as runs_time() gives it */
    const char *portion; /* "3 of 500" if the run was limited to some samples, else NULL */
    const char *id;      /* no later run has the same; NULL if the tool gave none */
};

/* The seconds at which text such as 2030-01-02T03:04:05+01:00 stands; NaN for other text or NULL.
 */
double runs_time(const char *text);

/* Whether a newer run in the same directory, with the same settings and seed, had this sample, or
 * with a NULL id any sample. Newer runs must be read first. The report gets a note of it. */
bool runs_is_outdated(const struct reading *reading, const struct eval_run *run,
                      const struct json *id);

/* Takes note that the run has this sample, which must be told once a run. */
void runs_remember(const struct reading *reading, const struct eval_run *run,
                   const struct json *id);

/* Puts the columns that say whose row this is. */
void runs_put(struct table_builder *builder, const struct eval_run *run);

/* The start of a file, or "" if it cannot be read. */
const char *runs_peek(const char *path, struct arena *arena);

/* Reads one file of a directory. Its reading has a window, but no stream. */
bool runs_read_member(const struct reading *directory, const char *path,
                      bool (*read)(struct reading *reading));

/* A reconcile(): keeps tasks and models apart, and says which runs are limited or stale. */
void runs_reconcile(const struct sides *sides);

/* A value that belongs to a metric's row, but is for reconcile() alone. */
void runs_put_aside(struct table_builder *builder, const struct field *metric, const char *part,
                    double value);

/* Takes those values out of the table, one a row; NULL if there are none. The caller frees them. */
double *runs_take_aside(struct table *table, const char *metric, const char *part);

#endif
