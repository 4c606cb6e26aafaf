#include "base/memory/buffer.h"

#include "base/testing.h"

TEST(a_zeroed_or_released_buffer_is_the_empty_string)
{
    struct buffer buffer = {0};
    buffer_truncate(&buffer, 0);
    assert_string_equal(buffer_string(&buffer), "");
    buffer_add_string(&buffer, "text");
    buffer_release(&buffer);
    assert_string_equal(buffer_string(&buffer), "");
}

TEST(additions_and_truncation_keep_the_nul)
{
    struct buffer buffer = {0};
    buffer_add(&buffer, "abcdef", 2);
    buffer_add_repeated(&buffer, '-', 3);
    buffer_printf(&buffer, "%d", 42);
    assert_string_equal(buffer_string(&buffer), "ab---42");
    buffer_truncate(&buffer, 3);
    assert_string_equal(buffer_string(&buffer), "ab-");
    buffer_release(&buffer);
}

TEST(printing_loses_nothing_at_any_boundary_of_growth)
{
    for (int width = 1; width < 1100; width++) {
        struct buffer buffer = {0};
        buffer_add_string(&buffer, "<");
        buffer_printf(&buffer, "%*s", width, ">");
        assert_int_equal(buffer.length, width + 1);
        assert_string_equal(buffer.bytes + width, ">");
        buffer_release(&buffer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zeroed_or_released_buffer_is_the_empty_string),
        cmocka_unit_test(additions_and_truncation_keep_the_nul),
        cmocka_unit_test(printing_loses_nothing_at_any_boundary_of_growth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
