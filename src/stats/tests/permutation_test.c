#include "stats/tests/permutation.h"

#include "stats/testing.h"

static void assert_near(struct comparison comparison, json_t *reference)
{
    struct outcome scale = outcome_blank();
    struct permutation permutation = {.outcome = &scale,
                                      .baseline = &comparison.baseline,
                                      .candidate = &comparison.candidate,
                                      .pairs = comparison.pairs};
    double p = permutation_test_claim(&permutation, (struct claim){0, UP}).p;
    permutation_release(&permutation);
    assert_true(expected(reference, "up") < 0.1);
    assert_close(p, expected(reference, "up"), 0.25);
}

static void check_sides(json_t *reference, struct arena *arena)
{
    assert_near(reference_comparison(reference, arena), reference);
}

static void check_pairs(json_t *reference, struct arena *arena)
{
    assert_near(reference_pairs(reference, arena), reference);
}

TEST(the_saddlepoint_is_near_what_shuffling_gives)
{
    for_each_reference("permutation", check_sides);
    for_each_reference("signs", check_pairs);
}

TEST(sides_that_do_not_overlap_are_one_split_of_all)
{
    struct sample low = sample_of((double[]){1, 2, 3, 4, 5}, 5);
    struct sample high = sample_of((double[]){11, 12, 13, 14, 150}, 5);
    struct outcome scale = outcome_blank();
    struct permutation permutation = {.outcome = &scale, .baseline = &high, .candidate = &low};
    double p = permutation_test_claim(&permutation, (struct claim){0, DOWN}).p;
    permutation_release(&permutation);
    assert_true(p >= 1.0 / 252 && p < 4.0 / 252);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_saddlepoint_is_near_what_shuffling_gives),
        cmocka_unit_test(sides_that_do_not_overlap_are_one_split_of_all),
    };
    return run_stats_tests(tests);
}
