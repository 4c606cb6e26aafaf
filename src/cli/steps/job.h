/* From options to a result, in steps that each command takes as far as it needs. */
#ifndef STOCHGATE_CLI_STEPS_JOB_H
#define STOCHGATE_CLI_STEPS_JOB_H

#include "base/redaction/redactor.h"
#include "cli/options/options.h"
#include "formats/input.h"
#include "gate/gate.h"

struct job {
    const struct options *options;
    struct policy policy;
    struct gate *gate;
    struct redactor *redactor; /* for all that is written; NULL if there is no valid policy */
    struct table baseline, candidate;
    struct result result;
};

/* Builds the policy from --policy and the flags, and opens the gate. Call job_close() whatever
 * the outcome, and do not move the job until then. */
bool job_open(struct job *job, const struct options *options, struct error *error);

/* Fills the tables with what `request` asks for, usually gate_request(job->gate). `files` need only
 * say where the samples are: the options supply the rest. */
bool job_read(struct job *job, const struct input_options *files, const struct request *request,
              struct error *error);

/* Fills the result, by limits and rules alone if no baseline was read. */
bool job_judge(struct job *job, struct error *error);

/* The same against any baseline, into any result. */
bool job_judge_against(struct job *job, const struct table *baseline, struct result *result,
                       struct error *error);

/* As console_refuse() and console_print(), with the policy's secrets taken out too. */
int job_refuse(const struct job *job, struct error *error);
int job_print(const struct job *job, struct buffer *text);

void job_close(struct job *job);

/* Every step, and then the reports. Prints any error, and gives the exit code. */
int job_run(const struct options *options, const struct input_options *files);

#endif
