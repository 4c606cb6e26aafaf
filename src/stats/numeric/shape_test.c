#include "stats/numeric/shape.h"

#include "stats/testing.h"

static void check_shape(json_t *reference, struct arena *arena)
{
    struct comparison comparison = reference_comparison(reference, arena);
    struct shape shape = shape_measure(&comparison.baseline, &comparison.candidate);
    assert_close(shape.l_skewness, expected(reference, "l_skewness"), 1e-9);
    assert_close(shape.l_kurtosis, expected(reference, "l_kurtosis"), 1e-9);
    assert_close(shape.sd_ratio, expected(reference, "spread"), 1e-9);
    assert_false(shape.tied);
}

TEST(matches_scipy)
{
    for_each_reference("shape", check_shape);
}

static double exponential_quantile(double p)
{
    return -log(1 - p);
}

TEST(a_thinned_exponential_keeps_its_known_ratios)
{
    struct arena arena = {0};
    struct sample sample = draw_sample(exponential_quantile, 100000, 1, NULL, &arena);
    struct shape shape = shape_measure(&sample, &sample);
    assert_close(shape.l_skewness, 1.0 / 3, 1e-2);
    assert_close(shape.l_kurtosis, 1.0 / 6, 1e-2);
    arena_release(&arena);
}

TEST(half_a_side_being_equal_is_tied)
{
    struct sample half = sample_of((double[]){0, 0, 0, 1, 2, 3}, 6);
    struct sample less = sample_of((double[]){0, 0, 1, 1, 2, 3}, 6);
    assert_true(shape_measure(&less, &half).tied);
    assert_false(shape_measure(&less, &less).tied);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_scipy),
        cmocka_unit_test(a_thinned_exponential_keeps_its_known_ratios),
        cmocka_unit_test(half_a_side_being_equal_is_tied),
    };
    return run_stats_tests(tests);
}
