/* One page: the verdict, a line for each series that opens on its chart, and the steps by run. */
#include "report/history/writers.h"

#include "report/html/chart.h"
#include "report/html/html.h"

/* These and chart_fit_page() bound the size of the page. */
enum { MOST_CHARTS = 1000, MOST_ROWS = 5000, MOST_EVENTS = 200, MOST_LISTED_STEPS = 6000 };

enum { MOST_OPEN = 4, MOST_UNFOLDED = 25, SPARK_COLUMNS = 40, SPARK_HEIGHT = 20 };

static const char STYLE[] =
    ".series .row{grid-template-columns:8px 94px minmax(0,1fr) 200px 130px 76px 64px}\n"
    ".spark{width:100%;height:20px;overflow:visible}.spark "
    "path{stroke:var(--tone);stroke-width:1.5;"
    "stroke-linejoin:round;stroke-linecap:round;vector-effect:non-scaling-stroke}\n"
    ".runs .row{grid-template-columns:8px minmax(0,1fr) minmax(0,1.2fr) 210px}\n"
    ".series .number{white-space:nowrap}.steps{overflow-x:auto}.steps td,.steps "
    "th{white-space:nowrap}\n"
    ".steps td:first-child{padding:0}.steps .name{text-align:left;white-space:normal}\n"
    "td.stands{color:var(--tone);font-weight:600}td.better{color:var(--improved)}"
    "td.slight{color:var(--dim)}\n"
    "a{color:inherit;text-decoration-color:var(--old)}.check{scroll-margin-top:32px}\n"
    "section>p{margin:0;padding:10px 16px;border-top:1px solid var(--rule)}\n"
    "@media (max-width:1000px){.series .row{grid-template-columns:8px auto minmax(0,1fr) auto}"
    ".row>.wide,.row>.spark{display:none}.runs .row{grid-template-columns:8px 1fr 1fr}}\n";

static const char *const TAGS[] = {
    [STORY_CREEP] = "creep",         [STORY_NEWEST] = "newest run",
    [STORY_UNSETTLED] = "unsettled", [STORY_TOO_FEW] = "too few runs",
    [STORY_GONE] = "gone",
};

struct review_page {
    struct buffer *out;
    const struct review *review;
    struct wording words; /* its arena is emptied after each row */
    size_t charts;
};

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

static void write_header(const struct review_page *page)
{
    const struct wording *words = &page->words;
    const struct review *review = page->review;
    markup_add(page->out,
               "<header class=\"%s\"><div><h1>%s %s <small>stochgate history</small></h1><p>%s</p>"
               "</div><dl>",
               status_name(review->verdict), html_mark(review->verdict), words_verdict(words),
               words_summary(words));
    html_term(page->out, "history", phrase_visible(words->arena, review->path));
    html_term(page->out, "covers", words_span(words));
    html_term(page->out, "metric",
              words->one_metric ? phrase_visible(words->arena, review->series->subject.metric)
                                : "");
    html_term(page->out, "policy", phrase_visible(words->arena, review->policy_path));
    buffer_add_string(page->out, "</dl></header>\n");
}

static void write_sparkline(const struct review_page *page, const struct series_review *series)
{
    struct profile profile = profile_of(&page->words, series, SPARK_COLUMNS);
    buffer_printf(page->out,
                  "<svg class=\"spark\" viewBox=\"0 0 %zu %d\" preserveAspectRatio=\"none\" "
                  "aria-hidden=\"true\"><path d=\"",
                  profile.count, SPARK_HEIGHT);
    for (size_t i = 0; i < profile.count; i++) {
        double y = fabs(SPARK_HEIGHT * (1 - profile.heights[i]));
        if (!isnan(y) && i && !isnan(profile.heights[i - 1]))
            buffer_printf(page->out, "L%zu %.0f", i, y);
        else if (!isnan(y))
            buffer_printf(page->out, "M%zu %.0fh0", i, y);
    }
    buffer_add_string(page->out, "\"/></svg>");
}

static void write_chart(const struct review_page *page, const struct series_review *series)
{
    bool compares = series->status >= STATUS_UNSURE && series->reference < series->step_count;
    size_t count = page->review->run_count;
    struct chart chart = {
        .names = page->review->run_names,
        .values = series->values,
        .adjusted = series->adjusted,
        .count = count,
        .unit = series->unit,
        .plateaus = series->plateaus,
        .plateau_count = series->step_count + 1,
        .steps = series->steps,
        .spikes = series->spikes,
        .spike_count = series->spike_count,
        .accepted = series->accepted,
        .reference = compares ? &series->plateaus[series->reference] : NULL,
        .marked = newest_is_off(series) ? last_plateau(series)->last : count,
        .marked_are = "newest",
    };
    chart_fit_page(&chart, page->charts);
    html_chart(page->out, page->words.arena, &chart);
}

static void open_steps(const struct review_page *page, const char *heading)
{
    markup_add(page->out,
               "<div class=\"steps\"><table><tr><th>%s<th>change<th>%s interval<th>from<th>to"
               "<th>may be at<th>",
               heading, arena_printf(page->words.arena, "%g%%", 100 * (1 - page->review->alpha)));
}

/* The cells after a row's first. */
static void write_step(const struct review_page *page, struct event_step member)
{
    struct step_words step = words_step(&page->words, member);
    markup_add(
        page->out,
        "<td><b>%s</b><td class=\"dim\">%s<td>%s<td>%s<td class=\"dim\">%s<td class=\"%s\">%s",
        step.change, step.interval, step.before, step.after, step.range, step.state, step.state);
}

static void close_steps(const struct review_page *page, size_t left_out)
{
    buffer_add_string(page->out, "</table></div>");
    if (left_out)
        buffer_printf(page->out, "<p class=\"dim\">The JSON report has %zu more.</p>", left_out);
}

/* The newest steps, if there is no room for all. */
static void write_own_steps(const struct review_page *page, const struct series_review *series)
{
    size_t first =
        series->step_count - at_most(series->step_count, MOST_LISTED_STEPS / page->charts);
    if (!series->step_count)
        return;
    open_steps(page, "between the runs");
    for (size_t i = first; i < series->step_count; i++) {
        markup_add(page->out, "<tr><td class=\"name\">%s → %s",
                   words_run(&page->words, series->plateaus[i].last),
                   words_run(&page->words, series->plateaus[i + 1].first));
        write_step(page, (struct event_step){series, i});
    }
    close_steps(page, first);
}

static void write_row(const struct review_page *page, size_t index)
{
    const struct wording *words = &page->words;
    const struct series_review *series = &page->review->series[index];
    bool open = !index || (index < MOST_OPEN && series->status >= STATUS_UNSURE);
    buffer_printf(page->out, "<details class=\"check %s\"%s><summary class=\"row\">",
                  status_name(series->status), open ? " open" : "");
    html_status(page->out, series->status);
    buffer_add_string(page->out, "<span>");
    html_breakable(page->out, words->arena, words_label(words, series));
    if (TAGS[series->story])
        markup_add(page->out, "<span class=\"tag\">%s</span>", TAGS[series->story]);
    buffer_add_string(page->out, "</span>");
    write_sparkline(page, series);
    markup_add(page->out,
               "<span class=\"number wide\">%s</span><span class=\"number\"><b>%s</b></span>"
               "<span class=\"number wide dim\">%s</span></summary>",
               phrase_value(words->arena, last_plateau(series)->value, series->unit),
               words_change(words, series), words_noise(words, series));
    buffer_printf(page->out, "<div class=\"body\" id=\"series-%zu\">", index);
    markup_add(page->out, "<p>%s</p>", words_story(words, series));
    if (index < page->charts) {
        write_chart(page, series);
        write_own_steps(page, series);
    }
    buffer_add_string(page->out, "</div></details>\n");
    arena_release(words->arena);
}

/* The series of one status, from `first` up to `end`. */
static void write_group(const struct review_page *page, size_t first, size_t end)
{
    enum status status = page->review->series[first].status;
    for (size_t i = first; i < end; i++) {
        if (i == first + MOST_UNFOLDED)
            buffer_printf(page->out,
                          "<details class=\"fold %s\"><summary><span class=\"status\">%zu more "
                          "%s</span></summary>\n",
                          status_name(status), end - i, phrase_outcome(status));
        write_row(page, i);
    }
    if (end > first + MOST_UNFOLDED)
        buffer_add_string(page->out, "</details>\n");
}

static void write_series(const struct review_page *page)
{
    const struct review *review = page->review;
    size_t rows = at_most(review->series_count, MOST_ROWS);
    buffer_add_string(
        page->out,
        "<section class=\"series\"><h2>Series <small>Worst first. Open a row for its chart."
        "</small></h2><div class=\"row head\"><span>status</span><span>series</span>"
        "<span>history</span><span class=\"number\">level now</span>"
        "<span class=\"number\">change</span><span class=\"number\">noise</span></div>\n");
    for (size_t first = 0, end; first < rows; first = end) {
        end = at_most(first + review->status_counts[review->series[first].status], rows);
        write_group(page, first, end);
    }
    if (review->series_count > page->charts)
        buffer_printf(page->out,
                      "<p class=\"dim\">Of %zu series, the first %zu are listed and %zu have "
                      "charts; --where chooses others.</p>",
                      review->series_count, rows, page->charts);
    buffer_add_string(page->out, "</section>\n");
}

static void write_event(const struct review_page *page, const struct event *event, size_t most)
{
    const struct wording *words = &page->words;
    struct event_step first = *event->steps;
    markup_add(page->out,
               "<details class=\"check\"><summary class=\"row\"><span><b>%s</b> "
               "<span class=\"dim\">%s</span></span><span class=\"wide\">%s <b class=\"status "
               "%s\">%s</b></span>"
               "<span class=\"number\">%s</span></summary><div class=\"body\">",
               words_run(words, event->run), words_event_place(words, event),
               words_label(words, first.series),
               step_of(first)->stands ? status_name(first.series->status) : "skipped",
               words_step(words, first).change, words_event(words, event));
    open_steps(page, "series");
    for (size_t i = 0; i < event->count && i < most; i++) {
        const struct series_review *series = event->steps[i].series;
        buffer_printf(page->out, "<tr class=\"%s\"><td class=\"name\"><a href=\"#series-%td\">",
                      status_name(series->status), series - page->review->series);
        markup_add(page->out, "%s</a>", words_label(words, series));
        write_step(page, event->steps[i]);
    }
    close_steps(page, event->count - at_most(event->count, most));
    buffer_add_string(page->out, "</div></details>\n");
    arena_release(words->arena);
}

static void write_events(const struct review_page *page)
{
    struct arena arena = {0};
    struct chosen_events events =
        choose_events(&(struct wording){.review = page->review, .arena = &arena}, MOST_EVENTS);
    if (events.count)
        buffer_add_string(page->out,
                          "<section class=\"runs\"><h2>Steps by run <small>Newest first, "
                          "each with its weightiest step. Those in colour still stand."
                          "</small></h2>\n");
    for (size_t i = events.count; i--;)
        write_event(page, events.items[i], MOST_LISTED_STEPS / events.count);
    if (events.count && events.count < page->review->event_count)
        buffer_printf(page->out, "<p class=\"dim\">The JSON report has %zu more.</p>",
                      page->review->event_count - events.count);
    if (events.count)
        buffer_add_string(page->out, "</section>\n");
    arena_release(&arena);
}

static void write_notes(const struct review_page *page)
{
    const struct names *notes = &page->review->notes;
    const char *advice = words_advice(&page->words);
    if (!notes->count && !*advice)
        return;
    buffer_add_string(page->out, "<section><h2>Notes</h2><ul>");
    for (size_t i = 0; i < notes->count; i++)
        markup_add(page->out, "<li>%s</li>",
                   phrase_printf(page->words.arena, "%s.", notes->items[i]));
    if (*advice)
        markup_add(page->out, "<li>%s</li>", advice);
    buffer_add_string(page->out, "</ul></section>\n");
}

void review_write_html(struct buffer *out, const struct review *review,
                       const struct report_style *style)
{
    (void)style;
    struct arena arena = {0};
    struct review_page page = {out, review, wording_of(review, &arena),
                               at_most(review->series_count, MOST_CHARTS)};
    html_head(out, words_verdict(&page.words), words_summary(&page.words), STYLE);
    write_header(&page);
    write_series(&page);
    write_events(&page);
    write_notes(&page);
    buffer_printf(out,
                  "<footer>stochgate %s · alpha %g · exit code %d</footer>\n</body>\n</html>\n",
                  STOCHGATE_VERSION, review->alpha, review->exit_code);
    arena_release(&arena);
}
