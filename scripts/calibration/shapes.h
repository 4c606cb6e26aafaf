/* The kinds of data that the harness simulates. */
#ifndef STOCHGATE_CALIBRATION_SHAPES_H
#define STOCHGATE_CALIBRATION_SHAPES_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>
#include <stddef.h>

struct draw {
    gsl_rng *rng;
    double scale;  /* 1 for the baseline; every statistic of the shape is proportional to it */
    double shared; /* a standard normal that a pair, or a cluster, has in common */
};

enum layout { LAYOUT_PLAIN, LAYOUT_PAIRED, LAYOUT_CLUSTERED };

struct data_shape {
    const char *name;
    double (*draw)(struct draw draw);
    enum layout layout;
    bool binary;
    bool rounded; /* so its statistics follow the scale only roughly */
};

/* The first SMOOTH_SHAPES are plain and continuous. */
enum { SMOOTH_SHAPES = 9, ALL_SHAPES = 17 };
extern const struct data_shape data_shapes[ALL_SHAPES];

struct size {
    size_t baseline, candidate;
};

/* Power is measured at the first POWER_SIZES. */
enum { POWER_SIZES = 6, ALL_SIZES = 8 };
extern const struct size sizes[ALL_SIZES];

#endif
