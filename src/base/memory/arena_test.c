#include "base/memory/arena.h"

#include <stdalign.h>

#include "base/testing.h"

TEST(arrays_are_zeroed_aligned_and_apart)
{
    enum { ARRAYS = 200, STEP = 997 };
    struct arena arena = {0};
    unsigned char *arrays[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++) {
        arena_string(&arena, "odd length");
        arrays[i] = arena_array(&arena, i * STEP + 1, 1);
        assert_int_equal((uintptr_t)arrays[i] % alignof(max_align_t), 0);
        assert_int_equal(arrays[i][0] | arrays[i][i * STEP], 0);
        memset(arrays[i], (int)i + 1, i * STEP + 1);
    }
    for (size_t i = 0; i < ARRAYS; i++)
        assert_int_equal(arrays[i][0] + arrays[i][i * STEP], 2 * (i + 1));
    arena_release(&arena);
}

TEST(copies_end_with_a_nul_at_any_length)
{
    struct arena arena = {0};
    assert_string_equal(arena_text(&arena, "abcdef", 3), "abc");
    assert_string_equal(arena_printf(&arena, "%s=%d", "n", 12), "n=12");
    assert_int_equal(strlen(arena_printf(&arena, "%200000d", 1)), 200000);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_zeroed_aligned_and_apart),
        cmocka_unit_test(copies_end_with_a_nul_at_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
