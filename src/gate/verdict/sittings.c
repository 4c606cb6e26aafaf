/* A machine drifts from one sitting to the next, and a test of one sitting a side takes that drift
 * for a change. No test can allow for it, so an alarm or an improvement says so.
 * No status depends on this. */
#include "base/text/unit.h"
#include "gate/verdict/explain.h"

static const char *const CONFIRM_WITH[] = {
    [SITTING_OF_TOOL] = "stochgate run --against REF 'COMMAND'",
    [SITTING_OF_SERVER] = "stochgate run 'OLD' 'NEW'",
    [SITTING_OF_COMMANDS] = "stochgate run --time 'OLD' 'NEW'",
    [SITTING_OF_TIMES] = "stochgate run 'OLD' 'NEW'",
};

/* A format's own clusters are its processes, and the last of their columns numbers them. */
static bool counts_runs(const struct grouping *grouping, const struct table *table)
{
    const struct names *own = &table->defaults.cluster_by;
    if (table->defaults.values_are_runs ||
        (own->count && names_contain(grouping->cluster_by, own->items[own->count - 1])))
        return true;
    return names_contain(grouping->cluster_by, "file") ||
           (grouping->clustered && table->file_count > 1);
}

static bool is_time(const char *name)
{
    const struct unit *unit = name ? unit_find(name, strlen(name)) : NULL;
    return unit && unit->dimension == DIMENSION_TIME;
}

const struct table *sittings_find_single(const struct grouping *grouping,
                                         const struct bound_metric *bound)
{
    for (size_t side = SIDE_COUNT; side-- > 0;) {
        const struct table *table = grouping->tables[side];
        if (table && table->sitting != SITTING_UNKNOWN && !counts_runs(grouping, table) &&
            (table->sitting != SITTING_OF_TIMES || is_time(bound->unit)))
            return table;
    }
    return NULL;
}

static bool can_drift(const struct finding *finding)
{
    const struct check *check = &finding->check;
    return check->kind->shows == SHOWS_CHANGE &&
           (check->test.method != METHOD_NONE ||
            finding->grounds.task->bound->exactness == EXACT_NEVER);
}

void sittings_tell(struct result *result, const struct plan *plan, struct findings *findings)
{
    const struct table *single = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        bool is_alarm = finding->check.status >= STATUS_WARN && !finding->check.doubt.unsure;
        if ((!is_alarm && finding->check.status != STATUS_IMPROVED) || !can_drift(finding))
            continue;
        const struct table *table =
            sittings_find_single(&plan->grouping, finding->grounds.task->bound);
        finding->check.doubt.one_sitting = table != NULL;
        if (table)
            result->confirm_with = CONFIRM_WITH[table->sitting];
        single = table && is_alarm ? table : single;
    }
    if (!single)
        return;
    result_note(result,
                "this compares two sittings, so the machine's drift could be the cause; confirm "
                "with %s, or %s --cluster-by file",
                result->confirm_with,
                single->file_count > 1 ? "if each file is a run of its own, say"
                                       : "keep each run in a file and say");
}
