#include "base/text/encoding.h"

#include <stdint.h>

#include "base/text/text.h"
#include "read/fast/word.h"

enum {
    BYTE_ORDER_MARK = 0xfeff,
    REPLACEMENT = 0xfffd,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    PAST_SURROGATES = 0xe000,
    FIRST_ASTRAL = 0x10000,
    LAST_CODE = 0x10ffff,
};

/* Bytes 0x80 to 0x9f. The others are Latin-1, which is the start of Unicode. */
static const uint16_t windows_1252[] = {
    0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
    0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};

static const struct {
    const char *magic, *advice;
} foreign_kinds[] = {
    {"PK\x03\x04", "this is a ZIP archive; save a spreadsheet as CSV, convert an Inspect .eval log "
                   "with `inspect log convert --to json`, or unpack the archive"},
    {"\xd0\xcf\x11\xe0", "this is an Excel workbook; save it as CSV"},
    {"PAR1\x15", "this is a Parquet file; export it as CSV or JSON Lines"},
    {"\x93NUMPY", "this is a NumPy array; write it with numpy.savetxt"},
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

static uint32_t code_unit(struct encoding encoding, const char *bytes)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.width; i++)
        unit = unit << 8 | (unsigned char)bytes[encoding.big_endian ? i : encoding.width - 1 - i];
    return unit;
}

static bool is_ascii_text(uint32_t code)
{
    return code < 0x7f && (code >= ' ' || byte_is_blank((char)code));
}

struct encoding encoding_detect(struct span head)
{
    static const struct encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        if (head.length < wide[i].width)
            continue;
        uint32_t first = code_unit(wide[i], head.text);
        if (first == BYTE_ORDER_MARK ||
            (head.length >= 2 * wide[i].width && is_ascii_text(first) &&
             is_ascii_text(code_unit(wide[i], head.text + wide[i].width))))
            return wide[i];
    }
    return (struct encoding){.width = 1};
}

static void add_code(struct buffer *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    if (code == BYTE_ORDER_MARK && (!out->length || out->bytes[out->length - 1] == '\n'))
        return;
    unsigned char bytes[LONGEST_CHARACTER];
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < FIRST_ASTRAL ? 3 : 4;
    for (size_t i = size - 1; i; i--, code >>= 6)
        bytes[i] = 0x80 | (code & 0x3f);
    bytes[0] = (unsigned char)(leads[size] | code);
    buffer_add(out, bytes, size);
}

static size_t decode_narrow(struct span bytes, uint32_t *code)
{
    size_t size = text_decode(bytes.text, bytes.length, code);
    size_t byte = (unsigned char)bytes.text[0];
    if (*code == TEXT_INVALID)
        *code = byte - 0x80 < COUNT_OF(windows_1252) ? windows_1252[byte - 0x80] : (uint32_t)byte;
    return size;
}

static size_t decode_wide(struct encoding encoding, struct span bytes, uint32_t *code)
{
    *code = REPLACEMENT;
    if (bytes.length < encoding.width)
        return bytes.length;
    uint32_t unit = code_unit(encoding, bytes.text);
    if (unit < HIGH_SURROGATE || (unit >= PAST_SURROGATES && unit <= LAST_CODE)) {
        *code = unit;
    } else if (encoding.width == 2 && unit < LOW_SURROGATE && bytes.length >= LONGEST_CHARACTER) {
        uint32_t low = code_unit(encoding, bytes.text + 2);
        if (low >= LOW_SURROGATE && low < PAST_SURROGATES) {
            *code =
                FIRST_ASTRAL + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + low - LOW_SURROGATE;
            return LONGEST_CHARACTER;
        }
    }
    return encoding.width;
}

/* The number of leading bytes from 1 to 127. Taking one from a zero byte sets its high bit. */
static size_t count_ascii(struct span bytes)
{
    enum { WORDS_AT_ONCE = 4, STRIDE = WORDS_AT_ONCE * WORD_SIZE };
    size_t count = 0;
    for (; count + STRIDE <= bytes.length; count += STRIDE) {
        uint64_t seen = 0;
        for (size_t i = 0; i < WORDS_AT_ONCE; i++) {
            uint64_t word = word_load(bytes.text + count + i * WORD_SIZE);
            seen |= word | (word - WORD_ONES);
        }
        if (seen & WORD_HIGHS)
            break;
    }
    while (count < bytes.length && (signed char)bytes.text[count] > 0)
        count++;
    return count;
}

bool encoding_decode(struct encoding encoding, struct span *bytes, bool last, struct buffer *out)
{
    for (;;) {
        if (encoding.width == 1) {
            size_t plain = count_ascii(*bytes);
            buffer_add(out, bytes->text, plain);
            *bytes = span_after(*bytes, plain);
        }
        if (bytes->length < (last ? 1 : LONGEST_CHARACTER))
            return true;
        uint32_t code;
        size_t size = encoding.width == 1 ? decode_narrow(*bytes, &code)
                                          : decode_wide(encoding, *bytes, &code);
        if (!code)
            return false;
        add_code(out, code);
        *bytes = span_after(*bytes, size);
    }
}
