/* All that a rule asks of one row alone. Before each test, `breach` is set to the cell and the
 * operand being compared, so it already describes the fault if the test fails. */

#include <float.h>

#include "gate/rules/bound_rule.h"
#include "gate/rules/value.h"
#include "stats/scores/similarity.h"

/* Probabilities in single precision, or printed to six places, miss their sum by less. */
#define DEFAULT_SUM_TOLERANCE 1e-5

/* To try each item of a list this short is quicker than to look the value up. */
enum { SHORT_LIST = 8 };

static enum row_outcome holds_if(bool condition)
{
    return condition ? ROW_HOLDS : ROW_BROKEN;
}

/* Stops the reading at this row: what cannot be decided must not count as a pass. */
static enum row_outcome refuse_row(const struct row_test *test, const char *reason)
{
    const struct rule *rule = test->bound->rule;
    error_format(test->error, test->row->place, "the rule '%.100s' (%s:%zu) cannot be decided: %s",
                 rule->name, rule->place.file, rule->place.line, reason);
    return ROW_ERROR;
}

static enum row_outcome read_number(const struct row_test *test, const struct cell *cell,
                                    double *number)
{
    struct numeric numeric = value_numeric(cell);
    const char **unit = &test->bound->found.unit;
    if (numeric.unit && *unit && strcmp(numeric.unit, *unit) != 0)
        return refuse_row(test, "its numbers have different units; write them all in one");
    *unit = *unit ? *unit : numeric.unit;
    *number = numeric.number;
    test->breach->not_numeric = isnan(numeric.number);
    return holds_if(!isnan(numeric.number));
}

/* On a scale of 0 to 100, nearly every value would clear `min: 95%`, which is 0.95. */
static bool mistakes_the_scale(const struct breach *breach, double number)
{
    const struct cell *cell = breach->cell;
    return breach->operand->operand->percent && number > 1 && breach->other->number <= 1 &&
           breach->other->number > 0 && cell->text[cell->length - 1] != '%';
}

static enum row_outcome test_bound(const struct row_test *test)
{
    struct breach *breach = test->breach;
    double number = NAN, limit = NAN;
    enum row_outcome outcome = read_number(test, breach->cell, &number);
    if (outcome != ROW_HOLDS)
        return outcome;
    if ((outcome = read_number(test, breach->other, &limit)) != ROW_HOLDS)
        return outcome;
    /* Against a bound outside 0 to 1, a word such as `fail` must not be read as the number 0. */
    breach->not_numeric = (limit < 0 || limit > 1) && value_is_truth(breach->cell);
    if (breach->not_numeric)
        return ROW_BROKEN;
    double tolerance = value_tolerance(&test->bound->rule->within, limit);
    if (breach->cause == PREDICATE_MAX)
        return holds_if(number <= limit + tolerance);
    if (mistakes_the_scale(breach, number))
        return refuse_row(test, "a percentage is a share of 1, and this value is above 1; write "
                                "'min' without the % sign");
    return holds_if(number >= limit - tolerance);
}

/* An operand that is no number stands for its own length. */
static enum row_outcome test_length(const struct row_test *test)
{
    struct breach *breach = test->breach;
    double limit = value_numeric(breach->other).number;
    if (isnan(limit) || value_is_truth(breach->other))
        limit = (double)value_length(breach->other);
    breach->figure = (double)value_length(breach->cell);
    return holds_if(breach->cause == PREDICATE_MIN_LENGTH ? breach->figure >= limit
                                                          : breach->figure <= limit);
}

static enum row_outcome test_equals(const struct row_test *test)
{
    const struct breach *breach = test->breach;
    return holds_if(value_equals(breach->cell, breach->other, &test->bound->rule->within));
}

static enum row_outcome test_is_listed(const struct row_test *test)
{
    return holds_if(value_equals(test->breach->cell, test->breach->other, &(struct amount){0}));
}

static enum row_outcome test_is_unlisted(const struct row_test *test)
{
    return holds_if(test_is_listed(test) == ROW_BROKEN &&
                    !value_has_item(test->breach->cell, test->breach->other));
}

static enum row_outcome test_contains(const struct row_test *test)
{
    const struct breach *breach = test->breach;
    bool found = value_contains(breach->cell, breach->other);
    return holds_if(found == (breach->cause == PREDICATE_CONTAINS));
}

static enum row_outcome test_matches(const struct row_test *test)
{
    const struct breach *breach = test->breach;
    enum search_outcome search = value_search(breach->cell, breach->operand->pattern);
    if (search == SEARCH_GAVE_UP)
        return refuse_row(test, "its pattern reached the match limit; rewrite repeats within "
                                "repeats, such as (a+)+");
    return holds_if((search == SEARCH_FOUND) == (breach->cause == PREDICATE_MATCHES));
}

static enum row_outcome test_similar(const struct row_test *test)
{
    const struct rule *rule = test->bound->rule;
    struct breach *breach = test->breach;
    const struct span left = {breach->cell->text, breach->cell->length},
                      right = {breach->other->text, breach->other->length};
    breach->figure =
        rule->overlap == OVERLAP_F1 ? similarity_f1(left, right) : similarity_rouge_l(left, right);
    if (isnan(breach->figure))
        return refuse_row(test, "both texts are too long for ROUGE-L; use 'overlap: f1'");
    return holds_if(breach->figure >= rule->at_least);
}

static enum row_outcome test_sum(const struct row_test *test)
{
    const struct bound_rule *bound = test->bound;
    struct breach *breach = test->breach;
    double wanted = value_numeric(breach->other).number, size = 0;
    breach->figure = 0;
    for (size_t i = 0; i < bound->columns.count; i++) {
        const struct cell *cell = &test->row->cells[bound->columns.items[i]];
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
    double tolerance = bound->rule->within.text ? value_tolerance(&bound->rule->within, wanted)
                                                : DEFAULT_SUM_TOLERANCE * fmin(size, 1);
    tolerance += DBL_EPSILON * size * (double)(bound->columns.count - 1);
    return holds_if(isfinite(size) && fabs(breach->figure - wanted) <= tolerance);
}

static enum row_outcome (*const tests[PREDICATE_COUNT])(const struct row_test *) = {
    [PREDICATE_MIN] = test_bound,         [PREDICATE_MAX] = test_bound,
    [PREDICATE_ONE_OF] = test_is_listed,  [PREDICATE_NONE_OF] = test_is_unlisted,
    [PREDICATE_MIN_LENGTH] = test_length, [PREDICATE_MAX_LENGTH] = test_length,
    [PREDICATE_CONTAINS] = test_contains, [PREDICATE_NOT_CONTAINS] = test_contains,
    [PREDICATE_MATCHES] = test_matches,   [PREDICATE_NOT_MATCHES] = test_matches,
    [PREDICATE_EQUALS] = test_equals,     [PREDICATE_SIMILAR_TO] = test_similar,
    [PREDICATE_SUMS_TO] = test_sum,
};

/* NULL for the baseline's value in a row that has no partner. */
static const struct cell *operand_cell(const struct rule_row *row,
                                       const struct bound_operand *resolved)
{
    if (resolved->operand->kind == OPERAND_LITERAL)
        return &resolved->literal;
    if (resolved->operand->kind == OPERAND_COLUMN)
        return &row->cells[resolved->position];
    return row->baseline ? &row->baseline[resolved->position] : NULL;
}

static enum row_outcome test_operand(struct row_test *test, enum predicate predicate, size_t index)
{
    struct breach *breach = test->breach;
    breach->cause = predicate;
    breach->operand = &test->bound->operands[predicate][index];
    breach->other = operand_cell(test->row, breach->operand);
    breach->figure = NAN;
    if (!breach->other)
        return ROW_HOLDS;
    bool literal = breach->operand->operand->kind == OPERAND_LITERAL;
    if (literal || !value_is_missing(breach->other))
        return hidden_in(test->row, breach->cell) ||
                       (!literal && hidden_in(test->row, breach->other))
                   ? hidden_test(test, predicate)
                   : tests[predicate](test);
    if (value_is_unparsed(breach->other))
        return ROW_BROKEN;
    if (predicate == PREDICATE_EQUALS || predicate == PREDICATE_ONE_OF)
        return holds_if(value_same_text(breach->cell, breach->other));
    return holds_if(test->bound->rule->optional);
}

/* With NULL `items`, all the predicate's operands. A marker may stand for any of them. */
static struct positions operands_to_try(const struct row_test *test, enum predicate predicate)
{
    struct bound_rule *bound = test->bound;
    size_t count = bound->rule->operands[predicate].count;
    if (count <= SHORT_LIST || (predicate != PREDICATE_ONE_OF && predicate != PREDICATE_NONE_OF) ||
        hidden_in(test->row, test->breach->cell))
        return (struct positions){NULL, count};
    return shortlist_find(predicate == PREDICATE_ONE_OF ? &bound->one_of : &bound->none_of,
                          test->breach->cell);
}

/* `one_of` needs any of its operands to hold, and every other predicate all of them. */
static enum row_outcome test_predicate(struct row_test *test, enum predicate predicate)
{
    enum row_outcome go_on = predicate == PREDICATE_ONE_OF ? ROW_BROKEN : ROW_HOLDS;
    enum row_outcome outcome = ROW_HOLDS;
    struct positions tried = operands_to_try(test, predicate);
    for (size_t i = 0; i < tried.count; i++)
        if ((outcome = test_operand(test, predicate, positions_at(tried, i))) != go_on)
            break;
    return outcome;
}

/* A word such as NA or none counts as a value, not as missing, if the rule lists it. */
static bool is_named(const struct row_test *test, const struct cell *cell)
{
    static const enum predicate naming[] = {PREDICATE_ONE_OF, PREDICATE_NONE_OF, PREDICATE_EQUALS};
    if (cell->type == CELL_ABSENT)
        return false;
    for (size_t i = 0; i < COUNT_OF(naming); i++) {
        struct positions tried = operands_to_try(test, naming[i]);
        for (size_t j = 0; j < tried.count; j++) {
            const struct bound_operand *resolved =
                &test->bound->operands[naming[i]][positions_at(tried, j)];
            if (resolved->operand->kind == OPERAND_LITERAL &&
                value_same_text(cell, &resolved->literal))
                return true;
        }
    }
    return false;
}

/* Even in an optional column, a value that one of two equal columns has lost is a difference. */
static enum row_outcome test_missing(const struct row_test *test)
{
    const struct bound_rule *bound = test->bound;
    test->breach->cause = CAUSE_MISSING;
    if (!bound->rule->optional || !bound->rule->operands[PREDICATE_EQUALS].count)
        return holds_if(bound->rule->optional);
    const struct bound_operand *resolved = bound->operands[PREDICATE_EQUALS];
    const struct cell *other = operand_cell(test->row, resolved);
    return holds_if(resolved->operand->kind == OPERAND_LITERAL || !other ||
                    value_is_missing(other));
}

static enum row_outcome test_column(struct row_test *test, size_t column)
{
    const struct bound_rule *bound = test->bound;
    const struct cell *cell = &test->row->cells[bound->columns.items[column]];
    *test->breach = (struct breach){CAUSE_TYPE, column, cell, .figure = NAN};
    if (value_is_unparsed(cell)) {
        test->breach->cause = CAUSE_MISSING;
        return ROW_BROKEN;
    }
    if (value_is_missing(cell) && !is_named(test, cell))
        return test_missing(test);
    test->has_value = true;
    bool unknown =
        bound->rule->type == TYPE_JSON && cell->type == CELL_TEXT && hidden_in(test->row, cell);
    test->undecided |= unknown;
    enum row_outcome outcome = holds_if(unknown || value_has_type(cell, bound->rule->type));
    for (enum predicate predicate = 0; outcome == ROW_HOLDS && predicate < PREDICATE_SUMS_TO;
         predicate++)
        if (bound->rule->operands[predicate].count)
            outcome = test_predicate(test, predicate);
    return outcome;
}

enum row_outcome predicates_test(struct row_test *test)
{
    enum row_outcome outcome = ROW_HOLDS;
    for (size_t i = 0; outcome == ROW_HOLDS && i < test->bound->columns.count; i++)
        outcome = test_column(test, i);
    if (outcome == ROW_HOLDS && test->has_value)
        outcome = test_predicate(test, PREDICATE_SUMS_TO);
    return outcome;
}
