/* JSON from json_parse() back to one line of text. json_dumps() would write 0.1 with 17 digits, and
 * knows nothing of the numbers that json_parse() reads beyond the standard. */
#ifndef STOCHGATE_RUN_RECORDS_DUMP_H
#define STOCHGATE_RUN_RECORDS_DUMP_H

#include "base/redaction/redactor.h"
#include "read/json/json.h"

/* Keys and strings go through the redactor, unless it is NULL. */
void dump_value(struct buffer *out, const json_t *value, struct redactor *redactor);

#endif
