/* The report for a terminal or a log: a table, the findings, notes, and the verdict last, where it
 * stays on the screen. */
#include "report/text/terminal.h"

/* Sentences longer than the usual width are hard to read, so only the table uses a wider one. */
enum { USUAL_WIDTH = 100, LEAST_WIDTH = 40, INDENT = 2 };

/* With no more checks than this, those that pass are drawn too. */
enum { FEW_CHECKS = 3 };

static void write_indented(const struct terminal *terminal, const char *bullet, const char *text)
{
    if (!*text)
        return;
    buffer_printf(terminal->out, "%*s%s", INDENT, "", bullet);
    terminal_wrap(terminal, INDENT + strlen(bullet), text);
}

/* The status is coloured after the sentence is wrapped, since colour codes have no width. */
static void write_headline(const struct terminal *terminal, const struct check *check,
                           const char *text)
{
    struct buffer lines = {0};
    struct terminal draft = *terminal;
    const char *word = phrase_check_status(check);
    draft.out = &lines;
    terminal_wrap(&draft, INDENT, arena_printf(terminal->arena, "%s %s", word + INDENT, text));
    terminal_paint(terminal, terminal_ink(check->status), word);
    buffer_add_string(terminal->out, buffer_string(&lines) + strlen(word + INDENT));
    buffer_release(&lines);
}

static void write_passage(const struct terminal *terminal, const struct passage *passage,
                          enum digest_depth depth, bool drawn)
{
    struct arena *arena = terminal->arena;
    const struct check *check = passage->entries[0]->check;
    const char *labels = phrase_passage_labels(arena, passage);
    if (*phrase_layer(check))
        labels = arena_printf(arena, "%s [%s]", labels, phrase_layer(check));
    terminal_separate(terminal);
    write_headline(terminal, check,
                   phrase_join(arena, labels, ": ", phrase_passage_message(arena, passage)));
    write_indented(terminal, "", phrase_passage_grounds(arena, passage, depth));
    for (size_t i = 0; i < passage->example_count; i++)
        write_indented(terminal, "- ", phrase_example(arena, &check->cases.examples[i]));
    if (drawn)
        terminal_picture(terminal, check);
}

static bool has_few_changes(const struct digest *digest)
{
    size_t count = 0;
    for (size_t i = 0; i < digest->count; i++)
        count += check_is_change(digest->entries[i].check);
    return (count ? count : digest->count) <= FEW_CHECKS;
}

/* A tail or a limit that passes would only repeat the picture of its metric's change. */
static bool is_drawn(const struct digest *digest, const struct check *check, bool few)
{
    bool notable = digest->depth == DIGEST_WHOLE
                       ? check_is_finding(check)
                       : check->status >= STATUS_WARN && !check->doubt.unsure;
    return (notable || (few && check_is_main(digest->result, check))) && terminal_can_draw(check);
}

static void write_passages(const struct terminal *terminal, const struct digest *digest)
{
    bool few = has_few_changes(digest);
    for (size_t i = 0; i < digest->passage_count; i++) {
        const struct passage *passage = &digest->passages[i];
        write_passage(terminal, passage, digest->depth,
                      passage->count == 1 && is_drawn(digest, passage->entries[0]->check, few));
    }
    for (size_t i = 0; few && i < digest->count; i++) {
        const struct entry *entry = &digest->entries[i];
        if (!entry->has_passage && is_drawn(digest, entry->check, few))
            write_passage(terminal, &(struct passage){&entry, 1, entry->check->cases.example_count},
                          digest->depth, true);
    }
    if (digest->unexplained) {
        terminal_separate(terminal);
        buffer_printf(terminal->out, "-v explains %zu more.\n", digest->unexplained);
    }
}

static const char *tell_held_rules(struct arena *arena, const struct result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->check_count; i++)
        count += result->checks[i].kind->counts_rows && result->checks[i].status == STATUS_PASS;
    return count ? arena_printf(arena, "%zu %s.", count, count == 1 ? "rule holds" : "rules hold")
                 : "";
}

/* `legend` is what the table left out of every row. */
static void write_rest(const struct terminal *terminal, const struct digest *digest,
                       const char *legend)
{
    struct arena *arena = terminal->arena;
    const char *folded = phrase_folded(arena, digest);
    bool has_table = false;
    for (size_t i = 0; i < digest->count; i++)
        has_table |= digest->entries[i].has_row;
    if (*folded && has_table)
        folded = arena_printf(arena, "Not shown: %s; -v lists them.", folded);
    else if (*folded)
        folded = arena_printf(arena, "%s; -v lists the checks.", phrase_scope(arena, digest));
    const char *text = phrase_join(arena, legend, " ", folded);
    text = phrase_join(arena, text, " ", tell_held_rules(arena, digest->result));
    if (*text)
        terminal_wrap(terminal, 0, text);
}

/* Notes stand apart from a picture or a list, but follow a plain sentence at once. */
static bool ends_in_shared_sentence(const struct digest *digest)
{
    return digest->passage_count && !digest->unexplained && !has_few_changes(digest) &&
           digest->passages[digest->passage_count - 1].count > 1;
}

static void write_notes(const struct terminal *terminal, const struct digest *digest)
{
    static const char prefix[] = "note: ";
    struct names notes = phrase_notes(terminal->arena, digest);
    if (!ends_in_shared_sentence(digest))
        terminal_separate(terminal);
    for (size_t i = 0; i < notes.count; i++) {
        terminal_paint(terminal, INK_FAINT, prefix);
        terminal_wrap(terminal, strlen(prefix), notes.items[i]);
    }
    names_release(&notes);
    const char *replay = phrase_replay(terminal->arena, digest->result);
    if (*replay)
        buffer_printf(terminal->out, "\nreplay the worst run:\n%*s%s\n", INDENT, "", replay);
}

static void write_body(struct terminal terminal, const struct digest *digest)
{
    const char *legend = terminal_check_table(&terminal, digest);
    if (terminal.width > USUAL_WIDTH)
        terminal.width = USUAL_WIDTH;
    write_rest(&terminal, digest, legend);
    write_passages(&terminal, digest);
    write_notes(&terminal, digest);
    terminal_separate(&terminal);
}

/* The last line counts alike at any verbosity. It is cut short only where the lines above it make
 * up for that, and is never wrapped, so that a script can take it. */
void report_write_text(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
    struct arena arena = {0};
    struct terminal terminal = {out, style, style->width ? style->width : USUAL_WIDTH, &arena};
    if (terminal.width < LEAST_WIDTH)
        terminal.width = LEAST_WIDTH;
    struct digest digest = digest_make(result, DIGEST_BRIEF);
    size_t room = SIZE_MAX;
    if (style->verbosity == VERBOSITY_VERBOSE) {
        struct digest whole = digest_make(result, DIGEST_WHOLE);
        write_body(terminal, &whole);
        digest_release(&whole);
    } else if (style->verbosity == VERBOSITY_NORMAL) {
        write_body(terminal, &digest);
        room = (terminal.width > USUAL_WIDTH ? terminal.width : USUAL_WIDTH) - strlen("FAIL: ");
    }
    terminal_paint(&terminal, terminal_ink(result->verdict), phrase_verdict(result));
    buffer_printf(out, ": %s\n", phrase_summary(&arena, &digest, room));
    digest_release(&digest);
    arena_release(&arena);
}
