#include "stats/numeric/sample.h"

#include "stats/testing.h"

TEST(a_large_offset_costs_no_digits)
{
    struct sample sample = sample_describe((double[]){1e12 - 1, 1e12, 1e12 + 1}, 3);
    assert_true(sample.mean == 1e12 && sample.sd == 1);
}

TEST(huge_and_tiny_values_keep_their_sd)
{
    assert_close(sample_describe((double[]){1e280, 2e280, 3e280}, 3).sd, 1e280, 1e-15);
    assert_close(sample_describe((double[]){1e-280, 2e-280, 3e-280}, 3).sd, 1e-280, 1e-15);
}

TEST(a_constant_has_no_spread_and_one_value_has_none_to_show)
{
    struct sample sample = sample_describe((double[]){0.1, 0.1, 0.1}, 3);
    assert_true(sample.mean == 0.1 && sample.sd == 0);
    assert_true(isnan(sample_describe((double[]){4}, 1).sd));
}

TEST(quantiles_interpolate)
{
    struct sample sample = sample_describe((double[]){10, 20, 40, 80}, 4);
    assert_close(sample.median, 30, 0);
    assert_close(sample_quantile(&sample, 0.9), 68, 1e-15);
    assert_close(sample_quantile(&sample, 1), 80, 0);
}

TEST(rounding_is_no_difference)
{
    assert_true(1.1 * 100 != 110 && nearly_equal(1.1 * 100, 110));
    assert_true(clearly_above(1e12 + 1, 1e12) && clearly_above(1e-300, 0));
    assert_false(clearly_above(1, NAN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_offset_costs_no_digits),
        cmocka_unit_test(huge_and_tiny_values_keep_their_sd),
        cmocka_unit_test(a_constant_has_no_spread_and_one_value_has_none_to_show),
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(rounding_is_no_difference),
    };
    return run_stats_tests(tests);
}
