#include "base/text/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/fast/decimal.h"
#include "base/memory/memory.h"
#include "base/text/span.h"

static size_t skip_sign(struct span text, size_t at)
{
    return at + (at < text.length && (text.text[at] == '-' || text.text[at] == '+'));
}

/* Appends the digits at `at` to `*whole`, which stays at UINT64_MAX once they no longer fit. */
static size_t take_digits(struct span text, size_t at, uint64_t *whole)
{
    for (; at < text.length && byte_is_digit(text.text[at]); at++)
        *whole =
            *whole < UINT64_MAX / 10 ? *whole * 10 + (uint64_t)(text.text[at] - '0') : UINT64_MAX;
    return at;
}

/* Adds to `*places` how far the exponent moves the point to the left. That is SIZE_MAX if the point
 * would leave the digits behind it, or go very far. */
static size_t take_exponent(struct span text, size_t at, size_t *places)
{
    if (at == text.length || (text.text[at] != 'e' && text.text[at] != 'E'))
        return at;
    uint64_t size = 0;
    size_t first = skip_sign(text, at + 1), end = take_digits(text, first, &size);
    if (end == first)
        return at;
    if (text.text[at + 1] == '-')
        *places = size <= DBL_MAX_10_EXP ? *places + size : SIZE_MAX;
    else
        *places = size <= *places ? *places - size : SIZE_MAX;
    return end;
}

size_t number_scan(const char *text, size_t length, double *value)
{
    const struct span span = {text, length};
    uint64_t digits = 0;
    size_t first = skip_sign(span, 0), point = take_digits(span, first, &digits);
    bool has_point = point < length && text[point] == '.';
    size_t end = take_digits(span, point + has_point, &digits);
    size_t places = end - point - has_point, size = take_exponent(span, end, &places);
    if (end == first + has_point)
        return 0;
    double quick = digits < UINT64_MAX ? decimal_value(digits, places) : NAN;
    *value = *text == '-' ? -quick : quick;
    if (isnan(quick)) {
        /* strtod() needs a NUL, and without one here would go on to read "0x1" as hex. */
        char *copy = memcpy(memory_zeroed(size + 1, 1), text, size);
        *value = strtod(copy, NULL);
        free(copy);
    }
    return size;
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
