/* The candidate's columns and their types, against the baseline's. */
#include "base/text/text.h"
#include "baseline/recording.h"
#include "gate/rules/rule_set.h"
#include "gate/samples/finding.h"

enum {
    SCALAR_TYPES = 1 << CELL_NUMBER | 1 << CELL_BOOLEAN | 1 << CELL_TEXT,
    VALUE_TYPES = SCALAR_TYPES | 1 << CELL_NESTED,
    NO_VALUE_TYPES = 1 << CELL_ABSENT | 1 << CELL_MISSING,
};

/* In a text table, a type is only a guess from how the cell looks. */
static bool is_text_table(const struct table *table)
{
    static const char *const formats[] = {"csv", "tsv", "numbers"};
    for (size_t i = 0; i < table->file_count; i++)
        for (size_t j = 0; j < COUNT_OF(formats); j++)
            if (strcmp(table->recording ? table->recording->format : table->files[i].format,
                       formats[j]) == 0)
                return true;
    return false;
}

static unsigned types_of(const struct table *table, const char *name)
{
    const struct column *column = table_find(table, name);
    return column ? column->types : 0;
}

/* With both sides in one file, each has an entry for the other's columns. */
static bool is_present(unsigned types)
{
    return types & ~(1U << CELL_ABSENT);
}

static const char *type_words(unsigned types, struct arena *arena)
{
    static const char *const words[] = {[CELL_NUMBER] = "numbers",
                                        [CELL_BOOLEAN] = "booleans",
                                        [CELL_TEXT] = "text",
                                        [CELL_NESTED] = "arrays or objects"};
    const char *text = "";
    for (size_t type = CELL_NUMBER; type < COUNT_OF(words); type++)
        if (types >> type & 1)
            text = arena_printf(arena, "%s%s%s", text, *text ? " and " : "", words[type]);
    return *text ? text : "no values";
}

static bool has_changed_type(unsigned before, unsigned after, bool guessed)
{
    if (!(before & VALUE_TYPES))
        return false;
    if (!(after & VALUE_TYPES))
        return !(before & NO_VALUE_TYPES);
    /* Free text is now and then 42, or yes. */
    if (guessed && before & after & 1 << CELL_TEXT)
        before |= SCALAR_TYPES;
    return after & ~before & VALUE_TYPES;
}

/* NULL if the column keeps its shape. */
static const char *describe_change(const struct column *column, struct gate_sides sides,
                                   struct arena *arena)
{
    unsigned after = types_of(sides.candidate, column->name);
    if (!is_present(after))
        return "the candidate lacks this column; restore it, or take a new baseline";
    bool guessed = is_text_table(sides.baseline) || is_text_table(sides.candidate);
    if (!has_changed_type(column->types, after, guessed))
        return NULL;
    return arena_printf(arena,
                        "the baseline has %s here, and the candidate %s; restore the type, or take "
                        "a new baseline",
                        type_words(column->types, arena), type_words(after, arena));
}

static struct check *add_check(const struct policy *policy, struct result *result)
{
    struct check *check = result_add_check(result, KIND_SHAPE);
    check->layer = LAYER_SCHEMA;
    check->name = "shape";
    check->threshold.source = policy->shape_source;
    return check;
}

/* The keys of an object that is gone are not news. */
static bool has_lost_parent(const char *name, struct gate_sides sides, struct arena *arena)
{
    const char *dot = strrchr(name, '.');
    if (!dot)
        return false;
    const char *parent = arena_text(arena, name, (size_t)(dot - name));
    return types_of(sides.baseline, parent) >> CELL_NESTED & 1 &&
           !is_present(types_of(sides.candidate, parent));
}

void shape_judge(const struct policy *policy, struct gate_sides sides, struct result *result)
{
    size_t compared = 0, first_check = result->check_count;
    for (size_t i = 0; i < sides.baseline->column_count; i++) {
        const struct column *column = sides.baseline->columns[i];
        if (!is_present(column->types))
            continue;
        compared++;
        const char *change = describe_change(column, sides, &result->arena);
        if (!change || has_lost_parent(column->name, sides, &result->arena))
            continue;
        struct check *check = add_check(policy, result);
        check->status = action_status(policy->shape);
        check->metric = arena_string(&result->arena, column->name);
        check->message = change;
    }
    if (result->check_count == first_check)
        add_check(policy, result)->message =
            arena_printf(&result->arena, "the candidate keeps the baseline's %zu column%s",
                         compared, text_plural(compared));
}
