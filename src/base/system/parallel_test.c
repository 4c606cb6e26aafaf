#include "base/system/parallel.h"

#include "base/testing.h"

static void count_call(void *calls, size_t index)
{
    ((int *)calls)[index]++;
}

TEST(each_job_runs_once_at_any_number_of_threads)
{
    enum { MOST_JOBS = 1000 };
    for (size_t threads = 0; threads <= 9; threads++) {
        for (size_t jobs = 0; jobs <= MOST_JOBS; jobs = 3 * jobs + 1) {
            int calls[MOST_JOBS] = {0};
            parallel_for(jobs, threads, count_call, calls);
            for (size_t i = 0; i < MOST_JOBS; i++)
                assert_int_equal(calls[i], i < jobs);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_runs_once_at_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
