#include "stats/tests/methods.h"

#include "stats/testing.h"

static struct outcome compare(const struct comparison *comparison)
{
    struct outcome outcome = observe_means(comparison);
    student_compare(&outcome, comparison);
    return outcome;
}

static void check_welch(json_t *reference, struct arena *arena)
{
    struct comparison comparison = reference_comparison(reference, arena);
    struct outcome outcome = compare(&comparison);
    assert_close(outcome.statistic[UP], expected(reference, "t"), 1e-9);
    assert_close(outcome.p_beyond[UP], expected(reference, "up"), 1e-6);
    assert_close(outcome.p_beyond[DOWN], expected(reference, "down"), 1e-6);
    assert_close(outcome.low, expected(reference, "low"), 1e-6);
    assert_close(outcome.high, expected(reference, "high"), 1e-6);
    comparison.fail = (struct tolerance){NAN, 3};
    assert_close(compare(&comparison).p_beyond[UP], expected(reference, "shifted"), 1e-6);
}

TEST(welch_matches_scipy_with_and_without_a_tolerance)
{
    for_each_reference("welch", check_welch);
}

static void check_logarithms(json_t *reference, struct arena *arena)
{
    struct comparison comparison = reference_comparison(reference, arena);
    comparison.fail.relative = 0.05;
    struct outcome outcome = observe_means(&comparison);
    logarithms_compare(&outcome, &comparison);
    assert_close(outcome.p_beyond[UP], expected(reference, "up"), 1e-6);
    assert_close(outcome.low, expected(reference, "low"), 1e-6);
    assert_close(outcome.high, expected(reference, "high"), 1e-6);
}

TEST(logarithms_match_scipy)
{
    for_each_reference("logarithms", check_logarithms);
}

static void check_paired(json_t *reference, struct arena *arena)
{
    struct comparison comparison = reference_pairs(reference, arena);
    comparison.fail.relative = expected(reference, "tolerance");
    struct outcome outcome = compare(&comparison);
    assert_close(outcome.statistic[UP], expected(reference, "t"), 1e-9);
    assert_close(outcome.p_beyond[UP], expected(reference, "up"), 1e-6);
}

TEST(pairs_match_scipy)
{
    for_each_reference("paired", check_paired);
}

TEST(two_constant_sides_are_as_likely_as_a_run_of_coin_tosses)
{
    struct comparison comparison = comparison_of(sample_of((double[]){1, 1, 1}, 3),
                                                 sample_of((double[]){2, 2, 2, 2}, 4), 0.05);
    struct outcome outcome = compare(&comparison);
    assert_close(outcome.p_beyond[UP], 1.0 / 128, 0);
    assert_true(outcome.p_beyond[DOWN] == 1 && outcome.low == 1 && outcome.high == 1);
    comparison.fail.relative = 1;
    assert_close(compare(&comparison).p_beyond[UP], 1, 0);
}

TEST(four_changed_pairs_prove_no_more_than_four_coin_tosses)
{
    struct arena arena = {0};
    struct pair pairs[40];
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = (struct pair){(double)i, (double)i + (i < 4)};
    struct comparison comparison = paired_comparison(pairs, COUNT_OF(pairs), &arena);
    assert_close(compare(&comparison).p_moved[UP], 1.0 / 16, 0);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(welch_matches_scipy_with_and_without_a_tolerance),
        cmocka_unit_test(logarithms_match_scipy),
        cmocka_unit_test(pairs_match_scipy),
        cmocka_unit_test(two_constant_sides_are_as_likely_as_a_run_of_coin_tosses),
        cmocka_unit_test(four_changed_pairs_prove_no_more_than_four_coin_tosses),
    };
    return run_stats_tests(tests);
}
