#include "read/csv/csv.h"

#include <gsl/gsl_rng.h>

#include "base/testing.h"
#include "formats/testing.h"

enum { ROWS = 6000, COLUMNS = 7, LONGEST_CELL = 12 };

static void add_random(struct buffer *out, gsl_rng *random, const char *alphabet, size_t count)
{
    while (count--)
        buffer_add(out, &alphabet[gsl_rng_uniform_int(random, strlen(alphabet))], 1);
}

/* Letters at both ends keep blanks from being trimmed. Most rows need no quotes. */
static void make_cell(struct buffer *cell, gsl_rng *random, size_t row)
{
    buffer_truncate(cell, 0);
    buffer_add_string(cell, "a");
    add_random(cell, random, row % 3 ? "xy #" : "x, \"\n\r",
               gsl_rng_uniform_int(random, LONGEST_CELL));
    buffer_add_string(cell, "z");
}

static void write_cell(struct buffer *file, const char *cell)
{
    const char *quote = strpbrk(cell, ",\"\n\r") ? "\"" : "";
    buffer_add_string(file, quote);
    for (; *cell; cell++)
        buffer_add_repeated(file, *cell, *cell == '"' ? 2 : 1);
    buffer_add_string(file, quote);
}

static struct buffer write_table(gsl_rng *random, struct buffer *cell)
{
    struct buffer file = {0};
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < COLUMNS; i++) {
            make_cell(cell, random, row);
            write_cell(&file, cell->bytes);
            buffer_add_string(&file, i + 1 < COLUMNS ? "," : row % 2 ? "\r\n" : "\n");
        }
    }
    return file;
}

TEST(cells_and_line_numbers_survive_a_round_trip_across_blocks)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    struct buffer cell = {0}, file = write_table(random, &cell);
    assert_true(file.length > (size_t)4 * STREAM_BLOCK);
    struct test_input input;
    test_input_start(&input, span_of(file.bytes));
    struct csv csv = {.delimiter = ','};
    gsl_rng_set(random, 0);
    for (size_t row = 0, line = 1; row < ROWS; row++, line++) {
        assert_true(csv_next(&csv, &input.window, &input.error));
        assert_int_equal(csv.count, COLUMNS);
        assert_int_equal(csv.line, line);
        for (size_t i = 0; i < COLUMNS; i++) {
            make_cell(&cell, random, row);
            assert_true(span_is(csv.cells[i], cell.bytes));
            line += span_count(csv.cells[i], '\n');
        }
    }
    assert_false(csv_next(&csv, &input.window, &input.error) || csv.failed);
    csv_release(&csv);
    test_input_release(&input);
    buffer_release(&cell);
    buffer_release(&file);
    gsl_rng_free(random);
}

TEST(the_fast_path_splits_as_the_general_one)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t round = 0; round < 2000; round++) {
        struct buffer file = {0};
        add_random(&file, random, round % 4 ? "abcdefg,,,\t \r\n#\xe9" : "abc,,\t \n\"", 200);
        if (!csv_agrees(span_of(file.bytes), ',') || !csv_agrees(span_of(file.bytes), '\t'))
            fail_msg("they differ on: %s", file.bytes);
        buffer_release(&file);
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_and_line_numbers_survive_a_round_trip_across_blocks),
        cmocka_unit_test(the_fast_path_splits_as_the_general_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
