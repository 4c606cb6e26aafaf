#include "base/redaction/redactor.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/memory/memory.h"
#include "base/text/escape.h"
#include "base/text/pattern.h"

/* Taking a match out can make a new one, as for an anchored pattern, so passes repeat until nothing
 * changes. Real patterns need two. */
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
    size_t pattern_count;
    struct buffer text, spare;
};

enum { BAN_SIZE = sizeof(struct ban_marker) - 1, PREFIX_SIZE = sizeof "[redacted:" - 1 };

/* A CRC-32 in the letters a to p, since rules often ban digits. */
struct ban_marker marker_of_ban(const char *operand)
{
    struct ban_marker marker = {"[redacted:aaaaaaaa]"};
    unsigned long bits = crc32_z(0, (const Bytef *)operand, strlen(operand));
    for (size_t i = BAN_SIZE - 1; i-- > PREFIX_SIZE; bits >>= 4)
        marker.text[i] = (char)('a' + (bits & 0xf));
    return marker;
}

/* The size of the marker, of either kind, that starts the text; 0 if none does. */
static size_t marker_size(const char *text, size_t length)
{
    if (length < PREFIX_SIZE || memcmp(text, MARKER_REDACTED, PREFIX_SIZE - 1) != 0)
        return 0;
    if (text[PREFIX_SIZE - 1] == ']')
        return PREFIX_SIZE;
    if (length < BAN_SIZE || text[PREFIX_SIZE - 1] != ':' || text[BAN_SIZE - 1] != ']')
        return 0;
    for (size_t i = PREFIX_SIZE; i < BAN_SIZE - 1; i++)
        if (text[i] < 'a' || text[i] > 'p')
            return 0;
    return BAN_SIZE;
}

size_t marker_find(const char *text, size_t length)
{
    const char *bracket;
    for (size_t at = 0; at < length && (bracket = memchr(text + at, '[', length - at)); at++) {
        at = (size_t)(bracket - text);
        if (marker_size(bracket, length - at))
            return at;
    }
    return length;
}

bool marker_names_ban(const char *text, size_t length, const char *operand)
{
    for (size_t at = 0; at < length && (at += marker_find(text + at, length - at)) < length; at++)
        if (marker_size(text + at, length - at) == BAN_SIZE &&
            memcmp(text + at, marker_of_ban(operand).text, BAN_SIZE) == 0)
            return true;
    return false;
}

static struct pattern *open_valid(const char *text)
{
    struct error ignored;
    struct pattern *pattern = pattern_open(text, (struct place){0}, &ignored);
    if (!pattern)
        memory_exhausted();
    return pattern;
}

struct redactor *redactor_open(const struct names *patterns)
{
    struct redactor *redactor = memory_zeroed(1, sizeof *redactor);
    redactor->secret_key = open_valid(SECRET_KEY);
    for (size_t i = 0; i < patterns->count; i++)
        *ARRAY_APPEND(redactor->patterns, redactor->pattern_count) = open_valid(patterns->items[i]);
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++)
        *ARRAY_APPEND(redactor->patterns, redactor->pattern_count) = open_valid(BUILT_IN[i]);
    return redactor;
}

bool redactor_add_ban(struct redactor *redactor, const char *operand, bool is_pattern,
                      struct place place, struct error *error)
{
    /* PCRE2 reads from \Q to \E as plain text, so a backslash is written outside the two. */
    static const struct escape_style plain_text = {.ascii = {['\\'] = "\\E\\\\\\Q"}};
    struct buffer quoted = {0};
    buffer_add_string(&quoted, "\\Q");
    escape_add(&quoted, span_of(operand), &plain_text);
    struct pattern *pattern = pattern_open(is_pattern ? operand : quoted.bytes, place, error);
    *ARRAY_APPEND(redactor->bans, redactor->ban_count) = (struct ban){operand, pattern};
    buffer_release(&quoted);
    return pattern != NULL;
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
        buffer_add_string(out, MARKER_REDACTED);
        copied = found.end;
    }
    buffer_add(out, piece.text + copied, piece.length - copied);
}

/* Gives whether the text changed. Markers are passed over, so that no pattern matches in one. */
static bool replace_matches(struct redactor *redactor, struct pattern *pattern)
{
    struct buffer old = redactor->text, new = redactor->spare;
    buffer_truncate(&new, 0);
    for (struct span rest = span_of_buffer(&old); rest.length;) {
        size_t size = marker_find(rest.text, rest.length);
        size_t marker = marker_size(rest.text + size, rest.length - size);
        replace_in_piece(pattern, (struct span){rest.text, size}, &new);
        buffer_add(&new, rest.text + size, marker);
        rest = span_after(rest, size + marker);
    }
    redactor->text = new;
    redactor->spare = old;
    return !span_equal(span_of_buffer(&old), span_of_buffer(&new));
}

void redactor_add(struct redactor *redactor, struct buffer *out, struct span text)
{
    buffer_truncate(&redactor->text, 0);
    buffer_add(&redactor->text, text.text, text.length);
    bool changed = true;
    for (size_t pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        for (size_t i = 0; i < redactor->pattern_count; i++)
            changed |= replace_matches(redactor, redactor->patterns[i]);
    }
    if (changed)
        buffer_add_string(out, MARKER_REDACTED);
    else
        buffer_add(out, buffer_string(&redactor->text), redactor->text.length);
}

static bool is_only_markers(struct span text)
{
    for (size_t size; (size = marker_size(text.text, text.length));)
        text = span_after(text, size);
    return !text.length;
}

static bool finds(struct pattern *pattern, struct span text)
{
    return pattern_search(pattern, text.text, text.length, 0).outcome != SEARCH_ABSENT;
}

static void add_json_text(void *context, struct buffer *out, struct span text, const char *key)
{
    struct redactor *redactor = context;
    struct buffer clean = {0};
    if (key && finds(redactor->secret_key, span_of(key)) && !is_only_markers(text))
        buffer_add_string(&clean, MARKER_REDACTED);
    else
        redactor_add(redactor, &clean, text);
    struct span left = span_of_buffer(&clean);
    buffer_add(out, left.text, left.length);
    bool changed = !span_equal(left, text);
    for (size_t i = 0; changed && i < redactor->ban_count; i++) {
        const struct ban *ban = &redactor->bans[i];
        if (finds(ban->pattern, text) && !finds(ban->pattern, left))
            buffer_add_string(out, marker_of_ban(ban->operand).text);
    }
    buffer_release(&clean);
}

const char *redactor_string(struct redactor *redactor, const char *text, struct arena *arena)
{
    struct buffer clean = {0};
    redactor_add(redactor, &clean, span_of(text));
    return arena_take_buffer(arena, &clean);
}

struct json_filter redactor_json_filter(struct redactor *redactor)
{
    return (struct json_filter){add_json_text, redactor};
}

void redactor_close(struct redactor *redactor)
{
    if (!redactor)
        return;
    for (size_t i = 0; i < redactor->pattern_count; i++)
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
