/* Takes secrets out of text on its way out, and leaves markers. Nothing is redacted before it is
 * judged. For one thread at a time. */
#ifndef STOCHGATE_BASE_REDACTION_REDACTOR_H
#define STOCHGATE_BASE_REDACTION_REDACTOR_H

#include "base/json/writer.h"
#include "base/redaction/marker.h"
#include "base/text/names.h"

/* What takes a secret's place: see marker.h. */
enum redaction {
    REDACT_PLAIN,
    REDACT_NUMBERED,
    REDACT_STAND_IN,
    REDACT_COMMAND, /* a stand-in for personal data, and REDACT_PLAIN for all else */
    REDACT_LEARN,   /* as REDACT_PLAIN, but the secret is remembered */
};

struct redactor;

/* `patterns` are known to be valid. They are tried before the built-in ones. It costs little until
 * it is used. */
struct redactor *redactor_open(const struct names *patterns);

/* A text, and the key or column that it is the value of, or NULL. All of the text is a secret if
 * its key, such as api_key, says so. */
struct keyed_text {
    struct span text;
    const char *key;
};

/* Appends the text with a marker in place of each secret. Redacting the result again changes
 * nothing. If a search gives up, all the text that it covered is taken out. */
void redactor_add(struct redactor *redactor, struct buffer *out, struct keyed_text value,
                  enum redaction redaction);

/* The same for a string, which may be NULL. It gives `text` itself if that holds no secret. */
const char *redactor_hide(struct redactor *redactor, const char *text, enum redaction redaction,
                          struct arena *arena);

/* A copy, with REDACT_PLAIN. */
const char *redactor_string(struct redactor *redactor, const char *text, struct arena *arena);

/* Redacts the message, and gives false. */
bool redactor_error(struct redactor *redactor, struct error *error);

/* Remembers the secrets in a text. Those that are learnt before any stand-in is written get
 * stand-ins that redactor_restore() cannot confuse. */
void redactor_learn(struct redactor *redactor, struct keyed_text value);

/* Appends `text` with the secrets that have been learnt in place of their stand-ins. */
void redactor_restore(const struct redactor *redactor, struct buffer *out, struct span text);

/* Puts stand-ins in each key and string of a JSON value. */
struct json_filter redactor_json_filter(struct redactor *redactor);

/* NULL is allowed. */
void redactor_close(struct redactor *redactor);

#endif
