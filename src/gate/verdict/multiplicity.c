/* Each family is corrected by Holm, after each slice's variance is shrunk towards that of its
 * metric's other slices.
 *
 * For warnings, small samples share their part of alpha by the spread of all their values together
 * (Westfall, Kropf and Finos, 2004). That spread does not depend on which side a value is on, so
 * the promise stands, and little alpha goes to a benchmark so quiet that it needs none. */
#include "gate/verdict/multiplicity.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/multiplicity.h"

/* Bounds on the sd of logarithms as a weight. A larger sd comes from noise, not from a change. */
static const double LEAST_SPREAD = 1e-6, MOST_SPREAD = 0.15;

static bool has_noise(const struct finding *finding)
{
    return finding->grounds.basis == BASIS_PROOF && finding->grounds.noise.sd > 0;
}

/* Findings whose noise is on one scale are in one group. */
static uint32_t group_of(struct dictionary *groups, const struct finding *finding)
{
    uintptr_t key[] = {(uintptr_t)finding->grounds.task->bound, finding->check.change.relative};
    return dictionary_add(groups, key, sizeof key);
}

struct noises {
    struct noise *items;
    size_t count;
    struct variance_prior common;
};

static void shrink_variances(struct adjusted_p *p, const struct findings *findings)
{
    struct dictionary codes = {0};
    struct noises *groups = memory_zeroed(findings->count, sizeof *groups);
    for (size_t i = 0; i < findings->count; i++) {
        if (!has_noise(&findings->items[i]))
            continue;
        struct noises *group = &groups[group_of(&codes, &findings->items[i])];
        *ARRAY_APPEND(group->items, group->count) = findings->items[i].grounds.noise;
    }
    for (size_t code = 0; code < codes.count; code++) {
        groups[code].common = variance_prior_fit(groups[code].items, groups[code].count);
        free(groups[code].items);
    }
    for (size_t i = 0; i < findings->count; i++) {
        if (!has_noise(&findings->items[i]))
            continue;
        double *families[] = {&p->beyond[i], &p->worse[i], &p->better[i]};
        struct variance_prior common = groups[group_of(&codes, &findings->items[i])].common;
        for (size_t j = 0; j < COUNT_OF(families); j++)
            *families[j] =
                variance_prior_adjust(*families[j], findings->items[i].grounds.noise, common);
    }
    free(groups);
    dictionary_release(&codes);
}

/* Weights in proportion to the spread, averaging 1. A finding with no spread has the weight 1. */
static double *make_weights(const struct findings *findings)
{
    double *weights = memory_array(findings->count, sizeof *weights), sum = 0, count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        double spread = findings->items[i].grounds.log_spread;
        weights[i] = spread > 0 ? fmax(fmin(spread, MOST_SPREAD), LEAST_SPREAD) : 0;
        sum += weights[i];
        count += spread > 0;
    }
    for (size_t i = 0; i < findings->count; i++)
        weights[i] = weights[i] > 0 ? weights[i] * count / sum : 1;
    return weights;
}

/* A second look repeats its change's test, so it is not counted again. It takes Bonferroni's
 * correction, which is never below Holm's. */
static void adjust_family(double *p, const double *weights, const struct findings *findings)
{
    double *counted = memory_array(findings->count, sizeof *counted), tests = 0;
    for (size_t i = 0; i < findings->count; i++) {
        counted[i] = finding_is_second_look(&findings->items[i]) ? NAN : 2 * p[i];
        tests += !isnan(counted[i]);
    }
    holm_adjust(counted, weights, findings->count);
    for (size_t i = 0; i < findings->count; i++)
        p[i] = finding_is_second_look(&findings->items[i]) ? fmin(2 * p[i] * tests, 1) : counted[i];
    free(counted);
}

struct adjusted_p adjust_findings(const struct findings *findings)
{
    size_t count = findings->count;
    struct adjusted_p p = {memory_array(count, sizeof(double)), memory_array(count, sizeof(double)),
                           memory_array(count, sizeof(double))};
    for (size_t i = 0; i < count; i++) {
        const struct grounds *grounds = &findings->items[i].grounds;
        bool tested = grounds->basis == BASIS_PROOF;
        p.beyond[i] = tested ? grounds->p_beyond : NAN;
        p.worse[i] = tested ? grounds->p_worse : NAN;
        p.better[i] = tested ? grounds->p_better : NAN;
    }
    shrink_variances(&p, findings);
    double *weights = make_weights(findings);
    adjust_family(p.beyond, NULL, findings);
    adjust_family(p.worse, weights, findings);
    adjust_family(p.better, weights, findings);
    free(weights);
    return p;
}

void adjusted_p_release(struct adjusted_p *adjusted_p)
{
    free(adjusted_p->beyond);
    free(adjusted_p->worse);
    free(adjusted_p->better);
}
