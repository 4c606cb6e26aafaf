/* stochgate check: limits and rules, with no baseline. */
#include "cli/steps/console.h"
#include "cli/steps/job.h"

static int run(const struct options *options)
{
    const struct names *given = options->operands.count ? &options->operands : &options->candidate;
    size_t sides = options->operands.count + (options->candidate.count > 0);
    if (sides == 1)
        return job_run(options, &(struct input_options){.candidate = *given});
    if (sides == 0)
        console_say("no candidate; give a file, or see 'stochgate check --help'");
    else
        console_say("too many files; 'check' has no baseline. For shards, give a directory or -c "
                    "before each file");
    return EXIT_NO_VERDICT;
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
