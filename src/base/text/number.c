#include "base/text/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/span.h"

static size_t skip_sign(struct span text, size_t at)
{
    return at + (at < text.length && (text.text[at] == '-' || text.text[at] == '+'));
}

static size_t skip_digits(struct span text, size_t at)
{
    while (at < text.length && byte_is_digit(text.text[at]))
        at++;
    return at;
}

/* The length of the decimal that starts `text`, or 0. */
static size_t decimal_length(struct span text)
{
    size_t first = skip_sign(text, 0), end = skip_digits(text, first);
    bool has_point = end < text.length && text.text[end] == '.';
    end = skip_digits(text, end + has_point);
    if (end == first + has_point)
        return 0;
    if (end == text.length || (text.text[end] != 'e' && text.text[end] != 'E'))
        return end;
    size_t exponent = skip_sign(text, end + 1), exponent_end = skip_digits(text, exponent);
    return exponent_end > exponent ? exponent_end : end;
}

/* strtod() gets a copy, since it needs a NUL and would also read hex, "nan" and "inf". */
size_t number_scan(const char *text, size_t length, double *value)
{
    size_t size = decimal_length((struct span){text, length});
    if (!size)
        return 0;
    char *copy = memcpy(memory_array(size + 1, 1), text, size);
    copy[size] = '\0';
    *value = strtod(copy, NULL);
    free(copy);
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
