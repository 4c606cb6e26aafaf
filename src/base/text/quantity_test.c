#include "base/text/quantity.h"

#include "base/testing.h"

TEST(a_value_takes_the_unit_that_reads_best)
{
    assert_string_equal(quantity_value(0.0412, "s").text, "41.2 ms");
    assert_string_equal(quantity_value(2048, "B").text, "2 KiB");
    assert_string_equal(quantity_value(1234567, "ops/s").text, "1.235M ops/s");
    assert_string_equal(quantity_value(2.5e9, "items/s").text, "2.5G items/s");
    assert_string_equal(quantity_value(1234567, "allocs/op").text, "1234567 allocs/op");
    assert_string_equal(quantity_value(0.95, UNIT_RATE).text, "95%");
    assert_string_equal(quantity_value(3.14159, NULL).text, "3.142");
}

TEST(a_change_has_a_sign_unless_it_is_zero)
{
    assert_string_equal(quantity_change(0.308, true, "ms").text, "+30.8%");
    assert_string_equal(quantity_change(-1.5, false, "ms").text, "-1.5 ms");
    assert_string_equal(quantity_change(-0.02, false, UNIT_RATE).text, "-2pp");
    assert_string_equal(quantity_change(-0.0, true, NULL).text, "0%");
    assert_string_equal(quantity_change(2e-5, true, NULL).text, "+0.002%");
}

TEST(what_is_no_finite_number_never_reads_as_one)
{
    assert_string_equal(quantity_value(NAN, "ms").text, "-");
    assert_string_equal(quantity_change(-INFINITY, true, NULL).text, "-inf");
    assert_string_equal(quantity_p(0).text, "<1e-300");
    assert_string_equal(quantity_p(0.03456).text, "0.035");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_takes_the_unit_that_reads_best),
        cmocka_unit_test(a_change_has_a_sign_unless_it_is_zero),
        cmocka_unit_test(what_is_no_finite_number_never_reads_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
