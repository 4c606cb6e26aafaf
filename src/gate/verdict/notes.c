/* What a reader should know about the run as a whole. None of it changes a status. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "gate/verdict/explain.h"
#include "read/builder/cell_text.h"

/* The share of rows that must have moved between slices before the mix is worth a word. */
static const double NOTABLE_MIX = 0.1;

/* What the findings of one metric add up to. */
struct metric_totals {
    bool direction_unknown;
    bool unbreakable; /* it is all 0 and 1, and a tolerance is 1 or more */
    const struct check *all_rows;
    size_t benchmarks;
    double log_sums[SIDE_COUNT];
};

static void note_inputs(struct result *result, const struct grouping *grouping)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        for (size_t i = 0; grouping->tables[side] && i < grouping->tables[side]->notes.count; i++)
            result_note(result, "%s", grouping->tables[side]->notes.items[i]);
}

static const char *likely_cluster_column(const struct table *table)
{
    static const char *const others[] = {"process", "batch", "round", "host"};
    for (size_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i]->name;
        if (name_is_run(name) || span_among(span_of(name), others, COUNT_OF(others)))
            return name;
    }
    return table->file_count > 1 ? "file" : NULL;
}

/* Whether a column of runs has several rows of a run in one slice. One run a side counts only if
 * it is not the same run. */
static bool groups_rows(const struct grouping *grouping, const struct column *runs)
{
    const struct table *table = grouping->tables[CANDIDATE], *baseline = grouping->tables[BASELINE];
    for (size_t i = 0; i < grouping->slicing_count; i++)
        if (runs->texts.count * grouping->slicings[i].slice_count >= table->glimpse->row_count)
            return false;
    if (runs->texts.count != 1 || table->glimpse->row_count < table->row_count)
        return runs->texts.count > 0;
    const struct column *other =
        baseline ? columns_find(baseline->glimpse, runs->name, KEEP_LABELS) : NULL;
    const struct dictionary_entry *run = runs->texts.entries;
    return other && dictionary_find(&other->texts, run->text, run->length) == NO_CODE;
}

static void note_ignored_runs(struct result *result, const struct plan *plan)
{
    const struct table *glimpse = plan->grouping.tables[CANDIDATE]->glimpse;
    if (!glimpse || plan->grouping.clustered || plan->policy->cluster_by.place.file ||
        !plan->test_count)
        return;
    for (size_t i = 0; i < glimpse->column_count; i++) {
        const struct column *column = glimpse->columns[i];
        if (column->labels && name_is_run(column->name) && groups_rows(&plan->grouping, column))
            result_note(result,
                        "rows that share a '%s' are taken to be independent; if they come from one "
                        "run or one trained model, a false alarm is likelier than alpha, so take "
                        "several a side and set 'cluster_by: %s'",
                        column->name, column->name);
    }
}

/* Tells of the check whose neighbours are most alike, among those with batches or those without. */
static void note_dependence(struct result *result, const struct plan *plan,
                            const struct findings *findings, bool batched)
{
    const struct finding *most = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const struct batching *own = &findings->items[i].grounds.batching;
        if (own->is_sure && (own->count > 0) == batched &&
            (!most || own->correlation > most->grounds.batching.correlation))
            most = &findings->items[i];
    }
    if (!most)
        return;
    const char *column = likely_cluster_column(plan->grouping.tables[CANDIDATE]);
    result_note(
        result,
        "neighbouring values of %s are alike (autocorrelation %.2f), so %s; %s 'cluster_by: %s'",
        most->check.subject.metric, most->grounds.batching.correlation,
        batched ? "batches of them were tested, which 'batches: false' turns off"
                : "they are not independent and a false alarm is likelier than alpha",
        column ? "to allow for the noise between runs, set"
               : "take several runs, a file each, and set",
        column ? column : "file");
}

/* A report may leave out the sentence of a check that passed. */
static void note_spread(struct result *result, const struct findings *findings)
{
    size_t count = 0;
    const char *metric = NULL;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].grounds.spread_grew &&
            findings->items[i].check.status < STATUS_UNSURE && !count++)
            metric = findings->items[i].check.subject.metric;
    if (count)
        result_note(result,
                    "the spread grew in %zu check%s that passed, %sof %s; to gate it, add a metric "
                    "with 'stat: sd'",
                    count, text_plural(count), count > 1 ? "the first " : "", metric);
}

static void note_metric(struct result *result, const struct bound_metric *bound,
                        const struct metric_totals *totals)
{
    if (bound_metric_is_summary(bound))
        result_note(result, "with only n, mean and sd, the t-test assumes independent values and a "
                            "light tail, and cannot see a change in the tail or the shape");
    if (totals->unbreakable)
        result_note(result,
                    "%s holds only 0 and 1, which cannot cross its tolerance; for a rate, "
                    "write it with pp or %%",
                    bound->metric->name);
    double count = (double)totals->benchmarks;
    if (totals->benchmarks > 1 && !bound->rate)
        *ARRAY_APPEND(result->geomeans, result->geomean_count) = (struct geomean){
            bound->metric->name, bound->unit, totals->benchmarks,
            exp(totals->log_sums[BASELINE] / count), exp(totals->log_sums[CANDIDATE] / count)};
}

/* How far all rows' mean would move if no slice changed but in its share of the rows. */
struct mix {
    double moved_share, effect;
};

static void add_to_mix(struct mix *mix, const struct check *check, const struct bound_metric *bound)
{
    double before = (double)check->baseline.rows / (double)bound->sides[BASELINE].values;
    double after = (double)check->candidate.rows / (double)bound->sides[CANDIDATE].values;
    mix->moved_share += fabs(after - before) / 2;
    double mean = check_is_change(check) ? check->baseline.mean : NAN;
    mix->effect += isnan(mean) ? NAN : (after - before) * mean;
}

static bool is_one_sided_slice(const struct finding *finding)
{
    const struct row_counts *sides = finding->grounds.task->sides;
    return finding->grounds.absence != ABSENT_NOTHING && !finding->check.cases.violations &&
           !sides[BASELINE].values != !sides[CANDIDATE].values;
}

/* A slice that only one side has moves the mean by an unknown amount, which counts as too much. */
static void note_mix(struct result *result, const struct slicing *slicing, const struct mix *mix,
                     const struct check *all_rows)
{
    double scale = all_rows->change.relative ? fabs(all_rows->baseline.mean) : 1;
    if (mix->moved_share < NOTABLE_MIX ||
        fabs(mix->effect) <= all_rows->threshold.warn_size * scale)
        return;
    result_note(
        result,
        "the mix of %s differs between the sides (%.0f%% of the rows), which alone can "
        "move a check of all rows or hide a move; go by the slices, or set 'overall: false'",
        slicing->columns.items[0], 100 * mix->moved_share);
}

static void note_mixes(struct result *result, const struct plan *plan,
                       const struct findings *findings, const struct metric_totals *totals)
{
    for (size_t s = 1; s < plan->grouping.slicing_count && !plan->grouping.paired; s++) {
        const struct slicing *slicing = &plan->grouping.slicings[s];
        if (slicing->columns.count != 1)
            continue;
        struct mix *mixes = memory_zeroed(plan->metrics.count, sizeof *mixes);
        for (size_t i = 0; i < findings->count; i++) {
            const struct finding *finding = &findings->items[i];
            const struct bound_metric *bound = finding->grounds.task->bound;
            if (finding->check.subject.slice.columns == slicing->slices[0].columns &&
                (check_is_change(&finding->check) || is_one_sided_slice(finding)))
                add_to_mix(&mixes[bound - plan->metrics.items], &finding->check, bound);
        }
        for (size_t i = 0; i < plan->metrics.count; i++)
            if (totals[i].all_rows && !bound_metric_is_summary(&plan->metrics.items[i]))
                note_mix(result, slicing, &mixes[i], totals[i].all_rows);
        free(mixes);
    }
}

static void add_to_totals(struct metric_totals *totals, const struct finding *finding,
                          const char *identity)
{
    const struct check *check = &finding->check;
    totals->direction_unknown |= finding->grounds.direction_unknown;
    totals->unbreakable |= finding->grounds.task->bound->rate && !check->change.relative &&
                           check->threshold.fail_size >= 1;
    if (!check->subject.slice.count)
        totals->all_rows = check;
    if (!identity || check->subject.slice.count != 1 || !(check->baseline.value > 0) ||
        !(check->candidate.value > 0))
        return;
    totals->benchmarks++;
    totals->log_sums[BASELINE] += log(check->baseline.value);
    totals->log_sums[CANDIDATE] += log(check->candidate.value);
}

static void note_directions(struct result *result, const struct plan *plan,
                            const struct metric_totals *totals)
{
    size_t count = 0;
    const char *first = NULL;
    for (size_t i = 0; i < plan->metrics.count; i++)
        if (totals[i].direction_unknown && !count++)
            first = plan->metrics.items[i].metric->name;
    if (!count)
        return;
    const char *others = count == 1 ? ""
                                    : arena_printf(&result->arena, " and %zu other metric%s",
                                                   count - 1, text_plural(count - 1));
    result_note(result,
                "which way is better is not known for %s%s, so a change either way counts; say "
                "--better lower or --better higher",
                first, others);
}

static void note_tolerated(struct result *result, const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].grounds.task->lacks_tolerated_rows)
            result_note(result,
                        "slices of %s that have a wider tolerance are left out of its other "
                        "comparisons, such as that of all rows",
                        findings->items[i].check.subject.metric);
}

void notes_add(struct result *result, const struct plan *plan, const struct findings *findings)
{
    struct metric_totals *totals = memory_zeroed(plan->metrics.count, sizeof *totals);
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (check_is_change(&finding->check))
            add_to_totals(&totals[finding->grounds.task->bound - plan->metrics.items], finding,
                          plan->grouping.defaults->identity);
    }
    note_inputs(result, &plan->grouping);
    note_directions(result, plan, totals);
    for (size_t i = 0; i < plan->metrics.count; i++)
        note_metric(result, &plan->metrics.items[i], &totals[i]);
    note_ignored_runs(result, plan);
    note_dependence(result, plan, findings, true);
    note_dependence(result, plan, findings, false);
    note_spread(result, findings);
    note_mixes(result, plan, findings, totals);
    if (plan->grouping.crossed)
        result_note(result,
                    "ids recur across clusters, so the clusters are compared as independent "
                    "runs, over the ids that both sides have");
    if (plan->ignored_count)
        result_note(result, "%zu check%s ignored by the policy, and no %s counts those values",
                    plan->ignored_count, plan->ignored_count == 1 ? " is" : "s are",
                    plan->grouping.tables[BASELINE] ? "other check" : "limit");
    note_tolerated(result, findings);
    free(totals);
}
