/* The table of the kinds of check. */
#ifndef STOCHGATE_GATE_CHECKS_KINDS_H
#define STOCHGATE_GATE_CHECKS_KINDS_H

#include "gate/grouping/group_index.h"
#include "gate/result/check_kind.h"

extern const struct check_kind missing_check, change_check, envelope_check, distance_check,
    lost_check, limit_check, gap_check, shape_check, rule_check, failed_runs_check, omitted_check,
    pooled_check, test_set_check, strays_check, redacted_check;

/* The table's kinds, and then those that the sides bring. The caller frees the list. */
struct check_kinds check_kinds_list(const struct table *const tables[SIDE_COUNT]);

#endif
