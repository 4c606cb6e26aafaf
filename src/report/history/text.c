/* For a terminal or a log: the series, the runs that changed them, and the verdict last. */
#include "report/history/writers.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "report/text/terminal.h"

enum { USUAL_WIDTH = 100, LEAST_WIDTH = 60, LEAST_NAME = 16, INDENT = 2, SPARK_SHARE = 4 };

/* Without --verbose. Rows past the first few are for series that need a look. */
enum { FEW_ROWS = 10, MOST_ROWS = 25, MOST_STORIES = 4, MOST_STEPS = 4 };
enum { MOST_EVENTS = 6, MOST_HEALTHY_EVENTS = 3 };

struct text_page {
    struct terminal terminal;
    struct wording words;
    const struct review *review;
    bool verbose;
};

static size_t limit(const struct text_page *page, size_t count, size_t most)
{
    return page->verbose || count < most ? count : most;
}

/* Benchmarks' names differ at their ends, so the start is what goes. */
static const char *cut_start(struct arena *arena, const char *text, size_t width)
{
    if (text_width(text) <= width)
        return text;
    while (text_width(text) + strlen("...") > width || ((unsigned char)*text & 0xc0) == 0x80)
        text++;
    return arena_printf(arena, "...%s", text);
}

/* The names take the room that the other columns leave; --verbose gives a long one its own line. */
static void write_grid(const struct text_page *page, struct grid *grid, size_t names)
{
    size_t used = grid->indent;
    for (size_t column = 0; column < GRID_MOST_COLUMNS; column++) {
        for (size_t i = 0; i < grid->count; i++)
            grid->rows[i].cells[column] =
                grid->rows[i].cells[column] ? grid->rows[i].cells[column] : "";
        if (column != names)
            grid_widen(grid, column, SIZE_MAX);
        used += grid->widths[column] ? grid->widths[column] + GRID_GAP : 0;
    }
    size_t room =
        used + LEAST_NAME < page->terminal.width ? page->terminal.width - used : LEAST_NAME;
    for (size_t i = 0; !page->verbose && i < grid->count; i++)
        grid->rows[i].cells[names] = cut_start(page->words.arena, grid->rows[i].cells[names], room);
    grid->widths[names] = 1;
    grid->wraps = true;
    grid_widen(grid, names, room);
    grid_write(&page->terminal, grid);
    free(grid->rows);
}

static size_t count_findings(const struct review *review)
{
    const size_t *counts = review->status_counts;
    return counts[STATUS_FAIL] + counts[STATUS_WARN] + counts[STATUS_UNSURE];
}

static void write_series(const struct text_page *page)
{
    const struct wording *words = &page->words;
    size_t findings = limit(page, count_findings(page->review), MOST_ROWS);
    size_t count =
        limit(page, page->review->series_count, findings > FEW_ROWS ? findings : FEW_ROWS);
    struct grid grid = {.flush_right = {[3] = true, true, true}};
    *ARRAY_APPEND(grid.rows, grid.count) =
        (struct grid_row){{"status", "series", "history", "level", "change", "noise"},
                          {INK_FAINT, INK_FAINT, INK_FAINT, INK_FAINT, INK_FAINT, INK_FAINT}};
    for (size_t i = 0; i < count; i++) {
        const struct series_review *series = &page->review->series[i];
        struct profile profile = profile_of(words, series, page->terminal.width / SPARK_SHARE);
        const char *ink = terminal_ink(series->status);
        *ARRAY_APPEND(grid.rows, grid.count) = (struct grid_row){
            {phrase_status(series->status), words_label(words, series),
             sparkline_of(words, profile, page->terminal.style->unicode),
             phrase_value(words->arena, last_plateau(series)->value, series->unit),
             words_change(words, series), words_noise(words, series)},
            {ink, INK_PLAIN, series->status >= STATUS_UNSURE ? ink : INK_PLAIN}};
    }
    write_grid(page, &grid, 1);
    if (count < page->review->series_count)
        buffer_printf(page->terminal.out, "-v shows %zu more series.\n",
                      page->review->series_count - count);
}

static void write_event(const struct text_page *page, const struct event *event)
{
    const struct wording *words = &page->words;
    size_t count = limit(page, event->count, MOST_STEPS);
    terminal_wrap(&page->terminal, 0,
                  arena_printf(words->arena, "At the run %s (%s): %s%s",
                               words_run(words, event->run), words_event_place(words, event),
                               words_event(words, event),
                               count < event->count ? ", among them" : ""));
    struct grid grid = {.indent = INDENT, .flush_right = {[1] = true}};
    for (size_t i = 0; i < count; i++) {
        struct event_step member = event->steps[i];
        struct step_words step = words_step(words, member);
        *ARRAY_APPEND(grid.rows, grid.count) = (struct grid_row){
            {arena_printf(words->arena, "%-8s", step.state),
             arena_printf(words->arena, "%7s", step.change),
             arena_printf(words->arena, "%-18s", step.interval), words_label(words, member.series)},
            {step_of(member)->stands ? terminal_ink(member.series->status) : INK_PLAIN, INK_PLAIN,
             INK_FAINT}};
    }
    write_grid(page, &grid, 3);
}

static void write_events(const struct text_page *page)
{
    size_t total = page->review->event_count;
    size_t most = page->review->verdict == STATUS_PASS ? MOST_HEALTHY_EVENTS : MOST_EVENTS;
    struct chosen_events events = choose_events(&page->words, limit(page, total, most));
    terminal_separate(&page->terminal);
    for (size_t i = 0; i < events.count; i++)
        write_event(page, events.items[i]);
    if (events.count < total)
        buffer_printf(page->terminal.out, "-v shows the steps at %zu more run%s.\n",
                      total - events.count, text_plural(total - events.count));
}

static void write_stories(const struct text_page *page)
{
    const struct terminal *terminal = &page->terminal;
    size_t count = limit(page, count_findings(page->review), MOST_STORIES);
    terminal_separate(terminal);
    for (size_t i = 0; i < count; i++) {
        const struct series_review *series = &page->review->series[i];
        const char *status = phrase_status(series->status);
        const char *label = words_label(&page->words, series);
        size_t room = page->verbose ? SIZE_MAX : terminal->width - strlen(status) - 1;
        terminal_paint(terminal, terminal_ink(series->status), status);
        buffer_printf(terminal->out, " %s\n%*s", cut_start(terminal->arena, label, room), INDENT,
                      "");
        terminal_wrap(terminal, INDENT, words_story(&page->words, series));
    }
}

static void write_notes(const struct text_page *page)
{
    static const char prefix[] = "note: ";
    const struct terminal *terminal = &page->terminal;
    const struct names *notes = &page->review->notes;
    terminal_separate(terminal);
    for (size_t i = 0; i < notes->count; i++) {
        terminal_paint(terminal, INK_FAINT, prefix);
        terminal_wrap(terminal, strlen(prefix),
                      phrase_printf(terminal->arena, "%s.", notes->items[i]));
    }
    if (*words_advice(&page->words))
        terminal_wrap(terminal, 0, words_advice(&page->words));
    terminal_separate(terminal);
}

void review_write_text(struct buffer *out, const struct review *review,
                       const struct report_style *style)
{
    struct arena arena = {0};
    size_t width = !style->width                ? USUAL_WIDTH
                   : style->width < LEAST_WIDTH ? LEAST_WIDTH
                                                : style->width;
    struct text_page page = {{out, style, width, &arena},
                             wording_of(review, &arena),
                             review,
                             style->verbosity == VERBOSITY_VERBOSE};
    if (style->verbosity != VERBOSITY_QUIET) {
        write_series(&page);
        page.terminal.width = width < USUAL_WIDTH ? width : USUAL_WIDTH;
        write_events(&page);
        write_stories(&page);
        write_notes(&page);
    }
    terminal_paint(&page.terminal, terminal_ink(review->verdict), words_verdict(&page.words));
    buffer_add_string(out, ": ");
    terminal_wrap(&page.terminal, strlen("PASS: "), words_summary(&page.words));
    arena_release(&arena);
}
