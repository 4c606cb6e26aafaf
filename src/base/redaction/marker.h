/* What is written in place of a secret.
 *
 *     [redacted]           in a report, a message or a command
 *     [redacted 2]         in a report's label, numbered so that two labels stay two
 *     [redacted-3fa9c]     a stand-in: in a stored value, which a later gate must match
 *     [redacted:mlpedjcg]  after a value, in older tapes: a rule's ban found something in it
 *
 * A stand-in's tag is the start of the secret's SHA-256. It has only 20 bits, so that a thousand
 * social security numbers, or ten thousand phone numbers, share each. It has no salt, or two files
 * would give twice the bits. With a key in the environment the tag has 24 digits of the SHA-256 of
 * the key, a zero byte and the secret, and says nothing to anyone who lacks the key. Its first four
 * digits are those for an empty secret, and tell one key from another. Stored files keep tags, so
 * how they are made can never change. */
#ifndef STOCHGATE_BASE_REDACTION_MARKER_H
#define STOCHGATE_BASE_REDACTION_MARKER_H

#include "base/system/dependency.h"
#include "base/text/span.h"

#define MARKER_REDACTED "[redacted]"
#define MARKER_START "[redacted"
#define MARKER_KEY_SETTING "STOCHGATE_REDACTION_KEY"

/* From best to worst. */
enum hiding {
    HIDES_NOTHING,
    HIDES_COMPARABLY, /* it has only stand-ins, so equal texts were equal */
    HIDES_WHOLLY,     /* it has a marker with no tag, or with the tag of another key */
};

struct marker {
    struct span before; /* the text up to it; all that was left, if there is no marker */
    struct span text;   /* empty if there is none */
    struct span tag;    /* empty unless it is a stand-in that was made with the present key */
};

/* Takes the first marker, and what comes before it, off `rest`. */
struct marker marker_take(struct span *rest);

enum hiding marker_hiding(struct span text);

/* A tag is the start of this, and has at least marker_tag_length() digits. */
struct digest_text marker_digest(struct span secret);
size_t marker_tag_length(void);

/* Whether `stored` is `real` with stand-ins for some of its parts. */
bool marker_stands_for(struct span stored, struct span real);

/* Whether what the markers hide could decide if the text fits the glob. */
bool marker_obscures_glob(struct span text, const char *glob);

/* Whether the text has the mark of this operand of `not_matches` or `not_contains`. */
bool marker_names_ban(struct span text, const char *operand);

#endif
