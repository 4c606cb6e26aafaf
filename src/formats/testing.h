/* For tests and fuzz targets: a builder of their own, and each fast path beside its plain twin. */
#ifndef STOCHGATE_FORMATS_TESTING_H
#define STOCHGATE_FORMATS_TESTING_H

#include <stdlib.h>

#include "formats/input.h"
#include "read/builder/table_builder_private.h"
#include "read/csv/csv.h"
#include "read/json/flatten.h"

/* One side in memory, with every column wanted. It must not move once started. */
struct test_input {
    struct request request;
    struct table table;
    struct table_builder *builder;
    struct text_window window;
    struct error error;
};

static inline void test_input_start(struct test_input *input, struct span bytes)
{
    *input = (struct test_input){.request.survey = true};
    request_add(&input->request, "b", KEEP_LABELS);
    input->builder =
        builder_create(&input->request, (struct table *[]){NULL, &input->table}, &input->error);
    builder_add_file(input->builder, "trial", "trial", "trial");
    window_start(&input->window, stream_of(bytes, "trial"), "trial");
}

static inline void test_input_release(struct test_input *input)
{
    window_close(&input->window);
    builder_free(input->builder);
    table_release(&input->table);
    request_release(&input->request);
}

static inline bool rows_equal(const struct table_builder *left, const struct table_builder *right)
{
    if (left->all.count != right->all.count)
        return false;
    for (size_t i = 0; i < left->all.count; i++) {
        struct field *a = &left->all.items[i]->field, *b = &right->all.items[i]->field;
        if (strcmp(a->name, b->name) != 0 || a->cell.type != b->cell.type ||
            a->cell.number != b->cell.number || !span_equal(field_text(a), field_text(b)))
            return false;
        a->cell = b->cell = (struct cell){.type = CELL_ABSENT};
    }
    return true;
}

struct agreement {
    bool holds;
    size_t accepted; /* lines */
};

/* Reads JSON Lines through the scanner and through jansson alone, up to the first bad line. */
static inline struct agreement scanner_agrees(struct span bytes)
{
    struct test_input fast, plain;
    test_input_start(&fast, bytes);
    test_input_start(&plain, span_of(""));
    struct json_scanner *scanner = json_flatten_scanner(fast.builder);
    struct agreement agreement = {.holds = true};
    bool valid = true;
    for (struct line line; valid && agreement.holds && window_line(&fast.window, &line);) {
        struct json *value = json_read(line.span, (struct place){0}, &plain.error);
        valid = value != NULL;
        json_flatten(plain.builder, "", value);
        agreement.holds = json_flatten_text(scanner, fast.builder, line.span, (struct place){0},
                                            &fast.error) == valid &&
                          (!valid || rows_equal(fast.builder, plain.builder));
        free(value);
        agreement.accepted += valid;
    }
    json_scanner_free(scanner);
    test_input_release(&fast);
    test_input_release(&plain);
    return agreement;
}

/* Reads delimited text by csv_next(), with its fast path and blocks, and by csv_split() alone. */
static inline bool csv_agrees(struct span bytes, char delimiter)
{
    struct text_window blocks, whole;
    struct error error;
    window_start(&blocks, stream_of(bytes, "trial"), "trial");
    window_start(&whole, stream_of(bytes, "trial"), "trial");
    struct csv fast = {.delimiter = delimiter, .has_comments = true}, plain = fast;
    bool holds = true;
    for (window_peek(&whole, SIZE_MAX); holds && !whole.failed && whole.unread.length;) {
        struct csv_extent extent = csv_split(&plain, whole.unread.text);
        if (extent.outcome != CSV_RECORD) {
            holds = !csv_next(&fast, &blocks, &error) && fast.failed;
            break;
        }
        if (csv_filled(&plain))
            holds = csv_next(&fast, &blocks, &error) && fast.count == plain.count &&
                    fast.line == whole.line;
        for (size_t i = 0, count = csv_filled(&plain) ? plain.count : 0;
             holds && fast.cells && i < count; i++)
            holds = span_equal(fast.cells[i], plain.cells[i]);
        window_take(&whole, extent.size, extent.lines);
    }
    csv_release(&fast);
    csv_release(&plain);
    window_close(&blocks);
    window_close(&whole);
    return holds;
}

static inline bool see_nothing(void *context, const struct cell *cells, struct place place,
                               struct error *error)
{
    (void)context, (void)cells, (void)place, (void)error;
    return true;
}

static inline bool arrays_equal(const void *left, const void *right, size_t size)
{
    return left && right ? memcmp(left, right, size) == 0 : left == right;
}

static inline bool tables_equal(const struct table *left, const struct table *right)
{
    size_t rows = left->row_count;
    bool equal = rows == right->row_count && left->column_count == right->column_count &&
                 left->notes.count == right->notes.count;
    for (size_t i = 0; equal && i < left->column_count; i++) {
        const struct column *a = left->columns[i], *b = right->columns[i];
        equal = a->types == b->types && a->role == b->role &&
                arrays_equal(a->numbers, b->numbers, rows * sizeof *a->numbers) &&
                arrays_equal(a->labels, b->labels, rows * sizeof *a->labels);
    }
    for (size_t row = 0; equal && row < rows; row++)
        equal = table_place(left, row).line == table_place(right, row).line;
    return equal;
}

/* Reads any format with the fast paths, and again with an observer, which rules them out. The
 * metrics are discovered, or else the one metric is `a`. */
static inline struct agreement plain_rows_agrees(struct span bytes, bool discover)
{
    struct input_options options = {.held = {"trial", bytes}, .threads = 1};
    struct request request = {.discover = discover};
    request_add(&request, "b", KEEP_LABELS);
    if (!discover)
        request_add(&request, "a", KEEP_NUMBERS);
    struct table unused = {0}, fast = {0}, plain = {0};
    struct error fast_error, plain_error;
    bool sound = input_read(&options, &request, &unused, &fast, &fast_error);
    request.observer.see = see_nothing;
    struct agreement agreement = {.accepted = sound ? fast.row_count : 0};
    agreement.holds = input_read(&options, &request, &unused, &plain, &plain_error) == sound &&
                      (sound ? tables_equal(&fast, &plain)
                             : strcmp(fast_error.message, plain_error.message) == 0);
    table_release(&fast);
    table_release(&plain);
    request_release(&request);
    return agreement;
}

#endif
