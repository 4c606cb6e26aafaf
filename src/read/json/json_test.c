#include <gsl/gsl_rng.h>

#include "base/memory/memory.h"
#include "base/testing.h"
#include "read/json/testing.h"

#define PICK(random, choices) ((choices)[gsl_rng_uniform_int((random), COUNT_OF(choices))])

static const char *const scalars[] = {
    "0 -0 -0.0 12 -1.50 1e3 2.5E-3 1e999 -1e+999 1e-999 9007199254740993 9223372036854775807",
    "9223372036854775808 -9223372036854775808 -9223372036854775809 123456789012345678901234",
    "true false null NaN -NaN Infinity -Infinity \"\" \"text_that_is_longer_than_a_word\"",
    "\"a\\n\\\"\\/\\\\\\b\\f\\r\\t\\u00e9\" \"\\ud83d\\ude00\" \"\\ud83d\" \"\\uDE00\\ud83dx\"",
    "\"\\ud800\\ud800\\udc00\" \"\\u0000\" \"\\u0000#12\" \"\xc3\xa9\xf0\x9f\x98\x80\""};

static void add_scalar(struct buffer *out, gsl_rng *random)
{
    const char *list = PICK(random, scalars);
    const char *at = list + gsl_rng_uniform_int(random, strlen(list));
    while (at > list && at[-1] != ' ')
        at--;
    buffer_add(out, at, strcspn(at, " "));
}

/* Some arrays and objects are long enough to have an index. */
static void add_value(struct buffer *out, gsl_rng *random, size_t depth)
{
    static const char *const gaps[] = {"", "", "", " ", "\t", "\r\n"};
    static const char *const stems[] = {"", "a", "\\u0061", "a.b", "eight_chars", "\\ud800"};
    static const size_t counts[] = {0, 1, 1, 2, 2, 3, 3, 8, 9, 16, 17, 24, 25};
    size_t kind = depth ? gsl_rng_uniform_int(random, depth < 3 ? 12 : 1) + 1
                        : gsl_rng_uniform_int(random, 2) + 11;
    if (kind < 11) {
        add_scalar(out, random);
        return;
    }
    buffer_add_string(out, kind == 11 ? "[" : "{");
    for (size_t left = PICK(random, counts); left; left--) {
        if (kind == 12)
            buffer_printf(out, "%s\"%s%lu\":", PICK(random, gaps), PICK(random, stems),
                          gsl_rng_uniform_int(random, 200));
        buffer_add_string(out, PICK(random, gaps));
        add_value(out, random, depth + 1);
        buffer_printf(out, "%s%s", PICK(random, gaps), left > 1 ? "," : "");
    }
    buffer_add_string(out, kind == 11 ? "]" : "}");
}

/* The text is copied without its NUL, so that a sanitizer sees any read past its end. */
static bool check_agrees(struct span text)
{
    char *exact = memcpy(memory_array(text.length, 1), text.text, text.length);
    bool accepted;
    if (!reader_agrees((struct span){exact, text.length}, &accepted))
        fail_msg("they differ on: %.*s", (int)text.length, text.text);
    free(exact);
    return accepted;
}

TEST(random_documents_whole_damaged_and_cut_short_are_read_as_jansson_reads_them)
{
    static const char damage[] = "\"\\{}[],:.-0e \x01uxN\xc3\xed\n";
    enum { ROUNDS = 6000 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    size_t accepted = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        struct buffer text = {0};
        add_value(&text, random, 0);
        if (round % 3 == 1)
            text.bytes[gsl_rng_uniform_int(random, text.length)] = PICK(random, damage);
        if (round % 3 == 2)
            buffer_truncate(&text, gsl_rng_uniform_int(random, text.length));
        accepted += check_agrees(span_of_buffer(&text));
        buffer_release(&text);
    }
    assert_in_range(accepted, ROUNDS / 4, ROUNDS / 2);
    gsl_rng_free(random);
}

TEST(what_the_standard_forbids_is_refused_in_the_words_of_jansson)
{
    static const char *const texts[] = {"",
                                        "01",
                                        "1.",
                                        "+1",
                                        "1 2",
                                        "[1,]",
                                        "{\"a\":1,}",
                                        "{1e999:1}",
                                        "[NaNx]",
                                        "{} {}",
                                        "{\"\\u0000\":1}",
                                        "\"\xed\xa0\x80\"",
                                        "\"\xc0\x80\"",
                                        "\"\xf4\x90\x80\x80\"",
                                        "{\"a\":1,\"b\":2,\"\\u0062\":[}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(check_agrees(span_of(texts[i])));
}

TEST(lengths_and_depths_on_both_sides_of_each_bound_are_read_as_jansson_reads_them)
{
    for (size_t size = 1; size < 320; size++) {
        struct buffer flat = {0}, deep = {0};
        buffer_add_string(&flat, "{\"");
        buffer_add_repeated(&flat, 'k', size);
        buffer_add_string(&flat, "\":[");
        buffer_add_repeated(&flat, '9', size);
        buffer_add_string(&flat, ".5,1]}");
        assert_true(check_agrees(span_of_buffer(&flat)));
        buffer_add_repeated(&deep, '[', size);
        buffer_add_repeated(&deep, ']', size);
        assert_int_equal(check_agrees(span_of_buffer(&deep)), size <= 100);
        buffer_release(&flat);
        buffer_release(&deep);
    }
}

TEST(a_changed_copy_keeps_the_order_of_its_keys_and_puts_new_ones_last)
{
    struct error error;
    struct json *object =
        json_read(span_of("{\"a\": 1, \"b\": [2], \"c\": 3}"), (struct place){0}, &error);
    const struct json *items[] = {json_at(object, "b.0"), NULL};
    struct json *array = json_of_items(items, COUNT_OF(items));
    struct json_pair changes[] = {{"d", array}, {"a", json_member(object, "c")}, {"b", NULL}};
    struct json *changed = json_changed(object, changes, COUNT_OF(changes));
    char *text = json_written(changed, JSON_COMPACT);
    assert_string_equal(text, "{\"a\":3,\"c\":3,\"d\":[2,null]}");
    free(text);
    free(changed);
    free(array);
    free(object);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            random_documents_whole_damaged_and_cut_short_are_read_as_jansson_reads_them),
        cmocka_unit_test(what_the_standard_forbids_is_refused_in_the_words_of_jansson),
        cmocka_unit_test(
            lengths_and_depths_on_both_sides_of_each_bound_are_read_as_jansson_reads_them),
        cmocka_unit_test(a_changed_copy_keeps_the_order_of_its_keys_and_puts_new_ones_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
