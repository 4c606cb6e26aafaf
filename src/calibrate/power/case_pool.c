/* Under `cases: fixed` the cases stay, and only their repeats are dealt to the sides again. */
#include "calibrate/power/power.h"

static void pool_side(struct population *population, const struct work *work, enum side_index side)
{
    struct groups cases = work->samples->sides[CANDIDATE].cases;
    for (size_t i = 0; i < work->rows[side].count; i++) {
        size_t row = rows_at(work->rows[side], i);
        double value = samples_row_value(work, side, row);
        const struct group *own =
            groups_find(cases, group_index_of_row(&work->plan->grouping.ids, side, row));
        struct case_pool *pool = own ? &population->pools[own - cases.items] : NULL;
        if (pool && !isnan(value))
            pool->values[pool->count++] = value;
    }
}

void population_pool_repeats(struct population *population, const struct work *work,
                             struct arena *arena)
{
    const struct samples *samples = work->samples;
    struct groups cases = samples->sides[CANDIDATE].cases;
    population->pool_count = cases.count;
    population->pools = arena_array(arena, cases.count, sizeof *population->pools);
    for (size_t i = 0; i < cases.count; i++) {
        const struct group *other = match_find(samples, BASELINE, cases.items[i].key);
        size_t count = groups_size(cases, &cases.items[i]) +
                       (other ? groups_size(samples->sides[BASELINE].cases, other) : 0);
        population->pools[i] = (struct case_pool){arena_array(arena, count, sizeof(double)), 0};
    }
    size_t total = 0;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        pool_side(population, work, side);
        total += samples->sides[side].repeat_count;
    }
    size_t each = total / SIDE_COUNT / samples->pairing.matched;
    population->repeats = each > 2 ? each : 2;
    population->rule = samples->repeating.rule;
    population->binary = population->bound->rate;
}

/* Fisher and Yates's shuffle, one step at a time. A pool that runs out starts again. */
double case_pool_draw(struct case_pool *pool, size_t drawn, struct random *random)
{
    size_t next = drawn % pool->count;
    size_t chosen = next + random_below(random, (uint32_t)(pool->count - next));
    double value = pool->values[chosen];
    pool->values[chosen] = pool->values[next];
    pool->values[next] = value;
    return value;
}
