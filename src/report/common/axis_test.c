#include <float.h>

#include "report/common/axis.h"
#include "report/testing.h"

TEST(light_tails_get_a_plain_axis_over_all_values)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_PASS, "eu", 0);
    add_sketch(&result, &check->baseline, 101, 10, 40);
    add_sketch(&result, &check->candidate, 101, 20, 60);
    struct axis axis;
    assert_true(axis_fit(&axis, check));
    assert_true(axis.low == 10 && axis.high == 60 && !axis.logarithmic);
    struct ticks ticks = axis_ticks(&axis, 5, NULL);
    assert_int_equal(ticks.count, 6);
    for (size_t i = 0; i < ticks.count; i++)
        assert_close(ticks.values[i], 10.0 * (double)(i + 1), 1e-12);
    ticks = axis_ticks(&(struct axis){4096, 12288, false}, 4, "B");
    assert_close(ticks.values[1], 6 * 1024, 0);
    result_release(&result);
}

TEST(a_pareto_tail_gets_a_log_axis)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_PASS, "eu", 0);
    double *values = add_sketch(&result, &check->candidate, 200, 1, 0.005);
    for (size_t i = 0; i < 200; i++)
        values[i] = 1 / values[i];
    struct axis axis;
    assert_true(axis_fit(&axis, check));
    assert_true(axis.logarithmic);
    assert_close(axis_position(&axis, sqrt(200)), 0.5, 1e-9);
    result_release(&result);
}

TEST(a_far_value_is_named_but_left_off_unless_it_is_the_question)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_FAIL, "eu", 0);
    add_sketch(&result, &check->baseline, 100, -5, 5);
    add_sketch(&result, &check->candidate, 100, -5, 5)[99] = 9000;
    check->baseline.value = check->candidate.value = 0;
    struct axis axis;
    assert_true(axis_fit(&axis, check));
    assert_true(axis.high < 20);
    assert_close(axis_histogram(&axis, &check->candidate, 30).above, 0.01, 1e-12);
    assert_contains(render(&result, "text"), ">\n");
    assert_contains(render(&result, "text"), "Off the axis: 1% of the candidate, up to 9 s.");
    check->stat.name = "p99.9";
    check->candidate.value = 8000;
    assert_true(axis_fit(&axis, check));
    assert_true(axis.high == 9000);
    result_release(&result);
}

TEST(the_gap_between_two_modes_stays_empty)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_PASS, "eu", 0);
    double *values = add_sketch(&result, &check->candidate, 200, 0, 2);
    for (size_t i = 100; i < 200; i++)
        values[i] += 8;
    check->candidate.n = 1000000;
    struct histogram histogram =
        axis_histogram(&(struct axis){0, 10, false}, &check->candidate, 10);
    assert_close(histogram.bins[0], 0.5, 0.01);
    assert_close(histogram.bins[9], 0.5, 0.01);
    for (size_t i = 1; i < 9; i++)
        assert_true(histogram.bins[i] == 0);
    result_release(&result);
}

TEST(the_picture_is_ascii_unless_the_locale_is_utf8)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_PASS, "eu", 0);
    add_sketch(&result, &check->baseline, 2, 10, 20);
    add_sketch(&result, &check->candidate, 2, 20, 30);
    result.baseline.count = 1;
    assert_contains(render_styled(&result, "text", (struct report_style){.width = 40}),
                    "  baseline   #           #\n"
                    "  candidate              #          #\n"
                    "             +-----------+----------+\n");
    assert_contains(render_styled(&result, "text", (struct report_style){.unicode = true}), "█");
    result_release(&result);
}

TEST(extreme_values_draw_no_nan)
{
    static const double ends[][2] = {{0, 0},           {7, 7},      {-DBL_MAX, DBL_MAX},
                                     {0, 5e-324},      {0, 1e-320}, {1e-300, 1e300},
                                     {1e12, 1e12 + 2}, {-9, -1},    {1, 1 + DBL_EPSILON},
                                     {1e300, DBL_MAX}};
    for (size_t i = 0; i < COUNT_OF(ends) * COUNT_OF(ends); i++) {
        struct result result = {0};
        struct check *check = add_change(&result, STATUS_FAIL, "eu", 0);
        check->baseline.sketch = ends[i / COUNT_OF(ends)];
        check->candidate.sketch = ends[i % COUNT_OF(ends)];
        check->baseline.sketch_count = check->candidate.sketch_count = 2;
        check->stat.unit = NULL;
        check->change.high = INFINITY;
        assert_null(strstr(render(&result, "text"), "nan"));
        assert_null(strstr(render(&result, "html"), "nan"));
        assert_null(strstr(render(&result, "html"), "inf%"));
        result_release(&result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_tails_get_a_plain_axis_over_all_values),
        cmocka_unit_test(a_pareto_tail_gets_a_log_axis),
        cmocka_unit_test(a_far_value_is_named_but_left_off_unless_it_is_the_question),
        cmocka_unit_test(the_gap_between_two_modes_stays_empty),
        cmocka_unit_test(the_picture_is_ascii_unless_the_locale_is_utf8),
        cmocka_unit_test(extreme_values_draw_no_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
