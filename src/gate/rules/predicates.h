/* All that a rule asks of one row alone. */
#ifndef STOCHGATE_GATE_RULES_PREDICATES_H
#define STOCHGATE_GATE_RULES_PREDICATES_H

#include "gate/rules/bound_rule.h"

struct trial {
    struct bound_rule *tally;
    const struct row *row;
    struct breach *breach; /* filled for ROW_BROKEN */
    struct error *error;   /* filled for ROW_ERROR */
    bool has_value;        /* set if any of the rule's columns has one */
};

enum row_outcome predicates_test(struct trial *trial);

#endif
