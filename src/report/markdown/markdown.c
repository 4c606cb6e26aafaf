/* For a pull-request comment or a job summary: the verdict, the findings, and the rest folded. */
#include "base/text/text.h"
#include "report/common/writers.h"
#include "report/markdown/prose.h"

/* A GitHub comment holds 65,536 characters. Each part stops at its own byte of the report, so that
 * none crowds out the next, and room is left for a caller's own lines. */
enum { TABLE_END = 16000, FINDINGS_END = 44000, NOTES_END = 50000, FOLD_END = 63000 };

struct markdown_page {
    struct buffer *out;
    size_t start;
    const struct result *result;
    struct digest digest;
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
    for (size_t i = 0; i < page->digest.count; i++) {
        const struct check *check = page->digest.entries[i].check;
        for (enum check_field field = 0; check_is_measured(check) && field < FIELD_COUNT; field++)
            if (!page->has_field[field])
                page->has_field[field] = *phrase_field(&page->arena, check, field) != '\0';
    }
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

static void write_row(struct markdown_page *page, const struct entry *entry)
{
    const struct check *check = entry->check;
    buffer_printf(page->out, "| %s&nbsp;%s | ", markdown_emoji(check->status),
                  phrase_check_status(check));
    markdown_code(page->out, phrase_entry(&page->arena, entry), IN_CELL);
    for (enum check_field field = 0; field < FIELD_COUNT; field++) {
        if (!page->has_field[field])
            continue;
        buffer_add_string(page->out, " | ");
        if (check_is_measured(check))
            markdown_prose(page->out, phrase_field(&page->arena, check, field), IN_CELL);
    }
    buffer_add_string(page->out, " |\n");
}

/* A finding with no numbers is told in full by a passage of its own. */
static bool is_folded(const struct entry *entry)
{
    return !entry->has_row && (check_is_measured(entry->check) || !entry->has_passage ||
                               entry->check->kind->shares_sentence);
}

/* Writes the entries that have a row, or else those that are folded, while they fit. An entry
 * that finds no room loses its row. Returns how many found none. */
static size_t write_table(struct markdown_page *page, bool open, size_t end)
{
    size_t written = 0, left_out = 0;
    for (size_t i = 0; i < page->digest.count; i++) {
        struct entry *entry = &page->digest.entries[i];
        if (open ? !entry->has_row : !is_folded(entry))
            continue;
        size_t mark = page->out->length;
        if (!left_out && !written++)
            write_table_head(page);
        if (!left_out)
            write_row(page, entry);
        if (left_out || !keep_within(page, mark, end)) {
            entry->has_row = false;
            left_out++;
        }
    }
    return left_out;
}

static void write_passage(struct markdown_page *page, const struct passage *passage)
{
    struct buffer *out = page->out;
    struct arena *arena = &page->arena;
    const struct check *check = passage->entries[0]->check;
    buffer_printf(out, "\n- **%s** ", phrase_status(check->status));
    markdown_code(out, phrase_passage_labels(arena, passage), IN_PARAGRAPH);
    if (*phrase_layer(check))
        buffer_printf(out, " (%s)", phrase_layer(check));
    buffer_add_string(out, ": ");
    markdown_prose(out,
                   phrase_join(arena, phrase_passage_message(arena, passage), " ",
                               phrase_passage_grounds(arena, passage, DIGEST_BRIEF)),
                   IN_PARAGRAPH);
    for (size_t i = 0; i < passage->example_count; i++) {
        buffer_add_string(out, "\n  - ");
        markdown_code(out, phrase_example(arena, &check->cases.examples[i]), IN_PARAGRAPH);
    }
    buffer_add_string(out, "\n");
}

static void write_passages(struct markdown_page *page)
{
    size_t left_out = page->digest.unexplained;
    for (size_t i = 0; i < page->digest.passage_count; i++) {
        size_t mark = page->out->length;
        write_passage(page, &page->digest.passages[i]);
        left_out += keep_within(page, mark, FINDINGS_END) ? 0 : page->digest.passages[i].count;
    }
    if (left_out)
        buffer_printf(page->out, "\nThe HTML and JSON reports explain %zu more.\n", left_out);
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
    struct names notes = phrase_notes(&page->arena, &page->digest);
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

static void write_fold(struct markdown_page *page)
{
    size_t count = 0, passes = 0;
    for (size_t i = 0; i < page->digest.count; i++) {
        const struct entry *entry = &page->digest.entries[i];
        count += is_folded(entry);
        passes += is_folded(entry) && entry->check->status == STATUS_PASS;
    }
    if (!count)
        return;
    buffer_printf(page->out, "\n<details><summary>%zu %s check%s</summary>\n", count,
                  passes == count ? "passing" : "more", text_plural(count));
    size_t left_out = write_table(page, false, FOLD_END);
    if (left_out)
        buffer_printf(page->out, "\nNo room for %zu more; the JSON report has all.\n", left_out);
    buffer_add_string(page->out, "\n</details>\n");
}

void report_write_markdown(struct buffer *out, const struct result *result,
                           const struct report_style *style)
{
    (void)style;
    struct markdown_page page = {.out = out, .start = out->length, .result = result};
    page.digest = digest_make(result, DIGEST_BRIEF);
    find_fields(&page);
    buffer_printf(out, "### %s stochgate %s: ", markdown_emoji(result->verdict),
                  phrase_verdict(result));
    markdown_prose(out, phrase_summary(&page.arena, &page.digest, SIZE_MAX), IN_PARAGRAPH);
    buffer_add_string(out, "\n\n");
    write_input(&page, "Baseline", &result->baseline);
    write_input(&page, "Candidate", &result->candidate);
    write_table(&page, true, TABLE_END);
    write_passages(&page);
    write_replay(&page);
    write_notes(&page);
    write_fold(&page);
    digest_release(&page.digest);
    arena_release(&page.arena);
}
