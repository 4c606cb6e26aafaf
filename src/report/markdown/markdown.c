/* For a pull-request comment or a job summary: the verdict, the findings, and the rest folded. */
#include "base/text/text.h"
#include "report/common/writers.h"
#include "report/markdown/prose.h"

/* A GitHub comment holds 65,536 characters. Each part stops at its own byte of the report, so that
 * none crowds out the next, and room is left for a caller's own lines. */
enum { TABLE_END = 16000, FINDINGS_END = 44000, NOTES_END = 50000, FOLD_END = 63000 };

enum { MOST_OPEN_ROWS = 25 };

struct markdown_page {
    struct buffer *out;
    size_t start;
    const struct result *result;
    struct arena arena;
    bool has_field[FIELD_COUNT];
};

/* Takes back what was written since `mark` if the report now runs past `end`. */
static bool keep_within(const struct markdown_page *page, size_t mark, size_t end)
{
    if (page->out->length - page->start <= end)
        return true;
    buffer_truncate(page->out, mark);
    return false;
}

static void write_input(struct markdown_page *page, const char *name,
                        const struct result_input *input)
{
    if (!input->count)
        return;
    buffer_printf(page->out, "%s: ", name);
    markdown_prose(page->out, phrase_input(&page->arena, input), IN_PARAGRAPH);
    buffer_add_string(page->out, input == &page->result->baseline ? ". " : ".\n");
}

static void find_fields(struct markdown_page *page)
{
    for (size_t i = 0; i < page->result->check_count; i++)
        for (enum check_field field = 0; field < FIELD_COUNT; field++)
            if (!page->has_field[field] && check_is_measured(&page->result->checks[i]))
                page->has_field[field] =
                    *phrase_field(&page->arena, &page->result->checks[i], field) != '\0';
}

static void write_table_head(struct markdown_page *page)
{
    buffer_add_string(page->out, "\n| status | check |");
    for (enum check_field field = 0; field < FIELD_COUNT; field++)
        if (page->has_field[field])
            buffer_printf(page->out, " %s |", phrase_heading(&page->arena, page->result, field));
    buffer_add_string(page->out, "\n|:--|:--|");
    for (enum check_field field = 0; field < FIELD_COUNT; field++)
        if (page->has_field[field])
            buffer_add_string(page->out, field == FIELD_TEST ? ":--|" : "--:|");
    buffer_add_string(page->out, "\n");
}

static void write_row(struct markdown_page *page, const struct check *check)
{
    buffer_printf(page->out, "| %s&nbsp;%s | ", markdown_emoji(check->status),
                  phrase_status(check->status));
    markdown_code(page->out, phrase_label(&page->arena, check), IN_CELL);
    for (enum check_field field = 0; field < FIELD_COUNT; field++) {
        if (!page->has_field[field])
            continue;
        buffer_add_string(page->out, " | ");
        if (check_is_measured(check))
            markdown_prose(page->out, phrase_field(&page->arena, check, field), IN_CELL);
    }
    buffer_add_string(page->out, " |\n");
}

/* Writes checks from `first` up to `last` while they fit, and returns the first one left. */
static size_t write_table(struct markdown_page *page, size_t first, size_t last, size_t end)
{
    for (size_t i = first; i < last; i++) {
        size_t mark = page->out->length;
        if (i == first)
            write_table_head(page);
        write_row(page, &page->result->checks[i]);
        if (!keep_within(page, mark, end))
            return i;
    }
    return last;
}

static void write_finding(struct markdown_page *page, const struct check *check, size_t count)
{
    struct buffer *out = page->out;
    struct arena *arena = &page->arena;
    buffer_printf(out, "\n- **%s** ", phrase_status(check->status));
    markdown_code(out, phrase_labels(arena, check, count), IN_PARAGRAPH);
    if (*phrase_layer(check))
        buffer_printf(out, " (%s)", phrase_layer(check));
    buffer_add_string(out, ": ");
    markdown_prose(
        out, phrase_join(arena, phrase_message(arena, check), " ", phrase_grounds(arena, check)),
        IN_PARAGRAPH);
    for (size_t i = 0; i < check->cases.example_count; i++) {
        buffer_add_string(out, "\n  - ");
        markdown_code(out, phrase_example(arena, &check->cases.examples[i]), IN_PARAGRAPH);
    }
    buffer_add_string(out, "\n");
}

static void write_findings(struct markdown_page *page)
{
    struct top_findings top = {0};
    for (size_t i = 0, alike; i < page->result->check_count; i += alike) {
        size_t mark = page->out->length;
        alike = top_findings_count_alike(page->result, i);
        if (!top_findings_admit(&top, &page->result->checks[i], alike))
            continue;
        write_finding(page, &page->result->checks[i], alike);
        top.left_out += keep_within(page, mark, FINDINGS_END) ? 0 : alike;
    }
    if (top.left_out)
        buffer_printf(page->out, "\nThe HTML and JSON reports explain %zu more.\n", top.left_out);
}

/* Indented code, since nothing in the command can end that. */
static void write_replay(struct markdown_page *page)
{
    const char *replay = phrase_replay(&page->arena, page->result);
    size_t mark = page->out->length;
    if (*replay)
        buffer_printf(page->out, "\nReplay the worst run:\n\n    %s\n", replay);
    if (*replay && !keep_within(page, mark, NOTES_END))
        buffer_add_string(page->out, "\nThe JSON report has a command to replay the worst run.\n");
}

static void write_notes(struct markdown_page *page)
{
    struct names notes = phrase_notes(&page->arena, page->result);
    size_t left_out = 0;
    for (size_t i = 0; i < notes.count; i++) {
        size_t mark = page->out->length;
        buffer_add_string(page->out, "\nNote: ");
        markdown_prose(page->out, notes.items[i], IN_PARAGRAPH);
        buffer_add_string(page->out, "\n");
        left_out += !keep_within(page, mark, NOTES_END);
    }
    if (left_out)
        buffer_printf(page->out, "\nNo room for %zu more note%s.\n", left_out,
                      text_plural(left_out));
    names_release(&notes);
}

static void write_fold(struct markdown_page *page, size_t first)
{
    size_t total = page->result->check_count, count = total - first;
    if (!count)
        return;
    bool all_pass = count <= page->result->status_counts[STATUS_PASS];
    buffer_printf(page->out, "\n<details><summary>%zu %s check%s</summary>\n", count,
                  all_pass ? "passing" : "more", text_plural(count));
    size_t next = write_table(page, first, total, FOLD_END);
    if (next < total)
        buffer_printf(page->out, "\nNo room for %zu more; the HTML and JSON reports have all.\n",
                      total - next);
    buffer_add_string(page->out, "\n</details>\n");
}

void report_write_markdown(struct buffer *out, const struct result *result,
                           const struct report_style *style)
{
    (void)style;
    struct markdown_page page = {.out = out, .start = out->length, .result = result};
    size_t open = result->check_count - result->status_counts[STATUS_PASS];
    find_fields(&page);
    buffer_printf(out, "### %s stochgate %s: ", markdown_emoji(result->verdict),
                  phrase_verdict(result));
    markdown_prose(out, phrase_summary(&page.arena, result), IN_PARAGRAPH);
    buffer_add_string(out, "\n\n");
    write_input(&page, "Baseline", &result->baseline);
    write_input(&page, "Candidate", &result->candidate);
    size_t next = write_table(&page, 0, open < MOST_OPEN_ROWS ? open : MOST_OPEN_ROWS, TABLE_END);
    write_findings(&page);
    write_replay(&page);
    write_notes(&page);
    write_fold(&page, next);
    arena_release(&page.arena);
}
