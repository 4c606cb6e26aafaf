#include "stats/tests/ks.h"

#include "stats/testing.h"
#include "stats/tests/methods.h"

static struct outcome plain_ks(struct comparison comparison)
{
    struct outcome outcome = observe_means(&comparison);
    comparison.method = METHOD_KS;
    ks_compare(&outcome, &comparison);
    return outcome;
}

static void check_exact(json_t *reference, struct arena *arena)
{
    struct comparison comparison = reference_comparison(reference, arena);
    struct outcome outcome = plain_ks(comparison);
    assert_close(outcome.statistic[UP], expected(reference, "distance"), 1e-12);
    assert_close(outcome.p_beyond[UP], expected(reference, "up"), 1e-6);
    assert_close(outcome.p_beyond[DOWN], expected(reference, "down"), 1e-6);
    assert_close(ks_distance(&comparison.baseline, &comparison.candidate),
                 expected(reference, "two_sided"), 1e-12);
}

TEST(matches_scipy_with_and_without_a_tolerance)
{
    for_each_reference("ks", check_exact);
}

static struct sample even_sample(double count, double offset, struct arena *arena)
{
    double *values = arena_array(arena, (size_t)count, sizeof *values);
    for (size_t i = 0; i < (size_t)count; i++)
        values[i] = ((double)i + 0.5) / count + offset;
    return sample_describe(values, (size_t)count);
}

static void check_even(json_t *reference, struct arena *arena)
{
    struct outcome outcome = plain_ks(comparison_of(
        even_sample(expected(reference, "m"), 0, arena),
        even_sample(expected(reference, "n"), expected(reference, "offset"), arena), 0));
    assert_close(outcome.statistic[UP], expected(reference, "distance"), 1e-9);
    assert_close(outcome.p_beyond[UP], expected(reference, "up"), 1e-6);
}

TEST(matches_scipy_on_large_samples_and_far_in_the_tail)
{
    for_each_reference("ks_even", check_even);
}

static void check_tied(json_t *reference, struct arena *arena)
{
    assert_close(plain_ks(reference_comparison(reference, arena)).p_moved[UP],
                 expected(reference, "up"), 1e-9);
}

TEST(with_ties_it_matches_every_split_counted_one_by_one)
{
    for_each_reference("ks_tied", check_tied);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_scipy_with_and_without_a_tolerance),
        cmocka_unit_test(matches_scipy_on_large_samples_and_far_in_the_tail),
        cmocka_unit_test(with_ties_it_matches_every_split_counted_one_by_one),
    };
    return run_stats_tests(tests);
}
