#include "base/text/number.h"

#include <gsl/gsl_rng.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "base/testing.h"

enum { ROUNDS = 100000 };

static void assert_as_strtod(const char *text)
{
    char *end;
    double expected = strtod(text, &end), actual = 0;
    assert_int_equal(number_scan(text, strlen(text), &actual), end - text);
    if (actual != expected || signbit(actual) != signbit(expected))
        fail_msg("%s is %a, not %a", text, actual, expected);
}

TEST(edges_match_strtod)
{
    static const char *const texts[] = {"0",
                                        "-0",
                                        "-0.0e5",
                                        ".5",
                                        "5.",
                                        "+1",
                                        "1e",
                                        "1e+",
                                        "1.5x",
                                        "1e22",
                                        "1e23",
                                        "1e-22",
                                        "1e-23",
                                        "9007199254740992",
                                        "9007199254740993",
                                        "9007199254740993.000",
                                        "9007199254740993.001",
                                        "4503599627370496.5",
                                        "4503599627370497.5",
                                        "9999999999999999999",
                                        "18446744073709551616",
                                        "0.00000000000000000000000",
                                        "0.000000018446744073709551616",
                                        "1e999",
                                        "-1e999",
                                        "1e-999",
                                        "4.9e-324",
                                        "1.7976931348623157e308",
                                        "1e99999999999999999999",
                                        "0e999999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_as_strtod(texts[i]);
}

TEST(random_decimals_match_strtod_bit_for_bit)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t round = 0; round < ROUNDS; round++) {
        char text[64] = "-";
        size_t length = round % 2, digits = 1 + gsl_rng_uniform_int(random, 24);
        size_t point = gsl_rng_uniform_int(random, digits + 1), zeros = round % 5 ? 0 : round % 9;
        for (size_t i = 0; i < digits; i++) {
            if (i == point)
                text[length++] = '.';
            text[length++] = (char)('0' + (i < zeros ? 0 : gsl_rng_uniform_int(random, 10)));
        }
        if (round % 3 == 0)
            snprintf(text + length, sizeof text - length, "e%d",
                     (int)gsl_rng_uniform_int(random, 80) - 40);
        assert_as_strtod(text);
    }
    gsl_rng_free(random);
}

TEST(exact_text_reads_back)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t round = 0; round < ROUNDS / 10; round++) {
        double value = exp(60 * gsl_rng_uniform(random) - 30), back = 0;
        struct number_text number = number_exact(value);
        number_scan(number.text, strlen(number.text), &back);
        assert_true(back == value);
    }
    gsl_rng_free(random);
    assert_string_equal(number_exact(0.1).text, "0.1");
}

TEST(only_decimals_within_the_length_are_read)
{
    static const char *const texts[] = {"", "-", ".", "e5", " 1", "nan", "inf"};
    double value;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(number_scan(texts[i], strlen(texts[i]), &value), 0);
    assert_int_equal(number_scan("0x10", 4, &value), 1);
    assert_int_equal(number_scan("12345", 2, &value), 2);
    assert_true(value == 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_match_strtod),
        cmocka_unit_test(random_decimals_match_strtod_bit_for_bit),
        cmocka_unit_test(exact_text_reads_back),
        cmocka_unit_test(only_decimals_within_the_length_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
