#include "stats/tests/one_sample.h"

#include "stats/testing.h"

static struct outcome against_maximum(const struct sample *rows, struct question question,
                                      double max)
{
    return one_sample_test(&(struct one_sample){
        .rows = rows, .question = question, .min = NAN, .max = max, .precision.alpha = 0.05});
}

static void check_level(json_t *reference, struct arena *arena)
{
    struct sample rows = reference_sample(reference, "candidate", arena);
    struct outcome mean = against_maximum(&rows, (struct question){.kind = STAT_MEAN}, 20);
    assert_close(mean.p_beyond[UP], expected(reference, "mean_up"), 1e-6);
    assert_close(mean.low, expected(reference, "mean_low"), 1e-6);
    assert_close(mean.high, expected(reference, "mean_high"), 1e-6);
    struct outcome p75 = against_maximum(&rows, (struct question){STAT_QUANTILE, 0.75}, 20);
    assert_close(p75.estimate, expected(reference, "p75"), 1e-12);
    assert_close(p75.p_beyond[UP], expected(reference, "p75_up"), 1e-6);
    assert_close(p75.low, expected(reference, "p75_low"), 0);
    assert_close(p75.high, expected(reference, "p75_high"), 0);
}

TEST(means_and_quantiles_match_scipy)
{
    for_each_reference("level", check_level);
}

static void check_rate(json_t *reference, struct arena *arena)
{
    size_t count = (size_t)expected(reference, "n");
    double *values = arena_array(arena, count, sizeof *values);
    for (size_t i = count - (size_t)expected(reference, "k"); i < count; i++)
        values[i] = 1;
    struct sample rows = sample_describe(values, count);
    struct outcome rate =
        against_maximum(&rows, (struct question){.kind = STAT_RATE}, expected(reference, "p"));
    assert_close(rate.p_beyond[UP], expected(reference, "tail"), 1e-4);
    assert_close(rate.low, expected(reference, "low"), 1e-5);
    assert_close(rate.high, expected(reference, "high"), 1e-5);
}

TEST(rates_match_clopper_and_pearson)
{
    for_each_reference("binomial", check_rate);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_and_quantiles_match_scipy),
        cmocka_unit_test(rates_match_clopper_and_pearson),
    };
    return run_stats_tests(tests);
}
