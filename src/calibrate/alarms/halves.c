#include "calibrate/alarms/alarms.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/random.h"

enum {
    BOTH_SIDES = 1 << BASELINE | 1 << CANDIDATE,
    MANY_UNITS = 1000,      /* with more, thinning drops whole cases or clusters, not their rows */
    THINNED_AT_LEAST = 100, /* rows that a slice keeps */
};

static void copy_column(struct table *subset, const struct column *column, struct rows rows)
{
    struct column *copy = table_add_column(subset, column->name);
    *copy = *column;
    if (column->numbers)
        copy->numbers = memory_array(rows.count, sizeof *copy->numbers);
    if (column->labels)
        copy->labels = memory_array(rows.count, sizeof *copy->labels);
    for (size_t i = 0; column->numbers && i < rows.count; i++)
        copy->numbers[i] = column->numbers[rows.list[i]];
    for (size_t i = 0; column->labels && i < rows.count; i++)
        copy->labels[i] = column->labels[rows.list[i]];
}

/* The rows whose mark has any of `bits`, in their files. Names and labels are borrowed. */
static void subset_make(struct table *subset, const struct table *table, const uint8_t *marks,
                        unsigned bits)
{
    *subset = (struct table){.defaults = table->defaults};
    uint32_t *rows = memory_array(table->row_count, sizeof *rows), row = 0;
    for (size_t file = 0; file < table->file_count; file++) {
        table_add_file(subset, table->files[file].path, table->files[file].format);
        size_t count = subset->row_count;
        /* The marks are random, so a branch on them would be mispredicted half of the time. */
        for (size_t end = row + table->files[file].rows; row < end; row++) {
            rows[count] = row;
            count += (marks[row] & bits) != 0;
        }
        while (subset->row_count < count)
            table_count_row(subset, 0);
    }
    for (size_t i = 0; i < table->column_count; i++)
        copy_column(subset, table->columns[i], (struct rows){rows, subset->row_count});
    free(rows);
}

void subset_release(struct table *subset)
{
    for (size_t i = 0; i < subset->column_count; i++)
        subset->columns[i]->texts = (struct dictionary){0};
    subset->defaults = (struct table_defaults){0};
    table_release(subset);
}

static size_t longest_warmup(const struct plan *plan)
{
    size_t longest = 0;
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++) {
        for (size_t i = 0; i < plan->tasks[slicing].count; i++) {
            const struct task *task = &plan->tasks[slicing].items[i];
            size_t warmup = bound_metric_settings(task->bound, plan->policy, task->slice).warmup;
            longest = warmup > longest ? warmup : longest;
        }
    }
    return longest;
}

static void add_new_names(struct names *names, const struct names *more)
{
    for (size_t i = 0; i < more->count; i++)
        if (!names_contain(names, more->items[i]))
            names_add(names, more->items[i]);
}

static void make_strata(struct group_index *strata, const struct grouping *grouping, bool with_ids)
{
    struct names columns = {0};
    for (size_t i = 0; i < grouping->slicing_count; i++)
        add_new_names(&columns, &grouping->slicings[i].columns);
    if (with_ids)
        add_new_names(&columns, grouping->pair_by);
    *strata = (struct group_index){0};
    if (columns.count)
        group_index_make(strata, (const struct table *[]){grouping->tables[BASELINE], NULL},
                         &columns);
    names_release(&columns);
}

static uint32_t stratum_of(const struct group_index *strata, size_t row)
{
    return strata->count ? group_index_of_row(strata, BASELINE, row) : 0;
}

static bool deals_clusters(const struct halver *halver)
{
    return halver->grouping->clustered && !halver->by_repeats;
}

static bool is_warmup(const struct halver *halver, size_t row)
{
    return !grouping_keeps(halver->grouping, BASELINE, row, halver->warmup);
}

static size_t unit_row(const struct halver *halver, size_t row)
{
    const struct group_index *clusters = &halver->grouping->clusters;
    return deals_clusters(halver)
               ? clusters->sides[BASELINE].first_row[group_index_of_row(clusters, BASELINE, row)]
               : row;
}

void halver_open(struct halver *halver, const struct plan *plan)
{
    const struct grouping *grouping = &plan->grouping;
    *halver = (struct halver){.grouping = grouping,
                              .warmup = longest_warmup(plan),
                              .by_repeats = grouping->paired && !grouping->crossed};
    make_strata(&halver->strata, grouping, halver->by_repeats);
    size_t count = grouping->tables[BASELINE]->row_count;
    uint32_t *units = halver->units = memory_array(count, sizeof *units);
    for (uint32_t row = 0; row < count; row++)
        if (deals_clusters(halver) ? unit_row(halver, row) == row : !is_warmup(halver, row))
            units[halver->unit_count++] = row;
    if (halver->strata.count) {
        halver->units = group_index_order_rows(&halver->strata, BASELINE,
                                               (struct rows){units, halver->unit_count});
        free(units);
    }
}

void halver_close(struct halver *halver)
{
    group_index_release(&halver->strata);
    free(halver->units);
    *halver = (struct halver){0};
}

static size_t stratum_end(const struct halver *halver, size_t first)
{
    size_t end = halver->strata.count ? first : halver->unit_count;
    while (end < halver->unit_count && stratum_of(&halver->strata, halver->units[end]) ==
                                           stratum_of(&halver->strata, halver->units[first]))
        end++;
    return end;
}

bool halver_can_split(const struct halver *halver)
{
    size_t strata = 0, shared = 0;
    for (size_t first = 0, end; first < halver->unit_count; first = end, strata++) {
        end = stratum_end(halver, first);
        shared += end - first > 1;
    }
    return 2 * shared > strata;
}

/* Knuth's selection sampling. An odd unit out goes to the side that has had fewer. */
static void deal(struct rows units, uint8_t *marks, size_t dealt[SIDE_COUNT], struct random *random)
{
    bool behind = dealt[BASELINE] == dealt[CANDIDATE] ? random_below(random, 2)
                                                      : dealt[BASELINE] < dealt[CANDIDATE];
    size_t wanted = (units.count + behind) / 2;
    for (size_t i = 0; i < units.count; i++) {
        enum side_index side =
            random_below(random, (uint32_t)(units.count - i)) < wanted ? BASELINE : CANDIDATE;
        wanted -= side == BASELINE;
        dealt[side]++;
        marks[units.list[i]] = (uint8_t)(1U << side);
    }
}

/* Both sides get the warm-up, for the gate to leave out. A case with no repeat goes to neither. */
void halver_split(const struct halver *halver, uint64_t seed, struct table halves[SIDE_COUNT])
{
    const struct table *table = halver->grouping->tables[BASELINE];
    uint8_t *marks = memory_zeroed(table->row_count, sizeof *marks);
    struct random random = {seed};
    size_t dealt[SIDE_COUNT] = {0, 0};
    for (size_t first = 0, end; first < halver->unit_count; first = end) {
        end = stratum_end(halver, first);
        if (end - first > 1 || !halver->by_repeats)
            deal((struct rows){halver->units + first, end - first}, marks, dealt, &random);
    }
    bool undealt = halver->unit_count < table->row_count;
    for (size_t row = 0; undealt && row < table->row_count; row++)
        marks[row] = !deals_clusters(halver) && is_warmup(halver, row)
                         ? BOTH_SIDES
                         : marks[unit_row(halver, row)];
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        subset_make(&halves[side], table, marks, 1U << side);
    free(marks);
}

static size_t thinning_key(const struct grouping *grouping, size_t row)
{
    if (grouping->paired && grouping->ids.count > MANY_UNITS)
        return group_index_of_row(&grouping->ids, BASELINE, row);
    if (grouping->clustered && grouping->clusters.count > MANY_UNITS)
        return group_index_of_row(&grouping->clusters, BASELINE, row);
    return row;
}

void halver_thin(const struct halver *halver, size_t most, uint64_t seed, struct table *thinned)
{
    const struct table *table = halver->grouping->tables[BASELINE];
    struct group_index slices;
    make_strata(&slices, halver->grouping, false);
    size_t count = slices.count ? slices.count : 1, *sizes = memory_zeroed(count, sizeof *sizes);
    double share = fmax((double)most / (double)count, THINNED_AT_LEAST);
    for (size_t row = 0; row < table->row_count; row++)
        sizes[stratum_of(&slices, row)]++;
    uint8_t *marks = memory_array(table->row_count, sizeof *marks);
    for (size_t row = 0; row < table->row_count; row++) {
        struct random random = random_stream(seed, thinning_key(halver->grouping, row));
        marks[row] = is_warmup(halver, row) ||
                     random_unit(&random) * (double)sizes[stratum_of(&slices, row)] < share;
    }
    subset_make(thinned, table, marks, 1);
    free(marks);
    free(sizes);
    group_index_release(&slices);
}
