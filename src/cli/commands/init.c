/* stochgate init: print a starter policy. */
#include <sys/stat.h>

#include "cli/steps/console.h"
#include "cli/steps/job.h"
#include "cli/steps/ticker.h"
#include "report/calibration.h"

static bool can_be_read_again(const struct names *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (strcmp(paths->items[i], "-") == 0 || stat(paths->items[i], &status) != 0 ||
            !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            return false;
    }
    return true;
}

/* The first reading finds the columns, and the second keeps those that might arrange the rows. */
static bool read_samples(struct job *job, struct starter *starter, struct error *error)
{
    const struct input_options files = {.candidate = job->options->operands};
    const struct request *gates = gate_request(job->gate);
    struct request request = {.discover = gates->discover, .survey = true};
    for (size_t i = 0; i < gates->column_count; i++)
        request_add(&request, gates->columns[i].name, gates->columns[i].keep);
    bool sound = job_read(job, &files, &request, error);
    if (sound && job->candidate.recording)
        sound = error_at(error, (struct place){.file = job->candidate.files->path},
                         "this is a recorded baseline; give the samples themselves");
    bool again = sound && starter_widen_request(&request, &job->candidate);
    starter->sought = !again || can_be_read_again(&files.candidate);
    if (again && starter->sought) {
        struct table surveyed = job->candidate;
        job->candidate = (struct table){0};
        sound = job_read(job, &files, &request, error);
        table_release(&surveyed);
    }
    request_release(&request);
    return sound;
}

static bool study(struct job *job, struct starter *starter, struct error *error)
{
    const struct options *options = job->options;
    struct ticker ticker = {.progress = progress_start(options)};
    if (!read_samples(job, starter, error))
        return false;
    struct calibrate_options terms = ticker_start(&ticker, options);
    bool made = starter_make(starter, &job->policy, &job->candidate, &terms, error);
    ticker_stop(&ticker);
    return made;
}

/* What the gate would refuse is not printed. A name with a marker in it would match no column. */
static bool write_policy(struct buffer *text, const struct starter *starter, const struct job *job,
                         struct error *error)
{
    struct place place = {.file = job->candidate.files->path};
    starter_write(text, starter, false);
    if (text->length > POLICY_MOST_BYTES) {
        buffer_release(text);
        starter_write(text, starter, true);
    }
    if (text->length > POLICY_MOST_BYTES)
        return error_at(error, place,
                        "a policy of its %zu metrics would pass the limit of %d bytes; choose some "
                        "with --metric",
                        starter->metric_count, POLICY_MOST_BYTES);
    struct arena arena = {0};
    bool secret = redactor_hide(job->redactor, text->bytes, REDACT_PLAIN, &arena) != text->bytes;
    arena_release(&arena);
    return !secret ||
           error_at(error, place,
                    "a column's name looks like a secret or an address, which init does not print; "
                    "rename it, or choose other columns with --metric and --slice-by");
}

static int run(const struct options *options)
{
    if (!options->operands.count) {
        console_say("no samples; give a file, or see 'stochgate init --help'");
        return EXIT_NO_VERDICT;
    }
    struct error error;
    struct job job;
    struct starter starter = {0};
    struct buffer text = {0};
    bool made = job_open(&job, options, &error) && study(&job, &starter, &error) &&
                write_policy(&text, &starter, &job, &error);
    starter_release(&starter);
    int code = made ? console_print(&text) : job_refuse(&job, &error);
    buffer_release(&text);
    job_close(&job);
    return code;
}

const struct command command_init = {
    .name = "init",
    .bit = FOR_INIT,
    .summary = "print a starter policy for these samples",
    .examples = "stochgate init results.jsonl >policy.yaml\n"
                "stochgate init load.csv -m latency_ms --slice-by region\n",
    .usage = "stochgate init [OPTIONS] SAMPLES...\n",
    .run = run,
};
