#include "read/fast/flat_json.h"

#include "read/builder/table_builder_private.h"

/* The end of a value, or NULL to leave the line to the scanner, as for -0, which is the integer 0.
 * An exponent is not skipped, so the text after it does not match, with the same effect. */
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

/* Sets the cells, and returns the start of the next line; NULL if this one does not fit. */
static const char *match_line(struct flat_json *flat, const char *at)
{
    const struct flat_part *part = flat->parts;
    struct span *cell = flat->cells;
    for (size_t left = flat->width; left; left--, part++) {
        const char *start = fixed_text_skip(&part->fixed, at);
        if (!start || !(at = skip_value(start, part->before_string)))
            return NULL;
        *cell++ = span_between(start, at);
    }
    return fixed_text_skip(&part->fixed, at);
}

/* `at` is at a key's opening quote. Returns the end of its value, without any quote, or NULL. */
static const char *learn_member(struct flat_json *flat, const char *start, const char *at)
{
    const char *quote = word_skip_plain(at + 1);
    if (*quote != '"' || flat->width == MOST_FLAT_VALUES)
        return NULL;
    const struct table_builder *builder = flat->rows.builder;
    uint32_t code = dictionary_find(&builder->names, at + 1, (size_t)(quote - at - 1));
    if (code == NO_CODE)
        return NULL;
    struct field *field = &builder->by_name.items[code]->field;
    for (size_t i = 0; i < flat->width; i++)
        if (flat->fields[i] == field)
            return NULL;
    at = quote + 1 + strspn(quote + 1, " \t:");
    bool is_string = *at == '"', is_label = field->keep & KEEP_LABELS;
    const char *end = skip_value(at + is_string, is_string);
    if (!end || (is_string && *end != '"') ||
        (field->wanted && !column_is_skipped(column_of(field), 0) && is_string != is_label))
        return NULL;
    flat->fields[flat->width] = field;
    flat->parts[flat->width++] =
        (struct flat_part){fixed_text_of(span_between(start, at + is_string)), is_string};
    return end;
}

/* The model is known to be valid JSON, so punctuation need not be checked. */
static bool learn(struct flat_json *flat, struct span model)
{
    buffer_truncate(&flat->model, 0);
    buffer_add(&flat->model, model.text, model.length);
    buffer_add_repeated(&flat->model, '\0', WINDOW_PADDING);
    const char *start = flat->model.bytes, *end = start + model.length, *at = start;
    if (*at != '{')
        return false;
    for (flat->width = 0; *at == '{' || *at == ',';) {
        at += 1 + strspn(at + 1, " \t");
        if (*at != '"' || !(start = learn_member(flat, start, at)))
            return false;
        at = start + (*start == '"');
        at += strspn(at, " \t");
    }
    flat->parts[flat->width].fixed = fixed_text_of(span_between(start, end));
    return *at == '}' && end[-1] == '\n';
}

void flat_json_take(struct flat_json *flat, struct span model, struct text_window *window)
{
    struct plain_rows *rows = &flat->rows;
    if (!plain_rows_is_due(rows) || !learn(flat, model))
        return;
    plain_rows_open(rows, flat->fields, flat->width, window->line);
    for (const char *next; (next = match_line(flat, window->unread.text)) &&
                           plain_rows_row(rows, flat->cells, window->line);)
        window_take(window, (size_t)(next - window->unread.text), 1);
    plain_rows_close(rows);
}

void flat_json_release(struct flat_json *flat)
{
    plain_rows_release(&flat->rows);
    buffer_release(&flat->model);
}
