#include "cli/commands/run_options.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "base/text/number.h"
#include "cli/steps/output.h"

/* With cases, it is their number that gives a test its power. */
enum { USUAL_RUNS = 30, USUAL_RUNS_OF_A_CASE = 1 };

/* Under --against. It is 15 rounds of a suite that takes ten seconds. */
static const char USUAL_BUDGET[] = "5m";

static struct place flag(const char *name)
{
    return (struct place){.file = name};
}

static bool find_commands(struct launcher_config *config, const struct options *options,
                          struct error *error)
{
    const struct names *operands = &options->operands;
    if (!operands->count)
        return error_set(error, "no command; give one or two, or see 'stochgate run --help'");
    if (operands->count > RUN_SIDES)
        return error_set(error, "too many commands; put each in quotes, as in 'sh bench.sh'");
    if (operands->count == RUN_SIDES && options->baseline.count)
        return error_set(error, "two commands and -b are two baselines; drop one, or put a command "
                                "of two words in quotes");
    if (!options->against && (options->commit || options->build))
        return error_set(error, "--commit and --build are about two git trees; add --against");
    if (options->against && (operands->count == RUN_SIDES || options->baseline.count))
        return error_at(error, flag("--against"),
                        "it gives the baseline, so it takes one command, in quotes, and no -b");
    config->commands[RUN_CANDIDATE] = operands->items[operands->count - 1];
    config->commands[RUN_BASELINE] =
        operands->count == RUN_SIDES || options->against ? operands->items[0] : NULL;
    return true;
}

static bool parse_time(const char *name, const char *text, double *seconds, struct error *error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    *seconds = INFINITY;
    size_t size = text ? number_scan(text, strlen(text), seconds) : 0;
    for (size_t i = 0; size && *seconds > 0 && i < COUNT_OF(units); i++) {
        if (strcmp(text + size, units[i].name) == 0) {
            *seconds *= units[i].seconds;
            return true;
        }
    }
    return !text || error_at(error, flag(name),
                             "'%s' is not a time above 0, such as 30, 500ms, 5m or 1h", text);
}

/* Whoever says how many runs to take, or wants the same ones each time, gets no budget unasked. */
static bool parse_budget(struct sampler_config *config, const struct options *options,
                         struct error *error)
{
    bool fixed = options->looks || options->shard || options->tape;
    if (options->budget && fixed)
        return error_at(error, flag("--budget"),
                        "the clock decides how many runs there are, so they cannot be planned for "
                        "--looks, --shard or --tape; drop one of the two");
    if (!options->budget && (!options->against || fixed || options->runs || options->cases))
        return true;
    if (!options->runs && !options->cases)
        config->schedule.repeats = BUDGET_FIRST_ROUNDS;
    config->schedule.grows = true;
    config->budget.least_rounds = options->runs || !options->budget ? config->schedule.repeats : 1;
    return parse_time("--budget", options->budget ? options->budget : USUAL_BUDGET,
                      &config->budget.seconds, error) &&
           (isfinite(config->budget.seconds) ||
            error_at(error, flag("--budget"), "that is too long; give a time such as 5m"));
}

static bool check_same_seeds(const struct sampler_config *config, const struct options *options,
                             struct error *error)
{
    const char *const *commands = config->launcher.commands;
    if (options->same_seeds && !commands[RUN_BASELINE] && !options->baseline.count)
        return error_at(
            error, flag("--same-seeds"),
            "there is no baseline to share them; give a second command, --against or -b");
    if (options->same_seeds && options->tape && commands[RUN_BASELINE] &&
        strcmp(commands[RUN_BASELINE], commands[RUN_CANDIDATE]) == 0)
        return error_at(error, flag("--same-seeds"),
                        "a tape knows a run by its command and seed, which would be the same on "
                        "both sides; drop this or --tape");
    return true;
}

static bool parse_shard(const char *text, struct schedule_config *config, struct error *error)
{
    static const char digits[] = "0123456789";
    config->shards = 1;
    if (!text)
        return true;
    const char *slash = text + strspn(text, digits);
    bool formed = *slash == '/' && !slash[1 + strspn(slash + 1, digits)];
    size_t number = strtoul(text, NULL, 10);
    config->shards = formed ? strtoul(slash + 1, NULL, 10) : 0;
    config->shard = number - 1;
    return (number >= 1 && number <= config->shards) ||
           error_at(error, flag("--shard"), "'%s' is not I/N with I from 1 to N, such as 1/4",
                    text);
}

static bool parse_tape(struct tape_config *config, const struct options *options,
                       struct error *error)
{
    *config = (struct tape_config){
        .path = options->tape, .note = options->note, .depends = options->depends};
    for (size_t mode = 0; options->tape_mode && tape_mode_name(mode); mode++)
        if (strcmp(tape_mode_name(mode), options->tape_mode) == 0)
            config->mode = (enum tape_mode)mode;
    if (!options->tape && (options->tape_mode || options->note || options->depends.count))
        return error_set(error, "--tape-mode, --depends and --note are about a tape; add --tape");
    if (options->tape && options->timed)
        return error_set(error, "timings are never replayed, since they would say nothing about "
                                "today's code; drop --tape or --time");
    if (options->tape && file_is_standard_output(options->tape))
        return error_at(error, flag("--tape"), "a tape is read as well as written; name a file");
    return true;
}

static bool has_limit(const struct settings *settings)
{
    return settings->min.text || settings->max.text;
}

static bool overrides_have_limit(const struct overrides *overrides)
{
    for (size_t i = 0; i < overrides->count; i++)
        if (has_limit(&overrides->items[i].settings))
            return true;
    return false;
}

static bool needs_no_baseline(const struct policy *policy)
{
    for (size_t i = 0; i < policy->metric_count; i++) {
        const struct metric *metric = &policy->metrics[i];
        if (has_limit(&metric->settings) || overrides_have_limit(&metric->slices) || metric->gap.by)
            return true;
    }
    return policy->rule_count || has_limit(&policy->top) || has_limit(&policy->flags) ||
           overrides_have_limit(&policy->slices);
}

static enum run_purpose find_purpose(const struct job *job)
{
    const struct options *options = job->options;
    if (options->shard)
        return PURPOSE_SHARD;
    bool compares =
        options->operands.count == RUN_SIDES || options->baseline.count || options->against;
    return compares || needs_no_baseline(&job->policy) ? PURPOSE_GATE : PURPOSE_SAMPLE;
}

/* Whoever asks for a verdict must not get exit 0 without one. */
static bool check_purpose(const struct run_request *request, const struct options *options,
                          struct error *error)
{
    bool reports = options->format || options->reports.count;
    if (request->purpose == PURPOSE_SHARD && (reports || options->baseline.count))
        return error_set(error, "a shard gives no verdict; give -b, --format and --report to the "
                                "'stochgate compare' that reads all the shards");
    if (request->purpose != PURPOSE_GATE && (options->looks > 1 || options->budget))
        return error_at(error, flag(options->budget ? "--budget" : "--looks"), "%s",
                        options->shard ? "a shard cannot see the verdict; drop one of the two"
                                       : "nothing is gated; give a second command, -b or a limit");
    if (request->purpose == PURPOSE_SAMPLE && !options->output &&
        (options->policy || options->policy_flag_count))
        return error_set(error, "nothing to check: with no baseline only limits and rules apply; "
                                "give a second command, -b, --min or --max, or -o to only sample");
    if (request->prints_rows && (request->purpose == PURPOSE_GATE || reports))
        return error_at(error, flag("-o"), "standard output is for the report; name a file");
    return true;
}

struct named_path {
    const char *flag, *path;
    bool written;
};

static size_t list_paths(struct named_path **paths, const struct options *options)
{
    const struct named_path single[] = {{"-o", options->output, true},
                                        {"--tape", options->tape, true},
                                        {"--cases", options->cases, false}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(single); i++)
        if (single[i].path)
            *ARRAY_APPEND(*paths, count) = single[i];
    for (size_t i = 0; i < options->depends.count; i++)
        *ARRAY_APPEND(*paths, count) =
            (struct named_path){"--depends", options->depends.items[i], false};
    for (size_t i = 0; i < options->reports.count; i++)
        *ARRAY_APPEND(*paths, count) =
            (struct named_path){"--report", strchr(options->reports.items[i], '=') + 1, true};
    return count;
}

static bool check_paths(const struct options *options, struct error *error)
{
    if (!output_check(options, error) ||
        (options->output && !output_check_path(options, "-o", options->output, error)))
        return false;
    struct named_path *paths = NULL;
    size_t count = list_paths(&paths, options);
    bool apart = true;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; apart && paths[i].written && j < count; j++)
            if (i != j && file_would_change(paths[i].path, paths[j].path))
                apart = error_at(error, flag(paths[i].flag),
                                 "'%s' is also the file of %s; choose another place", paths[i].path,
                                 paths[j].flag);
    free(paths);
    return apart;
}

struct names run_list_outputs(const struct options *options)
{
    struct names outputs = {0};
    struct named_path *paths = NULL;
    size_t count = list_paths(&paths, options);
    for (size_t i = 0; i < count; i++)
        if (paths[i].written)
            names_add(&outputs, paths[i].path);
    free(paths);
    return outputs;
}

static struct response_reader reader_from_options(const struct options *options)
{
    const char *format = options->input_format ? options->input_format : "";
    if (options->timed)
        return (struct response_reader){.source = RESPONSE_OF_RESOURCES};
    if (name_same(format, "none"))
        return (struct response_reader){.source = RESPONSE_OF_STATUS};
    if (name_same(format, "text"))
        return (struct response_reader){.source = RESPONSE_OF_TEXT};
    return (struct response_reader){.format = options->input_format,
                                    .rows = options->rows,
                                    .prefers_records = options->baseline.count > 0};
}

static struct sampler_config config_from_options(const struct job *job)
{
    const struct options *options = job->options;
    size_t usual_runs = options->cases ? USUAL_RUNS_OF_A_CASE : USUAL_RUNS;
    struct response_reader reader = reader_from_options(options);
    return (struct sampler_config){
        .reader = reader,
        .launcher = {.shell = options->shell ? options->shell : "sh",
                     .cases_path = options->cases,
                     .timed = options->timed,
                     .discards_output = options->timed || reader.source == RESPONSE_OF_STATUS},
        .schedule = {.seed = options->seed,
                     .repeats = options->runs ? (size_t)options->runs : usual_runs,
                     .looks = options->looks ? (size_t)options->looks : 1,
                     .warmups = (size_t)options->warmup_runs,
                     .same_seeds = options->same_seeds},
        .jobs = options->jobs ? (size_t)options->jobs : 1,
        .output = options->output,
        .policy = &job->policy,
        .redactor = job->redactor,
        .request = gate_request(job->gate),
    };
}

bool run_request_make(struct run_request *request, const struct job *job, struct error *error)
{
    const struct options *options = job->options;
    *request =
        (struct run_request){.purpose = find_purpose(job), .config = config_from_options(job)};
    struct sampler_config *config = &request->config;
    if (!config->output && request->purpose != PURPOSE_GATE && !options->format &&
        !options->reports.count)
        config->output = "-";
    request->prints_rows = config->output && file_is_standard_output(config->output);
    return find_commands(&config->launcher, options, error) &&
           parse_time("--timeout", options->timeout, &config->launcher.timeout, error) &&
           parse_budget(config, options, error) && check_same_seeds(config, options, error) &&
           parse_shard(options->shard, &config->schedule, error) &&
           parse_tape(&config->tape, options, error) && check_purpose(request, options, error) &&
           check_paths(options, error);
}
