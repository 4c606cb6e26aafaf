#include "cli/steps/history_job.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "cli/steps/console.h"
#include "cli/steps/output.h"
#include "history/judge/judge.h"
#include "history/sources/load.h"

/* What the gate asks for, and the column of the runs. The caller releases it. */
static struct request request_with_runs(const struct job *job)
{
    struct request request = request_copy(gate_request(job->gate));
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
                                    .ignore_procs = job->options->ignore_procs,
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

static bool lies_under(const char *file, const char *operand)
{
    size_t length = strlen(operand);
    if (strcmp(operand, "-") == 0)
        return strcmp(file, "stdin") == 0;
    return strncmp(file, operand, length) == 0 &&
           (!file[length] || file[length] == '/' || operand[length - 1] == '/');
}

/* The table has the operands' files in their order. */
static void runs_by_operand(struct history_case *sides, const struct table *table,
                            const struct names *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        history_add_run(sides->candidate, operands->items[i], NULL);
    sides->runs.of_row = memory_array(table->row_count, sizeof *sides->runs.of_row);
    for (size_t file = 0, row = 0, run = 0; file < table->file_count; file++) {
        for (size_t later = run; later < operands->count; later++)
            if (lies_under(table->files[file].path, operands->items[later]))
                run = later;
        for (size_t end = row + table->files[file].rows; row < end; row++)
            sides->runs.of_row[row] = (uint32_t)run;
    }
}

static bool read_candidate(struct job *job, struct history_case *sides, struct error *error)
{
    const struct options *options = job->options;
    struct names paths = options->operands.count ? options->operands : options->candidate;
    struct request request = request_with_runs(job);
    bool sound = job_read(job, &(struct input_options){.candidate = paths}, &request, error);
    request_release(&request);
    sides->candidate->path = paths.items[0];
    if (!sound)
        return false;
    if (options->run_by && table_find(&job->candidate, options->run_by))
        return runs_by_column(&sides->runs, &job->candidate, options->run_by, 0, sides->candidate,
                              error);
    paths.count = options->operands.count ? paths.count : 1;
    runs_by_operand(sides, &job->candidate, &paths);
    return true;
}

static bool check_sides(const struct options *options, struct error *error)
{
    if (options->baseline.count || options->split_by)
        return error_set(error, "--history takes the baseline's place; drop it or %s",
                         options->split_by ? "--split-by" : "--baseline");
    if (options->operands.count && options->candidate.count)
        return error_set(error, "too many files; give each run as an operand, or -c before each "
                                "shard of one run");
    return options->operands.count || options->candidate.count ||
           error_set(error, "no candidate; give --history PATH and then the new run's samples");
}

/* One run more than the window is loaded, as the newest may prove to be the candidate itself. */
static bool judge(struct job *job, struct error *error)
{
    const struct options *options = job->options;
    struct history past = {0}, candidate = {0};
    struct history_case sides = {&past, &candidate, {0}, &options->where, job->redactor};
    struct gate_options how = {.seed = options->seed,
                               .threads = (size_t)options->threads,
                               .compare = history_judge,
                               .context = &sides};
    bool judged = job_load_history(job, options->history, job->policy.window + 1, &past, error) &&
                  read_candidate(job, &sides, error) &&
                  gate_judge(job->gate, (struct gate_sides){NULL, &job->candidate}, &how,
                             &job->result, error);
    free(sides.runs.of_row);
    history_release(&past);
    history_release(&candidate);
    return judged;
}

int job_run_against_history(const struct options *options)
{
    struct error error;
    if (!check_sides(options, &error) || !output_check(options, &error))
        return console_refuse(&error);
    struct job job;
    bool judged = job_open(&job, options, &error) && judge(&job, &error);
    int code = judged ? output_write(options, job.redactor, &job.result) : job_refuse(&job, &error);
    job_close(&job);
    return code;
}
