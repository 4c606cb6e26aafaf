/* A history in memory: runs, oldest first, and for each check a series with one value a run. */
#ifndef STOCHGATE_HISTORY_SERIES_SERIES_H
#define STOCHGATE_HISTORY_SERIES_SERIES_H

#include <time.h>

#include "base/memory/buffer.h"
#include "base/text/number.h"
#include "policy/policy.h"
#include "table/table.h"

/* Runs times series. Each takes 8 bytes, whether or not the run has the series. */
enum { HISTORY_MOST_CELLS = 50000000 };

struct history_run {
    const char *name;
    const char *time; /* as 2026-01-31T02:00:00Z; NULL if unknown */
};

/* Someone has said that the level which a series had at this run is as it should be. */
struct acceptance {
    size_t run;
    const char *note; /* or NULL */
};

/* The first three members tell it from every other series. */
struct series {
    const char *metric;
    const char *stat; /* what a run is reduced to: "mean", "median", "p99", "sd" or a score */
    struct slice slice;

    const char *unit; /* the newest run's, to which the others are converted; UNIT_RATE; or NULL */
    enum better better; /* as it was when the run was stored; a policy overrides it */
    bool exact;         /* a count without noise */

    double *values;              /* by run; NaN where the run lacks it */
    struct acceptance *accepted; /* in the order given */
    size_t accepted_count;
};

/* A zeroed history is empty. It owns all that it points to. */
struct history {
    const char *path, *format; /* the format is "history", "data.js", or that of the samples */
    bool absent;               /* there is no such file yet */
    struct history_run *runs;
    size_t run_count;
    struct series *series; /* in the order first seen */
    size_t series_count;
    struct names notes; /* sentences for a report, without a full stop */

    struct dictionary keys; /* a series' code is its index */
    struct buffer key;
    struct arena arena;
};

/* A time in the form that a run has. */
struct number_text history_time(time_t time);

/* All runs must be added before the first value. Both strings are copied. */
void history_add_run(struct history *history, const char *name, const char *time);

/* The index of the run of this name, or `run_count`. */
size_t history_find_run(const struct history *history, const char *name);

/* The series with the metric, stat and slice of `form`, or NULL. Metrics and columns match as by
 * name_same(), and the columns may be in any order. It holds until a series is added. */
struct series *history_find(struct history *history, const struct series *form);

/* Sets one run's value of the series that `form` describes, and adds the series if it is new. A
 * series takes its runs in order. If the unit does not convert from the last one, it starts afresh.
 */
bool history_put(struct history *history, const struct series *form, size_t run, double value,
                 struct error *error);

void history_note(struct history *history, const char *format, ...) PRINTF_LIKE(2, 3);
void history_release(struct history *history);

/* Whether it is NULL or UNIT_RATE, which say nothing of what is measured. */
bool unit_is_bare(const char *unit);

/* The factor that turns values in one unit into another. A bare one fits any. */
bool series_unit_factor(const char *from, const char *to, double *factor);

/* Its label in that column, or NULL. */
const char *series_label(const struct series *series, const char *column);

/* Whether the slice fits each --where COLUMN=VALUE or COLUMN!=VALUE. A condition on a column that
 * the slice lacks gives `otherwise`, or for != is met. */
bool series_fits(const struct series *series, const struct names *where, bool otherwise);

/* "time benchmark=Sort", for messages. */
const char *series_name(const struct series *series, struct arena *arena);

/* Its settings under the policy, with its stored direction in place of a format's. False if the
 * policy names other metrics, or ignores it. */
bool series_settings(const struct series *series, const struct policy *policy,
                     struct settings *settings);

#endif
