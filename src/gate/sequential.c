#include "gate/sequential.h"

#include "gate/verdict/decide.h"

/* In proportion to the size of the sample: a large regression shows early at any level, and the
 * last look decides the close calls. */
double sequential_alpha(double alpha, size_t look, size_t looks)
{
    return alpha * (2 * (double)look / ((double)looks * ((double)looks + 1)));
}

/* Early looks are there to catch what is plain, so they share 40% of alpha, however many they are:
 * 8%, 5.3%, 3.8% and so on. */
static double share_of_first(size_t looks)
{
    const double early_share = 0.4, looks_to_half = 4;
    return early_share * (double)looks / ((double)looks + looks_to_half);
}

double sequential_open_alpha(double alpha, size_t look, bool last)
{
    return alpha * ((last ? 1 : share_of_first(look)) - share_of_first(look - 1));
}

bool sequential_is_open(const struct check *check)
{
    bool may_yet_fail = check->status == STATUS_WARN && check_is_change(check) &&
                        check->test.method != METHOD_NONE &&
                        decide_worst_case(check) > check->threshold.fail_size;
    return check->doubt.unsure || may_yet_fail;
}

/* A failure ends the sampling, unless it is an unsure check that the policy raised to a failure. */
bool sequential_wants_more(const struct result *result)
{
    bool open = false;
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        if (check->status == STATUS_FAIL && !check->doubt.unsure)
            return false;
        open = open || sequential_is_open(check);
    }
    return open;
}
