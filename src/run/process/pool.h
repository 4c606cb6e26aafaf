/* Many processes, a few at a time, on one thread. */
#ifndef STOCHGATE_RUN_PROCESS_POOL_H
#define STOCHGATE_RUN_PROCESS_POOL_H

#include "run/process/launcher.h"

struct pool_work {
    struct launcher *launcher;
    struct schedule *schedule;
    size_t *indexes, count; /* of the schedule's runs to take, which start in order */
    size_t width;           /* how many may run at once */
    void *context, *tick_context;

    /* Returning false leaves this run and the rest untaken, and lets those that have begun end. */
    bool (*may_start)(void *context, const struct run *run);
    /* Returning false stops the work. */
    bool (*finish)(void *context, struct run *run, const struct process_end *end,
                   struct error *error);
    /* Called a few times a second at least. */
    void (*tick)(void *context);
};

/* Call it while signals are watched. It returns when no child is left: after the last run, an
 * error or an interruption. `finish` is not called for a run that those two cut short. */
bool pool_run(const struct pool_work *work, struct error *error);

#endif
