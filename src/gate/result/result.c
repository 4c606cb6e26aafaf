#include "gate/result/result.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/sample.h"

const char *status_name(enum status status)
{
    static const char *const names[] = {"pass", "improved", "skipped", "unsure", "warn", "fail"};
    return names[status];
}

const char *layer_name(enum layer layer)
{
    static const char *const names[] = {"distribution", "schema", "invariant"};
    return names[layer];
}

const char *method_name(enum method method)
{
    static const char *const names[] = {"auto",  "t",        "bootstrap", "ks",  "score",
                                        "exact", "quantile", "history",   "none"};
    return names[method];
}

struct check check_blank(const struct check_kind *kind)
{
    const struct side side = {.value = NAN, .mean = NAN, .sd = NAN, .median = NAN};
    return (struct check){
        .kind = kind,
        .status = kind->tells_absence ? STATUS_SKIPPED : STATUS_PASS,
        .test = {.method = METHOD_NONE, .statistic = NAN, .p = NAN, .p_adjusted = NAN},
        .baseline = side,
        .candidate = side,
        .change = {.estimate = NAN, .low = NAN, .high = NAN},
        .threshold = {.fail_size = NAN, .warn_size = NAN, .min_value = NAN, .max_value = NAN},
    };
}

bool check_is_change(const struct check *check)
{
    return check->kind->shows == SHOWS_CHANGE && !check->kind->follows_change;
}

double check_tolerance(const struct check *check)
{
    return isnan(check->threshold.fail_size) ? check->threshold.warn_size
                                             : check->threshold.fail_size;
}

static double nearer(double value, double one, double other)
{
    return isnan(one) || fabs(value - other) < fabs(value - one) ? other : one;
}

struct number_text check_size_text(const struct check *check, double change)
{
    double limit = nearer(fabs(change), check->threshold.fail_size, check->threshold.warn_size);
    return quantity_size_beside(change, limit, check->change.relative, check->stat.unit);
}

struct number_text check_limited_text(const struct check *check, double value)
{
    double limit = nearer(value, check->threshold.min_value, check->threshold.max_value);
    return quantity_value_beside(value, limit, check->stat.unit);
}

struct number_text check_side_text(const struct check *check, const struct side *side)
{
    const struct side *other = side == &check->baseline ? &check->candidate : &check->baseline;
    bool shows = strtod(check_size_text(check, check->change.estimate).text, NULL) != 0;
    return quantity_value_beside(side->value, shows ? other->value : NAN, check->stat.unit);
}

bool threshold_is_broken(const struct threshold *threshold, double value)
{
    return clearly_above(value, threshold->max_value) ||
           clearly_above(-value, -threshold->min_value);
}

enum status action_status(enum action action)
{
    return action == ACTION_FAIL ? STATUS_FAIL : action == ACTION_WARN ? STATUS_WARN : STATUS_PASS;
}

void check_raise(struct check *check, enum setting key, enum action action)
{
    if (action_status(action) <= check->status)
        return;
    check->status = action_status(action);
    check->raised_by = setting_name(key);
}

void check_cite_row(struct check *check, struct place row, const char *text, struct arena *arena)
{
    row.file = arena_string(arena, row.file);
    check->cases.example_count = 1;
    check->cases.examples = arena_array(arena, 1, sizeof *check->cases.examples);
    *check->cases.examples = (struct example){.place = row, .text = text};
}

struct check *result_add_check(struct result *result, const struct check_kind *kind)
{
    struct check *check = ARRAY_APPEND(result->checks, result->check_count);
    *check = check_blank(kind);
    return check;
}

void result_note(struct result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vprintf(&result->arena, format, arguments);
    va_end(arguments);
    if (name_set_add(&result->noted, note))
        names_add(&result->notes, note);
}

struct ranked {
    int rank;
    double size;
    size_t index;
};

double check_relative_size(const struct check *check)
{
    const struct threshold *threshold = &check->threshold;
    double estimate = check->change.estimate;
    if (check->kind->shows == SHOWS_VALUE) {
        double above = (estimate - threshold->max_value) / fabs(threshold->max_value);
        return fmax(fmax(above, (threshold->min_value - estimate) / fabs(threshold->min_value)), 0);
    }
    if (check->change.relative || estimate == 0 || isnan(check->baseline.value))
        return fabs(estimate);
    return fabs(estimate / check->baseline.value);
}

/* Passes keep the order of the policy and the slices; the others go by the size of the change. */
static struct ranked rank_check(const struct check *check, size_t index)
{
    struct ranked ranked = {2 * (int)check->status, 0, index};
    if (check->doubt.spared && check->status < STATUS_WARN)
        ranked.rank = 2 * STATUS_UNSURE + 1;
    bool has_size = check->kind->shows == SHOWS_VALUE || check_is_change(check);
    if (has_size && ranked.rank && !isnan(check->change.estimate))
        ranked.size = check_relative_size(check);
    return ranked;
}

static int compare_ranked(const void *left_item, const void *right_item)
{
    const struct ranked *left = left_item, *right = right_item;
    if (left->rank != right->rank)
        return right->rank - left->rank;
    if (left->size != right->size)
        return left->size < right->size ? 1 : -1;
    return (left->index > right->index) - (left->index < right->index);
}

/* Checks are large, so their ranks are sorted, and the permutation is then applied in place. */
static void order_checks(struct check *checks, size_t count)
{
    struct ranked *order = memory_array(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[i] = rank_check(&checks[i], i);
        if (!checks[i].position)
            checks[i].position = i + 1;
    }
    qsort(order, count, sizeof *order, compare_ranked);
    for (size_t start = 0; start < count; start++) {
        struct check first = checks[start];
        for (size_t to = start; order[to].index != to;) {
            size_t from = order[to].index;
            checks[to] = from == start ? first : checks[from];
            order[to].index = to;
            to = from;
        }
    }
    free(order);
}

void result_conclude(struct result *result)
{
    order_checks(result->checks, result->check_count);
    memset(result->status_counts, 0, sizeof result->status_counts);
    for (size_t i = 0; i < result->check_count; i++)
        result->status_counts[result->checks[i].status]++;
    result->verdict = result->status_counts[STATUS_FAIL]   ? STATUS_FAIL
                      : result->status_counts[STATUS_WARN] ? STATUS_WARN
                                                           : STATUS_PASS;
}

void result_release(struct result *result)
{
    free(result->checks);
    free(result->geomeans);
    names_release(&result->skipped);
    names_release(&result->notes);
    name_set_release(&result->noted);
    arena_release(&result->arena);
    *result = (struct result){0};
}
