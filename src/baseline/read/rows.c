/* A summary's row is read back as one row for each value that it counts, so that the gate weighs
 * slices, clusters and missing values as it would the samples. The stand-ins have the recorded mean
 * and sd and keep within the recorded range: they are the most spread-out sample of that mean and
 * range (all at the two ends but one), shrunk about the mean. For 0 and 1 they are the sample. */
#include "baseline/read/reader.h"

#include <stdlib.h>

#include "base/memory/memory.h"

/* One cell of a stored row. In a summary it stands for many values. */
struct stored_cell {
    const struct stored_column *column;
    const json_t *label;
    double count, missing; /* rows that have a value, and rows after them that lack one */
    double mean, least, greatest;
    double highs, scale; /* the stand-ins' sum on a range of 0 to 1, and what stretches it */
};

static void shape_stand_ins(struct stored_cell *cells, double sd)
{
    double n = cells->count, range = cells->greatest - cells->least;
    if (!(range > 0 && sd > 0))
        return;
    double share = (cells->mean - cells->least) / range;
    cells->highs = n * share;
    double ones = floor(cells->highs), between = cells->highs - ones;
    double squares = ones * (1 - share) * (1 - share) + (between - share) * (between - share) +
                     (n - ones - 1) * share * share;
    cells->scale = squares > 0 ? sd * sqrt((n - 1) / squares) : 0;
}

/* In a column of 0 and 1 the ones are spread evenly, or their order would look like drift. */
static double stand_in(const struct stored_cell *cells, double index)
{
    if (index >= cells->count)
        return index < cells->count + cells->missing ? NAN : table_not_applicable();
    if (!(cells->scale > 0))
        return cells->mean;
    if (cells->column->binary) {
        double ones = round(cells->highs);
        return floor((index + 1) * ones / cells->count) - floor(index * ones / cells->count);
    }
    double unit = fmin(fmax(cells->highs - index, 0), 1);
    double value = cells->mean + cells->scale * (unit - cells->highs / cells->count);
    return fmin(fmax(value, cells->least), cells->greatest);
}

static double number_at(const json_t *object, const char *key)
{
    return json_to_number(json_object_get(object, key));
}

static bool read_aggregate(struct stored_cell *cells, const json_t *aggregate)
{
    cells->count = number_at(aggregate, "n");
    cells->missing = number_at(aggregate, "missing");
    cells->mean = number_at(aggregate, "mean");
    cells->least = number_at(aggregate, "min");
    cells->greatest = number_at(aggregate, "max");
    shape_stand_ins(cells, number_at(aggregate, "sd"));
    return cells->count >= 0 && cells->missing >= 0;
}

static bool read_number(struct stored_cell *cells, const json_t *value)
{
    struct cell cell = json_cell(value);
    cells->count = cell.type == CELL_NUMBER;
    cells->missing = cell.type == CELL_MISSING;
    cells->mean = cell.number;
    return cell.type == CELL_NUMBER || cell.type == CELL_MISSING ||
           (cell.type == CELL_TEXT && span_is(cell_span(&cell), STORED_NOT_APPLICABLE));
}

static bool read_cells(struct stored_cell *cells, const json_t *item, bool summary)
{
    unsigned keep = cells->column->keep;
    bool both = keep == (KEEP_NUMBERS | KEEP_LABELS);
    const json_t *value = both ? json_array_get(item, 0) : item;
    if (keep & KEEP_LABELS) {
        cells->label = both ? json_array_get(item, 1) : item;
        if (!json_is_string(cells->label) && !json_is_null(cells->label))
            return false;
    }
    return !(keep & KEEP_NUMBERS) || (summary ? read_aggregate : read_number)(cells, value);
}

static void put_cell(const struct stored_cell *cells, double index)
{
    struct cell cell = {.type = CELL_MISSING};
    if (json_is_string(cells->label))
        cell = cell_of_text(
            (struct span){json_string_value(cells->label), json_string_length(cells->label)});
    else if (cells->label)
        cell.text = "";
    if (cells->column->keep & KEEP_NUMBERS) {
        cell.type = CELL_NUMBER;
        cell.number = stand_in(cells, index);
    }
    field_put(cells->column->field, cell);
}

static bool put_rows(struct baseline_reader *reader, const struct stored_cell *cells)
{
    double count = 1;
    for (size_t i = 0; i < reader->width; i++)
        count = fmax(count, cells[i].count + cells[i].missing);
    reader->counted += count;
    if (reader->counted > STORED_MOST_COUNTED)
        return baseline_refuse_damage(reader, "rows");
    for (size_t row = 0; row < (size_t)count; row++) {
        for (size_t i = 0; i < reader->width; i++)
            put_cell(&cells[i], (double)row);
        if (reader->weight)
            field_put_number(reader->weight, 1);
        if (!builder_row(reader->reading->builder, 0))
            return false;
    }
    return true;
}

bool baseline_read_row(struct baseline_reader *reader, json_t *row)
{
    struct stored_cell *cells = memory_zeroed(reader->width, sizeof *cells);
    bool sound = json_is_array(row) && json_array_size(row) == reader->width;
    for (size_t i = 0, at = 0; sound && i < reader->column_count; i++) {
        if (!reader->columns[i].keep)
            continue;
        cells[at].column = &reader->columns[i];
        sound = read_cells(&cells[at], json_array_get(row, at), reader->recording->summary);
        at++;
    }
    sound = sound ? put_rows(reader, cells) : baseline_refuse_damage(reader, "rows");
    free(cells);
    return sound;
}
