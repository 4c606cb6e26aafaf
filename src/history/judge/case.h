/* A candidate and the past runs that it is to be judged against. */
#ifndef STOCHGATE_HISTORY_JUDGE_CASE_H
#define STOCHGATE_HISTORY_JUDGE_CASE_H

#include "base/redaction/redactor.h"
#include "history/sources/reduce.h"

struct history_case {
    struct history *past;      /* the policy's window, and one run more if there is one */
    struct history *candidate; /* has its runs, and gets their values */
    struct row_runs runs;      /* of the candidate's table */
    const struct names *where;
    struct redactor *redactor;
};

#endif
