#include "stats/multiplicity.h"

#include "stats/testing.h"

/* Samples of 8 degrees whose true sds have logarithms from -spread to spread about log 2. */
static struct noise fit_to(double spread, size_t lucky)
{
    struct noise samples[500];
    struct random random = {1};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        double sd = i < lucky ? 0.1 : 2 * exp(spread * (2 * random_unit(&random) - 1));
        samples[i] = (struct noise){sd * sqrt(gsl_cdf_chisq_Pinv(random_unit(&random), 8) / 8), 8};
    }
    return variance_prior_fit(samples, COUNT_OF(samples)).noise;
}

TEST(alike_samples_make_a_strong_prior_and_unlike_ones_a_weak_one)
{
    assert_close(fit_to(0, 0).sd, 2, 0.05);
    assert_true(fit_to(0, 0).degrees > 30 && fit_to(0, 25).degrees > 30);
    assert_true(fit_to(2, 0).degrees < 2);
}

TEST(only_a_sample_that_is_tighter_than_the_rest_loses_proof)
{
    struct variance_prior prior = {{2, 8}, 4};
    double p = gsl_cdf_tdist_Q(6, 8);
    assert_close(variance_prior_adjust(p, (struct noise){3, 8}, prior), p, 0);
    assert_close(variance_prior_adjust(p, (struct noise){1, 8}, prior),
                 gsl_cdf_tdist_Q(6 / sqrt(2.5), 16), 1e-6);
}

TEST(a_truly_quiet_sample_still_proves_a_clear_change)
{
    assert_true(variance_prior_adjust(gsl_cdf_tdist_Q(40, 8), (struct noise){0.001, 8},
                                      (struct variance_prior){{1, 8}, 4}) < 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alike_samples_make_a_strong_prior_and_unlike_ones_a_weak_one),
        cmocka_unit_test(only_a_sample_that_is_tighter_than_the_rest_loses_proof),
        cmocka_unit_test(a_truly_quiet_sample_still_proves_a_clear_change),
    };
    return run_stats_tests(tests);
}
