/* All of a policy's rules, as the files of this directory share them. */
#ifndef STOCHGATE_GATE_RULES_RULE_SET_H
#define STOCHGATE_GATE_RULES_RULE_SET_H

#include "gate/gate.h"
#include "gate/rules/bound_rule.h"

struct rules {
    const struct policy *policy;
    const struct request *request;
    struct bound_rule *tallies; /* one for each of the policy's rules */
    size_t rows_seen;
    struct positions ids; /* all of `pair_by`, or else columns of which the first found is the id */
    size_t seed;
    struct pattern **redactions; /* one for each of the policy's `redact` */
    struct arena arena;
};

/* Tries the row on one rule, and keeps it as an example if it is among the first to break it. */
bool example_try_row(struct rules *rules, struct bound_rule *tally, const struct row *row,
                     struct error *error);

/* Tallies anew a rule that has a {baseline: X}, from the columns that both tables kept. */
bool paired_tally(struct rules *rules, struct bound_rule *tally, struct gate_sides sides,
                  struct error *error);

/* Adds the check that a rule's tally comes to. */
void rule_check_add(const struct policy *policy, const struct bound_rule *tally,
                    struct result *result);

/* Adds a check for each of the baseline's columns that is gone or has another type, or else one
 * that passes. Both tables must have been surveyed. */
void shape_judge(const struct policy *policy, struct gate_sides sides, struct result *result);

#endif
