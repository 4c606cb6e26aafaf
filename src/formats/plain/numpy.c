/* NumPy's .npy: a magic string, a version, the header's length, a header that is a Python
 * dictionary, and then the items. See numpy.lib.format. */
#include "formats/common/tool.h"
#include "read/stream/limits.h"

static const char MAGIC[] = "\x93NUMPY";

/* NumPy's own limit. */
enum { LONGEST_HEADER = 10000 };

struct array {
    char kind; /* b, i, u or f */
    size_t item_size, rows, columns;
    bool is_big_endian, is_by_column;
};

static bool detect(struct span head)
{
    return span_starts(head, MAGIC);
}

/* Appends `size` bytes. The buffer grows as they come, since a header may claim any size. */
static bool take(struct reading *reading, size_t size, struct buffer *bytes)
{
    while (size) {
        size_t wanted = size < STREAM_BLOCK ? size : STREAM_BLOCK, count;
        buffer_reserve(bytes, wanted);
        if (!stream_read(reading->stream, bytes->bytes + bytes->length, wanted, &count,
                         reading->error))
            return false;
        if (count < wanted)
            return reading_fail(reading, 0, "this NumPy array is cut short; save it again");
        bytes->length += count;
        bytes->bytes[bytes->length] = '\0';
        size -= count;
    }
    return true;
}

static uint64_t bits_at(const char *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static bool refuse_header(struct reading *reading)
{
    return reading_fail(reading, 0,
                        "it lacks the header of a NumPy array of version 1, 2 or 3; write it with "
                        "numpy.save");
}

static bool take_header(struct reading *reading, struct buffer *header)
{
    if (!take(reading, strlen(MAGIC) + 2, header))
        return false;
    int version = (unsigned char)header->bytes[strlen(MAGIC)];
    if (!detect(span_of_buffer(header)) || version < 1 || version > 3)
        return refuse_header(reading);
    buffer_truncate(header, 0);
    if (!take(reading, version == 1 ? 2 : 4, header))
        return false;
    uint64_t length = bits_at(header->bytes, header->length, false);
    buffer_truncate(header, 0);
    return length <= LONGEST_HEADER ? take(reading, length, header) : refuse_header(reading);
}

/* The text from a key's value on; "" if there is no such key. */
static const char *value_of(const char *header, const char *quoted_key)
{
    const char *at = strstr(header, quoted_key);
    return at ? at + strlen(quoted_key) + strspn(at + strlen(quoted_key), ": ") : "";
}

static bool parse_type(struct reading *reading, const char *text, struct array *array)
{
    static const char *const types[] = {"b1'", "i1'", "i2'", "i4'", "i8'", "u1'",
                                        "u2'", "u4'", "u8'", "f2'", "f4'", "f8'"};
    bool has_order = text[0] == '\'' && text[1] && strchr("<>|", text[1]);
    for (size_t i = 0; has_order && i < COUNT_OF(types); i++) {
        if (span_starts(span_of(text + 2), types[i])) {
            array->is_big_endian = text[1] == '>';
            array->kind = text[2];
            array->item_size = (size_t)(text[3] - '0');
            return true;
        }
    }
    if (has_order && text[2] == 'O')
        return reading_fail(reading, 0,
                            "this NumPy array is a pickle of Python objects, which is never "
                            "loaded; save array.astype(float)");
    return reading_fail(reading, 0,
                        "this NumPy array holds neither booleans nor real numbers of up to 64 "
                        "bits; save array.astype(float), or write records as CSV");
}

static bool parse_shape(struct reading *reading, const char *text, struct array *array)
{
    unsigned long long sizes[] = {1, 1};
    if (*text++ != '(')
        return refuse_header(reading);
    for (size_t i = 0; i < COUNT_OF(sizes) && byte_is_digit(*text); i++) {
        char *end;
        sizes[i] = strtoull(text, &end, 10);
        text = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    if (*text != ')')
        return reading_fail(reading, 0,
                            "a NumPy array must have one dimension, or two with a sample in each "
                            "row; save array.reshape(len(array), -1)");
    if (sizes[0] > TABLE_MOST_ROWS || sizes[1] > MOST_COLUMNS)
        return reading_fail(reading, 0,
                            "this NumPy array passes the limit of %d rows or %d columns; if its "
                            "samples lie along the rows, save array.T",
                            TABLE_MOST_ROWS, MOST_COLUMNS);
    array->rows = sizes[1] ? sizes[0] : 0;
    array->columns = sizes[1];
    return true;
}

static bool parse_header(struct reading *reading, const char *header, struct array *array)
{
    struct span order = span_of(value_of(header, "'fortran_order'"));
    array->is_by_column = span_starts(order, "True");
    if (!array->is_by_column && !span_starts(order, "False"))
        return refuse_header(reading);
    return parse_type(reading, value_of(header, "'descr'"), array) &&
           parse_shape(reading, value_of(header, "'shape'"), array);
}

/* IEEE 754's binary16, for which C11 has no type. */
static double half_of(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1f);
    double fraction = (double)(bits & 0x3ff);
    double size = exponent == 0x1f ? (fraction > 0 ? NAN : INFINITY)
                  : exponent       ? ldexp(0x400 + fraction, exponent - 25)
                                   : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static double real_of(uint64_t bits, size_t size)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return size == 2 ? half_of(bits) : size == 4 ? single.value : wide.value;
}

static double number_of(uint64_t bits, const struct array *array)
{
    if (array->kind == 'f')
        return real_of(bits, array->item_size);
    /* The highest bit of the item, if it is signed. */
    uint64_t sign = array->kind == 'i' ? (uint64_t)ldexp(0.5, 8 * (int)array->item_size) : 0;
    return bits & sign ? -(double)((~bits & (sign - 1)) + 1) : (double)bits;
}

static void put_item(struct field *field, const char *bytes, const struct array *array)
{
    double number = number_of(bits_at(bytes, array->item_size, array->is_big_endian), array);
    if (isnan(number))
        field_put_missing(field);
    else if (array->kind == 'b')
        field_put_boolean(field, number > 0);
    else
        field_put_number(field, number);
}

static struct field **declare_columns(struct reading *reading, size_t count)
{
    builder_discover(reading->builder);
    struct field **fields = arena_array(reading->arena, count, sizeof(struct field *));
    for (size_t i = 0; i < count; i++) {
        const char *name =
            count == 1 ? VALUE_COLUMN : arena_printf(reading->arena, "column%zu", i + 1);
        fields[i] = builder_field(reading->builder, span_of(name));
    }
    return fields;
}

/* An array that is stored by column must be held whole. Any other is read a row at a time. */
static bool read_items(struct reading *reading, const struct array *array, struct buffer *items)
{
    struct field **fields = declare_columns(reading, array->columns);
    size_t held_rows = array->is_by_column ? array->rows : 1;
    for (size_t row = 0; row < array->rows; row++) {
        if (row % held_rows == 0) {
            buffer_truncate(items, 0);
            if (!take(reading, held_rows * array->columns * array->item_size, items))
                return false;
        }
        for (size_t i = 0; i < array->columns; i++)
            put_item(fields[i], items->bytes + (i * held_rows + row % held_rows) * array->item_size,
                     array);
        if (!builder_row(reading->builder, 0))
            return false;
    }
    return true;
}

static bool check_ended(struct reading *reading)
{
    char byte;
    size_t count;
    return stream_read(reading->stream, &byte, 1, &count, reading->error) &&
           (!count || reading_fail(reading, 0,
                                   "more follows this NumPy array; save each array in a file of "
                                   "its own, or join them with numpy.concatenate"));
}

static bool read_numpy(struct reading *reading)
{
    struct buffer bytes = {0};
    struct array array = {0};
    bool sound = take_header(reading, &bytes) &&
                 parse_header(reading, buffer_string(&bytes), &array) &&
                 read_items(reading, &array, &bytes) && check_ended(reading);
    buffer_release(&bytes);
    return sound;
}

const struct format numpy_format = {
    .name = "npy", .detect_bytes = detect, .read_bytes = read_numpy};
