/* stochgate run: take the samples, then gate. */
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/text/text.h"
#include "cli/commands/run_options.h"
#include "cli/steps/console.h"
#include "cli/steps/output.h"
#include "formats/run/run_file.h"
#include "gate/sequential.h"
#include "report/common/phrases.h"
#include "report/redaction.h"
#include "run/process/signals.h"
#include "run/trees/trees.h"
#include "run/worst_run.h"

/* For each command. Further failures show only in the rows. */
enum { MOST_FAILURES_SHOWN = 2 };

struct run_session {
    const struct options *options;
    struct run_request request;
    struct sampler sampler;
    struct trees trees;
    struct progress progress;
    size_t failures[RUN_SIDES];
    struct options judging; /* what each look is judged with */
    struct job job;         /* of the latest look */
    size_t look;
    bool is_last_look;
    const char *still_open; /* after the latest look, in words; NULL before the first */
    double alpha;           /* over all looks */
    struct arena arena;
    struct error error;
};

static void add_time_left(struct buffer *line, double left)
{
    const double minute = 60, hour = 3600;
    if (left < 2 * minute)
        buffer_printf(line, ", %.0f s left", ceil(fmax(left, 0)));
    else if (left < 2 * hour)
        buffer_printf(line, ", %.0f min left", left / minute);
    else
        buffer_printf(line, ", %.1f h left", left / hour);
}

static void add_runs_done(struct buffer *line, const struct sampler *sampler)
{
    const struct sampler_progress *progress = &sampler->progress;
    size_t looks = sampler->config.schedule.looks;
    double spent = clock_seconds() - progress->started;
    if (!progress->look)
        buffer_add_string(line, "warming up: ");
    else if (looks > 1)
        buffer_printf(line, "look %zu of %zu: ", progress->look, looks);
    buffer_printf(line, "%zu of %zu runs", progress->done, progress->total);
    if (sampler->failed)
        buffer_printf(line, ", %zu failed", sampler->failed);
    if (progress->done)
        add_time_left(line,
                      spent / (double)progress->done * (double)(progress->total - progress->done));
}

static void add_round(struct buffer *line, const struct run_session *session)
{
    const struct sampler *sampler = &session->sampler;
    buffer_printf(line, "round %zu", sampler->rounds);
    if (sampler->failed)
        buffer_printf(line, ", %zu failed", sampler->failed);
    add_time_left(line, sampler->config.budget.seconds - (clock_seconds() - sampler->started));
    if (session->still_open)
        buffer_printf(line, ", %s", session->still_open);
}

static void show_progress(void *context)
{
    struct run_session *session = context;
    if (!session->progress.wanted)
        return;
    struct buffer line = {0};
    if (session->sampler.config.budget.seconds > 0 && session->sampler.progress.look)
        add_round(&line, session);
    else
        add_runs_done(&line, &session->sampler);
    progress_show(&session->progress, "%s", line.bytes);
    buffer_release(&line);
}

static void show_quoted(const char *text, struct arena *arena)
{
    for (struct span rest = span_of(text); rest.length;) {
        struct span line = span_take_line(&rest);
        console_say("  | %s", phrase_printf(arena, "%.*s", (int)line.length, line.text));
    }
}

static void show_step(void *context, const char *step)
{
    const struct run_session *session = context;
    if (!session->options->quiet)
        console_say("%s", step);
}

static void show_failure(void *context, const struct run *run, const struct response *response)
{
    struct run_session *session = context;
    if (++session->failures[run->side] > MOST_FAILURES_SHOWN)
        return;
    struct arena arena = {0};
    const char *input = run->input ? phrase_visible(&arena, run->input->id) : "";
    progress_clear(&session->progress);
    console_say("the %s failed%s with seed %lu%s%s: %s", run_side_name(run->side),
                run->replayed ? " on the tape" : "", (unsigned long)run->seed,
                *input ? " on case " : "", input, phrase_printf(&arena, "%s", response->error));
    show_quoted(response->diagnostics, &arena);
    if (run->replayed && session->failures[run->side] == 1)
        console_say("to take such a run again, give --tape-mode once");
    arena_release(&arena);
}

/* "60 runs, 2 failed, 30 from the tape, kept in rows.jsonl" */
static const char *summarize(const struct sampler *sampler, struct arena *arena)
{
    const char *output = sampler->config.output;
    const char *text =
        arena_printf(arena, "%zu run%s", sampler->taken, text_plural(sampler->taken));
    if (sampler->failed)
        text = arena_printf(arena, "%s, %zu failed", text, sampler->failed);
    if (sampler->tape.replayed)
        text = arena_printf(arena, "%s, %zu from the tape", text, sampler->tape.replayed);
    if (sampler->taken && output && !file_is_standard_output(output))
        text = arena_printf(arena, "%s, kept in %s", text, output);
    return text;
}

static bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Whether -o names a file that holds something else than rows, which a baseline might depend on. */
static bool replaces_other_file(const char *path)
{
    char start[BUFSIZ] = "";
    FILE *file = path && !is_stream(path) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return size && !strstr(start, "\"" RUN_DETAILS "\"");
}

/* Finds a bad baseline before any run is spent. With --time it is only checked to exist: reading it
 * would raise our peak memory, which Linux counts towards each child's. */
static bool check_baseline(const struct options *options, struct error *error)
{
    bool readable_twice = true;
    for (size_t i = 0; i < options->baseline.count; i++) {
        const char *path = options->baseline.items[i];
        struct stat status;
        if (is_stream(path) && (options->looks > 1 || options->budget))
            return error_at(error, (struct place){.file = path},
                            "each look reads the baseline, and a pipe can be read once; save it");
        if (is_stream(path))
            readable_twice = false;
        else if (stat(path, &status) != 0)
            return error_at(error, (struct place){.file = path}, "cannot open it: %s",
                            strerror(errno));
    }
    if (!options->baseline.count || !readable_twice ||
        (options->timed && !replaces_other_file(options->output)))
        return true;
    struct job probe = {.options = options};
    bool sound = job_read(&probe, &(struct input_options){.candidate = options->baseline},
                          &(struct request){0}, error);
    job_close(&probe);
    return sound;
}

static void add_flags(struct options *options, const struct policy_flag *more, size_t count,
                      struct arena *arena)
{
    size_t own = options->policy_flag_count;
    struct policy_flag *flags = arena_array(arena, own + count, sizeof *flags);
    for (size_t i = 0; i < own + count; i++)
        flags[i] = i < own ? options->policy_flags[i] : more[i - own];
    options->policy_flags = flags;
    options->policy_flag_count = own + count;
}

static struct options options_for_judging(struct run_session *session, const struct policy *policy)
{
    static const struct policy_flag all_ok[] = {{"--metric", RUN_OK}, {"--min", "100%"}};
    struct options options = *session->options;
    enum response_source source = session->request.config.reader.source;
    if (source == RESPONSE_OF_STATUS || source == RESPONSE_OF_TEXT)
        options.input_format = NULL;
    if (session->request.purpose != PURPOSE_GATE) {
        options.policy = NULL;
        options.policy_flag_count = 0;
        add_flags(&options, all_ok, COUNT_OF(all_ok), &session->arena);
    } else if (source == RESPONSE_OF_STATUS && !policy->metric_count) {
        add_flags(&options, all_ok, 1, &session->arena);
    }
    return options;
}

/* The rows go through the same reader as the file of -o would, so the two cannot disagree. */
static bool judge_look(struct run_session *session)
{
    const struct sampler *sampler = &session->sampler;
    const char *output = sampler->config.output;
    struct job *job = &session->job;
    struct input_options files = {
        .baseline = session->options->baseline,
        .held = {output && !session->request.prints_rows ? output : "(runs)",
                 {sampler->rows.bytes, sampler->rows.length},
                 !sampler->redacted},
        .redactor = sampler->redactor,
        .renamed_cases = sampler->renamed_cases,
        .split = sampler->config.schedule.has_baseline,
    };
    job_close(job);
    if (!job_open(job, &session->judging, &session->error))
        return false;
    session->alpha = job->policy.alpha;
    size_t look = session->look, looks = sampler->config.schedule.looks;
    bool has_budget = sampler->config.budget.seconds > 0;
    session->is_last_look = has_budget ? !sampler_can_go_on(sampler, look) : look == looks;
    job->policy.alpha = has_budget
                            ? sequential_open_alpha(session->alpha, look, session->is_last_look)
                            : sequential_alpha(session->alpha, look, looks);
    return job_read(job, &files, gate_request(job->gate), &session->error) &&
           job_judge(job, &session->error);
}

static bool explain_silence(struct run_session *session)
{
    if (session->sampler.silent == session->sampler.taken)
        error_append(&session->error, "; no run printed anything, so print numbers or JSON, or "
                                      "compare times with --time, or failures with --metric ok");
    return false;
}

/* Output that is never understood is a mistake in the command line, and no regression. */
static bool check_readable(struct run_session *session)
{
    const struct sampler *sampler = &session->sampler;
    if (!sampler->unreadable || sampler->unreadable + sampler->silent < sampler->taken)
        return true;
    return error_set(&session->error,
                     "every run exited 0, but no output could be read; have the command write a "
                     "format that stochgate reads, or give --input-format none to gate its exit "
                     "status alone, or --input-format text to put its words to rules");
}

static bool take_looks(struct run_session *session)
{
    for (session->look = 1;; session->look++) {
        bool taken = sampler_take(&session->sampler, session->look, &session->error);
        progress_clear(&session->progress);
        if (!taken || signals_interruption())
            return taken;
        if (!check_readable(session))
            return false;
        if (session->request.purpose == PURPOSE_SHARD)
            return true;
        if (!judge_look(session))
            return explain_silence(session);
        if (session->is_last_look || !sequential_wants_more(&session->job.result))
            return true;
        result_redact(&session->job.result, session->sampler.redactor);
        session->still_open = phrase_open_checks(&session->arena, &session->job.result);
    }
}

static const char *name_platform(struct arena *arena)
{
    struct utsname system;
    if (uname(&system) < 0)
        return "unknown";
    return arena_printf(arena, "%s %s %s", system.sysname, system.release, system.machine);
}

static const struct result_run *describe_run(struct run_session *session)
{
    const struct sampler *sampler = &session->sampler;
    const struct tape *tape = &sampler->tape;
    const struct job *job = &session->job;
    const struct run *worst =
        worst_run_find(&(struct run_records){sampler, &job->policy, &job->candidate}, &job->result);
    struct result_run *run = arena_array(&session->arena, 1, sizeof *run);
    *run = (struct result_run){
        .baseline = sampler->launcher.shown[RUN_BASELINE],
        .candidate = sampler->launcher.shown[RUN_CANDIDATE],
        .shell =
            redactor_string(sampler->redactor, sampler->config.launcher.shell, &session->arena),
        .cases = session->options->cases,
        .platform = name_platform(&session->arena),
        .runs = sampler->taken,
        .failed = sampler->failed,
        .jobs = sampler->config.jobs,
        .timed = session->options->timed,
        .look = session->look,
        .looks = sampler->config.schedule.looks,
        .total_alpha = session->alpha,
        .budget = {sampler->config.budget.seconds, sampler->rounds, session->is_last_look},
        .tape = {tape->config.path, tape_mode_name(tape->config.mode), tape->file.note,
                 tape->replayed, tape->recorded, tape_is_blind(tape)},
        .trees = session->trees.report,
        .replay = worst ? launcher_replay(&sampler->launcher, worst, &session->arena) : NULL,
    };
    return run;
}

static void say_summary(struct run_session *session, const char *remark)
{
    if (!session->options->quiet || session->sampler.failed)
        console_say("%s; %s", summarize(&session->sampler, &session->arena), remark);
}

/* Without a gate, the rows are the product, and a report is written only if one is asked for. */
static int conclude(struct run_session *session)
{
    const struct options *options = session->options;
    struct result *result = &session->job.result;
    if (session->request.purpose == PURPOSE_SHARD) {
        say_summary(session, "gate all the shards together");
        return EXIT_PASS;
    }
    result->run = describe_run(session);
    if (session->request.purpose == PURPOSE_GATE)
        return output_write(options, session->sampler.redactor, result);
    if (options->format || options->reports.count) {
        result_note(result, "there is no baseline, limit or rule, so only a failed run can fail");
        return output_write(options, session->sampler.redactor, result);
    }
    say_summary(session, "only sampled, as there is no baseline, limit or rule");
    if (result->run->replay)
        console_say("replay: %s", result->run->replay);
    return session->sampler.failed ? (int)options->fail_exit : EXIT_PASS;
}

/* Dies of the signal rather than exiting, since only then does a shell stop the loop it is in. */
static int end_by_signal(struct run_session *session)
{
    console_say("interrupted after %s; no verdict", summarize(&session->sampler, &session->arena));
    signal(signals_interruption(), SIG_DFL);
    raise(signals_interruption());
    return EXIT_NO_VERDICT;
}

static int sample(struct run_session *session)
{
    const struct tape *tape = &session->sampler.tape;
    if (tape->stale && tape->config.mode == TAPE_ONCE)
        console_say("%s: the tape is stale: %s; recording it again", tape->config.path,
                    tape->stale);
    struct error later;
    bool sound = take_looks(session);
    sound = sampler_finish(&session->sampler, sound ? &session->error : &later) && sound;
    if (sound && session->request.purpose == PURPOSE_GATE && !signals_interruption())
        trees_judge(&session->trees, &session->job.result);
    if (!trees_remove(&session->trees, &later))
        console_say("%s", later.message);
    if (!sound) {
        redactor_error(session->sampler.redactor, &session->error);
        console_refuse(&session->error);
        show_quoted(session->trees.build_log ? session->trees.build_log : "", &session->arena);
    }
    if (signals_interruption())
        return end_by_signal(session);
    return sound ? conclude(session) : EXIT_NO_VERDICT;
}

static bool prepare_trees(void *context, struct error *error)
{
    struct run_session *session = context;
    return !session->options->against || trees_prepare(&session->trees, error) ||
           signals_interruption();
}

static bool open_trees(struct run_session *session)
{
    const struct options *options = session->options;
    struct sampler_config *config = &session->request.config;
    if (!options->against)
        return true;
    const struct trees_config wanted = {.revisions = {options->against, options->commit},
                                        .command = config->launcher.commands[RUN_CANDIDATE],
                                        .build = options->build,
                                        .shell = config->launcher.shell,
                                        .outputs = run_list_outputs(options),
                                        .taped = options->tape != NULL,
                                        .redactor = config->redactor,
                                        .announce = show_step,
                                        .context = session};
    bool opened = trees_open(&session->trees, &wanted, &session->error);
    config->launcher.sites = session->trees.sites;
    config->tape.trees = session->trees.digest;
    return opened;
}

static bool open_session(struct run_session *session, const struct job *initial_job)
{
    if (!run_request_make(&session->request, initial_job, &session->error))
        return false;
    session->judging = options_for_judging(session, &initial_job->policy);
    if (!check_baseline(&session->judging, &session->error) || !open_trees(session))
        return false;
    session->progress = progress_start(session->options);
    session->progress.wanted &=
        !session->request.prints_rows || !console_is_terminal(STDOUT_FILENO);
    session->request.config.watcher =
        (struct sampler_watcher){prepare_trees, show_progress, show_failure, session};
    const struct tape_file *tape = &session->sampler.tape.file;
    return sampler_open(&session->sampler, &session->request.config, &session->error) &&
           output_check_depends(
               session->options,
               (struct dependents){session->options->tape, tape->depends, tape->depend_count},
               &session->error);
}

static int run(const struct options *options)
{
    struct run_session session = {.options = options};
    struct job initial_job;
    bool ready =
        job_open(&initial_job, options, &session.error) && open_session(&session, &initial_job);
    int code = ready                    ? sample(&session)
               : signals_interruption() ? end_by_signal(&session)
                                        : job_refuse(&initial_job, &session.error);
    job_close(&session.job);
    sampler_close(&session.sampler);
    trees_close(&session.trees);
    job_close(&initial_job);
    arena_release(&session.arena);
    return code;
}

const struct command command_run = {
    .name = "run",
    .bit = FOR_RUN,
    .summary = "take the samples by running one command or two, then gate",
    .examples = "stochgate run --against main --build make ./bench\n"
                "stochgate run --time ./old ./new\n"
                "stochgate run -n 50 -b baseline.json -p policy.yaml 'sh simulate.sh'\n"
                "stochgate run --cases cases.jsonl --tape tape.yaml -p policy.yaml ./ask\n",
    .usage = "stochgate run [OPTIONS] [BASELINE_COMMAND] COMMAND\n",
    .run = run,
};
