/* Which rows count, and for which side: --where and --split-by. */
#include "read/builder/table_builder.h"
#include "read/builder/table_builder_private.h"

#include "base/redaction/marker.h"
#include "base/text/composed.h"
#include "base/text/text.h"

static bool parse_where(struct table_builder *builder, const char *argument)
{
    const char *equals = strchr(argument, '=');
    bool negated = equals && equals > argument && equals[-1] == '!';
    if (!equals || equals - negated == argument)
        return error_set(builder->error, "--where takes COLUMN=VALUE or COLUMN!=VALUE, not '%s'",
                         argument);
    builder->filter.filters[builder->filter.filter_count++] = (struct row_condition){
        .column = arena_text(&builder->arena, argument, (size_t)(equals - argument) - negated),
        .value = text_composed_string(equals + 1, &builder->arena),
        .negated = negated};
    return true;
}

static bool parse_split(struct row_filter *filter, char *column, struct error *error)
{
    char *equals = strchr(column, '='), *comma = equals ? strchr(equals, ',') : NULL;
    if (!*column || equals == column || (equals && !comma))
        return error_set(error, "--split-by takes COLUMN or COLUMN=BASE,CAND, not '%s'", column);
    filter->sides[0].column = filter->sides[1].column = column;
    if (!equals)
        return true;
    *equals = *comma = '\0';
    filter->sides[0].value = equals + 1;
    filter->sides[1].value = comma + 1;
    filter->sides_named = true;
    if (strcmp(equals + 1, comma + 1) == 0)
        return error_set(error, "--split-by needs two different values, not '%s' twice", comma + 1);
    return true;
}

bool builder_select(struct table_builder *builder, const struct names *where, const char *split_by)
{
    struct row_filter *filter = &builder->filter;
    filter->filters = arena_array(&builder->arena, where->count, sizeof *filter->filters);
    for (size_t i = 0; i < where->count; i++)
        if (!parse_where(builder, where->items[i]))
            return false;
    struct arena *arena = &builder->arena;
    if (builder->tables[1] && split_by &&
        !parse_split(filter, arena_string(arena, text_composed_string(split_by, arena)),
                     builder->error))
        return false;
    if (builder_needs(builder, FILE_COLUMN))
        builder_field(builder, span_of(FILE_COLUMN));
    return true;
}

static bool bind(struct row_condition *condition, struct field *field)
{
    if (!condition->column || !name_same(condition->column, field->name))
        return false;
    if (!condition->field || strcmp(condition->column, field->name) == 0)
        condition->field = field;
    return true;
}

bool row_filter_bind(struct row_filter *filter, struct field *field)
{
    bool bound = false;
    for (size_t i = 0; i < filter->filter_count; i++)
        bound |= bind(&filter->filters[i], field);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        bound |= bind(&filter->sides[side], field);
    return bound;
}

static struct span text_of(struct row_filter *filter, const struct row_condition *condition)
{
    return condition->field ? text_composed(field_text(condition->field), &filter->composed)
                            : span_of("");
}

/* `true` finds TRUE, but 1.1 does not find 1.10, which may be another version. */
static bool matches(struct row_filter *filter, const struct row_condition *condition)
{
    static const char *const truths[] = {"true", "false"};
    struct span text = text_of(filter, condition);
    if (span_is(text, condition->value) ||
        (filter->redacted && marker_stands_for(text, span_of(condition->value))))
        return true;
    if (span_among(span_of(condition->value), truths, COUNT_OF(truths))) {
        struct meaning meaning = cell_interpret(text, MARK_UNKNOWN);
        return meaning.type == CELL_BOOLEAN &&
               meaning.number == cell_interpret(span_of(condition->value), MARK_UNKNOWN).number;
    }
    if (!strpbrk(condition->value, "*?["))
        return false;
    buffer_truncate(&filter->scratch, 0);
    buffer_add(&filter->scratch, text.text, text.length);
    return name_matches(condition->value, buffer_string(&filter->scratch));
}

/* Several values for one column mean any of them. */
static bool passes(struct row_filter *filter, const struct row_condition *condition)
{
    if (condition->negated)
        return !matches(filter, condition);
    for (size_t i = 0; i < filter->filter_count; i++) {
        const struct row_condition *other = &filter->filters[i];
        if (other->field == condition->field && !other->negated && matches(filter, other))
            return true;
    }
    return false;
}

static bool choose_named(struct table_builder *builder, struct place place, size_t *side)
{
    struct row_filter *filter = &builder->filter;
    const struct row_condition *sides = filter->sides;
    bool baseline = matches(filter, &sides[0]), candidate = matches(filter, &sides[1]);
    if (baseline && candidate)
        return error_at(builder->error, place,
                        "this row fits both '%s' and '%s'; narrow --split-by", sides[0].value,
                        sides[1].value);
    *side = baseline ? 0 : candidate ? 1 : SIDE_COUNT;
    filter->unsided += *side == SIDE_COUNT;
    return true;
}

static bool choose_as_seen(struct table_builder *builder, struct place place, size_t *side)
{
    struct row_condition *sides = builder->filter.sides;
    struct span text = text_of(&builder->filter, sides);
    if (!text.length) {
        *side = SIDE_COUNT;
        builder->filter.unsided++;
        return true;
    }
    for (*side = 0; *side < SIDE_COUNT; ++*side) {
        if (!sides[*side].value)
            sides[*side].value = arena_text(&builder->arena, text.text, text.length);
        if (span_is(text, sides[*side].value))
            return true;
    }
    return error_at(builder->error, place,
                    "'%s' has a third value, '%s', after '%s' and '%s'; name the two to compare "
                    "with --split-by '%s=BASE,CAND'",
                    sides->column, cell_excerpt(text).text,
                    cell_excerpt(span_of(sides[0].value)).text,
                    cell_excerpt(span_of(sides[1].value)).text, sides->column);
}

/* A row must not be dropped, or kept, on a guess at what was taken out of it. */
static bool check_decidable(struct table_builder *builder, const struct row_condition *conditions,
                            size_t count, struct place place)
{
    for (size_t i = 0; i < count; i++)
        if (conditions[i].value &&
            marker_obscures_glob(text_of(&builder->filter, &conditions[i]), conditions[i].value))
            return error_at(builder->error, place,
                            "secrets were taken out of '%s' when this was stored, so it cannot be "
                            "held against '%s'; name each value in full, or use another column",
                            conditions[i].column, conditions[i].value);
    return true;
}

bool row_filter_choose(struct table_builder *builder, size_t line, size_t *side)
{
    struct row_filter *filter = &builder->filter;
    struct place place = {.file = builder->cursors->place.file};
    if (builder->tables[1] && !filter->sides->column)
        return error_at(builder->error, place,
                        "this is one sample, and two are needed; give a baseline and a candidate, "
                        "or name the column that tells them apart with --split-by");
    filter->redacted =
        (filter->filter_count || filter->sides_named) && builder_table(builder)->redacted;
    if (filter->redacted &&
        (!check_decidable(builder, filter->filters, filter->filter_count, place) ||
         !check_decidable(builder, filter->sides, filter->sides_named ? SIDE_COUNT : 0, place)))
        return false;
    for (size_t i = 0; i < filter->filter_count; i++) {
        if (!passes(filter, &filter->filters[i])) {
            filter->filtered++;
            *side = SIDE_COUNT;
            return true;
        }
    }
    if (!filter->sides->column)
        return true;
    place.line = line;
    return (filter->sides_named ? choose_named : choose_as_seen)(builder, place, side);
}

static bool check_column(const struct row_condition *condition, const char *flag,
                         const struct table *table, struct error *error)
{
    if (!condition->column || table_find(table, condition->column))
        return true;
    struct names names = {0};
    for (size_t i = 0; i < table->column_count; i++)
        names_add(&names, table->columns[i]->name);
    error_format(error, (struct place){.file = table->files->path},
                 "%s names '%s', but there is no such column", flag, condition->column);
    error_suggest(error, condition->column, "columns", names.items, names.count);
    names_release(&names);
    return false;
}

static bool check_side(const struct row_filter *filter, const struct table *table, size_t side,
                       struct error *error)
{
    const struct row_condition *sides = filter->sides;
    struct place place = {.file = table->files->path};
    if (table->row_count)
        return true;
    if (filter->filtered && !side && !filter->unsided && !filter->sides_named)
        return error_at(error, place, "--where leaves none of the %zu row%s; check its values",
                        filter->filtered, text_plural(filter->filtered));
    const char *among = filter->filtered ? " that --where leaves" : "";
    if (filter->sides_named)
        return error_at(error, place, "no row%s has '%s' in column '%s'; check --split-by", among,
                        sides[side].value, sides->column);
    return error_at(error, place,
                    "'%s' has %s value in the rows%s, and two are needed to make two sides; give "
                    "a baseline file too, or another column to --split-by",
                    sides->column, side ? "only one" : "no", among);
}

static void add_notes(const struct row_filter *filter, struct table *table)
{
    const struct row_condition *sides = filter->sides;
    if (filter->filtered)
        table_note(table, "--where left out %zu row%s of %s%s", filter->filtered,
                   text_plural(filter->filtered), table->files->path,
                   table->file_count > 1 ? " and the other shards" : "");
    if (filter->unsided && !filter->sides_named)
        table_omit(table, NULL, "left out %zu row%s whose '%s' is neither side's; fill it in",
                   filter->unsided, text_plural(filter->unsided), sides->column);
    else if (filter->unsided)
        table_note(table, "left out %zu row%s whose '%s' is neither side's", filter->unsided,
                   text_plural(filter->unsided), sides->column);
    if (sides->column && !filter->sides_named)
        table_note(table,
                   "by '%s', the baseline is '%s', which comes first, and the candidate '%s'",
                   sides->column, cell_excerpt(span_of(sides[0].value)).text,
                   cell_excerpt(span_of(sides[1].value)).text);
}

bool row_filter_conclude(const struct table_builder *builder)
{
    const struct row_filter *filter = &builder->filter;
    for (size_t i = 0; i < filter->filter_count; i++)
        if (!check_column(&filter->filters[i], "--where", builder->tables[0], builder->error))
            return false;
    if (!check_column(filter->sides, "--split-by", builder->tables[0], builder->error))
        return false;
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++)
        if (!check_side(filter, builder->tables[side], side, builder->error))
            return false;
    add_notes(filter, builder_table(builder));
    return true;
}
