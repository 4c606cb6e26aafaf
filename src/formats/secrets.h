/* A stored file has stand-ins for the secrets in its labels. Each secret that is known, from the
 * other side or from the policy, is put back, so that the labels match as the real ones would. */
#ifndef STOCHGATE_FORMATS_SECRETS_H
#define STOCHGATE_FORMATS_SECRETS_H

#include "base/redaction/redactor.h"
#include "formats/common/format.h"

/* The last two are as in struct input_options. */
void sides_restore_secrets(const struct sides *sides, struct redactor *redactor,
                           const struct names *renamed_cases);

#endif
