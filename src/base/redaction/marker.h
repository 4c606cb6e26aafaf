/* What stands in stored text where a secret was.
 *
 * Taking a secret out must not hide it from a rule that bans it. So if a `not_matches` or
 * `not_contains` operand matched only the secret, a marker that names the operand is added. */
#ifndef STOCHGATE_BASE_REDACTION_MARKER_H
#define STOCHGATE_BASE_REDACTION_MARKER_H

#include <stdbool.h>
#include <stddef.h>

#define MARKER_REDACTED "[redacted]"

struct ban_marker {
    char text[sizeof "[redacted:abcdefgh]"];
};

/* Tapes keep it, so it can never change. */
struct ban_marker marker_of_ban(const char *operand);

/* The size of the marker, of either kind, that starts the text; 0 if none does. */
size_t marker_size(const char *text, size_t length);

/* The offset of the first marker, or `length`. */
size_t marker_find(const char *text, size_t length);

/* Whether the text holds the marker of this operand. */
bool marker_names_ban(const char *text, size_t length, const char *operand);

#endif
