/* A check's figures as inline SVG, in the units of a fixed view box. */
#include "base/text/quantity.h"
#include "report/common/axis.h"
#include "report/html/html.h"

enum { WIDTH = 480, HEIGHT = 146, TOP = 8, BOTTOM = 124, LABEL_BASELINE = 140, TICKS = 5 };
enum { MARGIN = 24, LEFT = 58, RIGHT = WIDTH - 14 };
enum { RATE_BAR = 34, RATE_GAP = 16 };
enum { LEAST_BINS = 14, MOST_BINS = 40, QUANTILE_POINTS = 50 };

/* The least height of a bar, so that a single outlier can be seen. */
static const double LEAST_BAR = 2;

/* The curve of quantiles stops this far from each end, or two values from it if that is farther. */
static const double LEAST_TAIL = 0.01, MOST_TAIL = 0.25;

struct svg_figure {
    struct buffer *out;
    struct arena *arena;
    const struct check *check;
    struct axis axis;
};

static void open_figure(const struct svg_figure *figure, const char *title, const char *legend)
{
    buffer_printf(figure->out,
                  "<figure><figcaption><b>%s</b>%s</figcaption>"
                  "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
                  title, legend, WIDTH, HEIGHT, title);
}

static void close_figure(const struct svg_figure *figure, const char *caption)
{
    markup_add(figure->out, "</svg><p>%s</p></figure>", caption);
}

static void draw_text(const struct svg_figure *figure, const char *class, double x, double y,
                      const char *text)
{
    buffer_printf(figure->out, "<text%s x=\"%.0f\" y=\"%.0f\">", class, x, y);
    markup_add(figure->out, "%s</text>", text);
}

static void draw_vertical(const struct svg_figure *figure, const char *class, double x)
{
    buffer_printf(figure->out, "<path class=\"%s\" d=\"M%.1f %dV%d\"/>", class, x, TOP, BOTTOM);
}

static double x_of_value(const struct svg_figure *figure, double value)
{
    return MARGIN + (WIDTH - 2 * MARGIN) * axis_position(&figure->axis, value);
}

static void draw_histogram(const struct svg_figure *figure, const char *class, const double *shares,
                           size_t bins, double tallest)
{
    buffer_printf(figure->out, "<path class=\"%s\" d=\"M%d %d", class, MARGIN, BOTTOM);
    for (size_t i = 0; i < bins; i++) {
        double height = (BOTTOM - TOP) * shares[i] / tallest;
        buffer_printf(figure->out, "V%.0fH%.0f",
                      BOTTOM - (height > 0 ? fmax(height, LEAST_BAR) : 0),
                      MARGIN + (WIDTH - 2 * MARGIN) * (double)(i + 1) / (double)bins);
    }
    buffer_printf(figure->out, "V%d\"/>", BOTTOM);
}

static void draw_histograms(const struct svg_figure *figure)
{
    const struct check *check = figure->check;
    size_t bins = (size_t)fmin(MOST_BINS, fmax(LEAST_BINS, 1.5 * sqrt((double)check->candidate.n)));
    const struct side *sides[] = {&check->baseline, &check->candidate};
    struct histogram histograms[COUNT_OF(sides)] = {0};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (side_is_drawable(check, sides[i]))
            histograms[i] = axis_histogram(&figure->axis, sides[i], bins);
    double tallest = fmax(histograms[0].tallest, histograms[1].tallest);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (histograms[i].tallest > 0)
            draw_histogram(figure, i ? "new" : "old", histograms[i].bins, bins, tallest);
}

static void draw_marker(const struct svg_figure *figure, const char *class, double value)
{
    if (value >= figure->axis.low && value <= figure->axis.high)
        draw_vertical(figure, class, x_of_value(figure, value));
}

static void draw_limits(const struct svg_figure *figure)
{
    if (figure->check->kind->shows != SHOWS_VALUE)
        return;
    draw_marker(figure, "edge", figure->check->threshold.min_value);
    draw_marker(figure, "edge", figure->check->threshold.max_value);
}

/* Opens a figure of the sides on the figure's axis, and draws that axis. */
static void open_sides(const struct svg_figure *figure, const char *title)
{
    const struct check *check = figure->check;
    open_figure(figure, title,
                check->baseline.present
                    ? "<i class=\"old\"></i>baseline<i class=\"new\"></i>candidate"
                    : "<i class=\"new\"></i>candidate");
    struct ticks ticks = axis_ticks(&figure->axis, TICKS, check->stat.unit);
    for (size_t i = 0; i < ticks.count; i++) {
        draw_vertical(figure, "grid", x_of_value(figure, ticks.values[i]));
        draw_text(figure, "", x_of_value(figure, ticks.values[i]), LABEL_BASELINE,
                  axis_label(figure->arena, &figure->axis, ticks.values[i], check->stat.unit));
    }
}

static void draw_distributions(struct svg_figure *figure)
{
    if (!axis_fit(&figure->axis, figure->check))
        return;
    open_sides(figure, "Distribution");
    draw_histograms(figure);
    const struct check *check = figure->check;
    const char *markers = "";
    if (stat_is_on_axis(check)) {
        draw_marker(figure, "old mark", check->baseline.value);
        draw_marker(figure, "new mark", check->candidate.value);
        draw_limits(figure);
        markers =
            phrase_printf(figure->arena, "Upright lines mark the %s%s.", check->stat.name,
                          check->kind->shows == SHOWS_VALUE ? " and, in range, its limit" : "");
    }
    close_figure(figure, phrase_join(figure->arena, markers, " ",
                                     axis_caption(figure->arena, &figure->axis, figure->check)));
}

static void draw_rate(const struct svg_figure *figure, const char *class, const struct side *side,
                      int top)
{
    if (!side->present || isnan(side->value))
        return;
    double end = x_of_value(figure, side->value);
    buffer_printf(figure->out, "<path class=\"%s\" d=\"M%d %dH%.1fv%dH%dz\"/>", class, MARGIN, top,
                  end, RATE_BAR, MARGIN);
    draw_text(figure, "", fmax(end / 2, 2 * MARGIN), top + RATE_BAR / 2.0 + 4,
              quantity_value(side->value, UNIT_RATE).text);
}

static void draw_rates(struct svg_figure *figure)
{
    const struct check *check = figure->check;
    figure->axis = (struct axis){0, 1, false};
    open_sides(figure, "Rate");
    draw_rate(figure, "old", &check->baseline, TOP + RATE_GAP);
    draw_rate(figure, "new", &check->candidate, BOTTOM - RATE_GAP - RATE_BAR);
    draw_limits(figure);
    close_figure(figure, "");
}

struct curve {
    bool relative;
    double tail, tolerance;
    double changes[QUANTILE_POINTS];
};

static double curve_probability(const struct curve *curve, size_t point)
{
    return curve->tail + (1 - 2 * curve->tail) * (double)point / (QUANTILE_POINTS - 1);
}

/* A share of a quantile that is not positive means nothing, so then the curve is in the unit. */
static struct curve trace_curve(const struct check *check)
{
    double fewest = fmin((double)check->baseline.n, (double)check->candidate.n);
    struct curve curve = {.tail = fmin(MOST_TAIL, fmax(LEAST_TAIL, 2 / fewest))};
    curve.relative = check->change.relative && side_quantile(&check->baseline, curve.tail) > 0;
    curve.tolerance = stat_is_on_axis(check) ? check_tolerance(check) : NAN;
    if (check->change.relative && !curve.relative)
        curve.tolerance *= fabs(check->baseline.value);
    for (size_t i = 0; i < QUANTILE_POINTS; i++) {
        double before = side_quantile(&check->baseline, curve_probability(&curve, i));
        double after = side_quantile(&check->candidate, curve_probability(&curve, i));
        curve.changes[i] = curve.relative ? after / before - 1 : after - before;
    }
    return curve;
}

static bool fit_curve(struct axis *axis, const struct curve *curve)
{
    static const double padding = 0.12;
    double reach = curve->tolerance > 0 ? curve->tolerance : 0, low = -reach, high = reach;
    for (size_t i = 0; i < QUANTILE_POINTS; i++) {
        low = fmin(low, curve->changes[i]);
        high = fmax(high, curve->changes[i]);
    }
    *axis = (struct axis){low - padding * (high - low), high + padding * (high - low), false};
    return isnormal(axis->high - axis->low);
}

static double y_of_change(const struct svg_figure *figure, double change)
{
    return BOTTOM - (BOTTOM - TOP) * axis_position(&figure->axis, change);
}

static double x_of_quantile(double probability)
{
    return LEFT + (RIGHT - LEFT) * probability;
}

static void draw_horizontal(const struct svg_figure *figure, const char *class, double y)
{
    buffer_printf(figure->out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>", class, LEFT, y, RIGHT);
}

static void draw_beyond(const struct svg_figure *figure, double limit, int edge)
{
    const char *class = isfinite(figure->check->threshold.fail_size) ? "zone" : "zone soft";
    double y = y_of_change(figure, limit);
    buffer_printf(figure->out,
                  "<rect class=\"%s\" x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\"/>", class,
                  LEFT, fmin(y, edge), RIGHT - LEFT, fabs(y - edge));
    draw_horizontal(figure, class, y);
}

static void draw_curve_axes(const struct svg_figure *figure, const struct curve *curve)
{
    static const int percentiles[] = {5, 25, 50, 75, 95};
    struct ticks ticks =
        axis_ticks(&figure->axis, TICKS - 1, curve->relative ? NULL : figure->check->stat.unit);
    for (size_t i = 0; i < ticks.count; i++) {
        double y = y_of_change(figure, ticks.values[i]);
        struct number_text label =
            quantity_change(ticks.values[i], curve->relative, figure->check->stat.unit);
        draw_horizontal(figure, ticks.values[i] == 0 ? "zero" : "grid", y);
        draw_text(figure, " class=\"end\"", LEFT - 6, y + 4,
                  phrase_visible(figure->arena, label.text));
    }
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        draw_text(figure, "", x_of_quantile(percentiles[i] / 100.0), LABEL_BASELINE,
                  arena_printf(figure->arena, "p%d", percentiles[i]));
}

static void draw_quantiles(struct svg_figure *figure)
{
    const struct check *check = figure->check;
    struct curve curve = trace_curve(check);
    if (!fit_curve(&figure->axis, &curve))
        return;
    bool bounded = curve.tolerance >= 0;
    open_figure(figure, "Change by quantile",
                bounded ? "<i class=\"zone\"></i>beyond the limit" : "");
    draw_curve_axes(figure, &curve);
    if (bounded && check->stat.better != BETTER_HIGHER)
        draw_beyond(figure, curve.tolerance, TOP);
    if (bounded && check->stat.better != BETTER_LOWER)
        draw_beyond(figure, -curve.tolerance, BOTTOM);
    buffer_add_string(figure->out, "<path class=\"curve\" d=\"M");
    for (size_t i = 0; i < QUANTILE_POINTS; i++)
        buffer_printf(figure->out, " %.0f %.1f", x_of_quantile(curve_probability(&curve, i)),
                      y_of_change(figure, curve.changes[i]));
    buffer_add_string(figure->out, "\"/>");
    close_figure(figure, "As observed, not tested; the ends are the noisiest.");
}

void html_figures(struct buffer *out, struct arena *arena, const struct check *check)
{
    struct svg_figure figure = {.out = out, .arena = arena, .check = check};
    buffer_add_string(out, "<div class=\"figures\">");
    if (check->stat.form == FORM_RATE && check->kind->shows != SHOWS_SPREAD)
        draw_rates(&figure);
    else
        draw_distributions(&figure);
    if (side_is_drawable(check, &check->baseline) && side_is_drawable(check, &check->candidate) &&
        check->baseline.n > 1 && check->candidate.n > 1)
        draw_quantiles(&figure);
    buffer_add_string(out, "</div>");
}
