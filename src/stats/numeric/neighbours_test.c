#include "stats/numeric/neighbours.h"

#include "stats/testing.h"

/* By hand: about their mean of 3.5 the ranks have squares of 42 and lagged products of 20.75. */
TEST(the_correlation_is_that_of_ranks_with_its_bias_added_back)
{
    double values[] = {2, 1, 3, 7, 6, 800, 5, 4}, sorted[] = {1, 2, 3, 4, 5, 6, 7, 800};
    struct sample all = sample_describe(sorted, COUNT_OF(sorted));
    assert_close(neighbours_measure(values, 8, &all).correlation, 20.75 / 42 + 1.0 / 8, 1e-12);
}

TEST(nearly_sorted_values_say_nothing)
{
    double values[] = {1, 2, 3, 5, 4, 6, 7, 8}, sorted[] = {1, 2, 3, 4, 5, 6, 7, 8};
    struct sample all = sample_describe(sorted, COUNT_OF(sorted));
    struct likeness likeness = neighbours_measure(values, 8, &all);
    assert_true(isnan(neighbours_evidence(likeness, (struct likeness){0.9, 8})));
}

TEST(the_sides_are_pooled_unless_only_the_candidate_is_alike)
{
    struct likeness none = {0, 200}, some = {0.2, 200}, much = {0.6, 200};
    assert_close(neighbours_evidence(some, some), 4, 1e-12);
    assert_close(neighbours_evidence(much, none), 6, 1e-12);
    assert_close(neighbours_evidence(some, much), 8, 1e-12);
    assert_close(neighbours_evidence(none, much), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_correlation_is_that_of_ranks_with_its_bias_added_back),
        cmocka_unit_test(nearly_sorted_values_say_nothing),
        cmocka_unit_test(the_sides_are_pooled_unless_only_the_candidate_is_alike),
    };
    return run_stats_tests(tests);
}
