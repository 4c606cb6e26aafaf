/* stochgate check: limits and rules, with no baseline. */
#include "cli/steps/console.h"
#include "cli/steps/job.h"

static int run(const struct options *options)
{
    size_t sides = options->operands.count + (options->candidate.count > 0);
    if (sides == 0) {
        console_say("no candidate; give a file, or see 'stochgate check --help'");
        return EXIT_NO_VERDICT;
    }
    if (sides > 1) {
        console_say("too many files; 'check' has no baseline. For shards, give a directory or -c "
                    "before each file");
        return EXIT_NO_VERDICT;
    }
    struct job_files files = {.candidate =
                                  options->operands.count ? options->operands : options->candidate};
    return job_run(options, &files);
}

const struct command command_check = {
    .name = "check",
    .bit = FOR_CHECK,
    .summary = "does the candidate, alone, keep its limits and rules?",
    .examples = "stochgate check results.jsonl -m passed --min 95%\n"
                "stochgate check load.csv -m latency_ms --stat p99 --max 800\n"
                "stochgate check results.jsonl -p policy.yaml\n",
    .usage = "stochgate check [OPTIONS] CANDIDATE\n",
    .run = run,
};
