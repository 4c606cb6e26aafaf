#include "calibrate/power/simulation.h"

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "gate/gate.h"

/* A thousandfold change is as good as any larger one. */
static const double WIDEST_FACTOR = 1000;

static const struct place here = {.file = "calibrate"};
static const char value_column[] = "value", id_column[] = "id";

double pool_room(const struct pool *pool)
{
    double scale = pool->relative ? pool->value : 1;
    if (pool->bound->rate && pool->settings.stat.kind != STAT_SD)
        return (pool->worse == UP ? 1 - pool->mean : pool->mean) / scale;
    if (pool->relative || pool->settings.stat.kind == STAT_SD)
        return (pool->worse == UP ? WIDEST_FACTOR : 1 - 1 / WIDEST_FACTOR) * pool->value / scale;
    return WIDEST_FACTOR * (pool->sd + pool->fail);
}

static struct amount amount_of(const struct pool *pool, double size, bool off)
{
    return (struct amount){.text = "",
                           .off = off,
                           .relative = pool->relative ? size : NAN,
                           .absolute = pool->relative ? NAN : size,
                           .points = NAN,
                           .measured = NAN};
}

/* Only a change or a grown tail can raise the verdict. */
static struct settings settings_of(const struct pool *pool, struct trial_terms terms)
{
    const struct settings *own = &pool->settings;
    struct settings settings = settings_default();
    settings.better = own->better;
    settings.fail = amount_of(pool, pool->fail, own->fail.off && !terms.any_worsening);
    settings.warn = terms.any_worsening ? amount_of(pool, 0, false)
                                        : amount_of(pool, pool->warn, own->warn.off);
    settings.judge = own->judge;
    settings.stat = own->stat;
    settings.test = terms.by_t ? METHOD_T : own->test;
    settings.envelope = own->envelope;
    settings.min_samples = 0;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        settings.source[i] = i == SETTING_MIN || i == SETTING_MAX ? (struct place){0} : here;
    return settings;
}

static void add_ids(struct table *table)
{
    struct column *ids = table_add_column(table, id_column);
    ids->labels = memory_array(table->row_count, sizeof *ids->labels);
    for (size_t row = 0; row < table->row_count; row++) {
        struct number_text id = number_exact((double)row);
        ids->labels[row] = dictionary_add(&ids->texts, id.text, strlen(id.text));
    }
    names_add(&table->defaults.pair_by, id_column);
}

static void make_table(struct table *table, const struct pool *pool, size_t count)
{
    struct column *values = table_add_column(table, value_column);
    values->numbers = memory_array(count, sizeof *values->numbers);
    values->unit = pool->bound->unit;
    values->exactness = pool->bound->exactness;
    table_add_file(table, here.file, "");
    for (size_t row = 0; row < count; row++)
        table_count_row(table, 0);
    if (pool->pairs)
        add_ids(table);
}

void trial_open(struct trial *trial, const struct pool *pool, struct trial_terms terms)
{
    *trial = (struct trial){.pool = pool, .metric = metric_plain(value_column, here)};
    trial->metric.settings = settings_of(pool, terms);
    policy_init(&trial->policy);
    trial->policy.alpha = terms.alpha;
    trial->policy.metrics = &trial->metric;
    trial->policy.metric_count = 1;
    struct error error;
    trial->gate = gate_open(&trial->policy, &error);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        make_table(&trial->tables[side], pool, terms.n);
}

/* Either of a pair could have been the baseline's. */
static struct pair draw(const struct pool *pool, struct random *random)
{
    uint32_t first = random_below(random, (uint32_t)pool->size);
    if (!pool->pairs)
        return (struct pair){pool->values[first],
                             pool->values[random_below(random, (uint32_t)pool->size)]};
    struct pair pair = pool->pairs[first];
    return random_below(random, 2) ? pair : (struct pair){pair.candidate, pair.baseline};
}

/* Outcomes flip at random, a spread widens about the mean, and all else scales or shifts. */
static double worsen(const struct pool *pool, double value, double worsening, struct random *random)
{
    double change = direction_sign(pool->worse) * worsening;
    if (pool->settings.stat.kind == STAT_SD)
        return value + (value - pool->mean) * (pool->relative ? change : change / pool->sd);
    if (pool->binary)
        return random_unit(random) * pool_room(pool) < worsening ? pool->worse == UP : value;
    return pool->relative ? value * (1 + change) : value + change;
}

enum status trial_run(struct trial *trial, double worsening, struct random *random)
{
    struct table *tables = trial->tables;
    for (size_t row = 0; row < tables->row_count; row++) {
        struct pair pair = draw(trial->pool, random);
        tables[BASELINE].columns[0]->numbers[row] = pair.baseline;
        tables[CANDIDATE].columns[0]->numbers[row] =
            worsen(trial->pool, pair.candidate, worsening, random);
    }
    struct gate_options options = {.seed = random_next(random), .threads = 1, .verdict_only = true};
    struct result result = {0};
    struct error error;
    bool judged =
        trial->gate &&
        gate_judge(trial->gate, (struct gate_sides){&tables[BASELINE], &tables[CANDIDATE]},
                   &options, &result, &error);
    enum status verdict = judged ? result.verdict : STATUS_PASS;
    result_release(&result);
    return verdict;
}

void trial_close(struct trial *trial)
{
    gate_close(trial->gate);
    policy_release(&trial->policy);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        table_release(&trial->tables[side]);
}
