#include "base/text/names.h"

#include "base/testing.h"

TEST(names_are_the_same_as_people_retype_them)
{
    assert_true(name_same(" Latency MS ", "latency_ms"));
    assert_false(name_same("latency", "latency_ms"));
    assert_false(name_same("latency_", "latency"));
    assert_false(name_same("", "a"));
}

TEST(a_pattern_is_a_glob_or_the_very_value)
{
    assert_true(name_matches("test-*", "test-eu/1"));
    assert_true(name_matches("sort[1000]", "sort[1000]"));
    assert_false(name_matches("test-*", "latest-eu"));
    assert_false(name_matches("eu", "EU"));
}

TEST(the_nearest_name_allows_slips_swaps_and_parts)
{
    static const char *const names[] = {"fail", "warn", "auc_score", "latency_ms"};
    const size_t count = sizeof names / sizeof *names;
    assert_string_equal(name_nearest("fial", names, count), "fail");
    assert_string_equal(name_nearest("AUC", names, count), "auc_score");
    assert_string_equal(name_nearest("latancy_s", names, count), "latency_ms");
    assert_null(name_nearest("throughput", names, count));
    assert_null(name_nearest("", names, count));
}

TEST(a_suggestion_is_the_near_name_or_else_the_list)
{
    static const char *const keys[] = {"fail", "warn"};
    struct error near = {"unknown"}, far = {"unknown"};
    error_suggest(&near, "fial", "keys", keys, COUNT_OF(keys));
    assert_string_equal(near.message, "unknown; did you mean 'fail'?");
    error_suggest(&far, "threshold", "keys", keys, COUNT_OF(keys));
    assert_string_equal(far.message, "unknown; the keys are fail, warn");
}

TEST(an_index_finds_every_name_that_is_the_same)
{
    static const char *const names[] = {"a b",       "A_B",      " a_b ",     "a_b_",
                                        "a_b ",      "",         " ",         "E\xcc\x81",
                                        "e\xcc\x81", "\xc3\x89", "\xc3\xa9 ", "ab"};
    struct multimap index = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        name_index_add(&index, names[i], i);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct positions found = name_index_find(&index, names[i]);
        for (size_t j = 0, next = 0; j < COUNT_OF(names); j++) {
            bool listed = next < found.count && found.items[next] == j;
            assert_true(listed || !name_same(names[i], names[j]));
            next += listed;
        }
    }
    assert_int_equal(name_index_find(&index, "AB").count, 1);
    multimap_release(&index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_the_same_as_people_retype_them),
        cmocka_unit_test(an_index_finds_every_name_that_is_the_same),
        cmocka_unit_test(a_pattern_is_a_glob_or_the_very_value),
        cmocka_unit_test(the_nearest_name_allows_slips_swaps_and_parts),
        cmocka_unit_test(a_suggestion_is_the_near_name_or_else_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
