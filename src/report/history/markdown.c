/* For an issue or a job summary: what needs a look, the runs that brought it, the rest folded. */
#include "report/history/writers.h"

#include "report/markdown/prose.h"

/* A GitHub comment holds 65,536 characters. No item starts after its part's byte of the report, and
 * the last leaves room for an item with the longest names. */
enum { TABLE_END = 12000, STORIES_END = 20000, EVENTS_END = 36000, NOTES_END = 40000 };
enum { FOLD_END = 52000 };

enum { MOST_OPEN_ROWS = 25, MOST_STORIES = 10, MOST_EVENTS = 10, MOST_STEPS = 5, COLUMNS = 20 };

struct markdown_review {
    struct buffer *out;
    size_t start;
    struct wording words;
};

static bool has_room(const struct markdown_review *page, size_t end)
{
    return page->out->length - page->start < end;
}

static void write_row(const struct markdown_review *page, const struct series_review *series)
{
    const struct wording *words = &page->words;
    const char *cells[] = {phrase_value(words->arena, last_plateau(series)->value, series->unit),
                           words_change(words, series), words_noise(words, series)};
    buffer_printf(page->out, "| %s&nbsp;%s | ", markdown_emoji(series->status),
                  phrase_status(series->status));
    markdown_code(page->out, words_label(words, series), IN_CELL);
    buffer_printf(page->out, " | `%s`",
                  sparkline_of(words, profile_of(words, series, COLUMNS), true));
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        buffer_add_string(page->out, " | ");
        markdown_prose(page->out, cells[i], IN_CELL);
    }
    buffer_add_string(page->out, " |\n");
}

/* Writes series from `first` up to `last` while they fit, and returns the first one left. */
static size_t write_table(const struct markdown_review *page, size_t first, size_t last, size_t end)
{
    if (first < last)
        buffer_add_string(page->out, "\n| status | series | history | level | change | noise |\n"
                                     "|:--|:--|:--|--:|--:|--:|\n");
    for (; first < last && has_room(page, end); first++)
        write_row(page, &page->words.review->series[first]);
    return first;
}

static void write_stories(const struct markdown_review *page, size_t count)
{
    for (size_t i = 0; i < count && i < MOST_STORIES && has_room(page, STORIES_END); i++) {
        const struct series_review *series = &page->words.review->series[i];
        buffer_printf(page->out, "%s- **%s** ", i ? "" : "\n", phrase_status(series->status));
        markdown_code(page->out, words_label(&page->words, series), IN_PARAGRAPH);
        buffer_add_string(page->out, ": ");
        markdown_prose(page->out, words_story(&page->words, series), IN_PARAGRAPH);
        buffer_add_string(page->out, "\n");
    }
}

static void write_event(const struct markdown_review *page, const struct event *event)
{
    const struct wording *words = &page->words;
    buffer_add_string(page->out, "- At ");
    markdown_code(page->out, words_run(words, event->run), IN_PARAGRAPH);
    markdown_prose(page->out,
                   arena_printf(words->arena, ", %s; %s", words_event_place(words, event),
                                words_event(words, event)),
                   IN_PARAGRAPH);
    for (size_t i = 0; i < event->count && i < MOST_STEPS && has_room(page, EVENTS_END); i++) {
        struct step_words step = words_step(words, event->steps[i]);
        buffer_printf(page->out, "\n  - %s: ", step.state);
        markdown_code(page->out, words_label(words, event->steps[i].series), IN_PARAGRAPH);
        markdown_prose(page->out,
                       arena_printf(words->arena, *step.interval ? " %s (%s)" : " %s%s",
                                    step.change, step.interval),
                       IN_PARAGRAPH);
    }
    buffer_add_string(page->out, "\n");
}

static void write_events(const struct markdown_review *page)
{
    struct chosen_events events = choose_events(&page->words, MOST_EVENTS);
    size_t shown = 0, total = page->words.review->event_count;
    if (events.count)
        buffer_add_string(page->out, "\n#### Steps by run\n\n");
    for (; shown < events.count && has_room(page, EVENTS_END); shown++)
        write_event(page, events.items[shown]);
    if (shown < total)
        buffer_printf(page->out, "\nThe JSON report has the steps at %zu more.\n", total - shown);
}

static void write_notes(const struct markdown_review *page)
{
    const struct names *notes = &page->words.review->notes;
    size_t shown = 0;
    for (; shown < notes->count && has_room(page, NOTES_END); shown++) {
        buffer_add_string(page->out, "\nNote: ");
        markdown_prose(page->out, phrase_visible(page->words.arena, notes->items[shown]),
                       IN_PARAGRAPH);
        buffer_add_string(page->out, ".\n");
    }
    if (shown < notes->count)
        buffer_printf(page->out, "\nNo room for %zu more of the notes.\n", notes->count - shown);
    if (*words_advice(&page->words))
        buffer_printf(page->out, "\n%s\n", words_advice(&page->words));
}

static void write_fold(const struct markdown_review *page, size_t first)
{
    size_t total = page->words.review->series_count;
    if (first == total)
        return;
    buffer_printf(page->out, "\n<details><summary>%zu %sseries</summary>\n", total - first,
                  first ? "more " : "");
    size_t next = write_table(page, first, total, FOLD_END);
    if (next < total)
        buffer_printf(page->out, "\nNo room for %zu more; the HTML and JSON reports have all.\n",
                      total - next);
    buffer_add_string(page->out, "\n</details>\n");
}

void review_write_markdown(struct buffer *out, const struct review *review,
                           const struct report_style *style)
{
    (void)style;
    struct arena arena = {0};
    struct markdown_review page = {out, out->length, wording_of(review, &arena)};
    size_t open = 0;
    while (open < review->series_count && open < MOST_OPEN_ROWS &&
           review->series[open].status >= STATUS_UNSURE)
        open++;
    buffer_printf(out,
                  "### %s stochgate history %s: %s\n\nHistory: ", markdown_emoji(review->verdict),
                  words_verdict(&page.words), words_summary(&page.words));
    markdown_code(out, phrase_visible(&arena, review->path), IN_PARAGRAPH);
    markdown_prose(out, arena_printf(&arena, ", %s.", words_span(&page.words)), IN_PARAGRAPH);
    buffer_add_string(out, "\n");
    size_t next = write_table(&page, 0, open, TABLE_END);
    write_stories(&page, open);
    write_events(&page);
    write_notes(&page);
    write_fold(&page, next);
    arena_release(&arena);
}
