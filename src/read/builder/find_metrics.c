#include "read/builder/find_metrics.h"

#include <ctype.h>

#include "base/memory/buffer.h"
#include "base/text/span.h"

/* Matched without case, spaces or punctuation. Words that may also name a measurement, such as
 * time, n, count, steps and iterations, are left out: a metric skipped is the worse mistake. */
static const char *const whole_names[] = {
    "run",        "trial",      "rep",          "repeat",     "repetition", "replicate",
    "iteration",  "iter",       "epoch",        "fold",       "fork",       "shard",
    "row",        "rownum",     "case",         "i",          "no",         "ts",
    "date",       "datetime",   "unixtime",     "createdat",  "updatedat",  "startedat",
    "finishedat", "status",     "statuscode",   "httpstatus", "httpcode",   "httpstatuscode",
    "exitcode",   "exitstatus", "responsecode", "returncode", "runid",      "runno",
    "runnumber",  "rownumber",  "trialnumber",  "pid",        "unnamed0",   "index",
    "runindex",   "rowindex",   "sampleindex",  "caseindex",  "testindex",  "timestampms",
    "commit"};

/* As in user_id and randomSeed. Not `index`, which also ends jaccard_index. */
static const char *const last_words[] = {"id",        "uuid",    "idx", "seed",
                                         "timestamp", "version", "sha", "hash"};

static struct span last_word(const char *name)
{
    const char *end = name + strlen(name), *start = end;
    while (start > name && isalnum((unsigned char)start[-1])) {
        start--;
        if (start > name && isupper((unsigned char)*start) && islower((unsigned char)start[-1]))
            break;
    }
    return span_between(start, end);
}

bool name_is_identifier(const char *name)
{
    const char *dot = strrchr(name, '.');
    struct buffer letters = {0};
    for (const char *at = dot && dot[1] ? dot + 1 : name; *at; at++)
        if ((unsigned char)*at > 0x7f || isalnum((unsigned char)*at))
            buffer_add(&letters, at, 1);
    struct span bare = span_of(buffer_string(&letters));
    bool found = strcmp(name, "#") == 0 || span_among(bare, whole_names, COUNT_OF(whole_names)) ||
                 span_among(bare, last_words, COUNT_OF(last_words)) ||
                 span_among(last_word(name), last_words, COUNT_OF(last_words));
    buffer_release(&letters);
    return found;
}
