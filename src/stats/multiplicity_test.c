#include "stats/multiplicity.h"

#include "stats/testing.h"

TEST(steps_down_and_never_falls)
{
    double p[] = {0.04, NAN, 0.01, 0.03, 0.6}, wanted[] = {0.09, NAN, 0.04, 0.09, 0.6};
    holm_adjust(p, NULL, COUNT_OF(p));
    for (size_t i = 0; i < COUNT_OF(p); i++)
        if (i != 1)
            assert_close(p[i], wanted[i], 1e-12);
    assert_true(isnan(p[1]));
}

TEST(a_heavier_test_has_more_of_alpha)
{
    double p[] = {0.02, 0.03, 0.9};
    holm_adjust(p, (double[]){1, 3, 1}, COUNT_OF(p));
    assert_close(p[1], 0.03 * 5 / 3, 1e-12);
    assert_close(p[0], 0.05, 1e-12);
    assert_close(p[2], 0.9, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_down_and_never_falls),
        cmocka_unit_test(a_heavier_test_has_more_of_alpha),
    };
    return run_stats_tests(tests);
}
