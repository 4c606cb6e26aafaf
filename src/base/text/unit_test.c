#include "base/text/unit.h"

#include "base/testing.h"

TEST(units_convert_within_a_dimension_only)
{
    double factor = 0;
    assert_true(unit_factor("seconds", "ms", &factor));
    assert_close(factor, 1000, 0);
    assert_true(unit_factor("MiB", "kB", &factor));
    assert_close(factor, 1048.576, 1e-15);
    assert_true(unit_factor("widgets", "widgets", &factor));
    assert_close(factor, 1, 0);
    assert_false(unit_factor("ms", "B", &factor));
    assert_false(unit_factor("widgets", "ms", &factor));
}

TEST(the_fitting_unit_is_the_largest_that_the_value_reaches)
{
    const struct unit *milliseconds = unit_find("ms and more", 2);
    assert_string_equal(unit_fitting(milliseconds, 999)->name, "ms");
    assert_string_equal(unit_fitting(milliseconds, -1000)->name, "s");
    assert_string_equal(unit_fitting(milliseconds, 1e-9)->name, "ns");
    assert_string_equal(unit_fitting(milliseconds, 0)->name, "ms");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_convert_within_a_dimension_only),
        cmocka_unit_test(the_fitting_unit_is_the_largest_that_the_value_reaches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
