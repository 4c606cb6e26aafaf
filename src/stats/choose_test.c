#include "stats/choose.h"

#include "stats/testing.h"

static double (*const quantiles[])(double) = {normal_quantile, skewed_quantile, pareto_quantile};

TEST(the_tail_picks_the_test_and_each_finds_half_as_much_again)
{
    static const enum method methods[] = {METHOD_T, METHOD_BOOTSTRAP, METHOD_KS};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
        struct sample sample = draw_sample(quantiles[i], 200, 1, NULL, &arena);
        struct comparison worse =
            comparison_of(sample, draw_sample(quantiles[i], 200, 1.5, NULL, &arena), 0.05);
        struct comparison same = comparison_of(sample, sample, 0.05);
        struct outcome outcome = choose_and_compare(&worse);
        assert_int_equal(outcome.method, methods[i]);
        assert_close(outcome.estimate, 0.5, 1e-9);
        assert_true(outcome.p_beyond[UP] < 1e-6);
        outcome = choose_and_compare(&same);
        assert_int_equal(outcome.method, methods[i]);
        assert_true(outcome.p_moved[UP] > 0.3 && outcome.p_moved[DOWN] > 0.3);
    }
    arena_release(&arena);
}

static double whole_quantile(double p)
{
    return round(10 * pareto_quantile(p));
}

static double slower_whole_quantile(double p)
{
    return round(10.5 * pareto_quantile(p));
}

TEST(rounding_to_whole_numbers_does_not_pass_for_a_regression)
{
    struct arena arena = {0};
    struct comparison comparison =
        comparison_of(draw_sample(whole_quantile, 20000, 1, NULL, &arena),
                      draw_sample(slower_whole_quantile, 20000, 1, NULL, &arena), 0.05);
    struct outcome outcome = choose_and_compare(&comparison);
    assert_int_equal(outcome.method, METHOD_KS);
    assert_true(outcome.p_beyond[UP] > 0.1 && outcome.p_moved[UP] < 1e-6);
    arena_release(&arena);
}

static double sparse_quantile(double p)
{
    return p < 0.4 ? 0 : pareto_quantile(p);
}

static double binary_quantile(double p)
{
    return p < 0.7;
}

static double signed_quantile(double p)
{
    return gsl_cdf_tdist_Pinv(p, 2);
}

static double negative_quantile(double p)
{
    return -pareto_quantile(p);
}

static struct sample draw_changed(double (*quantile)(double), size_t count, struct random *random,
                                  struct arena *arena)
{
    double *values = arena_array(arena, count, sizeof *values);
    double scale = quantile == binary_quantile ? 1 : exp(3 * random_unit(random) - 1.5);
    double power = random_below(random, 2) ? 1 : exp(2 * random_unit(random) - 1);
    for (size_t i = 0; i < count; i++)
        values[i] = scale * quantile(pow(random_unit(random), power) * (1 - 1e-12));
    return sample_of(values, count);
}

/* Any shape, size and question, with a change in scale and often in shape too. */
static struct comparison draw_comparison(struct random *random, struct arena *arena)
{
    static double (*const shapes[])(double) = {normal_quantile, skewed_quantile,  pareto_quantile,
                                               whole_quantile,  sparse_quantile,  binary_quantile,
                                               signed_quantile, negative_quantile};
    static const struct question questions[] = {
        {STAT_AUTO, 0},       {STAT_AUTO, 0},       {STAT_AUTO, 0}, {STAT_MEAN, 0},
        {STAT_QUANTILE, 0.5}, {STAT_QUANTILE, 0.9}, {STAT_SD, 0}};
    static const size_t counts[] = {2, 3, 5, 9, 30, 120};
    double (*quantile)(double) = shapes[random_below(random, COUNT_OF(shapes))];
    struct sample baseline =
        draw_sample(quantile, counts[random_below(random, COUNT_OF(counts))], 1, random, arena);
    struct sample candidate =
        draw_changed(quantile, counts[random_below(random, COUNT_OF(counts))], random, arena);
    struct comparison comparison = comparison_of(baseline, candidate, 0.2 * random_unit(random));
    comparison.better = (enum better)random_below(random, 3);
    comparison.rate = quantile == binary_quantile;
    if (!comparison.rate)
        comparison.question = questions[random_below(random, COUNT_OF(questions))];
    return comparison;
}

static double least_p(const struct outcome *outcome)
{
    return fmin(outcome->p_beyond[UP], outcome->p_beyond[DOWN]);
}

static bool interval_is_beyond(const struct outcome *outcome, enum better better)
{
    return (direction_is_worse(UP, better) && outcome->low > outcome->fail) ||
           (direction_is_worse(DOWN, better) && outcome->high < -outcome->fail);
}

TEST(proof_and_interval_agree_and_nothing_is_nan)
{
    size_t proven = 0;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        struct arena arena = {0};
        struct random random = random_stream(1, seed);
        struct comparison comparison = draw_comparison(&random, &arena);
        struct outcome outcome = choose_and_compare(&comparison);
        bool beyond = least_p(&outcome) <= 0.025;
        proven += beyond;
        if (!isfinite(outcome.estimate) ||
            !(outcome.low <= outcome.estimate && outcome.estimate <= outcome.high) ||
            isnan(outcome.p_beyond[UP] + outcome.p_beyond[DOWN] + outcome.p_moved[UP] +
                  outcome.p_moved[DOWN]) ||
            beyond != interval_is_beyond(&outcome, comparison.better))
            fail_msg("seed %d, %s: p %g, %g in [%g, %g], limit %g", (int)seed, outcome.why,
                     least_p(&outcome), outcome.estimate, outcome.low, outcome.high, outcome.fail);
        arena_release(&arena);
    }
    assert_true(proven > 300);
}

TEST(a_looser_tolerance_never_proves_what_a_tighter_one_could_not)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct arena arena = {0};
        struct random random = random_stream(2, seed);
        struct comparison comparison = draw_comparison(&random, &arena);
        struct outcome tight = choose_and_compare(&comparison);
        comparison.fail.relative += 0.1 * random_unit(&random);
        struct outcome loose = choose_and_compare(&comparison);
        for (int checks = 1; checks <= 1000; checks *= 10)
            if (least_p(&loose) <= 0.025 / checks && least_p(&tight) > 0.025 / checks)
                fail_msg("seed %d, %s: %g became %g", (int)seed, tight.why, least_p(&tight),
                         least_p(&loose));
        arena_release(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tail_picks_the_test_and_each_finds_half_as_much_again),
        cmocka_unit_test(rounding_to_whole_numbers_does_not_pass_for_a_regression),
        cmocka_unit_test(proof_and_interval_agree_and_nothing_is_nan),
        cmocka_unit_test(a_looser_tolerance_never_proves_what_a_tighter_one_could_not),
    };
    return run_stats_tests(tests);
}
