/* The file of --cases: one JSON value a line. */
#ifndef STOCHGATE_RUN_SCHEDULE_CASES_H
#define STOCHGATE_RUN_SCHEDULE_CASES_H

#include "base/redaction/redactor.h"
#include "base/system/dependency.h"
#include "table/request.h"

struct run_case {
    const char *id;    /* distinct, and free of secrets */
    bool id_is_number; /* as it was written */
    struct span input; /* the line, with its line end */
    struct digest_text sha256;
    size_t line;
    const char *columns; /* the members that the policy names, redacted, as compact JSON */
};

/* A zeroed list is empty. */
struct cases {
    struct run_case *items;
    size_t count;
    struct arena arena;
};

struct cases_source {
    const char *path;
    const struct request *request; /* says which members to keep as columns */
    struct redactor *redactor;
};

/* Release the list whatever the outcome. */
bool cases_load(struct cases *cases, const struct cases_source *source, struct error *error);
void cases_release(struct cases *cases);

#endif
