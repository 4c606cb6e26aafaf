/* A size that t_power.c cannot give is found by stochastic approximation (Robbins and Monro, 1951):
 * the logarithm of its excess over the tolerance steps up after a miss and down after a catch, in
 * the ratio that balances at the power wanted, and the later steps are averaged (Polyak and
 * Juditsky, 1992). */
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
    double degrees = (search->population->paired ? 1 : 2) * (n - 1);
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

/* A failure must be proven past its tolerance. A warning need only be proven, and seen past its. */
static struct power_question question_of(const struct search *search)
{
    bool fails = search->wanted == STATUS_FAIL;
    return (struct power_question){.n = search->n,
                                   .level = (fails ? 1 : WARNING_SHARE) * search->terms->alpha / 2,
                                   .margin = fails ? search->floor : 0,
                                   .floor = search->floor};
}

static size_t simulated_count(const struct search *search)
{
    size_t most = POWER_MOST_SIMULATED / search->population->repeats;
    return (size_t)fmin((double)search->n, fmax((double)most, CALIBRATE_FEWEST));
}

/* The size is scaled from the n simulated to the n wanted, and up by sqrt(n / (n - 1)), since
 * values drawn again from a sample vary less than new ones would. */
static double find_size(struct search search)
{
    const struct population *population = search.population;
    if (population->t.used)
        return t_power_size(population, question_of(&search));
    double ceiling = population_room(population) - search.floor, own = (double)population->n;
    if (!(ceiling > 0))
        return population->noise > 0 || population->binary ? INFINITY : search.floor;
    size_t n = simulated_count(&search);
    struct simulation simulation;
    simulation_open(&simulation, population,
                    (struct simulation_terms){
                        .n = n,
                        .alpha = search.terms->alpha,
                        .any_worsening = search.wanted == STATUS_WARN && search.floor == 0,
                    });
    double excess = search_excess(&search, &simulation, ceiling);
    simulation_close(&simulation);
    if (isinf(excess))
        return excess;
    return search.floor +
           fmin(excess * sqrt((double)n / (double)search.n * own / (own - 1)), ceiling);
}

/* Whether the proof or the tolerance is the harder to pass depends on the noise. So where fewer
 * values are simulated, the tolerance is widened as the noise is. Past twice what can be proven, a
 * wider one would only move the answer along with it. */
static double find_warning(struct search search, double proven)
{
    const struct population *population = search.population;
    if (population->t.used || simulated_count(&search) == search.n)
        return find_size(search);
    struct population widened = *population;
    widened.warn = fmin(population->warn, 2 * proven) *
                   sqrt((double)search.n / (double)simulated_count(&search));
    widened.fail += widened.warn - population->warn;
    search.population = &widened;
    search.floor = widened.warn;
    return fmax(find_size(search) - widened.warn + population->warn, proven);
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

static bool is_enough(struct search search, size_t n)
{
    search.n = n;
    return t_power_catches(search.population, question_of(&search), search.population->fail);
}

static size_t count_for_t(struct search search)
{
    size_t low = 1, high = search.n, least = search.population->settings.min_samples;
    for (; !is_enough(search, high); low = high, high *= 2)
        if ((double)high > MOST_NEEDED)
            return 0;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(is_enough(search, middle) ? &high : &low) = middle;
    }
    return high > least ? high : least;
}

/* A rate's noise moves with the rate itself, and a small sample's tests are cautious, so the first
 * answer is tried, and scaled again from there. */
static size_t find_needed(struct search search, double proven)
{
    if (!(search.population->fail > 0 &&
          search.population->fail < population_room(search.population)))
        return 0;
    if (search.population->t.used)
        return count_for_t(search);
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
    if (population_is_constant(population) && isfinite(sensitivity->proven))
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
                                   : find_warning((struct search){population, terms, population->n,
                                                                  STATUS_WARN, population->warn},
                                                  sensitivity->proven);
    sensitivity->warns = fmin(sensitivity->warns, sensitivity->fails);
    sensitivity->needed = population_weight(population) *
                          (exact ? population->n : find_needed(any, sensitivity->proven));
}
