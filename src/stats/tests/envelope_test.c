#include "stats/tests/envelope.h"

#include "stats/testing.h"

/* Of 60 values a side, the top 10% is 12. If all are the candidate's, the chance is a product. */
TEST(counts_the_tail_against_the_moved_baseline)
{
    struct arena arena = {0};
    struct sample baseline = draw_sample(normal_quantile, 60, 1, NULL, &arena);
    double values[60], chance = 1;
    for (size_t i = 0; i < 60; i++)
        values[i] = baseline.values[i] * (i < 48 ? 1 : 2);
    for (int i = 0; i < 12; i++)
        chance *= (60.0 - i) / (120 - i);
    struct comparison comparison = comparison_of(baseline, sample_of(values, 60), 0.05);
    struct outcome outcome = outcome_blank();
    outcome_set_values(&outcome, &comparison, (struct pair){100, 100});
    struct envelope envelope = envelope_test(&comparison, &outcome, 0.005);
    assert_true(envelope.direction == UP && envelope.count == 12 && envelope.candidate == 12);
    assert_close(envelope.p, chance, 1e-9);
    outcome.fail = 1.5;
    assert_true(envelope_test(&comparison, &outcome, 0.005).p > 0.5);
    assert_true(isnan(envelope_test(&comparison, &outcome, 1e-6).p));
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_the_tail_against_the_moved_baseline),
    };
    return run_stats_tests(tests);
}
