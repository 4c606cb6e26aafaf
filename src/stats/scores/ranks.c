/* A row's placement is the share of the other class that it is correctly ranked against. The AUC is
 * the mean placement of either class, and a resample moves it by the change in both means (DeLong,
 * DeLong and Clarke-Pearson, 1988).
 *
 * Average precision is S / P, where S sums, over the P positive rows, the precision of all rows
 * ranked at least as high. A row's credit is the derivative of S by its weight. The credits add up
 * to S, and a resample moves S by the change in their sum. */
#include "stats/scores/formula.h"

#include <math.h>

/* Adds up the weights, by class, of the rows that tie with the first, and gives their end. */
static size_t weigh_ties(const struct scored_row *rows, size_t first, size_t count, double tied[2])
{
    size_t end = first;
    for (; end < count && rows[end].value == rows[first].value; end++)
        tied[rows[end].label] += full_weight(&rows[end]);
    return end;
}

static bool weigh_classes(const struct scored_row *rows, size_t count, double totals[2])
{
    for (size_t i = 0; i < count; i++)
        totals[rows[i].label] += full_weight(&rows[i]);
    return totals[NEGATIVE] > 0 && totals[POSITIVE] > 0;
}

void ranks_set_placements(struct scored_row *rows, size_t count)
{
    double totals[2] = {0, 0}, below[2] = {0, 0};
    bool defined = weigh_classes(rows, count, totals);
    for (size_t first = 0, end = 0; defined && first < count; first = end) {
        double tied[2] = {0, 0};
        end = weigh_ties(rows, first, count, tied);
        for (size_t i = first; i < end; i++) {
            size_t other = !rows[i].label;
            double share = (below[other] + tied[other] / 2) / totals[other];
            rows[i].value = other == NEGATIVE ? share : 1 - share;
        }
        below[NEGATIVE] += tied[NEGATIVE];
        below[POSITIVE] += tied[POSITIVE];
    }
}

/* The rows to imagine rank first: a negative one for a lower bound, a positive one for an upper. */
void ranks_set_credits(struct scored_row *rows, size_t count, struct terms extremes[2])
{
    double above[2] = {0, 0}, effects[2] = {0, 0}; /* on the precisions so far, of a row by class */
    bool defined = weigh_classes(rows, count, above);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0, 0}, ranked = above[NEGATIVE] + above[POSITIVE];
        double precision = defined ? above[POSITIVE] / ranked : NAN;
        end = weigh_ties(rows, first, count, tied);
        for (int label = NEGATIVE; label <= POSITIVE; label++) {
            effects[label] += tied[POSITIVE] * (label - precision) / ranked;
            above[label] -= tied[label];
        }
        for (size_t i = first; i < end; i++)
            rows[i].value = rows[i].label * precision + effects[rows[i].label];
    }
    extremes[DOWN] = (struct terms){1, {{IMAGINED_SLOT, effects[NEGATIVE]}}};
    extremes[UP] = (struct terms){2, {{TOTAL_SLOT, 1}, {IMAGINED_SLOT, 1 + effects[POSITIVE]}}};
}
