/* A score's paired cases, as their owner knows them. */
#include "gate/scores/scoring.h"

#include <strings.h>

#include "base/text/quantity.h"
#include "base/text/text.h"

/* A longer text is not cut short, as half of a secret would not be found and taken out. */
enum { LONGEST_SHOWN = 60 };

enum better scoring_row_better(const struct scoring *scoring, enum better better)
{
    enum score_kind kind = scoring->metric->score.kind;
    if (better == BETTER_SAME || (kind != SCORE_R2 && kind != SCORE_FALSE_POSITIVE_RATE))
        return better;
    return better == BETTER_HIGHER ? BETTER_LOWER : BETTER_HIGHER;
}

bool scoring_row_counts(const struct scoring *scoring, size_t row)
{
    enum score_kind kind = scoring->metric->score.kind;
    if (!scoring->binary || (kind != SCORE_RECALL && kind != SCORE_FALSE_POSITIVE_RATE))
        return true;
    return (scoring->sides[CANDIDATE].labels[row] != 0) == (kind == SCORE_RECALL);
}

static const char *show_cell(const struct column *column, size_t row, struct arena *arena)
{
    const char *text = column->labels ? table_label(column, row) : NULL;
    if (!text)
        return arena_string(arena, quantity_value(column->numbers[row], column->unit).text);
    return text_width(text) > LONGEST_SHOWN ? "(a long text)" : arena_printf(arena, "'%s'", text);
}

/* Whether a rule bans some text in the column, or in one that holds it. */
static bool is_watched(const struct policy *policy, const char *name)
{
    for (const struct rule *rule = policy->rules;
         policy->rules && rule < policy->rules + policy->rule_count; rule++) {
        bool bans = rule->operands[PREDICATE_NOT_MATCHES].count ||
                    rule->operands[PREDICATE_NOT_CONTAINS].count;
        for (size_t i = 0; bans && i < rule->columns.count; i++) {
            size_t length = strlen(rule->columns.items[i]);
            if (name_same(name, rule->columns.items[i]) ||
                (strncasecmp(name, rule->columns.items[i], length) == 0 && name[length] == '.'))
                return true;
        }
    }
    return false;
}

const char *scoring_describe_case(const struct scoring *scoring, const struct policy *policy,
                                  const size_t rows[SIDE_COUNT], struct arena *arena)
{
    const struct scoring_side *sides = scoring->sides;
    const struct score *score = &scoring->metric->score;
    if (score->kind == SCORE_SIMILARITY || score->kind == SCORE_CATEGORIES ||
        is_watched(policy, score->label) || is_watched(policy, score->prediction))
        return NULL;
    enum side_index side = rows[CANDIDATE] == NO_ROW ? BASELINE : CANDIDATE;
    const char *label = show_cell(sides[side].label, rows[side], arena);
    const char *before = show_cell(sides[BASELINE].prediction, rows[BASELINE], arena);
    if (side == BASELINE)
        return arena_printf(arena, "labelled %s, predicted %s", label, before);
    return arena_printf(arena, "labelled %s, predicted %s and now %s", label, before,
                        show_cell(sides[CANDIDATE].prediction, rows[CANDIDATE], arena));
}
