#include "stats/fast/radix_sort.h"

#include "base/memory/memory.h"
#include "stats/testing.h"
#include <stdlib.h>

static int compare_doubles(const void *left_item, const void *right_item)
{
    double left = *(const double *)left_item, right = *(const double *)right_item;
    return (left > right) - (left < right);
}

static double awkward_value(struct random *random, int kind)
{
    double unit = random_unit(random);
    if (kind == 0)
        return ldexp(unit - 0.5, (int)random_below(random, 2000) - 1000);
    if (kind == 1)
        return floor(unit * 7) - 3;
    return unit < 1e-4 ? 0 : 100 + unit * 1e-9;
}

static void assert_sorts_as_qsort_does(size_t count, int kind)
{
    struct random random = {count};
    double *values = memory_array(3 * count, sizeof *values);
    double *wanted = values + count, *copied = wanted + count;
    for (size_t i = 0; i < count; i++)
        wanted[i] = values[i] = awkward_value(&random, kind);
    qsort(wanted, count, sizeof *wanted, compare_doubles);
    assert_int_equal(sort_copy(copied, values, count), count);
    sort_values(values, count);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += values[i] != wanted[i] || copied[i] != wanted[i];
    assert_int_equal(wrong, 0);
    free(values);
}

TEST(agrees_with_qsort)
{
    for (size_t count = 0; count < 50000; count += count / 2 + 1)
        for (int kind = 0; kind < 3; kind++)
            assert_sorts_as_qsort_does(count, kind);
}

TEST(agrees_with_qsort_when_one_bucket_outgrows_the_scratch)
{
    assert_sorts_as_qsort_does(1100000, 2);
}

TEST(a_copy_leaves_out_nan)
{
    double values[] = {3, NAN, -1, NAN, 2}, sorted[3], wanted[] = {-1, 2, 3};
    assert_int_equal(sort_copy(sorted, values, 5), 3);
    assert_memory_equal(sorted, wanted, sizeof wanted);
    assert_int_equal(sort_copy(sorted, values + 1, 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_qsort),
        cmocka_unit_test(agrees_with_qsort_when_one_bucket_outgrows_the_scratch),
        cmocka_unit_test(a_copy_leaves_out_nan),
    };
    return run_stats_tests(tests);
}
