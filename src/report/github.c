/* GitHub Actions workflow commands, which annotate the policy line or the offending row. */
#include "report/common/writers.h"

/* GitHub drops a step's annotations after the tenth of each level, without a word. */
enum { MOST_ANNOTATIONS = 10 };

enum level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTICE, LEVEL_NONE };

struct annotation {
    enum level level;
    struct place place;
    const char *title, *text;
};

static void add_escaped(struct buffer *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            buffer_printf(out, "%%%02X", (unsigned)*text);
        else
            buffer_add(out, text, 1);
    }
}

static void write_annotation(struct buffer *out, struct arena *arena, struct annotation annotation)
{
    static const char in_text[] = "%\n", in_property[] = "%:,";
    static const char *const levels[] = {"error", "warning", "notice"};
    const char *file = phrase_visible(arena, annotation.place.file);
    buffer_printf(out, "::%s ", levels[annotation.level]);
    if (*file && annotation.place.line) {
        buffer_add_string(out, "file=");
        add_escaped(out, strncmp(file, "./", 2) == 0 ? file + 2 : file, in_property);
        buffer_printf(out, ",line=%zu,", annotation.place.line);
    }
    buffer_add_string(out, "title=");
    add_escaped(out, annotation.title, in_property);
    buffer_add_string(out, "::");
    add_escaped(out, annotation.text, in_text);
    buffer_add_string(out, "\n");
}

static struct annotation annotate(struct arena *arena, const struct digest *digest,
                                  const struct entry *entry, enum level level)
{
    const struct check *check = entry->check;
    const char *title = arena_printf(arena, "stochgate %s: %s", status_name(check->status),
                                     phrase_entry(arena, entry));
    const struct example *first = check->cases.example_count ? check->cases.examples : NULL;
    bool on_row = check->kind->counts_rows && first && first->place.line;
    return (struct annotation){level, on_row ? first->place : check->threshold.source, title,
                               phrase_details(arena, digest, entry, "\n")};
}

static enum level level_of(const struct check *check)
{
    if (check->status >= STATUS_WARN)
        return check->status == STATUS_FAIL ? LEVEL_ERROR : LEVEL_WARNING;
    return check_is_finding(check) && check->status != STATUS_IMPROVED ? LEVEL_NOTICE : LEVEL_NONE;
}

static void write_level(struct buffer *out, struct arena *arena, const struct digest *digest,
                        enum level level)
{
    size_t total = 0, written = 0;
    for (size_t i = 0; i < digest->count; i++)
        total += level_of(digest->entries[i].check) == level;
    size_t room = total > MOST_ANNOTATIONS ? MOST_ANNOTATIONS - 1 : total;
    for (size_t i = 0; written < room; i++) {
        if (level_of(digest->entries[i].check) != level)
            continue;
        write_annotation(out, arena, annotate(arena, digest, &digest->entries[i], level));
        written++;
    }
    if (written == total)
        return;
    const char *text = arena_printf(
        arena, "%zu more checks like these are not annotated; --report html=FILE lists them all.",
        total - written);
    write_annotation(out, arena, (struct annotation){level, {0}, "stochgate", text});
}

void report_write_github(struct buffer *out, const struct result *result,
                         const struct report_style *style)
{
    (void)style;
    struct arena arena = {0};
    struct digest digest = digest_make(result, DIGEST_BRIEF);
    for (enum level level = LEVEL_ERROR; level < LEVEL_NONE; level++)
        write_level(out, &arena, &digest, level);
    struct names notes = phrase_notes(&arena, &digest);
    for (size_t i = 0; i < notes.count; i++)
        buffer_printf(out, "note: %s\n", notes.items[i]);
    if (*phrase_replay(&arena, result))
        buffer_printf(out, "replay the worst run: %s\n", phrase_replay(&arena, result));
    buffer_printf(out, "%s: %s\n", phrase_verdict(result),
                  phrase_summary(&arena, &digest, SIZE_MAX));
    digest_release(&digest);
    names_release(&notes);
    arena_release(&arena);
}
