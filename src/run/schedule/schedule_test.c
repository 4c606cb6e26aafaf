#include "run/schedule/schedule.h"

#include <stdlib.h>

#include "base/testing.h"

/* Among 200,000 free draws of 31 bits, about nine pairs would be alike. */
TEST(seeds_stay_distinct_where_chance_would_repeat_one)
{
    struct schedule schedule = {0};
    struct error error;
    struct schedule_config config = {.repeats = 50000,
                                     .looks = 2,
                                     .shards = 1,
                                     .has_baseline = true,
                                     .cases = &(struct cases){0}};
    assert_true(schedule_make(&schedule, &config, &error));
    struct dictionary seeds = {0};
    for (size_t i = 0; i < schedule.count; i++) {
        assert_in_range(schedule.runs[i].seed, 1, INT32_MAX - 1);
        dictionary_add(&seeds, &schedule.runs[i].seed, sizeof schedule.runs[i].seed);
    }
    assert_int_equal(seeds.count, 200000);
    dictionary_release(&seeds);
    free(schedule.runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_stay_distinct_where_chance_would_repeat_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
