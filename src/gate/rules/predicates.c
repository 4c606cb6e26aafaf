/* The trial's breach says at each step what is being compared, so a test has only to decide. */
#include "gate/rules/predicates.h"

#include <float.h>

#include "base/redaction/marker.h"
#include "gate/rules/value.h"
#include "stats/scores/similarity.h"

/* Probabilities in single precision, or printed to six places, miss their sum by less. */
#define DEFAULT_SUM_TOLERANCE 1e-5

static enum row_outcome holds_if(bool condition)
{
    return condition ? ROW_HOLDS : ROW_BROKEN;
}

/* Stops the reading at this row: what cannot be decided must not count as a pass. */
static enum row_outcome give_up(const struct trial *trial, const char *reason)
{
    const struct rule *rule = trial->tally->rule;
    error_format(trial->error, trial->row->place,
                 "the rule '%.100s' (%s:%zu) cannot be decided: %s", rule->name, rule->place.file,
                 rule->place.line, reason);
    return ROW_ERROR;
}

static enum row_outcome read_number(const struct trial *trial, const struct cell *cell,
                                    double *number)
{
    struct numeric numeric = value_numeric(cell);
    const char **unit = &trial->tally->found.unit;
    if (numeric.unit && *unit && strcmp(numeric.unit, *unit) != 0)
        return give_up(trial, "its numbers have different units; write them all in one");
    *unit = *unit ? *unit : numeric.unit;
    *number = numeric.number;
    trial->breach->not_numeric = isnan(numeric.number);
    return holds_if(!isnan(numeric.number));
}

/* On a scale of 0 to 100, nearly every value would clear `min: 95%`, which is 0.95. */
static bool mistakes_the_scale(const struct breach *breach, double number)
{
    const struct cell *cell = breach->cell;
    return breach->operand->operand->percent && number > 1 && breach->other->number <= 1 &&
           breach->other->number > 0 && cell->text[cell->length - 1] != '%';
}

static enum row_outcome test_bound(const struct trial *trial)
{
    struct breach *breach = trial->breach;
    double number = NAN, bound = NAN;
    enum row_outcome outcome = read_number(trial, breach->cell, &number);
    if (outcome != ROW_HOLDS)
        return outcome;
    if ((outcome = read_number(trial, breach->other, &bound)) != ROW_HOLDS)
        return outcome;
    /* `fail` among times is not a time of 0. */
    breach->not_numeric = (bound < 0 || bound > 1) && value_is_truth(breach->cell);
    if (breach->not_numeric)
        return ROW_BROKEN;
    double tolerance = value_tolerance(&trial->tally->rule->within, bound);
    if (breach->cause == PREDICATE_MAX)
        return holds_if(number <= bound + tolerance);
    if (mistakes_the_scale(breach, number))
        return give_up(trial, "a percentage is a share of 1, and this value is above 1; write "
                              "'min' without the % sign");
    return holds_if(number >= bound - tolerance);
}

static enum row_outcome test_length(const struct trial *trial)
{
    struct breach *breach = trial->breach;
    double bound = value_numeric(breach->other).number;
    breach->figure = (double)value_length(breach->cell);
    return holds_if(breach->cause == PREDICATE_MIN_LENGTH ? breach->figure >= bound
                                                          : breach->figure <= bound);
}

static enum row_outcome test_equals(const struct trial *trial)
{
    const struct breach *breach = trial->breach;
    return holds_if(value_equals(breach->cell, breach->other, &trial->tally->rule->within));
}

static enum row_outcome test_is_listed(const struct trial *trial)
{
    return holds_if(value_equals(trial->breach->cell, trial->breach->other, &(struct amount){0}));
}

static enum row_outcome test_is_unlisted(const struct trial *trial)
{
    return holds_if(test_is_listed(trial) == ROW_BROKEN &&
                    !value_has_item(trial->breach->cell, trial->breach->other));
}

static bool held_banned_secret(const struct breach *breach)
{
    return (breach->cause == PREDICATE_NOT_CONTAINS || breach->cause == PREDICATE_NOT_MATCHES) &&
           marker_names_ban(breach->cell->text, breach->cell->length,
                            breach->operand->operand->text);
}

static enum row_outcome test_contains(const struct trial *trial)
{
    const struct breach *breach = trial->breach;
    bool found = value_contains(breach->cell, breach->other) || held_banned_secret(breach);
    return holds_if(found == (breach->cause == PREDICATE_CONTAINS));
}

static enum row_outcome test_matches(const struct trial *trial)
{
    const struct breach *breach = trial->breach;
    struct search search = value_search(breach->cell, breach->operand->pattern);
    if (search.outcome == SEARCH_GAVE_UP)
        return give_up(trial, "its pattern reached the match limit; rewrite repeats within "
                              "repeats, such as (a+)+");
    bool found = search.outcome == SEARCH_FOUND || held_banned_secret(breach);
    return holds_if(found == (breach->cause == PREDICATE_MATCHES));
}

static enum row_outcome test_similar(const struct trial *trial)
{
    const struct rule *rule = trial->tally->rule;
    struct breach *breach = trial->breach;
    const struct span left = {breach->cell->text, breach->cell->length},
                      right = {breach->other->text, breach->other->length};
    breach->figure =
        rule->overlap == OVERLAP_F1 ? similarity_f1(left, right) : similarity_rouge_l(left, right);
    if (isnan(breach->figure))
        return give_up(trial, "both texts are too long for ROUGE-L; use 'overlap: f1'");
    return holds_if(breach->figure >= rule->at_least);
}

static enum row_outcome test_sum(const struct trial *trial)
{
    const struct bound_rule *tally = trial->tally;
    struct breach *breach = trial->breach;
    double wanted = value_numeric(breach->other).number, size = 0;
    breach->figure = 0;
    for (size_t i = 0; i < tally->columns.count; i++) {
        const struct cell *cell = &trial->row->cells[tally->columns.items[i]];
        double part = value_is_missing(cell) ? 0 : value_sum(cell);
        if (isnan(part)) {
            *breach =
                (struct breach){PREDICATE_SUMS_TO, i, cell, .figure = NAN, .not_numeric = true};
            return ROW_BROKEN;
        }
        breach->figure += part;
        size += fabs(part);
    }
    /* The default is capped so that large counts must still add up exactly. */
    double tolerance = tally->rule->within.text ? value_tolerance(&tally->rule->within, wanted)
                                                : DEFAULT_SUM_TOLERANCE * fmin(size, 1);
    tolerance += DBL_EPSILON * size * (double)(tally->columns.count - 1);
    return holds_if(isfinite(size) && fabs(breach->figure - wanted) <= tolerance);
}

static enum row_outcome (*const tests[PREDICATE_COUNT])(const struct trial *) = {
    [PREDICATE_MIN] = test_bound,         [PREDICATE_MAX] = test_bound,
    [PREDICATE_ONE_OF] = test_is_listed,  [PREDICATE_NONE_OF] = test_is_unlisted,
    [PREDICATE_MIN_LENGTH] = test_length, [PREDICATE_MAX_LENGTH] = test_length,
    [PREDICATE_CONTAINS] = test_contains, [PREDICATE_NOT_CONTAINS] = test_contains,
    [PREDICATE_MATCHES] = test_matches,   [PREDICATE_NOT_MATCHES] = test_matches,
    [PREDICATE_EQUALS] = test_equals,     [PREDICATE_SIMILAR_TO] = test_similar,
    [PREDICATE_SUMS_TO] = test_sum,
};

/* NULL for the baseline's value in a row that has no partner. */
static const struct cell *operand_cell(const struct row *row, const struct bound_operand *bound)
{
    if (bound->operand->kind == OPERAND_LITERAL)
        return &bound->literal;
    if (bound->operand->kind == OPERAND_COLUMN)
        return &row->cells[bound->position];
    return row->baseline ? &row->baseline[bound->position] : NULL;
}

static enum row_outcome test_operand(const struct trial *trial, enum predicate predicate,
                                     size_t index)
{
    struct breach *breach = trial->breach;
    breach->cause = predicate;
    breach->operand = &trial->tally->operands[predicate][index];
    breach->other = operand_cell(trial->row, breach->operand);
    breach->figure = NAN;
    if (!breach->other)
        return ROW_HOLDS;
    if (breach->operand->operand->kind == OPERAND_LITERAL || !value_is_missing(breach->other))
        return tests[predicate](trial);
    if (predicate == PREDICATE_EQUALS || predicate == PREDICATE_ONE_OF)
        return holds_if(value_same_text(breach->cell, breach->other));
    return holds_if(trial->tally->rule->optional);
}

/* `one_of` needs any of its operands to hold, and every other predicate all of them. */
static enum row_outcome test_predicate(const struct trial *trial, enum predicate predicate)
{
    enum row_outcome go_on = predicate == PREDICATE_ONE_OF ? ROW_BROKEN : ROW_HOLDS;
    enum row_outcome outcome = ROW_HOLDS;
    for (size_t i = 0; i < trial->tally->rule->operands[predicate].count; i++)
        if ((outcome = test_operand(trial, predicate, i)) != go_on)
            break;
    return outcome;
}

/* NA, none and their like are values to a rule that names them. */
static bool is_named(const struct bound_rule *tally, const struct cell *cell)
{
    static const enum predicate naming[] = {PREDICATE_ONE_OF, PREDICATE_NONE_OF, PREDICATE_EQUALS};
    if (cell->type == CELL_ABSENT)
        return false;
    for (size_t i = 0; i < COUNT_OF(naming); i++) {
        for (size_t j = 0; j < tally->rule->operands[naming[i]].count; j++) {
            const struct bound_operand *bound = &tally->operands[naming[i]][j];
            if (bound->operand->kind == OPERAND_LITERAL && value_same_text(cell, &bound->literal))
                return true;
        }
    }
    return false;
}

/* Even in an optional column, a value that one of two equal columns has lost is a difference. */
static enum row_outcome test_missing(const struct trial *trial)
{
    const struct bound_rule *tally = trial->tally;
    trial->breach->cause = CAUSE_MISSING;
    if (!tally->rule->optional || !tally->rule->operands[PREDICATE_EQUALS].count)
        return holds_if(tally->rule->optional);
    const struct bound_operand *bound = tally->operands[PREDICATE_EQUALS];
    const struct cell *other = operand_cell(trial->row, bound);
    return holds_if(bound->operand->kind == OPERAND_LITERAL || !other || value_is_missing(other));
}

static enum row_outcome test_column(struct trial *trial, size_t column)
{
    const struct bound_rule *tally = trial->tally;
    const struct cell *cell = &trial->row->cells[tally->columns.items[column]];
    *trial->breach = (struct breach){CAUSE_TYPE, column, cell, .figure = NAN};
    if (value_is_missing(cell) && !is_named(tally, cell))
        return test_missing(trial);
    trial->has_value = true;
    enum row_outcome outcome = holds_if(value_has_type(cell, tally->rule->type));
    for (enum predicate predicate = 0; outcome == ROW_HOLDS && predicate < PREDICATE_SUMS_TO;
         predicate++)
        outcome = test_predicate(trial, predicate);
    return outcome;
}

enum row_outcome predicates_test(struct trial *trial)
{
    enum row_outcome outcome = ROW_HOLDS;
    for (size_t i = 0; outcome == ROW_HOLDS && i < trial->tally->columns.count; i++)
        outcome = test_column(trial, i);
    if (outcome == ROW_HOLDS && trial->has_value)
        outcome = test_predicate(trial, PREDICATE_SUMS_TO);
    return outcome;
}
