#include "read/fast/plain_rows.h"

#include "base/testing.h"
#include "formats/testing.h"
#include "stats/numeric/random.h"

static void add_digits(struct buffer *out, struct random *random, size_t most)
{
    for (size_t left = random_below(random, (uint32_t)most + 1); left; left--)
        buffer_printf(out, "%u", random_below(random, 10));
}

TEST(digits_are_read_as_number_scan_reads_them)
{
    static const char *const joints[] = {".", ".", ".", "", "e", "E-", "\n", ":", "/", "-", "\xb0"};
    struct random random = {1};
    struct buffer text = {0};
    for (size_t i = 0; i < 100000; i++) {
        buffer_truncate(&text, 0);
        for (size_t part = 0; part < 3; part++) {
            add_digits(&text, &random, 10);
            buffer_add_string(&text, joints[random_below(&random, COUNT_OF(joints))]);
        }
        size_t length = i % 4 ? text.length : random_below(&random, (uint32_t)text.length + 1);
        buffer_add(&text, (char[WINDOW_PADDING]){0}, WINDOW_PADDING);
        double fast = 0, plain = 0;
        size_t size = number_scan(text.bytes, length, &plain);
        assert_int_equal(digits_scan((struct span){text.bytes, length}, &fast),
                         isinf(plain) ? 0 : size);
        assert_memory_equal(&fast, &plain, sizeof fast);
    }
    buffer_release(&text);
}

/* Each is put in the place of a cell. */
static const char *const oddities[] = {"",          "NA",
                                       "null",      "true",
                                       "-0",        "-0.0",
                                       "-7.5",      "007",
                                       "1.",        ".5",
                                       "1e3",       "1e999",
                                       "5%",        "3 ms",
                                       "\"4\"",     "\"",
                                       "\"\"",      "1,5",
                                       " 2 ",       "\\u0041",
                                       "\\",        "\t",
                                       "1\n",       "\n#",
                                       "total",     "[1]",
                                       "{\"c\":1}", "x\"\"",
                                       "1,\"a\":2", "\"1\"\"\"",
                                       "-",         "1.2.3",
                                       "1\r",       "0.12345678901234567890123"};

static void add_cell(struct buffer *out, struct random *random, char column)
{
    if (!random_below(random, 1500))
        buffer_add_string(out, oddities[random_below(random, COUNT_OF(oddities))]);
    else if (column == 'L')
        buffer_printf(out, "%.*s%u", (int)random_below(random, 3) * 9, "a-rather-long-label",
                      random_below(random, 9));
    else
        buffer_printf(out, "%.*f", (int)random_below(random, 12), 300 * random_unit(random) - 20);
}

/* In `row`, N stands for a number and L for a label. */
static void assert_agrees_on(const char *header, const char *row)
{
    enum { FILES = 150 };
    struct random random = {2};
    struct buffer text = {0};
    size_t accepted = 0;
    for (size_t file = 0; file < FILES; file++) {
        buffer_truncate(&text, 0);
        buffer_add_string(&text, header);
        for (size_t left = file % 10 ? 200 : 3000; left; left--) {
            for (const char *at = row; *at; at++) {
                if (*at == 'N' || *at == 'L')
                    add_cell(&text, &random, *at);
                else
                    buffer_add(&text, at, 1);
            }
        }
        struct agreement agreement =
            plain_rows_agrees((struct span){text.bytes, text.length - file % 3}, file % 20 < 10);
        assert_true(agreement.holds);
        accepted += agreement.accepted > 0;
    }
    assert_in_range(accepted, FILES / 5, FILES - 1);
    buffer_release(&text);
}

TEST(lists_are_read_as_by_the_long_way)
{
    assert_agrees_on("", "N\n");
    assert_agrees_on("a\r\n", "N\r\n");
}

TEST(tables_are_read_as_by_the_long_way)
{
    assert_agrees_on("id,b,a\n", "N,L,N\n");
    assert_agrees_on("b\ta\tc\r\n", "\"L\"\tN\tN\r\n");
}

TEST(json_lines_are_read_as_by_the_long_way)
{
    assert_agrees_on("", "{\"id\":N,\"b\":\"L\",\"a\":N}\n");
    assert_agrees_on("", "{\"a\": N, \"a rather long key\": N, \"b\": \"L\"}\r\n");
    assert_agrees_on("", "{\"a\":N,\"b\":N,\"c\":\"L\"}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_are_read_as_number_scan_reads_them),
        cmocka_unit_test(lists_are_read_as_by_the_long_way),
        cmocka_unit_test(tables_are_read_as_by_the_long_way),
        cmocka_unit_test(json_lines_are_read_as_by_the_long_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
