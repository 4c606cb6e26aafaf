/* The candidate's columns and their types, against the baseline's. */
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "gate/plan/plan.h"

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
            if (strcmp(table->source_format ? table->source_format : table->files[i].format,
                       formats[j]) == 0)
                return true;
    return false;
}

static unsigned types_of(const struct table *table, const char *name)
{
    const struct column *column = table_find(table, name);
    return column ? column->types : 0;
}

/* With both sides in one file, a side lists columns that only the other has values in. */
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
    /* In a column of text, a cell such as 42 or yes is no change of type. */
    if (guessed && before & after & 1 << CELL_TEXT)
        before |= SCALAR_TYPES;
    return after & ~before & VALUE_TYPES;
}

/* NULL if the column keeps its shape. */
static const char *describe_change(const struct column *column, const struct table *const *tables,
                                   struct arena *arena)
{
    unsigned after = types_of(tables[CANDIDATE], column->name);
    if (!is_present(after))
        return "the candidate lacks this column; restore it, or take a new baseline";
    bool guessed = is_text_table(tables[BASELINE]) || is_text_table(tables[CANDIDATE]);
    if (!has_changed_type(column->types, after, guessed))
        return NULL;
    return arena_printf(arena,
                        "the baseline has %s here, and the candidate %s; restore the type, or take "
                        "a new baseline",
                        type_words(column->types, arena), type_words(after, arena));
}

static struct check *add_check(const struct policy *policy, struct result *result)
{
    struct check *check = result_add_check(result, &shape_check);
    check->layer = LAYER_SCHEMA;
    check->subject.name = "shape";
    check->threshold.source = policy->shape_source;
    return check;
}

/* When a whole object is gone, its keys are not reported one by one. */
static bool has_lost_parent(const char *name, const struct table *const *tables,
                            struct arena *arena)
{
    const char *dot = strrchr(name, '.');
    if (!dot)
        return false;
    const char *parent = arena_text(arena, name, (size_t)(dot - name));
    return types_of(tables[BASELINE], parent) >> CELL_NESTED & 1 &&
           !is_present(types_of(tables[CANDIDATE], parent));
}

/* Adds a check for each of the baseline's columns that is gone or has another type, or else one
 * that passes. */
static void judge(const struct plan *plan, struct result *result)
{
    const struct policy *policy = plan->policy;
    const struct table *const *tables = plan->grouping.tables;
    if (!policy->shape_source.file || !tables[BASELINE])
        return;
    size_t compared = 0, first_check = result->check_count;
    for (size_t i = 0; i < tables[BASELINE]->column_count; i++) {
        const struct column *column = tables[BASELINE]->columns[i];
        if (!is_present(column->types))
            continue;
        compared++;
        const char *change = describe_change(column, tables, &result->arena);
        if (!change || has_lost_parent(column->name, tables, &result->arena))
            continue;
        struct check *check = add_check(policy, result);
        check->status = absence_status(policy->shape);
        check->subject.metric = arena_string(&result->arena, column->name);
        check->message = change;
    }
    if (result->check_count == first_check)
        add_check(policy, result)->message =
            arena_printf(&result->arena, "the candidate keeps the baseline's %zu column%s",
                         compared, text_plural(compared));
}

const struct check_kind shape_check = {.name = "shape", .judge = judge};
