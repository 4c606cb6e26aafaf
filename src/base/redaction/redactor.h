/* Takes secrets out of text before it is stored, shown or judged, and leaves markers. */
#ifndef STOCHGATE_BASE_REDACTION_REDACTOR_H
#define STOCHGATE_BASE_REDACTION_REDACTOR_H

#include "base/json/writer.h"
#include "base/text/names.h"

#define MARKER_REDACTED "[redacted]"

/* Taking a secret out must not hide it from a rule that bans it. So if a `not_matches` or
 * `not_contains` operand matched only the secret, a marker that names the operand is added. */
struct ban_marker {
    char text[sizeof "[redacted:abcdefgh]"];
};

/* Tapes keep it, so it can never change. */
struct ban_marker marker_of_ban(const char *operand);

/* The offset of the first marker, or `length`. */
size_t marker_find(const char *text, size_t length);

/* Whether the text holds the marker of this operand. */
bool marker_names_ban(const char *text, size_t length, const char *operand);

struct redactor;

/* `patterns` are known to be valid. They are tried before the built-in ones. */
struct redactor *redactor_open(const struct names *patterns);

/* Tells it of a pattern, or a plain text, that a rule bans: see struct ban_marker. `operand` must
 * outlive the redactor. */
bool redactor_add_ban(struct redactor *redactor, const char *operand, bool is_pattern,
                      struct place place, struct error *error);

/* Appends `text` with MARKER_REDACTED in place of each match. Redacting the result again changes
 * nothing. If a search gives up, all the text that it covered is taken out. */
void redactor_add(struct redactor *redactor, struct buffer *out, struct span text);

const char *redactor_string(struct redactor *redactor, const char *text, struct arena *arena);

/* Redacts JSON that rules will see, so it adds the markers of bans. The whole of a string goes if
 * its key, such as api_key, says that it is a secret. */
struct json_filter redactor_json_filter(struct redactor *redactor);

/* NULL is allowed. */
void redactor_close(struct redactor *redactor);

#endif
