/* Takes 2 x 2M numbers from 0.134 to 0.108 CPU seconds. It reads short decimals such as 20.1234
 * without a loop over their digits, whose varying count costs a mispredicted branch. The text must
 * be in a text window, which is padded. */
#ifndef STOCHGATE_READ_FAST_DIGITS_H
#define STOCHGATE_READ_FAST_DIGITS_H

#include <float.h>
#include <math.h>

#include "base/text/number.h"
#include "read/fast/word.h"

enum { DIGITS_SEEN = 2 * WORD_SIZE };

/* One bit for each byte that is no digit, and for all those past DIGITS_SEEN. */
static inline uint32_t digits_stops(const char *text)
{
    uint32_t digits = 0;
    for (size_t at = 0; at < DIGITS_SEEN; at += LANES) {
        lanes bytes = lanes_load(text + at);
        digits |= (lanes_up_to(bytes, '9') & ~lanes_up_to(bytes, '0' - 1)) << at;
    }
    return ~digits;
}

static inline const char *digits_skip(const char *at)
{
    size_t count;
    do
        at += count = (size_t)__builtin_ctz(digits_stops(at));
    while (count == DIGITS_SEEN);
    return at;
}

/* Of the first one to eight bytes, which are digits. Neighbours join into pairs, then fours, then
 * all eight. */
static inline int64_t digits_value(uint64_t word, size_t count)
{
    word = word << CHAR_BIT * (WORD_SIZE - count) & WORD_ONES * 0x0f;
    word = word * (10 << 8 | 1) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    word = word * (100 << 16 | 1) >> 16 & UINT64_C(0x0000ffff0000ffff);
    return (int64_t)(word * (UINT64_C(10000) << 32 | 1) >> 32);
}

/* The same as number_scan(), but 0 for a number that is too large for a double. Fewer than
 * DIGITS_SEEN digits are below 2^53, so one division rounds them correctly. */
static inline size_t digits_scan(struct span text, double *value)
{
    static const double units[WORD_SIZE + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    uint32_t stops = digits_stops(text.text);
    size_t whole = (size_t)__builtin_ctz(stops);
    size_t size = text.text[whole] == '.' ? (size_t)__builtin_ctz(stops & (stops - 1)) : whole;
    size_t places = size - whole - (size > whole);
    if (FLT_EVAL_METHOD != 0 || whole - 1 >= WORD_SIZE || places > WORD_SIZE ||
        size >= DIGITS_SEEN || size > text.length || (text.text[size] | ('e' ^ 'E')) == 'e') {
        size = number_scan(text.text, text.length, value);
        return size && isinf(*value) ? 0 : size;
    }
    uint64_t word = word_load(text.text);
    double digits;
    if (whole + places <= WORD_SIZE) {
        uint64_t before_point = UINT64_MAX >> CHAR_BIT * (WORD_SIZE - whole);
        word = (word & before_point) | (word_load(text.text + 1) & ~before_point);
        digits = (double)digits_value(word, whole + places);
    } else {
        digits = (double)digits_value(word, whole) * units[places] +
                 (double)digits_value(word_load(text.text + whole + 1), places);
    }
    *value = digits / units[places];
    return size;
}

#endif
