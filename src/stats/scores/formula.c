/* Precision, recall, F1, the false positive rate and MCC are functions of three sums a class, as in
 * scikit-learn. ranks.c explains the AUC and average precision. ECE and the mix are sums of
 * absolute values; each keeps its observed sign in every resample, which makes them linear. */
#include "stats/scores/formula.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"

enum { ECE_BINS = 10 };                          /* of equal width, as is usual */
enum { HITS, LABELLED, PREDICTED, CLASS_SLOTS }; /* a class's sums for precision, recall and F1 */
enum { MEMBERS, PLACEMENTS, RANK_SLOTS };        /* a class's sums for the AUC */
enum { TARGETS = FIRST_PART_SLOT, SQUARED_TARGETS, R2_SLOTS }; /* R2's sums after RMSE's */

/* F1 = 2J / (1 + J), where Jaccard's index J is an unbiased share of N rows. That is concave, so F1
 * is biased down, by at most this over N. */
static const double F1_SHORTFALL = 0.2;

static bool is_of_classes(enum formula_kind kind)
{
    return kind == FORMULA_PRECISION || kind == FORMULA_RECALL || kind == FORMULA_F1 ||
           kind == FORMULA_FALSE_POSITIVES || kind == FORMULA_MCC;
}

struct score_range formula_range(enum formula_kind kind)
{
    return (struct score_range){kind == FORMULA_R2    ? -INFINITY
                                : kind == FORMULA_MCC ? -1
                                                      : 0,
                                kind == FORMULA_RMSE ? INFINITY : 1};
}

/* A bin holds its upper edge. */
static uint32_t bin_of(double probability)
{
    return (uint32_t)fmax(ceil(probability * ECE_BINS) - 1, 0);
}

static struct terms linear_terms(double weight, uint32_t slot, double amount)
{
    return (struct terms){2, {{TOTAL_SLOT, weight}, {slot, weight * amount}}};
}

static struct terms r2_terms(double weight, double error, double target)
{
    return (struct terms){4,
                          {{TOTAL_SLOT, weight},
                           {IMAGINED_SLOT, weight * error * error},
                           {TARGETS, weight * target},
                           {SQUARED_TARGETS, weight * target * target}}};
}

struct terms formula_terms(const struct formula *formula, const struct scored_row *row)
{
    double weight = row->weight;
    uint32_t label = row->label, prediction = row->prediction;
    switch (formula->kind) {
    case FORMULA_AUC:
        return (struct terms){2,
                              {{RANK_SLOTS * label + MEMBERS, weight},
                               {RANK_SLOTS * label + PLACEMENTS, weight * row->value}}};
    case FORMULA_AVERAGE_PRECISION:
        return (struct terms){2,
                              {{TOTAL_SLOT, weight * label}, {IMAGINED_SLOT, weight * row->value}}};
    case FORMULA_R2:
        return r2_terms(weight, row->value, row->target);
    case FORMULA_ECE:
        return linear_terms(weight, FIRST_PART_SLOT + bin_of(row->value), label - row->value);
    case FORMULA_RMSE:
        return linear_terms(weight, IMAGINED_SLOT, row->value * row->value);
    case FORMULA_MIX:
        return linear_terms(weight, FIRST_PART_SLOT + label, 1);
    default:
        return (struct terms){label == prediction ? 3 : 2,
                              {{CLASS_SLOTS * label + LABELLED, weight},
                               {CLASS_SLOTS * prediction + PREDICTED, weight},
                               {CLASS_SLOTS * label + HITS, weight}}};
    }
}

static double class_value(enum formula_kind kind, const double *sums)
{
    if (kind == FORMULA_PRECISION)
        return sums[PREDICTED] > 0 ? sums[HITS] / sums[PREDICTED] : NAN;
    if (!(sums[LABELLED] > 0))
        return NAN;
    return kind == FORMULA_RECALL ? sums[HITS] / sums[LABELLED]
                                  : 2 * sums[HITS] / (sums[LABELLED] + sums[PREDICTED]);
}

/* Over the classes that are labelled or predicted; one whose own score is undefined counts as 0. */
static double macro_value(const struct formula *formula, const double *sums)
{
    double total = 0, present = 0, labelled = 0;
    for (const double *own = sums; own < sums + formula->slot_count; own += CLASS_SLOTS) {
        present += own[LABELLED] > 0 || own[PREDICTED] > 0;
        labelled += own[LABELLED] > 0;
        total += own[HITS] > 0 ? class_value(formula->kind, own) : 0;
    }
    return labelled > 1 ? total / present : NAN;
}

/* Matthews's correlation, for any number of classes (Gorodkin, 2004). As in scikit-learn, it is 0
 * for a model that always gives one answer. */
static double mcc_value(const struct formula *formula, const double *sums)
{
    const double *end = sums + formula->slot_count;
    double labelled = 0, predicted = 0, covariance = 0, of_labels = 0, of_predictions = 0;
    for (const double *own = sums; own < end; own += CLASS_SLOTS) {
        labelled += own[LABELLED];
        predicted += own[PREDICTED];
    }
    for (const double *own = sums; own < end; own += CLASS_SLOTS) {
        covariance += own[HITS] * labelled - own[LABELLED] * own[PREDICTED];
        of_labels += own[LABELLED] * (labelled - own[LABELLED]);
        of_predictions += own[PREDICTED] * (predicted - own[PREDICTED]);
    }
    if (!(of_labels > 0))
        return NAN;
    return of_predictions > 0 ? covariance / sqrt(of_labels * of_predictions) : 0;
}

static double r2_value(const double *sums)
{
    double spread = sums[SQUARED_TARGETS] - sums[TARGETS] * sums[TARGETS] / sums[TOTAL_SLOT];
    return spread > 0 ? 1 - sums[IMAGINED_SLOT] / spread : NAN;
}

/* A class with no rows in its denominator counts as 0, though its true score may be 1. And
 * resamples of a class of N rows show only (N - 1) / (N + 1) of its variance, so the rest is
 * added. */
struct sparsity formula_sparsity(const struct formula *formula, size_t side)
{
    const double *sums = formula->sides[side].sums, value = formula->sides[side].value;
    struct sparsity total = {0, 0};
    double present = 0;
    if (!formula->macro || formula->kind == FORMULA_MCC)
        return total;
    for (const double *own = sums; own < sums + formula->slot_count; own += CLASS_SLOTS) {
        double either = own[LABELLED] + own[PREDICTED] - own[HITS];
        double count = formula->kind == FORMULA_F1       ? either
                       : formula->kind == FORMULA_RECALL ? own[LABELLED]
                                                         : own[PREDICTED];
        if (either == 0)
            continue;
        present++;
        total.shortfall += count == 0;
        count = fmax(count, 1);
        total.shortfall += formula->kind == FORMULA_F1 ? F1_SHORTFALL / count : 0;
        total.variance += value * (1 - value) / count * 2 / (count + 1);
    }
    return (struct sparsity){total.shortfall / present, total.variance / (present * present)};
}

static double mean_placement(const double *sums, size_t label)
{
    const double *own = sums + RANK_SLOTS * label;
    return own[MEMBERS] > 0 ? own[PLACEMENTS] / own[MEMBERS] : NAN;
}

double formula_value(const struct formula *formula, size_t side, const double *sums)
{
    const struct formula_side *own = &formula->sides[side];
    if (formula->kind == FORMULA_MCC)
        return mcc_value(formula, sums);
    if (formula->kind == FORMULA_R2)
        return r2_value(sums);
    if (formula->kind == FORMULA_FALSE_POSITIVES)
        return 1 - class_value(FORMULA_RECALL, sums + CLASS_SLOTS * NEGATIVE);
    if (is_of_classes(formula->kind))
        return formula->macro ? macro_value(formula, sums)
                              : class_value(formula->kind, sums + CLASS_SLOTS * POSITIVE);
    if (formula->kind == FORMULA_AUC)
        return mean_placement(sums, POSITIVE) +
               (mean_placement(sums, NEGATIVE) - mean_placement(own->sums, NEGATIVE));
    double total = sums[IMAGINED_SLOT];
    for (size_t part = 0; part < formula->part_count; part++)
        total += own->signs[part] * sums[FIRST_PART_SLOT + part];
    double mean = sums[TOTAL_SLOT] > 0 ? total / sums[TOTAL_SLOT] : NAN;
    return formula->kind == FORMULA_RMSE ? sqrt(mean) : mean;
}

void terms_add(double *sums, const struct terms *terms, double weight)
{
    for (size_t i = 0; i < terms->count; i++)
        sums[terms->items[i].slot] += weight * terms->items[i].amount;
}

double formula_value_with(const struct formula *formula, size_t side, double *sums,
                          const struct terms *row, double weight)
{
    struct terms before = *row;
    for (size_t i = 0; i < row->count; i++)
        before.items[i].amount = sums[row->items[i].slot];
    terms_add(sums, row, weight);
    double value = formula_value(formula, side, sums);
    for (size_t i = 0; i < row->count; i++)
        sums[before.items[i].slot] = before.items[i].amount;
    return value;
}

/* A slice may have few of the input's classes, and each costs time in every resample. */
static void renumber_classes(struct formula *formula, struct scored *scored)
{
    uint16_t *places = memory_zeroed(scored->class_count, sizeof *places);
    formula->classes = memory_array(scored->class_count, sizeof *formula->classes);
    for (size_t i = 0; i < scored->row_count; i++)
        places[scored->rows[i].label] = places[scored->rows[i].prediction] = 1;
    formula->class_count = 0;
    for (size_t code = 0; code < scored->class_count; code++) {
        if (!places[code])
            continue;
        places[code] = (uint16_t)formula->class_count;
        formula->classes[formula->class_count++] = (uint16_t)code;
    }
    for (size_t i = 0; i < scored->row_count; i++) {
        scored->rows[i].label = places[scored->rows[i].label];
        scored->rows[i].prediction = places[scored->rows[i].prediction];
    }
    free(places);
}

/* Measures the targets from one of their own, so that their variance loses no digits, and is 0 if
 * they are all equal. The rows to imagine are a whole one with the largest error at the mean
 * target, and one with no error at the farthest target. */
static void centre_targets(struct scored_row *rows, size_t count, struct terms extremes[2])
{
    double origin = count ? rows[count / 2].target : 0, total = 0, mean = 0;
    for (size_t i = 0; i < count; i++) {
        rows[i].target -= origin;
        total += full_weight(&rows[i]);
        mean += (rows[i].target - mean) * full_weight(&rows[i]) / total;
    }
    double farthest = mean;
    for (size_t i = 0; i < count; i++)
        farthest = fabs(rows[i].target - mean) > fabs(farthest - mean) ? rows[i].target : farthest;
    extremes[DOWN] = r2_terms(2, count ? rows[count - 1].value : 0, mean);
    extremes[UP] = r2_terms(2, 0, farthest);
}

static void open_side(struct formula *formula, size_t side, struct scored_row *rows, size_t count)
{
    struct formula_side *own = &formula->sides[side];
    own->sums = memory_zeroed(formula->slot_count, sizeof(double));
    own->signs = memory_zeroed(formula->part_count, sizeof(double));
    own->null_variance = memory_zeroed(formula->part_count, sizeof(double));
    if (formula->kind == FORMULA_AUC)
        ranks_set_placements(rows, count);
    if (formula->kind == FORMULA_AVERAGE_PRECISION)
        ranks_set_credits(rows, count, own->extremes);
    if (formula->kind == FORMULA_R2)
        centre_targets(rows, count, own->extremes);
}

static void sum_rows(struct formula *formula, const struct scored *scored)
{
    for (size_t i = 0; i < scored->row_count; i++) {
        const struct scored_row *row = &scored->rows[i];
        struct formula_side *own = &formula->sides[row->side];
        struct terms terms = formula_terms(formula, row);
        terms_add(own->sums, &terms, row->copies);
        if (formula->kind == FORMULA_ECE)
            own->null_variance[bin_of(row->value)] +=
                full_weight(row) * row->value * (1 - row->value);
    }
}

/* Gives a sign of 1 to the classes whose share rose, and 0 to the rest. A class whose share is
 * unchanged joins whichever set is smaller so far, since an even split has the largest variance. */
static void set_mix_signs(struct formula *formula)
{
    const double *before = formula->sides[0].sums, *after = formula->sides[1].sums;
    double sizes[2] = {0, 0};
    for (size_t part = 0; part < formula->part_count; part++) {
        double was = before[FIRST_PART_SLOT + part] * after[TOTAL_SLOT];
        double is = after[FIRST_PART_SLOT + part] * before[TOTAL_SLOT];
        bool rose = is == was ? sizes[true] < sizes[false] : is > was;
        sizes[rose] += is;
        formula->sides[0].signs[part] = formula->sides[1].signs[part] = rose;
    }
}

/* The two classes with the fewest labels, not counting those with none. One more row changes a
 * macro average most there. */
static void find_rarest(const struct formula *formula, const double *sums, uint16_t rarest[2])
{
    double least[2] = {INFINITY, INFINITY};
    for (size_t code = 0; code < formula->class_count; code++) {
        double count = sums[CLASS_SLOTS * code + LABELLED];
        size_t worse = least[1] >= least[0];
        if (count > 0 && count < least[worse]) {
            least[worse] = count;
            rarest[worse] = (uint16_t)code;
        }
    }
}

static void try_extremes(struct formula *formula, size_t side)
{
    struct formula_side *own = &formula->sides[side];
    uint16_t classes[2] = {NEGATIVE, POSITIVE};
    if (formula->macro)
        find_rarest(formula, own->sums, classes);
    double farthest[2] = {-INFINITY, -INFINITY};
    for (unsigned i = 0; i < 4; i++) {
        struct scored_row row = {
            .value = i % 2, .weight = 1, .label = classes[i / 2], .prediction = classes[i % 2]};
        struct terms terms = formula_terms(formula, &row);
        double value = formula_value_with(formula, side, own->sums, &terms, 1);
        for (enum direction direction = DOWN; direction <= UP; direction++) {
            if (direction_sign(direction) * value > farthest[direction]) {
                farthest[direction] = direction_sign(direction) * value;
                own->extremes[direction] = terms;
            }
        }
    }
}

/* Finds the rows to imagine, unless open_side() has. RMSE has no worst possible row, so it takes
 * the largest error seen. */
static void find_extremes(struct formula *formula, size_t side, double largest_value)
{
    struct terms *extremes = formula->sides[side].extremes;
    if (extremes->count)
        return;
    if (is_of_classes(formula->kind) || formula->kind == FORMULA_AUC) {
        try_extremes(formula, side);
        return;
    }
    extremes[DOWN] = linear_terms(1, IMAGINED_SLOT, formula->kind == FORMULA_ECE ? -1 : 0);
    extremes[UP] = formula->kind == FORMULA_RMSE
                       ? linear_terms(2, IMAGINED_SLOT, largest_value * largest_value)
                       : linear_terms(1, IMAGINED_SLOT, 1);
}

static void count_slots(struct formula *formula)
{
    formula->part_count = formula->kind == FORMULA_ECE   ? ECE_BINS
                          : formula->kind == FORMULA_MIX ? formula->class_count
                                                         : 0;
    formula->slot_count = is_of_classes(formula->kind)   ? CLASS_SLOTS * formula->class_count
                          : formula->kind == FORMULA_AUC ? RANK_SLOTS * formula->class_count
                          : formula->kind == FORMULA_R2  ? R2_SLOTS
                                                         : FIRST_PART_SLOT + formula->part_count;
}

void formula_make(struct formula *formula, struct scored *scored)
{
    *formula = (struct formula){.kind = scored->kind, .macro = scored->macro, .class_count = 2};
    if (formula->macro || formula->kind == FORMULA_MIX)
        renumber_classes(formula, scored);
    count_slots(formula);
    size_t starts[] = {0, 0, scored->row_count};
    while (starts[1] < scored->row_count && !scored->rows[starts[1]].side)
        starts[1]++;
    for (size_t side = 0; side < SCORED_SIDES; side++)
        open_side(formula, side, scored->rows + starts[side], starts[side + 1] - starts[side]);
    sum_rows(formula, scored);
    if (formula->kind == FORMULA_MIX)
        set_mix_signs(formula);
    for (size_t side = 0; side < SCORED_SIDES; side++) {
        struct formula_side *own = &formula->sides[side];
        for (size_t bin = 0; formula->kind == FORMULA_ECE && bin < ECE_BINS; bin++)
            own->signs[bin] = copysign(1, own->sums[FIRST_PART_SLOT + bin]);
        own->value = formula_value(formula, side, own->sums);
        if (!isnan(own->value))
            find_extremes(formula, side, scored->rows[starts[side + 1] - 1].value);
    }
}

void formula_release(struct formula *formula)
{
    for (size_t side = 0; side < SCORED_SIDES; side++) {
        free(formula->sides[side].sums);
        free(formula->sides[side].signs);
        free(formula->sides[side].null_variance);
    }
    free(formula->classes);
}
