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

#define SAMPLE(...) sample_of((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void assert_chosen(struct comparison comparison, enum method method, const char *why)
{
    struct outcome outcome = choose_and_compare(&comparison);
    assert_contains(outcome.why, why);
    assert_int_equal(outcome.method, method);
}

static double p_of_rise(struct comparison comparison)
{
    return choose_and_compare(&comparison).p_beyond[UP];
}

TEST(ks_is_passed_over_where_one_value_could_disarm_it)
{
    struct comparison five =
        comparison_of(SAMPLE(10, 10.1, 10.2, 10.3, 50), SAMPLE(20, 20.1, 20.2, 20.3, 90), 0.05);
    struct comparison seven = comparison_of(SAMPLE(10, 10.1, 10.2, 10.3, 10.4, 10.5, 50),
                                            SAMPLE(20, 20.1, 20.2, 20.3, 20.4, 20.5, 90), 0.05);
    assert_chosen(five, METHOD_T, "logarithms");
    assert_chosen(seven, METHOD_KS, "heavy tail");
    seven.precision.level = 0.001;
    assert_chosen(seven, METHOD_T, "logarithms");
}

TEST(skewed_values_take_t_once_their_mean_is_normal)
{
    struct arena arena = {0};
    struct sample fewer = draw_sample(skewed_quantile, 5000, 1, NULL, &arena);
    struct sample more = draw_sample(skewed_quantile, 5001, 1, NULL, &arena);
    struct comparison heavy =
        comparison_of(draw_sample(pareto_quantile, 5001, 1, NULL, &arena), more, 0.05);
    heavy.question.kind = STAT_MEAN;
    assert_chosen(comparison_of(fewer, more, 0.05), METHOD_BOOTSTRAP, "skewed");
    assert_chosen(comparison_of(more, more, 0.05), METHOD_T, "the mean is normal");
    assert_chosen(heavy, METHOD_BOOTSTRAP, "heavy tail");
    arena_release(&arena);
}

TEST(pairs_take_the_bootstrap_only_if_their_differences_are_skewed_and_enough)
{
    struct arena arena = {0};
    struct pair even[12], skewed[12], tied[12];
    for (size_t i = 0; i < COUNT_OF(even); i++) {
        even[i] = (struct pair){50, 50 + (double)i};
        skewed[i] = (struct pair){50, 50 + exp2((double)i)};
        tied[i] = i < 7 ? (struct pair){50, 50} : skewed[i];
    }
    assert_chosen(paired_comparison(even, 12, &arena), METHOD_T, "paired");
    assert_chosen(paired_comparison(skewed, 12, &arena), METHOD_BOOTSTRAP, "skewed differences");
    assert_chosen(paired_comparison(tied, 12, &arena), METHOD_T, "paired");
    assert_chosen(paired_comparison(skewed, 7, &arena), METHOD_T, "paired");
    arena_release(&arena);
}

TEST(a_bootstrap_of_pairs_proves_no_more_than_their_t_test)
{
    struct arena arena = {0};
    struct pair pairs[12];
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = (struct pair){50, 50 + exp2((double)i)};
    struct comparison by_t = paired_comparison(pairs, 12, &arena), by_bootstrap = by_t;
    by_t.method = METHOD_T;
    by_bootstrap.method = METHOD_BOOTSTRAP;
    assert_close(p_of_rise(by_bootstrap), p_of_rise(by_t), 0);
    arena_release(&arena);
}

TEST(a_second_mode_takes_ks_and_only_a_long_enough_baseline_shows_its_median)
{
    struct sample modes = SAMPLE(10, 10.1, 10.2, 10.3, 10.4, 10.5, 20, 20.1, 20.2, 20.3);
    struct comparison comparison = comparison_of(modes, modes, 0.05);
    assert_chosen(comparison, METHOD_KS, "a second mode");
    assert_int_equal(choose_statistic(&comparison).kind, STAT_QUANTILE);
    comparison.baseline = SAMPLE(10, 10.1, 10.2, 10.3, 10.4, 10.5, 90);
    assert_int_equal(choose_statistic(&comparison).kind, STAT_MEAN);
}

/* The candidate's two values happen to agree. Pooled, the sd is sqrt(10 / 5) and t is 2.535. */
TEST(a_small_side_is_not_trusted_to_be_as_quiet_as_it_looks)
{
    struct comparison comparison = comparison_of(SAMPLE(-2, -1, 0, 1, 2), SAMPLE(3, 3.000001), 0);
    assert_close(choose_and_compare(&comparison).statistic[UP], 3 / sqrt(2 * 0.7), 1e-5);
}

/* Eight values that all miss the 3 high ones of 10: Fisher's p is (15 choose 8) / (18 choose 8). */
TEST(a_side_of_ties_proves_no_more_than_shuffling_does)
{
    struct comparison comparison =
        comparison_of(SAMPLE(1, 1, 1, 1, 1, 1, 1, 1), SAMPLE(1, 1, 1, 1, 1, 1, 1, 2, 2, 2), 0);
    assert_chosen(comparison, METHOD_BOOTSTRAP, "half of the values are equal");
    assert_true(p_of_rise(comparison) >= 0.5 * 6435 / 43758);
}

/* Sides that do not overlap are one split of 252, and the saddlepoint's bound is under three. */
TEST(the_guard_has_half_the_level_again_or_a_fifth_of_it_where_either_way_counts)
{
    struct comparison comparison =
        comparison_of(SAMPLE(-2, -1, 0, 1, 2), SAMPLE(11, 12, 13, 14, 900), 0);
    double either_way = p_of_rise(comparison);
    assert_close(choose_and_compare(&comparison).p_moved[UP], either_way, 0);
    comparison.better = BETTER_LOWER;
    assert_close(p_of_rise(comparison) * 0.5, either_way * 0.2, 1e-12);
    assert_true(p_of_rise(comparison) * 0.5 >= 1.0 / 252 &&
                p_of_rise(comparison) * 0.5 < 3.0 / 252);
    assert_close(choose_and_compare(&comparison).noise.sd, 0, 0);
}

TEST(a_guard_that_could_prove_nothing_takes_no_share)
{
    struct comparison either_way = comparison_of(SAMPLE(-1, 0, 0), SAMPLE(5, 5, 6), 0);
    struct comparison one_way = either_way;
    one_way.better = BETTER_LOWER;
    assert_close(p_of_rise(either_way), p_of_rise(one_way), 0);
}

static double p_with_highest(double spread, double highest)
{
    return p_of_rise(comparison_of(SAMPLE(100 / spread, 99.9, 100, 100.1, 100 * spread),
                                   SAMPLE(119, 120, 121, 122, highest), 0));
}

TEST(only_a_value_far_by_both_factor_and_sd_is_drawn_in)
{
    assert_true(p_with_highest(1.01, 240) > 0.01);
    assert_true(p_with_highest(1.01, 250) < 1e-6);
    assert_close(p_with_highest(1.01, 250), p_with_highest(1.01, 1e6), 0);
    assert_true(p_with_highest(2, 250) != p_with_highest(2, 260));
}

TEST(a_value_that_is_drawn_in_proves_what_any_nearer_one_did)
{
    for (int highest = 122; highest < 200; highest += 2)
        assert_true(p_with_highest(1.2, 1000) < 1.1 * p_with_highest(1.2, highest));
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
        cmocka_unit_test(ks_is_passed_over_where_one_value_could_disarm_it),
        cmocka_unit_test(skewed_values_take_t_once_their_mean_is_normal),
        cmocka_unit_test(pairs_take_the_bootstrap_only_if_their_differences_are_skewed_and_enough),
        cmocka_unit_test(a_bootstrap_of_pairs_proves_no_more_than_their_t_test),
        cmocka_unit_test(a_second_mode_takes_ks_and_only_a_long_enough_baseline_shows_its_median),
        cmocka_unit_test(a_small_side_is_not_trusted_to_be_as_quiet_as_it_looks),
        cmocka_unit_test(a_side_of_ties_proves_no_more_than_shuffling_does),
        cmocka_unit_test(
            the_guard_has_half_the_level_again_or_a_fifth_of_it_where_either_way_counts),
        cmocka_unit_test(a_guard_that_could_prove_nothing_takes_no_share),
        cmocka_unit_test(only_a_value_far_by_both_factor_and_sd_is_drawn_in),
        cmocka_unit_test(a_value_that_is_drawn_in_proves_what_any_nearer_one_did),
        cmocka_unit_test(rounding_to_whole_numbers_does_not_pass_for_a_regression),
        cmocka_unit_test(proof_and_interval_agree_and_nothing_is_nan),
        cmocka_unit_test(a_looser_tolerance_never_proves_what_a_tighter_one_could_not),
    };
    return run_stats_tests(tests);
}
