/* GitHub Actions workflow commands, which annotate the policy line or the offending row. */
#include "report/common/phrases.h"
#include "report/formats.h"

/* GitHub drops a step's annotations after the tenth of each level, without a word. */
enum { MOST_ANNOTATIONS = 10 };

struct annotation {
    const char *level;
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
    const char *file = phrase_visible(arena, annotation.place.file);
    buffer_printf(out, "::%s ", annotation.level);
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

static struct place locate(const struct check *check)
{
    if (check->kind->counts_rows && check->cases.example_count &&
        check->cases.examples[0].place.line)
        return check->cases.examples[0].place;
    return check->threshold.source;
}

static struct annotation annotate(struct arena *arena, const struct result *result,
                                  const struct check *check)
{
    const char *text = phrase_finding(arena, check);
    text = phrase_join(arena, text, "\n", phrase_numbers(arena, result, check));
    text = phrase_join(arena, text, "\n", phrase_grounds(arena, check));
    for (size_t i = 0; i < check->cases.example_count; i++)
        text = phrase_join(arena, text, "\n", phrase_example(arena, &check->cases.examples[i]));
    const char *title = arena_printf(arena, "stochgate %s: %s", status_name(check->status),
                                     phrase_label(arena, check));
    return (struct annotation){.place = locate(check), .title = title, .text = text};
}

/* NULL for a check that needs no annotation. */
static const char *level_of(const struct check *check)
{
    if (check->status >= STATUS_WARN)
        return check->status == STATUS_FAIL ? "error" : "warning";
    return check_is_finding(check) && check->status != STATUS_IMPROVED ? "notice" : NULL;
}

static bool has_level(const struct check *check, const char *level)
{
    return level_of(check) && strcmp(level_of(check), level) == 0;
}

static void write_level(struct buffer *out, struct arena *arena, const struct result *result,
                        const char *level)
{
    size_t total = 0, written = 0;
    for (size_t i = 0; i < result->check_count; i++)
        total += has_level(&result->checks[i], level);
    size_t room = total > MOST_ANNOTATIONS ? MOST_ANNOTATIONS - 1 : total;
    for (size_t i = 0; written < room; i++) {
        if (!has_level(&result->checks[i], level))
            continue;
        struct annotation annotation = annotate(arena, result, &result->checks[i]);
        annotation.level = level;
        write_annotation(out, arena, annotation);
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
    static const char *const levels[] = {"error", "warning", "notice"};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        write_level(out, &arena, result, levels[i]);
    struct names notes = phrase_notes(&arena, result);
    for (size_t i = 0; i < notes.count; i++)
        buffer_printf(out, "note: %s\n", notes.items[i]);
    if (*phrase_replay(&arena, result))
        buffer_printf(out, "replay the worst run: %s\n", phrase_replay(&arena, result));
    buffer_printf(out, "%s: %s\n", phrase_verdict(result), phrase_tally(&arena, result));
    names_release(&notes);
    arena_release(&arena);
}
