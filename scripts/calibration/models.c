#include "models.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* ECE's bins, and a grid over a standard normal that is fine enough for four digits. */
enum { BINS = 10, GRID_POINTS = 100000, GRID_REACH = 7 };

/* The share of the candidate's rows that go to the first category, whatever they were. */
static const double MOVED_SHARE = 0.07;

/* Every classifier here is right this often, on any class. */
static double hit_rate(const struct model *model, double skill)
{
    (void)model;
    return gsl_cdf_ugaussian_P(skill / 2);
}

static double probability(double noise, double skill, double label)
{
    return 1 / (1 + exp(-2 * (noise + skill * (label - 0.5))));
}

static struct answer binary(const struct model *model, struct attempt attempt)
{
    double label = attempt.position < model->parameter;
    return (struct answer){label, probability(attempt.noise, attempt.skill, label)};
}

static double true_precision(const struct model *model, double skill)
{
    double hits = hit_rate(model, skill), share = model->parameter;
    return share * hits / (share * hits + (1 - share) * (1 - hits));
}

static double true_f1(const struct model *model, double skill)
{
    return 2 / (1 / true_precision(model, skill) + 1 / hit_rate(model, skill));
}

static double true_auc(const struct model *model, double skill)
{
    (void)model;
    return gsl_cdf_ugaussian_P(skill / M_SQRT2);
}

struct errors {
    double squared, logarithmic, by_bin[BINS];
};

static struct errors integrate_errors(const struct model *model, double skill)
{
    struct errors errors = {0};
    const double step = 2.0 * GRID_REACH / GRID_POINTS;
    for (int point = 0; point < GRID_POINTS; point++) {
        double noise = (point + 0.5) * step - GRID_REACH;
        double density = step * gsl_ran_ugaussian_pdf(noise);
        for (int label = 0; label < 2; label++) {
            double weight = density * (label ? model->parameter : 1 - model->parameter);
            double said = probability(noise, skill, label);
            errors.squared += weight * (said - label) * (said - label);
            errors.logarithmic -= weight * log(label ? said : 1 - said);
            errors.by_bin[(int)(said * BINS)] += weight * (said - label);
        }
    }
    return errors;
}

static double true_brier(const struct model *model, double skill)
{
    return integrate_errors(model, skill).squared;
}

static double true_log_loss(const struct model *model, double skill)
{
    return integrate_errors(model, skill).logarithmic;
}

static double miss_rate(const struct model *model, double skill)
{
    return 1 - hit_rate(model, skill);
}

static double true_mcc(const struct model *model, double skill)
{
    double hits = hit_rate(model, skill), share = model->parameter;
    double predicted = share * hits + (1 - share) * (1 - hits);
    return (2 * hits - 1) * sqrt(share * (1 - share) / (predicted * (1 - predicted)));
}

static double true_even_mcc(const struct model *model, double skill)
{
    return (model->parameter * hit_rate(model, skill) - 1) / (model->parameter - 1);
}

/* The mean, over the positive rows, of the precision above each. */
static double true_average_precision(const struct model *model, double skill)
{
    const double step = 2.0 * GRID_REACH / GRID_POINTS, share = model->parameter;
    double sum = 0;
    for (int point = 0; point < GRID_POINTS; point++) {
        double noise = (point + 0.5) * step - GRID_REACH, hits = share * gsl_cdf_ugaussian_Q(noise);
        sum += step * gsl_ran_ugaussian_pdf(noise) * hits /
               (hits + (1 - share) * gsl_cdf_ugaussian_Q(noise + skill));
    }
    return sum;
}

static double true_ece(const struct model *model, double skill)
{
    struct errors errors = integrate_errors(model, skill);
    double sum = 0;
    for (int bin = 0; bin < BINS; bin++)
        sum += fabs(errors.by_bin[bin]);
    return sum;
}

static struct answer calibrated(const struct model *model, struct attempt attempt)
{
    (void)model;
    double said = probability(attempt.noise, 0, 0);
    return (struct answer){attempt.position < said, said};
}

static double zero(const struct model *model, double skill)
{
    (void)model, (void)skill;
    return 0;
}

/* A miss goes to any other class alike. */
static double guess(const struct model *model, struct attempt attempt, double label)
{
    unsigned long others = (unsigned long)model->parameter - 1;
    if (attempt.noise < attempt.skill / 2)
        return label;
    return fmod(label + 1 + (double)gsl_rng_uniform_int(attempt.rng, others), model->parameter);
}

static struct answer even_classes(const struct model *model, struct attempt attempt)
{
    double label = floor(attempt.position * model->parameter);
    return (struct answer){label, guess(model, attempt, label)};
}

/* Class k of K has the share (2k + 1) / K^2. */
static struct answer uneven_classes(const struct model *model, struct attempt attempt)
{
    double label = floor(sqrt(attempt.position) * model->parameter);
    return (struct answer){label, guess(model, attempt, label)};
}

static double true_uneven_f1(const struct model *model, double skill)
{
    double hits = hit_rate(model, skill), count = model->parameter, sum = 0;
    for (int label = 0; label < (int)count; label++) {
        double share = (2 * label + 1) / (count * count);
        double predicted = share * hits + (1 - share) * (1 - hits) / (count - 1);
        sum += 2 * share * hits / (share + predicted);
    }
    return sum / count;
}

static struct answer amounts(const struct model *model, struct attempt attempt)
{
    (void)model;
    return (struct answer){attempt.position, attempt.position + attempt.noise / attempt.skill};
}

static double true_rmse(const struct model *model, double skill)
{
    (void)model;
    return 1 / skill;
}

/* The labels are uniform from 0 to the parameter. */
static struct answer spread_amounts(const struct model *model, struct attempt attempt)
{
    attempt.position *= model->parameter;
    return amounts(model, attempt);
}

static double true_r2(const struct model *model, double skill)
{
    return 1 - 12 * pow(true_rmse(model, skill) / model->parameter, 2);
}

static double true_mae(const struct model *model, double skill)
{
    return sqrt(2 / M_PI) * true_rmse(model, skill);
}

static struct answer words(const struct model *model, struct attempt attempt)
{
    (void)model;
    double chance = gsl_cdf_ugaussian_P(attempt.skill / M_SQRT2 - attempt.noise);
    return (struct answer){ANSWER_WORDS, gsl_ran_binomial(attempt.rng, chance, ANSWER_WORDS)};
}

/* The first of K categories has the share 1 / sqrt(K), and the rest fall off. */
static struct answer mix(const struct model *model, struct attempt attempt)
{
    bool moved = attempt.skill < HIGH_SKILL && gsl_cdf_ugaussian_Q(attempt.noise) < MOVED_SHARE;
    double label = moved ? 0 : floor(attempt.position * attempt.position * model->parameter);
    return (struct answer){label, label};
}

static double true_shift(const struct model *model, double skill)
{
    return skill < HIGH_SKILL ? MOVED_SHARE * (1 - 1 / sqrt(model->parameter)) : 0;
}

const struct model models[ALL_MODELS] = {
    {"accuracy", "accuracy", binary, hit_rate, 0.4, false},
    {"precision", "precision", binary, true_precision, 0.4, false},
    {"recall", "recall", binary, hit_rate, 0.4, false},
    {"f1", "f1", binary, true_f1, 0.4, false},
    {"f1, 10% positive", "f1", binary, true_f1, 0.1, false},
    {"macro f1, 5 classes", "f1", uneven_classes, true_uneven_f1, 5, false},
    {"macro f1, 50 classes", "f1", even_classes, hit_rate, 50, false},
    {"macro recall, 50 classes", "recall", even_classes, hit_rate, 50, false},
    {"auc", "auc", binary, true_auc, 0.4, false},
    {"auc, 10% positive", "auc", binary, true_auc, 0.1, false},
    {"brier", "brier", binary, true_brier, 0.4, true},
    {"ece", "ece", binary, true_ece, 0.4, true},
    {"ece, calibrated", "ece", calibrated, zero, 0, true},
    {"mae", "mae", amounts, true_mae, 0, true},
    {"rmse", "rmse", amounts, true_rmse, 0, true},
    {"similarity", "similarity", words, hit_rate, 0, false},
    {"categories, 5", "categories", mix, true_shift, 5, true},
    {"categories, 200", "categories", mix, true_shift, 200, true},
    {"log_loss", "log_loss", binary, true_log_loss, 0.4, true},
    {"average_precision", "average_precision", binary, true_average_precision, 0.4, false},
    {"average_precision, 10% positive", "average_precision", binary, true_average_precision, 0.1,
     false},
    {"mcc", "mcc", binary, true_mcc, 0.4, false},
    {"mcc, 5 classes", "mcc", even_classes, true_even_mcc, 5, false},
    {"r2", "r2", spread_amounts, true_r2, 4, false},
    {"false_positive_rate", "false_positive_rate", binary, miss_rate, 0.4, true},
};
