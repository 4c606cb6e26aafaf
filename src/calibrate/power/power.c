/* Each size is found by stochastic approximation (Robbins and Monro, 1951): the logarithm of its
 * excess over the tolerance steps up after a miss and down after a catch, in the ratio that
 * balances at the power wanted, and the later steps are averaged (Polyak and Juditsky, 1992). */
#include "calibrate/power/power.h"

#include "stats/numeric/distributions.h"

/* The steps shrink as k^-0.6, which Polyak's average allows, and the first quarter of them can
 * make up for a first guess that is 30 times too large. */
static const double FIRST_STEP = 1.5, STEP_DECAY = 0.6, UNSETTLED_SHARE = 0.25;

/* A search that ends against its ceiling and still catches fewer than this has found nothing. */
static const double LEAST_CAUGHT = 0.72, NEAR_CEILING = 0.9;

/* Where all values are equal, no noise suggests a size, and the search starts from 10%. */
static const double FIRST_GUESS_WITHOUT_NOISE = 0.1;

/* Past this, the answer is that no n is practical. */
static const double MOST_NEEDED = 1e9;

/* With sides of one size the bootstrap's statistic is symmetric and close to Student's, and costs a
 * hundred times as much. So t stands in for it from this n, or with many checks from the least n at
 * which the gate resamples. */
enum { LIKE_STUDENT = 100, FEWEST_RESAMPLED = 8 };

struct search {
    const struct population *population;
    const struct power_terms *terms;
    size_t n;
    enum status wanted;
    double floor; /* the tolerance, below which the status is out of reach */
};

/* How many sds of a difference at n = 1 a t-test detects with n a side. */
static double normal_reach(const struct search *search, double n)
{
    double degrees = (search->population->pairs ? 1 : 2) * (n - 1);
    return (student_critical(search->terms->alpha / 2, degrees) +
            student_critical(1 - CALIBRATE_POWER, degrees)) /
           sqrt(n);
}

static double first_guess(const struct search *search, size_t n)
{
    const struct population *population = search->population;
    double noise = population->noise / (population->relative ? population->value : 1);
    return noise > 0 ? noise * normal_reach(search, (double)n) : FIRST_GUESS_WITHOUT_NOISE;
}

static double search_excess(const struct search *search, struct simulation *simulation,
                            double ceiling)
{
    struct random random = {search->terms->seed};
    size_t trials = search->terms->trials, unsettled = (size_t)(UNSETTLED_SHARE * (double)trials);
    double x = fmin(log(first_guess(search, simulation->n)), log(ceiling));
    double sum = 0, catches = 0, settled = (double)(trials - unsettled);
    for (size_t k = 0; k < trials; k++) {
        bool caught = simulation_run(simulation, search->floor + exp(x), &random) >= search->wanted;
        if (k >= unsettled) {
            sum += x;
            catches += caught;
        }
        x += FIRST_STEP * pow((double)(k + 1), -STEP_DECAY) * (CALIBRATE_POWER - caught);
        x = fmin(x, log(ceiling));
    }
    double excess = exp(sum / settled);
    return excess > NEAR_CEILING * ceiling && catches < LEAST_CAUGHT * settled ? INFINITY : excess;
}

/* A warning needs a change that is proven, and seen beyond its floor. */
static double find_score_size(struct search search)
{
    struct score_question proven = {search.n, search.terms->alpha, search.floor, true},
                          seen = proven;
    proven.floor = search.wanted == STATUS_FAIL ? search.floor : 0;
    seen.tested = false;
    return fmax(score_size(search.population, proven), score_size(search.population, seen));
}

/* The size is scaled from the n simulated to the n wanted, and up by sqrt(n / (n - 1)), since
 * values drawn again from a sample vary less than new ones would. */
static double find_size(struct search search)
{
    const struct population *population = search.population;
    if (population->score.used)
        return find_score_size(search);
    double ceiling = population_room(population) - search.floor, own = (double)population->n;
    if (!(ceiling > 0))
        return population->noise > 0 || population->binary ? INFINITY : search.floor;
    size_t most = POWER_MOST_SIMULATED / population->repeats;
    size_t n = (size_t)fmin((double)search.n, fmax((double)most, CALIBRATE_FEWEST));
    struct simulation simulation;
    simulation_open(&simulation, population,
                    (struct simulation_terms){
                        .n = n,
                        .alpha = search.terms->alpha,
                        .by_t = population->by_mean &&
                                n >= (search.terms->many_checks ? FEWEST_RESAMPLED : LIKE_STUDENT),
                        .any_worsening = search.wanted == STATUS_WARN && search.floor == 0,
                    });
    double excess = search_excess(&search, &simulation, ceiling);
    simulation_close(&simulation);
    if (isinf(excess))
        return excess;
    return search.floor +
           fmin(excess * sqrt((double)n / (double)search.n * own / (own - 1)), ceiling);
}

/* How many times the tolerance a size is; for relative changes, on the scale of logarithms. */
static double ratio_of(const struct population *population, double size, double tolerance)
{
    double sign = direction_sign(population->worse);
    if (!population->relative || population->bound->rate || sign * size <= -1 ||
        sign * tolerance <= -1)
        return size / tolerance;
    return log1p(sign * size) / log1p(sign * tolerance);
}

/* The n at which a t-test would reach the tolerance, if it reaches `proven` at the search's. */
static size_t scale_count(const struct search *search, double proven)
{
    const struct population *population = search->population;
    double reach =
        normal_reach(search, (double)search->n) / ratio_of(population, proven, population->fail);
    double low = 1, high = MOST_NEEDED;
    if (!(normal_reach(search, high) <= reach))
        return 0;
    while (high - low > 1) {
        double middle = floor((low + high) / 2);
        *(normal_reach(search, middle) <= reach ? &high : &low) = middle;
    }
    return (size_t)fmax(high, (double)population->settings.min_samples);
}

static size_t count_for_score(struct search search)
{
    size_t low = 1, high = (size_t)MOST_NEEDED;
    while (high - low > 1) {
        search.n = (low + high) / 2;
        *(find_score_size(search) <= search.population->fail ? &high : &low) = search.n;
    }
    size_t least = search.population->settings.min_samples;
    return high == (size_t)MOST_NEEDED ? 0 : high > least ? high : least;
}

/* A rate's noise moves with the rate itself, and a small sample's tests are cautious, so the first
 * answer is tried, and scaled again from there. */
static size_t find_needed(struct search search, double proven)
{
    if (!(search.population->fail > 0 &&
          search.population->fail < population_room(search.population)))
        return 0;
    if (search.population->score.used)
        return count_for_score(search);
    size_t first = isinf(proven) ? POWER_MOST_SIMULATED : scale_count(&search, proven);
    if (!first || (isfinite(proven) && !search.population->binary && search.n >= CALIBRATE_STEADY))
        return first;
    search.n = first;
    return scale_count(&search, find_size(search));
}

void power_measure(struct sensitivity *sensitivity, const struct population *population,
                   const struct power_terms *terms)
{
    const struct search any = {population, terms, population->n, STATUS_WARN, 0};
    sensitivity->proven = find_size(any);
    /* Where nothing varies, a change that is caught at all is caught however small it is. */
    if (!population->binary && !(population->noise > 0) && isfinite(sensitivity->proven))
        sensitivity->proven = 0;
    if (terms->proven_only)
        return;
    bool exact = sensitivity->proven == 0;
    if (!population->settings.fail.off)
        sensitivity->fails = exact ? population->fail
                                   : find_size((struct search){population, terms, population->n,
                                                               STATUS_FAIL, population->fail});
    /* An estimate that proves a change of twice `warn` is beyond `warn` anyway. */
    if (population->settings.warn.off)
        sensitivity->warns = sensitivity->fails;
    else if (sensitivity->proven >= 2 * population->warn)
        sensitivity->warns = sensitivity->proven;
    else
        sensitivity->warns = exact ? population->warn
                                   : find_size((struct search){population, terms, population->n,
                                                               STATUS_WARN, population->warn});
    sensitivity->warns = fmin(sensitivity->warns, sensitivity->fails);
    sensitivity->needed = population_weight(population) *
                          (exact ? population->n : find_needed(any, sensitivity->proven));
}
