#include "gate/plan/own_terms.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/plan/amounts.h"
#include "stats/numeric/sample.h"

static bool has_other_source(const struct settings *own, const struct settings *all_rows,
                             enum setting key)
{
    struct place left = own->source[key], right = all_rows->source[key];
    return left.file != right.file || left.line != right.line || left.column != right.column;
}

struct slice_terms terms_of_slice(const struct bound_metric *bound, const struct policy *policy,
                                  const struct slice *slice)
{
    static const struct tolerance off = {INFINITY, INFINITY};
    struct settings own = bound_metric_settings(bound, policy, slice);
    struct settings all_rows = bound_metric_settings(bound, policy, &(struct slice){0});
    struct slice_terms terms = {.ignore = own.ignore,
                                .fail = own.fail.off ? off : amounts_fail(&own, bound)};
    terms.warn =
        own.source[SETTING_WARN].file && own.warn.off ? terms.fail : amounts_warn(&own, bound);
    terms.is_own[EXCUSE_IGNORED] = has_other_source(&own, &all_rows, SETTING_IGNORE);
    terms.is_own[EXCUSE_TOLERATED] = has_other_source(&own, &all_rows, SETTING_FAIL) ||
                                     has_other_source(&own, &all_rows, SETTING_WARN);
    return terms;
}

static void find_sizes(struct slice_terms *terms, const struct column *column, size_t row_count,
                       const struct slicing *slicing)
{
    double *counts = memory_zeroed(slicing->slice_count, sizeof *counts);
    for (size_t row = 0; row < row_count; row++) {
        uint32_t key = slicing_key(slicing, BASELINE, row);
        if (!isnan(column->numbers[row]))
            terms[key].size += (column->numbers[row] - terms[key].size) / ++counts[key];
    }
    for (size_t key = 0; key < slicing->slice_count; key++)
        terms[key].size = fabs(terms[key].size);
    free(counts);
}

struct slice_terms *terms_of_slicing(const struct bound_metric *bound, const struct policy *policy,
                                     const struct grouping *grouping, const struct slicing *slicing)
{
    if (!slicing->columns.count || (!policy->slices.count && !bound->metric->slices.count))
        return NULL;
    struct slice_terms *terms = memory_array(slicing->slice_count, sizeof *terms);
    bool any = false;
    for (size_t key = 0; key < slicing->slice_count; key++) {
        terms[key] = terms_of_slice(bound, policy, &slicing->slices[key]);
        any |= terms[key].is_own[EXCUSE_IGNORED] || terms[key].is_own[EXCUSE_TOLERATED];
    }
    if (!any) {
        free(terms);
        return NULL;
    }
    if (bound->sides[BASELINE].column)
        find_sizes(terms, bound->sides[BASELINE].column, grouping->tables[BASELINE]->row_count,
                   slicing);
    return terms;
}

/* A slice whose mean is zero has no size, so its shares are compared as they stand. */
static bool is_wider(struct tolerance own, struct tolerance other, double size)
{
    size = size > 0 ? size : 1;
    double allowed = fmax(own.relative * size, own.absolute);
    double usual = fmax(other.relative * size, other.absolute);
    return isinf(allowed) || isinf(usual) ? allowed > usual : clearly_above(allowed, usual);
}

bool terms_excuse(const struct slice_terms *own, const struct slice_terms *other,
                  enum row_excuse excuse)
{
    if (!own->is_own[excuse])
        return false;
    if (excuse == EXCUSE_IGNORED)
        return own->ignore;
    return is_wider(own->fail, other->fail, own->size) ||
           is_wider(own->warn, other->warn, own->size);
}
