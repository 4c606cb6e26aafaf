#include "stats/tests/methods.h"

#include "stats/fast/resample.h"
#include "stats/testing.h"

static struct outcome compare(const struct comparison *comparison)
{
    struct outcome outcome = observe_means(comparison);
    bootstrap_compare(&outcome, comparison);
    return outcome;
}

/* One p has a relative error of 14%, so the mean over 50 seeds has one of 2%. */
static void check_near(json_t *reference, struct arena *arena)
{
    struct comparison comparison = reference_comparison(reference, arena);
    double sum = 0;
    comparison.precision.level = 0.001;
    for (comparison.precision.seed = 0; comparison.precision.seed < 50; comparison.precision.seed++)
        sum += compare(&comparison).p_moved[UP];
    assert_close(sum / 50, expected(reference, "up"), 0.15);
}

TEST(is_near_a_long_bootstrap_in_numpy)
{
    for_each_reference("bootstrap", check_near);
}

TEST(p_has_no_floor_and_falls_as_the_change_grows)
{
    struct arena arena = {0};
    double last = 1;
    for (int percent = 110; percent < 400; percent += 20) {
        struct comparison comparison =
            comparison_of(draw_sample(skewed_quantile, 30, 1, NULL, &arena),
                          draw_sample(skewed_quantile, 30, percent / 100.0, NULL, &arena), 0);
        double p = compare(&comparison).p_moved[UP];
        assert_true(p < last);
        last = p;
    }
    assert_true(last < 1e-8);
    arena_release(&arena);
}

/* No p is under a hundredth of the second level, so that one takes every resample. */
TEST(stopping_early_proves_nothing_that_all_the_resamples_would_not)
{
    struct arena arena = {0};
    struct random random = {5};
    size_t stopped = 0;
    for (int percent = 100; percent < 400; percent += 5) {
        struct comparison comparison =
            comparison_of(draw_sample(skewed_quantile, 30, 1, &random, &arena),
                          draw_sample(skewed_quantile, 30, percent / 100.0, &random, &arena), 0);
        comparison.precision.level = 1e-4;
        double early = compare(&comparison).p_moved[UP];
        comparison.precision.level = 1e-100;
        double full = compare(&comparison).p_moved[UP];
        assert_true(early == full || (early < 1e-6 && full < 1e-4));
        stopped += early != full;
    }
    assert_true(stopped > 5);
    arena_release(&arena);
}

TEST(threads_change_nothing)
{
    struct arena arena = {0};
    struct random random = {7};
    struct comparison comparison =
        comparison_of(draw_sample(skewed_quantile, 700, 1, &random, &arena),
                      draw_sample(skewed_quantile, 300, 1.05, &random, &arena), 0);
    struct outcome one = compare(&comparison);
    comparison.precision.threads = 5;
    struct outcome five = compare(&comparison);
    assert_true(one.p_moved[UP] == five.p_moved[UP] && one.low == five.low &&
                one.high == five.high);
    arena_release(&arena);
}

TEST(the_vector_loop_equals_the_portable_one)
{
    struct random random = {3};
    float pool[1001];
    for (size_t i = 0; i < COUNT_OF(pool); i++)
        pool[i] = (float)gsl_cdf_ugaussian_Pinv(random_unit(&random));
    for (size_t count = 2; count < COUNT_OF(pool); count += count / 2 + 1) {
        struct resampling resampling = {
            pool, COUNT_OF(pool) - count, count % 3 ? 17 : 0, count, count, false};
        double fast[21], large_p[24];
        resample_statistics(&resampling, 3, COUNT_OF(fast), fast);
        resampling.portable = true;
        resample_statistics(&resampling, 0, COUNT_OF(large_p), large_p);
        assert_memory_equal(fast, large_p + 3, sizeof fast);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_near_a_long_bootstrap_in_numpy),
        cmocka_unit_test(p_has_no_floor_and_falls_as_the_change_grows),
        cmocka_unit_test(stopping_early_proves_nothing_that_all_the_resamples_would_not),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(the_vector_loop_equals_the_portable_one),
    };
    return run_stats_tests(tests);
}
