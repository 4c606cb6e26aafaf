#include "base/json/writer.h"

#include "base/testing.h"
#include "read/json/json.h"
#include "stats/numeric/random.h"

static void assert_rewritten(const char *text, struct json_filter filter, const char *expected)
{
    struct error error;
    struct buffer out = {0};
    json_t *value = json_parse(span_of(text), (struct place){0}, &error);
    assert_non_null(value);
    json_put_value(&(struct json_writer){.out = &out, .compact = true, .filter = filter}, NULL,
                   value);
    assert_string_equal(buffer_string(&out), expected);
    json_decref(value);
    buffer_release(&out);
}

TEST(a_parsed_value_keeps_its_numbers_and_its_letters)
{
    assert_rewritten("[0.1, -0.0, 9007199254740993, 1e999, -Infinity, NaN, {}, [true]]",
                     (struct json_filter){0},
                     "[0.1,0,9007199254740993,1e999,-Infinity,null,{},[true]]");
    assert_rewritten("{\"a\": \"\\u00e9\\u0000\\t\\n\\u2028##[\"}", (struct json_filter){0},
                     "{\"a\":\"\xc3\xa9\\u0000\\u0009\\n\\u2028##[\"}");
}

static void add_key_or_initial(void *context, struct buffer *out, struct span text, const char *key)
{
    (void)context;
    buffer_add(out, key ? key : text.text, key ? strlen(key) : 1);
}

TEST(a_filter_sees_unfiltered_keys_and_those_it_makes_alike_are_numbered)
{
    assert_rewritten("{\"ab\": \"x\", \"ac\": [\"yz\"]}",
                     (struct json_filter){add_key_or_initial, NULL},
                     "{\"a\":\"ab\",\"a 2\":[\"y\"]}");
}

TEST(a_report_escapes_strings_as_jansson_does)
{
    static const char *const pieces[] = {"a",
                                         "/",
                                         "\"",
                                         "\\",
                                         "\b",
                                         "\f",
                                         "\n",
                                         "\r",
                                         "\t",
                                         "\033",
                                         "\177",
                                         "\xc3\xa9",
                                         "\xef\xbf\xbf",
                                         "\xf0\x9f\x8e\xb2",
                                         "\xf4\x8f\xbf\xbf"};
    struct random random = random_stream(1, 0);
    for (int trial = 0; trial < 200; trial++) {
        struct buffer text = {0}, out = {0};
        for (uint32_t left = random_below(&random, 8); left; left--)
            buffer_add_string(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        json_put_string(&(struct json_writer){.out = &out}, NULL, buffer_string(&text));
        char expected[128] = "";
        json_t *string = json_string(buffer_string(&text));
        json_dumpb(string, expected, sizeof expected - 1, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        assert_string_equal(out.bytes, expected);
        json_decref(string);
        buffer_release(&text);
        buffer_release(&out);
    }
}

TEST(a_report_spells_out_invalid_bytes_and_starts_no_ci_command)
{
    struct buffer out = {0};
    json_put_string(&(struct json_writer){.out = &out}, NULL, "\xff###[a]#[");
    assert_string_equal(out.bytes, "\"\\\\xff###\\u005Ba]#[\"");
    buffer_release(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parsed_value_keeps_its_numbers_and_its_letters),
        cmocka_unit_test(a_filter_sees_unfiltered_keys_and_those_it_makes_alike_are_numbered),
        cmocka_unit_test(a_report_escapes_strings_as_jansson_does),
        cmocka_unit_test(a_report_spells_out_invalid_bytes_and_starts_no_ci_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
