#include "base/text/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/compiler.h"
#include "base/text/unit.h"

enum { VALUE_DIGITS = 4, CHANGE_DIGITS = 3 };

/* Whole numbers below this are written out; an exponent would hide their size. */
static const double LARGEST_WRITTEN_OUT = 1e9;
static const double ROUNDING = 1e-14; /* a change this small is none */
static const double SMALLEST_P_SHOWN = 1e-300;

static struct number_text write_digits(double value, int digits, const char *gap, const char *unit)
{
    struct number_text out = {"-"};
    if (isinf(value))
        snprintf(out.text, sizeof out.text, "%sinf", value < 0 ? "-" : "");
    else if (fabs(value) >= pow(10, digits - 1) && fabs(value) < LARGEST_WRITTEN_OUT)
        snprintf(out.text, sizeof out.text, "%.0f%s%.30s", value, gap, unit);
    else if (!isnan(value))
        snprintf(out.text, sizeof out.text, "%.*g%s%.30s", digits, value + 0.0, gap, unit);
    return out;
}

/* A throughput is never exact, so its last digits say nothing; a count's may. */
static struct number_text write_with_plain_unit(double value, int digits, const char *name)
{
    static const struct {
        double size;
        const char *gap;
    } multiples[] = {{1e12, "T "}, {1e9, "G "}, {1e6, "M "}};
    const char *per = strrchr(name, '/');
    for (size_t i = 0; per && strcmp(per, "/s") == 0 && i < COUNT_OF(multiples); i++)
        if (fabs(value) >= multiples[i].size)
            return write_digits(value / multiples[i].size, digits, multiples[i].gap, name);
    return write_digits(value, digits, " ", name);
}

static struct number_text write_with_unit(double value, int digits, const char *name)
{
    if (!name)
        return write_digits(value, digits, "", "");
    const struct unit *unit = unit_find(name, strlen(name));
    if (!unit)
        return write_with_plain_unit(value, digits, name);
    const struct unit *fitting = unit_fitting(unit, value);
    return write_digits(value * unit->size / fitting->size, digits, " ", fitting->name);
}

static bool is_rate(const char *unit)
{
    return unit && strcmp(unit, UNIT_RATE) == 0;
}

struct number_text quantity_value(double value, const char *unit)
{
    if (is_rate(unit))
        return write_digits(100 * value, VALUE_DIGITS, "", "%");
    return write_with_unit(value, VALUE_DIGITS, unit);
}

struct number_text quantity_size(double change, bool relative, const char *unit)
{
    if (!relative && !is_rate(unit))
        return write_with_unit(fabs(change), CHANGE_DIGITS, unit);
    double percent = round(1e4 * fabs(change)) / 100;
    if (percent == 0 && fabs(change) > ROUNDING)
        return write_digits(100 * fabs(change), 1, "", relative ? "%" : "pp");
    return write_digits(percent, CHANGE_DIGITS, "", relative ? "%" : "pp");
}

struct number_text quantity_change(double change, bool relative, const char *unit)
{
    struct number_text size = quantity_size(change, relative, unit), out;
    bool is_zero = size.text[0] == '0' && size.text[1] != '.';
    const char *sign = isnan(change) || is_zero ? "" : change < 0 ? "-" : "+";
    snprintf(out.text, sizeof out.text, "%s%.62s", sign, size.text);
    return out;
}

struct number_text quantity_p(double p)
{
    if (p < SMALLEST_P_SHOWN)
        return (struct number_text){"<1e-300"};
    return write_digits(p, 2, "", "");
}
