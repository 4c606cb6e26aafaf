/* A policy's rules: a check for each, from what it found in the rows. */
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "gate/plan/plan.h"
#include "gate/rules/rule_set.h"

static const char *cause_name(size_t cause)
{
    static const char *const names[CAUSE_COUNT] = {[CAUSE_MISSING] = "missing",
                                                   [CAUSE_TYPE] = "type",
                                                   [CAUSE_UNIQUE] = "unique",
                                                   [CAUSE_MAX_DISTINCT] = "max_distinct"};
    return cause < PREDICATE_COUNT ? predicate_name(cause) : names[cause];
}

struct totals {
    size_t counts[CAUSE_COUNT];
    size_t violations, causes;
    enum layer layer;
};

/* A rule of both layers is of the schema once a row has broken that. */
static struct totals add_up(const struct bound_rule *tally)
{
    struct totals totals = {.layer = LAYER_SCHEMA};
    memcpy(totals.counts, tally->found.counts, sizeof totals.counts);
    totals.counts[CAUSE_MAX_DISTINCT] =
        distinct_surplus(&tally->found.recall, tally->rule->max_distinct);
    for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
        totals.violations += totals.counts[cause];
        totals.causes += totals.counts[cause] > 0;
        if (cause < PREDICATE_COUNT && tally->rule->operands[cause].count)
            totals.layer = LAYER_INVARIANT;
        else if (totals.counts[cause])
            totals.layer = LAYER_SCHEMA;
    }
    return totals;
}

static void add_causes(struct buffer *message, const struct totals *totals)
{
    size_t listed = 0;
    for (size_t cause = 0; totals->causes > 1 && cause < CAUSE_COUNT; cause++)
        if (totals->counts[cause])
            buffer_printf(message, "%s%s: %zu", listed++ ? ", " : " (", cause_name(cause),
                          totals->counts[cause]);
    if (listed)
        buffer_add_string(message, ")");
}

static void add_count(struct buffer *message, const struct bound_rule *tally,
                      const struct totals *totals)
{
    const struct rule *rule = tally->rule;
    size_t rows = tally->found.rows;
    if (!totals->violations) {
        buffer_printf(message, "holds on %zu of %zu row%s", rows, rows, text_plural(rows));
        if (tally->found.empty_rows)
            buffer_printf(message, ", %zu with no value", tally->found.empty_rows);
        return;
    }
    buffer_printf(message, "broken on %zu of %zu row%s", totals->violations, rows,
                  text_plural(rows));
    add_causes(message, totals);
    if (!isnan(rule->mostly))
        buffer_printf(message, "; it must hold on %.12g%%", 100 * rule->mostly);
    else if (rule->max_violations)
        buffer_printf(message, "; at most %zu may break it", rule->max_violations);
    else
        buffer_add_string(message, "; it must hold on all");
}

static void add_pairing(struct buffer *message, const struct rule_counts *found)
{
    const struct pairing *pairing = &found->pairing;
    if (pairing->baseline_only)
        buffer_printf(message, "; the candidate lacks %zu of the baseline's ids",
                      pairing->baseline_only);
    if (pairing->candidate_only)
        buffer_printf(message, "; the baseline has no partner for %zu row%s",
                      pairing->candidate_only, text_plural(pairing->candidate_only));
    if (found->ids_repeat)
        buffer_add_string(message, "; repeats of an id are paired in file order");
}

static void set_status(struct check *check, const struct policy *policy,
                       const struct bound_rule *tally)
{
    const struct rule *rule = tally->rule;
    const struct settings settings = policy_resolve(policy, NULL, BETTER_SAME, &(struct slice){0});
    bool broken = isnan(rule->mostly) ? check->cases.violations > rule->max_violations
                                      : check->candidate.value < rule->mostly;
    if (broken)
        check->status = action_status(rule->severity);
    if (!tally->found.rows) {
        check->status = STATUS_WARN;
        check_raise(check, SETTING_MISSING_SLICE, settings.missing_slice);
    }
    if (tally->found.pairing.baseline_only)
        check_raise(check, SETTING_MISSING_VALUES, settings.missing_values);
}

static const char *copy(const char *text, struct arena *arena)
{
    return text ? arena_string(arena, text) : NULL;
}

static void copy_examples(struct check *check, const struct rule_counts *found, struct arena *arena)
{
    check->cases.example_count = found->example_count;
    check->cases.examples =
        arena_array(arena, check->cases.example_count, sizeof *check->cases.examples);
    for (size_t i = 0; i < check->cases.example_count; i++) {
        const struct example *kept = &found->examples[i];
        check->cases.examples[i] = (struct example){.place = kept->place,
                                                    .id = copy(kept->id, arena),
                                                    .seed = copy(kept->seed, arena),
                                                    .text = copy(kept->text, arena)};
        check->cases.examples[i].place.file = copy(kept->place.file, arena);
    }
}

/* The check's value is the share of rows on which the rule holds. */
static void set_numbers(struct check *check, const struct bound_rule *tally, struct arena *arena)
{
    size_t rows = tally->found.rows;
    check->candidate.present = true;
    check->candidate.n = check->candidate.rows = rows;
    check->candidate.value = rows ? (double)(rows - check->cases.violations) / (double)rows : NAN;
    check->stat = (struct check_stat){"rate", FORM_RATE, UNIT_RATE, BETTER_HIGHER};
    check->cases.pairing = tally->found.pairing;
    check->threshold.source = tally->rule->place;
    check->threshold.min_value = tally->rule->mostly;
    if (!isnan(tally->rule->mostly))
        check->threshold.min = arena_printf(arena, "%.12g%%", 100 * tally->rule->mostly);
}

static void add_check(const struct policy *policy, const struct bound_rule *tally,
                      struct result *result)
{
    const struct totals totals = add_up(tally);
    struct check *check = result_add_check(result, &rule_check);
    check->layer = totals.layer;
    check->subject.name = tally->rule->name;
    check->subject.metric = names_join(&tally->rule->columns, ", ", &result->arena);
    check->subject.slice = where_slice(&tally->rule->where, &result->arena);
    check->cases.violations = totals.violations;
    set_numbers(check, tally, &result->arena);
    set_status(check, policy, tally);
    copy_examples(check, &tally->found, &result->arena);
    struct buffer message = {0};
    if (tally->found.rows)
        add_count(&message, tally, &totals);
    else
        buffer_printf(&message, "met no rows, so nothing was checked; look at %s",
                      tally->found.pairing.candidate_only ? "'pair_by'" : "its 'where'");
    add_pairing(&message, &tally->found);
    check->message = arena_string(&result->arena, buffer_string(&message));
    buffer_release(&message);
}

static void judge(const struct plan *plan, struct result *result)
{
    for (size_t i = 0; i < plan->policy->rule_count; i++)
        add_check(plan->policy, &plan->rules->tallies[i], result);
}

const struct check_kind rule_check = {
    .name = "rule", .gives_verdict = true, .counts_rows = true, .judge = judge};
