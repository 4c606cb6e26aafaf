/* Takes secrets out of text before it is stored, shown or judged. */
#ifndef STOCHGATE_BASE_REDACTION_REDACTOR_H
#define STOCHGATE_BASE_REDACTION_REDACTOR_H

#include "base/memory/arena.h"
#include "base/memory/buffer.h"
#include "base/redaction/marker.h"
#include "base/text/span.h"
#include "policy/policy.h"

struct redactor;

/* With the built-in patterns and the policy's, which must outlive it. NULL on an error. */
struct redactor *redactor_open(const struct policy *policy, struct error *error);

/* Appends `text` with MARK_REDACTED for each match. Text that has been through here comes through
 * again unchanged. Where a search gives up, all the text goes. */
void redactor_add(struct redactor *redactor, struct buffer *out, struct span text);

const char *redactor_string(struct redactor *redactor, const char *text, struct arena *arena);

/* The same for a value that rules will see, with the marks of policy/mark.h. All of it goes if it
 * is `wholly` secret. */
void redactor_add_value(struct redactor *redactor, struct buffer *out, struct span text,
                        bool wholly);

/* Whether a JSON key, such as api_key, says that its text is a secret. */
bool redactor_hides_key(struct redactor *redactor, struct span key);

/* NULL is allowed. */
void redactor_close(struct redactor *redactor);

#endif
