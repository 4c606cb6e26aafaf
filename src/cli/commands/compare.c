/* stochgate compare: the gate. */
#include "cli/steps/console.h"
#include "cli/steps/history_job.h"

static struct names one_of(const struct names *names, size_t index)
{
    return (struct names){.items = names->items + index, .count = 1};
}

/* An operand fills only a side that no flag gave. Were it added to one, "-b old/x* new" would
 * put most of the baseline into the candidate. */
static bool find_sides(const struct options *options, struct input_options *files,
                       struct error *error)
{
    const struct names *operands = &options->operands;
    *files = (struct input_options){.baseline = options->baseline, .candidate = options->candidate};
    size_t left = operands->count;
    if (left && !files->candidate.count)
        files->candidate = one_of(operands, --left);
    if (left && !files->baseline.count)
        files->baseline = one_of(operands, --left);
    files->split = !files->baseline.count;
    if (left)
        return error_set(error, "too many files; give one for each side, or for shards, a "
                                "directory or -b or -c before each file");
    if (!files->candidate.count)
        return error_set(error, "no candidate; give BASELINE CANDIDATE, or see 'stochgate --help'");
    if (options->split_by && !files->split)
        return error_set(error, "--split-by finds both sides in one file; drop it or the baseline");
    return true;
}

static int run(const struct options *options)
{
    struct error error;
    struct input_options files;
    if (options->history)
        return job_run_against_history(options);
    if (options->run_by || options->suite) {
        console_say("%s is for a history; give --history PATH, or for the runs of two sides, "
                    "--cluster-by",
                    options->run_by ? "--run-by" : "--suite");
        return EXIT_NO_VERDICT;
    }
    return find_sides(options, &files, &error) ? job_run(options, &files) : console_refuse(&error);
}

const struct command command_compare = {
    .name = "compare",
    .bit = FOR_COMPARE,
    .summary = "did the candidate get worse than the baseline by more than is allowed?",
    .examples = "stochgate old.txt new.txt --better lower\n"
                "stochgate old.csv new.csv -m latency_ms --slice-by region --fail 10%\n"
                "stochgate old.json new.json -p policy.yaml --report html=gate.html\n",
    .usage = "stochgate [compare] [OPTIONS] BASELINE CANDIDATE\n"
             "stochgate [compare] [OPTIONS] --history PATH CANDIDATE...\n",
    .run = run,
};
