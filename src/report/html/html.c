/* One page: the verdict, the findings that have no numbers, then a forest plot whose lines open. */
#include "report/html/html.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "report/html/chart.h"

/* With its figures an entry takes several kB. So of those with numbers, and of those without, only
 * the worst are drawn; the rest are listed until the page has this many bytes. */
enum { MOST_DRAWN = 200, LIST_END = 4600000 };

/* Of each status, this many show at once and the rest are folded. */
enum { MOST_UNFOLDED = 25 };

struct html_page {
    struct buffer *out;
    size_t start;
    const struct result *result;
    struct digest digest;
    bool *drawn;        /* by entry */
    struct arena arena; /* emptied after each entry */
    size_t rows;        /* written so far */
};

static void write_header(struct html_page *page)
{
    const struct result *result = page->result;
    markup_add(
        page->out,
        "<header class=\"%s\"><div><h1>%s %s <small>stochgate</small></h1><p>%s</p></div><dl>",
        status_name(result->verdict), html_mark(result->verdict), phrase_verdict(result),
        phrase_summary(&page->arena, &page->digest, SIZE_MAX));
    html_term(page->out, "baseline", phrase_input(&page->arena, &result->baseline));
    html_term(page->out, "candidate", phrase_input(&page->arena, &result->candidate));
    html_term(page->out, "policy", phrase_visible(&page->arena, result->policy_path));
    buffer_add_string(page->out, "</dl></header>\n");
}

static void write_label(struct buffer *out, struct arena *arena, const struct entry *entry)
{
    const struct check *check = entry->check;
    if (check_is_measured(check) || !entry->twin_count)
        markup_add(out, "<b>%s</b> ", phrase_subject(arena, check));
    html_breakable(out, arena, phrase_slice(arena, check));
    if (check->kind->tag)
        markup_add(out, "<span class=\"tag\">%s</span>", check->kind->tag);
    const char *tag = check_is_measured(check) ? phrase_stat(arena, check) : phrase_layer(check);
    if (*tag)
        markup_add(out, "<span class=\"tag\">%s</span>", tag);
}

static void write_explanation(struct buffer *out, struct arena *arena, const struct entry *entry)
{
    const struct check *check = entry->check;
    markup_add(out, "<p>%s</p><p class=\"dim\">%s</p>", phrase_message(arena, check),
               phrase_passage_grounds(arena, &(struct passage){&entry, 1, 0}, DIGEST_WHOLE));
    if (!check->cases.example_count)
        return;
    buffer_add_string(out, "<ul class=\"examples\">");
    for (size_t i = 0; i < check->cases.example_count; i++)
        markup_add(out, "<li>%s</li>", phrase_example(arena, &check->cases.examples[i]));
    buffer_add_string(out, "</ul>");
}

static void write_article(struct buffer *out, struct arena *arena, const struct entry *entry)
{
    const struct check *check = entry->check;
    markup_add(out, "<article class=\"%s\">", status_name(check->status));
    html_status(out, check->status);
    buffer_add_string(out, "<div><p>");
    write_label(out, arena, entry);
    buffer_add_string(out, "</p>");
    write_explanation(out, arena, entry);
    buffer_add_string(out, "</div></article>\n");
}

/* A score such as F1 is of all rows together, so it has no mean, sd or median. */
static bool has_moments(const struct check *check)
{
    return (check->baseline.present && !isnan(check->baseline.mean)) ||
           (check->candidate.present && !isnan(check->candidate.mean));
}

static void write_side(struct buffer *out, struct arena *arena, const struct check *check,
                       const struct side *side)
{
    const double values[] = {side->mean, side->sd, side->median};
    if (!side->present)
        return;
    buffer_printf(out, "<tr><th>%s<td>%zu<td>%zu",
                  side == &check->baseline ? "baseline" : "candidate", side->n, side->missing);
    for (size_t i = 0; has_moments(check) && i < COUNT_OF(values); i++)
        markup_add(out, "<td>%s",
                   phrase_visible(arena, quantity_value(values[i], check->stat.unit).text));
}

/* A limit's value goes in the column of changes only if the page has no baseline, and so no
 * changes. */
static void write_values(struct html_page *page, const struct check *check)
{
    const char *baseline = phrase_field(&page->arena, check, FIELD_BASELINE),
               *candidate = phrase_field(&page->arena, check, FIELD_CANDIDATE);
    bool alone = check->kind->shows == SHOWS_VALUE && !page->result->baseline.count;
    buffer_add_string(page->out, "<span class=\"number values\">");
    if (*baseline)
        markup_add(page->out, "<span>%s%s</span> ", baseline, *candidate ? " →" : "");
    markup_add(page->out, "<span>%s</span></span><span class=\"number\"><b>%s</b></span>",
               alone ? "" : candidate,
               alone ? candidate : phrase_field(&page->arena, check, FIELD_CHANGE));
}

static void write_summary(struct html_page *page, const struct entry *entry)
{
    const struct check *check = entry->check;
    struct buffer *out = page->out;
    buffer_add_string(out, "<summary class=\"row\">");
    if (check->status == STATUS_IMPROVED)
        markup_add(out, "<span class=\"status\">%s %s</span>", html_mark(check->status),
                   phrase_check_status(check));
    else
        html_status(out, check->status);
    buffer_add_string(out, "<span>");
    write_label(out, &page->arena, entry);
    buffer_add_string(out, "</span>");
    write_values(page, check);
    html_forest(out, check);
    markup_add(out,
               "<span class=\"number interval dim\">%s</span>"
               "<span class=\"number limit\">%s</span></summary>",
               phrase_field(&page->arena, check, FIELD_INTERVAL),
               phrase_field(&page->arena, check, FIELD_LIMIT));
}

/* The worst row starts open. A narrow page shows the numbers here instead of in the summary. */
static void write_row(struct html_page *page, const struct entry *entry)
{
    const struct check *check = entry->check;
    markup_add(page->out, "<details class=\"check %s\"%s>", status_name(check->status),
               page->rows++ ? "" : " open");
    write_summary(page, entry);
    markup_add(page->out, "<div class=\"body\"><p class=\"narrow dim\">%s</p>",
               phrase_numbers(&page->arena, page->result, check));
    write_explanation(page->out, &page->arena, entry);
    if (check->trend)
        html_trend(page->out, &page->arena, check, page->result->check_count);
    else
        html_figures(page->out, &page->arena, check);
    if (check->baseline.present || check->candidate.present) {
        buffer_printf(page->out, "<table><tr><th><th>n<th>missing%s",
                      has_moments(check) ? "<th>mean<th>sd<th>median" : "");
        write_side(page->out, &page->arena, check, &check->baseline);
        write_side(page->out, &page->arena, check, &check->candidate);
        buffer_add_string(page->out, "</table>");
    }
    buffer_add_string(page->out, "</div></details>\n");
}

typedef bool check_filter(const struct check *check);

static bool is_in_group(const struct html_page *page, size_t index, check_filter *belongs,
                        enum status status)
{
    const struct check *check = page->digest.entries[index].check;
    return page->drawn[index] && check->status == status && belongs(check);
}

static size_t count_group(const struct html_page *page, check_filter *belongs, enum status status)
{
    size_t count = 0;
    for (size_t i = 0; i < page->digest.count; i++)
        count += is_in_group(page, i, belongs, status);
    return count;
}

/* What the text report folds is folded here too. */
static void write_group(struct html_page *page, check_filter *belongs, enum status status)
{
    size_t count = count_group(page, belongs, status), shown = 0;
    for (int folded = false; folded <= true && shown < count; folded++) {
        if (folded)
            buffer_printf(page->out,
                          "<details class=\"fold %s\"><summary><span class=\"status\">%zu %s%s"
                          "</span></summary>\n",
                          status_name(status), count - shown, shown ? "more " : "",
                          phrase_outcome(status));
        for (size_t i = 0, seen = 0; i < page->digest.count; i++) {
            const struct entry *entry = &page->digest.entries[i];
            if (!is_in_group(page, i, belongs, status))
                continue;
            bool measured = check_is_measured(entry->check);
            if ((measured ? !entry->has_row : seen++ >= MOST_UNFOLDED) != folded)
                continue;
            if (measured)
                write_row(page, entry);
            else
                write_article(page->out, &page->arena, entry);
            shown++;
            arena_release(&page->arena);
        }
        buffer_add_string(page->out, folded ? "</details>\n" : "");
    }
}

static void choose_drawn(struct html_page *page)
{
    size_t with_numbers = 0, without = 0;
    page->drawn = memory_zeroed(page->digest.count, sizeof *page->drawn);
    for (size_t i = 0; i < page->digest.count; i++) {
        const struct entry *entry = &page->digest.entries[i];
        size_t *count = check_is_measured(entry->check) ? &with_numbers : &without;
        page->drawn[i] = (*count)++ < MOST_DRAWN || entry->has_row;
    }
}

/* The one sentence that unsure checks share. */
static void write_doubts(struct html_page *page)
{
    for (size_t i = 0; i < page->digest.passage_count; i++) {
        const struct passage *passage = &page->digest.passages[i];
        const struct check *check = passage->entries[0]->check;
        if (passage->count == 1 || !check->doubt.unsure)
            continue;
        markup_add(page->out, "<section><article class=\"%s\">", status_name(check->status));
        html_status(page->out, check->status);
        markup_add(page->out, "<p><b>%s</b>: %s</p></article></section>\n",
                   phrase_passage_labels(&page->arena, passage),
                   phrase_passage_message(&page->arena, passage));
    }
}

/* Writes nothing if no check belongs. `heading` is markup. */
static void write_section(struct html_page *page, check_filter *belongs, const char *heading)
{
    size_t start = page->out->length;
    buffer_printf(page->out, "<section>%s\n", heading);
    size_t empty = page->out->length;
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        write_group(page, belongs, (enum status)status);
    if (page->out->length == empty)
        buffer_truncate(page->out, start);
    else
        buffer_add_string(page->out, "</section>\n");
}

static void write_forest(struct html_page *page)
{
    struct buffer heading = {0};
    bool compares = page->result->baseline.count > 0;
    markup_add(&heading,
               "<h2>Measurements <small>Each interval against its own limit; shading is beyond it. "
               "Open a row for its details.</small></h2><div class=\"row head\"><span>status</span>"
               "<span>check</span><span class=\"number values\">%s</span>"
               "<span class=\"number\">%s</span>",
               compares ? "baseline → candidate" : "", compares ? "change" : "value");
    if (compares)
        html_forest_scale(&heading);
    else
        buffer_add_string(&heading, "<span></span>");
    markup_add(&heading,
               "<span class=\"number interval\">%s</span>"
               "<span class=\"number limit\">limit</span></div>",
               phrase_heading(&page->arena, page->result, FIELD_INTERVAL));
    write_section(page, check_is_measured, heading.bytes);
    buffer_release(&heading);
}

static bool is_failed_statement(const struct check *check)
{
    return !check_is_measured(check) && check->status != STATUS_PASS;
}

static bool is_passed_statement(const struct check *check)
{
    return !check_is_measured(check) && check->status == STATUS_PASS;
}

static void write_replay(struct html_page *page)
{
    const char *replay = phrase_replay(&page->arena, page->result);
    if (*replay)
        markup_add(page->out,
                   "<section><h2>Replay the worst run</h2><ul><li><code>%s</code></li></ul>"
                   "</section>\n",
                   replay);
}

static void write_notes(struct html_page *page)
{
    struct names notes = phrase_notes(&page->arena, &page->digest);
    if (page->result->run)
        names_add(&notes,
                  phrase_printf(&page->arena, "sampled on %s.", page->result->run->platform));
    if (!notes.count)
        return;
    buffer_add_string(page->out, "<section><h2>Notes</h2><ul>");
    for (size_t i = 0; i < notes.count; i++)
        markup_add(page->out, "<li>%s</li>", notes.items[i]);
    buffer_add_string(page->out, "</ul></section>\n");
    names_release(&notes);
}

void report_write_html(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
    (void)style;
    struct html_page page = {.out = out, .start = out->length, .result = result};
    page.digest = digest_make(result, DIGEST_BRIEF);
    choose_drawn(&page);
    html_head(out, phrase_verdict(result), phrase_status_counts(&page.arena, &page.digest), "");
    write_header(&page);
    bool forest_is_worst = !count_group(&page, is_failed_statement, result->verdict);
    if (forest_is_worst)
        write_forest(&page);
    write_section(&page, is_failed_statement, "<h2>Broken rules and missing data</h2>");
    if (!forest_is_worst)
        write_forest(&page);
    write_doubts(&page);
    write_section(&page, is_passed_statement, "<h2>Other checks that passed</h2>");
    html_list(out, &page.digest, page.drawn, page.start + LIST_END);
    write_replay(&page);
    write_notes(&page);
    buffer_printf(out,
                  "<footer>stochgate %s · alpha %g · seed %" PRIu64 " · exit code %d</footer>\n"
                  "</body>\n</html>\n",
                  STOCHGATE_VERSION, result->alpha, result->seed, result->exit_code);
    digest_release(&page.digest);
    free(page.drawn);
    arena_release(&page.arena);
}
