#include "read/builder/cell_text.h"

#include "base/testing.h"

TEST(numbers_are_read_as_people_write_them)
{
    static const struct {
        const char *text;
        enum decimal_mark mark;
        double number;
    } cases[] = {{" -1.5e3 ", MARK_UNKNOWN, -1500},
                 {"1,234.5", MARK_UNKNOWN, 1234.5},
                 {"1.234,5", MARK_UNKNOWN, 1234.5},
                 {"1\xc2\xa0"
                  "234,5",
                  MARK_UNKNOWN, 1234.5},
                 {"1'234'567", MARK_UNKNOWN, 1234567},
                 {"12,34,567", MARK_UNKNOWN, 1234567},
                 {"0,123", MARK_UNKNOWN, 0.123},
                 {"1234,567", MARK_UNKNOWN, 1234.567},
                 {"1,234", MARK_POINT, 1234},
                 {"1,234", MARK_COMMA, 1.234},
                 {"1.234", MARK_UNKNOWN, 1.234},
                 {"1.234", MARK_COMMA, 1234},
                 {"1.234.567", MARK_COMMA, 1234567},
                 {"1,5E-03", MARK_COMMA, 0.0015},
                 {"95.3%", MARK_UNKNOWN, 0.953},
                 {"7 %", MARK_UNKNOWN, 0.07},
                 {"\xe2\x88\x92"
                  "4",
                  MARK_UNKNOWN, -4},
                 {"($1,200.50)", MARK_UNKNOWN, -1200.5},
                 {"5.", MARK_UNKNOWN, 5},
                 {".5", MARK_UNKNOWN, 0.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct meaning meaning = cell_interpret(span_of(cases[i].text), cases[i].mark);
        if (meaning.type != CELL_NUMBER || meaning.number != cases[i].number)
            fail_msg("%s has type %d and value %.17g", cases[i].text, meaning.type, meaning.number);
    }
}

TEST(near_misses_are_text)
{
    static const char *const texts[] = {
        "10INFO", "0x10", "1.2.3", "192.168.100.200", "2024-01-02", "12:30", "1,2,3", "1 2", "--1",
        "1e",     "%",    "$",     "12 ms ago",       "#DIV/0!",    "1,234"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (cell_interpret(span_of(texts[i]), MARK_UNKNOWN).type != CELL_TEXT)
            fail_msg("%s is not text", texts[i]);
    assert_true(cell_interpret(span_of("1,234"), MARK_UNKNOWN).ambiguous);
}

TEST(words_and_units_are_known)
{
    assert_int_equal(cell_interpret(span_of("N/A"), MARK_UNKNOWN).type, CELL_MISSING);
    assert_int_equal(cell_interpret(span_of("FALSE"), MARK_UNKNOWN).type, CELL_BOOLEAN);
    assert_true(cell_interpret(span_of("Pass"), MARK_UNKNOWN).number == 1);
    assert_true(cell_interpret(span_of("no"), MARK_UNKNOWN).number == 0);
    assert_string_equal(cell_interpret(span_of("12\xc2\xb5s"), MARK_UNKNOWN).unit, "us");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(near_misses_are_text),
        cmocka_unit_test(words_and_units_are_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
