/* The table of options. */
#include "baseline/read/format.h"
#include "cli/options/options.h"
#include "formats/input.h"
#include "report/report.h"
#include "run/tape/tape.h"

enum { LARGEST_EXIT_CODE = 255, MOST_THREADS = 1024, MOST_JOBS = 256, MOST_LOOKS = 100 };

#define INTO(kind, field) .storage = STORE_##kind, .offset = offsetof(struct options, field)
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define POLICY_KEY .storage = STORE_POLICY_KEY
#define ACTION POLICY_KEY, WORDS("pass", "warn", "fail")
#define BOOLEAN POLICY_KEY, WORDS("true", "false")

static const char *input_format_at(size_t index)
{
    return input_format_name(baseline_formats, index);
}

static const char *output_format_at(size_t index)
{
    static const char *const own[] = {"none", "text"};
    return index < COUNT_OF(own) ? own[index] : input_format_at(index - COUNT_OF(own));
}

static const struct option_row rows[] = {
    /* Taking samples */
    {"--against", 0, "REF", "run it here and at the merge base with REF", FOR_RUN, FOR_ALL,
     INTO(ONCE, against)},
    {"--build", 0, "COMMAND", "with --against, run this once in each tree first", FOR_RUN, FOR_ALL,
     INTO(ONCE, build)},
    {"--commit", 0, "REV", "with --against, measure REV, not the working tree", FOR_RUN,
     INTO(ONCE, commit)},
    {"--runs", 'n', "N", "runs of each command (default: 30; 1 of a case)", FOR_RUN, FOR_ALL,
     INTO(NUMBER, runs), .least = 1, .most = SCHEDULE_MOST_RUNS},
    {"--jobs", 'j', "N", "runs at a time (default: 1)", FOR_RUN, FOR_ALL, INTO(NUMBER, jobs),
     .least = 1, .most = MOST_JOBS},
    {"--time", 0, NULL, "measure time and memory, not what is printed", FOR_RUN, FOR_ALL,
     INTO(SWITCH, timed)},
    {"--cases", 0, "FILE", "JSON Lines, a case a run; or the word fixed", FOR_RUN, FOR_ALL,
     INTO(ONCE, cases)},
    {"--output", 'o', "FILE", "write the rows, as JSON Lines", FOR_RUN, FOR_ALL,
     INTO(ONCE, output)},
    {"--timeout", 0, "TIME", "a run that takes longer fails: 30, 500ms, 5m", FOR_RUN,
     INTO(TEXT, timeout)},
    {"--warmup-runs", 0, "N", "runs of each command to take first and discard", FOR_RUN,
     INTO(NUMBER, warmup_runs), .most = SCHEDULE_MOST_RUNS},
    {"--shell", 0, "SHELL", "runs the commands (default: sh); or none", FOR_RUN, INTO(TEXT, shell)},
    {"--looks", 0, "K", "while unsure, take up to K batches in all", FOR_RUN, INTO(NUMBER, looks),
     .least = 1, .most = MOST_LOOKS},
    {"--budget", 0, "TIME", "sample until sure, or for this long: 90s, 5m", FOR_RUN, FOR_ALL,
     INTO(TEXT, budget)},
    {"--same-seeds", 0, NULL, "give both sides the same seeds, and pair them", FOR_RUN,
     INTO(SWITCH, same_seeds)},
    {"--shard", 0, "I/N", "take part I of the runs, and give no verdict", FOR_RUN,
     INTO(ONCE, shard)},
    {"--tape", 0, "FILE", "record the responses, and replay them later", FOR_RUN, FOR_ALL,
     INTO(ONCE, tape)},
    {"--tape-mode", 0, "MODE", "once (default), replay or record", FOR_RUN, INTO(TEXT, tape_mode),
     .registry = tape_mode_name},
    {"--depends", 0, "FILE", "the tape is stale when this changes; repeats", FOR_RUN,
     INTO(LIST, depends)},
    {"--note", 0, "TEXT", "a remark to keep in the tape", FOR_RUN, INTO(TEXT, note)},

    /* Recording a baseline */
    {"--output", 'o', "FILE", "where the baseline goes", FOR_RECORD, FOR_ALL, INTO(ONCE, output)},
    {"--update", 0, NULL, "replace the baseline, and say what moved", FOR_RECORD, FOR_ALL,
     INTO(SWITCH, update)},
    {"--summary", 0, NULL, "keep n, mean and sd, but not the values", FOR_RECORD, FOR_ALL,
     INTO(SWITCH, summary)},
    {"--depends", 0, "FILE", "the baseline is stale when this changes; repeats", FOR_RECORD,
     FOR_ALL, INTO(LIST, depends)},
    {"--note", 0, "TEXT", "a remark to keep in the baseline", FOR_RECORD, FOR_ALL,
     INTO(TEXT, note)},

    /* A history */
    {"--history", 0, "FILE", "judge against past runs, not a baseline", FOR_COMPARE,
     INTO(ONCE, history)},
    {"--window", 0, "N", "past runs to judge against (default: 60)", FOR_COMPARE, POLICY_KEY},
    {"--run-by", 0, "COLUMN", "names the runs in a table of several", FOR_COMPARE | FOR_HISTORY,
     FOR_HISTORY, INTO(ONCE, run_by)},
    {"--suite", 0, "NAME", "which suite of a data.js to read", FOR_COMPARE | FOR_HISTORY,
     INTO(ONCE, suite)},
    {"--name", 0, "RUN", "the run to add, or whose levels to accept", FOR_HISTORY, FOR_ALL,
     INTO(ONCE, name)},
    {"--note", 0, "TEXT", "a remark to keep in the history", FOR_HISTORY, FOR_ALL,
     INTO(TEXT, note)},
    {"--update", 0, NULL, "replace a run of the same name", FOR_HISTORY, INTO(SWITCH, update)},

    /* What to check */
    {"--policy", 'p', "FILE", "read metrics, slices and thresholds from YAML", FOR_GATING, FOR_ALL,
     INTO(ONCE, policy)},
    {"--metric", 'm', "NAME", "gate only this metric; repeats", FOR_READING, FOR_ALL, POLICY_KEY},
    {"--score", 0, "NAME", "gate a model's score, such as f1 or auc; repeats", FOR_READING,
     POLICY_KEY},
    {"--label", 0, "COLUMN", "the right answers, for --score", FOR_READING, POLICY_KEY},
    {"--prediction", 0, "COLUMN", "the model's answers, for --score", FOR_READING, POLICY_KEY},
    {"--positive", 0, "CLASS", "the class to look for, for --score", FOR_READING, POLICY_KEY},
    {"--better", 0, "WAY", "lower, higher, or same: any change counts", FOR_CHANGES, FOR_ALL,
     POLICY_KEY, WORDS("lower", "higher", "same")},
    {"--fail", 0, "AMOUNT", "worsening allowed: 5% (default), 2pp, 3ms, off", FOR_CHANGES, FOR_ALL,
     POLICY_KEY},
    {"--warn", 0, "AMOUNT", "worsening that warns (default: half of --fail)", FOR_CHANGES,
     FOR_COMPARE, POLICY_KEY},
    {"--min", 0, "LIMIT", "least value of the candidate's statistic", FOR_GATING, FOR_CHECK,
     POLICY_KEY},
    {"--max", 0, "LIMIT", "greatest value of the candidate's statistic", FOR_GATING, FOR_CHECK,
     POLICY_KEY},
    {"--max-distance", 0, "D", "greatest KS distance between the sides", FOR_CHANGES, POLICY_KEY},
    {"--stat", 0, "STAT", "auto (default), mean, median, pNN, sd or rate", FOR_GATING,
     FOR_ALL & ~(FOR_COMPARE | FOR_RUN), POLICY_KEY,
     WORDS("auto", "mean", "median", "p90", "p95", "p99", "sd", "rate")},
    {"--test", 0, "TEST", "auto (default), t, bootstrap or ks", FOR_GATING, POLICY_KEY,
     WORDS("auto", "t", "bootstrap", "ks")},
    {"--judge", 0, "HOW", "proven by a test, or observed as it stands", FOR_GATING, FOR_CHECK,
     POLICY_KEY, WORDS("proven", "observed")},
    {"--alpha", 0, "LEVEL", "false-alarm rate over all checks (default: 0.05)", FOR_GATING,
     POLICY_KEY},

    /* How the rows are arranged */
    {"--slice-by", 0, "COLUMN", "also check each value of this column", FOR_READING, FOR_ALL,
     POLICY_KEY},
    {"--pair-by", 0, "COLUMN", "names the same case on both sides", FOR_READING, FOR_COMPARE,
     POLICY_KEY},
    {"--cases", 0, "KIND", "sampled (default); fixed: repeats are the noise", FOR_GATING & ~FOR_RUN,
     POLICY_KEY, WORDS("sampled", "fixed")},
    {"--repeats", 0, "RULE", "mean (default), all or any of a case's repeats", FOR_GATING,
     POLICY_KEY, WORDS("mean", "all", "any")},
    {"--cluster-by", 0, "COLUMN", "names the run that a row came from", FOR_READING, FOR_ALL,
     POLICY_KEY},
    {"--rename", 0, "OLD=NEW", "a benchmark or slice has a new name; repeats",
     FOR_COMPARE | FOR_RUN | FOR_RECORD, POLICY_KEY},
    {"--overall", 0, "BOOL", "false leaves out the check of all rows", FOR_GATING, BOOLEAN},
    {"--ignore", 0, "BOOL", "false checks what the policy ignores", FOR_GATING, BOOLEAN},
    {"--warmup", 0, "N", "leave out the first N rows of each run", FOR_GATING, POLICY_KEY},
    {"--batches", 0, "BOOL", "false takes alike neighbours as independent", FOR_CHANGES, BOOLEAN},
    {"--min-samples", 0, "N", "an unsure check with fewer has too few", FOR_GATING, POLICY_KEY},

    /* What a finding counts as */
    {"--unsure", 0, "ACTION", "pass, warn or fail when nothing is settled", FOR_GATING, ACTION},
    {"--too-few", 0, "ACTION", "when there are too few values", FOR_GATING, ACTION},
    {"--missing-slice", 0, "ACTION", "when the candidate lacks a slice", FOR_GATING, ACTION},
    {"--new-slice", 0, "ACTION", "when only the candidate has a slice", FOR_CHANGES, ACTION},
    {"--missing-values", 0, "ACTION", "when more values are missing", FOR_GATING, ACTION},
    {"--envelope", 0, "ACTION", "when the far tail grew", FOR_CHANGES, ACTION},
    {"--shape", 0, "ACTION", "when a column is gone or changed type", FOR_CHANGES, ACTION},
    {"--stale", 0, "ACTION", "when a recorded baseline is out of date", FOR_CHANGES, ACTION},

    /* Input */
    {"--baseline", 'b', "FILE", "a shard of the baseline; repeats", FOR_COMPARING,
     INTO(LIST, baseline)},
    {"--candidate", 'c', "FILE", "a shard of the candidate; repeats", FOR_COMPARE | FOR_CHECK,
     INTO(LIST, candidate)},
    {"--split-by", 0, "COLUMN[=A,B]", "tells the two sides of one file apart", FOR_COMPARE,
     INTO(ONCE, split_by)},
    {"--where", 0, "COLUMN=VALUE", "keep only these rows; repeats", FOR_READING,
     FOR_ALL & ~(FOR_COMPARE | FOR_RUN), INTO(LIST, where)},
    {"--rows", 0, "PATH", "dotted path to the rows in a JSON document", FOR_READING,
     INTO(ONCE, rows)},
    {"--input-format", 0, "NAME", "read as this format (default: detect it)",
     FOR_READING & ~FOR_RUN, INTO(TEXT, input_format), .registry = input_format_at},
    {"--input-format", 0, "NAME", "of the output; or none or text (default: detect)", FOR_RUN,
     INTO(TEXT, input_format), .registry = output_format_at},
    {"--ignore-procs", 0, NULL, "match Go benchmarks whose -N suffix differs",
     FOR_COMPARING | FOR_HISTORY, INTO(SWITCH, ignore_procs)},

    /* Output */
    {"--format", 0, "FORMAT", "the report on standard output (default: text)", FOR_JUDGING, FOR_ALL,
     INTO(TEXT, format), .registry = report_format_name},
    {"--format", 0, "FORMAT", "text (default) or json", FOR_CALIBRATE, FOR_ALL, INTO(TEXT, format),
     WORDS("text", "json")},
    {"--format", 0, "FORMAT", "text (default), json, markdown or html", FOR_HISTORY, FOR_ALL,
     INTO(TEXT, format), WORDS("text", "json", "markdown", "html")},
    {"--report", 0, "FORMAT=FILE", "also write a report to a file; repeats",
     FOR_JUDGING | FOR_HISTORY, FOR_ALL, INTO(LIST, reports), .registry = report_format_name},
    {"--warn-exit", 0, "N", "exit with N instead of 3 on a warning", FOR_JUDGING | FOR_HISTORY,
     FOR_JUDGING, INTO(NUMBER, warn_exit), .most = LARGEST_EXIT_CODE},
    {"--fail-exit", 0, "N", "exit with N instead of 1 on a failure", FOR_JUDGING | FOR_HISTORY,
     INTO(NUMBER, fail_exit), .most = LARGEST_EXIT_CODE},
    {"--color", 0, "WHEN", "auto (default), always or never", FOR_ALL, INTO(TEXT, color),
     WORDS("auto", "always", "never")},
    {"--quiet", 'q', NULL, "say less, and show no progress", FOR_ALL, INTO(SWITCH, quiet)},
    {"--verbose", 'v', NULL, "show every check; with --help, every option", FOR_ALL, FOR_ALL,
     INTO(SWITCH, verbose)},

    /* The program */
    {"--seed", 0, "N", "seed of all random choices (default: 1)", FOR_GATING, INTO(NUMBER, seed),
     .most = INT64_MAX},
    {"--threads", 0, "N", "changes no result (default: one a processor)", FOR_ALL,
     INTO(NUMBER, threads), .least = 1, .most = MOST_THREADS},
    {"--completions", 0, "SHELL", "print completions for bash, zsh or fish", FOR_COMPARE,
     INTO(TEXT, completions), WORDS("bash", "zsh", "fish")},
    {"--help", 'h', NULL, "explain the command", FOR_ALL, INTO(SWITCH, help)},
    {"--version", 0, NULL, "print the version", FOR_ALL, INTO(SWITCH, version)},
};

const struct option_row *option_next(const struct option_row *row, unsigned commands)
{
    for (row = row ? row + 1 : rows; row < rows + COUNT_OF(rows); row++)
        if (row->commands & commands)
            return row;
    return NULL;
}

const char *option_choice(const struct option_row *row, size_t index)
{
    if (row->registry)
        return row->registry(index);
    return row->words ? row->words[index] : NULL;
}
