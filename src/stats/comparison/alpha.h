/* How alpha is divided. No other file holds a share of it.
 *
 * Each direction has alpha / 2, which Holm's method shares among the checks. A failure may use all
 * of that. A warning has four fifths, and the alarms of the envelope and of missing values have a
 * fifth. Within a check, a guard has a share beside the test's. */
#ifndef STOCHGATE_STATS_COMPARISON_ALPHA_H
#define STOCHGATE_STATS_COMPARISON_ALPHA_H

#include <stdbool.h>

#define WARNING_SHARE 0.8
#define ALARM_SHARE 0.2

struct shares {
    double test, guard;
};

/* Where a false alarm can come from only one direction, the other's half of alpha is unused, and
 * pays for the guard. */
static inline struct shares alpha_guarded_shares(bool from_either_direction)
{
    return from_either_direction ? (struct shares){0.8, 0.2} : (struct shares){1, 0.5};
}

#endif
