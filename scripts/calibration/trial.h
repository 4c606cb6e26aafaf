/* Simulated tables, and the real gate to judge them. */
#ifndef STOCHGATE_CALIBRATION_TRIAL_H
#define STOCHGATE_CALIBRATION_TRIAL_H

#include "gate/gate.h"
#include "gate/grouping/group_index.h"
#include "shapes.h"

struct trial_form {
    const struct data_shape *shape;
    struct size size; /* values, pairs or clusters in each slice */
    size_t slices;
    uint64_t seed;
    const char *policy; /* YAML for the metric `value`; the slices and the layout are added */
    bool separate;      /* the slices are benchmarks, which are never pooled */
    bool grows;         /* its clusters must be the same size whatever their number */
};

/* The rows come slice by slice. */
struct trial {
    struct trial_form form;
    gsl_rng *rng;
    struct table tables[SIDE_COUNT];
    double *values[SIDE_COUNT];
    size_t slice_rows[SIDE_COUNT];
    struct policy policy;
    struct gate *gate;
    struct gate_options options;
    struct result result;
};

/* Do not move the trial until it is closed. Any error ends the program. */
void trial_open(struct trial *trial, struct trial_form form);

/* Labels the rows 0, 0, ..., 1, 1, ..., with `run` rows each. */
void trial_add_labels(struct table *table, const char *name, size_t run);

/* Adds a column of zeros. */
double *trial_add_numbers(struct trial *trial, enum side_index side, const char *name);

/* New values for both sides, the candidate's scaled. */
void trial_draw(struct trial *trial, double scale);

/* The result holds until the next call. Only verdicts are right unless `options` says otherwise. */
const struct result *trial_judge(struct trial *trial);

bool first_slice_is_flagged(const struct result *result);

void trial_close(struct trial *trial);

/* The numbers of a file's column, which the table holds. */
const double *harness_read(struct table *table, const char *path, const char *name);

/* Says why, and exits 2. */
_Noreturn void harness_stop(const char *message);

#endif
