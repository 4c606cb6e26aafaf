/* Text is placed by percentages, and the lines lie in an inner view box that stretches, so that a
 * chart fills any width while its letters keep their size. */
#include "report/html/chart.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "report/common/axis.h"
#include "report/common/writers.h"

enum { WIDTH = CHART_MOST_COLUMNS, HEIGHT = 204, TOP = 34, BOTTOM = 182, TICKS = 4 };
enum { RUN_TICKS = 5, LONGEST_RUN_NAME = 16, LINE_HEIGHT = 13 };

/* With no more runs than this, there is room for larger dots. */
enum { FEW_RUNS = 100 };

/* A step's label takes this much of WIDTH. */
enum { LABEL_WIDTH = 100, MOST_LABELS = WIDTH / LABEL_WIDTH + 1 };

/* Over a whole page. A column takes about 20 bytes, and a named run 110. */
enum { MOST_COLUMNS = 120000, MOST_NAMED = 15000, LEAST_COLUMNS = 50 };

/* Shares of the range of lasting values: how far beyond it the axis follows a spike, and the empty
 * room at its ends. */
static const double FOLLOWED = 0.75, PADDING = 0.06;

/* Values that span more than this factor get a logarithmic axis. */
static const double WIDE_RANGE = 8;

struct canvas {
    struct buffer *out;
    struct arena *arena;
    const struct chart *chart;
    struct axis axis;
    bool is_adjusted;
};

static void widen(struct axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

/* The levels with their bands, the marked runs, and whatever two runs of three reach. */
static struct axis lasting_range(const struct chart *chart)
{
    struct axis range = {INFINITY, -INFINITY, false};
    for (size_t i = 0; i < chart->plateau_count; i++) {
        widen(&range, chart->plateaus[i].value);
        widen(&range, chart->plateaus[i].low);
        widen(&range, chart->plateaus[i].high);
    }
    double older = NAN, old = NAN;
    for (size_t run = 0; run < chart->count; run++) {
        double value = chart->values[run];
        if (run >= chart->marked) {
            widen(&range, value);
            widen(&range, chart->adjusted[run]);
        }
        if (isnan(value))
            continue;
        widen(&range, fmax(fmin(older, old), fmin(fmax(older, old), value)));
        older = old;
        old = value;
    }
    return range;
}

static bool fit_axis(struct axis *axis, const struct chart *chart)
{
    struct axis lasting = *axis = lasting_range(chart);
    double span = lasting.high - lasting.low, least = lasting.low;
    double reach = span > 0 ? FOLLOWED * span : INFINITY;
    for (size_t run = 0; run < chart->count; run++) {
        double value = chart->values[run];
        if (value >= lasting.low - reach && value <= lasting.high + reach)
            widen(axis, value);
        least = fmin(least, value);
    }
    axis->logarithmic = least > 0 && lasting.high > WIDE_RANGE * lasting.low;
    double room = PADDING * (axis->high > axis->low ? axis->high - axis->low
                             : axis->high != 0      ? fabs(axis->high)
                                                    : 1);
    double factor = axis->logarithmic ? pow(axis->high / axis->low, PADDING) : 1;
    axis->low = axis->logarithmic ? axis->low / factor : axis->low - room;
    axis->high = axis->logarithmic ? axis->high * factor : axis->high + room;
    return isnormal(axis->high - axis->low) && axis->high > axis->low;
}

/* A whole number gives a run's left edge. */
static double x_of(const struct canvas *canvas, double run)
{
    return WIDTH * run / (double)canvas->chart->count;
}

static double percent_of(const struct canvas *canvas, double run)
{
    return 100 * run / (double)canvas->chart->count;
}

/* A value that is off the axis lies on its edge. */
static double y_of(const struct canvas *canvas, double value)
{
    return BOTTOM - (BOTTOM - TOP) * fmax(0, fmin(1, axis_position(&canvas->axis, value)));
}

static const char *short_name(const struct canvas *canvas, size_t run)
{
    struct buffer text = {0};
    const char *name = phrase_run_name(canvas->arena, canvas->chart->names[run]);
    size_t length = strlen(name), start = length > LONGEST_RUN_NAME ? length - LONGEST_RUN_NAME : 0;
    while (((unsigned char)name[start] & 0xc0) == 0x80)
        start++;
    buffer_printf(&text, "%s%s", start ? "…" : "", name + start);
    return arena_take_buffer(canvas->arena, &text);
}

static void draw_axes(const struct canvas *canvas, struct ticks ticks)
{
    const struct chart *chart = canvas->chart;
    for (size_t i = 0; i < ticks.count; i++) {
        buffer_printf(canvas->out, "<text class=\"end\" x=\"-8\" y=\"%.0f\">",
                      y_of(canvas, ticks.values[i]) + 4);
        markup_add(canvas->out, "%s</text>",
                   axis_label(canvas->arena, &canvas->axis, ticks.values[i], chart->unit));
    }
    size_t count = chart->count < RUN_TICKS ? chart->count : RUN_TICKS;
    for (size_t i = 0; i < count; i++) {
        size_t run = count > 1 ? i * (chart->count - 1) / (count - 1) : 0;
        const char *class = count < RUN_TICKS ? "" : !i ? "start" : i + 1 < count ? "inner" : "end";
        buffer_printf(canvas->out, "<text class=\"%s\" x=\"%.1f%%\" y=\"%d\">", class,
                      percent_of(canvas, (double)run + 0.5), HEIGHT - 4);
        markup_add(canvas->out, "%s</text>", short_name(canvas, run));
    }
}

static void draw_grid(const struct canvas *canvas, struct ticks ticks)
{
    buffer_add_string(canvas->out, "<path class=\"grid\" d=\"");
    for (size_t i = 0; i < ticks.count; i++)
        buffer_printf(canvas->out, "M0 %.0fH%d", y_of(canvas, ticks.values[i]), WIDTH);
    buffer_add_string(canvas->out, "\"/>");
}

/* Of the plateaus, or the steps before them, that start in one column, only the last is drawn. */
static bool is_hidden(const struct chart *chart, size_t plateau)
{
    return plateau + 1 < chart->plateau_count &&
           chart->plateaus[plateau].first * chart->columns / chart->count ==
               chart->plateaus[plateau + 1].first * chart->columns / chart->count;
}

static void draw_plateaus(const struct canvas *canvas, bool as_bands)
{
    const struct chart *chart = canvas->chart;
    buffer_printf(canvas->out, "<path class=\"%s\" d=\"", as_bands ? "band" : "level");
    for (size_t i = 0; i < chart->plateau_count; i++) {
        const struct plateau *plateau = &chart->plateaus[i];
        double left = x_of(canvas, (double)plateau->first);
        double top = as_bands ? plateau->high : plateau->value;
        if (isnan(top) || is_hidden(chart, i))
            continue;
        buffer_printf(canvas->out, "M%.0f %.1fH%.0f", left, y_of(canvas, top),
                      x_of(canvas, (double)plateau->last + 1));
        if (as_bands)
            buffer_printf(canvas->out, "V%.1fH%.0fz", y_of(canvas, plateau->low), left);
    }
    buffer_add_string(canvas->out, "\"/>");
}

/* A dot for each run from `first` up to `end`, or a bar for the runs that share a column. */
static void draw_runs(const struct canvas *canvas, const char *class, const double *values,
                      size_t first, size_t end)
{
    size_t each = (end - first + canvas->chart->columns - 1) / canvas->chart->columns;
    buffer_printf(canvas->out, "<path class=\"dots %s\" d=\"", class);
    for (size_t start = first; start < end; start += each) {
        struct axis range = {INFINITY, -INFINITY, false};
        size_t stop = start + each < end ? start + each : end;
        for (size_t run = start; run < stop; run++)
            widen(&range, values[run]);
        if (range.low <= range.high)
            buffer_printf(canvas->out, "M%.0f %.0fv%.0f", x_of(canvas, (double)(start + stop) / 2),
                          y_of(canvas, range.high),
                          y_of(canvas, range.low) - y_of(canvas, range.high));
    }
    buffer_add_string(canvas->out, "\"/>");
}

static void draw_spikes(const struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    buffer_add_string(canvas->out, "<path class=\"dots spike\" d=\"");
    for (size_t i = 0; i < chart->spike_count; i += 1 + chart->spike_count / chart->columns)
        buffer_printf(canvas->out, "M%.0f %.0fv0", x_of(canvas, (double)chart->spikes[i] + 0.5),
                      y_of(canvas, chart->adjusted[chart->spikes[i]]));
    buffer_add_string(canvas->out, "\"/>");
}

static const char *class_of_step(const struct step *step)
{
    return step->stands ? "stands" : step->small ? "slight" : step->worse ? "worse" : "better";
}

static void draw_steps(const struct canvas *canvas, const char *class)
{
    const struct chart *chart = canvas->chart;
    struct buffer lines = {0};
    for (size_t i = 1; i < chart->plateau_count; i++)
        if (!is_hidden(chart, i) && strcmp(class_of_step(&chart->steps[i - 1]), class) == 0)
            buffer_printf(&lines, "M%.0f %dV%d", x_of(canvas, (double)chart->plateaus[i].first),
                          TOP - 4, BOTTOM);
    if (lines.length)
        buffer_printf(canvas->out, "<path class=\"step %s\" d=\"%s\"/>", class, lines.bytes);
    buffer_release(&lines);
}

static void draw_lines(const struct canvas *canvas, struct ticks ticks)
{
    static const char *const classes[] = {"slight", "better", "worse", "stands"};
    const struct chart *chart = canvas->chart;
    buffer_printf(canvas->out, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">", WIDTH,
                  HEIGHT);
    draw_grid(canvas, ticks);
    draw_plateaus(canvas, true);
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        draw_steps(canvas, classes[i]);
    if (canvas->is_adjusted)
        draw_runs(canvas, "raw", chart->values, 0, chart->count);
    draw_runs(canvas, "run", chart->adjusted, 0, chart->marked);
    draw_spikes(canvas);
    draw_plateaus(canvas, false);
    if (chart->reference)
        buffer_printf(canvas->out, "<path class=\"reference\" d=\"M%.0f %.1fH%d\"/>",
                      x_of(canvas, (double)chart->reference->last + 1),
                      y_of(canvas, chart->reference->value), WIDTH);
    if (chart->accepted)
        buffer_printf(canvas->out, "<path class=\"accepted\" d=\"M%.0f %dV%d\"/>",
                      x_of(canvas, (double)chart->accepted->run + 0.5), TOP, BOTTOM);
    draw_runs(canvas, "marked", chart->adjusted, chart->marked, chart->count);
    buffer_add_string(canvas->out, "</svg>");
}

/* The plateau after the weightiest step that has room for a label; 0 if there is none. */
static size_t next_label(const struct canvas *canvas, const double *taken, size_t count)
{
    const struct chart *chart = canvas->chart;
    size_t best = 0;
    double heaviest = 0;
    for (size_t i = 1; i < chart->plateau_count; i++) {
        const struct step *step = &chart->steps[i - 1];
        const struct plateau *after = &chart->plateaus[i];
        double weight = fabs(y_of(canvas, after->value) - y_of(canvas, after[-1].value)) + 1 +
                        (step->stands ? HEIGHT : 0);
        for (size_t j = 0; j < count; j++)
            weight *= fabs(x_of(canvas, (double)after->first) - taken[j]) >= LABEL_WIDTH;
        best = weight > heaviest ? i : best;
        heaviest = fmax(heaviest, weight);
    }
    return best;
}

static void draw_labels(const struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    double taken[MOST_LABELS];
    for (size_t count = 0, i; count < MOST_LABELS && (i = next_label(canvas, taken, count));) {
        const struct step *step = &chart->steps[i - 1];
        size_t run = chart->plateaus[i].first;
        double x = percent_of(canvas, (double)run);
        taken[count++] = x_of(canvas, (double)run);
        buffer_printf(canvas->out, "<text class=\"size %s\" x=\"%.1f%%\" y=\"%d\">",
                      class_of_step(step), x, LINE_HEIGHT);
        markup_add(canvas->out, "%s</text>",
                   phrase_change(canvas->arena, step->change, chart->unit));
        buffer_printf(canvas->out, "<text class=\"inner\" x=\"%.1f%%\" y=\"%d\">", x,
                      2 * LINE_HEIGHT);
        markup_add(canvas->out, "%s</text>", short_name(canvas, run));
    }
}

static void draw_names(const struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    for (size_t run = 0; run < chart->count; run++) {
        if (isnan(chart->values[run]))
            continue;
        buffer_printf(canvas->out, "<rect x=\"%.2f%%\" y=\"%d\" width=\"%.2f%%\" height=\"%d\">",
                      percent_of(canvas, (double)run), TOP, percent_of(canvas, 1), BOTTOM - TOP);
        markup_add(canvas->out, "<title>%s: %s</title></rect>",
                   phrase_run_name(canvas->arena, chart->names[run]),
                   phrase_value(canvas->arena, chart->values[run], chart->unit));
    }
}

static void write_legend(const struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    size_t off = 0;
    for (size_t run = 0; run < chart->count; run++)
        off += chart->values[run] < canvas->axis.low || chart->values[run] > canvas->axis.high;
    const struct {
        bool shown;
        const char *class, *text;
    } keys[] = {
        {true, "run", canvas->is_adjusted ? "run, less what the whole run shared" : "run"},
        {canvas->is_adjusted, "raw", "as measured"},
        {chart->spike_count, "spike", "spike"},
        {chart->marked < chart->count, "marked", chart->marked_are},
        {!isnan(chart->plateaus->value), "level", "level"},
        {chart->plateaus->low < chart->plateaus->high, "band", "noise"},
        {chart->reference, "reference", "level compared with"},
        {chart->accepted, "accepted", "accepted up to here"},
    };
    buffer_add_string(canvas->out, "<figcaption>");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].shown)
            markup_add(canvas->out, "<span><i class=\"%s\"></i>%s</span> ", keys[i].class,
                       keys[i].text);
    if (canvas->axis.logarithmic)
        buffer_add_string(canvas->out, "<span>The scale is logarithmic.</span> ");
    if (off)
        buffer_printf(canvas->out, "<span>%zu value%s off the scale, drawn at its edge.</span>",
                      off, text_plural(off));
    buffer_add_string(canvas->out, "</figcaption>");
}

void html_chart(struct buffer *out, struct arena *arena, const struct chart *chart)
{
    struct canvas canvas = {.out = out, .arena = arena, .chart = chart};
    if (!fit_axis(&canvas.axis, chart))
        return;
    for (size_t run = 0; run < chart->count; run++)
        canvas.is_adjusted |= fabs(chart->values[run] - chart->adjusted[run]) > 0;
    struct ticks ticks = axis_ticks(&canvas.axis, TICKS, chart->unit);
    buffer_printf(out,
                  "<figure class=\"chart%s\"><svg height=\"%d\" role=\"img\" "
                  "aria-label=\"The value of each run, oldest first\">",
                  chart->count <= FEW_RUNS ? " few" : "", HEIGHT);
    draw_lines(&canvas, ticks);
    draw_axes(&canvas, ticks);
    draw_labels(&canvas);
    if (chart->names_each)
        draw_names(&canvas);
    buffer_add_string(out, "</svg>");
    write_legend(&canvas);
    buffer_add_string(out, "</figure>");
}

void chart_fit_page(struct chart *chart, size_t charts)
{
    size_t share = MOST_COLUMNS / charts;
    chart->columns = share > WIDTH ? WIDTH : share < LEAST_COLUMNS ? LEAST_COLUMNS : share;
    chart->names_each = chart->count <= WIDTH && chart->count * charts <= MOST_NAMED;
}

void html_trend(struct buffer *out, struct arena *arena, const struct check *check, size_t charts)
{
    const struct trend *trend = check->trend;
    struct plateau level = {0, trend->count - 1, trend->level, fmin(trend->low, trend->high),
                            fmax(trend->low, trend->high)};
    struct chart chart = {.names = trend->names,
                          .values = trend->values,
                          .adjusted = trend->adjusted,
                          .count = trend->count,
                          .unit = check->stat.unit,
                          .plateaus = &level,
                          .plateau_count = 1,
                          .marked = trend->past_count,
                          .marked_are = "candidate"};
    chart_fit_page(&chart, charts);
    html_chart(out, arena, &chart);
}
