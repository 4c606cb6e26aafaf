#include "stats/comparison/pairs.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/testing.h"
#include "stats/numeric/random.h"

static int compare_codes(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

/* Each pair is the two digits of a code, so sorting the codes sorts the pairs. */
TEST(pairs_end_in_the_order_that_qsort_gives_however_many_are_tied)
{
    enum { COUNT = 30000 };
    struct random random = {1};
    uint32_t *codes = memory_array(COUNT, sizeof *codes);
    struct pair *pairs = memory_array(COUNT, sizeof *pairs);
    for (uint32_t base = 1; base < COUNT; base *= 2) {
        for (size_t i = 0; i < COUNT; i++) {
            uint32_t first = random_below(&random, base), second = random_below(&random, base);
            codes[i] = first * base + second;
            pairs[i] = (struct pair){first, second};
        }
        qsort(codes, COUNT, sizeof *codes, compare_codes);
        pairs_sort(pairs, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(pairs[i].baseline * base + pairs[i].candidate, codes[i]);
    }
    free(codes);
    free(pairs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_end_in_the_order_that_qsort_gives_however_many_are_tied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
