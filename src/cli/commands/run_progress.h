/* What `stochgate run` says on standard error while it samples. */
#ifndef STOCHGATE_CLI_COMMANDS_RUN_PROGRESS_H
#define STOCHGATE_CLI_COMMANDS_RUN_PROGRESS_H

#include "cli/steps/progress.h"
#include "run/sampler.h"

/* Set `sampler` and `progress`, and zero the rest. */
struct run_watch {
    const struct sampler *sampler;
    struct progress progress;
    size_t failures[RUN_SIDES];
};

struct sampler_watcher run_watch_watcher(struct run_watch *watch);

/* "60 runs, 2 failed, 30 from the tape, kept in rows.jsonl" */
const char *run_watch_summary(const struct sampler *sampler, struct arena *arena);

#endif
