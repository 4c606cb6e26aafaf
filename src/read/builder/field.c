#include "read/builder/field.h"

#include "base/text/number.h"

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
