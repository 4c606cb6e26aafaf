/* What a look over a whole history found. Every report of `history show` is drawn from this alone.
 *
 * A run is an index into `run_names`. A number that does not exist is NaN. Any string may hold
 * users' bytes as they came. */
#ifndef STOCHGATE_HISTORY_RESULT_REVIEW_H
#define STOCHGATE_HISTORY_RESULT_REVIEW_H

#include "gate/result/result.h"

/* A stretch of runs at one level. */
struct plateau {
    size_t first, last; /* both have a value */
    double value;
    double low, high; /* noise leaves about 19 runs in 20 between these */
};

/* A change point: the move from one plateau to the next. */
struct step {
    size_t earliest, latest; /* the new level's first run is very likely one of these */
    struct change change;
    bool worse;
    bool small;    /* within `warn` */
    bool accepted; /* at its run or later */
    bool stands;   /* it is part of its series' warning or failure */
};

/* Why a series has its status. */
enum story {
    STORY_FLAT,
    STORY_STEPS,
    STORY_CREEP,     /* the steps break a tolerance together, and none does alone */
    STORY_NEWEST,    /* the newest run is off the level, and too new to be called a step */
    STORY_UNSETTLED, /* so are the runs before it, but they agree on no new level */
    STORY_TOO_FEW,
    STORY_GONE,
};

struct accepted_level {
    size_t run;
    const char *note; /* or NULL */
};

struct series_review {
    struct subject subject;
    const char *stat, *unit;
    enum better better;

    const double *values;   /* by run, as measured; NaN where the run lacks it */
    const double *adjusted; /* less each run's luck with its runner; `values` if none was found */
    size_t value_count;
    double noise; /* the sd between runs at one level, as a share of it if `noise_is_relative` */
    bool noise_is_relative;

    struct plateau *plateaus; /* oldest first; at least one */
    struct step *steps;       /* steps[i] leads from plateaus[i] to plateaus[i + 1] */
    size_t step_count;
    size_t *spikes; /* the runs that are far off their level, and did not last */
    size_t spike_count;
    struct accepted_level *accepted; /* the newest acceptance, or NULL */

    enum status status;
    enum story story;
    size_t reference; /* the plateau that the last one is compared with */
    struct change
        change; /* from that to the last; or from the last to a newest run that is off it */
    struct threshold threshold;
};

/* The steps that one run brought. */
struct event {
    size_t run;
    struct event_step {
        const struct series_review *series;
        size_t index; /* among its steps */
    } * steps;        /* those that stand, then other worsenings, then the rest; largest first */
    size_t count;
};

/* A zeroed review is empty. It borrows from the history and the policy, and owns only its arena. */
struct review {
    enum status verdict; /* pass, warn or fail */
    int exit_code;       /* set by the command, after remapping */
    double alpha;
    const char *path, *policy_path;
    const char **run_names, **run_times; /* a time may be NULL */
    size_t run_count;

    struct series_review *series; /* worst first */
    size_t series_count;
    size_t status_counts[STATUS_COUNT];

    struct event *events; /* oldest first */
    size_t event_count;
    struct names notes; /* sentences without a full stop */
    struct arena arena;
};

static inline const struct plateau *last_plateau(const struct series_review *series)
{
    return &series->plateaus[series->step_count];
}

static inline bool newest_is_off(const struct series_review *series)
{
    return series->story == STORY_NEWEST || series->story == STORY_UNSETTLED;
}

#endif
