#include "base/redaction/redactor.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/pattern.h"

/* Taking a match out can make another, as for an anchored pattern. Real ones settle in two. */
enum { MOST_PASSES = 8 };

#define SECRET_NAME                                                                                \
    "(?i:(?:api|access|private|secret)[_-]?key|secret|passw(?:or)?d|"                              \
    "(?:access|api|auth|bearer|refresh|session)[_-]?token|(?-i:_TOKEN))"

/* Each starts at a literal or at the start of a word, so that a search is linear. */
static const char *const BUILT_IN[] = {
    "(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
    ("(?<![A-Za-z0-9])(?:sk-|[sr]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|xox[abeprs]-)"
     "[A-Za-z0-9_-]{16,}"),
    "(?<![A-Za-z0-9])(?:A[KS]IA[A-Z0-9]{16,}|AIza[A-Za-z0-9_-]{30,}|(?:hf|npm)_[A-Za-z0-9]{30,})",
    "(?<![A-Za-z0-9_-])eyJ[A-Za-z0-9_-]{8,}+\\.[A-Za-z0-9_-]{8,}+\\.[A-Za-z0-9_-]*",
    "(?i)\\bauthorization[\"']?: *[\"']?(?:basic|bearer|token) +\\K[A-Za-z0-9._~+/=-]+",
    "(?i)\\bbearer +\\K[A-Za-z0-9._~+/=-]{16,}",
    "://[^\\s/:@]*+:\\K[^\\s/@$][^\\s/@]*+(?=@)",
    (SECRET_NAME "[\"']? ?[=:] ?[\"']?\\K[^\\s\"'$&,;\\\\]{6,}"),
    ("--" SECRET_NAME " [\"']?\\K[^\\s\"'$&,;\\\\]{6,}"),
    "(?<![\\w.%+-])[\\w.%+-]++@(?:[\\w-]++\\.)+[A-Za-z]{2,}",
};

static const char SECRET_KEY[] = "(?:" SECRET_NAME "|(?i:authorization))$";

/* Text that a rule bans. */
struct ban {
    const char *operand;
    struct pattern *pattern;
};

struct redactor {
    struct ban *bans;
    size_t ban_count;
    struct pattern **patterns, *secret_key;
    size_t count;
    struct buffer text, spare;
};

static bool add_pattern(struct redactor *redactor, const char *text, struct place place,
                        struct error *error)
{
    struct pattern *pattern = pattern_open(text, place, error);
    if (pattern)
        redactor->patterns[redactor->count++] = pattern;
    return pattern != NULL;
}

/* \E ends a quotation, so one in the text is written outside it. */
static void add_as_pattern(struct buffer *pattern, const char *text)
{
    buffer_add_string(pattern, "\\Q");
    for (; *text; text++) {
        if (*text == '\\')
            buffer_add_string(pattern, "\\E\\\\\\Q");
        else
            buffer_add(pattern, text, 1);
    }
}

static bool add_bans(struct redactor *redactor, const struct rule *rule, enum predicate predicate,
                     struct error *error)
{
    bool sound = true;
    for (size_t i = 0; sound && i < rule->operands[predicate].count; i++) {
        const struct operand *operand = &rule->operands[predicate].items[i];
        if (operand->kind != OPERAND_LITERAL)
            continue;
        struct buffer text = {0};
        (predicate == PREDICATE_NOT_MATCHES ? buffer_add_string : add_as_pattern)(&text,
                                                                                  operand->text);
        struct pattern *pattern = pattern_open(buffer_string(&text), operand->place, error);
        *ARRAY_APPEND(redactor->bans, redactor->ban_count) = (struct ban){operand->text, pattern};
        sound = pattern != NULL;
        buffer_release(&text);
    }
    return sound;
}

struct redactor *redactor_open(const struct policy *policy, struct error *error)
{
    const struct operands *patterns = &policy->redact;
    struct redactor *redactor = memory_zeroed(1, sizeof *redactor);
    redactor->patterns =
        memory_array(patterns->count + COUNT_OF(BUILT_IN), sizeof(struct pattern *));
    redactor->secret_key = pattern_open(SECRET_KEY, (struct place){0}, error);
    bool sound = redactor->secret_key != NULL;
    for (size_t i = 0; sound && i < patterns->count; i++)
        sound = add_pattern(redactor, patterns->items[i].text, patterns->items[i].place, error);
    for (size_t i = 0; sound && i < COUNT_OF(BUILT_IN); i++)
        sound = add_pattern(redactor, BUILT_IN[i], (struct place){0}, error);
    for (size_t i = 0; sound && i < policy->rule_count; i++)
        sound = add_bans(redactor, &policy->rules[i], PREDICATE_NOT_MATCHES, error) &&
                add_bans(redactor, &policy->rules[i], PREDICATE_NOT_CONTAINS, error);
    if (sound)
        return redactor;
    redactor_close(redactor);
    return NULL;
}

static void replace_in_piece(struct pattern *pattern, struct span piece, struct buffer *out)
{
    size_t copied = 0;
    for (size_t from = 0; from < piece.length;) {
        struct search found = pattern_search(pattern, piece.text, piece.length, from);
        if (found.outcome == SEARCH_ABSENT)
            break;
        if (found.outcome == SEARCH_GAVE_UP || found.start < copied)
            found = (struct search){SEARCH_FOUND, copied, piece.length};
        from = found.end + (found.end <= found.start);
        if (found.end <= found.start)
            continue;
        buffer_add(out, piece.text + copied, found.start - copied);
        buffer_add_string(out, MARK_REDACTED);
        copied = found.end;
    }
    buffer_add(out, piece.text + copied, piece.length - copied);
}

/* Marks are passed over, so that no pattern finds anything in one. Gives whether it changed. */
static bool replace(struct redactor *redactor, struct pattern *pattern)
{
    struct buffer old = redactor->text, new = redactor->spare;
    buffer_truncate(&new, 0);
    for (struct span rest = {buffer_string(&old), old.length}; rest.length;) {
        size_t size = mark_find(rest.text, rest.length);
        size_t mark = mark_size(rest.text + size, rest.length - size);
        replace_in_piece(pattern, (struct span){rest.text, size}, &new);
        buffer_add(&new, rest.text + size, mark);
        rest = span_after(rest, size + mark);
    }
    redactor->text = new;
    redactor->spare = old;
    return old.length != new.length ||
           memcmp(buffer_string(&old), buffer_string(&new), old.length) != 0;
}

void redactor_add(struct redactor *redactor, struct buffer *out, struct span text)
{
    buffer_truncate(&redactor->text, 0);
    buffer_add(&redactor->text, text.text, text.length);
    bool changed = true;
    for (size_t pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        for (size_t i = 0; i < redactor->count; i++)
            changed |= replace(redactor, redactor->patterns[i]);
    }
    if (changed)
        buffer_add_string(out, MARK_REDACTED);
    else
        buffer_add(out, buffer_string(&redactor->text), redactor->text.length);
}

static bool is_only_marks(struct span text)
{
    for (size_t size; (size = mark_size(text.text, text.length));)
        text = span_after(text, size);
    return !text.length;
}

static bool finds(struct pattern *pattern, struct span text)
{
    return pattern_search(pattern, text.text, text.length, 0).outcome != SEARCH_ABSENT;
}

void redactor_add_value(struct redactor *redactor, struct buffer *out, struct span text,
                        bool wholly)
{
    struct buffer clean = {0};
    if (wholly && !is_only_marks(text))
        buffer_add_string(&clean, MARK_REDACTED);
    else
        redactor_add(redactor, &clean, text);
    struct span left = {buffer_string(&clean), clean.length};
    buffer_add(out, left.text, left.length);
    bool changed = left.length != text.length || memcmp(left.text, text.text, text.length) != 0;
    for (size_t i = 0; changed && i < redactor->ban_count; i++) {
        const struct ban *ban = &redactor->bans[i];
        if (finds(ban->pattern, text) && !finds(ban->pattern, left))
            buffer_add_string(out, mark_of_ban(ban->operand).text);
    }
    buffer_release(&clean);
}

const char *redactor_string(struct redactor *redactor, const char *text, struct arena *arena)
{
    struct buffer clean = {0};
    redactor_add(redactor, &clean, span_of(text));
    const char *kept = arena_string(arena, buffer_string(&clean));
    buffer_release(&clean);
    return kept;
}

bool redactor_hides_key(struct redactor *redactor, struct span key)
{
    return finds(redactor->secret_key, key);
}

void redactor_close(struct redactor *redactor)
{
    if (!redactor)
        return;
    for (size_t i = 0; i < redactor->count; i++)
        pattern_close(redactor->patterns[i]);
    for (size_t i = 0; i < redactor->ban_count; i++)
        pattern_close(redactor->bans[i].pattern);
    free(redactor->bans);
    pattern_close(redactor->secret_key);
    free(redactor->patterns);
    buffer_release(&redactor->text);
    buffer_release(&redactor->spare);
    free(redactor);
}
