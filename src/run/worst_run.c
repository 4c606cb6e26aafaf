#include "run/worst_run.h"

static const struct column *column_of(const struct run_records *records, const char *metric)
{
    const char *name = metric;
    for (size_t i = 0; metric && i < records->policy->metric_count; i++)
        if (strcmp(records->policy->metrics[i].name, metric) == 0)
            name = records->policy->metrics[i].column;
    const struct column *column = name ? table_find(records->candidate, name) : NULL;
    return column && column->numbers ? column : NULL;
}

static bool is_in_slice(const struct table *table, const struct slice *slice, size_t row)
{
    for (size_t i = 0; i < slice->count; i++) {
        const struct column *column = table_find(table, slice->columns[i]);
        const char *label = column && column->labels ? table_label(column, row) : NULL;
        if (!label || strcmp(label, slice->values[i]) != 0)
            return false;
    }
    return true;
}

/* 1 if high values are to blame, and -1 if low ones are. */
static double worse_direction(const struct check *check)
{
    if (check->kind->shows == SHOWS_VALUE)
        return isnan(check->threshold.max_value) ||
                       check->change.estimate < check->threshold.min_value
                   ? -1
                   : 1;
    if (check->stat.better == BETTER_SAME)
        return check->change.estimate < 0 ? -1 : 1;
    return check->stat.better == BETTER_HIGHER ? -1 : 1;
}

/* Finds the last run that starts at or before the line. A run that was not taken has no rows, so it
 * has the same first line as the next, and is passed over. */
static const struct run *run_at_line(const struct sampler *sampler, size_t line)
{
    const struct run *runs = sampler->schedule.runs;
    size_t low = 0, high = sampler->schedule.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].first_line <= line)
            low = middle;
        else
            high = middle;
    }
    return line && runs[low].taken ? &runs[low] : NULL;
}

/* Among the runs of one case, or of all if `input` is NULL. */
static const struct run *find_extreme(const struct run_records *records, const struct check *check,
                                      const struct run_case *input)
{
    const struct table *table = records->candidate;
    const struct column *column = column_of(records, check->subject.metric);
    const struct run *worst = NULL;
    double direction = worse_direction(check), extreme = -INFINITY;
    for (size_t row = 0; column && row < table->row_count; row++) {
        if (!(direction * column->numbers[row] > extreme) ||
            !is_in_slice(table, &check->subject.slice, row))
            continue;
        const struct run *run = run_at_line(records->sampler, table_place(table, row).line);
        if (run && (!input || run->input == input)) {
            worst = run;
            extreme = direction * column->numbers[row];
        }
    }
    return worst;
}

/* An example may be a row of a baseline file. */
static const struct run *find_example(const struct run_records *records, const struct check *check)
{
    const struct place *place = check->cases.example_count ? &check->cases.examples[0].place : NULL;
    if (!place || !place->file || strcmp(place->file, records->candidate->files[0].path) != 0)
        return NULL;
    return run_at_line(records->sampler, place->line);
}

static const struct run *find_worst_of_check(const struct run_records *records,
                                             const struct check *check)
{
    const struct run *example = find_example(records, check);
    bool measured = check->kind->shows == SHOWS_CHANGE || check->kind->shows == SHOWS_VALUE;
    if (!measured || (example && !example->input))
        return example;
    const struct run *extreme = find_extreme(records, check, example ? example->input : NULL);
    return extreme ? extreme : example;
}

static const struct run *first_failure(const struct schedule *schedule)
{
    for (size_t i = 0; i < schedule->count; i++)
        if (schedule->runs[i].taken && !schedule->runs[i].ok)
            return &schedule->runs[i];
    return NULL;
}

const struct run *worst_run_find(const struct run_records *records, const struct result *result)
{
    if (result->verdict == STATUS_PASS)
        return NULL;
    for (size_t i = 0; i < result->check_count && result->checks[i].status >= STATUS_WARN; i++) {
        const struct run *run = find_worst_of_check(records, &result->checks[i]);
        if (run)
            return run;
    }
    return first_failure(&records->sampler->schedule);
}
