#include "base/memory/dictionary.h"

#include "base/testing.h"

TEST(codes_follow_first_sight_and_survive_growth)
{
    enum { KEYS = 50000 };
    struct dictionary dictionary = {0};
    for (int round = 0; round < 2; round++)
        for (uint32_t key = 0; key < KEYS; key++)
            assert_int_equal(dictionary_add(&dictionary, &key, sizeof key), key);
    assert_int_equal(dictionary.count, KEYS);
    for (uint32_t key = 0; key < 2 * KEYS; key++)
        assert_int_equal(dictionary_find(&dictionary, &key, sizeof key),
                         key < KEYS ? key : NO_CODE);
    dictionary_release(&dictionary);
}

TEST(prefixes_nuls_and_the_empty_string_are_distinct)
{
    struct dictionary dictionary = {0};
    assert_int_equal(dictionary_find(&dictionary, "", 0), NO_CODE);
    for (size_t length = 0; length <= 3; length++)
        assert_int_equal(dictionary_add(&dictionary, "a\0b", length), length);
    assert_string_equal(dictionary.entries[1].text, "a");
    dictionary_release(&dictionary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_follow_first_sight_and_survive_growth),
        cmocka_unit_test(prefixes_nuls_and_the_empty_string_are_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
