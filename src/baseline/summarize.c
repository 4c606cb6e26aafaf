/* The groups cross every stored label, so any slice or cluster of those is a sum of whole groups.
 */
#include "baseline/record.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/grouping/group_index.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/sample.h"

static struct aggregate aggregate_rows(struct stored_column *column, struct rows rows,
                                       double *values)
{
    struct aggregate aggregate = {0};
    for (size_t i = 0; i < rows.count; i++) {
        double value = column->column->numbers[rows_at(rows, i)];
        if (isnan(value))
            aggregate.missing += table_applies(value);
        else
            values[aggregate.count++] = value;
    }
    sort_values(values, aggregate.count);
    struct sample sample = sample_describe(values, aggregate.count);
    column->binary &= sample_is_binary(&sample);
    aggregate.mean = sample.mean;
    aggregate.sd = sample.sd;
    aggregate.least = sample_quantile(&sample, 0);
    aggregate.greatest = sample_quantile(&sample, 1);
    return aggregate;
}

static void add_group(struct new_baseline *stored, struct rows rows, size_t metric_count)
{
    struct stored_group *group = &stored->groups[stored->group_count++];
    double *values = memory_array(rows.count, sizeof *values);
    group->first_row = rows_at(rows, 0);
    group->aggregates = arena_array(&stored->arena, metric_count, sizeof *group->aggregates);
    for (size_t i = 0, at = 0; i < stored->table->column_count; i++)
        if (stored->columns[i].keep & KEEP_NUMBERS)
            group->aggregates[at++] = aggregate_rows(&stored->columns[i], rows, values);
    free(values);
}

static void add_labelled_groups(struct new_baseline *stored, const struct names *labels,
                                size_t metric_count)
{
    size_t count = stored->table->row_count;
    struct group_index keys;
    group_index_make(&keys, (const struct table *[]){stored->table, NULL}, labels);
    stored->groups = arena_array(&stored->arena, keys.count, sizeof *stored->groups);
    uint32_t *ordered = group_index_order_rows(&keys, BASELINE, (struct rows){NULL, count});
    for (struct rows left = {ordered, count}; left.count;)
        add_group(stored, group_index_take_group(&keys, BASELINE, &left), metric_count);
    free(ordered);
    group_index_release(&keys);
}

void baseline_summarize(struct new_baseline *stored)
{
    struct names labels = {0};
    size_t metric_count = 0;
    for (size_t i = 0; i < stored->table->column_count; i++) {
        struct stored_column *column = &stored->columns[i];
        if (column->keep & KEEP_LABELS)
            names_add(&labels, column->column->name);
        column->binary = column->keep & KEEP_NUMBERS;
        metric_count += column->binary;
    }
    if (labels.count) {
        add_labelled_groups(stored, &labels, metric_count);
    } else {
        stored->groups = arena_array(&stored->arena, 1, sizeof *stored->groups);
        add_group(stored, (struct rows){NULL, stored->table->row_count}, metric_count);
    }
    names_release(&labels);
}
