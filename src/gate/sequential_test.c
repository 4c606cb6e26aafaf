#include "gate/sequential.h"

#include "base/testing.h"
#include "gate/checks/kinds.h"

TEST(the_levels_add_up_to_alpha)
{
    for (size_t looks = 1; looks <= 100; looks++) {
        double sum = 0;
        for (size_t look = 1; look <= looks; look++)
            sum += sequential_alpha(0.05, look, looks);
        assert_close(sum, 0.05, 1e-14);
    }
    assert_true(sequential_alpha(0.05, 1, 1) == 0.05);
    assert_close(sequential_alpha(0.06, 1, 3), 0.01, 1e-15);
    assert_close(sequential_alpha(0.06, 3, 3), 0.03, 1e-15);
}

TEST(the_levels_add_up_to_alpha_whichever_look_is_the_last)
{
    double spent = 0;
    for (size_t look = 1; look <= 1000; look++) {
        double last = sequential_open_alpha(0.05, look, true);
        assert_close(spent + last, 0.05, 1e-12);
        assert_true(last >= 0.03);
        spent += sequential_open_alpha(0.05, look, false);
    }
    assert_close(sequential_open_alpha(0.05, 1, false), 0.004, 1e-15);
}

static struct check change(enum status status, bool unsure, double high)
{
    struct check check = check_blank(&change_check);
    check.status = status;
    check.doubt.unsure = unsure;
    check.test.method = METHOD_T;
    check.stat.better = BETTER_LOWER;
    check.change.high = high;
    check.threshold.fail_size = 0.05;
    return check;
}

static bool wants(struct check first, struct check second)
{
    struct check checks[] = {first, second};
    return sequential_wants_more(&(struct result){.checks = checks, .check_count = 2});
}

TEST(only_an_open_question_calls_for_another_look)
{
    struct check pass = change(STATUS_PASS, false, 0.01), unsure = change(STATUS_UNSURE, true, 0.2);
    assert_false(wants(pass, pass));
    assert_true(wants(pass, unsure));
    assert_true(wants(pass, change(STATUS_FAIL, true, 0.2)));
    assert_true(wants(pass, change(STATUS_WARN, false, 0.2)));
    assert_false(wants(pass, change(STATUS_WARN, false, 0.04)));
    assert_false(wants(unsure, change(STATUS_FAIL, false, 0.2)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_levels_add_up_to_alpha),
        cmocka_unit_test(the_levels_add_up_to_alpha_whichever_look_is_the_last),
        cmocka_unit_test(only_an_open_question_calls_for_another_look),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
