/* One axis for both sides' values, and the sides as histograms on it. */
#ifndef STOCHGATE_REPORT_COMMON_AXIS_H
#define STOCHGATE_REPORT_COMMON_AXIS_H

#include "gate/result/result.h"

struct axis {
    double low, high; /* low < high */
    bool logarithmic;
};

enum { AXIS_MOST_TICKS = 16, HISTOGRAM_MOST_BINS = 80 };

struct ticks {
    double values[AXIS_MOST_TICKS];
    size_t count;
};

/* Shares of one side's values. */
struct histogram {
    double bins[HISTOGRAM_MOST_BINS];
    double tallest;
    double below, above; /* off the axis */
};

/* Whether a side has values that are worth a picture: not a rate's zeros and ones. */
bool side_is_drawable(const struct check *check, const struct side *side);

/* Whether the statistic is a place among the values: a spread, a distance or a score is not. */
bool stat_is_on_axis(const struct check *check);

/* By interpolation in the side's sketch, which must not be empty. */
double side_quantile(const struct side *side, double probability);

/* An axis on which the middle nine tenths of both sides, with the statistic compared, take at least
 * a fifth of the room: it is logarithmic, or leaves the farthest values off, where a plain one
 * would not do. False if there is nothing to draw. */
bool axis_fit(struct axis *axis, const struct check *check);

/* 0 at `low` and 1 at `high`. */
double axis_position(const struct axis *axis, double value);

/* Round values on the axis, rising; about `wanted` of them, which is at most 6. */
struct ticks axis_ticks(const struct axis *axis, size_t wanted, const char *unit);

/* A tick as people read it, with the digits that tell it from its neighbours. */
const char *axis_label(struct arena *arena, const struct axis *axis, double value,
                       const char *unit);

struct histogram axis_histogram(const struct axis *axis, const struct side *side, size_t bins);

/* A sentence on the scale and on the values that are off it; "" for a plain axis. */
const char *axis_caption(struct arena *arena, const struct axis *axis, const struct check *check);

#endif
