#include "read/builder/totals.h"

#include <math.h>

#include "read/builder/table_builder_private.h"

enum { FEWEST_SUMMED = 4 };

/* A total printed to five digits is this near to the sum. */
static const double SUM_TOLERANCE = 1e-4;

/* Among real samples the sum passes the last value within a few rows, which ends the search. */
static bool ends_in_sum(const double *numbers, size_t count)
{
    double last = numbers[count - 1], sum = 0, margin = SUM_TOLERANCE * last;
    size_t summed = 0;
    for (size_t row = 0; row + 1 < count && sum <= last + margin; row++) {
        if (numbers[row] > 0) {
            sum += numbers[row];
            summed++;
        }
    }
    return summed >= FEWEST_SUMMED && fabs(sum - last) <= margin;
}

void builder_note_bare_sum(struct table_builder *builder, const char *path)
{
    const struct table *table = builder_table(builder);
    size_t rows = table->files[table->file_count - 1].rows;
    for (size_t i = 0; rows && !builder_split_column(builder) && i < builder->wanted.count; i++) {
        const struct field *field = builder->wanted.items[i];
        const double *numbers = field->kept->numbers;
        if (numbers && ends_in_sum(numbers + table->row_count - rows, rows)) {
            builder_note(builder,
                         "the last '%s' of %s is the sum of those above; if that row is a total, "
                         "delete it",
                         field->name, path);
            return;
        }
    }
}

bool field_selects_rows(const struct field *field)
{
    return field->selects;
}
