#include "gate/scores/classes.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/cell_text.h"

/* These mean a missing number, but among words they are a class, as in none, mild, severe. */
static const char *const ALSO_CLASSES[] = {"none", "nil", "-"};

/* From here on, different ids can be the same double. */
static const double LARGEST_EXACT = 0x1p53;

struct word word_read(const char *text)
{
    struct meaning meaning = cell_interpret(span_of(text), MARK_UNKNOWN);
    bool numeric = (meaning.type == CELL_NUMBER || meaning.type == CELL_BOOLEAN) && !meaning.unit &&
                   fabs(meaning.number) < LARGEST_EXACT;
    return (struct word){meaning.type == CELL_MISSING ? NULL : text,
                         numeric ? meaning.number + 0.0 : NAN};
}

struct vocabulary vocabulary_read(const struct column *column)
{
    const struct dictionary *texts = &column->texts;
    struct vocabulary read = {.column = column,
                              .words = memory_array(texts->count, sizeof *read.words),
                              .within_unit = true};
    bool has_number = false;
    for (size_t code = 0; code < texts->count; code++) {
        struct word word = read.words[code] = word_read(texts->entries[code].text);
        read.has_text |= word.name && isnan(word.number);
        has_number |= !isnan(word.number);
        read.has_fraction |= word.number > floor(word.number);
        read.within_unit &= !(word.number < 0 || word.number > 1);
    }
    for (size_t code = 0; (read.has_text || !has_number) && code < texts->count; code++)
        if (span_among(span_of(texts->entries[code].text), ALSO_CLASSES, COUNT_OF(ALSO_CLASSES)))
            read.words[code].name = texts->entries[code].text;
    return read;
}

const struct word *vocabulary_word(const struct vocabulary *vocabulary, size_t row)
{
    uint32_t code = vocabulary->column->labels[row];
    return code == NO_CODE || !vocabulary->words[code].name ? NULL : &vocabulary->words[code];
}

/* A number's key starts with a NUL, which no text has. */
static struct span key_of(struct word word, char room[1 + sizeof(double)])
{
    if (isnan(word.number))
        return span_trim(span_of(word.name));
    room[0] = '\0';
    memcpy(room + 1, &word.number, sizeof word.number);
    return (struct span){room, 1 + sizeof word.number};
}

/* Of its spellings, a class shows the first in byte order. */
uint32_t classes_add(struct classes *classes, struct word word)
{
    char room[1 + sizeof(double)];
    struct span key = key_of(word, room);
    uint32_t code = dictionary_add(&classes->keys, key.text, key.length);
    if (code == classes->count)
        *ARRAY_APPEND(classes->items, classes->count) = word;
    else if (strcmp(word.name, classes->items[code].name) < 0)
        classes->items[code] = word;
    return code;
}

uint32_t classes_find(const struct classes *classes, struct word word)
{
    char room[1 + sizeof(double)];
    struct span key = key_of(word, room);
    return dictionary_find(&classes->keys, key.text, key.length);
}

uint32_t *classes_add_rows(struct classes *classes, const struct vocabulary *vocabulary,
                           size_t row_count)
{
    const struct column *column = vocabulary->column;
    uint32_t *by_code = memory_array(column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++)
        by_code[code] =
            vocabulary->words[code].name ? classes_add(classes, vocabulary->words[code]) : NO_CODE;
    uint32_t *by_row = memory_array(row_count, sizeof *by_row);
    for (size_t row = 0; row < row_count; row++)
        by_row[row] = column->labels[row] == NO_CODE ? NO_CODE : by_code[column->labels[row]];
    free(by_code);
    return by_row;
}

struct numbered {
    struct word word;
    uint32_t code;
};

static int compare_words(const void *left_item, const void *right_item)
{
    const struct numbered *left = left_item, *right = right_item;
    return strcmp(left->word.name, right->word.name);
}

uint32_t *classes_sort(struct classes *classes)
{
    struct numbered *sorted = memory_array(classes->count, sizeof *sorted);
    for (uint32_t code = 0; code < classes->count; code++)
        sorted[code] = (struct numbered){classes->items[code], code};
    qsort(sorted, classes->count, sizeof *sorted, compare_words);
    uint32_t *places = memory_array(classes->count, sizeof *places);
    for (uint32_t place = 0; place < classes->count; place++) {
        classes->items[place] = sorted[place].word;
        places[sorted[place].code] = place;
    }
    free(sorted);
    dictionary_release(&classes->keys);
    return places;
}

void classes_release(struct classes *classes)
{
    dictionary_release(&classes->keys);
    free(classes->items);
    *classes = (struct classes){0};
}
