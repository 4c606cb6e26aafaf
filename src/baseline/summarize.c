/* The groups cross every stored label, so any slice or cluster of those is a sum of whole groups.
 */
#include "baseline/build.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/grouping/group_index.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/sample.h"

static struct aggregate aggregate_rows(struct record_column *column, struct rows rows,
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

static void add_group(struct record *record, struct rows rows, size_t metric_count)
{
    struct record_group *group = &record->groups[record->group_count++];
    double *values = memory_array(rows.count, sizeof *values);
    group->first_row = rows_at(rows, 0);
    group->aggregates = arena_array(&record->arena, metric_count, sizeof *group->aggregates);
    for (size_t i = 0, at = 0; i < record->table->column_count; i++)
        if (record->columns[i].keep & KEEP_NUMBERS)
            group->aggregates[at++] = aggregate_rows(&record->columns[i], rows, values);
    free(values);
}

static void add_labelled_groups(struct record *record, const struct names *labels,
                                size_t metric_count)
{
    size_t count = record->table->row_count;
    struct group_index keys;
    group_index_make(&keys, (const struct table *[]){record->table, NULL}, labels);
    record->groups = arena_array(&record->arena, keys.count, sizeof *record->groups);
    uint32_t *ordered = group_index_order_rows(&keys, BASELINE, (struct rows){NULL, count});
    for (struct rows left = {ordered, count}; left.count;)
        add_group(record, group_index_take_group(&keys, BASELINE, &left), metric_count);
    free(ordered);
    group_index_release(&keys);
}

void record_summarize(struct record *record)
{
    struct names labels = {0};
    size_t metric_count = 0;
    for (size_t i = 0; i < record->table->column_count; i++) {
        struct record_column *column = &record->columns[i];
        if (column->keep & KEEP_LABELS)
            names_add(&labels, column->column->name);
        column->binary = column->keep & KEEP_NUMBERS;
        metric_count += column->binary;
    }
    if (labels.count) {
        add_labelled_groups(record, &labels, metric_count);
    } else {
        record->groups = arena_array(&record->arena, 1, sizeof *record->groups);
        add_group(record, (struct rows){NULL, record->table->row_count}, metric_count);
    }
    names_release(&labels);
}
