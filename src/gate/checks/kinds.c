#include "gate/checks/kinds.h"

#include "base/memory/memory.h"

/* Each step runs over the kinds in this order, and checks of equal rank are reported in it. */
static const struct check_kind *const table[] = {
    &missing_check, &change_check, &envelope_check, &distance_check, &lost_check,
    &limit_check,   &gap_check,    &shape_check,    &rule_check,     &failed_runs_check,
    &omitted_check, &pooled_check, &test_set_check, &strays_check,   &redacted_check,
};

struct check_kinds check_kinds_list(const struct table *const tables[SIDE_COUNT])
{
    struct check_kinds kinds = {
        memory_array(COUNT_OF(table) + SIDE_COUNT, sizeof(const struct check_kind *)),
        COUNT_OF(table)};
    memcpy(kinds.items, table, sizeof table);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (tables[side] && tables[side]->check &&
            tables[side]->check != kinds.items[kinds.count - 1])
            kinds.items[kinds.count++] = tables[side]->check;
    return kinds;
}
