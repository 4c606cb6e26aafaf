#include "calibrate/power/power.h"

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "gate/gate.h"

/* A thousandfold change is as good as any larger one. */
static const double WIDEST_FACTOR = 1000;

static const struct place here = {.file = "calibrate"};
static const char value_column[] = "value", id_column[] = "id";

double population_room(const struct population *population)
{
    double scale = population->relative ? population->value : 1;
    if (population->bound->rate && population->settings.stat.kind != STAT_SD)
        return (population->worse == UP ? 1 - population->mean : population->mean) / scale;
    if (population->relative || population->settings.stat.kind == STAT_SD)
        return (population->worse == UP ? WIDEST_FACTOR : 1 - 1 / WIDEST_FACTOR) *
               population->value / scale;
    return WIDEST_FACTOR * (population->sd + population->fail);
}

static struct amount amount_of(const struct population *population, double size, bool off)
{
    struct amount amount = amount_blank("");
    amount.off = off;
    *(population->relative ? &amount.relative : &amount.absolute) = size;
    return amount;
}

/* The check's own settings, without the limits and least counts that could also fail it. */
static struct settings settings_of(const struct population *population,
                                   struct simulation_terms terms)
{
    const struct settings *own = &population->settings;
    struct settings settings = settings_default();
    settings.better = own->better;
    settings.fail = amount_of(population, population->fail, own->fail.off && !terms.any_worsening);
    settings.warn = terms.any_worsening ? amount_of(population, 0, false)
                                        : amount_of(population, population->warn, own->warn.off);
    settings.judge = own->judge;
    settings.cases = population->pools ? CASES_FIXED : CASES_SAMPLED;
    settings.repeats = population->rule;
    settings.stat = own->stat;
    settings.test = own->test;
    settings.envelope = own->envelope;
    settings.min_samples = 0;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        settings.source[i] = i == SETTING_MIN || i == SETTING_MAX ? (struct place){0} : here;
    return settings;
}

static void make_table(struct table *table, const struct population *population, size_t count)
{
    struct column *values = table_add_column(table, value_column);
    values->numbers = memory_array(count, sizeof *values->numbers);
    values->unit = population->bound->unit;
    values->exactness = population->bound->exactness;
    table_add_file(table, here.file, "");
    for (size_t row = 0; row < count; row++)
        table_count_row(table, 0);
    if (!population->pairs)
        return;
    struct column *ids = table_add_column(table, id_column);
    ids->labels = memory_array(count, sizeof *ids->labels);
    for (size_t row = 0; row < count; row++) {
        struct number_text id = number_exact(floor((double)row / (double)population->repeats));
        ids->labels[row] = dictionary_add(&ids->texts, id.text, strlen(id.text));
    }
    names_add(&table->defaults.pair_by, id_column);
}

void simulation_open(struct simulation *simulation, const struct population *population,
                     struct simulation_terms terms)
{
    *simulation = (struct simulation){
        .population = population, .n = terms.n, .metric = metric_plain(value_column, here)};
    simulation->metric.settings = settings_of(population, terms);
    policy_init(&simulation->policy);
    simulation->policy.alpha = terms.alpha;
    simulation->policy.metrics = &simulation->metric;
    simulation->policy.metric_count = 1;
    struct error error;
    simulation->gate = gate_open(&simulation->policy, &error);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        make_table(&simulation->tables[side], population, terms.n * population->repeats);
}

/* Either of a pair could have been the baseline's. */
static struct pair draw(const struct population *population, struct random *random)
{
    uint32_t first = random_below(random, (uint32_t)population->size);
    if (!population->pairs)
        return (struct pair){population->values[first],
                             population->values[random_below(random, (uint32_t)population->size)]};
    struct pair pair = population->pairs[first];
    return random_below(random, 2) ? pair : (struct pair){pair.candidate, pair.baseline};
}

/* Outcomes flip at random, a spread widens about the mean, and all else scales or shifts. */
static double worsen(const struct population *population, double value, double worsening,
                     struct random *random)
{
    double change = direction_sign(population->worse) * worsening;
    if (population->settings.stat.kind == STAT_SD)
        return value + (value - population->mean) *
                           (population->relative ? change : change / population->sd);
    if (population->binary)
        return random_unit(random) * population_room(population) < worsening
                   ? population->worse == UP
                   : value;
    return population->relative ? value * (1 + change) : value + change;
}

static void draw_values(struct simulation *simulation, double worsening, struct random *random)
{
    struct table *tables = simulation->tables;
    for (size_t row = 0; row < tables->row_count; row++) {
        struct pair pair = draw(simulation->population, random);
        tables[BASELINE].columns[0]->numbers[row] = pair.baseline;
        tables[CANDIDATE].columns[0]->numbers[row] =
            worsen(simulation->population, pair.candidate, worsening, random);
    }
}

/* The cases come in turn. Where all or any of its repeats decide a case, they flip together. */
static void draw_repeats(struct simulation *simulation, double worsening, struct random *random)
{
    const struct population *population = simulation->population;
    double *before = simulation->tables[BASELINE].columns[0]->numbers;
    double *after = simulation->tables[CANDIDATE].columns[0]->numbers;
    size_t first = random_below(random, (uint32_t)population->pool_count);
    for (size_t i = 0; i < simulation->n; i++) {
        struct case_pool *pool = &population->pools[(first + i) % population->pool_count];
        struct random of_case = {random_next(random)};
        for (size_t repeat = 0; repeat < population->repeats; repeat++) {
            struct random together = of_case;
            *before++ = case_pool_draw(pool, 2 * repeat, random);
            *after++ = worsen(population, case_pool_draw(pool, 2 * repeat + 1, random), worsening,
                              population->rule == REPEATS_MEAN ? random : &together);
        }
    }
}

enum status simulation_run(struct simulation *simulation, double worsening, struct random *random)
{
    struct table *tables = simulation->tables;
    (simulation->population->pools ? draw_repeats : draw_values)(simulation, worsening, random);
    struct gate_options options = {.seed = random_next(random), .threads = 1, .verdict_only = true};
    struct result result = {0};
    struct error error;
    bool judged =
        simulation->gate &&
        gate_judge(simulation->gate, (struct gate_sides){&tables[BASELINE], &tables[CANDIDATE]},
                   &options, &result, &error);
    enum status verdict = judged ? result.verdict : STATUS_PASS;
    result_release(&result);
    return verdict;
}

void simulation_close(struct simulation *simulation)
{
    gate_close(simulation->gate);
    policy_release(&simulation->policy);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        table_release(&simulation->tables[side]);
}
