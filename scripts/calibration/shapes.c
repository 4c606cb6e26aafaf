#include "shapes.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

static double gauss(struct draw draw)
{
    return gsl_ran_gaussian_ziggurat(draw.rng, 1);
}

static bool by_chance(struct draw draw, double chance)
{
    return gsl_rng_uniform(draw.rng) < chance;
}

static double normal(struct draw draw)
{
    return draw.scale * (100 + 10 * gauss(draw));
}

static double uniform(struct draw draw)
{
    return draw.scale * gsl_ran_flat(draw.rng, 80, 120);
}

static double mild_lognormal(struct draw draw)
{
    return draw.scale * exp(0.25 * gauss(draw));
}

static double lognormal(struct draw draw)
{
    return draw.scale * exp(gauss(draw));
}

static double exponential(struct draw draw)
{
    return gsl_ran_exponential(draw.rng, draw.scale);
}

static double pareto(struct draw draw)
{
    return gsl_ran_pareto(draw.rng, 1.5, draw.scale);
}

static double student(struct draw draw)
{
    return draw.scale * fabs(100 + 5 * gsl_ran_tdist(draw.rng, 3));
}

static double spikes(struct draw draw)
{
    return draw.scale * (100 + 5 * gauss(draw)) * (by_chance(draw, 0.05) ? 5 : 1);
}

static double bimodal(struct draw draw)
{
    return draw.scale * ((by_chance(draw, 0.3) ? 150 : 100) + 5 * gauss(draw));
}

static double whole(struct draw draw)
{
    return round(draw.scale * 10 * exp(0.6 * gauss(draw)));
}

static double two_values(struct draw draw)
{
    return draw.scale * (1 + by_chance(draw, 0.3));
}

static double zero_inflated(struct draw draw)
{
    return by_chance(draw, 0.4) ? 0 : lognormal(draw);
}

static double left_skewed(struct draw draw)
{
    return draw.scale * pow(gsl_rng_uniform_pos(draw.rng), 0.1);
}

static double binary(struct draw draw)
{
    return by_chance(draw, 0.8 * draw.scale);
}

static double paired(struct draw draw)
{
    return draw.scale * exp(0.7 * draw.shared + 0.1 * gauss(draw));
}

/* A case's difficulty is most of what decides whether it passes. */
static double paired_binary(struct draw draw)
{
    return gsl_cdf_ugaussian_P(0.96 * draw.shared + 0.28 * gauss(draw)) < 0.8 * draw.scale;
}

static double clustered(struct draw draw)
{
    return draw.scale * exp(0.1 * draw.shared + 0.02 * gauss(draw));
}

const struct data_shape data_shapes[ALL_SHAPES] = {
    {.name = "normal", .draw = normal},
    {.name = "uniform", .draw = uniform},
    {.name = "lognormal 0.25", .draw = mild_lognormal},
    {.name = "lognormal 1", .draw = lognormal},
    {.name = "exponential", .draw = exponential},
    {.name = "Pareto 1.5", .draw = pareto},
    {.name = "Student 3", .draw = student},
    {.name = "5% spikes", .draw = spikes},
    {.name = "bimodal", .draw = bimodal},
    {.name = "whole numbers", .draw = whole, .rounded = true},
    {.name = "two values", .draw = two_values},
    {.name = "40% zeros", .draw = zero_inflated},
    {.name = "left-skewed", .draw = left_skewed},
    {.name = "binary", .draw = binary, .binary = true},
    {.name = "paired", .draw = paired, .layout = LAYOUT_PAIRED},
    {.name = "paired binary", .draw = paired_binary, .layout = LAYOUT_PAIRED, .binary = true},
    {.name = "clustered", .draw = clustered, .layout = LAYOUT_CLUSTERED},
};

const struct size sizes[ALL_SIZES] = {{5, 5},    {10, 10},  {30, 30}, {200, 200},
                                      {500, 20}, {20, 500}, {5, 25},  {25, 5}};
