#include "base/text/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/compiler.h"
#include "base/text/unit.h"

enum { VALUE_DIGITS = 4, CHANGE_DIGITS = 3, MOST_DIGITS = 12 };

/* Whole numbers below this are written out; an exponent would hide their size. */
static const double LARGEST_WRITTEN_OUT = 1e9;
static const double ROUNDING = 1e-11; /* numbers that differ by this share are the same */

/* In percent: the usual step of a change, and the least that is not shown as none. */
static const double PERCENT_STEP = 0.01, LEAST_PERCENT = 0.001;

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

/* At least `digits`, and enough that the last is finer than the distance to `other`. */
static int digits_apart(double value, double other, int digits)
{
    double share = fabs(value - other) / fmax(fabs(value), fabs(other));
    return share > ROUNDING ? (int)fmin(fmax(digits, ceil(-log10(share)) + 1), MOST_DIGITS)
                            : digits;
}

struct number_text quantity_value_beside(double value, double other, const char *unit)
{
    int digits = digits_apart(value, other, VALUE_DIGITS);
    if (is_rate(unit))
        return write_digits(100 * value, digits, "", "%");
    return write_with_unit(value, digits, unit);
}

struct number_text quantity_value(double value, const char *unit)
{
    return quantity_value_beside(value, NAN, unit);
}

/* A small percentage is written out, since nobody reads 7e-05%. */
static struct number_text write_small_percent(double percent, int digits, const char *sign)
{
    struct number_text out;
    int length = snprintf(out.text, sizeof out.text, "%.*f",
                          digits - 1 - (int)floor(log10(percent)), percent);
    while (out.text[length - 1] == '0')
        length--;
    snprintf(out.text + length, sizeof out.text - (size_t)length, "%s", sign);
    return out;
}

struct number_text quantity_size_beside(double change, double limit, bool relative,
                                        const char *unit)
{
    int digits = digits_apart(fabs(change), limit, CHANGE_DIGITS);
    if (!relative && !is_rate(unit))
        return write_with_unit(fabs(change), digits, unit);
    const char *sign = relative ? "%" : "pp";
    double percent = 100 * fabs(change), stepped = round(1e4 * fabs(change)) / 100;
    bool is_close = fabs(percent - 100 * limit) < PERCENT_STEP && fabs(change) > ROUNDING;
    if (stepped == 0 && (is_close || percent >= LEAST_PERCENT))
        return write_small_percent(percent, is_close && limit > 0 ? digits : 1, sign);
    return write_digits(is_close ? percent : stepped, digits, "", sign);
}

struct number_text quantity_size(double change, bool relative, const char *unit)
{
    return quantity_size_beside(change, NAN, relative, unit);
}

struct number_text quantity_signed(double change, struct number_text size)
{
    struct number_text out;
    bool is_zero = size.text[0] == '0' && size.text[1] != '.';
    const char *sign = isnan(change) || is_zero ? "" : change < 0 ? "-" : "+";
    snprintf(out.text, sizeof out.text, "%s%.62s", sign, size.text);
    return out;
}

struct number_text quantity_change(double change, bool relative, const char *unit)
{
    return quantity_signed(change, quantity_size(change, relative, unit));
}

struct number_text quantity_p(double p)
{
    if (p < SMALLEST_P_SHOWN)
        return (struct number_text){"<1e-300"};
    return write_digits(p, 2, "", "");
}
