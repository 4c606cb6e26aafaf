/* A response as a tape or a file of rows keeps it: with stand-ins for its secrets, and with what
 * the policy's rules made of the real values. */
#ifndef STOCHGATE_RUN_RECORDS_STORED_H
#define STOCHGATE_RUN_RECORDS_STORED_H

#include "gate/rules/rule_set.h"
#include "run/records/response.h"

struct storer {
    struct redactor *redactor;
    struct request request;
    struct rule_set rules;
};

/* Call storer_close() whatever the outcome, and do not move the storer until then. */
bool storer_open(struct storer *storer, const struct policy *policy, struct redactor *redactor,
                 struct error *error);

/* A replayed response whose secrets are gone already keeps the outcomes that it has. */
struct response response_to_store(struct storer *storer, const struct run *run,
                                  const struct response *response, struct arena *arena);

/* Records with stand-ins, and with no outcomes but those that they had. */
const char *records_hide(const char *records, struct redactor *redactor, struct arena *arena);

/* A zeroed one is allowed. */
void storer_close(struct storer *storer);

#endif
