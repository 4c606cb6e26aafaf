/* Tables and a policy to checks and a verdict. */
#ifndef STOCHGATE_GATE_GATE_H
#define STOCHGATE_GATE_GATE_H

#include "gate/plan/plan.h"

enum { GATE_DEFAULT_SEED = 1 };

struct gate_options {
    uint64_t seed;
    size_t threads; /* changes no result */

    /* For simulations: only `warn` and `fail` are told from the other statuses, and intervals,
     * sketches, notes and messages may be left out. The verdict is the same. */
    bool verdict_only;

    /* In place of a baseline: adds finished checks that compare the candidate with something else.
     * False means no verdict. NULL if there is nothing of the kind. */
    bool (*compare)(void *context, const struct plan *plan, struct result *result,
                    struct error *error);
    void *context;
};

/* Holds what must last from before the input is read until it is judged. The policy must outlive
 * the gate and its results. */
struct gate;

/* NULL, with the error filled, if the policy cannot be used. */
struct gate *gate_open(const struct policy *policy, struct error *error);

/* What to read the input with. It lives as long as the gate. */
const struct request *gate_request(const struct gate *gate);

/* `baseline` is NULL for limits and rules alone. The gate only reads the tables. */
struct gate_sides {
    const struct table *baseline, *candidate;
};

/* Fills a zeroed result, which the caller releases whatever the outcome. False means that there
 * is no verdict: the policy does not fit the input, or nothing could be compared. */
bool gate_judge(struct gate *gate, struct gate_sides sides, const struct gate_options *options,
                struct result *result, struct error *error);

/* The gate's first step alone. The plan's policy and precision must be set, and the rest zeroed.
 * Notes go to the result. Release both whatever the outcome. */
bool gate_plan(struct plan *plan, struct gate_sides sides, struct result *result,
               struct error *error);

/* NULL is allowed. */
void gate_close(struct gate *gate);

#endif
