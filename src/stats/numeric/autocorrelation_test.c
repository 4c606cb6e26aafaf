#include "stats/numeric/shape.h"

#include "stats/testing.h"

TEST(runs_show_but_noise_and_sorted_values_do_not)
{
    struct random random = {1};
    double noise[300], runs[300], level = 0;
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        level = i % 30 ? level : 10 * random_unit(&random);
        noise[i] = random_unit(&random);
        runs[i] = level + noise[i];
    }
    assert_true(lag_one_autocorrelation(runs, COUNT_OF(runs)) > 0.6);
    assert_true(lag_one_autocorrelation(noise, COUNT_OF(noise)) == 0);
    sort_values(noise, COUNT_OF(noise));
    assert_true(lag_one_autocorrelation(noise, COUNT_OF(noise)) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_show_but_noise_and_sorted_values_do_not),
    };
    return run_stats_tests(tests);
}
