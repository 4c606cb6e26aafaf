#include "base/error.h"

#include "base/testing.h"

TEST(a_place_shows_only_what_is_known)
{
    static const struct {
        struct place place;
        const char *message;
    } cases[] = {
        {{"a.csv", 3, 7}, "a.csv:3:7: bad"},
        {{"a.csv", 3, 0}, "a.csv:3: bad"},
        {{"a.csv", 0, 7}, "a.csv: bad"},
        {{NULL, 3, 7}, "bad"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_false(error_at(&error, cases[i].place, "bad"));
        assert_string_equal(error.message, cases[i].message);
    }
}

TEST(a_long_message_is_cut_to_fit)
{
    struct error error;
    assert_false(error_set(&error, "%5000s", ""));
    error_append(&error, "more");
    assert_int_equal(strlen(error.message), ERROR_MESSAGE_SIZE - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_shows_only_what_is_known),
        cmocka_unit_test(a_long_message_is_cut_to_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
