/* Checks differ in unit and in tolerance, so each line is drawn in multiples of its own tolerance,
 * and all the limits line up. The scale is linear up to twice the limit and then shrinks, so that
 * any interval fits. Positions are percentages of the plot's width. */
#include "report/html/html.h"

static const double MIDDLE = 50, TO_LIMIT = 14, TO_EDGE = 49, LINEAR_STEPS = 2;

/* `origin` is drawn in the middle, and a value one `step` from it at the limit. */
struct scale {
    double origin, step;
};

static double place(struct scale scale, double value)
{
    double steps = (value - scale.origin) / scale.step, size = fabs(steps);
    double bend = TO_LIMIT * LINEAR_STEPS;
    double offset =
        size <= LINEAR_STEPS ? TO_LIMIT * size : TO_EDGE - (TO_EDGE - bend) * LINEAR_STEPS / size;
    return isnan(steps) ? MIDDLE : MIDDLE + copysign(offset, steps);
}

/* The distance from `origin` to the farthest finite number of the change; never zero. */
static double reach(const struct change *change, double origin)
{
    const double values[] = {change->estimate, change->low, change->high};
    double farthest = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (isfinite(values[i]))
            farthest = fmax(farthest, fabs(values[i] - origin));
    return farthest > 0 ? farthest : 1;
}

static void draw_line(struct buffer *out, const char *class, double position)
{
    buffer_printf(out, "<line class=\"%s\" x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>", class,
                  position, position);
}

static void draw_zone(struct buffer *out, const char *class, double limit, double edge)
{
    buffer_printf(out, "<rect class=\"%s\" x=\"%.1f%%\" width=\"%.1f%%\" height=\"100%%\"/>", class,
                  fmin(limit, edge), fabs(edge - limit));
    draw_line(out, class, limit);
}

static struct scale draw_tolerance(struct buffer *out, const struct check *check)
{
    double tolerance = check_tolerance(check);
    struct scale scale = {0, tolerance > 0 ? tolerance : reach(&check->change, 0)};
    const char *class = isfinite(check->threshold.fail_size) ? "zone" : "zone soft";
    bool is_gap = check->kind->shows == SHOWS_SPREAD;
    draw_line(out, "zero", MIDDLE);
    if (tolerance >= 0 && (is_gap || check->stat.better != BETTER_HIGHER))
        draw_zone(out, class, place(scale, tolerance), 100);
    if (tolerance >= 0 && !is_gap && check->stat.better != BETTER_LOWER)
        draw_zone(out, class, place(scale, -tolerance), 0);
    return scale;
}

static struct scale draw_limits(struct buffer *out, const struct check *check)
{
    double min = check->threshold.min_value, max = check->threshold.max_value;
    struct scale scale = {min / 2 + max / 2, max / 2 - min / 2};
    if (!(isfinite(scale.step) && scale.step > 0)) {
        double limit = isfinite(min) ? min : max;
        scale.step = reach(&check->change, limit);
        scale.origin = isfinite(min) ? limit + scale.step : limit - scale.step;
    }
    if (isfinite(min))
        draw_zone(out, "zone", place(scale, min), 0);
    if (isfinite(max))
        draw_zone(out, "zone", place(scale, max), 100);
    return scale;
}

void html_forest(struct buffer *out, const struct check *check)
{
    const struct change *change = &check->change;
    buffer_add_string(out, "<svg class=\"forest\" aria-hidden=\"true\">");
    struct scale scale =
        check->kind->shows == SHOWS_VALUE ? draw_limits(out, check) : draw_tolerance(out, check);
    if (!isnan(change->low) && !isnan(change->high))
        buffer_printf(out,
                      "<line class=\"span\" x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"50%%\" y2=\"50%%\"/>",
                      place(scale, change->low), place(scale, change->high));
    if (!isnan(change->estimate))
        buffer_printf(out, "<circle cx=\"%.1f%%\" cy=\"50%%\" r=\"4\"/>",
                      place(scale, change->estimate));
    buffer_add_string(out, "</svg>");
}

void html_forest_scale(struct buffer *out)
{
    /* The outer labels grow away from the middle one, so that no width makes them meet. */
    static const char *const labels[] = {"&minus;limit", "0", "+limit"};
    static const char *const anchors[] = {"end", "middle", "start"};
    buffer_add_string(out, "<svg class=\"forest\" aria-hidden=\"true\">");
    for (int i = -1; i <= 1; i++)
        buffer_printf(out,
                      "<text class=\"%s\" x=\"%.0f%%\" dx=\"%d\" y=\"50%%\" dy=\"4\">%s</text>",
                      anchors[i + 1], MIDDLE + i * TO_LIMIT, -6 * i, labels[i + 1]);
    buffer_add_string(out, "</svg>");
}
