#include "base/memory/memory.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/testing.h"

TEST(appended_items_start_at_zero_and_earlier_ones_stay)
{
    size_t *items = NULL, count = 0;
    for (size_t i = 0; i < 1000; i++)
        *ARRAY_APPEND(items, count) += i;
    assert_int_equal(count, 1000);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(items[i], i);
    free(items);
}

TEST(a_size_that_overflows_exits_2)
{
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        free(memory_array(SIZE_MAX / 2 + 2, 2));
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(appended_items_start_at_zero_and_earlier_ones_stay),
        cmocka_unit_test(a_size_that_overflows_exits_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
