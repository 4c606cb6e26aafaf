/* Which rows or slices a part of the policy is about. */
#ifndef STOCHGATE_POLICY_WHERE_H
#define STOCHGATE_POLICY_WHERE_H

#include "base/error.h"
#include "base/text/names.h"

/* One key of a `where`: the column's value must fit any of the globs. */
struct condition {
    const char *column;
    struct names patterns;
    struct place place;
};

struct where {
    struct condition *conditions;
    size_t count;
};

bool condition_matches(const struct condition *condition, const char *value);

#endif
