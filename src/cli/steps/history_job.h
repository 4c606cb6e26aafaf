/* The steps of a job that has a history. */
#ifndef STOCHGATE_CLI_STEPS_HISTORY_JOB_H
#define STOCHGATE_CLI_STEPS_HISTORY_JOB_H

#include "cli/steps/job.h"
#include "history/series/series.h"

/* Fills a zeroed history from any kind of path, by the job's policy and options: its newest `most`
 * runs, or all for 0. The caller releases it whatever the outcome. Series of a history file or a
 * data.js are not narrowed by --where or the policy: see series_fits() and series_settings(). */
bool job_load_history(struct job *job, const char *path, size_t most, struct history *history,
                      struct error *error);

/* Fills a zeroed history with one run, of which the paths are the shards. */
bool job_load_run(struct job *job, struct names paths, const char *name, struct history *history,
                  struct error *error);

/* As job_run(), against --history. Each operand is one run, unless --run-by names the runs. */
int job_run_against_history(const struct options *options);

#endif
