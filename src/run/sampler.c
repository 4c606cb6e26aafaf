#include "run/sampler.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "run/process/pool.h"
#include "run/process/signals.h"
#include "run/records/rows.h"

enum { MOST_ROW_BYTES = 1 << 30 };

/* The runs of one look that no tape answers. */
struct pending_runs {
    struct sampler *sampler;
    size_t *indexes; /* in the schedule */
    struct sampler_progress progress;
    double started;
};

static bool add_bans(struct redactor *redactor, const struct operands *banned, bool are_patterns,
                     struct error *error)
{
    for (size_t i = 0; i < banned->count; i++) {
        const struct operand *operand = &banned->items[i];
        if (operand->kind == OPERAND_LITERAL &&
            !redactor_add_ban(redactor, operand->text, are_patterns, operand->place, error))
            return false;
    }
    return true;
}

static bool open_redactor(struct sampler *sampler, const struct policy *policy, struct error *error)
{
    sampler->redactor = redactor_open(&policy->redact);
    for (size_t i = 0; i < policy->rule_count; i++) {
        const struct operands *operands = policy->rules[i].operands;
        if (!add_bans(sampler->redactor, &operands[PREDICATE_NOT_MATCHES], true, error) ||
            !add_bans(sampler->redactor, &operands[PREDICATE_NOT_CONTAINS], false, error))
            return false;
    }
    return true;
}

bool sampler_open(struct sampler *sampler, const struct sampler_config *config, struct error *error)
{
    *sampler = (struct sampler){.config = *config, .output.path = config->output};
    if (!open_redactor(sampler, config->policy, error))
        return false;
    struct cases_source source = {config->launcher.cases_path, config->request, sampler->redactor};
    struct schedule_config *schedule = &sampler->config.schedule;
    schedule->cases = &sampler->cases;
    schedule->has_baseline = config->launcher.commands[RUN_BASELINE] != NULL;
    return (!source.path || cases_load(&sampler->cases, &source, error)) &&
           schedule_make(&sampler->schedule, schedule, error) &&
           launcher_open(&sampler->launcher, &config->launcher, sampler->redactor, error) &&
           tape_open(&sampler->tape, &config->tape, sampler->redactor, error);
}

static const char *command_of(const struct sampler *sampler, const struct run *run)
{
    return sampler->launcher.shown[run->side];
}

static bool add_rows(struct buffer *rows, const struct sampler *sampler, const struct run *run,
                     const struct response *response)
{
    const struct schedule_config *config = &sampler->config.schedule;
    const struct schedule *schedule = &sampler->schedule;
    size_t planned = (schedule->count - schedule->warmups) / config->looks * run->look;
    char plan[sizeof "ffffffff"];
    snprintf(plan, sizeof plan, "%08lx", (unsigned long)schedule->checksum);
    struct row_context context = {.sided = config->has_baseline,
                                  .paired = sampler->cases.count > 0,
                                  .timed = sampler->config.launcher.timed,
                                  .shard = {plan, config->shard + 1, config->shards, planned}};
    return rows_add(rows, run, response, context);
}

static bool keep_response(struct sampler *sampler, struct run *run, const struct response *response,
                          struct error *error)
{
    const struct sampler_config *config = &sampler->config;
    struct buffer rows = {0};
    run->ok = add_rows(&rows, sampler, run, response);
    run->rows = (struct span){arena_text(&sampler->arena, rows.bytes, rows.length), rows.length};
    run->taken = true;
    buffer_release(&rows);
    sampler->taken++;
    sampler->failed += !run->ok;
    sampler->silent += !*response->records && !*response->error;
    sampler->row_bytes += run->rows.length;
    if (*response->error)
        config->watcher.failure(config->watcher.context, run, response);
    return output_file_add(&sampler->output, run, error) &&
           (sampler->row_bytes <= MOST_ROW_BYTES ||
            error_set(error, "the rows are over the limit of %d MiB; print less, or use --shard",
                      MOST_ROW_BYTES >> 20));
}

static struct run *run_of_task(const struct pending_runs *pending, size_t task)
{
    return &pending->sampler->schedule.runs[pending->indexes[task]];
}

static struct process_config prepare_task(void *context, size_t task)
{
    struct pending_runs *pending = context;
    return launcher_prepare(&pending->sampler->launcher, run_of_task(pending, task));
}

static bool finish_task(void *context, size_t task, const struct process_end *end,
                        struct error *error)
{
    struct pending_runs *pending = context;
    struct sampler *sampler = pending->sampler;
    struct run *run = run_of_task(pending, task);
    pending->progress.done++;
    if (!run->look)
        return true;
    struct arena scratch = {0};
    struct response response =
        response_of_process(end, sampler->config.launcher.timed, sampler->redactor, &scratch);
    tape_add(&sampler->tape, command_of(sampler, run), run, &response);
    bool kept = keep_response(sampler, run, &response, error);
    arena_release(&scratch);
    return kept;
}

static void show_progress(void *context)
{
    struct pending_runs *pending = context;
    const struct sampler_watcher *watcher = &pending->sampler->config.watcher;
    pending->progress.failed = pending->sampler->failed;
    pending->progress.seconds = clock_seconds() - pending->started;
    watcher->progress(watcher->context, &pending->progress);
}

static bool run_commands(struct sampler *sampler, size_t look, struct error *error)
{
    struct pending_runs pending = {
        .sampler = sampler, .progress.look = look, .started = clock_seconds()};
    for (size_t i = 0; i < sampler->schedule.count; i++)
        if (sampler->schedule.runs[i].look == look && !sampler->schedule.runs[i].taken)
            *ARRAY_APPEND(pending.indexes, pending.progress.total) = i;
    struct pool_work work = {.count = pending.progress.total,
                             .width = sampler->config.jobs,
                             .context = &pending,
                             .prepare = prepare_task,
                             .finish = finish_task,
                             .tick = show_progress};
    bool sound = pool_run(&work, error);
    free(pending.indexes);
    return sound || error_set(error, "%s",
                              redactor_string(sampler->redactor, error->message, &sampler->arena));
}

static const struct run *first_not_on_tape(struct sampler *sampler, size_t look)
{
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        const struct run *run = &sampler->schedule.runs[i];
        if (run->look == look && !tape_find(&sampler->tape, command_of(sampler, run), run))
            return run;
    }
    return NULL;
}

static bool take_from_tape(struct sampler *sampler, size_t look, struct error *error)
{
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        struct run *run = &sampler->schedule.runs[i];
        const struct response *response =
            run->look == look ? tape_find(&sampler->tape, command_of(sampler, run), run) : NULL;
        run->replayed |= response != NULL;
        sampler->tape.replayed += response != NULL;
        if (response && !keep_response(sampler, run, response, error))
            return false;
    }
    return true;
}

static bool take_runs(struct sampler *sampler, size_t look, struct error *error)
{
    const struct tape_config *tape = &sampler->config.tape;
    const struct run *miss = first_not_on_tape(sampler, look);
    if (!miss)
        return take_from_tape(sampler, look, error);
    if (tape->mode == TAPE_REPLAY)
        return tape_explain_miss(&sampler->tape, command_of(sampler, miss), miss, error);
    if ((tape->path && !file_check_writable(tape->path, error)) ||
        !take_from_tape(sampler, look, error) ||
        (!sampler->warmed_up && !run_commands(sampler, 0, error)))
        return false;
    sampler->warmed_up = true;
    return run_commands(sampler, look, error);
}

static void join_rows(struct sampler *sampler)
{
    size_t line = 1;
    buffer_truncate(&sampler->rows, 0);
    for (size_t i = 0; i < sampler->schedule.count; i++) {
        struct run *run = &sampler->schedule.runs[i];
        run->first_line = line;
        line += span_count(run->rows, '\n');
        if (run->taken)
            buffer_add(&sampler->rows, run->rows.text, run->rows.length);
    }
}

bool sampler_take(struct sampler *sampler, size_t look, struct error *error)
{
    if (!signals_watch())
        return error_set(error, "cannot open a pipe: %s", strerror(errno));
    struct error later;
    bool taken = take_runs(sampler, look, error);
    bool saved =
        tape_save(&sampler->tape, taken && !signals_interruption(), taken ? error : &later);
    signals_unwatch();
    join_rows(sampler);
    return taken && saved;
}

bool sampler_finish(struct sampler *sampler, struct error *error)
{
    return output_file_close(&sampler->output, &sampler->rows, error);
}

/* Finds the last run that starts at or before the line. A run that was not taken has no rows, so it
 * has the same first line as the next, and is passed over. */
const struct run *sampler_run_at(const struct sampler *sampler, size_t line)
{
    const struct run *runs = sampler->schedule.runs;
    size_t low = 0, high = sampler->schedule.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].first_line <= line)
            low = middle;
        else
            high = middle;
    }
    return line && runs[low].taken ? &runs[low] : NULL;
}

void sampler_close(struct sampler *sampler)
{
    tape_close(&sampler->tape);
    launcher_close(&sampler->launcher);
    free(sampler->schedule.runs);
    cases_release(&sampler->cases);
    redactor_close(sampler->redactor);
    buffer_release(&sampler->rows);
    arena_release(&sampler->arena);
}
