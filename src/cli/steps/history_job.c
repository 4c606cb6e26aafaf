#include "cli/steps/history_job.h"

#include "history/sources/load.h"
#include "history/sources/reduce.h"

/* What the gate asks for, and the column of the runs. The caller releases it. */
static struct request request_with_runs(const struct job *job)
{
    const struct request *gates = gate_request(job->gate);
    struct request request = *gates;
    request.columns = NULL;
    request.column_count = 0;
    for (size_t i = 0; i < gates->column_count; i++)
        request_add(&request, gates->columns[i].name, gates->columns[i].keep);
    if (job->options->run_by)
        request_add(&request, job->options->run_by, KEEP_LABELS);
    return request;
}

/* Rules are for the candidate, so they do not see these rows. */
static bool read_past(void *context, struct names paths, struct table *table, struct error *error)
{
    struct job *job = context;
    struct request request = request_with_runs(job);
    request.observer = (struct row_observer){0};
    bool sound = job_read(job, &(struct input_options){.candidate = paths}, &request, error);
    *table = job->candidate;
    table_release(&job->baseline);
    job->candidate = (struct table){0};
    request_release(&request);
    return sound;
}

bool job_load_history(struct job *job, const char *path, size_t most, struct history *history,
                      struct error *error)
{
    struct history_source source = {.path = path,
                                    .run_by = job->options->run_by,
                                    .suite = job->options->suite,
                                    .most_runs = most,
                                    .policy = &job->policy,
                                    .reader = {read_past, job}};
    return history_load(history, &source, error);
}

bool job_load_run(struct job *job, struct names paths, const char *name, struct history *history,
                  struct error *error)
{
    struct table table = {0};
    history->path = arena_string(&history->arena, paths.items[0]);
    history_add_run(history, name, NULL);
    bool sound = read_past(job, paths, &table, error) &&
                 reduce_table(&table, &job->policy, false, (struct row_runs){0}, history, error);
    table_release(&table);
    return sound;
}
