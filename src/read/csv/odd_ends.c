#include "read/csv/odd_ends.h"

#include "base/text/number.h"
#include "read/builder/table_builder_private.h"

enum {
    FAR_FACTOR = 5, /* to lose a digit divides a number by 10 or more */
    RARE_SHARE = 20,
    FEWEST_OTHERS = 2,
};

/* One side's values of a column, from the file being read. */
struct file_values {
    const double *numbers;
    size_t count;
};

/* The other values, by their size beside one of them. */
struct neighbours {
    size_t count, near, far_above;
};

static struct file_values values_of(const struct table_builder *builder, struct field *field,
                                    size_t side)
{
    const struct table *table = builder->tables[side];
    const double *numbers = column_of(field)->kept[side].numbers;
    size_t rows = numbers ? table->files[table->file_count - 1].rows : 0;
    return (struct file_values){rows ? numbers + table->row_count - rows : NULL, rows};
}

/* In a column of outcomes, 1 is next to 0. */
static struct neighbours count_neighbours(struct file_values values, size_t row)
{
    struct neighbours others = {0};
    double own = fabs(values.numbers[row]);
    for (size_t i = 0; i < values.count && !isnan(own); i++) {
        double size = fabs(values.numbers[i]);
        if (i == row || isnan(size))
            continue;
        bool are_outcomes = (own == 0 && size == 1) || (own == 1 && size == 0);
        bool is_near = are_outcomes || (size <= FAR_FACTOR * own && own <= FAR_FACTOR * size);
        others.count++;
        others.near += is_near;
        others.far_above += !is_near && size > own;
    }
    return others;
}

static bool is_far(struct neighbours others)
{
    return others.count >= FEWEST_OTHERS && RARE_SHARE * others.near < others.count;
}

static void tell_cut_end(struct table_builder *builder, struct field *field, const char *path,
                         struct file_values values)
{
    struct neighbours others = count_neighbours(values, values.count - 1);
    if (!is_far(others))
        return;
    const char *message = arena_printf(
        &builder->arena,
        "%s may be cut short: it has no final line end, and its last '%s', %s, is far from the "
        "rest; write the file again, or add the line end if it is whole",
        path, field->name, number_exact(values.numbers[values.count - 1]).text);
    /* Real samples have high outliers, but seldom one so far below all the others. */
    if (others.far_above == others.count)
        table_omit(builder_table(builder), field->name, "%s", message);
    else
        builder_note(builder, "%s", message);
}

void builder_check_cut_end(struct table_builder *builder, struct field *field,
                           const struct text_window *window, size_t line)
{
    const struct buffer *text = &window->text;
    if (!field || !text->length || !strchr("0123456789.", text->bytes[text->length - 1]))
        return;
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        const struct table *table = builder->tables[side];
        struct file_values values = values_of(builder, field, side);
        if (values.count && table_place(table, table->row_count - 1).line == line)
            tell_cut_end(builder, field, window->path, values);
    }
}

void builder_check_zero_start(struct table_builder *builder, struct field *field, const char *path)
{
    struct file_values values = values_of(builder, field, 0);
    if (!values.count || values.numbers[0] != 0)
        return;
    struct neighbours others = count_neighbours(values, 0);
    if (is_far(others) && !others.near)
        builder_note(builder,
                     "the first value of %s is its only 0; if that is the header that pandas gives "
                     "a column with no name, write the file with header=False",
                     path);
}
