/* The time that the sampling may take. A round is one run of each command on each case. */
#ifndef STOCHGATE_RUN_SCHEDULE_BUDGET_H
#define STOCHGATE_RUN_SCHEDULE_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

/* The rounds of the first look, unless -n says otherwise: the fewest that a policy tests by
 * default. */
enum { BUDGET_FIRST_ROUNDS = 5 };

struct budget {
    double seconds;      /* 0 if there is no budget */
    size_t least_rounds; /* which are taken however long they last; at least 1 */
};

/* Whether one more round would end in time, at the pace of those that have begun. */
static inline bool budget_allows_round(const struct budget *budget, size_t begun, double spent)
{
    return begun < budget->least_rounds || spent + spent / (double)begun <= budget->seconds;
}

#endif
