#include "read/fast/flat_json.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/table_builder_private.h"

/* Keys are compared in pairs, and a longer line gains little. */
enum { MOST_VALUES = 128 };

/* The text between two values, with their quotes. */
struct gap {
    struct span text;
    uint64_t last_mask; /* the bytes of its last word that belong to it */
    bool before_string;
};

/* The end of a value, or NULL. An exponent is left for the next gap to stumble on, and -0 for the
 * scanner, as it is the integer 0. */
static inline const char *skip_value(const char *at, bool is_string)
{
    if (is_string)
        return word_skip_plain(at);
    const char *first = at + (*at == '-'), *end = digits_skip(first);
    if (end == first || (*first == '0' && end > first + 1))
        return NULL;
    if (*end != '.')
        return first > at && *first == '0' ? NULL : end;
    return byte_is_digit(end[1]) ? digits_skip(end + 1) : NULL;
}

/* No gap has a NUL, so the one after the window ends the comparison. */
static inline const char *skip_gap(const struct gap *gap, const char *at)
{
    size_t done = 0;
    for (; gap->text.length - done > WORD_SIZE; done += WORD_SIZE)
        if (word_load(at + done) != word_load(gap->text.text + done))
            return NULL;
    uint64_t differences = word_load(at + done) ^ word_load(gap->text.text + done);
    return differences & gap->last_mask ? NULL : at + gap->text.length;
}

/* Sets the cells, and returns the start of the next line; NULL if this one does not fit. */
static const char *split_line(struct flat_json *stencil, const char *at)
{
    const struct gap *gap = stencil->gaps;
    struct span *cell = stencil->cells;
    for (size_t left = stencil->width; left; left--, gap++) {
        const char *start = skip_gap(gap, at);
        if (!start || !(at = skip_value(start, gap->before_string)))
            return NULL;
        *cell++ = span_between(start, at);
    }
    return skip_gap(gap, at);
}

static struct gap make_gap(const char *start, const char *end, bool before_string)
{
    size_t spare = (WORD_SIZE - (size_t)(end - start) % WORD_SIZE) % WORD_SIZE;
    return (struct gap){span_between(start, end), UINT64_MAX >> CHAR_BIT * spare, before_string};
}

/* `at` is at a key's opening quote. Returns the end of its value, without any quote, or NULL. */
static const char *learn_member(struct flat_json *stencil, const char *gap, const char *at)
{
    const char *quote = word_skip_plain(at + 1);
    if (*quote != '"' || stencil->width == MOST_VALUES)
        return NULL;
    const struct table_builder *builder = stencil->shortcut.builder;
    uint32_t code = dictionary_find(&builder->names, at + 1, (size_t)(quote - at - 1));
    if (code == NO_CODE)
        return NULL;
    struct field *field = builder->by_name.items[code];
    for (size_t i = 0; i < stencil->width; i++)
        if (stencil->fields[i] == field)
            return NULL;
    at = quote + 1 + strspn(quote + 1, " \t:");
    bool is_string = *at == '"', is_label = field->keep & KEEP_LABELS;
    const char *end = skip_value(at + is_string, is_string);
    if (!end || (is_string && *end != '"') ||
        (field->wanted && !field_is_settled(field, 0) && is_string != is_label))
        return NULL;
    stencil->fields[stencil->width] = field;
    stencil->gaps[stencil->width++] = make_gap(gap, at + is_string, is_string);
    return end;
}

/* The model is known to be valid JSON, so punctuation need not be checked. */
static bool learn(struct flat_json *stencil, struct span model)
{
    buffer_truncate(&stencil->model, 0);
    buffer_add(&stencil->model, model.text, model.length);
    buffer_add(&stencil->model, (char[WINDOW_PADDING]){0}, WINDOW_PADDING);
    const char *gap = stencil->model.bytes, *end = gap + model.length, *at = gap;
    if (*at != '{')
        return false;
    for (stencil->width = 0; *at == '{' || *at == ',';) {
        at += 1 + strspn(at + 1, " \t");
        if (*at != '"' || !(gap = learn_member(stencil, gap, at)))
            return false;
        at = gap + (*gap == '"');
        at += strspn(at, " \t");
    }
    stencil->gaps[stencil->width] = make_gap(gap, end, false);
    return *at == '}' && end[-1] == '\n';
}

void flat_json_take(struct flat_json *stencil, struct span model, struct text_window *window)
{
    struct plain_rows *shortcut = &stencil->shortcut;
    if (!plain_rows_is_due(shortcut))
        return;
    if (!stencil->gaps) {
        stencil->gaps = memory_array(MOST_VALUES + 1, sizeof *stencil->gaps);
        stencil->fields = memory_array(MOST_VALUES, sizeof(struct field *));
        stencil->cells = memory_array(MOST_VALUES, sizeof *stencil->cells);
    }
    if (!learn(stencil, model))
        return;
    plain_rows_open(shortcut, stencil->fields, stencil->width, window->line);
    for (const char *next; (next = split_line(stencil, window->unread.text)) &&
                           plain_rows_row(shortcut, stencil->cells, window->line);)
        window_take(window, (size_t)(next - window->unread.text), 1);
    plain_rows_close(shortcut);
}

void flat_json_release(struct flat_json *stencil)
{
    plain_rows_release(&stencil->shortcut);
    free(stencil->gaps);
    free(stencil->fields);
    free(stencil->cells);
    buffer_release(&stencil->model);
}
