#include "stats/tests/methods.h"

#include "stats/testing.h"

static struct sample ones(double hits, double count, struct arena *arena)
{
    double *values = arena_array(arena, (size_t)count, sizeof *values);
    for (size_t i = 0; i < (size_t)hits; i++)
        values[i] = 1;
    return sample_of(values, (size_t)count);
}

static struct outcome compare(struct comparison comparison)
{
    struct outcome outcome = observe_means(&comparison);
    rate_compare(&outcome, &comparison);
    return outcome;
}

static void assert_fall_matches(struct outcome outcome, json_t *reference)
{
    assert_close(outcome.statistic[DOWN], expected(reference, "z"), 1e-5);
    assert_close(outcome.p_beyond[DOWN], expected(reference, "down"), 1e-4);
    assert_close(outcome.p_moved[DOWN], expected(reference, "moved"), 1e-5);
}

static void check_independent(json_t *reference, struct arena *arena)
{
    assert_fall_matches(compare(comparison_of(
                            ones(expected(reference, "x"), expected(reference, "m"), arena),
                            ones(expected(reference, "y"), expected(reference, "n"), arena), 0.05)),
                        reference);
}

TEST(independent_rates_match_a_numerical_fit_and_every_table_counted)
{
    for_each_reference("rate", check_independent);
}

static void check_paired(json_t *reference, struct arena *arena)
{
    size_t count = (size_t)expected(reference, "n"), lost = (size_t)expected(reference, "lost");
    size_t changed = lost + (size_t)expected(reference, "gained");
    struct pair *pairs = arena_array(arena, count, sizeof *pairs);
    for (size_t i = 0; i < count; i++)
        pairs[i] = (struct pair){i < lost || i >= changed, i >= lost};
    struct comparison comparison = paired_comparison(pairs, count, arena);
    comparison.fail = (struct tolerance){NAN, 0.02};
    assert_fall_matches(compare(comparison), reference);
}

TEST(paired_rates_match_the_same)
{
    for_each_reference("paired_rate", check_paired);
}

/* By the rule of three, a rate that never showed in 20 tries may well be 10%. */
TEST(all_or_nothing_still_has_an_interval)
{
    struct arena arena = {0};
    for (int hits = 0; hits <= 20; hits += 20) {
        struct outcome outcome =
            compare(comparison_of(ones(hits, 20, &arena), ones(hits, 20, &arena), 0.05));
        assert_true(outcome.low < -0.1 && outcome.low > -0.3);
        assert_true(outcome.high > 0.1 && outcome.high < 0.3);
    }
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_rates_match_a_numerical_fit_and_every_table_counted),
        cmocka_unit_test(paired_rates_match_the_same),
        cmocka_unit_test(all_or_nothing_still_has_an_interval),
    };
    return run_stats_tests(tests);
}
