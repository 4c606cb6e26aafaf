/* Units of time and size. Any other unit is a label that converts to nothing but itself. */
#ifndef STOCHGATE_BASE_TEXT_UNIT_H
#define STOCHGATE_BASE_TEXT_UNIT_H

#include <stdbool.h>
#include <stddef.h>

enum dimension { DIMENSION_TIME, DIMENSION_SIZE };
enum { MOST_SPELLINGS = 6 };

struct unit {
    const char *name;
    enum dimension dimension;
    double size; /* in nanoseconds or bytes */
    bool shown;  /* whether unit_fitting() may choose it */
    const char *spellings[MOST_SPELLINGS];
};

/* By any usual spelling, such as "ms", "msec" or "milliseconds"; NULL if unknown. */
const struct unit *unit_find(const char *name, size_t length);

/* The factor that turns values in `from` into `to`; false if there is none. */
bool unit_factor(const char *from, const char *to, double *factor);

/* The unit of the same dimension in which a value of `unit` reads best. */
const struct unit *unit_fitting(const struct unit *unit, double value);

#endif
