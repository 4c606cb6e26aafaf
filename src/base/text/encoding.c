#include "base/text/encoding.h"

#include <errno.h>
#include <stdint.h>

#include "base/fast/ascii.h"
#include "base/text/text.h"

static const struct {
    const char *magic, *advice;
} foreign_kinds[] = {
    {"PK\x03\x04", "this is a ZIP archive; save a spreadsheet as CSV, or unpack the archive"},
    {"\xd0\xcf\x11\xe0", "this is an Excel workbook; save it as CSV"},
    {"PAR1\x15", "this is a Parquet file; pipe it in through `python3 -c 'import pandas, sys; "
                 "pandas.read_parquet(sys.argv[1]).to_csv(sys.stdout)' FILE`"},
    {"\x93NUMPY", "this is a NumPy array; leave out --input-format"},
    {"SQLite format 3", "this is an SQLite database; export the rows with `sqlite3 -csv -header`"},
    {"\x28\xb5\x2f\xfd", "this is zstd data; pipe it in through `zstd -dc`"},
    {"\xfd\x37zXZ", "this is xz data; pipe it in through `xz -dc`"},
    {"BZh91AY", "this is bzip2 data; pipe it in through `bzip2 -dc`"},
};

const char *encoding_foreign(struct span head)
{
    for (size_t i = 0; i < COUNT_OF(foreign_kinds); i++)
        if (span_starts(head, foreign_kinds[i].magic))
            return foreign_kinds[i].advice;
    return NULL;
}

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct encoding {
    const char *name; /* as iconv knows it */
    size_t width;     /* of a code unit, in bytes */
    /* A file starts with this byte order mark, or else with two characters of ASCII, whose bytes
     * are zero but for the one at `low_byte`. */
    const char *mark;
    size_t low_byte;
};

/* Any file that is none of the wide ones is UTF-8, and the last is the encoding of each byte in it
 * that is not. */
static const struct encoding encodings[] = {{"UCS-4LE", 4, "\xff\xfe\0\0", 0},
                                            {"UCS-4BE", 4, "\0\0\xfe\xff", 3},
                                            {"UTF-16LE", 2, "\xff\xfe", 0},
                                            {"UTF-16BE", 2, "\xfe\xff", 1},
                                            {.name = "WINDOWS-1252", .width = 1}};

static bool starts_in(struct span head, const struct encoding *encoding)
{
    size_t width = encoding->width;
    bool is_ascii = head.length >= 2 * width;
    for (size_t i = 0; is_ascii && i < 2 * width; i++) {
        char byte = head.text[i];
        is_ascii = i % width == encoding->low_byte
                       ? (byte >= ' ' && byte < 0x7f) || byte_is_blank(byte)
                       : !byte;
    }
    return is_ascii || (head.length >= width && memcmp(head.text, encoding->mark, width) == 0);
}

/* As decoder_add(), by iconv. An invalid wide unit becomes U+FFFD. Each of the five bytes that
 * Windows-1252 leaves undefined becomes the control character of its number, as it does on Windows,
 * so that labels which differ in them stay apart. */
static bool convert(struct decoder *decoder, struct span *bytes, bool last, struct buffer *out)
{
    if (!decoder->converter) {
        iconv_t opened = iconv_open("UTF-8", decoder->encoding->name);
        if ((intptr_t)opened == -1)
            return false;
        decoder->converter = opened;
    }
    while (bytes->length) {
        size_t width = decoder->encoding->width, room = LONGEST_CHARACTER * bytes->length;
        buffer_reserve(out, room);
        char *from = (char *)bytes->text, *to = out->bytes + out->length;
        size_t status = iconv(decoder->converter, &from, &bytes->length, &to, &room);
        bytes->text = from;
        out->length = (size_t)(to - out->bytes);
        *to = '\0';
        if (status != SIZE_MAX || (errno == EINVAL && !last))
            break;
        buffer_add_string(out, width == 1 ? (char[]){'\xc2', *from, 0} : "\xef\xbf\xbd");
        *bytes = span_after(*bytes, width < bytes->length ? width : bytes->length);
    }
    return true;
}

/* The size of the valid UTF-8 that starts `bytes`, up to any byte order mark. */
static size_t count_valid(struct span bytes)
{
    size_t count = 0;
    while (count < bytes.length) {
        count += ascii_skip_blocks(bytes.text + count, bytes.length - count);
        for (size_t end = count + ASCII_BLOCK; count < end && count < bytes.length;) {
            uint32_t code;
            size_t size = text_decode(bytes.text + count, bytes.length - count, &code);
            if (code == TEXT_INVALID || code == 0xfeff)
                return count;
            count += size;
        }
    }
    return count;
}

/* As decoder_add(), for UTF-8, which is copied. */
static bool copy_utf8(struct decoder *decoder, struct span *bytes, bool last, struct buffer *out)
{
    for (;;) {
        size_t valid = count_valid(*bytes);
        buffer_add(out, bytes->text, valid);
        *bytes = span_after(*bytes, valid);
        if (bytes->length < (last ? 1 : LONGEST_CHARACTER))
            return true;
        bool is_mark = span_starts(*bytes, BYTE_ORDER_MARK);
        if (is_mark && out->length && out->bytes[out->length - 1] != '\n')
            buffer_add_string(out, BYTE_ORDER_MARK);
        if (!is_mark && !convert(decoder, &(struct span){bytes->text, 1}, true, out))
            return false;
        *bytes = span_after(*bytes, is_mark ? strlen(BYTE_ORDER_MARK) : 1);
    }
}

bool decoder_add(struct decoder *decoder, struct span *bytes, bool last, struct buffer *out,
                 const char *path, struct error *error)
{
    for (const struct encoding *encoding = encodings; !decoder->encoding; encoding++)
        if (encoding->width == 1 || starts_in(*bytes, encoding))
            decoder->encoding = encoding;
    struct buffer converted = {0};
    bool done =
        decoder->encoding->width == 1
            ? copy_utf8(decoder, bytes, last, out)
            : convert(decoder, bytes, last, &converted) &&
                  copy_utf8(decoder, &(struct span){buffer_string(&converted), converted.length},
                            true, out);
    buffer_release(&converted);
    return done || error_at(error, (struct place){.file = path},
                            "this system's iconv cannot read %s; save the file as UTF-8",
                            decoder->encoding->name);
}

void decoder_close(struct decoder *decoder)
{
    if (decoder->converter)
        iconv_close(decoder->converter);
}
