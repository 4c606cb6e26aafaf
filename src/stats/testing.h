/* What the tests of the methods share: the reference values, and quick ways to make a comparison.
 */
#ifndef STOCHGATE_STATS_TESTING_H
#define STOCHGATE_STATS_TESTING_H

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <jansson.h>

#include "base/memory/arena.h"
#include "base/testing.h"
#include "stats/comparison/comparison.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/random.h"

#define run_stats_tests(tests)                                                                     \
    (gsl_set_error_handler_off(), cmocka_run_group_tests(tests, NULL, NULL))

/* Calls `check` on each case of a group that scripts/stats-reference wrote. */
static inline void for_each_reference(const char *group, void (*check)(json_t *, struct arena *))
{
    json_t *all = json_load_file("testdata/stats/reference.json", 0, NULL);
    json_t *cases = json_object_get(all, group);
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        struct arena arena = {0};
        check(json_array_get(cases, i), &arena);
        arena_release(&arena);
    }
    json_decref(all);
}

static inline double expected(json_t *reference, const char *key)
{
    assert_true(json_is_number(json_object_get(reference, key)));
    return json_number_value(json_object_get(reference, key));
}

/* Sorts the values in place. */
static inline struct sample sample_of(double *values, size_t count)
{
    sort_values(values, count);
    return sample_describe(values, count);
}

static inline struct sample reference_sample(json_t *reference, const char *key,
                                             struct arena *arena)
{
    json_t *list = json_object_get(reference, key);
    double *values = arena_array(arena, json_array_size(list), sizeof *values);
    for (size_t i = 0; i < json_array_size(list); i++)
        values[i] = json_number_value(json_array_get(list, i));
    return sample_of(values, json_array_size(list));
}

/* One check at the default alpha, in which either direction is worse. */
static inline struct comparison comparison_of(struct sample baseline, struct sample candidate,
                                              double tolerance)
{
    return (struct comparison){
        .baseline = baseline,
        .candidate = candidate,
        .fail = {tolerance, NAN},
        .warn = {tolerance / 2, NAN},
        .precision = {.alpha = 0.05, .level = 0.02, .seed = 1, .threads = 1}};
}

static inline struct comparison reference_comparison(json_t *reference, struct arena *arena)
{
    return comparison_of(reference_sample(reference, "baseline", arena),
                         reference_sample(reference, "candidate", arena),
                         json_number_value(json_object_get(reference, "tolerance")));
}

/* The outcome that a method is given to fill in. */
static inline struct outcome observe_means(const struct comparison *comparison)
{
    struct outcome outcome = outcome_blank();
    outcome_set_values(&outcome, comparison,
                       (struct pair){comparison->baseline.mean, comparison->candidate.mean});
    return outcome;
}

/* The comparison of these pairs, which it borrows. */
static inline struct comparison paired_comparison(const struct pair *pairs, size_t count,
                                                  struct arena *arena)
{
    double *values = arena_array(arena, 2 * count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = pairs[i].baseline;
        values[count + i] = pairs[i].candidate;
    }
    struct comparison comparison =
        comparison_of(sample_of(values, count), sample_of(values + count, count), 0);
    comparison.pairs = pairs;
    return comparison;
}

static inline struct comparison reference_pairs(json_t *reference, struct arena *arena)
{
    json_t *b = json_object_get(reference, "baseline");
    json_t *c = json_object_get(reference, "candidate");
    struct pair *pairs = arena_array(arena, json_array_size(b), sizeof *pairs);
    for (size_t i = 0; i < json_array_size(b); i++)
        pairs[i] = (struct pair){json_number_value(json_array_get(b, i)),
                                 json_number_value(json_array_get(c, i))};
    return paired_comparison(pairs, json_array_size(b), arena);
}

static inline double normal_quantile(double p)
{
    return 100 + 10 * gsl_cdf_ugaussian_Pinv(p);
}

static inline double skewed_quantile(double p)
{
    return exp(0.3 * gsl_cdf_ugaussian_Pinv(p));
}

static inline double pareto_quantile(double p)
{
    return pow(1 - p, -1 / 1.5);
}

/* Random draws, or with a NULL `random` the evenly spaced quantiles: a sample with no luck in it.
 */
static inline struct sample draw_sample(double (*quantile)(double), size_t count, double scale,
                                        struct random *random, struct arena *arena)
{
    double *values = arena_array(arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] =
            scale * quantile(random ? random_unit(random) : ((double)i + 0.5) / (double)count);
    return sample_of(values, count);
}

#endif
