/* Which columns of a plain table are metrics, when nobody names any. */
#ifndef STOCHGATE_READ_BUILDER_FIND_METRICS_H
#define STOCHGATE_READ_BUILDER_FIND_METRICS_H

#include "base/error.h"

/* What is known so far of whether a column is a metric. */
struct discovery {
    bool undecided;  /* no format or setting has said what the column is, so its cells will */
    bool sole_use;   /* its cells are read for nothing else */
    bool identifier; /* by name_is_identifier() */
    size_t numbers, booleans, texts;
    struct error *first_fault; /* to report if the column proves to be a metric; else NULL */
};

/* Whether numbers under this name plainly measure nothing: id, seed, timestamp and the like. */
bool name_is_identifier(const char *name);

/* An identifier counts only if it is mostly true and false, as `status` may be. */
static inline bool discovery_sees_metric(const struct discovery *seen)
{
    if (seen->identifier)
        return seen->booleans > seen->numbers + seen->texts;
    return seen->numbers + seen->booleans >= (seen->texts ? seen->texts : 1);
}

/* Whether a column named like an identifier has had enough numbers to be sure that it is one. */
static inline bool discovery_has_given_up(const struct discovery *seen)
{
    enum { ENOUGH_NUMBERS = 1000 };
    return seen->sole_use && seen->identifier && seen->numbers > ENOUGH_NUMBERS;
}

#endif
