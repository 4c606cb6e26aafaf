/* Rules on rows that were stored with markers for their secrets. When such a row is stored, what
 * each rule made of the real row is kept with it, under a key. Without that, a rule decides only
 * what no secret could change, and leaves the rest undecided. */
#include "base/redaction/marker.h"
#include "gate/rules/bound_rule.h"
#include "gate/rules/value.h"
#include "read/builder/cell_text.h"

/* Stored files keep these, and the letters of the causes, so they can never change. */
enum { OUTCOME_HOLDS = '+', OUTCOME_NOT_SELECTED = '.', KEY_DIGITS = 6 };
static const char CAUSE_LETTERS[] = "GHIJKLMNOPQRSTU";
_Static_assert(sizeof CAUSE_LETTERS - 1 == CAUSE_TYPE + 1, "a letter for each cause of one row");

static enum hiding hiding_of(const struct cell *cell)
{
    return cell->length ? marker_hiding(cell_span(cell)) : HIDES_NOTHING;
}

/* Gives whether it has a marker. */
static bool describe_cell(struct buffer *out, const struct cell *cell)
{
    buffer_printf(out, "%zu:", cell->length);
    if (cell->length)
        buffer_add(out, cell->text, cell->length);
    return hiding_of(cell) != HIDES_NOTHING;
}

static void describe_word(struct buffer *out, const char *word)
{
    buffer_printf(out, "%zu:%s", strlen(word), word);
}

/* All that bears on one row's outcome. Gives whether any of its cells has a marker. */
static bool describe_test(struct buffer *out, const struct bound_rule *bound,
                          const struct cell *cells)
{
    const struct rule *rule = bound->rule;
    bool hidden = false;
    buffer_printf(out, "%d %s %d %.17g", rule->optional, value_type_name(rule->type),
                  (int)rule->overlap, rule->at_least);
    describe_word(out, rule->within.text ? rule->within.text : "");
    for (size_t i = 0; i < bound->columns.count; i++)
        hidden |= describe_cell(out, &cells[bound->columns.items[i]]);
    for (size_t i = 0; i < bound->where.count; i++) {
        buffer_add_string(out, "where");
        hidden |= describe_cell(out, &cells[bound->where.items[i]]);
        for (size_t j = 0; j < rule->where.conditions[i].patterns.count; j++)
            describe_word(out, rule->where.conditions[i].patterns.items[j]);
    }
    for (enum predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++) {
        for (size_t i = 0; i < rule->operands[predicate].count; i++) {
            const struct bound_operand *resolved = &bound->operands[predicate][i];
            describe_word(out, predicate_name(predicate));
            if (resolved->operand->kind == OPERAND_LITERAL)
                describe_word(out, resolved->operand->text);
            else
                hidden |= describe_cell(out, &cells[resolved->position]);
        }
    }
    return hidden;
}

bool hidden_key(struct bound_rule *bound, const struct cell *cells, struct digest_text *key)
{
    buffer_truncate(&bound->scratch, 0);
    if (bound->paired || !describe_test(&bound->scratch, bound, cells))
        return false;
    *key = digest_of_bytes(bound->scratch.bytes, bound->scratch.length);
    key->text[KEY_DIGITS] = '\0';
    return true;
}

char hidden_outcome(struct bound_rule *bound, const struct cell *cells)
{
    struct breach breach;
    struct error ignored;
    if (bound->paired || !bound_rule_selects(bound, cells))
        return OUTCOME_NOT_SELECTED;
    enum row_outcome outcome =
        predicates_test(&(struct row_test){.bound = bound,
                                           .row = &(struct rule_row){.cells = cells},
                                           .breach = &breach,
                                           .error = &ignored});
    if (outcome == ROW_BROKEN)
        return CAUSE_LETTERS[breach.cause];
    return outcome == ROW_HOLDS ? OUTCOME_HOLDS : '?';
}

static char recall(struct bound_rule *bound, const struct rule_row *row)
{
    struct digest_text key;
    const char *found = row->outcomes && *row->outcomes && hidden_key(bound, row->cells, &key)
                            ? strstr(row->outcomes, key.text)
                            : NULL;
    if (!found || !found[KEY_DIGITS])
        return '\0';
    char outcome = found[KEY_DIGITS];
    bool known = outcome == OUTCOME_HOLDS || outcome == OUTCOME_NOT_SELECTED ||
                 strchr(CAUSE_LETTERS, outcome);
    return (char)(known ? outcome : '\0');
}

static bool obscures_selection(const struct bound_rule *bound, const struct cell *cells)
{
    for (size_t i = 0; i < bound->where.count; i++) {
        const struct names *patterns = &bound->rule->where.conditions[i].patterns;
        const struct cell *cell = &cells[bound->where.items[i]];
        for (size_t j = 0; hiding_of(cell) && j < patterns->count; j++)
            if (marker_obscures_glob(cell_span(cell), patterns->items[j]) ||
                marker_stands_for(cell_span(cell), span_of(patterns->items[j])))
                return true;
    }
    return false;
}

bool hidden_selects(struct bound_rule *bound, struct rule_row *row)
{
    if (!row->outcomes)
        return bound_rule_selects(bound, row->cells);
    row->recalled = recall(bound, row);
    if (row->recalled)
        return row->recalled != OUTCOME_NOT_SELECTED;
    if (!obscures_selection(bound, row->cells))
        return bound_rule_selects(bound, row->cells);
    bound->found.undecided++;
    bound->found.rows++;
    return false;
}

enum row_outcome hidden_recall(struct row_test *test)
{
    test->has_value = true;
    if (test->row->recalled == OUTCOME_HOLDS)
        return ROW_HOLDS;
    *test->breach = (struct breach){
        .cause = (size_t)(strchr(CAUSE_LETTERS, test->row->recalled) - CAUSE_LETTERS),
        .figure = NAN};
    return ROW_BROKEN;
}

enum hiding hidden_in(const struct rule_row *row, const struct cell *cell)
{
    return row->outcomes ? hiding_of(cell) : HIDES_NOTHING;
}

/* Whether the banned thing is in what was left in the clear, or has an older tape's mark. */
static bool shows_banned(const struct breach *breach)
{
    const struct span all = cell_span(breach->cell);
    struct search found = {0};
    if (breach->operand->pattern)
        found = pattern_search(breach->operand->pattern, all.text, all.length, 0);
    for (struct span rest = all; rest.length;) {
        struct span clear = marker_take(&rest).before;
        size_t start = (size_t)(clear.text - all.text);
        if (found.outcome == SEARCH_FOUND && found.start >= start && found.end > found.start &&
            found.end <= start + clear.length)
            return true;
        if (!breach->operand->pattern &&
            value_contains(
                &(struct cell){.type = CELL_TEXT, .text = clear.text, .length = clear.length},
                breach->other))
            return true;
    }
    return marker_names_ban(all, breach->operand->operand->text);
}

enum row_outcome hidden_test(struct row_test *test, enum predicate predicate)
{
    const struct cell *cell = test->breach->cell, *other = test->breach->other;
    if ((predicate == PREDICATE_NOT_CONTAINS || predicate == PREDICATE_NOT_MATCHES) &&
        shows_banned(test->breach))
        return ROW_BROKEN;
    bool compares = predicate == PREDICATE_EQUALS || predicate == PREDICATE_ONE_OF ||
                    predicate == PREDICATE_NONE_OF;
    if (compares && hiding_of(cell) != HIDES_WHOLLY && hiding_of(other) != HIDES_WHOLLY) {
        bool same =
            cell->length && other->length &&
            (value_same_text(cell, other) || marker_stands_for(cell_span(cell), cell_span(other)) ||
             marker_stands_for(cell_span(other), cell_span(cell)));
        if (same || (cell->type != CELL_NESTED && other->type != CELL_NESTED))
            return same != (predicate == PREDICATE_NONE_OF) ? ROW_HOLDS : ROW_BROKEN;
    }
    test->undecided = true;
    return ROW_HOLDS;
}
