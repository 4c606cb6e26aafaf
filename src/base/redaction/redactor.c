#include "base/redaction/redactor.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/redaction/built_in.h"
#include "base/redaction/stand_ins.h"
#include "base/text/pattern.h"

enum {
    /* Taking a match out can make a new one, as for an anchored pattern, so passes repeat until
     * nothing changes. Real patterns need two. */
    MOST_PASSES = 8,
    LEAST_TELLING = 6, /* bytes of a match that was cut short; fewer give little away */
    LEAST_DIGITS = 7,  /* of a phone number */
};

#define ELLIPSIS "..."

struct detector {
    struct secret_kind kind;
    struct pattern *pattern; /* NULL until it is needed */
};

struct redactor {
    struct detector *detectors, secret_key, number_key;
    size_t detector_count;
    struct stand_ins stand_ins;
    struct dictionary numbered; /* the secrets of REDACT_NUMBERED */
    struct dictionary harmless; /* some short texts that hold no secret */
    enum redaction redaction;
    struct buffer text, spare, lowered;
    struct arena arena;
};

struct redactor *redactor_open(const struct names *patterns)
{
    struct redactor *redactor = memory_zeroed(1, sizeof *redactor);
    redactor->secret_key.kind.pattern = SECRET_KEY_PATTERN;
    redactor->number_key.kind.pattern = NUMBER_KEY_PATTERN;
    for (size_t i = 0; i < patterns->count; i++)
        ARRAY_APPEND(redactor->detectors, redactor->detector_count)->kind = (struct secret_kind){
            .pattern = arena_string(&redactor->arena, patterns->items[i]), .telling = true};
    for (size_t i = 0; built_in_secret(i); i++)
        ARRAY_APPEND(redactor->detectors, redactor->detector_count)->kind = *built_in_secret(i);
    return redactor;
}

static struct pattern *pattern_of(struct detector *detector)
{
    struct error ignored;
    if (!detector->pattern)
        detector->pattern = pattern_open(detector->kind.pattern, (struct place){0}, &ignored);
    if (!detector->pattern)
        memory_exhausted();
    return detector->pattern;
}

static void add_marker(struct redactor *redactor, struct buffer *out, struct span secret,
                       bool personal)
{
    if (redactor->redaction == REDACT_NUMBERED) {
        buffer_printf(out, MARKER_START " %lu]",
                      1UL + dictionary_add(&redactor->numbered, secret.text, secret.length));
    } else if (redactor->redaction == REDACT_STAND_IN ||
               (redactor->redaction == REDACT_COMMAND && personal)) {
        stand_ins_add(&redactor->stand_ins, out, stand_ins_learn(&redactor->stand_ins, secret));
    } else {
        if (redactor->redaction == REDACT_LEARN)
            stand_ins_learn(&redactor->stand_ins, secret);
        buffer_add_string(out, MARKER_REDACTED);
    }
}

/* A message may quote only the start of a text, and half a secret matches no pattern. Finds the
 * first such half in the piece from byte `from` on. */
static struct search find_cut_secret(struct pattern *pattern, struct span piece, size_t from)
{
    for (size_t cut = from; cut < piece.length; cut++) {
        if (piece.text[cut] != '.' || !span_starts(span_after(piece, cut), ELLIPSIS))
            continue;
        size_t start = pattern_unfinished_start(pattern, piece.text, cut, from);
        if (cut - start >= LEAST_TELLING)
            return (struct search){SEARCH_FOUND, start, cut};
        from = cut;
    }
    return (struct search){SEARCH_ABSENT, 0, 0};
}

/* The first secret from byte `from` on. It is not empty. */
static struct search find_secret(struct detector *detector, struct span piece, size_t from)
{
    const struct secret_kind *kind = &detector->kind;
    for (size_t at = from; at < piece.length;) {
        struct search found = pattern_search(pattern_of(detector), piece.text, piece.length, at);
        if (found.outcome == SEARCH_GAVE_UP ||
            (found.outcome == SEARCH_FOUND && found.start < from))
            return (struct search){SEARCH_FOUND, from, piece.length};
        struct span before = {piece.text,
                              found.outcome == SEARCH_FOUND ? found.start : piece.length};
        struct search half =
            find_cut_secret(detector->pattern, before, kind->telling ? at : before.length);
        if (half.outcome == SEARCH_FOUND)
            return half;
        if (found.outcome == SEARCH_ABSENT ||
            (found.end > found.start &&
             (!kind->confirms ||
              kind->confirms(span_between(piece.text + found.start, piece.text + found.end)))))
            return found;
        at = found.end + (found.end <= found.start);
    }
    return (struct search){SEARCH_ABSENT, 0, 0};
}

static void replace_in_piece(struct redactor *redactor, struct detector *detector,
                             struct span piece, struct buffer *out)
{
    size_t copied = 0;
    for (struct search found;
         (found = find_secret(detector, piece, copied)).outcome == SEARCH_FOUND;
         copied = found.end) {
        buffer_add(out, piece.text + copied, found.start - copied);
        add_marker(redactor, out, (struct span){piece.text + found.start, found.end - found.start},
                   detector->kind.personal);
    }
    buffer_add(out, piece.text + copied, piece.length - copied);
}

/* Gives whether the text changed. Markers are passed over, so that no pattern matches in one. */
static bool replace_matches(struct redactor *redactor, struct detector *detector)
{
    struct buffer old = redactor->text, new = redactor->spare;
    buffer_truncate(&new, 0);
    for (struct span rest = span_of_buffer(&old); rest.length;) {
        struct marker marker = marker_take(&rest);
        replace_in_piece(redactor, detector, marker.before, &new);
        if (marker.text.length)
            buffer_add(&new, marker.text.text, marker.text.length);
    }
    redactor->text = new;
    redactor->spare = old;
    return !span_equal(span_of_buffer(&old), span_of_buffer(&new));
}

static bool finds(struct detector *detector, const char *text)
{
    return pattern_search(pattern_of(detector), text, strlen(text), 0).outcome != SEARCH_ABSENT;
}

static bool key_tells_secret(struct redactor *redactor, struct keyed_text value)
{
    if (!value.key)
        return false;
    size_t clear = 0, digits = 0;
    for (struct span rest = value.text; rest.length;) {
        struct span piece = marker_take(&rest).before;
        clear += piece.length;
        for (size_t i = 0; i < piece.length; i++)
            digits += byte_is_digit(piece.text[i]);
    }
    return (clear && finds(&redactor->secret_key, value.key)) ||
           (digits >= LEAST_DIGITS && finds(&redactor->number_key, value.key));
}

/* Keys, labels and a report's phrases recur, and each search tries every pattern. */
static void remember_harmless(struct redactor *redactor, struct span text)
{
    enum { MOST_REMEMBERED = 4096, LONGEST_REMEMBERED = 200 };
    if (redactor->harmless.count < MOST_REMEMBERED && text.length <= LONGEST_REMEMBERED &&
        span_equal(text, span_of_buffer(&redactor->text)))
        dictionary_add(&redactor->harmless, text.text, text.length);
}

/* The text in lower case; NULL if it is not ASCII or was cut short, as then clues prove nothing. */
static const char *lower_for_clues(struct redactor *redactor, struct span text)
{
    buffer_truncate(&redactor->lowered, 0);
    buffer_add(&redactor->lowered, text.text, text.length);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.text[i];
        if (!byte || byte > SCHAR_MAX)
            return NULL;
        redactor->lowered.bytes[i] = (char)tolower(byte);
    }
    const char *lowered = buffer_string(&redactor->lowered);
    return strstr(lowered, ELLIPSIS) ? NULL : lowered;
}

/* One pass of every detector; gives whether the text changed. A pattern is not compiled for a text
 * that has no clue of it. */
static bool replace_secrets(struct redactor *redactor)
{
    const char *lowered = lower_for_clues(redactor, span_of_buffer(&redactor->text));
    bool changed = false;
    for (size_t i = 0; i < redactor->detector_count; i++) {
        struct detector *detector = &redactor->detectors[i];
        if (detector->pattern || changed || !lowered || secret_has_clue(&detector->kind, lowered))
            changed |= replace_matches(redactor, detector);
    }
    return changed;
}

void redactor_add(struct redactor *redactor, struct buffer *out, struct keyed_text value,
                  enum redaction redaction)
{
    redactor->redaction = redaction;
    if (key_tells_secret(redactor, value)) {
        add_marker(redactor, out, value.text, false);
        return;
    }
    buffer_truncate(&redactor->text, 0);
    buffer_add(&redactor->text, value.text.text, value.text.length);
    bool changed =
        dictionary_find(&redactor->harmless, value.text.text, value.text.length) == NO_CODE;
    for (size_t pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = replace_secrets(redactor);
        remember_harmless(redactor, value.text);
    }
    if (changed)
        add_marker(redactor, out, value.text, false);
    else
        buffer_add(out, buffer_string(&redactor->text), redactor->text.length);
}

const char *redactor_hide(struct redactor *redactor, const char *text, enum redaction redaction,
                          struct arena *arena)
{
    if (!text)
        return NULL;
    struct buffer clean = {0};
    redactor_add(redactor, &clean, (struct keyed_text){span_of(text), NULL}, redaction);
    if (strcmp(buffer_string(&clean), text) != 0)
        return arena_take_buffer(arena, &clean);
    buffer_release(&clean);
    return text;
}

const char *redactor_string(struct redactor *redactor, const char *text, struct arena *arena)
{
    return arena_string(arena, redactor_hide(redactor, text, REDACT_PLAIN, arena));
}

bool redactor_error(struct redactor *redactor, struct error *error)
{
    struct arena arena = {0};
    error_format(error, (struct place){0}, "%s", redactor_string(redactor, error->message, &arena));
    arena_release(&arena);
    return false;
}

void redactor_learn(struct redactor *redactor, struct keyed_text value)
{
    struct buffer unused = {0};
    redactor_add(redactor, &unused, value, REDACT_LEARN);
    buffer_release(&unused);
}

void redactor_restore(const struct redactor *redactor, struct buffer *out, struct span text)
{
    stand_ins_restore(&redactor->stand_ins, out, text);
}

static void add_json_text(void *context, struct buffer *out, struct span text, const char *key)
{
    redactor_add(context, out, (struct keyed_text){text, key}, REDACT_STAND_IN);
}

struct json_filter redactor_json_filter(struct redactor *redactor)
{
    return (struct json_filter){add_json_text, redactor};
}

void redactor_close(struct redactor *redactor)
{
    if (!redactor)
        return;
    for (size_t i = 0; i < redactor->detector_count; i++)
        pattern_close(redactor->detectors[i].pattern);
    pattern_close(redactor->secret_key.pattern);
    pattern_close(redactor->number_key.pattern);
    free(redactor->detectors);
    stand_ins_release(&redactor->stand_ins);
    dictionary_release(&redactor->numbered);
    dictionary_release(&redactor->harmless);
    buffer_release(&redactor->text);
    buffer_release(&redactor->spare);
    buffer_release(&redactor->lowered);
    arena_release(&redactor->arena);
    free(redactor);
}
