/* The parts of recording that are for people. */
#include "baseline/write.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "report/common/phrases.h"
#include "report/json_slice.h"
#include "stats/numeric/interval.h"
#include "stats/numeric/sample.h"

enum { MOST_MOVES = 20 };

static int compare_checks(const void *left_item, const void *right_item)
{
    const struct check *left = *(const struct check *const *)left_item;
    const struct check *right = *(const struct check *const *)right_item;
    int order = strcmp(left->subject.metric, right->subject.metric);
    if (!order)
        order = (left->subject.slice.count > right->subject.slice.count) -
                (left->subject.slice.count < right->subject.slice.count);
    for (size_t i = 0; !order && i < left->subject.slice.count; i++)
        order = strcmp(left->subject.slice.columns[i], right->subject.slice.columns[i]);
    for (size_t i = 0; !order && i < left->subject.slice.count; i++)
        order = strcmp(left->subject.slice.values[i], right->subject.slice.values[i]);
    return order;
}

/* Nothing reads these numbers back, and the last digits would differ from machine to machine. */
static void put_rounded(struct json_writer *writer, const char *key, double value)
{
    char text[sizeof(struct number_text)];
    snprintf(text, sizeof text, "%.6g", value);
    json_put_number(writer, key, strtod(text, NULL));
}

static void put_quantiles(struct json_writer *writer, const struct side *side)
{
    /* Each is a point of a full sketch, and so exact. */
    static const struct {
        const char *key;
        double share;
    } quantiles[] = {{"min", 0},    {"p25", 0.25}, {"median", 0.5},
                     {"p75", 0.75}, {"p95", 0.95}, {"max", 1}};
    const struct sample sketch = {.values = side->sketch, .count = side->sketch_count};
    for (size_t i = 0; sketch.count && i < COUNT_OF(quantiles); i++)
        put_rounded(writer, quantiles[i].key, sample_quantile(&sketch, quantiles[i].share));
}

static void put_interval(struct json_writer *writer, const struct check *check, double alpha)
{
    const struct side *side = &check->baseline;
    bool is_rate = check->stat.form == FORM_RATE ||
                   (check->stat.unit && strcmp(check->stat.unit, UNIT_RATE) == 0);
    struct interval interval = is_rate && (side->n == side->rows || side->sd == 0)
                                   ? interval_of_share(side->mean, (double)side->n, alpha)
                                   : interval_of_mean(side->mean, side->sd, (double)side->n, alpha);
    if (is_rate && side->n > 1)
        interval = (struct interval){fmax(interval.low, 0), fmin(interval.high, 1)};
    json_open_array(writer, "interval", LAYOUT_ONE_LINE);
    put_rounded(writer, NULL, interval.low);
    put_rounded(writer, NULL, interval.high);
    json_close_array(writer);
}

static void put_summary(struct json_writer *writer, const struct check *check, double alpha)
{
    const struct side *side = &check->baseline;
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    json_put_metric_and_slice(writer, check->subject.metric, &check->subject.slice);
    json_put_count(writer, "n", side->n);
    if (isnan(side->mean)) {
        put_rounded(writer, "value", side->value);
    } else {
        put_rounded(writer, "mean", side->mean);
        put_interval(writer, check, alpha);
        put_rounded(writer, "sd", side->sd);
        put_quantiles(writer, side);
    }
    json_close_object(writer);
}

void baseline_write_summary(struct json_writer *writer, const struct result *itself)
{
    const struct check **checks = memory_array(itself->check_count, sizeof(const struct check *));
    size_t count = 0;
    for (size_t i = 0; i < itself->check_count; i++)
        if (check_is_change(&itself->checks[i]))
            checks[count++] = &itself->checks[i];
    qsort(checks, count, sizeof(const struct check *), compare_checks);
    for (size_t i = 0; i < count; i++)
        put_summary(writer, checks[i], itself->alpha);
    free(checks);
}

static const char *describe_change(struct arena *arena, const struct check *check)
{
    const struct side *old = &check->baseline, *new = &check->candidate;
    if (old->n == new->n && (nearly_equal(old->value, new->value) || !old->n))
        return NULL;
    const char *count =
        old->n == new->n ? "" : phrase_printf(arena, ", n %zu to %zu", old->n, new->n);
    return phrase_printf(
        arena, "%s %s to %s (%s)%s", check->stat.name ? check->stat.name : "value",
        quantity_value(old->value, check->stat.unit).text,
        quantity_value(new->value, check->stat.unit).text,
        quantity_change(check->change.estimate, check->change.relative, check->stat.unit).text,
        count);
}

/* NULL for a check that tells of no move. */
static const char *describe_move(struct arena *arena, const struct check *check)
{
    if (check_is_change(check))
        return describe_change(arena, check);
    bool about_data =
        !check_is_measured(check) && !check->kind->counts_rows && check->subject.metric;
    if (about_data && !check->baseline.n != !check->candidate.n)
        return check->candidate.n ? "new" : "gone";
    bool tells = about_data || check->kind->follows_change;
    return tells ? arena_text(arena, check->message, strcspn(check->message, ";")) : NULL;
}

void baseline_write_moves(struct buffer *out, const struct result *result, bool all)
{
    struct arena arena = {0};
    size_t moves = 0;
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        const char *move = describe_move(&arena, check);
        if (move && (++moves <= MOST_MOVES || all))
            buffer_printf(out, "  %-8s  %s: %s\n", phrase_status(check->status),
                          phrase_label(&arena, check), phrase_visible(&arena, move));
    }
    if (!moves)
        buffer_add_string(out, "  no metric moved\n");
    else if (moves > MOST_MOVES && !all)
        buffer_printf(out, "  and %zu more, which -v lists\n", moves - MOST_MOVES);
    arena_release(&arena);
}
