#include "stats/numeric/distributions.h"

#include "stats/testing.h"

static void check_binomial(json_t *reference, struct arena *arena)
{
    (void)arena;
    double k = expected(reference, "k"), n = expected(reference, "n"), p = expected(reference, "p");
    assert_close(binomial_tail(k, n, p), expected(reference, "tail"), 1e-4);
    assert_close(gsl_cdf_ugaussian_Q(binomial_deviate(k, n, p)), expected(reference, "tail"), 1e-4);
}

TEST(binomial_tails_match_scipy_at_any_size)
{
    for_each_reference("binomial", check_binomial);
}

TEST(a_walk_gives_the_tails_that_gsl_does)
{
    static const double chances[] = {1e-6, 0.02, 0.5, 0.97};
    for (size_t i = 0; i < COUNT_OF(chances); i++) {
        for (unsigned lost = 0; lost < 3; lost++) {
            struct binomial_walk walk = {.p = chances[i]};
            for (unsigned k = 1, n = 90; k <= n && k < 40; k += 1 + k % 3, n -= lost)
                assert_close(binomial_walk_to(&walk, k, n),
                             gsl_cdf_binomial_Q(k - 1, chances[i], n), 1e-8);
        }
    }
}

TEST(the_lady_who_tastes_tea_is_right_once_in_seventy)
{
    assert_close(hypergeometric_tail((struct counts){4, 4, 0, 4}), 1.0 / 70, 1e-12);
    assert_close(hypergeometric_tail((struct counts){3, 4, 1, 4}), 17.0 / 70, 1e-12);
    assert_close(hypergeometric_tail((struct counts){4, 4, 4, 4}), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binomial_tails_match_scipy_at_any_size),
        cmocka_unit_test(a_walk_gives_the_tails_that_gsl_does),
        cmocka_unit_test(the_lady_who_tastes_tea_is_right_once_in_seventy),
    };
    return run_stats_tests(tests);
}
