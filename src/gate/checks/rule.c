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

struct rule_totals {
    size_t counts[CAUSE_COUNT];
    size_t violations, causes;
    enum layer layer;
};

/* A rule with predicates is an invariant, unless a row broke one of its schema conditions. */
static struct rule_totals add_up(const struct bound_rule *bound)
{
    struct rule_totals totals = {.layer = LAYER_SCHEMA};
    memcpy(totals.counts, bound->found.counts, sizeof totals.counts);
    totals.counts[CAUSE_MAX_DISTINCT] =
        distinct_surplus(&bound->found.seen, bound->rule->max_distinct);
    for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
        totals.violations += totals.counts[cause];
        totals.causes += totals.counts[cause] > 0;
        if (cause < PREDICATE_COUNT && bound->rule->operands[cause].count)
            totals.layer = LAYER_INVARIANT;
        else if (totals.counts[cause])
            totals.layer = LAYER_SCHEMA;
    }
    return totals;
}

static void add_causes(struct buffer *message, const struct rule_totals *totals)
{
    size_t listed = 0;
    for (size_t cause = 0; totals->causes > 1 && cause < CAUSE_COUNT; cause++)
        if (totals->counts[cause])
            buffer_printf(message, "%s%s: %zu", listed++ ? ", " : " (", cause_name(cause),
                          totals->counts[cause]);
    if (listed)
        buffer_add_string(message, ")");
}

static void add_count(struct buffer *message, const struct bound_rule *bound,
                      const struct rule_totals *totals)
{
    const struct rule *rule = bound->rule;
    size_t rows = bound->found.rows;
    if (!totals->violations) {
        buffer_printf(message, "holds on %zu of %zu row%s", rows, rows, text_plural(rows));
        if (bound->found.empty_rows)
            buffer_printf(message, ", %zu with no value", bound->found.empty_rows);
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
                       const struct bound_rule *bound)
{
    const struct rule *rule = bound->rule;
    const struct settings settings = policy_resolve(policy, NULL, BETTER_SAME, &(struct slice){0});
    bool broken = isnan(rule->mostly) ? check->cases.violations > rule->max_violations
                                      : check->candidate.value < rule->mostly;
    if (broken)
        check->status = action_status(rule->severity);
    if (bound->found.undecided && check->status < STATUS_WARN) {
        check->status = STATUS_WARN;
        check->raised_by = "redact";
    }
    if (!bound->found.rows) {
        check->status = STATUS_WARN;
        check_raise(check, SETTING_MISSING_SLICE, settings.missing_slice);
    }
    if (bound->found.pairing.baseline_only)
        check_raise(check, SETTING_MISSING_VALUES, settings.missing_values);
}

static const char *copy(const char *text, struct arena *arena)
{
    return text ? arena_string(arena, text) : NULL;
}

static void copy_examples(struct check_cases *cases, const struct rule_counts *found,
                          struct arena *arena)
{
    cases->example_count = found->example_count;
    cases->examples = arena_array(arena, found->example_count, sizeof *cases->examples);
    for (size_t i = 0; i < found->example_count; i++) {
        struct example kept = found->examples[i];
        kept.place.file = copy(kept.place.file, arena);
        cases->examples[i] = (struct example){kept.place, copy(kept.id, arena),
                                              copy(kept.seed, arena), copy(kept.text, arena)};
    }
}

/* The check's value is the share of rows on which the rule holds. */
static void set_numbers(struct check *check, const struct bound_rule *bound, struct arena *arena)
{
    size_t rows = bound->found.rows;
    check->candidate.present = true;
    check->candidate.n = check->candidate.rows = rows;
    check->candidate.value = rows ? (double)(rows - check->cases.violations) / (double)rows : NAN;
    check->stat = (struct check_stat){"rate", UNIT_RATE, FORM_RATE, BETTER_HIGHER};
    check->cases.pairing = bound->found.pairing;
    check->threshold.source = bound->rule->place;
    check->threshold.min_value = bound->rule->mostly;
    if (!isnan(bound->rule->mostly))
        check->threshold.min = arena_printf(arena, "%.12g%%", 100 * bound->rule->mostly);
}

static void add_check(const struct policy *policy, const struct bound_rule *bound,
                      struct result *result)
{
    const struct rule_totals totals = add_up(bound);
    struct check *check = result_add_check(result, &rule_check);
    check->layer = totals.layer;
    check->subject.name = bound->rule->name;
    check->subject.metric = names_join(&bound->rule->columns, ", ", &result->arena);
    check->subject.slice = where_slice(&bound->rule->where, &result->arena);
    check->cases.violations = totals.violations;
    set_numbers(check, bound, &result->arena);
    set_status(check, policy, bound);
    copy_examples(&check->cases, &bound->found, &result->arena);
    struct buffer message = {0};
    if (bound->found.undecided)
        buffer_printf(
            &message,
            "cannot be judged on %zu of %zu row%s, stored with secrets taken out; take them "
            "again with this policy, as with --tape-mode record%s",
            bound->found.undecided, bound->found.rows, text_plural(bound->found.rows),
            totals.violations ? "; it is " : "");
    if (bound->found.rows && (totals.violations || !bound->found.undecided))
        add_count(&message, bound, &totals);
    else if (!bound->found.rows)
        buffer_printf(&message, "met no rows, so nothing was checked; look at %s",
                      bound->found.pairing.candidate_only ? "'pair_by'" : "its 'where'");
    add_pairing(&message, &bound->found);
    check->message = arena_take_buffer(&result->arena, &message);
}

static void judge(const struct plan *plan, struct result *result)
{
    for (size_t i = 0; i < plan->policy->rule_count; i++)
        add_check(plan->policy, &plan->rules->bound_rules[i], result);
}

const struct check_kind rule_check = {
    .name = "rule", .gives_verdict = true, .counts_rows = true, .judge = judge};
