#include "base/text/unit.h"

#include <math.h>

#include "base/text/span.h"

/* In rising size within a dimension. */
static const struct unit units[] = {
    {"ns", DIMENSION_TIME, 1, true, {"ns", "nsec", "nanosecond", "nanoseconds"}},
    {"us",
     DIMENSION_TIME,
     1e3,
     true,
     {"us", "\xc2\xb5s", "\xce\xbcs", "usec", "microsecond", "microseconds"}},
    {"ms", DIMENSION_TIME, 1e6, true, {"ms", "msec", "millisecond", "milliseconds"}},
    {"s", DIMENSION_TIME, 1e9, true, {"s", "sec", "secs", "second", "seconds"}},
    {"min", DIMENSION_TIME, 60e9, false, {"min", "minute", "minutes"}},
    {"h", DIMENSION_TIME, 3600e9, false, {"h", "hr", "hour", "hours"}},
    {"B", DIMENSION_SIZE, 1, true, {"B", "byte", "bytes"}},
    {"kB", DIMENSION_SIZE, 1e3, false, {"kB", "KB"}},
    {"KiB", DIMENSION_SIZE, 0x1p10, true, {"KiB"}},
    {"MB", DIMENSION_SIZE, 1e6, false, {"MB"}},
    {"MiB", DIMENSION_SIZE, 0x1p20, true, {"MiB"}},
    {"GB", DIMENSION_SIZE, 1e9, false, {"GB"}},
    {"GiB", DIMENSION_SIZE, 0x1p30, true, {"GiB"}},
};

const struct unit *unit_find(const char *name, size_t length)
{
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++)
        for (size_t i = 0; i < MOST_SPELLINGS && unit->spellings[i]; i++)
            if (span_is((struct span){name, length}, unit->spellings[i]))
                return unit;
    return NULL;
}

bool unit_factor(const char *from, const char *to, double *factor)
{
    *factor = 1;
    if (strcmp(from, to) == 0)
        return true;
    const struct unit *source = unit_find(from, strlen(from)), *target = unit_find(to, strlen(to));
    if (!source || !target || source->dimension != target->dimension)
        return false;
    *factor = source->size / target->size;
    return true;
}

const struct unit *unit_fitting(const struct unit *unit, double value)
{
    if (value == 0)
        return unit;
    const struct unit *fitting = NULL;
    for (const struct unit *other = units; other < units + COUNT_OF(units); other++)
        if (other->shown && other->dimension == unit->dimension &&
            (!fitting || fabs(value) * unit->size >= other->size))
            fitting = other;
    return fitting ? fitting : unit;
}
