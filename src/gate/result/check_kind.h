/* A kind of check. Each is defined in one file of gate/checks and listed in kinds.c there, or else
 * is brought by a stored file, in `table.check`. Other code asks this struct, and names no kind. */
#ifndef STOCHGATE_GATE_RESULT_CHECK_KIND_H
#define STOCHGATE_GATE_RESULT_CHECK_KIND_H

#include <stdbool.h>
#include <stddef.h>

struct bound_metric;
struct error;
struct explainer;
struct finding;
struct findings;
struct grouping;
struct plan;
struct result;
struct settings;
struct task;
struct work;

/* What a check's `change` holds, which decides how it is judged, ranked and drawn. */
enum shown {
    SHOWS_NOTHING, /* the check is a sentence, with no row in a table of numbers */
    SHOWS_CHANGE,  /* the candidate less the baseline, against `fail` and `warn` */
    SHOWS_VALUE,   /* one value, against `min` and `max` */
    SHOWS_SPREAD,  /* how far apart the candidate's groups lie, against a maximum */
};

struct check_kind {
    const char *name; /* in the JSON report; kinds may share one */
    const char *tag;  /* tells it from its metric's main check in a label; or NULL */
    enum shown shows;
    bool gives_verdict;   /* it counts as a comparison; a run with none is refused */
    bool follows_change;  /* it adds detail to the change that was found just before it */
    bool counts_rows;     /* it counts the rows that break it, and a pass needs no sentence */
    bool tells_absence;   /* it is about what was not compared, so it is at best skipped */
    bool shares_sentence; /* checks with the same message are told together */

    /* The steps, in the order in which they run. Any may be NULL. False means no verdict. */

    /* Prepares one metric, or refuses it. */
    bool (*bind)(struct bound_metric *bound, const struct grouping *grouping, struct error *error);
    /* Whether `measure` may run a test on the task, which then takes a share of alpha. */
    bool (*may_test)(const struct task *task, const struct settings *settings);
    /* Refuses a whole plan. */
    bool (*vet)(const struct plan *plan, struct error *error);
    /* Adds the findings of one metric in one slice. Tasks run on several threads at once. */
    void (*measure)(struct work *work);
    /* Adds the findings that belong to no task. */
    bool (*measure_plan)(const struct plan *plan, struct findings *findings, struct error *error);
    /* Writes the message of a finding that has none, once its status is known. */
    void (*explain)(struct explainer *explainer, struct finding *finding);
    /* Adds the advice that depends on other findings. */
    void (*advise)(const struct plan *plan, struct findings *findings);
    /* Adds finished checks about whole tables, which take no part in the correction. */
    void (*judge)(const struct plan *plan, struct result *result);
};

struct check_kinds {
    const struct check_kind **items;
    size_t count;
};

#endif
