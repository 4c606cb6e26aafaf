#include "gate/scores/classes.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/cell_text.h"

/* These mean a missing number, but among words they are a class, as in none, mild, severe. */
static const char *const ALSO_CLASSES[] = {"none", "nil", "-"};

/* From here on, different ids can be the same double. */
static const double LARGEST_EXACT = 0x1p53;

struct column_text column_text_read(const char *text)
{
    struct meaning meaning = cell_interpret(span_of(text), MARK_UNKNOWN);
    bool numeric = (meaning.type == CELL_NUMBER || meaning.type == CELL_BOOLEAN) && !meaning.unit &&
                   fabs(meaning.number) < LARGEST_EXACT;
    return (struct column_text){meaning.type == CELL_MISSING ? NULL : text,
                                numeric ? meaning.number + 0.0 : NAN};
}

struct vocabulary vocabulary_read(const struct column *column)
{
    const struct dictionary *texts = &column->texts;
    struct vocabulary read = {.column = column,
                              .values = memory_array(texts->count, sizeof *read.values),
                              .within_0_to_1 = true};
    bool has_number = false;
    for (size_t code = 0; code < texts->count; code++) {
        struct column_text value = read.values[code] = column_text_read(texts->entries[code].text);
        read.has_text |= value.name && isnan(value.number);
        has_number |= !isnan(value.number);
        read.has_fraction |= value.number > floor(value.number);
        read.within_0_to_1 &= !(value.number < 0 || value.number > 1);
    }
    for (size_t code = 0; (read.has_text || !has_number) && code < texts->count; code++)
        if (span_among(span_of(texts->entries[code].text), ALSO_CLASSES, COUNT_OF(ALSO_CLASSES)))
            read.values[code].name = texts->entries[code].text;
    return read;
}

const struct column_text *vocabulary_text(const struct vocabulary *vocabulary, size_t row)
{
    uint32_t code = vocabulary->column->labels[row];
    return code == NO_CODE || !vocabulary->values[code].name ? NULL : &vocabulary->values[code];
}

/* A number's key starts with a NUL, which no text has. */
static struct span key_of(struct column_text value, char room[1 + sizeof(double)])
{
    if (isnan(value.number))
        return span_trim(span_of(value.name));
    room[0] = '\0';
    memcpy(room + 1, &value.number, sizeof value.number);
    return (struct span){room, 1 + sizeof value.number};
}

/* A class that is spelt in several ways is named by the first of them in byte order. */
uint32_t classes_add(struct classes *classes, struct column_text value)
{
    char room[1 + sizeof(double)];
    struct span key = key_of(value, room);
    uint32_t code = dictionary_add(&classes->keys, key.text, key.length);
    if (code == classes->count)
        *ARRAY_APPEND(classes->items, classes->count) = value;
    else if (strcmp(value.name, classes->items[code].name) < 0)
        classes->items[code] = value;
    return code;
}

uint32_t classes_find(const struct classes *classes, struct column_text value)
{
    char room[1 + sizeof(double)];
    struct span key = key_of(value, room);
    return dictionary_find(&classes->keys, key.text, key.length);
}

uint32_t *classes_add_rows(struct classes *classes, const struct vocabulary *vocabulary,
                           size_t row_count)
{
    const struct column *column = vocabulary->column;
    uint32_t *by_code = memory_array(column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++)
        by_code[code] = vocabulary->values[code].name
                            ? classes_add(classes, vocabulary->values[code])
                            : NO_CODE;
    uint32_t *by_row = memory_array(row_count, sizeof *by_row);
    for (size_t row = 0; row < row_count; row++)
        by_row[row] = column->labels[row] == NO_CODE ? NO_CODE : by_code[column->labels[row]];
    free(by_code);
    return by_row;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct column_text *)left)->name,
                  ((const struct column_text *)right)->name);
}

uint32_t *classes_sort(struct classes *classes)
{
    if (classes->count)
        qsort(classes->items, classes->count, sizeof *classes->items, compare_names);
    uint32_t *places = memory_array(classes->count, sizeof *places);
    for (uint32_t place = 0; place < classes->count; place++)
        places[classes_find(classes, classes->items[place])] = place;
    dictionary_release(&classes->keys);
    return places;
}

void classes_release(struct classes *classes)
{
    dictionary_release(&classes->keys);
    free(classes->items);
    *classes = (struct classes){0};
}
