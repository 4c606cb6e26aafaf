/* Both distributions on one axis, a line each. */
#include "base/text/text.h"
#include "report/common/axis.h"
#include "report/text/terminal.h"

enum { MARGIN = 12, MOST_COLUMNS = 64, COLUMNS_PER_TICK = 13, LEVELS = 8 };

/* Bins are one column wide for few values, widest for a moderate number, which would otherwise look
 * ragged, and half that for many. */
enum { FEW_VALUES = 15, MANY_VALUES = 150, WIDEST_BIN = 4 };

struct glyphs {
    const char *levels[LEVELS];
    const char *rule, *tick;
};

static const struct glyphs UNICODE_GLYPHS = {{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}, "─", "┬"};
static const struct glyphs ASCII_GLYPHS = {{".", ".", ":", ":", "+", "*", "#", "#"}, "-", "+"};

struct picture {
    const struct terminal *terminal;
    const struct check *check;
    const struct glyphs *glyphs;
    struct axis axis;
    size_t columns;
};

static void draw_side(const struct picture *picture, const char *name, const struct side *side)
{
    const struct terminal *terminal = picture->terminal;
    if (!side_is_drawable(picture->check, side))
        return;
    size_t bin_width = side->n <= FEW_VALUES   ? 1
                       : side->n < MANY_VALUES ? WIDEST_BIN
                                               : WIDEST_BIN / 2;
    struct histogram histogram = axis_histogram(&picture->axis, side, picture->columns / bin_width);
    struct buffer bars = {0};
    for (size_t column = 0; column < picture->columns; column++) {
        double share = histogram.bins[column / bin_width];
        long level = lround((LEVELS - 1) * share / histogram.tallest);
        buffer_add_string(&bars, share > 0 ? picture->glyphs->levels[level] : " ");
    }
    buffer_printf(terminal->out, "  %-*s%s", MARGIN - 2, name, histogram.below > 0 ? "<" : " ");
    bool is_candidate = side == &picture->check->candidate;
    terminal_paint(terminal, is_candidate ? terminal_ink(picture->check->status) : INK_PLAIN,
                   buffer_string(&bars));
    buffer_add_string(terminal->out, histogram.above > 0 ? ">" : "");
    terminal_end_line(terminal);
    buffer_release(&bars);
}

/* Centres the label under its column. False if there is no room for it. */
static bool place_label(const struct picture *picture, struct buffer *labels, size_t column,
                        const char *label)
{
    size_t used = text_width(buffer_string(labels)), width = text_width(label);
    size_t centre = MARGIN + 1 + column, start = centre > width / 2 ? centre - width / 2 : 0;
    if (start <= used + 1 || start + width > picture->terminal->width)
        return false;
    buffer_add_repeated(labels, ' ', start - used);
    buffer_add_string(labels, label);
    return true;
}

static void draw_axis(const struct picture *picture)
{
    const struct terminal *terminal = picture->terminal;
    struct ticks ticks = axis_ticks(&picture->axis, picture->columns / COLUMNS_PER_TICK + 1,
                                    picture->check->stat.unit);
    struct buffer rule = {0}, labels = {0};
    bool marked[MOST_COLUMNS] = {false};
    for (size_t i = 0; i < ticks.count; i++) {
        double along = axis_position(&picture->axis, ticks.values[i]) * (double)picture->columns;
        size_t column = (size_t)fmin(along, (double)(picture->columns - 1));
        marked[column] |= place_label(picture, &labels, column,
                                      axis_label(terminal->arena, &picture->axis, ticks.values[i],
                                                 picture->check->stat.unit));
    }
    buffer_add_repeated(&rule, ' ', MARGIN + 1);
    for (size_t column = 0; column < picture->columns; column++)
        buffer_add_string(&rule, marked[column] ? picture->glyphs->tick : picture->glyphs->rule);
    buffer_printf(&rule, "\n%s", buffer_string(&labels));
    terminal_paint(terminal, INK_FAINT, buffer_string(&rule));
    terminal_end_line(terminal);
    buffer_release(&rule);
    buffer_release(&labels);
}

static bool varies(const struct side *side)
{
    return side->sketch_count && side->sketch[0] < side->sketch[side->sketch_count - 1];
}

/* Two constants, such as counts of allocations, make no picture that their numbers do not. */
bool terminal_can_draw(const struct check *check)
{
    struct axis axis;
    return check->baseline.sketch_count + check->candidate.sketch_count > 2 &&
           (varies(&check->baseline) || varies(&check->candidate)) && axis_fit(&axis, check);
}

void terminal_picture(const struct terminal *terminal, const struct check *check)
{
    struct picture picture = {.terminal = terminal, .check = check};
    if (!axis_fit(&picture.axis, check))
        return;
    picture.glyphs = terminal->style->unicode ? &UNICODE_GLYPHS : &ASCII_GLYPHS;
    size_t room = terminal->width - MARGIN - strlen("<>");
    picture.columns = room < MOST_COLUMNS ? room - room % WIDEST_BIN : MOST_COLUMNS;
    draw_side(&picture, "baseline", &check->baseline);
    draw_side(&picture, "candidate", &check->candidate);
    draw_axis(&picture);
    const char *caption = axis_caption(terminal->arena, &picture.axis, check);
    if (*caption) {
        terminal_pad(terminal, "", MARGIN + 1);
        terminal_wrap(terminal, MARGIN + 1, caption);
    }
}
