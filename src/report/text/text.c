/* The report for a terminal or a log: a table, the findings, notes, and the verdict last, where it
 * stays on the screen. */
#include "report/text/terminal.h"

/* Sentences longer than the usual width are hard to read, so only the table uses a wider one. */
enum { USUAL_WIDTH = 100, LEAST_WIDTH = 40, INDENT = 2 };

/* With no more checks than this, those that pass are drawn too. */
enum { FEW_CHECKS = 3 };

/* Without --verbose. */
enum { MOST_PICTURES = 4 };

static void write_indented(const struct terminal *terminal, const char *bullet, const char *text)
{
    if (!*text)
        return;
    buffer_printf(terminal->out, "%*s%s", INDENT, "", bullet);
    terminal_wrap(terminal, INDENT + strlen(bullet), text);
}

/* The status is coloured after the sentence is wrapped, since colour codes have no width. */
static void write_headline(const struct terminal *terminal, enum status status, const char *text)
{
    struct buffer lines = {0};
    struct terminal draft = *terminal;
    const char *word = phrase_status(status);
    draft.out = &lines;
    terminal_wrap(&draft, INDENT, arena_printf(terminal->arena, "%s %s", word + INDENT, text));
    terminal_paint(terminal, terminal_ink(status), word);
    buffer_add_string(terminal->out, buffer_string(&lines) + strlen(word + INDENT));
    buffer_release(&lines);
}

static void write_finding(const struct terminal *terminal, const struct check *check, size_t count)
{
    write_headline(terminal, check->status, phrase_finding(terminal->arena, check, count));
    write_indented(terminal, "", phrase_grounds(terminal->arena, check));
    for (size_t i = 0; i < check->cases.example_count; i++)
        write_indented(terminal, "- ", phrase_example(terminal->arena, &check->cases.examples[i]));
}

static bool has_few_changes(const struct result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->check_count; i++)
        count += check_is_change(&result->checks[i]);
    return count ? count <= FEW_CHECKS : result->check_count <= FEW_CHECKS;
}

static void write_findings(const struct terminal *terminal, const struct result *result)
{
    bool verbose = terminal->style->verbosity == VERBOSITY_VERBOSE, few = has_few_changes(result);
    struct top_findings top = {0};
    size_t pictures = 0;
    for (size_t i = 0, alike; i < result->check_count; i += alike) {
        const struct check *check = &result->checks[i];
        alike = verbose ? 1 : top_findings_count_alike(result, i);
        bool notable = verbose ? check_is_finding(check) : top_findings_admit(&top, check, alike);
        /* A tail or a limit that passes would only repeat the picture of its metric's change. */
        bool drawn = (notable || (few && check_is_main(result, check))) &&
                     (verbose || pictures < MOST_PICTURES) && terminal_can_draw(check);
        if (!verbose && !notable && !drawn)
            continue;
        terminal_separate(terminal);
        write_finding(terminal, check, alike);
        if (drawn)
            terminal_picture(terminal, check);
        pictures += drawn;
    }
    terminal_separate(terminal);
    if (top.left_out)
        buffer_printf(terminal->out, "-v explains %zu more.\n\n", top.left_out);
}

static void write_held_rules(const struct terminal *terminal, const struct result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->check_count; i++)
        count += result->checks[i].kind->counts_rows && result->checks[i].status == STATUS_PASS;
    if (count)
        buffer_printf(terminal->out, "%zu %s.\n", count, count == 1 ? "rule holds" : "rules hold");
}

static void write_notes(const struct terminal *terminal, const struct result *result)
{
    static const char prefix[] = "note: ";
    struct names notes = phrase_notes(terminal->arena, result);
    for (size_t i = 0; i < notes.count; i++) {
        terminal_paint(terminal, INK_FAINT, prefix);
        terminal_wrap(terminal, strlen(prefix), notes.items[i]);
    }
    names_release(&notes);
    const char *replay = phrase_replay(terminal->arena, result);
    if (*replay)
        buffer_printf(terminal->out, "\nreplay the worst run:\n%*s%s\n", INDENT, "", replay);
}

void report_write_text(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
    struct arena arena = {0};
    struct terminal terminal = {out, style, style->width ? style->width : USUAL_WIDTH, &arena};
    if (terminal.width < LEAST_WIDTH)
        terminal.width = LEAST_WIDTH;
    if (style->verbosity != VERBOSITY_QUIET) {
        terminal_check_table(&terminal, result);
        write_held_rules(&terminal, result);
        if (terminal.width > USUAL_WIDTH)
            terminal.width = USUAL_WIDTH;
        write_findings(&terminal, result);
        write_notes(&terminal, result);
        terminal_separate(&terminal);
    }
    terminal_paint(&terminal, terminal_ink(result->verdict), phrase_verdict(result));
    buffer_printf(out, ": %s\n", phrase_summary(&arena, result));
    arena_release(&arena);
}
