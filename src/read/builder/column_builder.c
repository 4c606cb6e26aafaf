/* Types the cells that are put in a column's field, and stores them. */
#include "read/builder/table_builder_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/composed.h"
#include "base/text/number.h"
#include "base/text/unit.h"

void field_put_copy(struct field *field, struct cell cell)
{
    if (cell.text && field->wanted) {
        buffer_truncate(&field->copy, 0);
        buffer_add(&field->copy, cell.text, cell.length);
        cell.text = buffer_string(&field->copy);
    }
    field_put(field, cell);
}

struct span field_text(struct field *field)
{
    struct cell *cell = &field->cell;
    if (cell->text)
        return cell_span(cell);
    buffer_truncate(&field->copy, 0);
    if (cell->type == CELL_BOOLEAN)
        buffer_add_string(&field->copy, cell->number != 0 ? "true" : "false");
    else if (cell->type == CELL_NUMBER && !isnan(cell->number))
        buffer_add_string(&field->copy, number_exact(cell->number).text);
    cell->text = buffer_string(&field->copy);
    cell->length = field->copy.length;
    return cell_span(cell);
}

static void start_numbers(struct column *kept, struct row_cursor *to)
{
    kept->numbers = memory_array(to->capacity, sizeof *kept->numbers);
    for (size_t row = 0; row < to->row; row++)
        kept->numbers[row] = to->unset;
    to->cells_stored += to->row;
}

static void start_labels(struct column *kept, struct row_cursor *to)
{
    kept->labels = memory_array(to->capacity, sizeof *kept->labels);
    for (size_t row = 0; row < to->row; row++)
        kept->labels[row] = NO_CODE;
    to->cells_stored += to->row;
}

void column_resize(struct column_builder *column, size_t side, size_t capacity)
{
    struct column *kept = &column->kept[side];
    if (kept->numbers)
        kept->numbers = memory_resize(kept->numbers, capacity, sizeof *kept->numbers);
    if (kept->labels)
        kept->labels = memory_resize(kept->labels, capacity, sizeof *kept->labels);
}

/* Labels are kept composed, so one that is found as it stands needs no composing. */
NOT_INLINE static uint32_t add_composed(struct dictionary *labels, struct span text)
{
    uint32_t code = dictionary_find(labels, text.text, text.length);
    if (code != NO_CODE)
        return code;
    struct buffer room = {0};
    text = text_composed(text, &room);
    code = dictionary_add(labels, text.text, text.length);
    buffer_release(&room);
    return code;
}

/* Any text is a label, even NA (North America). Returns whether it has come before. */
static bool store_label(struct column_builder *column, struct row_cursor *to)
{
    struct column *kept = &column->kept[to->side];
    if (!kept->labels)
        start_labels(kept, to);
    struct span text = field_text(&column->field);
    size_t known = kept->texts.count;
    uint32_t code = !text.length             ? NO_CODE
                    : text_may_compose(text) ? add_composed(&kept->texts, text)
                                             : dictionary_add(&kept->texts, text.text, text.length);
    kept->labels[to->row] = code;
    return code < known;
}

static bool refuse_cell(struct field *field, const struct meaning *meaning, struct place place,
                        struct error *error)
{
    if (meaning->type == CELL_NESTED)
        return error_at(error, place,
                        "'%s' holds an array or object, not a number; name a key inside it, or "
                        "pick the rows with --rows",
                        field->name);
    struct excerpt cell = cell_excerpt(field_text(field));
    error_format(error, place, "'%s' in column '%s' ", cell.text, field->name);
    if (meaning->ambiguous)
        return error_append(error, "is ambiguous: the comma may mark thousands or decimals; write "
                                   "it with a decimal point and no thousands separator");
    return error_append(error, "is %s; correct it or mark it missing with %s",
                        meaning->type == CELL_NUMBER ? "infinite or too large" : "not a number",
                        field->untyped ? "NA" : "null");
}

/* In a column that has both seconds and milliseconds, a number with no unit could be either. */
static bool convert_unit(struct column_builder *column, struct meaning *meaning, struct place place,
                         struct error *error)
{
    const char *unit = meaning->unit;
    double factor = column->scale;
    if (!column->form.unit)
        column->form.unit = unit;
    if (unit && !unit_factor(unit, column->form.unit, &factor))
        return error_at(error, place, "column '%s' is in %s here but in %s above; use one of them",
                        column->field.name, unit, column->form.unit);
    meaning->number *= factor;
    if (isinf(meaning->number))
        return refuse_cell(&column->field, meaning, place, error);
    column->notations.has_bare_numbers |= !unit;
    column->notations.has_mixed_units |= unit && strcmp(unit, column->form.unit) != 0;
    if (column->notations.has_bare_numbers && column->notations.has_mixed_units &&
        !column->declared)
        return error_at(error, place,
                        "column '%s' has several units, and numbers with none; give each its unit",
                        column->field.name);
    return true;
}

/* Leaves in `meaning->number` what the table is to hold. */
static bool convert_number(struct column_builder *column, struct meaning *meaning,
                           struct place place, struct error *error)
{
    if (meaning->type == CELL_TEXT || meaning->type == CELL_NESTED)
        return refuse_cell(&column->field, meaning, place, error);
    if (meaning->type == CELL_BOOLEAN && !column->notations.first_truth.file)
        column->notations.first_truth = place;
    if (meaning->type != CELL_NUMBER)
        return true;
    if (meaning->mark && column->field.mark && meaning->mark != column->field.mark)
        return error_at(error, place,
                        "'%s' in column '%s' does not have the decimal %s of the other numbers; "
                        "write them all one way",
                        cell_excerpt(field_text(&column->field)).text, column->field.name,
                        column->field.mark == MARK_COMMA ? "comma" : "point");
    if (meaning->percent && !column->notations.first_percent.file)
        column->notations.first_percent = place;
    column->notations.large_percents += meaning->percent && meaning->number > 1;
    return convert_unit(column, meaning, place, error);
}

/* A bad cell is an error only if the column proves to be a metric, so its error is saved. */
static void count_for_discovery(struct column_builder *column, struct meaning *meaning,
                                struct place place)
{
    struct discovery *seen = &column->discovery;
    seen->numbers += meaning->type == CELL_NUMBER || meaning->ambiguous;
    seen->booleans += meaning->type == CELL_BOOLEAN;
    seen->texts +=
        (meaning->type == CELL_TEXT || meaning->type == CELL_NESTED) && !meaning->ambiguous;
    struct error error;
    if (!seen->first_fault && !convert_number(column, meaning, place, &error)) {
        seen->first_fault = memory_array(1, sizeof error);
        *seen->first_fault = error;
    }
}

/* A JSON string stays CELL_TEXT in the cell, though its meaning may be a number. */
static struct meaning interpret(struct column_builder *column, double unset)
{
    struct cell *cell = &column->field.cell;
    struct meaning meaning = {.type = cell->type, .number = cell->number};
    if (cell->type == CELL_TEXT &&
        (column->field.untyped || column->field.keep & KEEP_NUMBERS || column->discovery.undecided))
        meaning = cell_interpret(cell_span(cell), column->field.mark);
    if (meaning.type == CELL_NUMBER && isnan(meaning.number))
        cell->type = meaning.type = table_applies(meaning.number) ? CELL_MISSING : CELL_ABSENT;
    else if (meaning.type == CELL_ABSENT)
        meaning.number = unset;
    if (meaning.type == CELL_MISSING)
        meaning.number = NAN;
    if (column->field.untyped)
        cell->type = meaning.type;
    return meaning;
}

NOT_INLINE static bool store_any(struct column_builder *column, struct row_cursor *to,
                                 struct error *error)
{
    struct column *kept = &column->kept[to->side];
    struct meaning meaning = interpret(column, to->unset);
    kept->types |= 1U << column->field.cell.type;
    if (column->field.keep & KEEP_NUMBERS) {
        if (!convert_number(column, &meaning, to->place, error))
            return false;
    } else if (column->discovery.undecided) {
        count_for_discovery(column, &meaning, to->place);
    }
    column->field.cell.number = meaning.number;
    bool may_be_metric = column->discovery.undecided && !column->discovery.first_fault &&
                         (meaning.type == CELL_BOOLEAN ||
                          (meaning.type == CELL_NUMBER && !column->discovery.identifier));
    if (!kept->numbers && (column->field.keep & KEEP_NUMBERS || may_be_metric))
        start_numbers(kept, to);
    if (kept->numbers)
        kept->numbers[to->row] = meaning.number;
    return true;
}

/* Does for a plain number what store_any() would. It takes 2 x 2M CSV rows under rules from 1.65
 * to 1.2 CPU seconds. */
static bool store_plain_number(struct column_builder *column, struct row_cursor *to)
{
    struct cell *cell = &column->field.cell;
    struct column *kept = &column->kept[to->side];
    if (!column->notations.has_bare_numbers || (!kept->numbers && !column->discovery.identifier))
        return false;
    if (column->field.untyped
            ? column->field.mark == MARK_COMMA || !cell->length ||
                  number_scan(cell->text, cell->length, &cell->number) != cell->length
            : cell->type != CELL_NUMBER)
        return false;
    double number = cell->number * column->scale;
    if (!isfinite(number) || (!kept->numbers && column->field.keep & KEEP_NUMBERS))
        return false;
    cell->type = CELL_NUMBER;
    cell->number = number;
    kept->types |= 1U << CELL_NUMBER;
    column->discovery.numbers++;
    if (kept->numbers)
        kept->numbers[to->row] = number;
    return true;
}

bool column_store(struct column_builder *column, struct row_cursor *to, struct error *error)
{
    const struct field *field = &column->field;
    if (column_is_skipped(column, to->side))
        return true;
    bool has_numbers = column->kept[to->side].numbers;
    to->cells_given += field->cell.type != CELL_ABSENT;
    to->cells_stored += field->keep || has_numbers;
    bool is_old_label = field->keep & KEEP_LABELS && store_label(column, to);
    /* A label that has come before has had its type counted. */
    if (is_old_label && field->untyped && field->keep == KEEP_LABELS && !field->observed &&
        !has_numbers)
        return true;
    return store_plain_number(column, to) || store_any(column, to, error);
}

bool column_check_notations(const struct column_builder *column,
                            const struct row_cursor sides[SIDE_COUNT], struct error *error)
{
    const struct notations *notations = &column->notations;
    bool has_percents = notations->first_percent.file;
    bool has_truths = notations->first_truth.file && !column->declared;
    size_t above_one = 0, negative = 0;
    for (size_t side = 0; side < SIDE_COUNT && (has_percents || has_truths); side++) {
        const double *numbers = column->kept[side].numbers;
        for (size_t row = 0; numbers && row < sides[side].row; row++) {
            above_one += numbers[row] > 1;
            negative += numbers[row] < 0;
        }
    }
    if (has_percents && above_one > notations->large_percents)
        return error_at(error, notations->first_percent,
                        "column '%s' has a percent sign here, and numbers above 1 without one "
                        "elsewhere; write them all one way",
                        column->field.name);
    if (has_truths && (above_one || negative))
        return error_at(error, notations->first_truth,
                        "column '%s' has a word for true or false here, and numbers outside 0 to 1 "
                        "elsewhere; correct it or mark it missing with NA, or null in JSON",
                        column->field.name);
    return true;
}

static const char *copy_name(struct table *table, const char *name)
{
    return name ? arena_string(&table->arena, name) : NULL;
}

void column_move(struct column_builder *column, struct row_cursor *to, struct table *table)
{
    struct column *kept = &column->kept[to->side];
    if (column->field.keep & KEEP_NUMBERS && !kept->numbers)
        start_numbers(kept, to);
    if (column->field.keep & KEEP_LABELS && !kept->labels)
        start_labels(kept, to);
    column_resize(column, to->side, to->row);
    struct column *moved = table_add_column(table, column->field.name);
    kept->name = moved->name;
    kept->role = column->form.role;
    kept->better = column->form.better;
    kept->exactness = column->form.exactness;
    kept->unit = copy_name(table, column->form.unit);
    kept->count_column = copy_name(table, column->form.count_column);
    kept->sd_column = copy_name(table, column->form.sd_column);
    *moved = *kept;
    *kept = (struct column){0};
}

void column_release(struct column_builder *column)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(column->kept[side].numbers);
        free(column->kept[side].labels);
        dictionary_release(&column->kept[side].texts);
    }
    free(column->discovery.first_fault);
    buffer_release(&column->field.copy);
}
