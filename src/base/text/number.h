/* Decimal numbers to and from text, exactly. */
#ifndef STOCHGATE_BASE_TEXT_NUMBER_H
#define STOCHGATE_BASE_TEXT_NUMBER_H

#include <stddef.h>

/* Reads the longest plain decimal, such as -1.5e3 or .5, that starts `text`, and returns its
 * length, or 0 if there is none. The value is strtod's, bit for bit, so one that overflows is
 * infinite. Hex, "nan" and "inf" are not decimals. `text` needs no NUL. */
size_t number_scan(const char *text, size_t length, double *value);

/* Short text returned by value: use `.text` within the expression, or keep the struct. */
struct number_text {
    char text[64];
};

/* The fewest digits that read back as the same finite number. */
struct number_text number_exact(double value);

#endif
