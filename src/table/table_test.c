#include "table/table.h"

#include "base/testing.h"

TEST(an_exact_name_beats_a_retyped_one)
{
    struct table table = {0};
    struct column *capital = table_add_column(&table, "Time");
    struct column *small = table_add_column(&table, "time");
    assert_ptr_equal(table_find(&table, "time"), small);
    assert_ptr_equal(table_find(&table, "TIME"), capital);
    assert_null(table_find(&table, "times"));
    table_release(&table);
}

TEST(every_row_knows_its_file_and_line)
{
    static const size_t lines[] = {2, 3, 4, 7, 10, 13, 13, 13, 5, 0, 0, 9};
    static const char *const paths[] = {"first.csv", "second.csv"};
    struct table table = {0};
    for (size_t file = 0; file < COUNT_OF(paths); file++) {
        table_add_file(&table, paths[file], "csv");
        for (size_t i = 0; i < COUNT_OF(lines); i++)
            table_count_row(&table, lines[i]);
    }
    assert_int_equal(table.row_count, 2 * COUNT_OF(lines));
    for (size_t row = 0; row < table.row_count; row++) {
        assert_string_equal(table_place(&table, row).file, paths[row / COUNT_OF(lines)]);
        assert_int_equal(table_place(&table, row).line, lines[row % COUNT_OF(lines)]);
    }
    table_release(&table);
}

TEST(a_value_that_does_not_apply_differs_from_a_missing_one)
{
    assert_true(isnan(table_not_applicable()));
    assert_false(table_applies(table_not_applicable()));
    assert_true(table_applies(NAN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exact_name_beats_a_retyped_one),
        cmocka_unit_test(every_row_knows_its_file_and_line),
        cmocka_unit_test(a_value_that_does_not_apply_differs_from_a_missing_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
