#include "stats/scores/draws.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/testing.h"
#include "stats/numeric/random.h"

static const struct one_sample LEVEL = {.min = NAN, .max = NAN, .precision = {.alpha = 0.05}};

/* The candidate's rows, each a unit of its own. */
static struct scored make_rows(enum formula_kind kind, size_t count)
{
    struct scored scored = {.kind = kind,
                            .class_count = 2,
                            .unit_count = count,
                            .rows = memory_array(count, sizeof *scored.rows),
                            .row_count = count};
    for (uint32_t i = 0; i < count; i++)
        scored.rows[i] = (struct scored_row){.weight = 1, .unit = i, .side = 1};
    return scored;
}

static struct outcome bound(struct scored scored)
{
    struct drawing drawing = drawing_make(&scored, true, 1);
    struct outcome outcome = draws_test_limits(&drawing.sides[1], &LEVEL);
    drawing_release(&drawing);
    free(scored.rows);
    return outcome;
}

/* With half a row imagined, the bounds are those of Beta(k, n - k + 1/2) and Beta(k + 1/2, n - k),
 * by scipy.stats.beta.ppf. */
TEST(recall_has_the_interval_of_a_rate)
{
    struct scored scored = make_rows(FORMULA_RECALL, 200);
    for (size_t i = 0; i < scored.row_count; i++) {
        scored.rows[i].label = POSITIVE;
        scored.rows[i].prediction = i < 160;
    }
    struct outcome outcome = bound(scored);
    assert_close(outcome.estimate, 0.8, 1e-15);
    assert_close(outcome.low, 0.7399, 0.007);
    assert_close(outcome.high, 0.8527, 0.007);
}

/* So many distinct rows are dealt into blocks. */
static struct scored make_ranked(size_t count, bool reversed)
{
    struct scored scored = make_rows(FORMULA_AUC, count);
    struct random random = {7};
    for (size_t i = 0; i < count; i++) {
        struct scored_row *row = &scored.rows[reversed ? count - 1 - i : i];
        row->label = i % 2;
        row->value = random_unit(&random);
    }
    return scored;
}

/* Without skill, the AUC's variance is Mann and Whitney's, (m + n + 1) / (12 m n). */
TEST(blocks_keep_the_noise_of_their_rows)
{
    struct outcome outcome = bound(make_ranked(20000, false));
    assert_close(outcome.high - outcome.low, 2 * 1.96 * sqrt(20001 / (12 * 1e8)), 0.1);
}

TEST(blocks_do_not_depend_on_the_order_of_the_rows)
{
    struct outcome forward = bound(make_ranked(5000, false));
    struct outcome backward = bound(make_ranked(5000, true));
    assert_close(forward.low, backward.low, 0);
    assert_close(forward.high, backward.high, 0);
}

/* Errors of 0 to 4,999, four times each. By the delta method the RMSE of a uniform error from 0 to
 * a has the standard error a / sqrt(15 n). */
TEST(equal_rows_are_dealt_apart)
{
    struct scored scored = make_rows(FORMULA_RMSE, 20000);
    for (size_t i = 0; i < scored.row_count; i++)
        scored.rows[i].value = (double)(i % 5000);
    struct outcome outcome = bound(scored);
    assert_close(outcome.high - outcome.low, 2 * 1.96 * 5000 / sqrt(15 * 20000.0), 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recall_has_the_interval_of_a_rate),
        cmocka_unit_test(blocks_keep_the_noise_of_their_rows),
        cmocka_unit_test(blocks_do_not_depend_on_the_order_of_the_rows),
        cmocka_unit_test(equal_rows_are_dealt_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
