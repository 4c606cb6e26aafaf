#include "read/stream/text_window.h"

#include "base/testing.h"
#include "read/stream/limits.h"

#define BYTES(literal) ((struct span){(literal), sizeof(literal) - 1})

static void assert_decodes(struct span bytes, const char *expected)
{
    struct text_window window;
    window_start(&window, stream_of(bytes, "x"), "x");
    assert_string_equal(window_peek(&window, SIZE_MAX).text, expected);
    assert_false(window.failed);
    window_close(&window);
}

TEST(every_encoding_becomes_utf8)
{
    assert_decodes(BYTES("\xef\xbb\xbfx\n\xef\xbb\xbfy"), "x\ny");
    assert_decodes(BYTES("\xff\xfex\0\xe9\0\x3d\xd8\x00\xde"), "x\xc3\xa9\xf0\x9f\x98\x80");
    assert_decodes(BYTES("\xfe\xff\0x\xd8\x3d\0y"), "x\xef\xbf\xbdy");
    assert_decodes(BYTES("x\0\n\0"), "x\n");
    assert_decodes(BYTES("\xff\xfe\0\0x\0\0\0"), "x");
    assert_decodes(BYTES("\x80 \xe9"), "\xe2\x82\xac \xc3\xa9");
    assert_decodes(BYTES("\xc3\xa9 \xe9 \x81\x8d"), "\xc3\xa9 \xc3\xa9 \xc2\x81\xc2\x8d");
    assert_decodes(BYTES("\0\0\0x\0\0\0y\0\x01\xf6\0"), "xy\xf0\x9f\x98\x80");
    assert_decodes(BYTES("\xff\xfex\0y"), "x\xef\xbf\xbd");
    assert_decodes(BYTES("x\ry\r"), "x\ny\n");
}

TEST(a_character_may_straddle_two_blocks)
{
    for (size_t short_by = 1; short_by <= LONGEST_CHARACTER; short_by++) {
        struct buffer text = {0};
        buffer_add_repeated(&text, 'x', STREAM_BLOCK - short_by);
        buffer_add_string(&text, "\xf0\x9f\x98\x80y");
        assert_decodes(span_of(text.bytes), text.bytes);
        buffer_release(&text);
    }
}

TEST(a_surrogate_pair_may_straddle_two_blocks)
{
    struct buffer wide = {0}, expected = {0};
    while (wide.length < STREAM_BLOCK - 2) {
        buffer_add(&wide, "x\0", 2);
        buffer_add_string(&expected, "x");
    }
    buffer_add(&wide, "\x3d\xd8\x00\xde", 4);
    buffer_add_string(&expected, "\xf0\x9f\x98\x80");
    assert_decodes((struct span){wide.bytes, wide.length}, expected.bytes);
    buffer_release(&wide);
    buffer_release(&expected);
}

TEST(a_window_stops_widening_at_its_limit)
{
    struct buffer text = {0};
    struct text_window window;
    buffer_add_repeated(&text, 'x', (size_t)3 * MEBIBYTE);
    window_start(&window, stream_of(span_of(text.bytes), "x"), "x");
    while (window_widen(&window, MEBIBYTE, "line"))
        continue;
    assert_contains(window.error.message, "x:1: this line is longer than the limit of 1 MiB");
    assert_true(window.unread.length <= MEBIBYTE + STREAM_BLOCK);
    window_close(&window);
    buffer_release(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_becomes_utf8),
        cmocka_unit_test(a_character_may_straddle_two_blocks),
        cmocka_unit_test(a_surrogate_pair_may_straddle_two_blocks),
        cmocka_unit_test(a_window_stops_widening_at_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
