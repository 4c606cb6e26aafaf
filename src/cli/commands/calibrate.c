/* stochgate calibrate: what these samples can and cannot detect. */
#include "cli/steps/console.h"
#include "cli/steps/job.h"
#include "cli/steps/ticker.h"
#include "report/calibration.h"
#include "report/redaction.h"

/* With no metric named, the gate compares the mean of the labels, which is seldom what is meant. */
static void suggest_score(struct calibration *calibration, const struct job *job)
{
    if (policy_discovers(&job->policy) && guess_model_columns(&job->candidate).label)
        names_add(&calibration->notes,
                  "these are sizes of the columns' means; for a model's score, give --score, "
                  "--label and --prediction, or the policy that 'stochgate init' prints");
}

static bool study(struct job *job, struct calibration *calibration, struct error *error)
{
    const struct options *options = job->options;
    if (!options->operands.count)
        return error_set(error, "no samples; give a file, or see 'stochgate calibrate --help'");
    struct request request = *gate_request(job->gate);
    request.observer = (struct row_observer){0};
    struct ticker ticker = {.progress = progress_start(options)};
    if (!job_read(job, &(struct input_options){.candidate = options->operands}, &request, error))
        return false;
    struct calibrate_options terms = ticker_start(&ticker, options);
    bool done = calibrate(calibration, &job->policy, &job->candidate, &terms, error);
    ticker_stop(&ticker);
    suggest_score(calibration, job);
    return done;
}

static int run(const struct options *options)
{
    struct error error;
    struct job job;
    struct calibration calibration = {0};
    struct buffer text = {0};
    bool done = job_open(&job, options, &error) && study(&job, &calibration, &error);
    if (done)
        calibration_redact(&calibration, job.redactor);
    if (done && options->format && strcmp(options->format, "json") == 0)
        calibration_write_json(&text, &calibration);
    else if (done)
        calibration_write_text(&text, &calibration);
    calibration_release(&calibration);
    int code = done ? console_print(&text) : job_refuse(&job, &error);
    job_close(&job);
    return code;
}

const struct command command_calibrate = {
    .name = "calibrate",
    .bit = FOR_CALIBRATE,
    .summary = "what can these samples detect, and how many does a tolerance need?",
    .examples = "stochgate calibrate times.txt --better lower --fail 2%\n"
                "stochgate calibrate runs/ -p policy.yaml --cluster-by file\n",
    .usage = "stochgate calibrate [OPTIONS] SAMPLES...\n",
    .run = run,
};
