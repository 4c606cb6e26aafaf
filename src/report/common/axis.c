#include "report/common/axis.h"

#include <float.h>

#include "base/text/quantity.h"
#include "base/text/unit.h"
#include "report/common/phrases.h"

/* The bulk of a side is what lies between its tails of this share. */
static const double TAIL_SHARE = 0.05;
static const double LEAST_BULK_ROOM = 0.2;

/* A log scale is harder to read, so it must give the bulk this much more room. */
static const double LEAST_LOG_GAIN = 1.3;

/* Narrower than this share of its values' size, an axis needs more digits than quantities have. */
static const double NARROW_AXIS = 0.01;

/* Between two quantiles this many bins apart there may be no values at all. */
static const double WIDEST_FILLED_GAP = 3;

bool side_is_drawable(const struct check *check, const struct side *side)
{
    return side->present && side->sketch_count && check->stat.form != FORM_RATE &&
           check->kind->shows != SHOWS_SPREAD;
}

bool stat_is_on_axis(const struct check *check)
{
    return check->stat.form == FORM_MEAN || check->stat.form == FORM_POSITION;
}

double side_quantile(const struct side *side, double probability)
{
    double rank = probability * (double)(side->sketch_count - 1);
    size_t below = (size_t)rank;
    if (below + 1 >= side->sketch_count || side->sketch[below] == side->sketch[below + 1])
        return side->sketch[below];
    double weight = rank - (double)below;
    return (1 - weight) * side->sketch[below] + weight * side->sketch[below + 1];
}

/* Halved, so that the difference of two cannot overflow. */
static double transform(const struct axis *axis, double value)
{
    return axis->logarithmic ? log(fmax(value, DBL_MIN)) : value / 2;
}

double axis_position(const struct axis *axis, double value)
{
    double low = transform(axis, axis->low);
    return (transform(axis, value) - low) / (transform(axis, axis->high) - low);
}

static struct axis span_sides(const struct check *check, double tail)
{
    const struct side *sides[] = {&check->baseline, &check->candidate};
    struct axis span = {INFINITY, -INFINITY, false};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (!side_is_drawable(check, sides[i]))
            continue;
        span.low = fmin(span.low, side_quantile(sides[i], tail));
        span.high = fmax(span.high, side_quantile(sides[i], 1 - tail));
        double value = sides[i]->value;
        if (stat_is_on_axis(check) && value >= side_quantile(sides[i], 0) &&
            value <= side_quantile(sides[i], 1))
            span = (struct axis){fmin(span.low, value), fmax(span.high, value), false};
    }
    return span;
}

static double room_of(const struct axis *axis, const struct axis *bulk)
{
    return axis_position(axis, bulk->high) - axis_position(axis, bulk->low);
}

/* Cuts the axis to the bulk, plus the bulk's own width on either side. */
static void clip(struct axis *axis, const struct axis *bulk)
{
    double ratio = bulk->high / bulk->low, width = bulk->high - bulk->low;
    axis->low = fmax(axis->low, axis->logarithmic ? bulk->low / ratio : bulk->low - width);
    axis->high = fmin(axis->high, axis->logarithmic ? bulk->high * ratio : bulk->high + width);
    if (axis->high < 3 * axis->low)
        axis->logarithmic = false;
}

bool axis_fit(struct axis *axis, const struct check *check)
{
    struct axis bulk = span_sides(check, TAIL_SHARE);
    *axis = span_sides(check, 0);
    if (!(transform(axis, axis->low) < transform(axis, axis->high)) ||
        !isfinite(axis->high / 2 - axis->low / 2))
        return false;
    double room = room_of(axis, &bulk);
    struct axis logarithmic = {axis->low, axis->high, true};
    if (axis->low >= DBL_MIN && room_of(&logarithmic, &bulk) > LEAST_LOG_GAIN * room)
        *axis = logarithmic;
    if (room > 0 && room_of(axis, &bulk) < LEAST_BULK_ROOM)
        clip(axis, &bulk);
    return true;
}

/* The nearest of 1, 2 or 5 times a power of ten. */
static double round_step(double step)
{
    double power = pow(10, floor(log10(step))), digit = step / power;
    return power * (digit < 1.5 ? 1 : digit < 3.5 ? 2 : digit < 7.5 ? 5 : 10);
}

static void add_tick(struct ticks *ticks, const struct axis *axis, double value)
{
    bool is_new = !ticks->count || value > ticks->values[ticks->count - 1];
    if (is_new && value >= axis->low && value <= axis->high && ticks->count < AXIS_MOST_TICKS)
        ticks->values[ticks->count++] = value;
}

static struct ticks find_log_ticks(const struct axis *axis, size_t wanted)
{
    struct ticks ticks = {0};
    double decades = log10(axis->high) - log10(axis->low);
    int stride = (int)ceil(decades / (double)wanted);
    for (int power = (int)floor(log10(axis->low)); power <= log10(axis->high); power += stride) {
        add_tick(&ticks, axis, pow(10, power));
        if (2 * decades < (double)wanted) {
            add_tick(&ticks, axis, 2 * pow(10, power));
            add_tick(&ticks, axis, 5 * pow(10, power));
        }
    }
    return ticks;
}

static bool is_narrow(const struct axis *axis)
{
    return !(axis->high - axis->low > NARROW_AXIS * fabs(axis->high));
}

/* How many of the unit make the one that the axis is labelled in: 1,024 for bytes shown as KiB. */
static double label_scale(const struct axis *axis, const char *name)
{
    const struct unit *unit = name ? unit_find(name, strlen(name)) : NULL;
    double end = fmax(fabs(axis->low), fabs(axis->high));
    return unit && !is_narrow(axis) ? unit_fitting(unit, end)->size / unit->size : 1;
}

struct ticks axis_ticks(const struct axis *axis, size_t wanted, const char *unit)
{
    if (axis->logarithmic && axis->high > 10 * axis->low)
        return find_log_ticks(axis, wanted);
    struct ticks ticks = {0};
    double scale = label_scale(axis, unit), parts = scale * (double)wanted;
    double step = scale * round_step(axis->high / parts - axis->low / parts);
    for (int i = 0; i < AXIS_MOST_TICKS; i++)
        add_tick(&ticks, axis, (ceil(axis->low / step) + i) * step);
    return ticks;
}

const char *axis_label(struct arena *arena, const struct axis *axis, double value, const char *unit)
{
    if (!is_narrow(axis))
        return phrase_visible(arena, quantity_value(value, unit).text);
    bool has_name = unit && strcmp(unit, UNIT_RATE) != 0;
    return phrase_printf(arena, "%.*g%s%.30s", DBL_DIG, value, has_name ? " " : "",
                         has_name ? unit : "");
}

static void add_point(struct histogram *histogram, size_t bins, double position, double share)
{
    if (position < 0)
        histogram->below += share;
    else if (position > 1)
        histogram->above += share;
    else
        histogram->bins[(size_t)fmin(position * (double)bins, (double)(bins - 1))] += share;
}

/* The values between two quantiles of a large sample are spread evenly, which smooths the picture,
 * but never across a gap. */
static void add_between(struct histogram *histogram, size_t bins, const double ends[2],
                        double share)
{
    enum { PARTS = 8 };
    bool is_gap = !((ends[1] - ends[0]) * (double)bins <= WIDEST_FILLED_GAP);
    for (int part = 0; part < PARTS; part++) {
        double along = ends[0] + (ends[1] - ends[0]) * (part + 0.5) / PARTS;
        add_point(histogram, bins, is_gap ? ends[2 * part / PARTS] : along, share / PARTS);
    }
}

struct histogram axis_histogram(const struct axis *axis, const struct side *side, size_t bins)
{
    struct histogram histogram = {0};
    size_t count = side->sketch_count;
    bool has_every_value = side->n <= count || count == 1;
    for (size_t i = 0; i < count; i++) {
        double position = axis_position(axis, side->sketch[i]);
        if (has_every_value) {
            add_point(&histogram, bins, position, 1 / (double)count);
        } else if (i) {
            const double ends[] = {axis_position(axis, side->sketch[i - 1]), position};
            add_between(&histogram, bins, ends, 1 / (double)(count - 1));
        }
    }
    for (size_t i = 0; i < bins; i++)
        histogram.tallest = fmax(histogram.tallest, histogram.bins[i]);
    return histogram;
}

static const char *describe_off_axis(struct arena *arena, const struct axis *axis,
                                     const struct check *check, const struct side *side)
{
    if (!side_is_drawable(check, side))
        return "";
    double least = side_quantile(side, 0), greatest = side_quantile(side, 1);
    const char *text = "";
    if (least < axis->low)
        text = phrase_printf(arena, "down to %s", quantity_value(least, check->stat.unit).text);
    if (greatest > axis->high)
        text = phrase_join(
            arena, text, " and ",
            phrase_printf(arena, "up to %s", quantity_value(greatest, check->stat.unit).text));
    if (!*text)
        return "";
    struct histogram histogram = axis_histogram(axis, side, 1);
    double percent = 100 * (histogram.below + histogram.above);
    const char *share = percent < 1 ? "under 1%" : arena_printf(arena, "%.0f%%", percent);
    return arena_printf(arena, "%s of the %s, %s", share,
                        side == &check->baseline ? "baseline" : "candidate", text);
}

const char *axis_caption(struct arena *arena, const struct axis *axis, const struct check *check)
{
    const char *off_axis =
        phrase_join(arena, describe_off_axis(arena, axis, check, &check->baseline), "; ",
                    describe_off_axis(arena, axis, check, &check->candidate));
    if (*off_axis)
        off_axis = arena_printf(arena, "Off the axis: %s.", off_axis);
    return phrase_join(arena, axis->logarithmic ? "Log scale." : "", " ", off_axis);
}
