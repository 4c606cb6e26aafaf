/* What the options of `stochgate run` ask for. */
#ifndef STOCHGATE_CLI_COMMANDS_RUN_OPTIONS_H
#define STOCHGATE_CLI_COMMANDS_RUN_OPTIONS_H

#include "cli/steps/job.h"
#include "run/sampler.h"

enum run_purpose {
    PURPOSE_GATE,
    PURPOSE_SAMPLE, /* there is no baseline, limit or rule, so only a failed run fails */
    PURPOSE_SHARD,  /* a later command judges all the shards together */
};

struct run_request {
    enum run_purpose purpose;
    struct sampler_config config; /* but for its watcher; it borrows from the job */
    bool prints_rows;             /* on standard output */
};

/* Refuses options that contradict each other, and outputs that would overwrite an input. */
bool run_request_make(struct run_request *request, const struct job *job, struct error *error);

/* The files that the run writes. The caller releases the list. */
struct names run_list_outputs(const struct options *options);

#endif
