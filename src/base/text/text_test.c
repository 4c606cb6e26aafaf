#include "base/text/text.h"

#include "base/testing.h"
#include "base/text/escape.h"

static void assert_visible(const char *text, const char *expected)
{
    struct buffer out = {0};
    text_add_visible(&out, text);
    assert_string_equal(buffer_string(&out), expected);
    buffer_release(&out);
}

TEST(controls_are_spelt_out_and_letters_kept)
{
    assert_visible("a\nb\033[2J\177", "a\\nb\\x1b[2J\\x7f");
    assert_visible("\xc2\x9b \xe2\x80\x8f", "\\u009b \\u200f");
    assert_visible("Z\xc3\xbcrich \xf0\x9f\x8e\xb2", "Z\xc3\xbcrich \xf0\x9f\x8e\xb2");
}

TEST(overlong_surrogate_too_large_and_cut_sequences_are_invalid)
{
    assert_visible("\xc0\xaf", "\\xc0\\xaf");
    assert_visible("\xed\xa0\x80", "\\xed\\xa0\\x80");
    assert_visible("\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80");
    assert_visible("\xe2\x82", "\\xe2\\x82");
}

TEST(shortening_counts_characters_and_splits_none)
{
    static const char five[] = "\xc3\xa9\xc3\xa9xyz";
    struct buffer whole = {0}, cut = {0};
    text_add_shortened(&whole, five, strlen(five), 5);
    assert_string_equal(buffer_string(&whole), five);
    text_add_shortened(&cut, five, strlen(five), 4);
    assert_string_equal(buffer_string(&cut), "\xc3\xa9...");
    assert_int_equal(text_width(five), 5);
    buffer_release(&whole);
    buffer_release(&cut);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_are_spelt_out_and_letters_kept),
        cmocka_unit_test(overlong_surrogate_too_large_and_cut_sequences_are_invalid),
        cmocka_unit_test(shortening_counts_characters_and_splits_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
