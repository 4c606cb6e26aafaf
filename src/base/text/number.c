/* The fast path is Clinger's (1990): a whole number up to 2^53 and a power of ten up to 1e22 are
 * both exact doubles, so their product or quotient is rounded once, correctly.
 * The 17 digits that Python and JavaScript print exceed 2^53, and take a 128-bit division. */
#include "base/text/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/buffer.h"

enum { MOST_DIGITS = 19, LARGEST_EXACT_POWER = 22, EXPONENT_CAP = 100000 };

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static const char *scan_digits(const char *at, const char *end, uint64_t *digits)
{
    for (; at < end && is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *scan_exponent(const char *start, const char *end, long *exponent)
{
    if (start == end || (*start != 'e' && *start != 'E'))
        return start;
    const char *at = start + 1;
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end || !is_digit(*at))
        return start;
    long size = 0;
    for (; at < end && is_digit(*at); at++)
        if (size < EXPONENT_CAP)
            size = size * 10 + (*at - '0');
    *exponent += negative ? -size : size;
    return at;
}

static double convert_slowly(const char *text, size_t length)
{
    struct buffer copy = {0};
    buffer_add(&copy, text, length);
    double value = strtod(copy.bytes, NULL);
    buffer_release(&copy);
    return value;
}

/* digits / 10^places, or NaN if this method cannot round it correctly. The quotient by 5^places has
 * over 60 bits, of which the last records any remainder, so it rounds as the exact one would. */
static double divide_wide(uint64_t digits, long places)
{
#ifdef __SIZEOF_INT128__
    enum { LARGEST_POWER_OF_FIVE = 27, TOP_BIT = 63 };
    __extension__ typedef unsigned __int128 wide;
    if (digits && places >= 0 && places <= LARGEST_POWER_OF_FIVE) {
        uint64_t divisor = 1;
        for (long i = 0; i < places; i++)
            divisor *= 5;
        int up = __builtin_clzll(digits), down = __builtin_clzll(divisor);
        wide dividend = (wide)(digits << up) << TOP_BIT;
        divisor <<= down;
        uint64_t quotient = (uint64_t)(dividend / divisor);
        quotient |= (wide)quotient * divisor != dividend;
        return ldexp((double)quotient, down - up - TOP_BIT - (int)places);
    }
#endif
    return NAN;
}

/* `count` digits, which wrapped around in `digits` if too many of them follow the leading zeros. */
NOT_INLINE static double convert_long(const char *text, const char *end, uint64_t digits,
                                      long count, long exponent)
{
    for (const char *at = text; at < end && (*at == '0' || !is_digit(*at)); at++)
        count -= *at == '0';
    double size =
        FLT_EVAL_METHOD == 0 && count <= MOST_DIGITS ? divide_wide(digits, -exponent) : NAN;
    if (isnan(size))
        return convert_slowly(text, (size_t)(end - text));
    return *text == '-' ? -size : size;
}

size_t number_scan(const char *text, size_t length, double *value)
{
    const char *end = text + length;
    const char *first = text + (length && (*text == '-' || *text == '+'));
    uint64_t digits = 0;
    const char *at = scan_digits(first, end, &digits);
    long count = at - first, exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (!count)
        return 0;
    at = scan_exponent(at, end, &exponent);
    if (FLT_EVAL_METHOD != 0 || count > MOST_DIGITS || digits > UINT64_C(1) << DBL_MANT_DIG ||
        labs(exponent) > LARGEST_EXACT_POWER) {
        *value = convert_long(text, at, digits, count, exponent);
    } else {
        double size = exponent < 0 ? (double)digits / powers_of_ten[-exponent]
                                   : (double)digits * powers_of_ten[exponent];
        *value = *text == '-' ? -size : size;
    }
    return (size_t)(at - text);
}

struct number_text number_exact(double value)
{
    struct number_text number;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}
