#include "read/builder/field.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "base/text/unit.h"
#include "read/fast/label_cache.h"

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

static void start_numbers(struct column *column, struct destination *to)
{
    column->numbers = memory_array(to->capacity, sizeof *column->numbers);
    for (size_t row = 0; row < to->row; row++)
        column->numbers[row] = to->unset;
    to->cells_stored += to->row;
}

static void start_labels(struct column *column, struct destination *to)
{
    column->labels = memory_array(to->capacity, sizeof *column->labels);
    for (size_t row = 0; row < to->row; row++)
        column->labels[row] = NO_CODE;
    to->cells_stored += to->row;
}

void field_complete(struct field *field, struct destination *to)
{
    struct column *column = &field->kept[to->side];
    if (field->keep & KEEP_NUMBERS && !column->numbers)
        start_numbers(column, to);
    if (field->keep & KEEP_LABELS && !column->labels)
        start_labels(column, to);
}

void field_resize(struct field *field, size_t side, size_t capacity)
{
    struct column *column = &field->kept[side];
    if (column->numbers)
        column->numbers = memory_resize(column->numbers, capacity, sizeof *column->numbers);
    if (column->labels)
        column->labels = memory_resize(column->labels, capacity, sizeof *column->labels);
}

static uint32_t label_code(struct field *field, size_t side, struct span text)
{
    if (!field->label_caches[side])
        field->label_caches[side] = memory_zeroed(1, sizeof(struct label_cache));
    struct dictionary *texts = &field->kept[side].texts;
    uint32_t code = label_cache_find(field->label_caches[side], texts, text);
    return code != NO_CODE ? code : dictionary_add(texts, text.text, text.length);
}

/* A label is as written, even NA, which may be North America. Returns whether it is an old one. */
static bool store_label(struct field *field, struct destination *to)
{
    struct column *column = &field->kept[to->side];
    if (!column->labels)
        start_labels(column, to);
    struct span text = field->cell.text ? cell_span(&field->cell) : field_text(field);
    size_t known = column->texts.count;
    uint32_t code = text.length ? label_code(field, to->side, text) : NO_CODE;
    column->labels[to->row] = code;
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
    return error_append(error, "is %s; correct it or mark it missing with NA",
                        meaning->type == CELL_NUMBER ? "infinite or too large" : "not a number");
}

static bool convert_unit(struct field *field, struct meaning *meaning, struct place place,
                         struct error *error)
{
    double factor;
    if (!field->form.unit)
        field->form.unit = meaning->unit;
    if (!unit_factor(meaning->unit, field->form.unit, &factor))
        return error_at(error, place, "column '%s' is in %s here but in %s above; use one of them",
                        field->name, meaning->unit, field->form.unit);
    meaning->number *= factor;
    return true;
}

/* A bare number among seconds and milliseconds could be either. */
static bool check_unit_use(struct field *field, const char *unit, struct place place,
                           struct error *error)
{
    field->has_bare_numbers |= !unit;
    field->has_mixed_units |= unit && strcmp(unit, field->form.unit) != 0;
    if (field->has_bare_numbers && field->has_mixed_units && !field->declared)
        return error_at(error, place,
                        "column '%s' has several units, and numbers with none; give each its unit",
                        field->name);
    return true;
}

/* Leaves in `meaning->number` what the table is to hold. */
static bool settle_number(struct field *field, struct meaning *meaning, struct place place,
                          struct error *error)
{
    if (meaning->type == CELL_TEXT || meaning->type == CELL_NESTED)
        return refuse_cell(field, meaning, place, error);
    if (meaning->type == CELL_BOOLEAN && !field->first_truth.file)
        field->first_truth = place;
    if (meaning->type != CELL_NUMBER)
        return true;
    if (meaning->mark && field->mark && meaning->mark != field->mark)
        return error_at(error, place,
                        "'%s' in column '%s' does not have the decimal %s of the other numbers; "
                        "write them all one way",
                        cell_excerpt(field_text(field)).text, field->name,
                        field->mark == MARK_COMMA ? "comma" : "point");
    if (meaning->percent && !field->first_percent.file)
        field->first_percent = place;
    field->large_percents += meaning->percent && meaning->number > 1;
    if (!meaning->unit)
        meaning->number *= field->scale;
    else if (!convert_unit(field, meaning, place, error))
        return false;
    if (isinf(meaning->number))
        return refuse_cell(field, meaning, place, error);
    return check_unit_use(field, meaning->unit, place, error);
}

/* Whether a bad cell is an error depends on the rest of the column, so the first is set aside. */
static void try_number(struct field *field, struct meaning *meaning, struct place place)
{
    struct evidence *evidence = &field->evidence;
    bool is_text = meaning->type == CELL_TEXT || meaning->type == CELL_NESTED;
    evidence->numbers += meaning->type == CELL_NUMBER || meaning->ambiguous;
    evidence->booleans += meaning->type == CELL_BOOLEAN;
    evidence->texts += is_text && !meaning->ambiguous;
    struct error error;
    if (!evidence->first_fault && !settle_number(field, meaning, place, &error)) {
        evidence->first_fault = memory_array(1, sizeof error);
        *evidence->first_fault = error;
    }
}

/* JSON text keeps its type, but may still be read as a number. */
static struct meaning interpret(struct field *field, double unset)
{
    struct cell *cell = &field->cell;
    struct meaning meaning = {.type = cell->type, .number = cell->number};
    if (cell->type == CELL_TEXT &&
        (field->written || field->keep & KEEP_NUMBERS || field->on_trial))
        meaning = cell_interpret(cell_span(cell), field->mark);
    if (meaning.type == CELL_NUMBER && isnan(meaning.number))
        cell->type = meaning.type = table_applies(meaning.number) ? CELL_MISSING : CELL_ABSENT;
    else if (meaning.type == CELL_ABSENT)
        meaning.number = unset;
    if (meaning.type == CELL_MISSING)
        meaning.number = NAN;
    if (field->written)
        cell->type = meaning.type;
    return meaning;
}

NOT_INLINE static bool store_any(struct field *field, struct destination *to, struct error *error)
{
    struct column *column = &field->kept[to->side];
    struct meaning meaning = interpret(field, to->unset);
    column->types |= 1U << field->cell.type;
    if (field->keep & KEEP_NUMBERS) {
        if (!settle_number(field, &meaning, to->place, error))
            return false;
    } else if (field->on_trial) {
        try_number(field, &meaning, to->place);
    }
    field->cell.number = meaning.number;
    bool promising =
        field->on_trial && !field->evidence.first_fault &&
        (meaning.type == CELL_BOOLEAN || (meaning.type == CELL_NUMBER && !field->identifier));
    if (!column->numbers && (field->keep & KEEP_NUMBERS || promising))
        start_numbers(column, to);
    if (column->numbers)
        column->numbers[to->row] = meaning.number;
    return true;
}

/* Nearly every cell of a large input is a plain number. This does for it what store_any() would. */
static bool store_plain_number(struct field *field, struct destination *to)
{
    struct cell *cell = &field->cell;
    struct column *column = &field->kept[to->side];
    if (!field->has_bare_numbers || (!column->numbers && !field->identifier))
        return false;
    if (field->written ? field->mark == MARK_COMMA || !cell->length ||
                             number_scan(cell->text, cell->length, &cell->number) != cell->length
                       : cell->type != CELL_NUMBER)
        return false;
    double number = cell->number * field->scale;
    if (!isfinite(number) || (!column->numbers && field->keep & KEEP_NUMBERS))
        return false;
    cell->type = CELL_NUMBER;
    cell->number = number;
    column->types |= 1U << CELL_NUMBER;
    field->evidence.numbers++;
    if (column->numbers)
        column->numbers[to->row] = number;
    return true;
}

bool field_store(struct field *field, struct destination *to, struct error *error)
{
    if (field_is_settled(field, to->side))
        return true;
    to->cells_given += field->cell.type != CELL_ABSENT;
    to->cells_stored += field->keep || field->kept[to->side].numbers;
    if (field->keep & KEEP_LABELS && store_label(field, to) && field->written &&
        field->keep == KEEP_LABELS && !field->observed && !field->kept[to->side].numbers)
        return true;
    return store_plain_number(field, to) || store_any(field, to, error);
}

bool field_check_percents(const struct field *field, const struct destination sides[SIDE_COUNT],
                          struct error *error)
{
    size_t large = 0;
    for (size_t side = 0; side < SIDE_COUNT && field->first_percent.file; side++)
        for (size_t row = 0; field->kept[side].numbers && row < sides[side].row; row++)
            large += field->kept[side].numbers[row] > 1;
    if (large > field->large_percents)
        return error_at(error, field->first_percent,
                        "column '%s' has a percent sign here, and numbers above 1 without one "
                        "elsewhere; write them all one way",
                        field->name);
    return true;
}

bool field_check_truths(const struct field *field, const struct destination sides[SIDE_COUNT],
                        struct error *error)
{
    for (size_t side = 0; side < SIDE_COUNT && field->first_truth.file && !field->declared;
         side++) {
        const double *numbers = field->kept[side].numbers;
        for (size_t row = 0; numbers && row < sides[side].row; row++)
            if (numbers[row] < 0 || numbers[row] > 1)
                return error_at(error, field->first_truth,
                                "column '%s' has a word for true or false here, and numbers "
                                "outside 0 to 1 elsewhere; correct it or mark it missing with NA",
                                field->name);
    }
    return true;
}

void field_release(struct field *field)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(field->kept[side].numbers);
        free(field->kept[side].labels);
        free(field->label_caches[side]);
        dictionary_release(&field->kept[side].texts);
    }
    free(field->evidence.first_fault);
    buffer_release(&field->copy);
}
