/* What stands in stored text where a secret was.
 *
 * Taking a secret out must not hide it from a rule that bans it. So the text also gets a mark that
 * names each `not_matches` or `not_contains` operand that found something only in the secret. */
#ifndef STOCHGATE_BASE_REDACTION_MARKER_H
#define STOCHGATE_BASE_REDACTION_MARKER_H

#include <stdbool.h>
#include <stddef.h>

#define MARK_REDACTED "[redacted]"

struct ban_mark {
    char text[sizeof "[redacted:abcdefgh]"];
};

/* Tapes keep it, so it can never change. */
struct ban_mark mark_of_ban(const char *operand);

/* The size of the mark, of either kind, that starts the text; 0 if none does. */
size_t mark_size(const char *text, size_t length);

/* The offset of the first mark, or `length`. */
size_t mark_find(const char *text, size_t length);

bool mark_tells_of_ban(const char *text, size_t length, const char *operand);

#endif
