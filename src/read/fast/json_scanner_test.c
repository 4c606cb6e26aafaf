#include "read/fast/json_scanner.h"

#include <gsl/gsl_rng.h>

#include "base/testing.h"
#include "formats/testing.h"

#define PICK(random, choices) ((choices)[gsl_rng_uniform_int((random), COUNT_OF(choices))])

static void add_value(struct buffer *out, gsl_rng *random, size_t depth)
{
    static const char *const scalars[] = {"0",
                                          "-0",
                                          "12",
                                          "-1.50",
                                          "1e3",
                                          "2.5E-3",
                                          "1e999",
                                          "9007199254740993",
                                          "18446744073709551615",
                                          "true",
                                          "false",
                                          "null",
                                          "NaN",
                                          "-Infinity",
                                          "\"\"",
                                          "\"plain text, longer than a word\"",
                                          "\"a\\n\\\"\\u00e9\"",
                                          "\"\\ud83d\\ude00\"",
                                          "\"\\ud83d\"",
                                          "\"\\u0000\"",
                                          "\"\xc3\xa9\""};
    static const char *const keys[] = {"a",           "b",       "",        "a.b", "eight_ch",
                                       "eight_chars", "seven_c", "\\u0061", "c",   "d"};
    static const char *const gaps[] = {"", "", " ", "\t"};
    size_t kind = depth ? gsl_rng_uniform_int(random, depth < 3 ? 6 : 1) : 5;
    if (kind < 4) {
        buffer_add_string(out, PICK(random, scalars));
        return;
    }
    buffer_add_string(out, kind == 4 ? "[" : "{");
    for (size_t left = gsl_rng_uniform_int(random, 4); left; left--) {
        if (kind == 5)
            buffer_printf(out, "\"%s\":", PICK(random, keys));
        buffer_add_string(out, PICK(random, gaps));
        add_value(out, random, depth + 1);
        buffer_printf(out, "%s%s", PICK(random, gaps), left > 1 ? "," : "");
    }
    buffer_add_string(out, kind == 4 ? "]" : "}");
}

TEST(the_scanner_accepts_refuses_and_reads_what_jansson_does)
{
    static const char damage[] = "\"\\{}[],:.-0e \x01ux";
    enum { ROUNDS = 3000, LINES = 4 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    size_t whole = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        struct buffer file = {0};
        for (size_t line = 0; line < LINES; line++) {
            add_value(&file, random, 0);
            buffer_add_string(&file, "\n");
        }
        if (round % 2)
            file.bytes[gsl_rng_uniform_int(random, file.length)] = PICK(random, damage);
        struct agreement agreement = scanner_agrees(span_of(file.bytes));
        if (!agreement.holds)
            fail_msg("they differ on: %s", file.bytes);
        whole += agreement.accepted == LINES;
        buffer_release(&file);
    }
    assert_in_range(whole, ROUNDS / 10, ROUNDS - ROUNDS / 10);
    gsl_rng_free(random);
}

TEST(an_ordinary_record_does_not_need_jansson)
{
    static const char record[] = "{\"a\": {\"x\": [1, {\"y\": \"\\n\"}], \"z\": -2.5}, \"c\": NaN}";
    struct test_input input;
    test_input_start(&input, span_of(record));
    struct json_scanner *scanner = json_scanner_create(input.builder, NULL);
    assert_int_equal(json_scanner_read(scanner, window_peek(&input.window, 1)), strlen(record));
    assert_true(builder_find(input.builder, "a.z")->cell.number == -2.5);
    json_scanner_free(scanner);
    test_input_release(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scanner_accepts_refuses_and_reads_what_jansson_does),
        cmocka_unit_test(an_ordinary_record_does_not_need_jansson),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
