#include "cli/steps/job.h"

#include "base/text/quantity.h"
#include "baseline/read/format.h"
#include "baseline/recording.h"
#include "cli/steps/console.h"
#include "cli/steps/output.h"
#include "gate/checks/renames.h"

static bool build_policy(struct policy *policy, const struct options *options, struct error *error)
{
    policy_init(policy);
    if (options->policy && !policy_load(policy, options->policy, error))
        return false;
    for (size_t i = 0; i < options->policy_flag_count; i++) {
        const struct policy_flag *flag = &options->policy_flags[i];
        if (!policy_set_flag(policy, flag->name, flag->value, error))
            return false;
    }
    return policy_finish(policy, error);
}

static void learn_overrides(struct redactor *redactor, const struct overrides *overrides)
{
    for (size_t i = 0; i < overrides->count; i++) {
        const struct where *where = &overrides->items[i].where;
        for (const struct condition *at = where->conditions; at < where->conditions + where->count;
             at++)
            for (size_t j = 0; j < at->patterns.count; j++)
                redactor_learn(redactor,
                               (struct keyed_text){span_of(at->patterns.items[j]), at->column});
    }
}

/* A label that the policy names must be found in a stored file too. */
static void learn_policy(struct redactor *redactor, const struct policy *policy)
{
    learn_overrides(redactor, &policy->slices);
    for (size_t i = 0; i < policy->metric_count; i++) {
        const struct score *score = &policy->metrics[i].score;
        learn_overrides(redactor, &policy->metrics[i].slices);
        if (score->positive)
            redactor_learn(redactor, (struct keyed_text){span_of(score->positive), score->label});
    }
}

bool job_open(struct job *job, const struct options *options, struct error *error)
{
    *job = (struct job){.options = options};
    if (!build_policy(&job->policy, options, error))
        return false;
    job->redactor = redactor_open(&job->policy.redact);
    learn_policy(job->redactor, &job->policy);
    job->gate = gate_open(&job->policy, error);
    return job->gate != NULL;
}

static void show_reading(void *progress, uint64_t bytes_read, uint64_t total)
{
    struct number_text done = quantity_size((double)bytes_read, false, "B");
    if (total && bytes_read <= total)
        progress_show(progress, "reading: %s of %s (%.0f%%)", done.text,
                      quantity_size((double)total, false, "B").text,
                      floor(100 * (double)bytes_read / (double)total));
    else
        progress_show(progress, "reading: %s", done.text);
}

static bool check_depends(const struct options *options, const struct table *table,
                          struct error *error)
{
    for (const struct recording *at = table->recording; at; at = at->next)
        if (!output_check_depends(
                options, (struct dependents){at->path, at->dependencies, at->dependency_count},
                error))
            return false;
    return true;
}

bool job_read(struct job *job, const struct input_options *files, const struct request *request,
              struct error *error)
{
    const struct options *options = job->options;
    struct progress progress = progress_start(options);
    struct input_options input = *files;
    input.extra_formats = baseline_formats;
    input.split_by = options->split_by;
    input.where = options->where;
    input.format = options->input_format;
    input.rows = options->rows;
    input.ignore_procs = options->ignore_procs;
    input.redactor = input.redactor ? input.redactor : job->redactor;
    input.threads = (size_t)options->threads;
    input.progress = (struct input_progress){progress.wanted ? show_reading : NULL, &progress};
    bool ok = input_read(&input, request, &job->baseline, &job->candidate, error);
    progress_clear(&progress);
    return ok && check_depends(options, &job->baseline, error) &&
           check_depends(options, &job->candidate, error) &&
           renames_apply(&job->policy, &job->baseline, &job->candidate, error);
}

bool job_judge_against(struct job *job, const struct table *baseline, struct result *result,
                       struct error *error)
{
    struct gate_options options = {.seed = job->options->seed,
                                   .threads = (size_t)job->options->threads};
    return gate_judge(job->gate, (struct gate_sides){baseline, &job->candidate}, &options, result,
                      error);
}

bool job_judge(struct job *job, struct error *error)
{
    return job_judge_against(job, job->baseline.row_count ? &job->baseline : NULL, &job->result,
                             error);
}

int job_refuse(const struct job *job, struct error *error)
{
    if (job->redactor)
        redactor_error(job->redactor, error);
    return console_refuse(error);
}

int job_print(const struct job *job, struct buffer *text)
{
    struct buffer clean = {0};
    redactor_add(job->redactor, &clean, (struct keyed_text){span_of_buffer(text), NULL},
                 REDACT_NUMBERED);
    buffer_release(text);
    return console_print(&clean);
}

void job_close(struct job *job)
{
    redactor_close(job->redactor);
    result_release(&job->result);
    gate_close(job->gate);
    table_release(&job->baseline);
    table_release(&job->candidate);
    policy_release(&job->policy);
}

int job_run(const struct options *options, const struct input_options *files)
{
    struct error error;
    if (!output_check(options, &error))
        return console_refuse(&error);
    struct job job;
    bool judged = job_open(&job, options, &error) &&
                  job_read(&job, files, gate_request(job.gate), &error) && job_judge(&job, &error);
    int code = judged ? output_write(options, job.redactor, &job.result) : job_refuse(&job, &error);
    job_close(&job);
    return code;
}
