/* Many processes, a few at a time, on one thread. */
#ifndef STOCHGATE_RUN_PROCESS_POOL_H
#define STOCHGATE_RUN_PROCESS_POOL_H

#include "run/process/process.h"

struct pool_work {
    size_t count; /* of tasks, which start in order */
    size_t width; /* how many may run at once */
    void *context;

    /* What to start. It holds until the next call. */
    struct process_config (*prepare)(void *context, size_t task);
    /* Returning false stops the work. */
    bool (*finish)(void *context, size_t task, const struct process_end *end, struct error *error);
    /* Called a few times a second at least. */
    void (*tick)(void *context);
};

/* Call it while signals are watched. It returns when no child is left: after the last task, an
 * error or an interruption. `finish` is not called for a task that those two cut short. */
bool pool_run(const struct pool_work *work, struct error *error);

#endif
