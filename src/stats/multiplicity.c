/* Holm (1979): the k-th smallest of m p-values is multiplied by m - k + 1, and none may be less
 * than one before it. With weights, the order is by p / w, and the factor is the sum of the weights
 * that are left, over w. It bounds the chance of any false rejection however the tests depend. */
#include "stats/multiplicity.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"

struct weighted_p {
    double ratio, weight;
    double *p;
};

static int compare_falling(const void *left_item, const void *right_item)
{
    const struct weighted_p *left = left_item, *right = right_item;
    return (left->ratio < right->ratio) - (left->ratio > right->ratio);
}

void holm_adjust(double *p, const double *weights, size_t count)
{
    struct weighted_p *order = memory_array(count, sizeof *order);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = weights ? weights[i] : 1;
        if (!isnan(p[i]))
            order[tests++] = (struct weighted_p){p[i] / weight, weight, &p[i]};
    }
    qsort(order, tests, sizeof *order, compare_falling);
    double remaining_weight = 0, largest = 0;
    for (size_t k = 0; k < tests; k++) {
        remaining_weight += order[k].weight;
        *order[k].p = fmin(remaining_weight * order[k].ratio, 1);
    }
    while (tests--)
        *order[tests].p = largest = fmax(largest, *order[tests].p);
    free(order);
}
